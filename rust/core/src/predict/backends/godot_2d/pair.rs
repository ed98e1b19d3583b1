//! Pairs of fixtures that are near enough to be worth testing.
//!
//! The one-way rule is that of Godot 4.6.3's `godot_body_pair_2d.cpp`, and the padded boxes are
//! those of `godot_collision_object_2d.cpp`.

use std::borrow::Cow;

use glam::{Affine2, Vec2};
use smallvec::SmallVec;

use super::body::BodySim;
use super::convex::Convex;
use super::manifold::{InverseMass, Manifold, PairFrame};
use super::sat::{self, Contacts};
use super::{BodyRole, Ccd, Fixture, SimBody, SimWorld2D};
use crate::geometry::{ConvexShape, Separation, Shape};
use crate::math::Aabb;
use crate::predict::material::contact_bias;

/// The engine's test takes time as the square of a polygon's corners. Past this many, the axis
/// that it would come to is found in a quicker way.
const FEW_CORNERS: usize = 24;

/// What the second shape of a pair belongs to. The first always belongs to a rigid body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PairKind {
    Fixed,
    /// A body with a course.
    Driven,
    Rigid,
    Area,
}

#[derive(Clone, Debug)]
pub(super) struct FixturePair {
    pub fixtures: [usize; 2],
    pub bodies: [usize; 2],
    pub kind: PairKind,
    /// Whether the engine has the second body first, as `manifold` then does.
    is_swapped: bool,
    /// The box round the second fixture, unless that is a rigid body's.
    pub bounds: Aabb,
    /// The second fixture's pieces that are in range, which for a long outline are very few.
    pub pieces: SmallVec<u32, 4>,
    pub manifold: Manifold,
    /// The axis that last parted them, or zero.
    last_axis: Vec2,
    pub overlaps: bool,
    /// Whether they met from the open side of a one-way shape, and so ignore each other.
    pub passing: bool,
    /// The last tick in which they pressed on each other.
    pub last_active: Option<usize>,
}

impl FixturePair {
    /// The pair of two fixtures, unless their bodies ignore each other. The engine most likely has
    /// the older body first; with `is_reversed`, the other is taken to be.
    pub fn new(world: &SimWorld2D, fixtures: [usize; 2], is_reversed: bool) -> Option<Self> {
        let [first, second] = fixtures.map(|fixture| &world.fixtures[fixture]);
        let (a, b) = (&world.bodies[first.body], &world.bodies[second.body]);
        let (kind, interacts) = match b.role {
            BodyRole::Area(_) => (PairKind::Area, b.mask & a.layer != 0),
            // Even an exception keeps two rigid bodies awake together.
            BodyRole::Rigid(_) => (
                PairKind::Rigid,
                a.mask & b.layer != 0 || b.mask & a.layer != 0,
            ),
            _ if b.course.is_some() => (PairKind::Driven, a.is_stopped_by(b)),
            BodyRole::Fixed | BodyRole::Ball => (PairKind::Fixed, a.is_stopped_by(b)),
        };
        if !interacts {
            return None;
        }
        let inverse_mass_of = |body: &SimBody, other| match body.dynamics() {
            Some(dynamics) if body.is_stopped_by(other) => InverseMass {
                inverse_mass: dynamics.mass.recip(),
                inverse_inertia: dynamics.inverse_inertia,
            },
            _ => InverseMass::default(),
        };
        let mut pair = Self {
            fixtures,
            bodies: [first.body, second.body],
            kind,
            is_swapped: (b.id < a.id) != is_reversed,
            bounds: second.bounds,
            pieces: SmallVec::new(),
            manifold: Manifold::default(),
            last_axis: Vec2::ZERO,
            overlaps: false,
            passing: false,
            last_active: None,
        };
        pair.manifold.inverse_masses = pair.ordered([inverse_mass_of(a, b), inverse_mass_of(b, a)]);
        pair.manifold.material = a.material.against(b.material);
        pair.manifold.bias = contact_bias([first.bias, second.bias], world.solver.bias);
        Some(pair)
    }

    /// From the order of `bodies` to that of `manifold`, or back.
    #[inline]
    pub fn ordered<T>(&self, [a, b]: [T; 2]) -> [T; 2] {
        if self.is_swapped { [b, a] } else { [a, b] }
    }

    /// The same for a vector from one body to the other.
    #[inline]
    pub fn oriented(&self, vector: Vec2) -> Vec2 {
        if self.is_swapped { -vector } else { vector }
    }

    /// Notes which of the second fixture's pieces touch `range`.
    pub fn cull(&mut self, world: &SimWorld2D, range: Aabb, reversed: bool) {
        let pieces = &world.fixtures[self.fixtures[1]].pieces;
        let keeps_all =
            matches!(self.kind, PairKind::Rigid | PairKind::Driven) || pieces.len() == 1;
        let near = |&index: &u32| keeps_all || pieces[index as usize].bounds().overlaps(range);
        self.pieces.clear();
        self.pieces.extend((0..pieces.len() as u32).filter(near));
        if reversed {
            self.pieces.reverse();
        }
    }

    /// Whether either body is stopped by the other.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.manifold.inverse_mass() > 0.0
    }

    /// Whether the two could overlap at all, by their boxes.
    #[inline]
    pub fn is_close(&self, states: &[BodySim]) -> bool {
        let other = match self.kind {
            PairKind::Rigid => states[self.bodies[1]].bounds(),
            _ => self.bounds,
        };
        states[self.bodies[0]].bounds().overlaps(other)
    }

    /// Where a side's body stands.
    #[inline]
    fn pose(&self, side: usize, world: &SimWorld2D, states: &mut [BodySim]) -> Affine2 {
        match self.kind {
            PairKind::Fixed | PairKind::Area if side == 1 => world.fixtures[self.fixtures[1]].pose,
            _ => states[self.bodies[side]].pose(),
        }
    }

    /// The way from the coordinates of a side's pieces to the world's, unless they are the same.
    fn shift(&self, side: usize, world: &SimWorld2D, states: &mut [BodySim]) -> Option<Affine2> {
        let now = self.pose(side, world, states);
        match self.kind {
            PairKind::Fixed | PairKind::Area if side == 1 => None,
            PairKind::Driven if side == 1 => {
                Some(now * world.fixtures[self.fixtures[1]].pose.inverse())
            }
            _ => Some(now),
        }
    }

    /// Brings `bounds` to where a driven body now is.
    pub fn follow(&mut self, world: &SimWorld2D, states: &mut [BodySim]) {
        let start = world.fixtures[self.fixtures[1]].bounds;
        if let Some(shift) = self.shift(1, world, states) {
            let half = shift.matrix2.abs() * start.half_size();
            self.bounds = Aabb::from_half_size(shift.transform_point2(start.centre()), half);
        }
    }

    /// Gives `visit` the separation of each two pieces.
    pub fn each_separation(
        &self,
        world: &SimWorld2D,
        states: &mut [BodySim],
        mut visit: impl FnMut(Separation),
    ) {
        fn place(piece: &ConvexShape, shift: Option<Affine2>) -> Cow<'_, ConvexShape> {
            shift.map_or(Cow::Borrowed(piece), |shift| {
                Cow::Owned(piece.placed(shift.x_axis, shift.translation))
            })
        }
        let shifts = [0, 1].map(|side| self.shift(side, world, states));
        let [own, other] = self.fixtures.map(|fixture| &world.fixtures[fixture].pieces);
        for piece in own.iter().map(|piece| place(piece, shifts[0])) {
            for &index in &self.pieces {
                visit(piece.separation(&place(&other[index as usize], shifts[1])));
            }
        }
    }

    /// Whether the two shapes overlap.
    pub fn test_overlap(&self, world: &SimWorld2D, states: &mut [BodySim]) -> bool {
        let mut overlaps = false;
        if self.is_close(states) {
            self.each_separation(world, states, |separation| {
                overlaps |= separation.distance <= 0.0
            });
        }
        overlaps
    }

    /// The contacts of the two shapes, if they overlap, measured from the engine's first body.
    fn find(
        &mut self,
        world: &SimWorld2D,
        states: &mut [BodySim],
        poses: [Affine2; 2],
    ) -> Option<Contacts> {
        let [own, other] = self.fixtures.map(|fixture| &world.fixtures[fixture]);
        let is_large = |fixture: &Fixture| matches!(&fixture.shape, Shape::ConvexPolygon(corners) if corners.len() > FEW_CORNERS);
        let mut known = None;
        if (is_large(own) || is_large(other)) && own.pieces.len() * other.pieces.len() == 1 {
            self.each_separation(world, states, |separation| {
                known = (separation.distance < 0.01).then_some(separation.axis);
            });
            known?;
        }
        let origin = self.ordered(poses)[0].translation;
        let place = |pose: Affine2, fixture: &Fixture| {
            let translation = pose.translation - origin;
            Affine2 {
                translation,
                ..pose
            } * fixture.local
        };
        let places = [place(poses[0], own), place(poses[1], other)];
        let (mut found, mut overlaps) = (Contacts::new(), false);
        for piece in (0..own.pieces.len()).filter_map(|at| Convex::of(&own.shape, at, places[0])) {
            if let Shape::WorldBoundary { normal, distance } = other.shape {
                sat::collide_with_boundary(&piece, (normal, distance, places[1]), |a, b| {
                    found.push(self.ordered([a, b]));
                });
            }
            for &index in &self.pieces {
                if let Some(theirs) = Convex::of(&other.shape, index as usize, places[1]) {
                    let shapes = self.ordered([&piece, &theirs]);
                    overlaps |= sat::collide(shapes, &mut self.last_axis, known, &mut found);
                }
            }
        }
        (overlaps || !found.is_empty()).then_some(found)
    }

    /// Finds this tick's contacts. Returns where the bodies stand if there are any to resolve.
    /// `blur` shifts each contact sideways by that share of the second shape's size.
    pub fn collide(
        &mut self,
        world: &SimWorld2D,
        states: &mut [BodySim],
        blur: f32,
    ) -> Option<PairFrame> {
        let poses = [self.pose(0, world, states), self.pose(1, world, states)];
        let found = self.find(world, states, poses);
        let overlapped = std::mem::replace(&mut self.overlaps, found.is_some());
        let Some(found) = found else {
            self.passing = false;
            self.manifold.clear();
            return None;
        };
        let other_inverse = match self.kind {
            PairKind::Rigid => poses[1].matrix2.transpose(),
            _ => poses[1].matrix2.inverse(),
        };
        let frame = PairFrame {
            bases: self.ordered(poses.map(|pose| pose.matrix2)),
            inverses: self.ordered([poses[0].matrix2.transpose(), other_inverse]),
            offset: self.oriented(poses[1].translation - poses[0].translation),
        };
        self.manifold.age(&frame, &world.solver);
        for [on_a, mut on_b] in found {
            if blur != 0.0 {
                let size = self.bounds.size().max_element().min(2000.0);
                on_b += (on_a - on_b).perp().normalize_or_zero() * (blur * size);
            }
            self.manifold.add(on_a, on_b, &frame, &world.solver);
        }
        if !overlapped {
            self.passing = [(0, -1.0), (1, 1.0)].into_iter().any(|(side, sign)| {
                world.fixtures[self.fixtures[side]]
                    .one_way
                    .is_some_and(|own| {
                        let shift = self.shift(side, world, states).unwrap_or_default();
                        let direction = self.oriented(shift.transform_vector2(own) * sign);
                        !self.manifold.has_normal_along(direction)
                    })
            });
        }
        (!self.passing).then_some(frame)
    }

    /// How far apart the padded boxes of the two are. Where those overlap, the engine tests the
    /// shapes. It also wakes such bodies together, and so a sleeping ball may wake before it is hit.
    pub fn padded_separation(&self, world: &SimWorld2D, states: &mut [BodySim]) -> f32 {
        let mut box_of = |side: usize| {
            let state = &mut states[self.bodies[side]];
            padded_box(&world.fixtures[self.fixtures[side]], state, world.step)
        };
        let (a, b) = match self.kind {
            PairKind::Rigid => (box_of(0), box_of(1)),
            _ => (box_of(0), self.bounds),
        };
        ((a.centre() - b.centre()).abs() - a.half_size() - b.half_size()).max_element()
    }
}

/// The engine boxes a shape's own turned box, even for a circle, and pads that by a twentieth of
/// the mean side of the padded box from the tick before. With CCD it sweeps the box instead.
fn padded_box(fixture: &Fixture, state: &mut BodySim, step: f32) -> Aabb {
    let half = fixture.bounds.half_size();
    let turned = |facing: Vec2| facing.abs() * half.x + facing.perp().abs() * half.y;
    let facing = state.rotation.basis().x_axis;
    let centre = state.position + facing.rotate(fixture.bounds.centre());
    if state.ccd != Ccd::Off {
        let here = Aabb::from_half_size(centre, turned(facing));
        return here.swept(state.velocity.linear * step);
    }
    let last_turn = state.previous.angular * step;
    let last_facing = if last_turn.abs() < 0.01 {
        facing
    } else {
        Vec2::from_angle(state.rotation.angle - last_turn)
    };
    let padding = turned(last_facing).element_sum() / 18.0;
    Aabb::from_half_size(centre, turned(facing) + padding)
}

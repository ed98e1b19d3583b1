//! Pairs of fixtures that are near enough to be worth testing.
//!
//! The one-way rule is that of Godot 4.6.3's `godot_body_pair_2d.cpp`, and the padded boxes are
//! those of `godot_collision_object_2d.cpp`.

use std::borrow::Cow;

use glam::Vec2;
use smallvec::SmallVec;

use super::body::BodySim;
use super::clipping::contact_points;
use super::manifold::{InverseMass, Manifold, PairFrame};
use super::{BodyRole, Ccd, Fixture, SimBody, SimWorld2D};
use crate::geometry::ConvexShape;
use crate::geometry::Separation;
use crate::math::Aabb;
use crate::predict::material::contact_bias;

/// What the second shape of a pair belongs to. The first always belongs to a rigid body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PairKind {
    Fixed,
    Rigid,
    Area,
}

#[derive(Clone, Debug)]
pub(super) struct FixturePair {
    pub fixtures: [usize; 2],
    pub bodies: [usize; 2],
    pub kind: PairKind,
    /// The second fixture's pieces that are in range, which for a long outline are very few.
    pub pieces: SmallVec<u32, 4>,
    pub manifold: Manifold,
    pub overlaps: bool,
    /// Whether they met from the open side of a one-way shape, and so ignore each other.
    pub passing: bool,
    /// The last tick in which they pressed on each other.
    pub last_active: Option<usize>,
}

impl FixturePair {
    /// The pair of two fixtures, unless their bodies ignore each other.
    pub fn new(world: &SimWorld2D, fixtures: [usize; 2]) -> Option<Self> {
        let [first, second] = fixtures.map(|fixture| &world.fixtures[fixture]);
        let (a, b) = (&world.bodies[first.body], &world.bodies[second.body]);
        let inverse_mass_of = |body: &SimBody, other| match body.dynamics() {
            Some(dynamics) if body.is_stopped_by(other) => InverseMass {
                inverse_mass: dynamics.mass.recip(),
                inverse_inertia: dynamics.inverse_inertia,
            },
            _ => InverseMass::default(),
        };
        let mut manifold = Manifold::default();
        manifold.inverse_masses = [inverse_mass_of(a, b), inverse_mass_of(b, a)];
        manifold.material = a.material.against(b.material);
        manifold.bias = contact_bias([first.bias, second.bias], world.solver.bias);
        let (kind, interacts) = match b.role {
            BodyRole::Area(_) => (PairKind::Area, b.mask & a.layer != 0),
            // Even an exception keeps two rigid bodies awake together.
            BodyRole::Rigid(_) => (
                PairKind::Rigid,
                a.mask & b.layer != 0 || b.mask & a.layer != 0,
            ),
            BodyRole::Fixed | BodyRole::Ball => (PairKind::Fixed, a.is_stopped_by(b)),
        };
        interacts.then(|| Self {
            fixtures,
            bodies: [first.body, second.body],
            kind,
            pieces: SmallVec::new(),
            manifold,
            overlaps: false,
            passing: false,
            last_active: None,
        })
    }

    /// Notes which of the second fixture's pieces touch `range`.
    pub fn cull(&mut self, world: &SimWorld2D, range: Aabb, reversed: bool) {
        let pieces = &world.fixtures[self.fixtures[1]].pieces;
        let keeps_all = self.kind == PairKind::Rigid || pieces.len() == 1;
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
        self.manifold
            .inverse_masses
            .iter()
            .any(|side| side.inverse_mass > 0.0)
    }

    /// Whether the two could overlap at all, by their boxes.
    #[inline]
    pub fn is_close(&self, world: &SimWorld2D, states: &[BodySim]) -> bool {
        let other = match self.kind {
            PairKind::Rigid => states[self.bodies[1]].bounds(),
            _ => world.fixtures[self.fixtures[1]].bounds,
        };
        states[self.bodies[0]].bounds().overlaps(other)
    }

    /// Where the two bodies stand.
    pub fn frame(&self, states: &mut [BodySim]) -> PairFrame {
        let [a, b] = self.bodies;
        PairFrame {
            facings: [states[a].facing(), states[b].facing()],
            offset: states[b].position - states[a].position,
        }
    }

    /// Gives `visit` each two pieces with their separation. The pieces are in the world's coordinates.
    #[inline]
    pub fn each_separation(
        &self,
        world: &SimWorld2D,
        states: &mut [BodySim],
        mut visit: impl FnMut(&ConvexShape, &ConvexShape, Separation),
    ) {
        let mut place = |piece: &ConvexShape, body: usize| match *piece {
            ConvexShape::Circle {
                centre: Vec2::ZERO,
                radius,
            } => ConvexShape::Circle {
                centre: states[body].position,
                radius,
            },
            _ => piece.placed(states[body].facing(), states[body].position),
        };
        for piece in &world.fixtures[self.fixtures[0]].pieces {
            let piece = place(piece, self.bodies[0]);
            for &index in &self.pieces {
                let other = &world.fixtures[self.fixtures[1]].pieces[index as usize];
                let other = match self.kind {
                    PairKind::Rigid => Cow::Owned(place(other, self.bodies[1])),
                    _ => Cow::Borrowed(other),
                };
                visit(&piece, &other, piece.separation(&other));
            }
        }
    }

    /// Whether the two shapes overlap.
    pub fn test_overlap(&self, world: &SimWorld2D, states: &mut [BodySim]) -> bool {
        let mut overlaps = false;
        if self.is_close(world, states) {
            self.each_separation(world, states, |_, _, separation| {
                overlaps |= separation.distance <= 0.0
            });
        }
        overlaps
    }

    /// Finds this tick's contacts. Returns where the bodies stand if there are any to resolve.
    /// `blur` shifts each contact sideways by that share of the second shape's size.
    pub fn collide(
        &mut self,
        world: &SimWorld2D,
        states: &mut [BodySim],
        blur: f32,
    ) -> Option<PairFrame> {
        let mut found: SmallVec<(Vec2, Vec2), 2> = SmallVec::new();
        if self.is_close(world, states) {
            // Measured from the first body, as small numbers keep the normal precise.
            let origin = states[self.bodies[0]].position;
            self.each_separation(world, states, |a, b, separation| {
                if separation.distance <= 0.0 {
                    let (a, b) = (a.placed(Vec2::X, -origin), b.placed(Vec2::X, -origin));
                    let flat = self.fixtures.map(|fixture| world.fixtures[fixture].flat);
                    contact_points([&a, &b], flat, separation.axis, |on_a, on_b| {
                        found.push((on_a, on_b))
                    });
                }
            });
        }
        let overlapped = std::mem::replace(&mut self.overlaps, !found.is_empty());
        if !self.overlaps {
            self.passing = false;
            self.manifold.clear();
            return None;
        }
        let frame = self.frame(states);
        self.manifold.age(&frame, &world.solver);
        let size = world.fixtures[self.fixtures[1]]
            .bounds
            .size()
            .max_element()
            .min(2000.0);
        for (on_a, on_b) in found {
            let slip = (on_a - on_b).perp().normalize_or_zero() * (blur * size);
            self.manifold.add(on_a, on_b + slip, &frame, &world.solver);
        }
        if !overlapped {
            let [mine, theirs] = self.fixtures.map(|fixture| world.fixtures[fixture].one_way);
            let their_facing = if self.kind == PairKind::Rigid {
                frame.facings[1]
            } else {
                Vec2::X
            };
            let stops = [
                mine.map(|direction| -frame.facings[0].rotate(direction)),
                theirs.map(|direction| their_facing.rotate(direction)),
            ];
            self.passing = stops
                .into_iter()
                .flatten()
                .any(|direction| !self.manifold.has_normal_along(direction));
        }
        (!self.passing).then_some(frame)
    }

    /// How far apart the padded boxes of two rigid bodies are. Where those overlap, the engine
    /// wakes the bodies together, and so a sleeping ball may wake before it is hit.
    pub fn padded_separation(&self, world: &SimWorld2D, states: &mut [BodySim]) -> f32 {
        let [a, b] = [0, 1].map(|side| {
            padded_box(
                &world.fixtures[self.fixtures[side]],
                &mut states[self.bodies[side]],
                world.step,
            )
        });
        ((a.centre() - b.centre()).abs() - a.half_size() - b.half_size()).max_element()
    }
}

/// The engine boxes a shape's own turned box, even for a circle, and pads that by a twentieth of
/// the mean side of the padded box from the tick before. With CCD it sweeps the box instead.
fn padded_box(fixture: &Fixture, state: &mut BodySim, step: f32) -> Aabb {
    let half = fixture.bounds.half_size();
    let turned = |facing: Vec2| facing.abs() * half.x + facing.perp().abs() * half.y;
    let facing = state.facing();
    let centre = state.position + facing.rotate(fixture.bounds.centre());
    if state.ccd != Ccd::Off {
        let here = Aabb::from_half_size(centre, turned(facing));
        return here.swept(state.velocity.linear * step);
    }
    let last_turn = state.previous.angular * step;
    let last_facing = if last_turn.abs() < 0.01 {
        facing
    } else {
        Vec2::from_angle(state.angle - last_turn)
    };
    let padding = turned(last_facing).element_sum() / 18.0;
    Aabb::from_half_size(centre, turned(facing) + padding)
}

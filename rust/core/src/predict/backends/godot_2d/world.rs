//! The copy of the scene that a prediction works on.

use glam::{Affine2, Mat2, Vec2};
use smallvec::SmallVec;

use crate::geometry::{ConvexShape, Shape};
use crate::math::Aabb;
use crate::predict::{
    AreaEffect, Ballistics, BodyDamp, Course, DoubtReason, Field, SleepRule, SpaceField,
    SurfaceMaterial,
};

/// The engine takes a whole edge as a shape's furthest feature within this cosine of its normal.
pub(super) const FLAT: f64 = 0.99998;

/// The settings of the engine's contact solver.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolverSettings {
    /// Passes over the contacts in each tick.
    pub iterations: u32,
    /// The share of an overlap that is pushed out in one tick.
    pub bias: f32,
    /// The overlap that is left alone, in pixels.
    pub slop: f32,
    /// A new contact this near an old one takes over its impulses, in pixels.
    pub recycle_radius: f32,
    /// A contact whose two points drift this far apart is dropped, in pixels.
    pub max_separation: f32,
}

/// What a rigid body went through before now, as far as its next tick depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum History {
    /// It has never been stepped, so no area knows of it yet.
    #[default]
    Fresh,
    /// It has been held still. Areas may know of it, but it has no contacts.
    Frozen,
    /// It was stepped under this gravity, with its own scale applied.
    Stepped(Vec2),
}

/// Continuous collision detection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ccd {
    /// There is none.
    #[default]
    Off,
    /// The engine slows the body ahead of a fast hit, which is not modelled.
    Ray,
    /// In 2D this changes only which sleepers the body wakes.
    Shape,
}

/// What moves a rigid body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dynamics {
    /// In kilograms, above zero.
    pub mass: f32,
    /// Zero if it can't turn.
    pub inverse_inertia: f32,
    /// In its own coordinates.
    pub centre_of_mass: Vec2,
    /// Multiplies gravity.
    pub gravity_scale: f32,
    /// Its own linear damp.
    pub linear_damp: BodyDamp,
    /// Its own angular damp.
    pub angular_damp: BodyDamp,
    /// Its constant force.
    pub force: Vec2,
    /// Its constant torque.
    pub torque: f32,
    /// Whether it may fall asleep.
    pub can_sleep: bool,
    /// Whether it is asleep now.
    pub asleep: bool,
    /// Its continuous collision detection.
    pub ccd: Ccd,
    /// What came before.
    pub history: History,
}

impl Default for Dynamics {
    fn default() -> Self {
        Self {
            mass: 1.0,
            inverse_inertia: 0.0,
            centre_of_mass: Vec2::ZERO,
            gravity_scale: 1.0,
            linear_damp: BodyDamp::default(),
            angular_damp: BodyDamp::default(),
            force: Vec2::ZERO,
            torque: 0.0,
            can_sleep: true,
            asleep: false,
            ccd: Ccd::Off,
            history: History::Fresh,
        }
    }
}

impl Dynamics {
    /// `field` with the body's own gravity scale and damp applied.
    pub fn felt(&self, field: Field<Vec2>) -> Field<Vec2> {
        field.felt(self.gravity_scale, self.linear_damp, self.angular_damp)
    }

    /// Its free flight under the field that it has `felt`.
    pub fn ballistics(&self, felt: Field<Vec2>, step: f32) -> Ballistics<Vec2> {
        // In the engine's order, so that rounding agrees too.
        let acceleration = (felt.gravity * self.mass + self.force) * self.mass.recip();
        Ballistics {
            acceleration,
            damp: felt.linear_damp,
            step,
        }
    }
}

/// What kind of thing a [`SimBody`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BodyRole {
    /// It stays where it is. Its velocity and spin are those of its surface, as on a conveyor.
    #[default]
    Fixed,
    /// It stays where it is, but is loose: a ball for the guide.
    Ball,
    /// The engine moves it.
    Rigid(Dynamics),
    /// It detects the bodies in it, and may change their gravity and damp.
    Area(AreaEffect<Vec2>),
}

/// A body or an area.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SimBody {
    /// The caller's id for it.
    pub id: u64,
    /// What kind of thing it is.
    pub role: BodyRole,
    /// Its origin.
    pub position: Vec2,
    /// Its rotation.
    pub angle: f32,
    /// That rotation as the engine has it, to the last bit, if it is rigid.
    pub basis: Option<Mat2>,
    /// Where it is going, if it is fixed but for something that moves it in a way that is foreseen.
    pub course: Option<Course<Affine2>>,
    /// In px/s.
    pub velocity: Vec2,
    /// In rad/s.
    pub spin: f32,
    /// Its surface.
    pub material: SurfaceMaterial,
    /// The layers that it is on.
    pub layer: u32,
    /// The layers that it is stopped by or, for an area, acts on.
    pub mask: u32,
    /// The ids of bodies that it passes through.
    pub exceptions: Vec<u64>,
    /// Set if something that is not modelled moves it or decides how it collides. Then nothing
    /// is certain where it could have got to, by its velocity and by its spin about its position.
    pub unmodelled: Option<DoubtReason>,
}

impl SimBody {
    /// Its dynamics, if it is rigid.
    #[inline]
    pub fn dynamics(&self) -> Option<&Dynamics> {
        match &self.role {
            BodyRole::Rigid(dynamics) => Some(dynamics),
            _ => None,
        }
    }

    /// The most speed that any of its points within `bounds` has.
    pub(super) fn speed_within(&self, bounds: Aabb) -> f32 {
        self.velocity.length() + self.spin.abs() * self.arm_within(bounds)
    }

    /// The distance from its position to the furthest corner of `bounds`.
    pub(super) fn arm_within(&self, bounds: Aabb) -> f32 {
        ((bounds.centre() - self.position).abs() + bounds.half_size()).length()
    }

    /// Whether `other` is in its way, or is an area that acts on it.
    pub(super) fn is_affected_by(&self, other: &Self) -> bool {
        match other.role {
            BodyRole::Area(_) => other.mask & self.layer != 0,
            _ => self.is_stopped_by(other),
        }
    }

    /// Whether `other` is in its way.
    pub(super) fn is_stopped_by(&self, other: &Self) -> bool {
        self.mask & other.layer != 0
            && !matches!(other.role, BodyRole::Area(_))
            && !self.exceptions.contains(&other.id)
            && !other.exceptions.contains(&self.id)
    }
}

/// One shape of a [`SimBody`].
#[derive(Clone, Debug, PartialEq)]
pub struct Fixture {
    /// The index of its body in [`SimWorld2D::bodies`].
    pub body: usize,
    /// In the body's own coordinates if that is rigid, else in the world's.
    pub pieces: SmallVec<ConvexShape, 1>,
    /// The shape that they were cut from.
    pub shape: Shape,
    /// The way from its body's coordinates to those of `pieces`.
    pub pose: Affine2,
    /// Where the shape sits in its body.
    pub local: Affine2,
    /// The box round `pieces`.
    pub bounds: Aabb,
    /// If it is one-way, the direction of the bodies that it stops.
    pub one_way: Option<Vec2>,
    /// Its own [`SolverSettings::bias`], or zero.
    pub bias: f32,
    /// Whether its contacts are not modelled, as with a circle stretched out of round.
    pub inexact: bool,
}

impl Fixture {
    /// `shape` under `transform`, as a two-way fixture of the body at index `body`.
    pub fn new(body: usize, shape: &Shape, transform: Affine2) -> Self {
        Self::in_body(body, shape.clone(), transform, Affine2::IDENTITY)
    }

    /// The same, for a shape that sits at `local` in a body that has this `pose`.
    pub fn in_body(body: usize, shape: Shape, pose: Affine2, local: Affine2) -> Self {
        let transform = pose * local;
        let (x, y) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
        // A stretched circle becomes the circle round it, so that doubt about it starts early.
        let round = |radius: f32, half_length: f32| {
            let tip = Vec2::Y * half_length;
            let ends = [-tip, tip].map(|end| transform.transform_point2(end));
            ConvexShape::polygon(ends, radius * x.length().max(y.length()))
        };
        let mut pieces = SmallVec::<ConvexShape, 1>::new();
        match shape {
            Shape::Circle { radius } => pieces.extend(round(radius, 0.0)),
            Shape::Capsule { radius, height } => {
                pieces.extend(round(radius, height * 0.5 - radius))
            }
            _ => ConvexShape::decompose(&shape, transform, |piece| pieces.push(piece)),
        }
        let tolerance = 1e-4 * x.length_squared();
        let is_skewed = x.dot(y).abs() > tolerance;
        let is_stretched = (x.length_squared() - y.length_squared()).abs() > tolerance;
        Self {
            body,
            bounds: pieces
                .iter()
                .fold(Aabb::EMPTY, |all, piece| all.union(piece.bounds())),
            pieces,
            one_way: None,
            bias: 0.0,
            inexact: match shape {
                Shape::Circle { .. } | Shape::Capsule { .. } => is_skewed || is_stretched,
                Shape::Rectangle { .. } => is_skewed,
                _ => false,
            },
            shape,
            pose,
            local,
        }
    }

    /// Whether it is a round shape for which `pieces` only stand in.
    #[inline]
    pub(super) fn is_stretched(&self) -> bool {
        self.inexact && self.is_round()
    }

    /// Whether its outline is curved anywhere.
    #[inline]
    pub(super) fn is_round(&self) -> bool {
        matches!(self.shape, Shape::Circle { .. } | Shape::Capsule { .. })
    }
}

/// The bodies near a shot, and the rules that they move by.
#[derive(Clone, Debug, PartialEq)]
pub struct SimWorld2D {
    /// Length of a tick in seconds.
    pub step: f32,
    /// Gravity and damp outside every area.
    pub field: SpaceField<Vec2>,
    /// When bodies sleep.
    pub sleep: SleepRule,
    /// How contacts are resolved.
    pub solver: SolverSettings,
    /// Whether the engine's sines and sums have been found to round as those here do.
    pub rounds_alike: bool,
    /// The first is the one that is shot.
    pub bodies: Vec<SimBody>,
    /// Their shapes. A rigid body's are all added together with it.
    pub fixtures: Vec<Fixture>,
}

impl Default for SimWorld2D {
    /// An empty world with the settings of a new Godot project.
    fn default() -> Self {
        Self {
            step: 1.0 / 60.0,
            field: SpaceField::uniform(Vec2::new(0.0, 980.0), 0.1, 1.0),
            sleep: SleepRule {
                linear: 2.0,
                angular: 8f32.to_radians(),
                time: 0.5,
            },
            solver: SolverSettings {
                iterations: 16,
                bias: 0.8,
                slop: 0.3,
                recycle_radius: 1.0,
                max_separation: 1.5,
            },
            rounds_alike: false,
            bodies: Vec::new(),
            fixtures: Vec::new(),
        }
    }
}

impl SimWorld2D {
    /// Marks `bounds` as holding more than could be imported. Certainty ends there.
    pub fn mark_unread(&mut self, bounds: Aabb) {
        let empty = Fixture::new(
            self.bodies.len(),
            &Shape::Segments(Vec::new()),
            Affine2::IDENTITY,
        );
        self.fixtures.push(Fixture { bounds, ..empty });
        self.bodies.push(SimBody {
            layer: u32::MAX,
            unmodelled: Some(DoubtReason::Crowded),
            ..SimBody::default()
        });
    }

    /// Whether the body at index `body` is one circle.
    pub(super) fn is_ball(&self, body: usize) -> bool {
        let mut fixtures = self.fixtures_of(body);
        let is_circle = |fixture: &Fixture| matches!(fixture.shape, Shape::Circle { .. });
        fixtures.next().is_some_and(is_circle) && fixtures.next().is_none()
    }

    /// The fixtures of the body at index `body`.
    pub(super) fn fixtures_of(&self, body: usize) -> impl Iterator<Item = &Fixture> {
        self.fixtures
            .iter()
            .filter(move |fixture| fixture.body == body)
    }

    /// The distance from the origin of a rigid body to its furthest point.
    pub fn reach(&self, body: usize) -> f32 {
        self.fixtures_of(body)
            .flat_map(|fixture| &fixture.pieces)
            .map(ConvexShape::reach)
            .fold(0.0, f32::max)
    }
}

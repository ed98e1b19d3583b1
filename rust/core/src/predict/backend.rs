//! What the driver needs of a physics engine's model.

use super::{AreaEntry, Ballistics, Clearance, Coverage, Doubt, Field, PathContact};
use crate::math::Vector;

/// Distances in a backend's own unit of length.
pub struct Tolerances {
    /// Simulations that are further apart than this disagree.
    pub certainty: f32,
    /// A shot that passes this near a target hits it.
    pub aim: f32,
    /// The search for a shot goes on until it passes this near.
    pub aim_goal: f32,
}

/// A copy of the scene near a shot, and the rules that it moves by. Body 0 is the one that is shot.
pub trait Backend: PartialEq + Sized {
    /// `Vec2` or `Vec3`.
    type Vector: Vector;
    /// A part of the scene that can be asked for.
    type Region: Copy;

    /// How near is near enough.
    const TOLERANCES: Tolerances;
    /// How many directions all round are tried, in the search for a shot that areas bend.
    const AIM_DIRECTIONS: usize;
    /// Whether a guide's departure lines end at what is in their way. That takes two more casts.
    const CLIPS_DEPARTURES: bool;

    /// Whether all of `inner` lies in `outer`.
    fn encloses(outer: &Self::Region, inner: &Self::Region) -> bool;

    /// Length of a tick in seconds.
    fn tick_length(&self) -> f32;

    /// The caller's id for a body, and where it is now.
    fn body(&self, index: usize) -> (u64, Self::Vector);

    /// The shot's radius, for drawing it. Zero if it has none.
    fn shot_radius(&self) -> f32;

    /// The shot's free flight where it is now, if it is rigid.
    fn ballistics(&self) -> Option<Ballistics<Self::Vector>>;

    /// Whether that flight is the same everywhere and in every direction.
    fn is_ballistic(&self) -> bool;

    /// Whether this copy has all that `part` has, in the same order. `checked` counts the items of
    /// each list that need no comparing again.
    fn begins_with(&self, part: &Self, checked: &mut [usize; 2]) -> bool;

    /// The moment at which the shot, which must be rigid, is launched.
    fn simulate<'a>(
        &'a mut self,
        coverage: Coverage<'a, Self>,
        velocity: Self::Vector,
        perturbation: Perturbation,
    ) -> impl Simulation<Self::Vector>;

    /// The first thing that a body meets, moving by `stride` in each of `ticks` ticks.
    fn cast(
        &mut self,
        coverage: &mut Coverage<Self>,
        body: usize,
        from_and_stride: [Self::Vector; 2],
        ticks: f32,
    ) -> Option<CastHit<Self::Vector>>;

    /// What lies round the shot. Anything within `margin` of it counts as touched.
    fn clearance<'a>(
        &'a mut self,
        coverage: Coverage<'a, Self>,
        margin: f32,
    ) -> impl Clearance<Self::Vector>;

    /// Visits each unmodelled shape that can stop the shot, with its id, its speed, whether it may fall,
    /// and a test of whether the shot at a place is within a distance of it.
    fn visit_unmodelled(
        &self,
        visit: impl FnMut(u64, f32, bool, &dyn Fn(Self::Vector, f32) -> bool),
    );
}

/// What a [`Backend::cast`] meets.
pub struct CastHit<V> {
    /// In ticks from the start of the cast.
    pub time: f32,
    /// The point touched.
    pub position: V,
    /// Pointing at the body that was cast.
    pub normal: V,
    /// The caller's id for it.
    pub collider: u64,
    /// Its index, if it is a loose ball.
    pub ball: Option<usize>,
}

/// One choice of all that can't be read from the engine: the order of its contacts, its sleep
/// timers and its rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Perturbation {
    /// The likeliest.
    #[default]
    None,
    /// Contacts go in reverse, and close calls go the other way.
    Reversed,
    /// Contacts go in a third order, and rounding another way again.
    Shuffled,
}

/// How a tick of a [`Simulation`] went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TickOutcome {
    /// As usual.
    Stepped,
    /// It imported a body that would have changed it from the start.
    Outdated,
    /// A position is no longer finite.
    Diverged,
}

/// The engine's rigid-body tick, stepped from a launch.
pub trait Simulation<V> {
    /// The ticks since the launch.
    fn tick(&self) -> usize;

    /// Advances one tick.
    fn step(&mut self) -> TickOutcome;

    /// May advance up to tick `end` by a quicker way, while the shot is alone and near nothing.
    /// Stops at the first position that `visit` refuses, and returns whether there was none.
    fn coast(&mut self, _end: usize, _visit: impl FnMut(usize, V) -> bool) -> bool {
        true
    }

    /// The rigid bodies so far, in the order in which they were imported.
    fn rigid_bodies(&self) -> impl Iterator<Item = usize>;

    /// As [`Backend::body`]: a body's id, and where it started.
    fn start_of(&self, body: usize) -> (u64, V);

    /// Where a body is.
    fn position(&self, body: usize) -> V;

    /// Whether anything is still moving, or might be.
    fn is_moving(&self) -> bool;

    /// Whether the shot has touched a body, directly or not.
    fn is_struck(&self, body: usize) -> bool;

    /// The first tick at which a struck body hangs on something unmodelled, and why.
    fn doubt(&self) -> Option<(usize, Doubt)>;

    /// That tick, or `usize::MAX`.
    #[inline]
    fn unsure_from(&self) -> usize {
        self.doubt().map_or(usize::MAX, |(tick, _)| tick)
    }

    /// No tick before this one could have gone otherwise under `perturbation`.
    fn sensitive_from(&self, perturbation: Perturbation) -> usize;

    /// Each new touch so far, with the body that made it.
    fn contacts(&self) -> &[(usize, PathContact<V>)];

    /// Each entry into an area so far, by the shot or by a body that it has struck.
    fn areas(&self) -> &[AreaEntry];

    /// What the shot felt in its first tick.
    fn first_field(&self) -> Option<Field<V>>;
}

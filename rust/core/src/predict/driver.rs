//! From a body and a launch velocity to a path, in each mode and for each backend.

use std::sync::Arc;

use super::cache::CachedPath;
use super::{
    Backend, CharacterShot, Coverage, GuideLimits, SceneQuery, Trajectory, certainty, guide,
};

/// How a path is worked out.
pub enum PathKind<'a, V> {
    /// A straight line, through everything.
    Line,
    /// The textbook pool guide.
    Guide(GuideLimits),
    /// The flight of a character body.
    Character(CharacterShot<'a, V>),
    /// The engine's own tick, for a rigid body.
    Rigid,
}

/// Predicts shots, and keeps the last rigid body's path.
pub struct PathDriver<W: Backend> {
    cached: Option<CachedPath<W>>,
}

impl<W: Backend> Default for PathDriver<W> {
    fn default() -> Self {
        Self { cached: None }
    }
}

impl<W: Backend> PathDriver<W> {
    /// Where the first body of `world` goes in `ticks` ticks, once its velocity is `velocity`.
    pub fn predict(
        &mut self,
        mut world: W,
        query: &mut dyn SceneQuery<W>,
        kind: PathKind<W::Vector>,
        velocity: W::Vector,
        ticks: usize,
    ) -> Arc<Trajectory<W::Vector>> {
        let mut regions = Vec::new();
        let mut coverage = Coverage::new(query, &mut regions);
        match kind {
            PathKind::Line => {
                Trajectory::line(world.body(0).1, velocity, world.tick_length(), ticks).into()
            }
            PathKind::Guide(limits) => {
                guide::trace(&mut world, &mut coverage, limits, velocity, ticks).into()
            }
            PathKind::Character(mut shot) => {
                shot.predict(&mut world, coverage, velocity, ticks).into()
            }
            PathKind::Rigid => {
                if let Some(cached) = &self.cached
                    && cached.shot == (velocity, ticks)
                    && cached.is_current(&mut world, &mut coverage)
                {
                    return cached.path.clone();
                }
                let path = certainty::predict(&mut world, &mut coverage, velocity, ticks);
                let cached = CachedPath {
                    world,
                    is_complete: coverage.is_complete,
                    regions,
                    shot: (velocity, ticks),
                    path: path.into(),
                };
                self.cached.insert(cached).path.clone()
            }
        }
    }
}

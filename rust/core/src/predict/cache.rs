//! Reusing a rigid body's path while nothing that it came near has changed.

use std::sync::Arc;

use super::{Backend, Coverage, Trajectory};

/// The last rigid-body prediction, and all that it came from.
pub(super) struct CachedPath<W: Backend> {
    pub world: W,
    /// Whether `world` is the whole scene, and if not, what was imported to fill it.
    pub is_complete: bool,
    pub regions: Vec<W::Region>,
    /// The launch velocity and the number of ticks.
    pub shot: (W::Vector, usize),
    pub path: Arc<Trajectory<W::Vector>>,
}

impl<W: Backend> CachedPath<W> {
    /// Imports the scene as it was imported then, for as long as it proves the same.
    pub fn is_current(&self, world: &mut W, coverage: &mut Coverage<W>) -> bool {
        let mut checked = [0; 2];
        for &region in &self.regions {
            if !self.world.begins_with(world, &mut checked) {
                return false;
            }
            coverage.import(region, world);
        }
        self.is_complete == coverage.is_complete && self.world == *world
    }
}

/// [`Backend::begins_with`], for one list.
pub(super) fn list_begins_with<T: PartialEq>(whole: &[T], part: &[T], checked: &mut usize) -> bool {
    let from = std::mem::replace(checked, part.len());
    whole.get(from..part.len()) == Some(&part[from..])
}

//! Reading a level piece by piece, so that a shot pays only for the part that it visits.

use super::Backend;

/// The live scene. This is the one way in which core asks the engine for anything.
pub trait SceneQuery<W: Backend> {
    /// Adds to `world` all that it lacks of what `region` touches.
    fn import(&mut self, region: W::Region, world: &mut W);

    /// Whether the world has all of the scene already.
    fn is_complete(&self) -> bool {
        false
    }
}

/// The query for a world that already holds everything.
pub struct WholeScene;

impl<W: Backend> SceneQuery<W> for WholeScene {
    fn import(&mut self, _: W::Region, _: &mut W) {}

    fn is_complete(&self) -> bool {
        true
    }
}

/// A [`SceneQuery`], and the regions that one prediction has imported through it.
pub struct Coverage<'a, W: Backend> {
    pub(super) query: &'a mut dyn SceneQuery<W>,
    regions: &'a mut Vec<W::Region>,
    pub(super) is_complete: bool,
}

impl<'a, W: Backend> Coverage<'a, W> {
    pub(super) fn new(query: &'a mut dyn SceneQuery<W>, regions: &'a mut Vec<W::Region>) -> Self {
        Self {
            is_complete: query.is_complete(),
            query,
            regions,
        }
    }

    pub(super) fn reborrow(&mut self) -> Coverage<'_, W> {
        Coverage {
            query: self.query,
            regions: self.regions,
            is_complete: self.is_complete,
        }
    }

    /// Makes sure that `world` holds all in `needed`, by importing the larger region `wanted`.
    /// Returns whether it had to.
    #[inline]
    pub(super) fn cover(
        &mut self,
        world: &mut W,
        needed: W::Region,
        wanted: impl FnOnce() -> W::Region,
    ) -> bool {
        let is_known = self.is_complete
            || (self.regions.iter().rev()).any(|known| W::encloses(known, &needed));
        if !is_known {
            self.import(wanted(), world);
        }
        !is_known
    }

    pub(super) fn import(&mut self, region: W::Region, world: &mut W) {
        self.regions.push(region);
        self.query.import(region, world);
    }
}

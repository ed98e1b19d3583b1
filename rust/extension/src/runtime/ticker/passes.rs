//! Whether a pass of the loop follows straight on from the last one that somebody saw.

use super::Frame;

/// Where a thing was before a pause says nothing of how it moves now.
#[derive(Default)]
pub struct LastPass(Option<(bool, u64)>);

impl LastPass {
    /// Notes this pass, and returns whether the one noted before was the last of its kind.
    pub fn is_followed_by(&mut self, frame: &Frame) -> bool {
        let last = self.0.replace((frame.is_physics, frame.count));
        last == Some((frame.is_physics, frame.count - 1))
    }
}

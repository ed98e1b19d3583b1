//! Whether a pass of the loop follows straight on from the last one that somebody saw.

use godot::classes::Engine;
use godot::prelude::*;

use crate::ticker::Frame;

/// Where a thing was before a pause says nothing of how it moves now.
#[derive(Default)]
pub struct LastPass(Option<(bool, u64)>);

impl LastPass {
    /// Notes this pass, and returns whether the one noted before was the last of its kind.
    pub fn is_followed_by(&mut self, frame: &Frame) -> bool {
        let count = count(frame);
        let last = self.0.replace((frame.is_physics, count));
        last == Some((frame.is_physics, count.wrapping_sub(1)))
    }
}

/// The engine's count of passes of this kind.
fn count(frame: &Frame) -> u64 {
    thread_local! {
        static KNOWN: std::cell::Cell<Option<(u64, u64)>> = const { std::cell::Cell::new(None) };
    }
    if let Some((_, count)) = KNOWN.get().filter(|(number, _)| *number == frame.number) {
        return count;
    }
    let engine = Engine::singleton();
    let count = if frame.is_physics {
        engine.get_physics_frames()
    } else {
        engine.get_process_frames()
    };
    KNOWN.set(Some((frame.number, count)));
    count
}

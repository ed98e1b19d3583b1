//! Whether this build of the engine rounds as core does.
//!
//! Its sines come from another library on some platforms, and a compiler may fuse its products and
//! sums. A path is then doubted as soon as errors of that size could grow to matter.

use std::sync::LazyLock;

use glam::Vec2;
use godot::prelude::*;

use crate::runtime::convert::{ToEngine, ToGlam};

const SAMPLES: usize = 512;

/// Found by having the engine turn some vectors and measure their angles, once.
pub static ROUNDS_ALIKE: LazyLock<bool> = LazyLock::new(|| {
    let [rotated, angle] = ["rotated", "angle"].map(StringName::from);
    (0..SAMPLES).all(|sample| {
        let turn = sample as f32 * (7.0 / SAMPLES as f32) - 3.5;
        let start = Vec2::new(0.8, 0.6 - turn);
        let end = Vec2::from_angle(turn).rotate(start);
        let theirs = start.engine().to_variant().call(&rotated, vslice![turn]);
        theirs
            .try_to::<Vector2>()
            .is_ok_and(|theirs| theirs.glam() == end)
            && theirs.call(&angle, &[]).try_to::<f32>().ok() == Some(end.to_angle())
    })
});

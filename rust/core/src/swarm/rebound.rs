//! A bounce that neither gains nor loses energy under gravity.

/// The end of a step, along a surface's outward normal.
#[derive(Clone, Copy, Debug)]
pub(super) struct NormalMotion {
    /// Pixels from the surface; negative if past it.
    pub height: f32,
    /// Pixels a second.
    pub speed: f32,
}

impl NormalMotion {
    /// Where a member ends that would have ended here, past the surface, had it not bounced.
    ///
    /// A mirror would not do: the member would keep the speed that it gained in falling past the
    /// surface, and the height too. This finds the speed and time of the impact, and flies on from
    /// there. The member is left at `least_height` or above, which it pays for in speed.
    pub fn rebound(self, gravity: f32, duration: f32, least_height: f32) -> Self {
        let depth = (-self.height).max(0.0);
        let impact_squared = (self.speed * self.speed + 2.0 * gravity * depth).max(0.0);
        let impact = impact_squared.sqrt();
        let mut time = (2.0 * depth / (impact - self.speed).max(1e-6)).min(duration);
        if gravity < 0.0 {
            // A hop may be shorter than a step.
            time %= (2.0 * impact / -gravity).max(1e-6);
        }
        let height = ((impact + 0.5 * gravity * time) * time).max(least_height);
        let speed = (impact_squared + 2.0 * gravity * height).max(0.0).sqrt();
        Self {
            height,
            speed: speed.copysign(impact + gravity * time),
        }
    }
}

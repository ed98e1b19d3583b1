/// When the engine stops moving a slow body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SleepRule {
    /// A still body is slower than this, in units/s.
    pub linear: f32,
    /// A still body spins slower than this, in rad/s.
    pub angular: f32,
    /// It sleeps once it has been still for longer than this, in seconds.
    pub time: f32,
}

impl SleepRule {
    /// Whether a body counts as still.
    #[inline]
    pub fn is_still(&self, speed_squared: f32, spin: f32) -> bool {
        spin.abs() < self.angular && speed_squared < self.linear * self.linear
    }

    /// Advances a body's `still_time` by one tick, and says whether it may now sleep.
    #[inline]
    pub fn tick(&self, still_time: &mut f32, speed_squared: f32, spin: f32, step: f32) -> bool {
        *still_time = if self.is_still(speed_squared, spin) {
            *still_time + step
        } else {
            0.0
        };
        *still_time > self.time
    }
}

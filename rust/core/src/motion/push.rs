//! Knock-back: a velocity that fades, and that no steering can erase.

/// How fast a push fades unless its owner says otherwise, per second.
pub const DEFAULT_PUSH_DAMP: f32 = 8.0;

/// What a step does to any push.
#[derive(Clone, Copy, Debug)]
pub struct PushFade {
    /// The displacement is the push times this, in seconds.
    pub time: f32,
    /// The share of the push that is left afterwards.
    pub kept: f32,
}

impl PushFade {
    /// For a push that falls by a factor e in `1 / damp` seconds. It is exact at any tick rate.
    #[inline]
    pub fn over(seconds: f64, damp: f32) -> Self {
        let damp = f64::from(damp);
        let lost = -libm::expm1(-damp * seconds);
        let time = if damp > 0.0 { lost / damp } else { seconds };
        Self {
            time: time as f32,
            kept: (1.0 - lost) as f32,
        }
    }
}

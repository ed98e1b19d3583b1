//! When Jolt stops stepping a ball. Imitates `UpdateSleepStateInternal` in Jolt 5.4.0's
//! `Physics/Body/Body.cpp`.

use glam::Vec3;

use super::JoltSettings;
use crate::predict::backends::spheres::SphereState;

/// Jolt's test for sleep: three points of a body, each of which must stay in a small sphere.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SleepTest {
    spheres: [(Vec3, f32); 3],
    time: f32,
}

impl SleepTest {
    /// Whether the test has run so long that the engine's, whose resets hang on rounding error,
    /// may end at any tick.
    pub fn is_nearly_over(&self, settings: &JoltSettings) -> bool {
        self.time >= 0.5 * settings.sleep_time
    }

    /// Takes in one more tick, and says whether the ball may now sleep.
    #[inline]
    pub fn tick(
        &mut self,
        settings: &JoltSettings,
        motion: &SphereState,
        radius: f32,
        step: f32,
    ) -> bool {
        let room = settings.sleep_speed * settings.sleep_time;
        let tip = |axis: Vec3| motion.position + motion.rotation * (axis * radius);
        let points = [motion.position, tip(Vec3::X), tip(Vec3::Z)];
        for ((centre, size), point) in self.spheres.iter_mut().zip(points) {
            let distance = point.distance(*centre);
            if distance > *size {
                let grown = 0.5 * (*size + distance);
                *centre += (point - *centre) * ((grown - *size) / distance);
                *size = grown;
            }
            if *size > room {
                self.spheres = points.map(|point| (point, 0.0));
                self.time = 0.0;
                return false;
            }
        }
        self.time += step;
        self.time >= settings.sleep_time
    }
}

//! `MotionSpeed`.

use arcade_motion_core::motion::{Motion, MotionKind, Speed, SpeedCurve};
use godot::classes::Curve;

use super::motion_class;
use super::watch::{Watch, watches_curve};
use crate::runtime::prelude::*;

motion_class! {
    /// Changes the speed to a new one, or along a curve, and keeps the heading.
    ///
    /// The change takes [member duration] seconds, or with zero is made at once. The motion then
    /// ends, so a [MotionSequence] moves on. A thing that has stopped remembers its heading.
    pub struct MotionSpeed { parameters: SpeedChange }
    properties {
        /// The speed to reach. Zero stops the thing.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => parameters.speed, within limits::SIZE;
        /// With a curve, the speed at each moment is [member speed] times the curve's height. The
        /// curve is stretched over [member duration]; if that is zero, its width is in seconds.
        #[export]
        curve: Option<Gd<Curve>> => parameters.curve, then Self::watch_curve;
    }
    api {
        #[func]
        fn _on_curve_changed(&mut self) {
            self.announce_edit();
        }
    }
}

watches_curve!(MotionSpeed);

#[derive(Default)]
pub struct SpeedChange {
    speed: f32,
    curve: Option<Gd<Curve>>,
    watch: Watch,
}

impl super::Describe for SpeedChange {
    fn describe(&self, _: u64, reader: &mut super::Reader) -> MotionKind {
        let curve = self.curve.as_ref().map(|curve| {
            if curve.get_point_count() == 0 || self.speed == 0.0 {
                reader.report(
                    "A MotionSpeed stops the thing, because its speed is multiplied by its curve. \
                    Give the curve some points, and set a speed above zero."
                        .into(),
                );
            }
            let (start, width) = (curve.get_min_domain(), curve.get_domain_range());
            SpeedCurve::new(width.clamp(0.0, 1e6), |share| {
                curve.sample(start + width * share)
            })
        });
        Motion::from(Speed {
            speed: self.speed,
            curve,
        })
        .kind
    }
}

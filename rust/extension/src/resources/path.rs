//! `MotionPath`.

use arcade_motion_core::motion::{AtEnd, Leaf, Motion, MotionKind, Path, Polyline};
use godot::classes::Curve2D;

use super::motion_class;
use super::watch::{Watch, watches_curve};
use crate::runtime::prelude::*;

motion_class! {
    /// Follows a curve at an even speed, and arrives at its end.
    ///
    /// The easy way to draw the curve is on a [Path2D]: copy its curve and paste it here. A
    /// mover's path is mirrored while an ancestor of the node that it moves is flipped.
    pub struct MotionPath { parameters: CurvePath }
    properties {
        /// The curve to follow.
        #[export]
        curve: Option<Gd<Curve2D>> => parameters.curve, then Self::watch_curve;
        /// How fast it moves along the curve.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => parameters.speed, within limits::SIZE;
        /// Go round again at the end. An open curve is repeated from where it ended.
        #[export]
        looping: bool => parameters.looping, then relist_properties;
        /// What happens at the end of a curve that is not [member looping].
        at_end: i64 => parameters.at_end, enum AtEnd as AT_END {
            /// The path ends, and the thing is left with only the velocity that it has of its own.
            Stop = 0,
            /// The path ends, and the thing flies on at the speed and in the direction that it had.
            Continue = 1,
            /// The thing goes back and forth along the curve for ever.
            PingPong = 2,
        };
        /// Take the curve's points as global positions, and glide onto it: at its start, or at the
        /// nearest point if it loops. Otherwise the curve is moved to start where the thing stands.
        #[export]
        absolute: bool => parameters.absolute, then relist_properties;
        /// Turn the curve, so that its right is the way that the thing is heading. Each bullet of a
        /// ring then flies its own copy. It does not apply to an [member absolute] path.
        #[export]
        follow_heading: bool => parameters.follow_heading;
    }
    api {
        #[func]
        fn _on_curve_changed(&mut self) {
            self.announce_edit();
        }
    }
}

watches_curve!(MotionPath);

pub struct CurvePath {
    curve: Option<Gd<Curve2D>>,
    watch: Watch,
    speed: f32,
    looping: bool,
    at_end: AtEnd,
    absolute: bool,
    follow_heading: bool,
}

impl Default for CurvePath {
    fn default() -> Self {
        Self {
            curve: None,
            watch: Watch::default(),
            speed: 200.0,
            looping: false,
            at_end: AtEnd::Stop,
            absolute: false,
            follow_heading: false,
        }
    }
}

impl super::Describe for CurvePath {
    fn describe(&self, _: u64, reader: &mut super::Reader) -> MotionKind {
        let points = self.curve.as_ref().map(|curve| curve.get_baked_points());
        let line = points
            .and_then(|points| Polyline::new(points.as_slice().iter().map(|point| point.glam())));
        let Some(line) = line else {
            reader.report(
                "A MotionPath has no curve, and is skipped. Give it one with two or more points."
                    .into(),
            );
            return Motion::sequence([], false).kind;
        };
        MotionKind::Leaf(Leaf::Path(Path {
            line,
            speed: self.speed,
            looping: self.looping,
            at_end: self.at_end,
            absolute: self.absolute,
            follow_heading: self.follow_heading,
        }))
    }

    fn hide_unused(&self, property: &mut PropertyInfo) {
        show_only_if(!self.looping, &["at_end"], property);
        show_only_if(!self.absolute, &["follow_heading"], property);
    }
}

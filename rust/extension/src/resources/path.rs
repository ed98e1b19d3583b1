//! `MotionPath`.

use arcade_motion_core::motion::{Leaf, Motion, MotionKind, Path, Polyline};
use godot::classes::Curve2D;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// Follows a curve at an even speed, and arrives at its end.
    ///
    /// The easy way to draw the curve is on a [Path2D]: copy its curve and paste it here.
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
        looping: bool => parameters.looping;
        /// Take the curve's points as global positions, and glide onto it: at its start, or at the
        /// nearest point if it loops. Otherwise the curve is moved to start where the thing stands.
        #[export]
        absolute: bool => parameters.absolute;
    }
    api {
        #[func]
        fn _on_curve_changed(&mut self) {
            self.announce_edit();
        }
    }
}

impl MotionPath {
    fn watch_curve(&mut self) {
        let new = self.get_curve();
        let old = std::mem::replace(&mut self.state.borrow_mut().parameters.watched, new.clone());
        // A method and not a closure, which would dangle once the library is reloaded.
        let on_changed = self.base().callable("_on_curve_changed");
        if let Some(mut old) = old {
            old.disconnect("changed", &on_changed);
        }
        if let Some(mut new) = new.filter(|new| !new.is_connected("changed", &on_changed)) {
            new.connect("changed", &on_changed);
        }
    }
}

pub struct CurvePath {
    curve: Option<Gd<Curve2D>>,
    /// The curve whose `changed` is connected.
    watched: Option<Gd<Curve2D>>,
    speed: f32,
    looping: bool,
    absolute: bool,
}

impl Default for CurvePath {
    fn default() -> Self {
        Self {
            curve: None,
            watched: None,
            speed: 200.0,
            looping: false,
            absolute: false,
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
            absolute: self.absolute,
        }))
    }
}

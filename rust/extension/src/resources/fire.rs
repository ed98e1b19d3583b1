//! `MotionFire`.

use std::f32::consts::TAU;

use arcade_motion_core::motion::{AimMode, Fire, FireTrigger, Motion, MotionKind};

use super::{MotionRef, MotionResource, motion_class};
use crate::runtime::convert::id_of;
use crate::runtime::prelude::*;
use crate::runtime::stored::Stored;

motion_class! {
    /// Makes the members of a [Swarm2D] fire volleys of new members: on a timer, at a hit or when
    /// they are removed.
    ///
    /// The shots have their own [member motion], which may fire again. A timer ends after its last
    /// volley, so a [MotionSequence] moves on. Put it in a [MotionStack] to fire while another motion
    /// runs. A [Mover2D] has no swarm to fire into: give its parent a [SwarmEmitter2D] instead.
    pub struct MotionFire { parameters: Gun }
    properties {
        /// When it fires.
        trigger: i64 => parameters.fire.trigger, then relist_properties, enum FireTrigger as TRIGGER {
            /// After [member delay], and then after each [member interval].
            Timer = 0,
            /// Each time that the member hits a collider.
            Hit = 1,
            /// When the member is removed by a hit, its lifetime or the bounds.
            Removal = 2,
        };
        /// The time from the start of this motion to its first volley.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        delay: f32 => parameters.fire.delay, within limits::TIME;
        /// How many volleys the timer fires. Zero is for ever.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        volleys: i64 => parameters.fire.volleys, within 0..=1_000_000;
        /// The time from one volley to the next.
        #[export(range = (0.001, 10.0, 0.001, or_greater, suffix = "s"))]
        interval: f32 => parameters.fire.interval, within 0.001..=1e6;
        /// Remove the member at the timer's last volley, or at the hit, so that it bursts.
        #[export]
        remove_parent: bool => parameters.fire.remove_parent;
        /// How many shots a volley has.
        #[export_group(name = "Volley")]
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        count: i64 => parameters.fire.count, within 0..=100_000;
        /// The angle from a fan's first shot to its last. 360° makes a ring.
        #[export(range = (0.0, 360.0, 0.1, radians_as_degrees))]
        spread: f32 => parameters.fire.spread, within 0.0..=TAU + 1e-3;
        /// How fast the shots set off.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => parameters.fire.speed, within limits::SIZE;
        /// Which way a volley points. A fan is centred on that, and a ring's first shot flies along it.
        aim: i64 => parameters.fire.aim, enum AimMode as AIM {
            /// At the member's target, or without one the way that the member is going.
            Target = 0,
            /// To the right.
            Absolute = 1,
            /// The way that the member is going.
            Relative = 2,
        };
        /// An angle that is added to the aim. Above zero is clockwise.
        #[export(range = (-360.0, 360.0, 0.1, radians_as_degrees))]
        aim_offset: f32 => parameters.fire.aim_offset, within limits::ANGLE;
        /// How far the timer's aim turns each second, which makes a spiral.
        #[export(range = (-720.0, 720.0, 0.1, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
        spin: f32 => parameters.fire.spin, within limits::ANGLE;
        /// How the shots move. With none they fly straight.
        #[export_group(name = "Shots")]
        #[export]
        motion: MotionResource => parameters.motion;
        /// The size of the shots, as a factor of the member's.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        scale: f32 => parameters.fire.scale, within limits::FACTOR;
        /// The shots take the member's colour. Turn this off to give them [member color].
        #[export]
        inherit_color: bool => parameters.inherit_color, then relist_properties;
        /// The colour of the shots, if [member inherit_color] is off.
        #[export]
        color: Color => parameters.color;
        /// The frame of the sprite sheet that the shots start on. At -1 it is the member's.
        #[export(range = (-1.0, 64.0, 1.0, or_greater))]
        frame: i64 => parameters.frame, within -1..=i64::from(u16::MAX);
    }
}

pub struct Gun {
    fire: Fire,
    motion: MotionRef,
    inherit_color: bool,
    color: Color,
    frame: i32,
}

impl Default for Gun {
    fn default() -> Self {
        Self {
            fire: Fire::default(),
            motion: MotionRef::default(),
            inherit_color: true,
            color: Color::WHITE,
            frame: -1,
        }
    }
}

impl super::Describe for Gun {
    fn describe(&self, _: u64, _: &mut super::Reader) -> MotionKind {
        // The swarm compiles the shots' motion by itself, so a motion may fire shots that have it too.
        let MotionResource(motion) = self.motion.to_property();
        let Color { r, g, b, a } = self.color;
        let fire = Fire {
            motion: motion.map(|motion| id_of(motion.instance_id())),
            color: (!self.inherit_color).then_some([r, g, b, a]),
            frame: self.frame.try_into().ok(),
            ..self.fire
        };
        Motion::from(fire).kind
    }

    fn hide_unused(&self, property: &mut PropertyInfo) {
        let trigger = self.fire.trigger;
        show_only_if(
            trigger == FireTrigger::Timer,
            &["delay", "volleys", "interval", "spin"],
            property,
        );
        show_only_if(
            trigger != FireTrigger::Removal,
            &["remove_parent"],
            property,
        );
        show_only_if(!self.inherit_color, &["color"], property);
    }
}

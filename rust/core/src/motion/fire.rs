//! Members that fire other members.

use std::f32::consts::TAU;

use glam::Vec2;

use super::AimMode;
use crate::math::trig;

/// What makes a [`Fire`] go off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FireTrigger {
    /// Its `delay` has passed, or its `interval` since the last volley.
    #[default]
    Timer,
    /// The member hits something.
    Hit,
    /// The member is removed by its lifetime, a hit or the bounds.
    Removal,
}

/// Fires volleys from a member. A step only reports each [`Firing`]; the owner adds the shots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fire {
    /// When it fires.
    pub trigger: FireTrigger,
    /// Seconds until a timer's first volley.
    pub delay: f32,
    /// Seconds between its volleys, above zero.
    pub interval: f32,
    /// How many a timer fires before the motion ends. Zero is for ever.
    pub volleys: u32,
    /// Shots in a volley.
    pub count: u32,
    /// See [`fan`].
    pub spread: f32,
    /// Of the shots, px/s.
    pub speed: f32,
    /// What `aim_offset` is measured from.
    pub aim: AimMode,
    /// Radians.
    pub aim_offset: f32,
    /// Rad/s added to the aim since a timer's first volley.
    pub spin: f32,
    /// The member goes with a timer's last volley, or with the hit.
    pub remove_parent: bool,
    /// For the owner: which motion the shots have. With none they fly straight.
    pub motion: Option<u64>,
    /// The shots' scale, as a factor of the member's.
    pub scale: f32,
    /// The shots' colour, if not the member's.
    pub color: Option<[f32; 4]>,
    /// The shots' frame of the sprite sheet, if not the member's.
    pub frame: Option<u16>,
}

impl Default for Fire {
    fn default() -> Self {
        Self {
            trigger: FireTrigger::Timer,
            delay: 0.5,
            interval: 0.5,
            volleys: 1,
            count: 8,
            spread: TAU,
            speed: 200.0,
            aim: AimMode::Relative,
            aim_offset: 0.0,
            spin: 0.0,
            remove_parent: false,
            motion: None,
            scale: 1.0,
            color: None,
            frame: None,
        }
    }
}

/// One volley that a member fires.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Firing {
    /// What it fires.
    pub fire: Fire,
    /// Seconds into the step.
    pub time: f32,
    /// Where the member is then.
    pub position: Vec2,
    /// Of length 1.
    pub aim: Vec2,
    /// The member is to be removed. Its displacement ends at `position`.
    pub removes_parent: bool,
}

impl Firing {
    /// The way that each shot goes.
    pub fn directions(&self) -> impl Iterator<Item = Vec2> + use<> {
        let aim = self.aim;
        fan(self.fire.count, self.fire.spread).map(move |angle| aim.rotate(trig::direction(angle)))
    }
}

/// The angle from the aim to each of `count` shots. A fan is centred on the aim, with `spread`
/// radians from end to end. A full turn makes a ring, whose first shot is on the aim.
pub fn fan(count: u32, spread: f32) -> impl Iterator<Item = f32> + Clone {
    let gaps = count.saturating_sub(1) as f32;
    // The ends of a wide fan never come closer than its other shots.
    let step = (spread / gaps.max(1.0)).min(TAU / (gaps + 1.0));
    let is_ring = spread >= TAU - 1e-3;
    let first = if is_ring { 0.0 } else { -step * gaps / 2.0 };
    (0..count).map(move |shot| first + step * shot as f32)
}

//! What a member is given when it is fired, and what can be read of it.

use glam::Vec2;

/// How one member is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearance {
    /// Red, green, blue and alpha, multiplied with the texture.
    pub color: [f32; 4],
    /// Multiplies the size of the picture and of the hitbox.
    pub scale: f32,
    /// The frame of the sprite sheet that it starts on.
    pub frame: u16,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            scale: 1.0,
            frame: 0,
        }
    }
}

/// Names one of a swarm's motions. [`Swarm::set_motion`](super::Swarm::set_motion) says what it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MotionKey(pub u64);

impl MotionKey {
    /// The swarm's own motion. This is the default.
    pub const SWARM: Self = Self(0);
    /// Straight flight, whatever the swarm's own motion is.
    pub const STRAIGHT: Self = Self(1);
}

/// Where one member starts, and how it sets off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shot {
    /// Global.
    pub position: Vec2,
    /// Global, and of length 1. At a speed of 0 it is the way that the member faces.
    pub direction: Vec2,
    /// Pixels a second, in the swarm's own space.
    pub speed: f32,
}

/// What the shots of one volley have in common. In each number, 0 is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ShotStyle {
    /// How they are drawn.
    pub appearance: Appearance,
    /// From [`Swarm::shooter_number`](super::Swarm::shooter_number).
    pub shooter: u32,
    /// How they move.
    pub motion: MotionKey,
    /// Which of [`Environment::targets`](super::Environment::targets) they go for.
    pub target: u32,
    /// The number of whatever the swarm's owner keeps for them.
    pub data: u32,
}

/// What can be read of one member.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MemberValues {
    /// Global.
    pub position: Vec2,
    /// Global, in pixels a second, without pushes or the offsets that a motion adds.
    pub velocity: Vec2,
    /// How it is drawn.
    pub appearance: Appearance,
    /// Seconds since it was added, by the swarm's clock.
    pub age: f32,
    /// See [`ShotStyle::data`].
    pub data: u32,
}

//! One tick of the scene, and what counts as a jump in it.

use glam::Vec2;

/// The two passes that nodes move in. Each sweeps a collider from where it last saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TickKind {
    /// Drawn frames.
    Idle,
    /// Physics ticks.
    Physics,
}

/// The time since colliders were last looked at.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    /// Whose tick it is.
    pub kind: TickKind,
    /// How long it is.
    pub seconds: f32,
    /// The tick of its kind before this one was seen too. If not, nobody knows which way things came.
    pub is_consecutive: bool,
    /// The size of what the player sees, in pixels of the world.
    pub screen: Vec2,
}

impl Tick {
    /// A physics tick straight after the last, with no screen.
    pub fn new(seconds: f32) -> Self {
        Self {
            kind: TickKind::Physics,
            seconds,
            is_consecutive: true,
            screen: Vec2::INFINITY,
        }
    }

    /// How many times further things go in it than in a frame at 30 fps. At least 1.
    pub fn hitch(&self) -> f32 {
        (self.seconds * 30.0).max(1.0)
    }
}

/// Tells a wrap round the screen from a dash.
///
/// A thing that leaves by one side and comes in by the other goes a long way backwards, far faster
/// than it was going forwards. A dash starts from rest, goes forwards, or is short.
#[derive(Clone, Copy, Debug, Default)]
pub struct WrapDetector {
    /// In its last move.
    velocity: Vec2,
    still_for: f32,
}

impl WrapDetector {
    /// Pixels; or half the screen, if that is less.
    const SHORTEST_WRAP: f32 = 160.0;
    const LEAST_SPEED_RATIO: f32 = 4.0;
    /// A move across this share of the screen is a wrap, even from rest.
    const WHOLE_SCREEN: f32 = 0.9;
    /// Seconds. A thing that physics moves stands still in the frames between ticks.
    const LONGEST_PAUSE: f32 = 0.1;

    /// Whether it has stood so long that its last move no longer counts.
    pub(super) fn is_at_rest(&self) -> bool {
        self.still_for > Self::LONGEST_PAUSE
    }

    /// Whether a thing that is `moved` from where it was a tick ago did not travel there.
    #[inline]
    pub fn is_jump(&mut self, moved: Vec2, tick: &Tick) -> bool {
        if !tick.is_consecutive {
            *self = Self::default();
            return true;
        }
        if moved == Vec2::ZERO {
            self.still_for += tick.seconds;
            return false;
        }
        let was_moving = std::mem::take(&mut self.still_for) <= Self::LONGEST_PAUSE;
        let (before, velocity) = (self.velocity * f32::from(was_moving), moved / tick.seconds);
        let shortest = (0.5 * tick.screen).min(Vec2::splat(Self::SHORTEST_WRAP));
        let went_back = (velocity * before).cmplt(Vec2::ZERO)
            & velocity.abs().cmpgt(Self::LEAST_SPEED_RATIO * before.abs())
            & moved.abs().cmpgt(shortest);
        let crossed = moved
            .abs()
            .cmpgt(Self::WHOLE_SCREEN * tick.hitch() * tick.screen);
        let wrapped = (went_back | crossed).any();
        self.velocity = if wrapped { before } else { velocity };
        wrapped
    }
}

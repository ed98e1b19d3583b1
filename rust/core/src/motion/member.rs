//! The thing that a motion moves, and what it is after.

use glam::{BVec2, Vec2};

use crate::math::intercept;

/// One moved thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Member {
    /// Where it is, px. A step reads this and never changes it.
    pub position: Vec2,
    /// The velocity of its base, without offsets, px/s.
    pub velocity: Vec2,
    /// Its last velocity that was not zero: the way that it sets off from rest. A step updates it.
    pub heading: Vec2,
    /// For a body that can stand on a floor, its up direction, of length 1. Otherwise zero.
    pub up: Vec2,
    /// The axis along which its paths are mirrored, if any. See [`Anchor::flip`](super::Anchor::flip).
    pub flip: BVec2,
    /// What it chases, flees or orbits.
    pub target: Option<Target>,
    /// Sets it apart from others that start in the same place.
    pub seed: u32,
}

impl Member {
    /// Updates [`heading`](Self::heading).
    #[inline(always)]
    pub fn keep_heading(&mut self) {
        if self.is_moving() {
            self.heading = self.velocity;
        }
    }

    /// Drag leaves speeds that are too small to point anywhere.
    #[inline(always)]
    pub(super) fn is_moving(&self) -> bool {
        self.velocity.length_squared() > 1e-12
    }

    /// A vector loop works with a missing target as with any other, and then drops the result.
    #[inline(always)]
    pub(super) fn target_or_none(&self) -> Target {
        self.target.unwrap_or(Target::NONE)
    }

    /// As one that walks sees things: it is not falling, and its target is level with it.
    pub(super) fn along_ground(&self, up: Vec2) -> Self {
        let level = |vector: Vec2| vector.reject_from_normalized(up);
        Self {
            velocity: level(self.velocity),
            target: self.target.map(|target| Target {
                position: target.position
                    - (target.position - self.position).project_onto_normalized(up),
                shift: level(target.shift),
                velocity: level(target.velocity),
            }),
            ..*self
        }
    }
}

/// A target during one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    /// Where it is at the end of the step, px.
    pub position: Vec2,
    /// How far it moved during the step, px.
    pub shift: Vec2,
    /// Its velocity, px/s. Steadier than `shift` when it moves at another rate than we step.
    pub velocity: Vec2,
}

impl Target {
    /// Stands for no target. Every comparison of its position is false.
    pub(super) const NONE: Self = Self {
        position: Vec2::NAN,
        shift: Vec2::ZERO,
        velocity: Vec2::ZERO,
    };

    /// A target that stands still.
    pub fn at(position: Vec2) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }

    /// The way from `from` to the target, or with `lead` to where it can be met at `speed`.
    #[inline(always)]
    pub(super) fn aim(&self, from: Vec2, lead: bool, speed: f32) -> Vec2 {
        let offset = self.position - from;
        if lead {
            intercept::lead(offset, self.velocity, speed)
        } else {
            offset
        }
    }

    /// The target during the part of the step from fraction `start` to `end`.
    pub(crate) fn during(&self, start: f32, end: f32) -> Self {
        Self {
            position: self.position - self.shift * (1.0 - end),
            shift: self.shift * (end - start),
            velocity: self.velocity,
        }
    }
}

/// Works out a [`Target`] from where something is seen each step.
#[derive(Clone, Copy, Debug, Default)]
pub struct TargetTracker {
    last: Option<Target>,
    still_for: f32,
}

impl TargetTracker {
    /// A target moved by physics stands still on the frames between ticks, down to 20 a second.
    const LONGEST_PAUSE: f32 = 0.05;
    const AVERAGING_TIME: f32 = 0.15;

    /// Records that the target is at `position`, `dt` seconds after it was last seen.
    pub fn observe(&mut self, position: Vec2, dt: f32) -> Target {
        let last = self.last.unwrap_or(Target::at(position));
        let shift = position - last.position;
        let paused = std::mem::take(&mut self.still_for);
        let velocity = if shift != Vec2::ZERO && dt > 0.0 {
            if paused == 0.0 || paused > Self::LONGEST_PAUSE {
                shift / dt
            } else {
                // Its moves fall unevenly among our steps, so they are averaged.
                let time = paused + dt;
                let share = if last.velocity == Vec2::ZERO {
                    1.0
                } else {
                    time / Self::AVERAGING_TIME
                };
                last.velocity.lerp(shift / time, share.min(1.0))
            }
        } else {
            self.still_for = paused + dt;
            let is_resting = self.still_for > Self::LONGEST_PAUSE;
            if is_resting {
                Vec2::ZERO
            } else {
                last.velocity
            }
        };
        *self.last.insert(Target {
            position,
            shift,
            velocity,
        })
    }
}

//! One bullet's actions, and how it flies between the frames in which they run.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::ramp::{DIRECTION, DOWN, DRIFT, Movement, Ramp, SPEED, direction_of, heading};
use super::thread::{Context, Thread};
use super::{Budget, Bullet, Error, FRAME_RATE, Pattern};
use crate::math::trig;

/// A script runs at least this often, in frames. That keeps its [`Course`] from gathering rounding
/// errors, and lets it notice that its bullet is gone.
const LONGEST_SLEEP: u32 = 256;

/// A pattern as one gun fires it.
#[derive(Clone, Debug)]
pub struct Source {
    /// The actions.
    pub pattern: Arc<Pattern>,
    /// The value of `$rank`.
    pub rank: f64,
    /// Where one unit along the pattern's x axis goes in the swarm, which turns and scales it.
    pub x_axis: Vec2,
    /// Whether its y axis is mirrored.
    pub is_mirrored: bool,
}

impl Source {
    /// The pattern as it is written.
    pub fn new(pattern: Arc<Pattern>, rank: f64) -> Self {
        Self {
            pattern,
            rank,
            x_axis: Vec2::X,
            is_mirrored: false,
        }
    }

    /// Takes its axes into another space, where its scale stays the same number.
    pub(crate) fn map(&mut self, convert: impl Fn(Vec2) -> Vec2) {
        let [x, y] = Vec2::AXES.map(|axis| convert(self.place(axis)));
        self.x_axis = x.normalize_or(Vec2::X) * self.x_axis.length();
        self.is_mirrored = x.perp_dot(y) < 0.0;
    }

    #[inline]
    fn mirror(&self, vector: Vec2) -> Vec2 {
        Vec2::new(
            vector.x,
            if self.is_mirrored {
                -vector.y
            } else {
                vector.y
            },
        )
    }

    /// From the pattern's space to the swarm's.
    #[inline]
    pub(super) fn place(&self, vector: Vec2) -> Vec2 {
        self.x_axis.rotate(self.mirror(vector))
    }

    /// From the swarm's space to the pattern's. It is not finite at a scale of zero.
    fn unplace(&self, vector: Vec2) -> Vec2 {
        let inverse = Vec2::new(self.x_axis.x, -self.x_axis.y) / self.x_axis.length_squared();
        self.mirror(inverse.rotate(vector))
    }

    pub(super) fn aim(&self, toward: Vec2) -> f64 {
        direction_of(self.unplace(toward)).unwrap_or(DOWN)
    }

    /// From units a frame to the swarm's pixels a second.
    #[inline]
    fn velocity(&self, vector: Vec2) -> Vec2 {
        self.place(vector * FRAME_RATE as f32)
    }

    #[inline]
    fn course(&self, movement: &Movement) -> Course {
        Course {
            heading: self.velocity(heading(movement[DIRECTION])),
            speed: movement[SPEED] as f32,
            drift: self.velocity(drift(movement)),
            ..Course::default()
        }
    }

    /// How a bullet sets off.
    pub(crate) fn course_of(&self, bullet: &Bullet) -> Course {
        self.course(&[bullet.direction, bullet.speed, 0.0, 0.0])
    }
}

pub(super) fn drift(movement: &Movement) -> Vec2 {
    DVec2::new(movement[DRIFT], movement[DRIFT + 1]).as_vec2()
}

/// A bullet's velocity in the swarm, and how that changes in each frame until its script next runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course {
    /// The velocity at a speed of 1.
    pub heading: Vec2,
    /// A frame's turn as (cos - 1, sin), which keeps the digits that a cosine near 1 would lose.
    turn: Vec2,
    speed: f32,
    speed_step: f32,
    drift: Vec2,
    drift_step: Vec2,
}

impl Course {
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.heading * self.speed + self.drift
    }

    #[inline]
    pub fn next_frame(&mut self) {
        self.heading += self.heading.rotate(self.turn);
        self.speed += self.speed_step;
        self.drift += self.drift_step;
    }
}

/// A bullet's actions in progress.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Script {
    pub source: Source,
    movement: Movement,
    random: u32,
    thread: Thread,
}

impl Script {
    /// `None` for a bullet with no actions.
    pub fn new(bullet: Bullet, source: &Source, frame: u32) -> Option<Self> {
        Some(Self {
            thread: Thread::new(bullet.actions?, frame, bullet.parameters),
            source: source.clone(),
            movement: [bullet.direction, bullet.speed, 0.0, 0.0],
            random: bullet.random,
        })
    }

    /// Runs one frame, and says whether the bullet vanishes in it. `toward` is the way to its
    /// target, or zero.
    #[inline]
    pub fn run(
        &mut self,
        frame: u32,
        toward: Vec2,
        is_new: bool,
        budget: &mut Budget,
        fired: &mut Vec<Bullet>,
    ) -> Result<bool, Error> {
        self.thread.ramps.apply(frame, &mut self.movement);
        let mut context = Context {
            source: &self.source,
            frame,
            movement: &self.movement,
            toward,
            random: &mut self.random,
            budget,
            // Or bullets that each fire two more at once would never run out.
            free_steps: if is_new { 0 } else { Budget::FREE },
            fired,
            has_vanished: false,
        };
        self.thread.run(&mut context)?;
        Ok(context.has_vanished)
    }

    /// An error at the line that it runs next.
    pub fn fault(&self, cause: &str) -> Error {
        Error::new(self.thread.line(&self.source), cause)
    }

    /// Its course in the frame that it has just run, with no changes.
    #[inline]
    pub fn course(&self) -> Course {
        self.source.course(&self.movement)
    }

    /// The frame in which it must next run, unless it has nothing left to do.
    #[inline]
    pub fn wake(&self, frame: u32) -> Option<u32> {
        let ends = self.thread.ramps.iter().map(|(_, ramp)| ramp.end);
        let wait = (!self.thread.has_ended()).then_some(self.thread.clock);
        let first = ends.chain(wait).min()?;
        Some(first.clamp(frame + 1, frame + LONGEST_SLEEP))
    }

    /// Its course from this frame until it wakes, if that changes in the frames between.
    #[inline]
    pub fn changing_course(&self, frame: u32, wake: u32) -> Option<Course> {
        if self.thread.ramps.is_empty() || wake == frame + 1 {
            return None;
        }
        let (mut movement, mut slopes) = (self.movement, Movement::default());
        for (value, ramp) in self.thread.ramps.iter() {
            (movement[value], slopes[value]) = (ramp.at(frame), ramp.slope());
        }
        let half_turn = trig::direction((slopes[DIRECTION] % 360.0 / 2.0).to_radians() as f32);
        Some(Course {
            turn: self.source.mirror(2.0 * half_turn.y * half_turn.perp()),
            speed_step: slopes[SPEED] as f32,
            drift_step: self.source.velocity(drift(&slopes)),
            ..self.source.course(&movement)
        })
    }

    /// Carries on from a velocity that something else, such as a bounce, gave it before `frame`.
    #[cold]
    pub fn redirect(&mut self, frame: u32, velocity: Vec2) {
        let (ramps, last) = (&mut self.thread.ramps, frame.saturating_sub(1));
        let now = |value| {
            ramps
                .get(value)
                .map_or(self.movement[value], |ramp| ramp.at(last))
        };
        let old: Movement = std::array::from_fn(now);
        let own = self.source.unplace(velocity) / FRAME_RATE as f32 - drift(&old);
        if !own.is_finite() {
            return;
        }
        let direction = direction_of(own).unwrap_or(old[DIRECTION]);
        (self.movement[DIRECTION], self.movement[SPEED]) = (direction, own.length().into());
        // A turn goes on by the same angle, and a change of speed to the same speed.
        for (value, shift) in [(DIRECTION, direction - old[DIRECTION]), (SPEED, 0.0)] {
            if let Some(Ramp { to, end, .. }) = ramps.get(value) {
                let ramp = Ramp {
                    from: self.movement[value],
                    to: to + shift,
                    start: last.min(end),
                    end,
                };
                ramps.start(value, ramp);
            }
        }
    }
}

//! One tick of every ball.

mod meetings;

use glam::Vec3;
use smallvec::SmallVec;

use super::contact::{Meeting, Other};
use super::jolt::Stillness;
use super::{Ball, Engine, Fidelity, Motion, World, Zone, godot_physics, jolt};
use crate::predict::{AreaEffect, Field, Flight, damp_factor};

/// A position that may be this far out is not certain, in metres.
pub(super) const TOLERANCE: f32 = 6e-4;

/// What is kept about a ball besides its motion.
#[derive(Clone, Debug, Default)]
struct Memory {
    /// Where the last tick looked for areas.
    last_position: Option<Vec3>,
    /// No solid is in range while the ball is within this distance of this point.
    clear: (Vec3, f32),
    still_time: f32,
    /// When the shot woke it, in seconds. Zero if it was awake at the launch.
    woken_at: f32,
    stillness: Stillness,
    is_drowsy: bool,
    /// Whether it has met something that is not modelled.
    is_doubtful: bool,
}

impl Memory {
    #[inline]
    fn is_clear(&self, position: Vec3) -> bool {
        position.distance_squared(self.clear.0) < self.clear.1 * self.clear.1
    }
}

/// How a run chooses wherever the engine's own choice can't be known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Guess {
    #[default]
    Likeliest,
    /// Contacts go in reverse, close calls go the other way, and no contact is dropped as settled.
    Contrary,
    /// Contacts go in a third order, and any that is nearly settled is dropped.
    Hasty,
}

/// The state of all the balls.
#[derive(Clone, Debug, Default)]
pub(super) struct Simulation {
    pub motions: Vec<Motion>,
    /// What the last tick found in contact range.
    pub meetings: Vec<Meeting>,
    /// The motions at the start of the last tick that had any meetings.
    pub before: Vec<Motion>,
    pub guess: Guess,
    /// What the shot felt in its first tick.
    pub first_field: Option<Field<Vec3>>,
    memories: Vec<Memory>,
    gains: Vec<Vec3>,
    /// Pairs of balls that sleep and wake together.
    links: Vec<(usize, usize)>,
    time: f32,
    godot: godot_physics::Solver,
    jolt: jolt::Solver,
}

impl Simulation {
    /// Takes in what has been added to `world`.
    pub fn catch_up(&mut self, world: &World) {
        for ball in &world.balls[self.motions.len()..] {
            // Jolt reuses a slow ball's old contact, which tips it along by a hidden amount.
            let stride = ball.motion.velocity.length() * world.step;
            let is_creeping = !self.motions.is_empty()
                && stride > 0.0
                && matches!(world.engine, Engine::Jolt(jolt) if stride < jolt.reuse_distance);
            self.motions.push(ball.motion);
            self.gains.push(Vec3::ZERO);
            self.memories.push(Memory {
                last_position: ball.previous_position,
                is_doubtful: ball.fidelity == Fidelity::Guess || is_creeping,
                ..Memory::default()
            });
        }
        for memory in &mut self.memories {
            memory.clear.1 = 0.0;
        }
    }

    /// Whether the ball's motion has come to hang on something that is not modelled.
    pub fn is_doubtful(&self, ball: usize) -> bool {
        self.memories[ball].is_doubtful
    }

    pub fn tick(&mut self, world: &World) {
        self.time += world.step;
        if let ([motion], [memory]) = (&self.motions[..], &self.memories[..])
            && self.meetings.is_empty()
            && self.godot.is_idle()
            && !motion.asleep
            && memory.is_clear(motion.position)
        {
            return self.coast(world);
        }
        self.before.clone_from(&self.motions);
        self.meetings.clear();
        self.links.clear();
        for index in 0..self.motions.len() {
            self.gains[index] = Vec3::ZERO;
            if !self.motions[index].asleep {
                self.accelerate(world, index);
            }
        }
        self.meet_balls(world);
        for index in 0..self.motions.len() {
            let is_linked = || self.links.iter().any(|&(a, b)| a == index || b == index);
            if !self.motions[index].asleep || is_linked() {
                self.meet_solids(world, index);
            }
        }
        self.order_meetings(world);
        let is_certain = match &world.engine {
            Engine::Godot(settings) => self.step_godot(settings, world),
            Engine::Jolt(settings) => self.step_jolt(settings, world),
        };
        self.spread_doubt(world, is_certain);
        self.settle();
    }

    /// A tick of a lone ball with nothing near, as most ticks are.
    fn coast(&mut self, world: &World) {
        self.accelerate(world, 0);
        match &world.engine {
            Engine::Godot(settings) => self.move_godot(settings, world, 0),
            Engine::Jolt(settings) => {
                let motion = &mut self.motions[0];
                motion.advance(motion.velocity, motion.spin, world.step);
                self.watch_jolt(settings, world, 0);
            }
        }
        self.motions[0].asleep = self.memories[0].is_drowsy;
    }

    #[inline]
    fn accelerate(&mut self, world: &World, index: usize) {
        let (ball, motion) = (&world.balls[index], &mut self.motions[index]);
        let memory = &mut self.memories[index];
        let seen_at = memory.last_position.replace(motion.position);
        let is_launch = index == 0 && self.first_field.is_none();
        let mut field = world.field.at(motion.position);
        if let Some(seen_at) = seen_at.filter(|_| !world.zones.is_empty()) {
            let mut effects = world.effects_on(ball, seen_at, ball.radius);
            memory.is_doubtful |= ball.outer_radius > ball.radius
                && world.effects_on(ball, seen_at, ball.outer_radius).len() > effects.len();
            memory.is_doubtful |= world.zones.iter().any(|zone| {
                let reach = ball.outer_radius + zone.speed * self.time;
                zone.speed > 0.0 && zone.holds(ball, motion.position, reach)
            });
            effects.retain(|effect| !is_launch || effect.has_found_shot);
            if self.guess == Guess::Contrary {
                effects.reverse();
                effects.sort_by_key(|effect| std::cmp::Reverse(effect.priority));
            }
            field = world.field.inside(effects.iter().copied(), motion.position);
        }
        let felt = ball.felt(field);
        if is_launch {
            self.first_field = Some(felt);
        }
        let flight = ball.flight(&felt, world.step);
        self.gains[index] = flight.acceleration * world.step;
        motion.velocity = flight.accelerate(motion.velocity);
        motion.spin *= damp_factor(felt.angular_damp, world.step);
        motion.spin += ball.torque * (ball.inverse_inertia * world.step);
        if let Engine::Jolt(settings) = &world.engine {
            ball.lock(motion);
            settings.limit(motion);
        }
    }

    fn step_godot(&mut self, settings: &godot_physics::GodotPhysics, world: &World) -> bool {
        let motions = (&self.before[..], &mut self.motions[..]);
        let is_certain = (self.godot).solve(settings, world, &self.meetings, motions, self.guess);
        for index in 0..self.motions.len() {
            self.move_godot(settings, world, index);
        }
        is_certain
    }

    #[inline]
    fn move_godot(&mut self, settings: &godot_physics::GodotPhysics, world: &World, index: usize) {
        let (ball, motion) = (&world.balls[index], &mut self.motions[index]);
        if !motion.asleep {
            ball.lock(motion);
            match self.godot.pushes.get(index).copied() {
                Some(mut push) => {
                    ball.lock(&mut push);
                    motion.advance(
                        motion.velocity + push.velocity,
                        motion.spin + push.spin,
                        world.step,
                    );
                }
                // How a sphere is turned matters only to the contacts that are kept on it.
                None => motion.position += motion.velocity * world.step,
            }
        }
        let memory = &mut self.memories[index];
        let (speed_squared, spin) = (motion.velocity.length_squared(), motion.spin.length());
        let mut tick = || {
            settings
                .sleep
                .tick(&mut memory.still_time, speed_squared, spin, world.step)
        };
        memory.is_drowsy = (motion.asleep && settings.sleep.is_still(speed_squared, spin))
            || (ball.can_sleep && tick());
    }

    fn step_jolt(&mut self, settings: &jolt::Jolt, world: &World) -> bool {
        for index in self.links.iter().flat_map(|&(a, b)| [a, b]) {
            if std::mem::take(&mut self.motions[index].asleep) {
                // Jolt takes all motion from a ball that sleeps.
                (self.motions[index].velocity, self.motions[index].spin) = (Vec3::ZERO, Vec3::ZERO);
                self.memories[index].stillness = Stillness::default();
            }
        }
        let is_certain = (self.jolt).solve(
            settings,
            world,
            &self.meetings,
            &self.gains,
            &mut self.motions,
        );
        for motion in self.motions.iter_mut().filter(|motion| !motion.asleep) {
            settings.limit(motion);
            motion.advance(motion.velocity, motion.spin, world.step);
        }
        self.jolt.correct(settings, world, &mut self.motions);
        for index in 0..self.motions.len() {
            self.watch_jolt(settings, world, index);
        }
        is_certain
    }

    #[inline]
    fn watch_jolt(&mut self, settings: &jolt::Jolt, world: &World, index: usize) {
        let (ball, motion, memory) = (
            &world.balls[index],
            &self.motions[index],
            &mut self.memories[index],
        );
        let creep = motion.velocity.length() * settings.sleep_time;
        memory.is_doubtful |= memory.stillness.is_nearly_over(settings) && creep > TOLERANCE;
        let mut tick = || {
            memory
                .stillness
                .tick(settings, motion, ball.radius, world.step)
        };
        memory.is_drowsy = motion.asleep || (ball.can_sleep && tick());
    }

    fn spread_doubt(&mut self, world: &World, is_solved: bool) {
        for meeting in &self.meetings {
            let mut is_doubtful = !is_solved || self.is_doubtful(meeting.ball);
            match meeting.other {
                Other::Solid(index) => is_doubtful |= world.solids[index].unmodelled.is_some(),
                Other::Ball(index) => {
                    let least = world.balls[index]
                        .fidelity
                        .min(world.balls[meeting.ball].fidelity);
                    is_doubtful |= self.is_doubtful(index) || least < Fidelity::Exact;
                    self.memories[index].is_doubtful = is_doubtful;
                }
            }
            self.memories[meeting.ball].is_doubtful = is_doubtful;
        }
    }

    /// Linked balls sleep only when all of them may.
    fn settle(&mut self) {
        let memories = &mut self.memories;
        while let Some(&(a, b)) =
            (self.links.iter()).find(|&&(a, b)| memories[a].is_drowsy != memories[b].is_drowsy)
        {
            memories[a].is_drowsy = false;
            memories[b].is_drowsy = false;
        }
        for (motion, memory) in self.motions.iter_mut().zip(memories) {
            if motion.asleep && !memory.is_drowsy {
                memory.woken_at = self.time;
            }
            motion.asleep = memory.is_drowsy;
        }
    }
}

impl World {
    /// How the shot ball flies where it now is.
    pub fn flight(&self) -> Flight<Vec3> {
        self.balls[0].flight(&self.felt_by(&self.balls[0]), self.step)
    }

    /// The gravity and damp that `ball` feels where it now is.
    pub fn felt_by(&self, ball: &Ball) -> Field<Vec3> {
        let effects = self.effects_on(ball, ball.motion.position, ball.radius);
        let field = (self.field).inside(effects.iter().copied(), ball.motion.position);
        ball.felt(field)
    }

    /// Tells one pair of bodies from another.
    pub(super) fn pair(&self, ball: usize, other: Other) -> (usize, u64) {
        match other {
            Other::Solid(index) => (ball, self.solids[index].body),
            Other::Ball(index) => (ball, self.balls[index].id),
        }
    }

    /// How far from a surface a contact starts.
    fn margin(&self) -> f32 {
        match &self.engine {
            Engine::Godot(_) => 0.0,
            Engine::Jolt(settings) => settings.speculative_distance,
        }
    }

    fn effects_on(
        &self,
        ball: &Ball,
        position: Vec3,
        radius: f32,
    ) -> SmallVec<&AreaEffect<Vec3>, 4> {
        (self.zones.iter())
            .filter(|zone| zone.holds(ball, position, radius))
            .map(|zone| &zone.effect)
            .collect()
    }
}

impl Zone {
    /// Whether it acts on `ball`, if that reaches `radius` from `position`.
    fn holds(&self, ball: &Ball, position: Vec3, radius: f32) -> bool {
        self.mask & ball.layer != 0 && (self.shapes.iter()).any(|s| s.overlaps(position, radius))
    }
}

impl Ball {
    #[inline]
    fn felt(&self, field: Field<Vec3>) -> Field<Vec3> {
        field.felt(self.gravity_scale, self.linear_damp, self.angular_damp)
    }

    #[inline]
    fn flight(&self, felt: &Field<Vec3>, step: f32) -> Flight<Vec3> {
        Flight {
            acceleration: felt.gravity + self.force / self.mass,
            damp: felt.linear_damp,
            step,
        }
    }

    #[inline]
    fn lock(&self, motion: &mut Motion) {
        motion.velocity *= self.free_axes;
        motion.spin *= self.free_spin_axes;
    }
}

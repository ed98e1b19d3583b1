//! One tick of every ball.

use glam::Vec3;
use smallvec::SmallVec;

use super::contact::{Meeting, Other};
use super::jolt::Stillness;
use super::shape::Touch;
use super::{Ball, Engine, Fidelity, Motion, World, godot_physics, jolt};
use crate::prediction::{AreaEffect, Flight, damp_factor};

/// Godot Physics wakes a sleeping ball once their padded boxes overlap. The padding that its broad
/// phase adds is hidden state: likely the middle figure, and between the other two. In metres.
const WAKE_PADDING: [f32; 3] = [0.06, 0.15, 0.3];

/// A position that may be this far out is not certain, in metres.
pub(super) const TOLERANCE: f32 = 6e-4;

/// A ball that is this near to the start of a contact, in metres, may meet it a tick either way.
const GRAZE: f32 = 1e-5;

/// That matters only if it is closing faster than this, in m/s.
const GRAZE_SPEED: f32 = 0.05;

/// What is kept about a ball besides its motion.
#[derive(Clone, Debug, Default)]
struct Memory {
    /// Where the last tick looked for areas.
    last_position: Vec3,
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
    /// The motions at the start of the last tick.
    pub before: Vec<Motion>,
    pub guess: Guess,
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
            let is_creeping = matches!(world.engine, Engine::Jolt(jolt) if !self.motions.is_empty()
    && (f32::MIN_POSITIVE..jolt.reuse_distance).contains(&(ball.motion.velocity.length() * world.step)));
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

    fn accelerate(&mut self, world: &World, index: usize) {
        let (ball, motion) = (&world.balls[index], &mut self.motions[index]);
        let memory = &mut self.memories[index];
        let seen_at = std::mem::replace(&mut memory.last_position, motion.position);
        let mut field = world.field;
        if !world.zones.is_empty() {
            let mut effects = world.effects_on(ball, seen_at, ball.radius);
            memory.is_doubtful |= ball.outer_radius > ball.radius
                && world.effects_on(ball, seen_at, ball.outer_radius).len() > effects.len();
            if self.guess == Guess::Contrary {
                effects.reverse();
                effects.sort_by_key(|effect| std::cmp::Reverse(effect.priority));
            }
            field = field.inside(effects.iter().copied(), motion.position);
        }
        let flight = ball.flight(&field, world.step);
        self.gains[index] = flight.acceleration * world.step;
        motion.velocity = flight.accelerate(motion.velocity);
        motion.spin *= damp_factor(ball.angular_damp.total(field.angular_damp), world.step);
        motion.spin += ball.torque * (ball.inverse_inertia * world.step);
        if let Engine::Jolt(settings) = &world.engine {
            ball.lock(motion);
            settings.limit(motion);
        }
    }

    /// Finds the balls that touch, and links those that wake each other.
    fn meet_balls(&mut self, world: &World) {
        let count = self.motions.len();
        if count == 1 {
            return;
        }
        let is_awake = |index: &usize| !self.motions[*index].asleep;
        let mut queue: SmallVec<[usize; 32]> = (0..count).filter(is_awake).collect();
        let mut done = 0;
        while let Some(&index) = queue.get(done) {
            done += 1;
            for other in 0..count {
                let (first, second) = (index.min(other), index.max(other));
                let (a, b) = (&world.balls[first], &world.balls[second]);
                let (centre, core) = (self.motions[first].position, self.motions[second].position);
                let box_gap =
                    (centre - core).abs().max_element() - (a.outer_radius + b.outer_radius) * 1.12;
                if box_gap > WAKE_PADDING[2].max(world.margin()) || queue[..done].contains(&other) {
                    continue;
                }
                let touch = Touch::beyond(core, b.radius, centre);
                self.memories[first].is_doubtful |= a.fidelity == Fidelity::FreeFlight
                    && touch.distance < a.outer_radius + world.margin();
                let is_met = touch.distance < a.radius + world.margin()
                    && (a.is_pushed_by(b) || b.is_pushed_by(a));
                let is_linked = match world.engine {
                    Engine::Jolt(_) => is_met,
                    Engine::Godot(_) => {
                        let is_unsure = self.guess == Guess::Contrary && box_gap > WAKE_PADDING[0];
                        (a.mask & b.layer | b.mask & a.layer) != 0
                            && (box_gap < WAKE_PADDING[1]) != is_unsure
                    }
                };
                if is_met {
                    self.meetings.push(Meeting {
                        ball: first,
                        other: Other::Ball(second),
                        touch,
                    });
                }
                if is_linked {
                    self.links.push((first, second));
                    if !queue.contains(&other) {
                        queue.push(other);
                    }
                }
            }
        }
    }

    fn meet_solids(&mut self, world: &World, index: usize) {
        let (ball, motion) = (&world.balls[index], &self.motions[index]);
        let (memory, centre) = (&mut self.memories[index], motion.position);
        if centre.distance_squared(memory.clear.0) < memory.clear.1 * memory.clear.1 {
            return;
        }
        let reach = ball.radius + world.margin();
        // Continuous detection looks a tick ahead, once a tick's motion is long for the ball.
        let stride = motion.velocity.length() * world.step;
        let is_swept = ball.fidelity == Fidelity::SlowContacts;
        let look_ahead = if is_swept && stride > 0.6 * ball.radius {
            stride
        } else {
            ball.outer_radius - ball.radius
        };
        let range = reach + look_ahead + GRAZE;
        let mut nearest = if is_swept { 0.0 } else { f32::MAX };
        for (number, solid) in world.solids.iter().enumerate() {
            if !ball.is_stopped_by(solid) {
                continue;
            }
            let mut distance = solid.placed.bounds.gap(centre);
            if let Some(speed) = solid.unmodelled.filter(|&speed| speed > 0.0) {
                memory.is_doubtful |= distance < reach + speed * self.time;
                nearest = 0.0;
            }
            if distance <= range {
                distance = solid.placed.touches(centre, range, |touch| {
                    let closing = -motion.velocity.dot(touch.normal);
                    if ball.fidelity == Fidelity::FreeFlight {
                        let swing = motion.spin.length() * ball.outer_radius;
                        memory.is_doubtful |=
                            touch.distance <= reach + look_ahead && closing + swing > 0.0;
                    } else if is_swept && look_ahead > 0.0 && touch.distance > ball.radius {
                        memory.is_doubtful |=
                            touch.distance - closing * world.step < ball.radius - 1e-3;
                    }
                    let is_close = self.guess == Guess::Contrary
                        && (touch.distance - reach).abs() < GRAZE
                        && closing > GRAZE_SPEED;
                    if (touch.distance <= reach) != is_close {
                        self.meetings.push(Meeting {
                            ball: index,
                            other: Other::Solid(number),
                            touch,
                        });
                    }
                });
            }
            nearest = nearest.min(distance);
        }
        memory.clear = (centre, (nearest - range).clamp(0.0, 1e9) * 0.999);
    }

    /// Godot Physics starts from the ball that woke last, takes what it lies on, and goes on to
    /// the ball that it touches. Any other order is hidden state, as is all of Jolt's.
    fn order_meetings(&mut self, world: &World) {
        let pair = self
            .meetings
            .iter()
            .find_map(|meeting| match meeting.other {
                Other::Ball(other) => Some((meeting.ball, other)),
                Other::Solid(_) => None,
            });
        if let Some((a, b)) = pair.filter(|_| matches!(world.engine, Engine::Godot(_))) {
            let [woke_a, woke_b] = [a, b].map(|index| self.memories[index].woken_at);
            let first = if woke_a >= woke_b { a } else { b };
            self.meetings.sort_by_key(|meeting| match meeting.other {
                Other::Solid(_) if meeting.ball == first => 0,
                Other::Ball(_) => 1,
                Other::Solid(_) => 2,
            });
        }
        match self.guess {
            Guess::Contrary => self.meetings.reverse(),
            Guess::Hasty if self.meetings.len() > 2 => self.meetings.rotate_left(1),
            _ => {}
        }
    }

    fn step_godot(&mut self, settings: &godot_physics::GodotPhysics, world: &World) -> bool {
        let motions = (&self.before[..], &mut self.motions[..]);
        let is_certain = (self.godot).solve(settings, world, &self.meetings, motions, self.guess);
        for (index, motion) in self.motions.iter_mut().enumerate() {
            let (ball, memory) = (&world.balls[index], &mut self.memories[index]);
            if !motion.asleep {
                let mut push = self.godot.pushes.get(index).copied().unwrap_or_default();
                ball.lock(motion);
                ball.lock(&mut push);
                let (velocity, spin) = (motion.velocity + push.velocity, motion.spin + push.spin);
                motion.advance(velocity, spin, world.step);
            }
            let (speed_squared, spin) = (motion.velocity.length_squared(), motion.spin.length());
            let is_still = settings.sleep.is_still(speed_squared, spin);
            memory.is_drowsy = (motion.asleep && is_still)
                || (ball.can_sleep
                    && (settings.sleep).tick(
                        &mut memory.still_time,
                        speed_squared,
                        spin,
                        world.step,
                    ));
        }
        is_certain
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
        for (index, motion) in self.motions.iter().enumerate() {
            let (ball, memory) = (&world.balls[index], &mut self.memories[index]);
            let creep = motion.velocity.length() * settings.sleep_time;
            memory.is_doubtful |= memory.stillness.is_nearly_over(settings) && creep > TOLERANCE;
            memory.is_drowsy = motion.asleep
                || (ball.can_sleep
                    && (memory.stillness).tick(settings, motion, ball.radius, world.step));
        }
        is_certain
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
        let ball = &self.balls[0];
        let effects = self.effects_on(ball, ball.motion.position, ball.radius);
        let field = (self.field).inside(effects.iter().copied(), ball.motion.position);
        ball.flight(&field, self.step)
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
    ) -> SmallVec<[&AreaEffect<Vec3>; 4]> {
        let holds = |shape: &super::Placed| shape.overlaps(position, radius);
        (self.zones.iter())
            .filter(|zone| zone.mask & ball.layer != 0 && zone.shapes.iter().any(holds))
            .map(|zone| &zone.effect)
            .collect()
    }
}

impl Ball {
    #[inline]
    fn flight(&self, field: &crate::prediction::Field<Vec3>, step: f32) -> Flight<Vec3> {
        Flight {
            acceleration: field.gravity * self.gravity_scale + self.force / self.mass,
            damp: self.linear_damp.total(field.linear_damp),
            step,
        }
    }

    #[inline]
    fn lock(&self, motion: &mut Motion) {
        motion.velocity *= self.free_axes;
        motion.spin *= self.free_spin_axes;
    }
}

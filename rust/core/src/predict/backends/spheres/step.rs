//! One tick of every ball.

use glam::Vec3;
use smallvec::SmallVec;

use super::contact::{ContactPair, Counterpart};
use super::{Fidelity, ForceArea, PhysicsEngine, RigidSphere, SimWorld3D, SphereState};
use crate::predict::backends::godot_3d::GodotSolver;
use crate::predict::backends::jolt::{JoltSolver, SleepTest};
use crate::predict::{AreaEffect, Ballistics, Field, Perturbation, damp_factor};

/// What is kept about a ball besides its motion.
#[derive(Clone, Debug, Default)]
pub(crate) struct SphereHistory {
    /// Where the last tick looked for areas.
    pub last_position: Option<Vec3>,
    /// No solid is in range while the ball is within this distance of this point.
    pub clear: (Vec3, f32),
    pub still_time: f32,
    /// When the shot woke it, in seconds. Zero if it was awake at the launch.
    pub woken_at: f32,
    pub sleep_test: SleepTest,
    pub may_sleep: bool,
    /// Whether the shot has touched it, directly or not.
    pub is_struck: bool,
    /// Whether it has met something that is not modelled.
    pub is_doubtful: bool,
}

impl SphereHistory {
    #[inline]
    pub fn is_clear(&self, position: Vec3) -> bool {
        position.distance_squared(self.clear.0) < self.clear.1 * self.clear.1
    }
}

/// The state of all the balls.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spheres {
    pub states: Vec<SphereState>,
    /// What the last tick found in contact range.
    pub pairs: Vec<ContactPair>,
    /// The motions at the start of the last tick that had any contact pairs.
    pub before: Vec<SphereState>,
    pub perturbation: Perturbation,
    /// What the shot felt in its first tick.
    pub first_field: Option<Field<Vec3>>,
    pub histories: Vec<SphereHistory>,
    pub gains: Vec<Vec3>,
    /// Pairs of balls that sleep and wake together.
    pub links: Vec<(usize, usize)>,
    pub time: f32,
    pub godot: GodotSolver,
    pub jolt: JoltSolver,
}

impl Spheres {
    /// Takes in what has been added to `world`.
    pub fn catch_up(&mut self, world: &SimWorld3D) {
        for ball in &world.balls[self.states.len()..] {
            // Jolt reuses a slow ball's old contact, which tips it along by a hidden amount.
            let stride = ball.motion.velocity.length() * world.step;
            let is_creeping = !self.states.is_empty()
                && stride > 0.0
                && matches!(world.engine, PhysicsEngine::Jolt(jolt) if stride < jolt.reuse_distance);
            self.states.push(ball.motion);
            self.gains.push(Vec3::ZERO);
            self.histories.push(SphereHistory {
                last_position: ball.previous_position,
                is_doubtful: ball.fidelity == Fidelity::Unmodelled || is_creeping,
                ..SphereHistory::default()
            });
        }
        for history in &mut self.histories {
            history.clear.1 = 0.0;
        }
    }

    /// Whether the ball's motion has come to hang on something that is not modelled.
    pub fn is_doubtful(&self, ball: usize) -> bool {
        self.histories[ball].is_doubtful
    }

    pub fn tick(&mut self, world: &SimWorld3D) {
        self.time += world.step;
        if let ([motion], [history]) = (&self.states[..], &self.histories[..])
            && self.pairs.is_empty()
            && self.godot.is_idle()
            && !motion.asleep
            && history.is_clear(motion.position)
        {
            return self.coast(world);
        }
        self.before.clone_from(&self.states);
        self.pairs.clear();
        self.links.clear();
        for index in 0..self.states.len() {
            self.gains[index] = Vec3::ZERO;
            if !self.states[index].asleep {
                self.accelerate(world, index);
            }
        }
        self.pair_balls(world);
        for index in 0..self.states.len() {
            let is_linked = || self.links.iter().any(|&(a, b)| a == index || b == index);
            if !self.states[index].asleep || is_linked() {
                self.pair_solids(world, index);
            } else if self.histories[index].is_struck {
                self.watch_sleeper(world, index);
            }
        }
        self.order_pairs(world);
        let is_certain = match &world.engine {
            PhysicsEngine::Godot(settings) => self.step_godot(settings, world),
            PhysicsEngine::Jolt(settings) => self.step_jolt(settings, world),
        };
        self.spread_doubt(world, is_certain);
        self.settle();
    }

    /// A tick of a lone ball with nothing near, as most ticks are.
    fn coast(&mut self, world: &SimWorld3D) {
        self.accelerate(world, 0);
        match &world.engine {
            PhysicsEngine::Godot(settings) => self.move_godot(settings, world, 0),
            PhysicsEngine::Jolt(settings) => {
                let motion = &mut self.states[0];
                motion.advance(motion.velocity, motion.spin, world.step);
                self.watch_jolt(settings, world, 0);
            }
        }
        self.states[0].asleep = self.histories[0].may_sleep;
    }

    #[inline]
    fn accelerate(&mut self, world: &SimWorld3D, index: usize) {
        let (ball, motion) = (&world.balls[index], &mut self.states[index]);
        let history = &mut self.histories[index];
        let seen_at = history.last_position.replace(motion.position);
        let is_launch = index == 0 && self.first_field.is_none();
        let mut field = world.field.at(motion.position);
        if let Some(seen_at) = seen_at.filter(|_| !world.areas.is_empty()) {
            let mut effects = world.effects_on(ball, seen_at, ball.radius);
            history.is_doubtful |= ball.outer_radius > ball.radius
                && world.effects_on(ball, seen_at, ball.outer_radius).len() > effects.len();
            history.is_doubtful |= world.areas.iter().any(|area| {
                let reach = ball.outer_radius + area.speed * self.time;
                area.speed > 0.0 && area.holds(ball, motion.position, reach)
            });
            effects.retain(|effect| !is_launch || effect.has_found_shot);
            if self.perturbation == Perturbation::Reversed {
                effects.reverse();
                effects.sort_by_key(|effect| std::cmp::Reverse(effect.priority));
            }
            field = world.field.inside(effects.iter().copied(), motion.position);
        }
        let felt = ball.felt(field);
        if is_launch {
            self.first_field = Some(felt);
        }
        let ballistics = ball.ballistics(&felt, world.step);
        self.gains[index] = ballistics.acceleration * world.step;
        motion.velocity = ballistics.accelerate(motion.velocity);
        motion.spin *= damp_factor(felt.angular_damp, world.step);
        motion.spin += ball.torque * (ball.inverse_inertia * world.step);
        if let PhysicsEngine::Jolt(settings) = &world.engine {
            ball.lock(motion);
            settings.limit(motion);
        }
    }

    /// Passes doubt, and the mark of the shot, across this tick's contacts.
    fn spread_doubt(&mut self, world: &SimWorld3D, is_solved: bool) {
        for pair in &self.pairs {
            let mut is_doubtful = !is_solved || self.is_doubtful(pair.ball);
            match pair.other {
                Counterpart::Solid(index) => {
                    is_doubtful |= world.solids[index].unmodelled.is_some()
                }
                Counterpart::Ball(index) => {
                    let least = world.balls[index]
                        .fidelity
                        .min(world.balls[pair.ball].fidelity);
                    is_doubtful |= self.is_doubtful(index) || least < Fidelity::Exact;
                    self.histories[index].is_doubtful = is_doubtful;
                    let is_struck =
                        self.histories[index].is_struck || self.histories[pair.ball].is_struck;
                    self.histories[index].is_struck = is_struck;
                    self.histories[pair.ball].is_struck = is_struck;
                }
            }
            self.histories[pair.ball].is_doubtful = is_doubtful;
        }
    }

    /// Linked balls sleep only when all of them may.
    fn settle(&mut self) {
        let histories = &mut self.histories;
        while let Some(&(a, b)) =
            (self.links.iter()).find(|&&(a, b)| histories[a].may_sleep != histories[b].may_sleep)
        {
            histories[a].may_sleep = false;
            histories[b].may_sleep = false;
        }
        for (motion, history) in self.states.iter_mut().zip(histories) {
            if motion.asleep && !history.may_sleep {
                history.woken_at = self.time;
            }
            motion.asleep = history.may_sleep;
        }
    }
}

impl SimWorld3D {
    /// The gravity and damp that `ball` feels where it now is.
    pub fn felt_by(&self, ball: &RigidSphere) -> Field<Vec3> {
        let effects = self.effects_on(ball, ball.motion.position, ball.radius);
        let field = (self.field).inside(effects.iter().copied(), ball.motion.position);
        ball.felt(field)
    }

    /// Tells one pair of bodies from another.
    pub(crate) fn body_pair(&self, ball: usize, other: Counterpart) -> (usize, u64) {
        match other {
            Counterpart::Solid(index) => (ball, self.solids[index].body),
            Counterpart::Ball(index) => (ball, self.balls[index].id),
        }
    }

    /// How far from a surface a contact starts.
    pub(super) fn margin(&self) -> f32 {
        match &self.engine {
            PhysicsEngine::Godot(_) => 0.0,
            PhysicsEngine::Jolt(settings) => settings.speculative_distance,
        }
    }

    fn effects_on(
        &self,
        ball: &RigidSphere,
        position: Vec3,
        radius: f32,
    ) -> SmallVec<&AreaEffect<Vec3>, 4> {
        (self.areas.iter())
            .filter(|area| area.holds(ball, position, radius))
            .map(|area| &area.effect)
            .collect()
    }
}

impl ForceArea {
    /// Whether it acts on `ball`, if that reaches `radius` from `position`.
    fn holds(&self, ball: &RigidSphere, position: Vec3, radius: f32) -> bool {
        self.mask & ball.layer != 0 && (self.shapes.iter()).any(|s| s.overlaps(position, radius))
    }
}

impl RigidSphere {
    #[inline]
    fn felt(&self, field: Field<Vec3>) -> Field<Vec3> {
        field.felt(self.gravity_scale, self.linear_damp, self.angular_damp)
    }

    #[inline]
    pub(super) fn ballistics(&self, felt: &Field<Vec3>, step: f32) -> Ballistics<Vec3> {
        Ballistics {
            acceleration: felt.gravity + self.force / self.mass,
            damp: felt.linear_damp,
            step,
        }
    }

    #[inline]
    pub(crate) fn lock(&self, motion: &mut SphereState) {
        motion.velocity *= self.free_axes;
        motion.spin *= self.free_spin_axes;
    }
}

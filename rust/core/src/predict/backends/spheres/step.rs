//! One tick of every ball.

use glam::Vec3;
use smallvec::SmallVec;

use super::contact::{ContactPair, Counterpart};
use super::{Fidelity, ForceArea, PhysicsEngine, RigidSphere, SimWorld3D, SphereState};
use crate::predict::backends::godot_3d::GodotSolver;
use crate::predict::backends::jolt::{JoltSolver, SleepTest};
use crate::predict::{
    AreaEffect, Ballistics, Doubt, DoubtReason, Field, Perturbation, damp_factor,
};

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
    /// Set once it has met something that is not modelled.
    pub doubt: Option<Doubt>,
}

impl SphereHistory {
    /// Notes a doubt about `collider` if `is_so`, unless there is one already.
    #[inline]
    pub fn doubt_if(&mut self, is_so: bool, reason: DoubtReason, collider: u64) {
        if is_so {
            self.doubt.get_or_insert(reason.at(collider));
        }
    }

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
    /// The steps begun so far.
    pub ticks: usize,
    /// Whether any solid is driven.
    pub has_driven: bool,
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
                doubt: match ball.fidelity {
                    Fidelity::Unmodelled(reason) => Some(reason.at(ball.id)),
                    _ => is_creeping.then_some(DoubtReason::Sensitive.at(ball.id)),
                },
                ..SphereHistory::default()
            });
        }
        for history in &mut self.histories {
            history.clear.1 = 0.0;
        }
        self.has_driven = world.solids.iter().any(|solid| solid.drive.is_some());
    }

    pub fn tick(&mut self, world: &mut SimWorld3D) {
        if self.has_driven {
            world.drive(self.ticks, self.perturbation);
        }
        (self.time, self.ticks) = (self.time + world.step, self.ticks + 1);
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
            if !self.states[index].asleep || is_linked() || self.is_disturbed(world, index) {
                self.pair_solids(world, index);
            }
        }
        self.order_pairs(world);
        let doubt = match world.engine {
            PhysicsEngine::Godot(settings) => {
                (!self.step_godot(&settings, world)).then_some(DoubtReason::Sensitive)
            }
            PhysicsEngine::Jolt(settings) => self.step_jolt(&settings, world),
        };
        self.spread_doubt(world, doubt);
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
            for area in world.areas.iter().filter(|area| area.effect.acts()) {
                let may_be_in = ball.outer_radius > ball.radius
                    && area.holds(ball, seen_at, ball.outer_radius)
                    && !area.holds(ball, seen_at, ball.radius);
                history.doubt_if(may_be_in, DoubtReason::Shape, area.id);
                let reach = ball.outer_radius + area.speed * self.time;
                let may_come = area.speed > 0.0 && area.holds(ball, motion.position, reach);
                history.doubt_if(may_come, DoubtReason::Moving, area.id);
            }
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
    fn spread_doubt(&mut self, world: &SimWorld3D, of_solver: Option<DoubtReason>) {
        for pair in &self.pairs {
            let known = self.histories[pair.ball].doubt;
            self.histories[pair.ball].doubt = match pair.other {
                Counterpart::Solid(index) => {
                    let solid = &world.solids[index];
                    let reason = solid.unmodelled.map(|hazard| hazard.reason).or(of_solver);
                    known.or(reason.map(|reason| reason.at(solid.collider)))
                }
                Counterpart::Ball(index) => {
                    let (ball, other) = (&world.balls[pair.ball], &world.balls[index]);
                    let reason = match (ball.fidelity.min(other.fidelity), world.engine) {
                        (Fidelity::FreeFlight, _) => Some(DoubtReason::Shape),
                        (Fidelity::Swept, PhysicsEngine::Godot(_)) => Some(DoubtReason::Ccd),
                        _ => of_solver,
                    };
                    let doubt = (known.or(self.histories[index].doubt))
                        .or(reason.map(|reason| reason.at(other.id)));
                    let is_struck =
                        self.histories[index].is_struck || self.histories[pair.ball].is_struck;
                    self.histories[index].doubt = doubt;
                    self.histories[index].is_struck = is_struck;
                    self.histories[pair.ball].is_struck = is_struck;
                    doubt
                }
            };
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
            .filter(|area| area.effect.acts() && area.holds(ball, position, radius))
            .map(|area| &area.effect)
            .collect()
    }
}

impl ForceArea {
    /// Whether it acts on `ball`, if that reaches `radius` from `position`.
    pub(super) fn holds(&self, ball: &RigidSphere, position: Vec3, radius: f32) -> bool {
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

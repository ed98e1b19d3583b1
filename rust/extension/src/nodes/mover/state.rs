//! One mover's tick: read the scene, step the motion, move the parent, send the signals.

use std::sync::atomic::{AtomicBool, Ordering};

use arcade_motion_core::motion::{Agent, MotionEvent, MotionStatus, NoObstacles, Program, Step};
use glam::Vec2;

use super::driver::{Driver, Move, NEEDS_PARENT, Start};
use super::flocking::Flocking;
use super::obstacles::MoverStep;
use super::target::Targeting;
use crate::nodes::formation;
use crate::resources::{self, Change, MotionRef};
use crate::runtime::prelude::*;
use crate::runtime::progress::Progress;
use crate::runtime::ticker::{self, LastPass};

pub const HELD_BY_FORMATION: &str = "The parent is in a Formation2D, which decides where it goes. \
    Make this mover a child of the formation, or have it move a child of the member. \
    To have it fly the member's dives, turn Active off.";
pub const CANNOT_FIRE: &str = "A MotionFire fires only in a Swarm2D. \
    To fire from a node, give it a SwarmEmitter2D.";
/// Marks a mover that has given its body a velocity, so that a copy does not take that for its own.
const HAS_DRIVEN_BODY: &str = "_has_driven_body";

/// One warning will do for a whole squadron.
static HAS_WARNED_OF_FIRE: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
pub struct Mover {
    pub motion: MotionRef,
    pub agent: Agent,
    pub real_velocity: Vec2,
    pub face_velocity: bool,
    pub forward_angle: f32,
    pub targeting: Targeting,
    pub progress: Progress,
    world: Option<InstanceId>,
    has_settled: bool,
    last_pass: LastPass,
    /// The parent is in a formation, and the user has not been told yet.
    is_held: bool,
    status: MotionStatus,
    pub(super) driver: Option<Box<Driver>>,
    flocking: Flocking,
}

/// What a tick has to tell scripts.
struct Report {
    /// Before and after.
    statuses: [MotionStatus; 2],
    has_lost_target: bool,
    /// A formation has undone its move.
    is_held: bool,
}

impl Mover {
    pub fn angle(&self) -> f32 {
        if self.agent.member.velocity == Vec2::ZERO {
            self.agent.member.heading.to_angle()
        } else {
            self.agent.member.velocity.to_angle()
        }
    }

    pub fn set_course(&mut self, angle: f32, speed: f32) {
        self.agent.member.heading = Vec2::from_angle(angle);
        self.agent.member.velocity = self.agent.member.heading * speed;
    }

    pub fn restart(&mut self) {
        self.agent.state.fill(0);
        self.progress = Progress::default();
        self.status = MotionStatus::default();
    }

    /// Brings the motion and the agent up to date for a step. Returns whether the target has just
    /// been lost.
    #[inline]
    fn prepare(&mut self, driver: &mut Driver, start: &Start, frame: Option<&Frame>) -> bool {
        let (pass, dt) = frame.map_or((None, 0.0), |frame| (Some(frame.number), frame.delta));
        let (program, change) = self.motion.refresh(pass);
        let inherited = self
            .progress
            .take_inherited(start.local)
            .filter(|_| change == Change::Restart);
        if change == Change::Restart {
            if inherited.is_none() {
                self.progress = Progress::default();
            }
            self.agent.start(program);
            if program.fires().next().is_some() && !HAS_WARNED_OF_FIRE.swap(true, Ordering::Relaxed)
            {
                log_warning!("Mover2D: {CANNOT_FIRE}");
            }
            self.status = MotionStatus::default();
        }
        if frame.is_some_and(|frame| !self.last_pass.is_followed_by(frame)) {
            self.targeting.forget_track();
        }
        let moment = pass.or_else(ticker::moment);
        let (target, lost) =
            self.targeting
                .follow(&driver.parent, start.position, moment, dt as f32);
        if let Some(frame) = frame {
            self.flocking
                .sense(program, &mut self.agent.state, self.world, frame);
        }
        let member = &mut self.agent.member;
        (member.position, member.up, member.target) = (start.position, start.up, target);
        member.flip = driver.flip();
        if let Some(before) = start.velocity_before_script {
            self.agent.keep_change(program, before);
        }
        if let Some(seconds) = inherited.filter(|_| !program.resumes_in_place()) {
            let mut member = self.agent.member;
            let caught_up = program.step(&mut member, &mut self.agent.state, seconds, &NoObstacles);
            self.status = caught_up.status();
            driver.inherit_offset(caught_up.offset);
        }
        lost
    }

    /// Has the motion's scripts say where to go in `dt` seconds. They may do anything meanwhile.
    #[cold]
    fn ask_scripts(this: &Shared<Self>, program: &Program, dt: f64) {
        let inputs = resources::script_inputs(&this.borrow().agent, program);
        for (slot, velocity) in resources::ask_scripts(inputs, dt) {
            slot.answer(&mut this.borrow_mut().agent.state, velocity);
        }
    }

    /// Steps the motion, or the `scripted` one that it had before its scripts ran. Also returns
    /// whether the motion has gravity. With no `frame` it only places the parent.
    #[inline]
    fn step(
        &mut self,
        scripted: Option<&Program>,
        driver: &Driver,
        start: &Start,
        frame: Option<&Frame>,
    ) -> (Step, bool) {
        let program = scripted.unwrap_or_else(|| self.motion.current());
        let dt = frame.map_or(0.0, |frame| frame.delta);
        let step = MoverStep {
            program,
            agent: &mut self.agent,
            // Nothing would stop a frozen body's fall.
            dt: if start.is_frozen && program.has_gravity() {
                0.0
            } else {
                dt * f64::from(start.time_scale)
            },
            moved: &driver.parent,
            target: self.targeting.followed,
        }
        .take(frame);
        if frame.is_some() {
            self.flocking.record(
                start.position + step.displacement,
                self.agent.member.velocity,
            );
        }
        self.real_velocity = step.velocity;
        (step, start.up != Vec2::ZERO && program.falls(start.up))
    }

    /// Steps and moves the parent.
    #[inline]
    fn drive(this: &Shared<Self>, frame: Option<&Frame>) -> Option<Report> {
        let mut guard = this.borrow_mut();
        let mover = &mut *guard;
        let start = mover
            .driver
            .as_mut()?
            .start(frame, &mut mover.agent.member.velocity)?;
        // Taken out, because moving a body can run a script that uses the mover.
        let mut driver = mover.driver.take()?;
        let has_lost_target = mover.prepare(&mut driver, &start, frame);
        let dt = frame.map_or(0.0, |frame| frame.delta * f64::from(start.time_scale));
        let program = mover.motion.current();
        let scripted = (dt > 0.0 && program.scripts().next().is_some()).then(|| program.clone());
        if let Some(program) = &scripted {
            drop(guard);
            Self::ask_scripts(this, program, dt);
            if !this.schedule().is_in_tree() || this.borrow().driver.is_some() {
                return None;
            }
            guard = this.borrow_mut();
        }
        let mover = &mut *guard;
        let (step, falls) = mover.step(scripted.as_deref(), &driver, &start, frame);
        let report = Report {
            statuses: [mover.status, step.status()],
            has_lost_target,
            is_held: mover.is_held && step.displacement != Vec2::ZERO,
        };
        if frame.is_some() {
            mover.status = step.status();
        }
        let next = Move {
            step: &step,
            frame,
            forward_angle: mover.face_velocity.then_some(mover.forward_angle),
            falls,
        };
        let stepped = mover.agent.member.velocity;
        if !driver.moves_body() {
            let placement = driver.place(&start, &next, stepped);
            mover.progress.advance(placement.position, dt);
            mover.driver = Some(driver);
            drop(guard);
            placement.apply();
            return Some(report);
        }
        drop(guard);

        let mut velocity = stepped;
        driver.move_body(&start, &next, &mut velocity);
        let mut mover = this.borrow_mut();
        mover
            .progress
            .advance(direct::position(&driver.parent).unwrap_or_default(), dt);
        mover.real_velocity = driver.blocked_velocity().unwrap_or(mover.real_velocity);
        if velocity != stepped {
            mover.agent.member.velocity = velocity;
        }
        if this.schedule().is_in_tree() {
            mover.driver.get_or_insert(driver);
        }
        Some(report)
    }

    fn hold(this: &Shared<Self>, frame: &Frame) {
        let mut mover = this.borrow_mut();
        let (driver, mut velocity) = (mover.driver.take(), mover.agent.member.velocity);
        drop(mover);
        if let Some(mut driver) = driver {
            driver.hold(frame, &mut velocity);
            let mut mover = this.borrow_mut();
            mover.agent.member.velocity = velocity;
            if this.schedule().is_in_tree() {
                mover.driver.get_or_insert(driver);
            }
        }
    }

    #[cold]
    fn warn_of_formation(this: &Shared<Self>, node: &Gd<Node2D>) {
        this.borrow_mut().is_held = false;
        if node
            .get_parent()
            .is_some_and(|member| formation::first_held_mover(&member))
        {
            log_warning!("{}: {HELD_BY_FORMATION}", node.get_path());
        }
    }
}

impl Ticked for Mover {
    type Node = Node2D;
    const PHASE: Phase = Phase::Movers;

    fn entered(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        let last = this.borrow_mut().driver.take();
        let Some(parent) = node
            .get_parent()
            .and_then(|parent| parent.try_cast::<Node2D>().ok())
        else {
            return log_warning!("{}: {NEEDS_PARENT}", node.get_path());
        };
        let driver = Box::new(Driver::attach(parent, last.map(|last| *last)));
        this.schedule().set_moves_physics_body(driver.moves_body());
        this.borrow_mut().driver = Some(driver);
    }

    fn settled(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        let mut guard = this.borrow_mut();
        let mover = &mut *guard;
        let Some(driver) = &mut mover.driver else {
            return;
        };
        let mut parent = driver.parent.clone();
        mover.world = node.get_world_2d().map(|world| world.instance_id());
        mover.is_held = formation::is_member(&parent);
        driver.tell_heading(mover.agent.member.velocity);
        let is_first = !std::mem::replace(&mut mover.has_settled, true);
        if driver.has_velocity() && !node.has_meta(HAS_DRIVEN_BODY) {
            driver.adopt_first_velocity(&mut mover.agent.member.velocity);
            node.set_meta(HAS_DRIVEN_BODY, &true.to_variant());
        } else if is_first {
            driver.observe();
        }
        drop(guard);
        if this.schedule().is_active()
            && Self::drive(this, None).is_some()
            && parent.is_instance_valid()
        {
            parent.reset_physics_interpolation();
        }
    }

    fn exiting(this: &Shared<Self>) {
        let mut mover = this.borrow_mut();
        if let Some(driver) = &mut mover.driver {
            driver.detach();
        }
        mover.targeting.leave_world();
    }

    fn ticks_while_inactive(this: &Shared<Self>) -> bool {
        this.borrow()
            .driver
            .as_deref()
            .is_some_and(Driver::moves_body)
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        if frame.delta == 0.0 {
            return;
        }
        if !this.schedule().is_active() {
            return Self::hold(this, frame);
        }
        let Some(report) = Self::drive(this, Some(frame)) else {
            return;
        };
        if report.is_held && this.schedule().is_in_tree() {
            Self::warn_of_formation(this, node);
        }
        let mut emit = |signal: &str, arguments: &[Variant]| {
            if this.schedule().is_in_tree() {
                node.emit_signal(signal, arguments);
            }
        };
        if report.has_lost_target {
            emit("target_lost", &[]);
        }
        let [before, now] = report.statuses;
        if now != before {
            now.events_since(before).for_each(|event| match event {
                MotionEvent::Arrived => emit("arrived", &[]),
                MotionEvent::StepStarted(index) => emit("step_started", vslice![index]),
                MotionEvent::Finished => emit("finished", &[]),
            });
        }
    }
}

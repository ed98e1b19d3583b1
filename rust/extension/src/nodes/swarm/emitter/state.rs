//! An emitter's tick.

use arcade_motion_core::collision::{Tick, WrapDetector};
use arcade_motion_core::swarm::{Appearance, MotionKey, Shot, ShotStyle};
use glam::{Affine2, Vec2};
use godot::classes::Curve2D;

use super::design::{Design, Gun, Sighting};
use super::firing::{self, Outcome, When};
use super::links::Links;
use super::volley::MemberSettings;
use crate::bulletml::PatternRef;
use crate::nodes::swarm::methods::channels;
use crate::nodes::swarm::motions::Motions;
use crate::nodes::swarm::mount::Mount;
use crate::nodes::swarm::targets::TargetObserver;
use crate::nodes::swarm::{SwarmState, lookup};
use crate::resources::MotionRef;
use crate::runtime::prelude::*;
use crate::runtime::ticker::LastPass;
use crate::scene::world::screen_size;

pub struct EmitterState {
    pub design: Design,
    pub(super) curve: Option<Gd<Curve2D>>,
    pub pattern: PatternRef,
    pub motion: MotionRef,
    pub(super) members: MemberSettings,
    pub links: Links,
    observer: TargetObserver,
    /// As of the last tick.
    target_velocity: Vec2,
    pub(super) emitting: bool,
    /// In the last tick.
    was_emitting: bool,
    pub(super) gun: Gun,
    pub(super) mount: Mount,
    last_pass: LastPass,
    last_position: Vec2,
    wraps: WrapDetector,
    /// The size of the screen, as of the last volley.
    screen: Vec2,
    has_missed_swarm: bool,
    /// A fault that every run of the pattern has is reported once.
    last_fault: Option<String>,
    /// Room for one volley.
    pub(super) shots: Vec<Shot>,
}

impl Default for EmitterState {
    fn default() -> Self {
        Self {
            design: Design::default(),
            curve: None,
            pattern: PatternRef::default(),
            motion: MotionRef::default(),
            members: MemberSettings::default(),
            links: Links::default(),
            observer: TargetObserver::default(),
            target_velocity: Vec2::ZERO,
            emitting: true,
            was_emitting: false,
            gun: Gun::default(),
            mount: Mount::default(),
            last_pass: LastPass::default(),
            last_position: Vec2::ZERO,
            wraps: WrapDetector::default(),
            screen: Vec2::INFINITY,
            has_missed_swarm: false,
            last_fault: None,
            shots: Vec::new(),
        }
    }
}

/// An emitter's way through one tick.
struct Sweep {
    swarm: Shared<SwarmState>,
    time_scale: f32,
    /// In the swarm's time.
    seconds: f64,
    start: Vec2,
    end: Sighting,
}

impl Sweep {
    /// `delay` seconds into the tick.
    fn sighting(&self, delay: f64) -> Sighting {
        let (mut then, age) = (self.end, (self.seconds - delay) as f32);
        let share = (delay / self.seconds.max(1e-12)) as f32;
        then.pose.translation = self.start.lerp(then.pose.translation, share);
        then.target = then
            .target
            .map(|target| target - then.target_velocity * age);
        then
    }
}

impl EmitterState {
    pub(super) fn update_mount(&mut self, node: &Gd<Node2D>) {
        self.mount.update(node, self.links.target().get());
    }

    /// Of the members that it fires.
    #[cfg(feature = "editor")]
    pub fn appearance(&self) -> Appearance {
        self.members.appearance()
    }

    /// `count` points, evenly spaced along its curve; or none.
    pub fn curve_points(&self, count: u32) -> Vec<Vec2> {
        let Some(curve) = self
            .curve
            .as_ref()
            .filter(|curve| curve.get_point_count() > 0)
        else {
            return Vec::new();
        };
        let ends = [0, curve.get_point_count() - 1].map(|end| curve.get_point_position(end));
        let length = curve.get_baked_length();
        // On a closed curve the last point stops one gap short of the first.
        let gaps = count.saturating_sub(u32::from(ends[0].distance_to(ends[1]) > 0.5));
        let point = |index: u32| match (length > 0.0, gaps) {
            (false, _) => ends[0],
            (true, 0) => curve.sample_baked_ex().offset(length / 2.0).done(),
            (true, _) => (curve.sample_baked_ex())
                .offset(length * index as f32 / gaps as f32)
                .done(),
        };
        (0..count).map(|index| point(index).glam()).collect()
    }

    pub(super) fn sighting(&self, pose: Affine2, time_scale: f32) -> Sighting {
        Sighting {
            pose,
            target: self.links.target().sight().map(|(position, _)| position),
            target_velocity: self.target_velocity / time_scale.max(1e-3),
        }
    }

    /// How its members move, and whether they go for its target rather than the swarm's.
    pub fn motion_key(&self, motions: &mut Motions) -> (MotionKey, bool) {
        match motions.key_of(&self.motion) {
            MotionKey::SWARM if self.pattern.is_set() => (MotionKey::STRAIGHT, true),
            key => (key, key != MotionKey::SWARM),
        }
    }

    /// With the swarm's numbers for what its members are given.
    pub(super) fn style(&self, swarm: &mut SwarmState, members: &MemberSettings) -> ShotStyle {
        let (motion, has_own_target) = self.motion_key(&mut swarm.motions);
        let target = self.links.target().get().filter(|_| has_own_target);
        ShotStyle {
            appearance: members.appearance(),
            shooter: swarm.swarm.shooter_number(self.mount.shooter()),
            motion,
            target: swarm.targets.number_of(target.cloned()),
            data: swarm.data_number(members.data.0.clone()),
        }
    }

    /// Follows the emitter and its target through a tick. `None` if there is no swarm.
    fn observe(&mut self, node: &Gd<Node2D>, frame: &Frame) -> Option<Sweep> {
        let (delta, is_consecutive) = (frame.delta, self.last_pass.is_followed_by(frame));
        let pose = direct::global_transform(node).unwrap_or_default();
        let position = pose.translation;
        let last_position = std::mem::replace(&mut self.last_position, position);
        let tick = Tick {
            is_consecutive,
            screen: self.screen,
            ..Tick::new(delta as f32)
        };
        // A gun that is put somewhere and turned on fires from there, as one that has jumped does.
        let was_emitting = std::mem::replace(&mut self.was_emitting, self.emitting);
        let has_jumped = self.wraps.is_jump(position - last_position, &tick) || !was_emitting;
        if !is_consecutive {
            self.observer.forget_movement();
        }
        self.links.update(node, position, false);
        let target = self.observer.observe(self.links.target(), delta as f32);
        self.target_velocity = target.map_or(Vec2::ZERO, |target| target.velocity);
        let Some(shared) = self.links.known_swarm().map(lookup::state) else {
            self.miss_swarm();
            return None;
        };
        let swarm = shared.borrow();
        let is_too_far = last_position.distance(position) / tick.hitch() > swarm.teleport_distance;
        let time_scale = swarm.swarm.settings.time_scale;
        drop(swarm);
        Some(Sweep {
            swarm: shared,
            time_scale,
            seconds: delta * f64::from(time_scale),
            start: if has_jumped || is_too_far {
                position
            } else {
                last_position
            },
            end: Sighting::from(pose),
        })
    }

    fn miss_swarm(&mut self) {
        let group = &self.links.swarm_group;
        if self.emitting
            && !group.is_empty()
            && !std::mem::replace(&mut self.has_missed_swarm, true)
        {
            log_warning!(
                "SwarmEmitter2D: no Swarm2D is in the group \"{group}\", so it can't fire."
            );
        }
    }

    /// For a tick in which it has something to fire. Says whether the swarm is there to take it.
    fn get_ready(&mut self, node: &Gd<Node2D>, sweep: &mut Sweep) -> bool {
        let (schedule, swarm) = (sweep.swarm.schedule(), self.links.known_swarm());
        let is_running = schedule.is_in_tree() && schedule.is_active();
        let Some(swarm) = swarm.filter(|swarm| is_running && swarm.can_process()) else {
            return false;
        };
        // Its shots depend on the swarm's local coordinates, and the swarm has yet to tick.
        lookup::read(swarm, |_| ());
        self.update_mount(node);
        if sweep.start != sweep.end.pose.translation {
            self.screen = screen_size(node);
        }
        sweep.end = self.sighting(sweep.end.pose, sweep.time_scale);
        true
    }

    /// Hands the pattern's bullets to the swarm, and says how many runs began.
    fn play(&mut self, node: &Gd<Node2D>, mut sweep: Sweep) -> usize {
        if !self.get_ready(node, &mut sweep) {
            return 0;
        }
        let (shared, emitting) = (sweep.swarm.clone(), self.emitting && !self.mount.is_dead());
        let swarm = &mut *shared.borrow_mut();
        let swarm_target = || swarm.targets.shared.sight().map(|(position, _)| position);
        sweep.end.target = sweep.end.target.or_else(swarm_target);
        let (mut gun, mut style) = (std::mem::take(&mut self.gun), None);
        let progress = gun.play(
            &self.design,
            emitting,
            sweep.seconds,
            &|delay| sweep.sighting(delay),
            &mut |launch| {
                let style = *style.get_or_insert_with(|| self.style(swarm, &self.members));
                swarm.swarm.launch(&launch, style);
            },
        );
        self.gun = gun;
        if let Some(fault) = progress
            .fault
            .filter(|new| self.last_fault.as_ref() != Some(new))
        {
            log_error!("SwarmEmitter2D: {}", self.last_fault.insert(fault));
        }
        if progress.started > 0
            && self.pattern.lacks_top_action()
            && let Some(problem) = self.pattern.problem()
            && self.last_fault.replace(problem.clone()).as_ref() != Some(&problem)
        {
            log_warning!("SwarmEmitter2D: {problem}");
        }
        progress.started
    }

    /// Hands the tick's volleys to the swarm, and says how many it took.
    fn emit(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) -> usize {
        let mut state = this.borrow_mut();
        let (sweep, pattern) = (state.observe(node, frame), state.pattern.current());
        state.gun.set_pattern(pattern);
        if state.gun.has_pattern() {
            return sweep.map_or(0, |sweep| state.play(node, sweep));
        }
        let seconds = sweep.as_ref().map_or(frame.delta, |sweep| sweep.seconds);
        let (volley, emitting) = (state.design.volley, state.emitting);
        let mut volleys = state
            .gun
            .timer
            .advance(&volley, emitting, seconds)
            .peekable();
        let Some(mut sweep) = volleys.peek().and(sweep) else {
            return 0;
        };
        if state.mount.is_dead() || !state.get_ready(node, &mut sweep) {
            return 0;
        }
        drop(state);
        let (mut fired, is_watched) = (0, node.has_connections("firing"));
        for due in volleys {
            // A handler may have stopped or removed the emitter.
            let state = this.borrow();
            let is_over = !state.emitting || state.gun.has_finished(&state.design);
            drop(state);
            if is_over || !this.schedule().is_in_tree() {
                break;
            }
            let (watched, when) = (is_watched.then_some(&mut *node), When::Later(due.delay));
            let aim = (sweep.sighting(due.delay), due.turn);
            match firing::fire(this, watched, &sweep.swarm, aim, when) {
                Ok(Outcome::Fired(_)) => fired += 1,
                Ok(Outcome::Cancelled) => {}
                Err(error) => {
                    (sweep.swarm.borrow_mut()).report_refusal("SwarmEmitter2D", error);
                    break;
                }
            }
        }
        fired
    }

    /// Turns it off if it has fired its `volleys`, and says whether it did.
    fn finish(&mut self) -> bool {
        let has_finished = self.emitting && self.gun.has_finished(&self.design);
        if has_finished {
            self.emitting = false;
            self.gun.stop(&self.design);
        }
        has_finished
    }
}

impl MemberSettings {
    fn appearance(&self) -> Appearance {
        Appearance {
            color: channels(self.color),
            scale: self.scale,
            frame: self.frame as u16,
        }
    }
}

impl Ticked for EmitterState {
    type Node = Node2D;
    const PHASE: Phase = Phase::Emitters;

    fn entered(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        let mut state = this.borrow_mut();
        state.last_pass = LastPass::default();
        state.mount.find(node);
    }

    fn settled(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        this.borrow_mut().update_mount(node);
    }

    fn exiting(this: &Shared<Self>) {
        this.borrow_mut().links.forget();
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        let fired = Self::emit(this, node, frame);
        let has_finished = this.borrow_mut().finish();
        for signal in std::iter::repeat_n("fired", fired).chain(has_finished.then_some("finished"))
        {
            if this.schedule().is_in_tree() {
                node.emit_signal(signal, &[]);
            }
        }
    }
}

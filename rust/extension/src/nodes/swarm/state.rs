//! A swarm's tick: read the scene, step core, send the signals. It is drawn later, once a frame.

use std::rc::Rc;

use arcade_motion_core::collision::{ColliderFilter, Tick};
use arcade_motion_core::swarm::{
    AtBounds, Environment, MemberId, NumberTable, SpawnError, Swarm, Workers,
};
use glam::Affine2;
use godot::classes::{Engine, RenderingServer};

use super::camera::CameraBounds;
use super::methods::admitted;
use super::motions::Motions;
use super::ramps::Ramps;
use super::renderer::{Renderer, SpriteSettings};
use super::signals::{self, Contacts, Signals};
use super::targets::Targets;
use super::workers;
use super::world_step::{WorldStep, avoidance};
use crate::resources::MotionRef;
use crate::runtime::prelude::*;
use crate::runtime::ticker::LastPass;
use crate::scene::subscription::Subscription;
use crate::scene::world::{SceneWorld, WorldUse, is_physics_threaded, with_world};

/// How often, in ticks, motions and data that no member has any more are let go.
const TICKS_BETWEEN_RELEASES: u32 = 64;
/// Seconds. A runaway pattern may die out and fill the swarm again, and that is the same fault.
const REFUSAL_MEMORY: f64 = 10.0;

pub struct SwarmState {
    pub swarm: Swarm,
    pub sprite: SpriteSettings,
    pub ramps: Ramps,
    pub lifetime: f32,
    pub local_coords: bool,
    pub bounds: Rect2,
    pub bounds_follow_camera: bool,
    pub multithreaded: bool,
    pub collision_mask: u32,
    pub damage: u32,
    pub teleport_distance: f32,
    pub motions: Motions,
    pub targets: Targets,
    /// What scripts keep with members.
    pub data: NumberTable<Variant>,
    pub signals: Signals,
    camera_bounds: CameraBounds,
    /// While it is in the tree.
    renderer: Option<(Renderer, Subscription)>,
    /// The last in which it took a step, and the last in which its members followed the node.
    last_pass: LastPass,
    last_local_pass: LastPass,
    ticks: u32,
    /// Seconds since a volley was refused, while another refusal would not be news.
    since_refusal: Option<f64>,
    /// The physics frame in which it last moved, if that was interpolated.
    interpolated_frame: Option<u64>,
}

impl Default for SwarmState {
    fn default() -> Self {
        Self {
            swarm: Swarm::default(),
            sprite: SpriteSettings::default(),
            ramps: Ramps::default(),
            lifetime: 0.0,
            local_coords: false,
            bounds: Rect2::default(),
            bounds_follow_camera: false,
            multithreaded: true,
            collision_mask: 1,
            damage: 1,
            teleport_distance: 512.0,
            motions: Motions::default(),
            targets: Targets::default(),
            data: NumberTable::default(),
            signals: Signals::default(),
            camera_bounds: CameraBounds::default(),
            renderer: None,
            last_pass: LastPass::default(),
            last_local_pass: LastPass::default(),
            ticks: 0,
            since_refusal: None,
            interpolated_frame: None,
        }
    }
}

impl Ticked for SwarmState {
    type Node = Node2D;
    const PHASE: Phase = Phase::Swarms;

    fn entered(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        this.schedule()
            .set_moves_physics_body(is_physics_threaded());
        // Scripts run after the tick, and what they spawn or remove must show in the same frame.
        let (state, drawn) = (this.clone(), node.clone());
        let draw = Callable::from_fn("draw_swarm", move |_| Self::draw(&state, &drawn));
        let before_drawing =
            Signal::from_object_signal(&RenderingServer::singleton(), "frame_pre_draw");
        this.borrow_mut().renderer =
            Some((Renderer::new(node), Subscription::new(before_drawing, draw)));
    }

    fn exiting(this: &Shared<Self>) {
        let mut state = this.borrow_mut();
        state.renderer = None;
        state.targets.look_away();
    }

    fn ticks_while_inactive(this: &Shared<Self>) -> bool {
        this.borrow().swarm.has_unfinished_removals()
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        if !this.schedule().is_active() {
            this.borrow_mut().finish_removals(frame.delta);
            return signals::send(this, node, Contacts::default());
        }
        super::script::ask_scripts(this, frame);
        if !this.schedule().is_in_tree() {
            return;
        }
        let mut contacts = Contacts::default();
        let target_lost = this.borrow_mut().step(node, frame, &mut contacts);
        signals::send(this, node, contacts);
        // Freeing these may run a script.
        let unused = this.borrow_mut().release_unused();
        drop(unused);
        if target_lost && this.schedule().is_in_tree() {
            node.emit_signal("target_lost", &[]);
        }
    }
}

impl SwarmState {
    pub fn set_targets(&mut self, ids: &[i64], node: Option<Gd<Node2D>>) {
        let (number, members) = (self.targets.number_of(node), &mut self.swarm.members);
        for &id in ids {
            if let Some(index) = members.index(MemberId(id)) {
                members.set_target(index, number);
            }
        }
    }

    /// The number for members that are to have this data.
    pub fn data_number(&mut self, data: Variant) -> u32 {
        if data.is_nil() {
            0
        } else {
            self.data.insert(data)
        }
    }

    /// Gives back data that is no longer used, to be dropped with nothing borrowed.
    pub fn set_data(&mut self, ids: &[i64], data: Variant) -> Vec<Variant> {
        let (number, members) = (self.data_number(data), &mut self.swarm.members);
        for &id in ids {
            if let Some(index) = members.index(MemberId(id)) {
                members.set_data(index, number);
            }
        }
        // A swarm that is held still has no ticks to do this in.
        match self.data.len() > 2 * self.swarm.members.len() && self.data.has_doubled() {
            true => self.data.release_unused(self.swarm.data_in_use()),
            false => Vec::new(),
        }
    }

    /// Logs that a volley was refused. A swarm that stays full is reported once.
    pub fn report_refusal(&mut self, subject: &str, error: SpawnError) {
        if self.since_refusal.replace(0.0).is_none() {
            admitted::<()>(subject, Err(error));
        }
    }

    /// Tells the members where the node is, and whether they go along with it.
    pub fn follow_node(&mut self, transform: Affine2) {
        let members = &mut self.swarm.members;
        if members.space().is_some() {
            members.set_space(Some(transform));
        }
        members.set_space(self.local_coords.then_some(transform));
    }

    /// Members come and go at the limit, so it counts as mended only once well clear of it.
    fn age_refusal(&mut self, delta: f64) {
        let is_clear = 2 * self.swarm.members.len() <= self.swarm.settings.max_members;
        let since = self.since_refusal.map(|since| since + delta);
        self.since_refusal = since.filter(|since| !(is_clear && *since > REFUSAL_MEMORY));
    }

    fn release_unused(&mut self) -> (Vec<Variant>, Vec<MotionRef>) {
        self.ticks = (self.ticks + 1) % TICKS_BETWEEN_RELEASES;
        if self.ticks != 0 {
            return Default::default();
        }
        self.signals.forget_the_dead(&self.swarm.members);
        let data = match self.data.is_empty() {
            true => Vec::new(),
            false => self.data.release_unused(self.swarm.data_in_use()),
        };
        (data, self.motions.release_unused(&mut self.swarm))
    }

    /// The picture of a cancelled bullet must not stay on the screen, looking like a live one.
    fn finish_removals(&mut self, delta: f64) {
        self.swarm.skip_step(delta);
        if let Some((renderer, _)) = &mut self.renderer {
            renderer.request_redraw();
        }
    }

    /// Returns whether a target was lost.
    fn step(&mut self, node: &Gd<Node2D>, frame: &Frame, contacts: &mut Contacts) -> bool {
        if self.local_coords || self.swarm.members.space().is_some() {
            self.follow_node(node.get_global_transform().glam());
            let furthest_sweep = match self.last_local_pass.is_followed_by(frame) {
                true => self.teleport_distance * Tick::new(frame.delta as f32).hitch(),
                false => -1.0,
            };
            self.swarm.members.jump_space_beyond(furthest_sweep);
        }
        if frame.delta > 0.0 {
            self.follow_camera(node, frame.delta as f32);
        }
        self.age_refusal(frame.delta);
        self.swarm.settings.reports_removals = self.signals.has_removal_listener(node);
        if let Some((renderer, _)) = &mut self.renderer
            && !(self.swarm.is_idle() && self.swarm.instance_count() == 0)
        {
            renderer.request_redraw();
        }
        if self.swarm.is_idle() || frame.delta == 0.0 {
            self.interpolated_frame = None;
            self.targets.look_away();
            self.swarm.skip_step(frame.delta);
            return false;
        }
        let is_consecutive = self.last_pass.is_followed_by(frame);
        if !is_consecutive {
            self.targets.forget_movement();
        }
        let interpolated =
            frame.is_physics && frame.is_interpolated && node.is_physics_interpolated();
        self.swarm.settings.interpolated = interpolated;
        self.interpolated_frame = interpolated.then(|| Engine::singleton().get_physics_frames());
        self.ramps.refresh(&mut self.swarm.effects);
        self.motions.refresh(&mut self.swarm, Some(frame.number));
        let lost = self.targets.observe(&self.swarm, frame.delta as f32);

        let workers = self.workers();
        let environment = Environment {
            targets: &self.targets.current,
            bounds_movement: self.camera_bounds.movement,
            workers: workers.as_deref(),
            ..Environment::default()
        };
        let mask = self.collision_mask | avoidance(&self.swarm).0;
        let refusal = if mask == 0 {
            self.swarm.step(frame.delta, &environment).refusal
        } else {
            let step = WorldStep {
                delta: frame.delta,
                environment,
                filter: ColliderFilter {
                    mask: self.collision_mask,
                    areas: true,
                    teleport_distance: self.teleport_distance,
                },
                is_consecutive,
                is_target: &self.targets.membership(),
            };
            let take = |world: &mut SceneWorld| step.take(&mut self.swarm, world, contacts);
            with_world(node, frame, WorldUse::Hitting, mask, take).flatten()
        };
        if let Some(error) = refusal {
            self.report_refusal(
                "Swarm2D: what a member or a pattern fires is refused",
                error,
            );
        }
        while let Some(fault) = self.swarm.take_pattern_fault() {
            log_error!("Swarm2D: {fault}");
        }
        lost
    }

    fn workers(&self) -> Option<Rc<Workers>> {
        let start = || workers::for_members(self.swarm.instance_count());
        self.multithreaded.then(start).flatten()
    }

    fn follow_camera(&mut self, node: &Gd<Node2D>, delta: f32) {
        if !self.bounds_follow_camera {
            self.camera_bounds = CameraBounds::default();
            return;
        }
        let swarm = &mut self.swarm;
        let margin = || match swarm.settings.at_bounds {
            AtBounds::Bounce => 0.0,
            _ => (swarm.largest_reach()).max(self.sprite.reach() * swarm.largest_scale()),
        };
        swarm.settings.bounds =
            (self.camera_bounds).follow(node, self.bounds, margin, &swarm.members, delta);
    }

    /// The engine may log errors in the user's shader, so the state stays readable meanwhile.
    fn draw(this: &Shared<Self>, node: &Gd<Node2D>) {
        if !(node.is_instance_valid() && node.is_visible_in_tree()) {
            return;
        }
        let renderer = {
            let state = &mut *this.borrow_mut();
            state.ramps.refresh(&mut state.swarm.effects);
            state.renderer.take()
        };
        let Some((mut renderer, subscription)) = renderer else {
            return;
        };
        let state = this.borrow();
        let lag = state.interpolated_frame.map_or(0.0, |frame| {
            let engine = Engine::singleton();
            // One that is paused has nothing more to show.
            let is_moving = frame == engine.get_physics_frames();
            f32::from(is_moving) * (1.0 - engine.get_physics_interpolation_fraction() as f32)
        });
        let workers = state.workers();
        renderer.draw(&state.swarm, &state.sprite, lag, workers.as_deref());
        drop(state);
        this.borrow_mut().renderer = Some((renderer, subscription));
    }
}

//! `SwarmEmitter2D`.

use std::f32::consts::TAU;

use arcade_motion_core::collision::{Tick, WrapDetector};
use arcade_motion_core::math::intercept;
use arcade_motion_core::swarm::{Appearance, Shot, ShotStyle, Volley, VolleyPattern, VolleyTimer};
use glam::{Affine2, Vec2};
use godot::classes::INode2D;
use godot::init::is_editor_hint;

use super::methods::{FRAMES, admitted, channels, pack_ids};
use super::mount::Mount;
use super::targets::TargetObserver;
use super::{Swarm2D, lookup};
use crate::runtime::prelude::*;
use crate::runtime::ticker::{self, LastPass};
use crate::scene::world::screen_size;

pub struct EmitterState {
    pub pattern: VolleyPattern,
    swarm: NodeRef<Swarm2D>,
    pub target: NodeRef<Node2D>,
    observer: TargetObserver,
    /// As of the last tick.
    target_velocity: Vec2,
    lead: bool,
    emitting: bool,
    /// In the last tick.
    was_emitting: bool,
    pub color: Color,
    pub member_scale: f32,
    pub frame: u32,
    timer: VolleyTimer,
    mount: Mount,
    last_pass: LastPass,
    last_position: Vec2,
    wraps: WrapDetector,
    /// The size of the screen, as of the last volley.
    screen: Vec2,
    /// A swarm that stays full is reported once, not at every volley.
    refused: bool,
}

node_class! {
    /// Fires rings, fans, spirals and aimed shots into a [Swarm2D].
    ///
    /// It fires along its own x axis, or at [member target]. Volleys are evenly spaced at any
    /// frame rate, even when several fall within one frame.
    ///
    /// Its shots never hit the bodies and areas that it is mounted on, or a hurtbox beside it. On an
    /// enemy or a formation, it stops emitting when that dies or is wiped out.
    pub struct SwarmEmitter2D(Node2D) { state: EmitterState }
    properties {
        /// The swarm to fire into. If empty, this node's parent, when that is a swarm.
        #[export]
        swarm: Option<Gd<Swarm2D>> => swarm, then Self::check_configuration;
        /// Whether it fires by itself. Turned on, it fires at once, but never sooner than
        /// [member interval] after its last volley.
        #[export]
        emitting: bool => emitting;
        /// Members in each volley.
        #[export(range = (1.0, 100.0, 1.0, or_greater))]
        count: i64 => pattern.count, within 0..=100_000;
        /// The angle from a volley's first member to its last. 360° makes a ring.
        #[export(range = (0.0, 360.0, 0.1, radians_as_degrees))]
        spread: f32 => pattern.spread, within 0.0..=TAU + 1e-3;
        /// How fast members leave.
        #[export(range = (0.0, 2000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => pattern.speed, within limits::SIZE;
        /// The time from one volley to the next.
        #[export(range = (0.001, 5.0, 0.001, or_greater, suffix = "s"))]
        interval: f32 => pattern.interval, within 1e-4..=1e6;
        /// How far the aim turns each second, which makes a spiral. Positive is clockwise.
        #[export(range = (-720.0, 720.0, 0.1, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
        spin: f32 => pattern.spin, within limits::ANGLE;
        /// How far from this node members start. They hit anything that lies between.
        #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "px"))]
        muzzle_distance: f32 => pattern.muzzle_distance, within limits::SIZE;
        /// Whether an enemy's shots hit other enemies, and a [Formation2D]'s its own members. If
        /// not, they fly through them.
        #[export]
        friendly_fire: bool => mount.friendly_fire;
        /// What to aim at. With none, or once it is freed, the emitter fires the way that it faces.
        #[export_group(name = "Aim")]
        #[export]
        target: Option<Gd<Node2D>> => target;
        /// Aims where a shot will meet the moving target, not where it is now.
        #[export]
        lead: bool => lead;
        /// The colour of the members that it fires.
        #[export_group(name = "Members")]
        #[export]
        color: Color => color;
        /// Multiplies their pictures' size and their radius.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        member_scale: f32 => member_scale, within limits::FACTOR;
        /// Their frame of the swarm's sprite sheet.
        #[export(range = (0.0, 1023.0, 1.0))]
        frame: i64 => frame, within FRAMES;
    }
    api {
        /// Sent for each volley.
        #[signal]
        fn fired();
    }
}

#[godot_api]
impl INode2D for SwarmEmitter2D {
    fn init(base: Base<Node2D>) -> Self {
        let state = EmitterState {
            pattern: VolleyPattern::default(),
            swarm: NodeRef::default(),
            target: NodeRef::default(),
            observer: TargetObserver::default(),
            target_velocity: Vec2::ZERO,
            lead: false,
            emitting: true,
            was_emitting: false,
            color: Color::WHITE,
            member_scale: 1.0,
            frame: 0,
            timer: VolleyTimer::default(),
            mount: Mount::default(),
            last_pass: LastPass::default(),
            last_position: Vec2::ZERO,
            wraps: WrapDetector::default(),
            screen: Vec2::INFINITY,
            refused: false,
        };
        Self::with_state(base, state)
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let missing = self.state.borrow().swarm(&self.base()).is_none();
        warnings([(missing, NO_SWARM)])
    }
}

const NO_SWARM: &str =
    "There is no swarm to fire into. Set swarm, or make this a child of a Swarm2D.";

#[godot_api(secondary)]
impl SwarmEmitter2D {
    /// Fires one volley now, whether or not it is [member emitting], and returns the members' ids.
    /// Call it from the main thread or from a process thread group.
    #[func(gd_self)]
    fn fire(this: Gd<Self>) -> PackedInt64Array {
        let shared = Self::state_of(&this);
        let mut node = this.upcast::<Node2D>();
        if node.is_inside_tree() {
            if ticker::moment().is_some() {
                shared.borrow_mut().update_mount(&node);
            } else if node.get_world_2d().is_none() {
                // This thread may not read nodes, and the engine has said so.
                return PackedInt64Array::new();
            }
        }
        let state = shared.borrow();
        let Some(swarm) = state.swarm(&node) else {
            log_error!("SwarmEmitter2D.fire: {NO_SWARM}");
            return PackedInt64Array::new();
        };
        let transform = node.get_global_transform().glam();
        let volley = state.volley(transform, state.timer.turn(), 0.0);
        let swarm = lookup::state(&swarm);
        // Under one borrow, since another thread's removal would change the indices.
        let spawned = {
            let swarm = &mut swarm.borrow_mut().swarm;
            let shooter = swarm.shooter_number(state.mount.shooter());
            let (shots, style) = shots_of(&volley, shooter);
            swarm.fire(Some(volley.origin), &shots, style).map(pack_ids)
        };
        drop(state);
        let Some(ids) = admitted("SwarmEmitter2D.fire", spawned) else {
            return PackedInt64Array::new();
        };
        node.call_thread_safe("emit_signal", vslice!["fired"]);
        ids
    }
}

impl SwarmEmitter2D {
    fn check_configuration(&mut self) {
        if is_editor_hint() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

impl EmitterState {
    pub fn swarm(&self, node: &Gd<Node2D>) -> Option<Gd<Swarm2D>> {
        self.swarm
            .get()
            .cloned()
            .or_else(|| node.get_parent()?.try_cast().ok())
    }

    fn update_mount(&mut self, node: &Gd<Node2D>) {
        self.mount.update(node, self.target.get());
    }

    fn appearance(&self) -> Appearance {
        Appearance {
            color: channels(self.color),
            scale: self.member_scale,
            frame: self.frame as u16,
        }
    }

    /// A volley that left `age` seconds ago.
    pub fn volley(&self, transform: Affine2, turn: f32, age: f32) -> Volley {
        let origin = transform.translation;
        let target = self.target.sight().map(|(position, _)| position);
        let toward = target.map(|target| target - self.target_velocity * age - origin);
        let toward = match toward.filter(|toward| toward.try_normalize().is_some()) {
            Some(toward) if self.lead => {
                intercept::lead(toward, self.target_velocity, self.pattern.speed)
            }
            Some(toward) => toward,
            None => transform.x_axis,
        };
        Volley {
            pattern: self.pattern,
            origin,
            aim: toward.to_angle() + turn * transform.matrix2.determinant().signum(),
            appearance: self.appearance(),
        }
    }

    /// Hands the tick's volleys to the swarm, and says how many it took.
    fn emit(&mut self, node: &Gd<Node2D>, frame: &Frame) -> usize {
        let (delta, is_consecutive) = (frame.delta, self.last_pass.is_followed_by(frame));
        let mut transform = direct::global_transform(node).unwrap_or_default();
        let position = transform.translation;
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
        let target = self.observer.observe(&self.target, delta as f32);
        self.target_velocity = target.map_or(Vec2::ZERO, |target| target.velocity);
        let mut volleys = self
            .timer
            .advance(&self.pattern, self.emitting, delta)
            .peekable();
        let Some(swarm) = volleys.peek().and_then(|_| self.swarm(node)) else {
            return 0;
        };
        let shared = lookup::state(&swarm);
        let schedule = shared.schedule();
        if !(schedule.is_in_tree() && schedule.is_active() && swarm.can_process())
            || self.mount.is_dead()
        {
            return 0;
        }
        self.update_mount(node);
        let mut swarm = shared.borrow_mut();
        let moved = last_position.distance(position) / tick.hitch();
        let start = if has_jumped || moved > swarm.teleport_distance {
            position
        } else {
            last_position
        };
        if moved > 0.0 {
            self.screen = screen_size(node);
        }
        let mut fired = 0;
        for due in volleys {
            transform.translation = start.lerp(position, (due.delay / delta) as f32);
            let volley = self.volley(transform, due.turn, (delta - due.delay) as f32);
            let (shots, style) =
                shots_of(&volley, swarm.swarm.shooter_number(self.mount.shooter()));
            let spawned = (swarm.swarm).fire_later(Some(volley.origin), &shots, style, due.delay);
            if spawned.is_err() {
                if !std::mem::replace(&mut self.refused, true) {
                    admitted("SwarmEmitter2D", spawned);
                }
                break;
            }
            fired += 1;
        }
        // Members come and go at the limit, so it counts as mended only once well clear of it.
        self.refused &=
            fired == 0 || 2 * swarm.swarm.members.len() > swarm.swarm.settings.max_members;
        fired
    }
}

pub fn shots_of(volley: &Volley, shooter: u32) -> (Vec<Shot>, ShotStyle) {
    let shots = volley.directions().map(|direction| Shot {
        position: volley.origin + direction * volley.pattern.muzzle_distance,
        direction,
        speed: volley.pattern.speed,
    });
    let style = ShotStyle {
        appearance: volley.appearance,
        shooter,
        ..ShotStyle::default()
    };
    (shots.collect(), style)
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

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        let fired = this.borrow_mut().emit(node, frame);
        for _ in 0..fired {
            if this.schedule().is_in_tree() {
                node.emit_signal("fired", &[]);
            }
        }
    }
}

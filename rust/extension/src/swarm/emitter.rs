//! `SwarmEmitter2D`.

use std::f32::consts::TAU;

use arcade_motion_core::intercept;
use arcade_motion_core::swarm::{Cadence, Look, Pattern};
use glam::{Affine2, Vec2};
use godot::classes::INode2D;

use super::Swarm2D;
use super::methods::{FRAMES, admitted, channels, pack_ids};
use super::targets::Sighting;
use crate::support::prelude::*;

pub struct EmitterState {
    pub pattern: Pattern,
    swarm: NodeRef<Swarm2D>,
    pub target: NodeRef<Node2D>,
    sighting: Sighting,
    /// As of the last tick.
    target_velocity: Vec2,
    lead: bool,
    emitting: bool,
    pub color: Color,
    pub member_scale: f32,
    pub frame: u32,
    cadence: Cadence,
    last_position: Option<Vec2>,
    /// A swarm that stays full is reported once, not at every volley.
    refused: bool,
}

node_class! {
    /// Fires rings, fans, spirals and aimed shots into a [Swarm2D].
    ///
    /// It fires along its own x axis, or at [member target]. Volleys are evenly spaced at any
    /// frame rate, even when several fall within one frame.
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
        /// How far from this node members start.
        #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "px"))]
        muzzle_distance: f32 => pattern.muzzle_distance, within limits::SIZE;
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
            pattern: Pattern::default(),
            swarm: NodeRef::default(),
            target: NodeRef::default(),
            sighting: Sighting::default(),
            target_velocity: Vec2::ZERO,
            lead: false,
            emitting: true,
            color: Color::WHITE,
            member_scale: 1.0,
            frame: 0,
            cadence: Cadence::default(),
            last_position: None,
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
    #[func(gd_self)]
    fn fire(this: Gd<Self>) -> PackedInt64Array {
        let shared = Self::state_of(&this);
        let (state, mut node) = (shared.borrow(), this.upcast::<Node2D>());
        let Some(swarm) = state.swarm(&node) else {
            godot_error!("SwarmEmitter2D.fire: {NO_SWARM}");
            return PackedInt64Array::new();
        };
        let transform = node.get_global_transform().glam();
        let shots = state.shots(transform, state.cadence.turn(), 0.0);
        let (positions, velocities): (Vec<_>, Vec<_>) = shots.unzip();
        let swarm = Swarm2D::state_of(&swarm);
        let spawned = swarm
            .borrow_mut()
            .swarm
            .spawn(&positions, &velocities, state.look());
        drop(state);
        let Some(new) = admitted("SwarmEmitter2D.fire", spawned) else {
            return PackedInt64Array::new();
        };
        let ids = pack_ids(&swarm.borrow().swarm.members.ids()[new]);
        node.emit_signal("fired", &[]);
        ids
    }
}

impl SwarmEmitter2D {
    fn check_configuration(&mut self) {
        self.base_mut().update_configuration_warnings();
    }
}

impl EmitterState {
    pub fn swarm(&self, node: &Gd<Node2D>) -> Option<Gd<Swarm2D>> {
        self.swarm
            .get()
            .cloned()
            .or_else(|| node.get_parent()?.try_cast().ok())
    }

    fn look(&self) -> Look {
        Look {
            color: channels(self.color),
            scale: self.member_scale,
            frame: self.frame as u16,
        }
    }

    /// A volley that left `age` seconds ago.
    pub fn shots(
        &self,
        transform: Affine2,
        turn: f32,
        age: f32,
    ) -> impl Iterator<Item = (Vec2, Vec2)> + use<> {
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
        let aim = toward.to_angle();
        self.pattern.shots(
            origin,
            aim + turn * transform.matrix2.determinant().signum(),
        )
    }

    /// Hands the tick's volleys to the swarm, and says how many it took.
    fn emit(&mut self, node: &Gd<Node2D>, delta: f64) -> usize {
        let mut transform = direct::global_transform(node).unwrap_or_default();
        let position = transform.translation;
        let last_position = self.last_position.replace(position);
        let target = self.sighting.observe(&self.target, delta as f32);
        self.target_velocity = target.map_or(Vec2::ZERO, |target| target.velocity);
        let mut volleys = self
            .cadence
            .advance(&self.pattern, self.emitting, delta)
            .peekable();
        let Some(swarm) = volleys.peek().and_then(|_| self.swarm(node)) else {
            return 0;
        };
        let shared = Swarm2D::state_of(&swarm);
        let schedule = shared.schedule();
        if !(schedule.is_in_tree() && schedule.is_active() && swarm.can_process()) {
            return 0;
        }
        let mut swarm = shared.borrow_mut();
        let start = last_position.filter(|last| last.distance(position) <= swarm.teleport_distance);
        let mut fired = 0;
        for volley in volleys {
            transform.translation = start
                .unwrap_or(position)
                .lerp(position, (volley.delay / delta) as f32);
            let spawned = swarm.swarm.spawn_later(
                self.shots(transform, volley.turn, (delta - volley.delay) as f32),
                self.look(),
                volley.delay,
            );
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

impl Ticked for EmitterState {
    type Node = Node2D;
    const PHASE: Phase = Phase::Emitters;

    fn entered(this: &Shared<Self>, _node: &mut Gd<Node2D>) {
        let mut state = this.borrow_mut();
        (state.last_position, state.sighting) = (None, Sighting::default());
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        let fired = this.borrow_mut().emit(node, frame.delta);
        for _ in 0..fired {
            if this.schedule().is_in_tree() {
                node.emit_signal("fired", &[]);
            }
        }
    }
}

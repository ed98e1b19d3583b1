//! `SwarmEmitter2D`.

mod calls;
mod design;
mod firing;
mod links;
mod state;
mod volley;

use std::f32::consts::{PI, TAU};

use arcade_motion_core::swarm::CurveMode;
#[cfg(feature = "editor")]
pub use design::{Design, Gun, Sighting};
use godot::classes::{Curve2D, INode2D};
use godot::init::is_editor_hint;
pub use state::EmitterState;
use volley::SwarmVolley;

use super::Swarm2D;
use super::methods::FRAMES;
use crate::bulletml::BulletML;
use crate::resources::MotionResource;
use crate::runtime::prelude::*;

node_class! {
    /// Fires rings, fans, spirals, aimed shots and [BulletML] patterns into a [Swarm2D].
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
        swarm: Option<Gd<Swarm2D>> => links.swarm, then Self::check_configuration;
        /// If there is no other swarm to fire into, the first [Swarm2D] of this group. It lets an
        /// enemy's own scene use the level's swarm.
        #[export]
        swarm_group: StringName => links.swarm_group, then Self::search_again;
        /// Whether it fires by itself. Turned on, it fires at once, but never sooner than
        /// [member interval] after its last volley. Turned off, it ends the run of [member pattern]
        /// that it had started.
        #[export]
        emitting: bool => emitting, then Self::follow_emitting;
        /// Members in each layer of a volley.
        #[export(range = (1.0, 100.0, 1.0, or_greater))]
        count: i64 => design.volley.count, within 0..=100_000;
        /// The angle from a volley's first member to its last. 360° makes a ring.
        #[export(range = (0.0, 360.0, 0.1, radians_as_degrees))]
        spread: f32 => design.volley.spread, within 0.0..=TAU + 1e-3;
        /// How fast members leave.
        #[export(range = (0.0, 2000.0, 0.1, or_greater, suffix = "px/s"))]
        speed: f32 => design.volley.speed, within limits::SIZE;
        /// The time from one volley to the next, or from the end of one run of [member pattern] to
        /// the start of the next.
        #[export(range = (0.001, 5.0, 0.001, or_greater, suffix = "s"))]
        interval: f32 => design.volley.interval, within 1e-4..=1e6;
        /// How many volleys, or runs of [member pattern], it fires each time that it is turned on.
        /// It then turns [member emitting] off and sends [signal finished]. Zero is no limit.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        volleys: i64 => design.volley.volleys, within limits::BITS;
        /// How far the aim turns each second, which makes a spiral. Positive is clockwise.
        #[export(range = (-720.0, 720.0, 0.1, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
        spin: f32 => design.volley.spin, within limits::ANGLE;
        /// How far from this node members start. They hit anything that lies between.
        #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "px"))]
        muzzle_distance: f32 => design.volley.muzzle_distance, within limits::SIZE;
        /// Whether an enemy's shots hit other enemies, and a [Formation2D]'s its own members. If
        /// not, they fly through them.
        #[export]
        friendly_fire: bool => mount.friendly_fire;
        /// What to aim at. With none, or once it is freed, the emitter fires the way that it faces.
        /// It is also the target of [member motion] and [member pattern], which otherwise take the
        /// swarm's.
        #[export_group(name = "Aim")]
        #[export]
        target: Option<Gd<Node2D>> => links.target;
        /// With no [member target], it aims at the nearest node of this group.
        #[export]
        target_group: StringName => links.target_group, then Self::search_again;
        /// Aims where a shot will meet the moving target, not where it is now.
        #[export]
        lead: bool => design.lead;
        /// Turns each volley away from the aim. Positive is clockwise.
        #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, radians_as_degrees))]
        aim_offset: f32 => design.volley.aim_offset, within limits::ANGLE;
        /// How many copies of the ring, fan or curve each volley has.
        #[export_group(name = "Shape")]
        #[export(range = (1.0, 16.0, 1.0, or_greater))]
        layers: i64 => design.volley.layers, within 1..=1000;
        /// How much faster each layer is than the one before.
        #[export(range = (-200.0, 200.0, 0.1, or_greater, or_less, suffix = "px/s"))]
        layer_speed_step: f32 => design.volley.layer_speed_step, within limits::SIGNED;
        /// How far each layer is turned from the one before. Positive is clockwise.
        #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, radians_as_degrees))]
        layer_angle_step: f32 => design.volley.layer_angle_step, within limits::ANGLE;
        /// Spaces each layer's members evenly along this curve, in place of a ring or a fan. Its
        /// origin is at this node, and its x axis points along the aim.
        #[export]
        curve: Option<Gd<Curve2D>> => curve, then relist_properties;
        /// How members leave [member curve].
        curve_mode: i64 => design.volley.curve_mode, enum CurveMode as CURVE {
            /// They start on the curve, and all fly along the aim, like a wall.
            Forward = 0,
            /// They start on the curve, and each flies away from the emitter.
            Outward = 1,
            /// They start at the emitter, and make an ever larger copy of the curve. The one that
            /// is furthest out flies at [member speed].
            Grow = 2,
        };
        /// The largest share by which a member is faster or slower than its layer.
        #[export_group(name = "Randomness")]
        #[export(range = (0.0, 1.0, 0.01))]
        speed_random: f32 => design.volley.speed_random, within 0.0..=1.0;
        /// The largest angle by which a member is turned either way.
        #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
        angle_random: f32 => design.volley.angle_random, within 0.0..=PI + 1e-3;
        /// Picks the random numbers, also for [member pattern]. Emitters with the same seed fire
        /// alike, except with zero, where they differ by the place that each first fires from.
        /// Setting it starts the numbers again.
        #[export(range = (0.0, 1000.0, 1.0, or_greater))]
        seed: i64 => design.volley.seed, within limits::BITS, then Self::reseed;
        /// A pattern to play in place of volleys. It plays down the screen, and turns and flips with
        /// this node.
        #[export_group(name = "BulletML")]
        #[export]
        pattern: Option<Gd<BulletML>> => pattern, then Self::follow_pattern;
        /// The pattern's difficulty, which it reads as [code]$rank[/code]. A bullet keeps the rank
        /// that it was fired with.
        #[export(range = (0.0, 1.0, 0.01))]
        rank: f32 => design.rank, within 0.0..=1.0;
        /// Pixels to one unit of the pattern. Most patterns are made for a field about 300 units
        /// wide and 400 high.
        #[export(range = (0.1, 8.0, 0.01, or_greater))]
        pattern_scale: f32 => design.pattern_scale, within 0.001..=1000.0;
        /// How the members that it fires move. If empty, those of a volley follow the swarm's motion,
        /// and those of a [member pattern] only the pattern.
        #[export_group(name = "Members")]
        #[export]
        motion: MotionResource => motion, then Self::check_configuration;
        /// The colour of the members that it fires.
        #[export]
        color: Color => members.color;
        /// Multiplies their pictures' size and their radius.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        member_scale: f32 => members.scale, within limits::FACTOR;
        /// Their frame of the swarm's sprite sheet.
        #[export(range = (0.0, 1023.0, 1.0))]
        frame: i64 => members.frame, within FRAMES;
        /// What [method Swarm2D.get_member_data] gives for them, such as their damage.
        #[export]
        member_data: Variant => members.data;
    }
    api {
        /// Sent just before each volley, which a handler may change or cancel. It is not sent for a
        /// [member pattern]. If [method fire] is called from a thread group other than the emitter's
        /// own, it comes too late to change anything.
        #[signal]
        fn firing(volley: Gd<SwarmVolley>);

        /// Sent for each volley, and as each run of [member pattern] starts.
        #[signal]
        fn fired();

        /// Sent when it has fired its [member volleys], and turned [member emitting] off.
        #[signal]
        fn finished();
    }
}

#[godot_api]
impl INode2D for SwarmEmitter2D {
    fn init(base: Base<Node2D>) -> Self {
        Self::with_state(base, EmitterState::default())
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let state = self.state.borrow();
        let has_swarm = state.links.swarm(&self.base()).is_some();
        let mut all = warnings([(!has_swarm && state.links.swarm_group.is_empty(), NO_SWARM)]);
        let problems = state.pattern.problem().into_iter();
        all.extend(
            problems
                .chain(state.motion.inspect().1)
                .map(|text| GString::from(&text)),
        );
        all
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let state = self.state.borrow();
        let (has_pattern, has_curve) = (state.pattern.is_set(), state.curve.is_some());
        show_only_if(!has_pattern, &VOLLEY_PROPERTIES, property);
        show_only_if(has_pattern, &["rank", "pattern_scale"], property);
        show_only_if(!has_curve, &["spread"], property);
        show_only_if(has_curve, &["curve_mode"], property);
    }
}

const VOLLEY_PROPERTIES: [&str; 14] = [
    "count",
    "spread",
    "speed",
    "spin",
    "muzzle_distance",
    "lead",
    "aim_offset",
    "layers",
    "layer_speed_step",
    "layer_angle_step",
    "curve",
    "curve_mode",
    "speed_random",
    "angle_random",
];

const NO_SWARM: &str =
    "There is no swarm to fire into. Set swarm or swarm_group, or make this a child of a Swarm2D.";

impl SwarmEmitter2D {
    fn check_configuration(&mut self) {
        if is_editor_hint() {
            self.base_mut().update_configuration_warnings();
        }
    }

    fn search_again(&mut self) {
        self.state.borrow_mut().links.forget();
        self.check_configuration();
    }

    fn follow_emitting(&mut self) {
        let state = &mut *self.state.borrow_mut();
        if !state.emitting {
            state.gun.stop(&state.design);
        }
    }

    fn reseed(&mut self) {
        self.state.borrow_mut().gun.reseed();
    }

    fn follow_pattern(&mut self) {
        relist_properties(self);
        self.check_configuration();
        let check = self.base().callable("update_configuration_warnings");
        if let Some(mut pattern) = self.get_pattern().filter(|_| is_editor_hint())
            && !pattern.is_connected("changed", &check)
        {
            pattern.connect("changed", &check);
        }
    }
}

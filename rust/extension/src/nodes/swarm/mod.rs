//! `Swarm2D` and `SwarmEmitter2D`.

mod bulk;
mod camera;
pub mod emitter;
mod lookup;
mod methods;
pub mod motions;
mod mount;
mod ramps;
mod renderer;
mod script;
mod signals;
mod state;
mod targets;
mod workers;
mod world_step;

use arcade_motion_core::math::Aabb;
use arcade_motion_core::motion::Leaf;
use arcade_motion_core::swarm::{AtBounds, OnHit};
use godot::classes::{Curve, Gradient, INode2D, Texture2D};
use godot::init::is_editor_hint;
pub use state::SwarmState;
pub use workers::shut_down;

use crate::resources::MotionResource;
use crate::runtime::prelude::*;
use crate::runtime::ticker;

/// About 600 MB with every array in use.
const MOST_MEMBERS: i64 = 4_000_000;

node_class! {
    /// Bullets, boids or a horde: up to millions of moving, colliding things, with no node for each.
    ///
    /// Add members with [method spawn] or a [SwarmEmitter2D]. They live in world space unless
    /// [member local_coords] is on, and hit the ordinary areas, bodies and tile maps on
    /// [member collision_mask].
    /// Each has an id that is never used again; a call with a dead id does nothing.
    pub struct Swarm2D(Node2D) { state: SwarmState, on_change: Self::apply_settings }
    properties {
        /// The picture of each member. With none, members are white discs of [member radius].
        #[export]
        texture: Option<Gd<Texture2D>> => sprite.texture;
        /// How members move, unless their emitter has a motion of its own. With none they fly
        /// straight.
        #[export]
        motion: MotionResource => motions.own;
        /// What the motion chases, flees or orbits, for members with no target of their own.
        #[export]
        target: Option<Gd<Node2D>> => targets.shared, then Self::retarget;
        /// Seconds that a member lives for. 0 is for ever.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        lifetime: f32 => lifetime, within limits::TIME;
        /// How fast time passes for the members, and for the emitters that fire them. At 0 they
        /// stand still, and still hit whatever runs into them.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        time_scale: f32 => swarm.settings.time_scale, within limits::FACTOR;
        /// Whether members move, turn and scale along with this node, as its children do. Motions
        /// and [member bounds] then work in its coordinates. Calls and signals stay global.
        #[export]
        local_coords: bool => local_coords, then Self::change_space;
        /// Where members may be, in global coordinates unless [member local_coords] or
        /// [member bounds_follow_camera] is on. With no width or height, anywhere.
        #[export]
        bounds: Rect2 => bounds, within limits::SIGNED;
        /// Whether [member bounds] is a part of the screen, wherever the camera goes. Empty bounds
        /// then mean the whole view, and enough round it for a member to be out of sight.
        #[export]
        bounds_follow_camera: bool => bounds_follow_camera;
        /// What becomes of a member that leaves [member bounds]. One on its way in is left alone.
        at_bounds: i64 => swarm.settings.at_bounds, enum AtBounds as BOUNDS {
            /// A member that leaves the bounds is gone.
            Remove = 0,
            /// A member that leaves the bounds comes back in at the opposite side.
            Wrap = 1,
            /// A member that reaches the bounds turns back.
            Bounce = 2,
        };
        /// How fast a push from [method push_member] fades. A push takes a member its speed divided
        /// by this, in pixels. At 0 it never fades.
        #[export(range = (0.0, 30.0, 0.01, or_greater))]
        push_damp: f32 => swarm.settings.push_damp, within limits::FACTOR;
        /// Spawning past this many members is refused with an error. Memory is taken only for
        /// those that there are.
        #[export(range = (0.0, 4000000.0, 1.0))]
        max_members: i64 => swarm.settings.max_members, within 0..=MOST_MEMBERS;
        /// Whether a swarm of 30,000 members or more shares its work among the processor's cores.
        /// The result is the same either way.
        #[export]
        multithreaded: bool => multithreaded;
        /// The size of the circle that each member collides with.
        #[export_group(name = "Collision")]
        #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
        radius: f32 => swarm.settings.radius, within limits::SIZE;
        /// Makes each hitbox a capsule of this length, from tip to tip, that lies along the way the
        /// member moves. It suits needles and beams. Up to twice [member radius], it is a circle.
        #[export(range = (0.0, 256.0, 0.1, or_greater, suffix = "px"))]
        length: f32 => swarm.settings.length, within limits::SIZE;
        /// [signal grazed] is sent when a member's hitbox comes within this distance of a collider.
        /// At 0 it is never sent.
        #[export(range = (0.0, 128.0, 0.1, or_greater, suffix = "px"))]
        graze_radius: f32 => swarm.settings.graze_radius, within limits::SIZE;
        /// The physics layers that members hit.
        #[export(flags_2d_physics)]
        collision_mask: i64 => collision_mask, within limits::BITS;
        /// What a member does when it hits.
        on_hit: i64 => swarm.settings.on_hit, then relist_properties, enum OnHit as HIT {
            /// A member that hits is gone.
            Remove = 0,
            /// A member that hits flies on.
            Pierce = 1,
            /// A member that hits rebounds with the speed that it had.
            Bounce = 2,
        };
        /// A member that pierces or bounces is removed by its hit of this number. At 3 it pierces or
        /// bounces twice. At 0 there is no limit.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        max_hits: i64 => swarm.settings.max_hits, within 0..=1_000_000_000;
        /// The hit points that each hit takes from an [EnemyWave] or an [EnemyOrbital].
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        damage: i64 => damage, within 0..=1_000_000_000;
        /// A collider that moves further than this in one tick has been teleported, and meets no
        /// members on the way. Nor does one that wraps round the screen, however narrow that is.
        #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px"))]
        teleport_distance: f32 => teleport_distance, within limits::SIZE;
        /// Multiplies the size of the picture, and not [member radius].
        #[export_group(name = "Picture")]
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        texture_scale: f32 => sprite.texture_scale, within limits::FACTOR;
        /// Whether members turn the way that they move. If not, they stay upright.
        #[export]
        face_velocity: bool => swarm.settings.face_velocity, then relist_properties;
        /// Where the art points when it is not rotated: 0° is right, -90° is up.
        #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
        forward_angle: f32 => sprite.forward_angle, within limits::ANGLE;
        /// Columns in the sprite sheet.
        #[export(range = (1.0, 32.0, 1.0))]
        hframes: i64 => sprite.hframes, within 1..=32;
        /// Rows in the sprite sheet.
        #[export(range = (1.0, 32.0, 1.0))]
        vframes: i64 => sprite.vframes, within 1..=32;
        /// How fast each member plays the sheet, in a loop from its own frame. At 0 it stays there.
        #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "fps"))]
        frame_rate: f32 => sprite.frame_rate, within limits::FACTOR;
        /// Multiplies each member's colour, from its birth at the left to the end of its
        /// [member lifetime] at the right. With no lifetime it takes one second, and then holds.
        #[export_group(name = "Effects")]
        #[export]
        color_over_life: Option<Gd<Gradient>> => ramps.color;
        /// Multiplies the size of each member's picture and hitbox, over the same time as
        /// [member color_over_life].
        #[export]
        scale_over_life: Option<Gd<Curve>> => ramps.scale;
        /// How far each member's picture turns in a second. Its hitbox does not turn with it.
        #[export(range = (-720.0, 720.0, 0.1, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
        spin: f32 => swarm.effects.spin, within limits::ANGLE;
        /// How long a new member takes to fade in, and to come to its own size from
        /// [member spawn_scale]. It can hit from the start.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        spawn_time: f32 => swarm.effects.spawn.seconds, within limits::TIME;
        /// What a new member's picture is multiplied by, as its [member spawn_time] starts.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        spawn_scale: f32 => swarm.effects.spawn.scale, within limits::FACTOR;
        /// How long the picture of a removed member stays, as it fades out and goes to
        /// [member cancel_scale]. It hits nothing, and [member time_scale] does not slow it.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        cancel_time: f32 => swarm.effects.cancel.seconds, within limits::TIME;
        /// What a removed member's picture is multiplied by, as its [member cancel_time] ends.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        cancel_scale: f32 => swarm.effects.cancel.scale, within limits::FACTOR;
    }
    api {
        /// A script removed them, as with [method remove] or [method clear].
        #[constant]
        pub const REMOVED_BY_CALL: i64 = 0;
        /// They hit something.
        #[constant]
        pub const REMOVED_BY_HIT: i64 = 1;
        /// Their [member lifetime] was over.
        #[constant]
        pub const REMOVED_BY_LIFETIME: i64 = 2;
        /// They left [member bounds].
        #[constant]
        pub const REMOVED_BY_BOUNDS: i64 = 3;
        /// Their motion or their pattern ended them, as when they burst into others.
        #[constant]
        pub const REMOVED_BY_MOTION: i64 = 4;

        /// Sent once each time a member enters a collider, after all have moved. `position` is on
        /// the collider's surface and `normal` points out of it. With [constant HIT_REMOVE] the
        /// member is already gone, but its getters give its last values until the swarm next moves.
        /// A handler may spawn, remove and redirect members.
        #[signal]
        fn hit(id: i64, collider: Gd<Node2D>, position: Vector2, normal: Vector2);
        /// Sent once after each [signal hit], when the member has left that collider or is gone.
        /// It is not sent if the collider has been freed.
        #[signal]
        fn hit_ended(id: i64, collider: Gd<Node2D>);
        /// Sent the first time that a member comes within [member graze_radius] of a collider,
        /// whether or not it goes on to hit it.
        #[signal]
        fn grazed(id: i64, collider: Gd<Node2D>);
        /// Sent after each move for the members that have gone, once for each `reason`, such as
        /// [constant REMOVED_BY_HIT]. Those that a script removed come in the next frame. The
        /// handler can still read their last values and data.
        #[signal]
        fn removed(ids: PackedInt64Array, positions: PackedVector2Array, velocities: PackedVector2Array, reason: i64);
        /// Sent when a target that members were after is freed or leaves the tree. They turn to
        /// [member target], or fly on if there is none.
        #[signal]
        fn target_lost();
    }
}

#[godot_api]
impl INode2D for Swarm2D {
    fn init(base: Base<Node2D>) -> Self {
        Self::with_state(base, SwarmState::default())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let settings = self.state.borrow().swarm.settings;
        show_only_if(settings.face_velocity, &["forward_angle"], property);
        show_only_if(settings.on_hit != OnHit::Remove, &["max_hits"], property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let state = self.state.borrow();
        let (program, problems) = state.motions.own.inspect();
        let has_target = state.targets.shared.get().is_some();
        drop(state);
        let may_use_target = program.leaves().any(Leaf::uses_target)
            || program.fires().any(|fire| fire.motion.is_some());
        let mut warnings = warnings([(
            has_target && !may_use_target && !self.may_be_given_motions(),
            "The motion makes no use of the target. Add a MotionHoming or a MotionChase.",
        )]);
        warnings.extend(problems.iter().map(GString::from));
        warnings
    }
}

impl Swarm2D {
    /// Whether an emitter may fire shots with a motion or a pattern of their own into it. One in
    /// another scene finds it by its group.
    fn may_be_given_motions(&self) -> bool {
        let node = self.base().clone().upcast::<Node>();
        if node
            .get_groups()
            .iter_shared()
            .any(|group| !group.begins_with("_"))
        {
            return true;
        }
        let scene = node.get_owner().unwrap_or_else(|| node.clone());
        let emitters = scene.find_children_ex("*").type_("SwarmEmitter2D").done();
        emitters.iter_shared().any(|emitter| {
            let is_set = |property: &str| emitter.get(property).booleanize();
            let swarm = emitter.get("swarm").try_to().ok().or(emitter.get_parent());
            swarm.as_ref() == Some(&node) && (is_set("motion") || is_set("pattern"))
        })
    }

    fn retarget(&mut self) {
        self.state.borrow_mut().targets.forget_shared();
    }

    /// Off the main thread, this is left to the next tick.
    fn change_space(&mut self) {
        if ticker::moment().is_some() {
            let transform = self.base().get_global_transform().glam();
            self.state.borrow_mut().follow_node(transform);
        }
    }

    fn apply_settings(&mut self) {
        let mut state = self.state.borrow_mut();
        let bounds = state.bounds.abs();
        let corners = Aabb::between(bounds.position.glam(), bounds.end().glam());
        state.swarm.settings.bounds =
            (bounds.has_area() && !state.bounds_follow_camera).then_some(corners);
        state.swarm.settings.lifetime = state.lifetime.into();
        state.swarm.sync_drawing_columns();
        drop(state);
        if is_editor_hint() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

//! `Swarm2D` and `SwarmEmitter2D`.

mod bulk;
pub mod emitter;
mod lookup;
mod methods;
mod mount;
mod renderer;
mod state;
mod targets;

use arcade_motion_core::math::Aabb;
use arcade_motion_core::motion::Leaf;
use arcade_motion_core::swarm::{AtBounds, OnHit};
use godot::classes::{INode2D, Texture2D};
use godot::init::is_editor_hint;
pub use state::SwarmState;

use crate::resources::MotionResource;
use crate::runtime::prelude::*;

/// About 600 MB with every array in use.
const MOST_MEMBERS: i64 = 4_000_000;

node_class! {
    /// Bullets, boids or a horde: up to millions of moving, colliding things, with no node for each.
    ///
    /// Add members with [method spawn] or a [SwarmEmitter2D]. They live in world space, whatever
    /// this node does, and hit the ordinary areas, bodies and tile maps on [member collision_mask].
    /// Each has an id that is never used again; a call with a dead id does nothing.
    pub struct Swarm2D(Node2D) { state: SwarmState, on_change: Self::apply_settings }
    properties {
        /// The picture of each member. With none, members are white discs of [member radius].
        #[export]
        texture: Option<Gd<Texture2D>> => sprite.texture;
        /// How members move. With none they fly straight.
        #[export]
        motion: MotionResource => motion;
        /// What the motion chases, flees or orbits, for members with no target of their own.
        #[export]
        target: Option<Gd<Node2D>> => targets.shared, then Self::retarget;
        /// Seconds that a member lives for. 0 is for ever.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        lifetime: f32 => lifetime, within limits::TIME;
        /// Where members may be, in global coordinates. With no width or height, anywhere.
        #[export]
        bounds: Rect2 => bounds, within limits::SIGNED;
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
        /// The size of the circle that each member collides with.
        #[export_group(name = "Collision")]
        #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
        radius: f32 => swarm.settings.radius, within limits::SIZE;
        /// The physics layers that members hit.
        #[export(flags_2d_physics)]
        collision_mask: i64 => collision_mask, within limits::BITS;
        /// What a member does when it hits.
        on_hit: i64 => swarm.settings.on_hit, enum OnHit as HIT {
            /// A member that hits is gone.
            Remove = 0,
            /// A member that hits flies on.
            Pierce = 1,
            /// A member that hits rebounds with the speed that it had.
            Bounce = 2,
        };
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
    }
    api {
        /// Sent once each time a member enters a collider, after all have moved. `position` is on
        /// the collider's surface and `normal` points out of it. With [constant HIT_REMOVE] the
        /// member is already gone, but its getters give its last values until the swarm next moves.
        /// A handler may spawn, remove and redirect members.
        #[signal]
        fn hit(id: i64, collider: Gd<Node2D>, position: Vector2, normal: Vector2);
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
        let faces = self.state.borrow().swarm.settings.face_velocity;
        show_only_if(faces, &["forward_angle"], property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let state = self.state.borrow();
        let (program, problems) = state.motion.inspect();
        let has_target = state.targets.shared.get().is_some();
        let mut warnings = warnings([(
            has_target && !program.leaves().any(Leaf::needs_target),
            "The motion makes no use of the target. Add a MotionHoming or a MotionChase.",
        )]);
        warnings.extend(problems.iter().map(GString::from));
        warnings
    }
}

impl Swarm2D {
    fn retarget(&mut self) {
        self.state.borrow_mut().targets.forget_shared();
    }

    fn apply_settings(&mut self) {
        let mut state = self.state.borrow_mut();
        let bounds = state.bounds.abs();
        let corners = Aabb::between(bounds.position.glam(), bounds.end().glam());
        state.swarm.settings.bounds = bounds.has_area().then_some(corners);
        state.swarm.settings.lifetime = state.lifetime.into();
        state.swarm.sync_drawing_columns();
        drop(state);
        if is_editor_hint() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

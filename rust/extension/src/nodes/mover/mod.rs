//! `Mover2D`.

mod animatable;
mod character;
mod driver;
mod flocking;
pub mod forecast;
pub mod groups;
pub mod obstacles;
mod rigid;
mod state;
mod target;

use glam::Vec2;
use godot::classes::INode2D;
use godot::register::info::PropertyUsageFlags;
pub use state::Mover;
use target::TargetMode;

use crate::nodes::formation::is_member;
use crate::resources::MotionResource;
use crate::runtime::prelude::*;

node_class! {
    /// Moves its parent with a motion resource: wave, orbit, chase, home, flock and more.
    ///
    /// Add it as a child of the thing to move. A [CharacterBody2D] slides along what it meets, a
    /// [RigidBody2D] is given a velocity, a [SteeredBoat] is steered, an enemy stops flying by
    /// itself, and any other [Node2D] is simply moved. With no motion it goes straight.
    pub struct Mover2D(Node2D) { state: Mover, on_change: Self::recheck }
    properties {
        /// How to move. Many movers can share one motion, and edits to it apply at once. Setting
        /// it starts the motion from its beginning.
        #[export]
        motion: MotionResource => motion;
        /// The global velocity that the parent starts with. Steering and forces change it; waves,
        /// orbits and paths are added on top of it. If it is zero, a [CharacterBody2D] or
        /// [RigidBody2D] starts with its own velocity.
        #[export(range = (-1000.0, 1000.0, 0.1, or_greater, or_less, suffix = "px/s"))]
        velocity: Vector2 => agent.member.velocity, within limits::SIGNED;
        /// How fast a push from [method push] fades. A push takes the parent its speed divided by
        /// this, in pixels. At 0 it never fades.
        #[export(range = (0.0, 30.0, 0.01, or_greater))]
        push_damp: f32 => agent.push_damp, within limits::FACTOR;
        /// Turn the parent to face the way it is going.
        #[export]
        face_velocity: bool => face_velocity, then relist_properties;
        /// Where the parent's art points when it is not rotated: 0° is right, -90° is up.
        #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
        forward_angle: f32 => forward_angle, within limits::ANGLE;
        /// Sets this mover's random turns apart from those of another that starts in the same place.
        #[export(range = (0.0, 1000.0, 1.0, or_greater))]
        seed: i64 => agent.member.seed, within limits::BITS;
        /// Where the parent is (x and y) and for how many seconds it has moved (z). A copy that is made
        /// with [method Node.duplicate] or a [PackedScene] carries on from there. You need not set it.
        progress: Vector3 => progress, usage STORAGE, within limits::SIGNED;
        /// What kind of target the motion is after. Setting [member target],
        /// [member target_position] or [member target_group] chooses the mode for you.
        #[export_group(name = "Target")]
        target_mode: i64 => targeting.mode, then relist_properties, enum TargetMode as TARGET {
            /// The target is the node in [member target].
            Node = 0,
            /// The target is the point [member target_position].
            Position = 1,
            /// The target is the nearest node of [member target_group].
            Group = 2,
        };
        /// The node to chase, flee or orbit. It may be set late, or freed.
        #[export]
        target: Option<Gd<Node2D>> => targeting.node, then Self::aim_at_node;
        /// The global point to chase, flee or orbit.
        #[export(range = (-2000.0, 2000.0, 0.1, or_greater, or_less, suffix = "px"))]
        target_position: Vector2 => targeting.point, within limits::SIGNED, then Self::aim_at_point;
        /// The group whose nearest node is the target. Dying enemies do not count, nor do ships
        /// that are waiting for their turn in a formation's entry.
        #[export]
        target_group: StringName => targeting.group, then Self::aim_at_group;
    }
    computed {
        /// The length of [member velocity].
        #[var(get, set)]
        speed: f32;
        /// The direction of [member velocity] in radians: 0 is right, and PI / 2 is down.
        #[var(get, set)]
        angle: f32;
        /// The parent's whole global velocity, with waves, orbits and paths. Read-only.
        #[var(get, no_set)]
        real_velocity: Vector2;
        /// The distance from the parent to the target, or INF if there is none. Read-only.
        #[var(get, no_set)]
        distance_to_target: f32;
        /// The global direction from the parent to the target in radians, or 0 if there is none.
        /// Read-only.
        #[var(get, no_set)]
        angle_to_target: f32;
    }
    api {
        /// Sent each time the parent reaches its target, or the end of a path.
        #[signal]
        fn arrived();
        /// Sent when the whole motion is over: its duration has passed, or its path or sequence
        /// has ended. The parent then goes straight at [member velocity].
        #[signal]
        fn finished();
        /// Sent when the target is freed or leaves the tree, or the last of the group does.
        #[signal]
        fn target_lost();
        /// Sent when the motion is a [MotionSequence] and its motion number `index` begins.
        #[signal]
        fn step_started(index: i64);

        #[func]
        fn get_speed(&self) -> f32 {
            self.state.borrow().agent.member.velocity.length()
        }

        #[func]
        fn set_speed(&mut self, value: f32) {
            if limits::accepts_property(self, "speed", &value, limits::SIZE) {
                let angle = self.get_angle();
                self.state.borrow_mut().set_course(angle, value);
            }
        }

        #[func]
        fn get_angle(&self) -> f32 {
            self.state.borrow().angle()
        }

        #[func]
        fn set_angle(&mut self, value: f32) {
            if limits::accepts_property(self, "angle", &value, limits::ANGLE) {
                let speed = self.get_speed();
                self.state.borrow_mut().set_course(value, speed);
            }
        }

        #[func]
        fn get_real_velocity(&self) -> Vector2 {
            self.state.borrow().real_velocity.engine()
        }

        #[func]
        fn get_distance_to_target(&self) -> f32 {
            self.find_target().map_or(f32::INFINITY, |(offset, _)| offset.length())
        }

        #[func]
        fn get_angle_to_target(&self) -> f32 {
            self.find_target().map_or(0.0, |(offset, _)| offset.to_angle())
        }
    }
}

#[godot_api(secondary)]
impl Mover2D {
    /// Starts the motion again from its beginning, from where the parent stands now. It keeps
    /// its [member velocity], so set that too for a new throw.
    #[func]
    fn restart(&self) {
        self.state.borrow_mut().restart();
    }

    /// Knocks the parent back at this global `velocity`, on top of its motion. The push fades by
    /// [member push_damp].
    #[func]
    fn push(&self, velocity: Vector2) {
        if accepts("Mover2D.push: velocity", &velocity, limits::SIGNED) {
            self.state.borrow_mut().agent.push += velocity.glam();
        }
    }

    /// The node that is the target right now: [member target], or the nearest of
    /// [member target_group]. Null if there is none, or if the target is a point.
    #[func]
    fn get_current_target(&self) -> Option<Gd<Node2D>> {
        self.find_target()?.1
    }
}

impl Mover2D {
    fn parent(&self) -> Option<Gd<Node2D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// The way from the parent to the target, and the target's node if it has one.
    pub fn find_target(&self) -> Option<(Vec2, Option<Gd<Node2D>>)> {
        let parent = self.parent().filter(|parent| parent.is_inside_tree())?;
        let from = parent.get_global_position().glam();
        let (position, id) = self
            .state
            .borrow_mut()
            .targeting
            .locate_now(&parent, from)?;
        Some((position - from, id.map(Gd::from_instance_id)))
    }

    fn recheck(&mut self) {
        if godot::init::is_editor_hint() {
            self.base_mut().update_configuration_warnings();
        }
    }

    fn aim_at_node(&mut self) {
        self.state.borrow_mut().targeting.choose(TargetMode::Node);
    }

    fn aim_at_point(&mut self) {
        self.state
            .borrow_mut()
            .targeting
            .choose(TargetMode::Position);
    }

    fn aim_at_group(&mut self) {
        self.state.borrow_mut().targeting.choose(TargetMode::Group);
    }
}

#[godot_api]
impl INode2D for Mover2D {
    fn init(base: Base<Node2D>) -> Self {
        Self::with_state(base, Mover::default())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let state = self.state.borrow();
        show_only_if(state.face_velocity, &["forward_angle"], property);
        // Not saved either, since loading one of these would change the mode.
        let is_unused = |(mode, name): (TargetMode, &str)| {
            state.targeting.mode != mode && property.property_name == name
        };
        let by_mode = [
            (TargetMode::Node, "target"),
            (TargetMode::Position, "target_position"),
            (TargetMode::Group, "target_group"),
        ];
        if by_mode.into_iter().any(is_unused) {
            property.usage = PropertyUsageFlags::NONE;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let state = self.state.borrow();
        let (program, problems) = state.motion.inspect();
        let needs_target = program.leaves().any(|leaf| leaf.needs_target());
        let mut found = warnings([
            (self.parent().is_none(), driver::NEEDS_PARENT),
            (
                self.get_active() && self.parent().is_some_and(|parent| is_member(&parent)),
                state::HELD_BY_FORMATION,
            ),
            (program.fires().next().is_some(), state::CANNOT_FIRE),
            (
                needs_target && !state.targeting.is_set(),
                "The motion needs a target. Choose one under Target, or set it from a script.",
            ),
        ]);
        found.extend(problems.iter().map(GString::from));
        found
    }
}

//! `Formation2D`.

mod roster;
mod state;

use arcade_motion_core::formation::FormationShape;
use godot::classes::INode2D;
pub use roster::{MAX_MEMBERS, is_member, members_of};
pub use state::{FormationState, first_held_mover, is_wiped_out, state_of};

use crate::runtime::prelude::*;

node_class! {
    /// Holds its children in a line, a V, a ring or another shape.
    ///
    /// Add the members as children, or have it spawn them from [member member_scene], and add a
    /// [Mover2D] to fly the whole formation. Enemies stop flying by themselves while they are in
    /// it, and fall out of it when they die. Movers, emitters, cameras, sounds, lights, particles,
    /// markers and the like ride along, and are not members.
    pub struct Formation2D(Node2D) { state: FormationState }
    properties {
        /// The shape to hold. When it changes, each member glides to a near slot of the new one.
        shape: i64 => formation.layout.shape, then relist_properties, enum FormationShape as SHAPE {
            /// A row from left to right.
            Line = 0,
            /// A row from top to bottom.
            Column = 1,
            /// A leader, with pairs behind it to either side.
            V = 2,
            /// A circle.
            Ring = 3,
            /// The outline of a regular polygon.
            Polygon = 4,
            /// Rows and columns.
            Grid = 5,
            /// A leader, with the rest following along the way it came.
            Snake = 6,
        };
        /// The distance between neighbours.
        #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "px"))]
        spacing: f32 => formation.layout.spacing, within limits::SIZE;
        /// The distance from the centre to the ring, or to the polygon's corners.
        #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
        radius: f32 => formation.layout.radius, within limits::SIZE;
        /// How many sides the polygon has. Members are spread evenly along them.
        #[export(range = (3.0, 12.0, 1.0, or_greater))]
        sides: i64 => formation.layout.sides, within 3..=MAX_MEMBERS;
        /// How many columns the grid has. Zero makes it as square as can be.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        columns: i64 => formation.layout.columns, within 0..=MAX_MEMBERS;
        /// Turns the shape without turning the members. At 0° a V points right.
        #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
        angle: f32 => formation.angle, within limits::ANGLE;
        /// How far the shape turns each second. The members stay upright.
        #[export(range = (-720.0, 720.0, 0.1, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
        spin: f32 => formation.spin, within limits::ANGLE;
        /// How long a member takes to glide to a new slot.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
        transition_time: f32 => formation.transition_time, within limits::TIME;
        /// Close up when a member is lost, instead of leaving its slot empty.
        #[export]
        close_gaps: bool => formation.close_gaps;
        /// For how many seconds the formation has run (z). A copy that is made with
        /// [method Node.duplicate] or a [PackedScene] carries on from there. You need not set it.
        progress: Vector3 => progress, usage STORAGE, within limits::SIGNED;
        /// A scene to spawn members from, besides any children. Its root must be a [Node2D].
        #[export_group(name = "Spawning")]
        #[export]
        member_scene: Option<Gd<PackedScene>> => roster.scene, then Self::respawn;
        /// How many to spawn, at most 10,000. Lost members are not replaced. Raising it in the
        /// game spawns more, and lowering it frees the last spawned.
        #[export(range = (0.0, 50.0, 1.0, or_greater))]
        member_count: i64 => roster.count, within 0..=MAX_MEMBERS, then Self::respawn;
    }
    api {
        /// Sent on the tick after a member dies, is removed or is freed. `member` is null if it
        /// has been freed.
        #[signal]
        fn member_lost(member: Option<Gd<Node2D>>);
        /// Sent when the last member has been lost.
        #[signal]
        fn wiped_out();
    }
}

#[godot_api(secondary)]
impl Formation2D {
    /// The living members, in the order of the children.
    #[func]
    fn get_members(&self) -> Array<Gd<Node2D>> {
        members_of(&self.base()).into_iter().collect()
    }
}

impl Formation2D {
    fn respawn(&mut self) {
        self.state.borrow().roster.mark_changed();
        if godot::init::is_editor_hint() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

#[godot_api]
impl INode2D for Formation2D {
    fn init(base: Base<Node2D>) -> Self {
        Self::with_state(base, FormationState::default())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let shape = self.state.borrow().formation.layout.shape;
        let is_round = matches!(shape, FormationShape::Ring | FormationShape::Polygon);
        show_only_if(!is_round, &["spacing"], property);
        show_only_if(is_round, &["radius"], property);
        show_only_if(shape == FormationShape::Polygon, &["sides"], property);
        show_only_if(shape == FormationShape::Grid, &["columns"], property);
        show_only_if(shape != FormationShape::Snake, &["spin"], property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_empty =
            self.state.borrow().roster.scene.is_none() && members_of(&self.base()).is_empty();
        warnings([(
            is_empty,
            "The formation has no members. Add Node2D children, or set Member Scene.",
        )])
    }
}

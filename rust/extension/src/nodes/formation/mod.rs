//! `Formation2D`.

mod member;
mod membership;
mod placing;
mod roster;
mod slots;
mod state;
mod surroundings;

use arcade_motion_core::formation::{EntryMirror, FormationShape};
use godot::classes::{INode2D, Path2D};
pub use member::BEFORE_WAITING;
pub use roster::{MAX_MEMBERS, is_member, members_of};
pub use state::{FormationState, first_held_mover, holds_fire, state_of};

use crate::runtime::prelude::*;

/// A member that flew at no speed would never arrive.
const SPEEDS: std::ops::RangeInclusive<f32> = 1.0..=1e7;

node_class! {
    /// Holds its children in a line, a V, a ring or another shape.
    ///
    /// Add the members as children, or have it spawn them from [member member_scene], and add a
    /// [Mover2D] to fly the whole formation. Enemies stop flying by themselves while they are in
    /// it, and fall out of it when they die. Movers, emitters, cameras, sounds, lights, particles,
    /// markers and the like ride along, and are not members.
    ///
    /// Set [member entry_path] to have the members fly in one after another, and
    /// [member dive_interval] to have them dive at the player and come back.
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
        /// The shape has at least this many slots, so it keeps its size while members come and go.
        /// At zero it has one for each member.
        #[export(range = (0.0, 50.0, 1.0, or_greater))]
        slot_count: i64 => formation.slot_count, within 0..=MAX_MEMBERS, then Self::recheck;
        /// Turns the shape without turning the members. At 0° a V points right.
        #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
        angle: f32 => formation.angle, within limits::ANGLE;
        /// How far the shape turns each second. The members stay upright.
        #[export(range = (-720.0, 720.0, 0.1, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
        spin: f32 => formation.spin, within limits::ANGLE;
        /// How much the shape swells and shrinks: 0.2 is a fifth of its size each way.
        #[export(range = (0.0, 1.0, 0.01))]
        breath_amount: f32 => formation.breath_amount, within 0.0..=1.0;
        /// How fast the shape breathes. At 6.28 it swells and shrinks once a second.
        #[export(range = (0.0, 20.0, 0.001, or_greater, suffix = "rad/s"))]
        breath_frequency: f32 => formation.breath_frequency, within limits::ANGLE;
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
        member_scene: Option<Gd<PackedScene>> => roster.scene, then Self::recount;
        /// How many to spawn, at most 10,000. Only [method refill] replaces lost members. Raising
        /// this in the game spawns more, and lowering it frees the last spawned.
        #[export(range = (0.0, 50.0, 1.0, or_greater))]
        member_count: i64 => roster.count, within 0..=MAX_MEMBERS, then Self::recount;
        /// Whether the formation holds still, holds its fire and keeps its members waiting until
        /// one of its slots first shows on the screen. A [Mover2D] child waits with it.
        #[export]
        wait_for_screen: bool => links.waits;
        /// New members fly along this path one after another, and from its end to their slots.
        /// Until its turn, each is hidden and disabled.
        #[export_group(name = "Entry")]
        #[export]
        entry_path: Option<Gd<Path2D>> => links.entry_path, then Self::recheck;
        /// How fast members fly along the entry path.
        #[export(range = (1.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        entry_speed: f32 => formation.flights.entry_speed, within SPEEDS;
        /// The time from one member's entry to the next.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        entry_interval: f32 => formation.flights.entry_interval, within limits::TIME;
        /// Has every second member fly the path's mirror image, to make two streams. The mirror
        /// runs through where the formation stands as the entry begins.
        entry_mirror: i64 => formation.flights.entry_mirror, enum EntryMirror as MIRROR {
            /// All fly the path as it is drawn.
            None = 0,
            /// The mirror image swaps left and right.
            Horizontal = 1,
            /// The mirror image swaps top and bottom.
            Vertical = 2,
        };
        /// The time from one dive to the next, once all members have entered. At zero, members dive
        /// only when you call [method dive].
        #[export_group(name = "Dives")]
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        dive_interval: f32 => formation.flights.dive_interval, within limits::TIME;
        /// How fast a member dives, and flies back.
        #[export(range = (1.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        dive_speed: f32 => formation.flights.dive_speed, within SPEEDS;
        /// The node to dive at. With no target, members dive 400 px straight down.
        #[export]
        dive_target: Option<Gd<Node2D>> => links.target;
        /// If there is no [member dive_target], members dive at the node of this group that is
        /// nearest to the formation.
        #[export]
        dive_target_group: StringName => links.target_group;
        /// No dive starts by itself while this many members are out.
        #[export(range = (1.0, 20.0, 1.0, or_greater))]
        max_divers: i64 => formation.flights.max_divers, within 0..=MAX_MEMBERS;
        /// Decides the order in which members are picked to dive.
        #[export(range = (0.0, 1000.0, 1.0, or_greater))]
        seed: i64 => formation.flights.seed, within limits::BITS;
        /// The radius of a member's turns as it peels off, and as it heads for its slot.
        #[export_group(name = "Flying")]
        #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "px"))]
        turn_radius: f32 => formation.flights.turn_radius, within limits::SIZE;
        /// Turn members to face their way while they enter or dive. They turn back in their slots.
        #[export]
        face_velocity: bool => face_velocity, then relist_properties;
        /// Where the members' art points when it is not rotated: 0° is right, 90° is down.
        #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
        forward_angle: f32 => forward_angle, within limits::ANGLE;
    }
    api {
        /// Sent on the tick after a member dies, is removed or is freed. `member` is null if it
        /// has been freed. One that is diving or released is not lost.
        #[signal]
        fn member_lost(member: Option<Gd<Node2D>>);
        /// Sent when the last member has been lost.
        #[signal]
        fn wiped_out();
        /// Sent when a member reaches its slot, after entering, diving or joining.
        #[signal]
        fn member_arrived(member: Gd<Node2D>);
        /// Sent when a member peels off to dive.
        #[signal]
        fn dive_started(member: Gd<Node2D>);
    }
}

#[godot_api(secondary)]
impl Formation2D {
    /// The living members, in the order of the children. Released ones that now have another
    /// parent come last.
    #[func]
    fn get_members(&self) -> Array<Gd<Node2D>> {
        let mut members = members_of(&self.base());
        members.extend(
            self.state
                .borrow()
                .members_elsewhere(self.base().instance_id()),
        );
        members.into_iter().collect()
    }

    /// Replaces the lost members that came from [member member_scene], for another wave. Pooled
    /// enemies are revived, and the rest are spawned anew.
    #[func(gd_self)]
    fn refill(this: Gd<Self>) {
        slots::act(this, "refill", |formation| {
            roster::Roster::refill(&formation.this, &mut formation.node);
            Ok(())
        });
    }

    /// Has `node` glide from where it is to a slot, over [member transition_time]. It becomes a
    /// child of the formation, and its [Mover2D] children are turned off. A `slot` of -1 means
    /// its own slot if it has one, or else the first that is free.
    #[func(gd_self)]
    fn join(this: Gd<Self>, node: Option<Gd<Node2D>>, #[opt(default = -1)] slot: i64) {
        slots::act(this, "join", |formation| formation.join(node, slot));
    }

    /// Lets the member `node` fly by itself, and turns on and restarts its [Mover2D] children. It
    /// is still a member, even if you give it another parent, and [method join] brings it back to
    /// its own slot.
    #[func(gd_self)]
    fn release(this: Gd<Self>, node: Option<Gd<Node2D>>) {
        slots::act(this, "release", |formation| formation.release(node));
    }

    /// Has the member `node` dive now. Returns false, and does nothing, if it is not in its slot.
    /// A member with a [Mover2D] child is flown by that, and comes back when the mover's motion
    /// has finished.
    #[func(gd_self)]
    fn dive(this: Gd<Self>, node: Option<Gd<Node2D>>) -> bool {
        slots::act(this, "dive", |formation| formation.dive(node)) == Some(true)
    }

    /// Has a random member [method dive] now, and returns it. Returns null if none is in its slot.
    #[func(gd_self)]
    fn dive_random(this: Gd<Self>) -> Option<Gd<Node2D>> {
        slots::act(this, "dive_random", |formation| Ok(formation.dive_random())).flatten()
    }

    /// The global position of a slot, as it is now. Slots are numbered from 0, and a grid's go row
    /// by row.
    #[func(gd_self)]
    fn get_slot_position(this: Gd<Self>, slot: i64) -> Vector2 {
        let position = slots::act(this, "get_slot_position", |all| all.slot_position(slot));
        position.unwrap_or_default().engine()
    }

    /// The number of the slot that `node` has, or -1 if it is not a member.
    #[func(gd_self)]
    fn get_slot(this: Gd<Self>, node: Option<Gd<Node2D>>) -> i64 {
        let slot = slots::act(this, "get_slot", |all| {
            Ok(all.read(node, |member| member.slot()))
        });
        slot.flatten().flatten().map_or(-1, |slot| slot as i64)
    }

    /// Whether `node` is a member that has reached its slot, and is not diving or released.
    #[func(gd_self)]
    fn is_in_slot(this: Gd<Self>, node: Option<Gd<Node2D>>) -> bool {
        let is_in = slots::act(this, "is_in_slot", |all| {
            Ok(all.read(node, |member| member.is_in_slot()))
        });
        is_in == Some(Some(true))
    }

    #[func(gd_self)]
    fn _on_dive_finished(this: Gd<Self>, node: Option<Gd<Node2D>>) {
        slots::act(this, "dive", |formation| formation.recall(node));
    }
}

impl Formation2D {
    fn recount(&mut self) {
        self.state.borrow().roster.mark_changed();
        self.recheck();
    }

    fn recheck(&mut self) {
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
        show_only_if(
            self.state.borrow().face_velocity,
            &["forward_angle"],
            property,
        );
        let is_round = matches!(shape, FormationShape::Ring | FormationShape::Polygon);
        show_only_if(!is_round, &["spacing"], property);
        show_only_if(is_round, &["radius"], property);
        show_only_if(shape == FormationShape::Polygon, &["sides"], property);
        show_only_if(shape == FormationShape::Grid, &["columns"], property);
        show_only_if(
            shape != FormationShape::Snake,
            &["spin", "breath_amount", "breath_frequency"],
            property,
        );
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let state = self.state.borrow();
        let is_empty = state.roster.scene.is_none()
            && state.formation.slot_count == 0
            && members_of(&self.base()).is_empty();
        warnings([
            (
                is_empty,
                "The formation has no members. Add Node2D children, or set Member Scene. If a \
                 script adds them, set Slot Count.",
            ),
            (state.links.has_empty_path(), surroundings::EMPTY_PATH),
        ])
    }
}

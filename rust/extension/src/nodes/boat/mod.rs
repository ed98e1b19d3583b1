//! `SteeredBoat`.

mod contacts;
mod currents;
mod input;
mod state;

use arcade_motion_core::boat::Steering;
use godot::classes::character_body_2d::MotionMode;
use godot::classes::{CharacterBody2D, ICharacterBody2D, KinematicCollision2D, ProjectSettings};
use input::TouchSteering;
pub use state::BoatState;
#[cfg(feature = "editor")]
pub use state::heading_of;

use crate::runtime::prelude::*;

node_class! {
    /// A top-down boat with inertia, steered by keys, a stick, a finger or code.
    ///
    /// It speeds up in the direction held, drifts through turns, slides along shores and faces
    /// where it is going. It follows the same path at any tick rate. Give it a collision shape and
    /// a sprite; add a [Mover2D] child to have it steer itself. Currents carry it, and it shoves
    /// other boats and loose rigid bodies.
    pub struct SteeredBoat(CharacterBody2D) { state: BoatState }
    properties {
        /// How sluggish the boat is. At 1 it obeys at once; heavier boats drift wider and
        /// shove harder. It does not change how far the boat coasts: [member deceleration] does.
        #[export(range = (1.0, 50.0, 0.1, or_greater))]
        mass: f32 => handling.mass, within 1.0..=1e6;
        /// The speed at full input.
        #[export(range = (0.0, 2000.0, 0.1, or_greater, suffix = "px/s"))]
        max_speed: f32 => handling.max_speed, within limits::SIZE;
        /// How fast the throttle opens while a direction is held.
        #[export(range = (0.0, 5000.0, 0.1, or_greater, suffix = "px/s²"))]
        acceleration: f32 => handling.acceleration, within limits::SIZE;
        /// How fast the boat slows once nothing is held. Lower it for a boat that coasts further.
        #[export(range = (0.0, 5000.0, 0.1, or_greater, suffix = "px/s²"))]
        deceleration: f32 => handling.deceleration, within limits::SIZE;
        /// A boost multiplies the top speed and the acceleration by this.
        #[export(range = (1.0, 4.0, 0.01, or_greater))]
        boost_factor: f32 => handling.boost_factor, within 1.0..=100.0;
        /// Whether the player holds the way to go, or works a rudder and a throttle.
        steering: i64 => handling.steering, then relist_properties, enum Steering as STEERING {
            /// The boat goes the way that is held.
            Direction = 0,
            /// Left and right turn the hull while it is under way. Up drives it ahead, and down
            /// astern.
            Rudder = 1,
        };
        /// How fast full rudder turns the boat. Below half throttle it turns more slowly, and at
        /// rest not at all.
        #[export(range = (0.0, 720.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
        rudder_speed: f32 => handling.rudder_speed, within 0.0..=1e6;
        /// The top speed astern of a boat with a rudder, up to [member max_speed].
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
        reverse_speed: f32 => handling.reverse_speed, within limits::SIZE;
        /// Where the boat is asked to go, in global directions: length 1 is full speed. Set it
        /// from code; it holds until set again, and the player's input is added to it.
        /// A boat with a rudder turns to that direction.
        steer_input: Vector2 => controls.direction, within limits::SIGNED;
        /// For a boat with a rudder, from -1 (hard left) to 1 (hard right). Set it from code; it
        /// holds until set again, and the player's input is added to it.
        rudder_input: f32 => controls.rudder, within limits::SIGNED;
        /// For a boat with a rudder, from -1 (full astern) to 1 (full ahead). Set it from code; it
        /// holds until set again, and the player's input is added to it.
        throttle_input: f32 => controls.throttle, within limits::SIGNED;
        /// The global velocity of the water, which carries the boat whether it is steered or not.
        #[export_group(name = "Water")]
        #[export(range = (-500.0, 500.0, 0.1, or_greater, or_less, suffix = "px/s"))]
        current: Vector2 => current, within limits::SIGNED;
        /// An [Area2D] in this group adds its own current while the boat is in it. Give the area
        /// metadata or a script variable named `current`: a [Vector2] in pixels a second, which
        /// turns with the area.
        #[export]
        current_group: StringName => current_group;
        /// The share of an impact's speed that the boat comes off with. At 0 it slides along a
        /// shore, and at 1 it loses nothing.
        #[export_group(name = "Impacts")]
        #[export(range = (0.0, 1.0, 0.01))]
        bounce: f32 => handling.bounce, within 0.0..=1.0;
        /// Whether it shoves other boats and loose [RigidBody2D] nodes, by its [member mass] and
        /// theirs. If not, they stop it as a shore does.
        #[export]
        shoves_bodies: bool => shoves_bodies;
        /// Where the art points when it is not rotated: 0° is right, 180° is left.
        #[export_group(name = "Facing")]
        #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
        forward_angle: f32 => forward_angle, within limits::ANGLE;
        /// How fast the hull swings round to face the way it is going, per second. It does not
        /// change the path.
        #[export(range = (0.0, 1440.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
        turn_speed: f32 => turn_speed, within 0.0..=1e6;
        /// Whether the input actions and touches steer the boat.
        #[export_group(name = "Input")]
        #[export]
        player_controlled: bool => input.is_on, then relist_properties;
        /// The input action that steers left.
        #[export]
        action_left: StringName => input.left;
        /// The input action that steers right.
        #[export]
        action_right: StringName => input.right;
        /// The input action that steers up, or ahead with a rudder.
        #[export]
        action_up: StringName => input.up;
        /// The input action that steers down, or astern with a rudder.
        #[export]
        action_down: StringName => input.down;
        /// The input action that boosts the boat while it is held. Leave it empty for none.
        #[export]
        action_boost: StringName => input.boost;
        /// A stick pushed less than this counts as centred. Beyond it, half a stick is half speed.
        #[export(range = (0.0, 1.0, 0.01))]
        dead_zone: f32 => input.dead_zone, within 0.0..=1.0;
        /// How a finger, or the left mouse button, steers the boat. A touch on a control does not.
        touch_steering: i64 => input.touch, then relist_properties, enum TouchSteering as TOUCH {
            /// Touches do nothing.
            Off = 0,
            /// The boat sails to the finger, and stops there.
            Follow = 1,
            /// The finger is a stick, whose centre is where it came down.
            Stick = 2,
        };
        /// How far the finger must be from the boat, or from the stick's centre, for full speed.
        /// It is measured on the screen.
        #[export(range = (1.0, 300.0, 0.1, or_greater, suffix = "px"))]
        touch_radius: f32 => input.touch_radius, within 1.0..=1e7;
    }
    computed {
        /// How fast the boat and what it hit were closing, in pixels a second. Read it in a handler
        /// of [signal collided] or [signal shoved]. It is near zero for a scrape. Read-only.
        #[var(get, no_set)]
        impact_speed: f32;
        /// Whether the boat was boosted in its last tick. Read-only.
        #[var(get, no_set)]
        is_boosting: bool;
    }
    api {
        /// Sent after a move, for each surface that the boat touched in it.
        #[signal]
        fn collided(collision: Gd<KinematicCollision2D>);
        /// Sent when the boat `by` has run into this one and shoved it.
        #[signal]
        fn shoved(by: Gd<SteeredBoat>);

        /// Boosts the boat for the next `duration` seconds, in place of any earlier boost. With no
        /// other input it goes straight ahead.
        #[func]
        fn boost(&self, duration: f32) {
            if accepts("SteeredBoat.boost: duration", &duration, limits::TIME) {
                self.state.borrow_mut().boost_left = duration;
            }
        }

        #[func]
        fn get_impact_speed(&self) -> f32 {
            self.state.borrow().impact_speed
        }

        #[func]
        fn get_is_boosting(&self) -> bool {
            self.state.borrow().is_boosting
        }
    }
}

#[godot_api]
impl ICharacterBody2D for SteeredBoat {
    fn init(base: Base<CharacterBody2D>) -> Self {
        // Seen from above there is no floor, and no angle at which a shore should hold the boat.
        let mut body = base.to_init_gd();
        body.set_motion_mode(MotionMode::FLOATING);
        body.set_wall_min_slide_angle(0.0);
        Self::with_state(base, BoatState::default())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let state = self.state.borrow();
        let inputs = [
            "action_left",
            "action_right",
            "action_up",
            "action_down",
            "action_boost",
            "dead_zone",
            "touch_steering",
            "touch_radius",
        ];
        show_only_if(state.input.is_on, &inputs, property);
        show_only_if(
            state.input.touch != TouchSteering::Off,
            &["touch_radius"],
            property,
        );
        let has_rudder = state.handling.steering == Steering::Rudder;
        show_only_if(has_rudder, &["rudder_speed", "reverse_speed"], property);
        show_only_if(!has_rudder, &["turn_speed"], property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        // The editor's own InputMap does not hold the project's actions.
        let settings = ProjectSettings::singleton();
        let state = self.state.borrow();
        let missing = state
            .input
            .missing_action(|action| settings.has_setting(&format!("input/{action}")));
        missing.iter().map(GString::from).collect()
    }
}

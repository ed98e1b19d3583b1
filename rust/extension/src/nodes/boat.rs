//! `SteeredBoat`.

use std::f32::consts::TAU;

use arcade_motion_core::boat::{Boat, Handling};
use arcade_motion_core::math::angle::turn_towards;
use arcade_motion_core::motion::{Anchor, Step};
use glam::Vec2;
use godot::classes::character_body_2d::MotionMode;
use godot::classes::{
    CharacterBody2D, ICharacterBody2D, Input, InputMap, KinematicCollision2D, ProjectSettings,
};

use crate::nodes::body::{self, ParentSpace};
use crate::runtime::prelude::*;

pub struct BoatState {
    pub handling: Handling,
    pub steer_input: Vec2,
    pub boat: Boat,
    turn_speed: f32,
    forward_angle: f32,
    player_controlled: bool,
    left: StringName,
    right: StringName,
    up: StringName,
    down: StringName,
    dead_zone: f32,
    reported_missing_action: bool,
    space: ParentSpace,
    anchor: Anchor,
}

node_class! {
    /// A top-down boat with inertia, steered by keys, a stick or code.
    ///
    /// It speeds up in the direction held, drifts through turns, slides along shores and faces
    /// where it is going. It follows the same path at any tick rate. Give it a collision shape and
    /// a sprite; add a [Mover2D] child to have it steer itself.
    pub struct SteeredBoat(CharacterBody2D) { state: BoatState }
    properties {
        /// How sluggish the boat is. At 1 it obeys at once; heavier boats drift wider.
        #[export(range = (1.0, 50.0, 0.1, or_greater))]
        mass: f32 => handling.mass, within 1.0..=1e6;
        /// The speed at full input.
        #[export(range = (0.0, 2000.0, 0.1, or_greater, suffix = "px/s"))]
        max_speed: f32 => handling.max_speed, within limits::SIZE;
        /// How fast the throttle opens while a direction is held.
        #[export(range = (0.0, 5000.0, 0.1, or_greater, suffix = "px/s²"))]
        acceleration: f32 => handling.acceleration, within limits::SIZE;
        /// How fast the boat slows once nothing is held.
        #[export(range = (0.0, 5000.0, 0.1, or_greater, suffix = "px/s²"))]
        deceleration: f32 => handling.deceleration, within limits::SIZE;
        /// Where the boat is asked to go, in global directions: length 1 is full speed. Set it
        /// from code; it holds until set again, and the player's input is added to it.
        steer_input: Vector2 => steer_input, within limits::SIGNED;
        /// Where the art points when it is not rotated: 0° is right, 180° is left.
        #[export_group(name = "Facing")]
        #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
        forward_angle: f32 => forward_angle, within limits::ANGLE;
        /// How fast the hull swings round to face the way it is going, per second. It does not
        /// change the path.
        #[export(range = (0.0, 1440.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
        turn_speed: f32 => turn_speed, within 0.0..=1e6;
        /// Whether the four input actions steer the boat.
        #[export_group(name = "Input")]
        #[export]
        player_controlled: bool => player_controlled, then relist_properties;
        /// The input action that steers left.
        #[export]
        action_left: StringName => left;
        /// The input action that steers right.
        #[export]
        action_right: StringName => right;
        /// The input action that steers up.
        #[export]
        action_up: StringName => up;
        /// The input action that steers down.
        #[export]
        action_down: StringName => down;
        /// A stick pushed less than this counts as centred. Beyond it, half a stick is half speed.
        #[export(range = (0.0, 1.0, 0.01))]
        dead_zone: f32 => dead_zone, within 0.0..=1.0;
    }
    api {
        /// Sent after a move, for each surface that the boat touched in it.
        #[signal]
        fn collided(collision: Gd<KinematicCollision2D>);
    }
}

#[godot_api]
impl ICharacterBody2D for SteeredBoat {
    fn init(base: Base<CharacterBody2D>) -> Self {
        // Seen from above there is no floor, and no angle at which a shore should hold the boat.
        let mut body = base.to_init_gd();
        body.set_motion_mode(MotionMode::FLOATING);
        body.set_wall_min_slide_angle(0.0);
        let state = BoatState {
            handling: Handling::default(),
            steer_input: Vec2::ZERO,
            boat: Boat::default(),
            turn_speed: 2.0 * TAU,
            forward_angle: 0.0,
            player_controlled: true,
            left: "ui_left".into(),
            right: "ui_right".into(),
            up: "ui_up".into(),
            down: "ui_down".into(),
            dead_zone: 0.2,
            reported_missing_action: false,
            space: ParentSpace::default(),
            anchor: Anchor::default(),
        };
        Self::with_state(base, state)
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let inputs = [
            "action_left",
            "action_right",
            "action_up",
            "action_down",
            "dead_zone",
        ];
        show_only_if(self.state.borrow().player_controlled, &inputs, property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        // The editor's own InputMap does not hold the project's actions.
        let settings = ProjectSettings::singleton();
        let state = self.state.borrow();
        let missing =
            state.missing_action(|action| settings.has_setting(&format!("input/{action}")));
        missing.iter().map(GString::from).collect()
    }
}

impl BoatState {
    fn missing_action(&self, exists: impl Fn(&StringName) -> bool) -> Option<String> {
        let actions = [&self.left, &self.right, &self.up, &self.down];
        let missing = actions
            .into_iter()
            .find(|action| self.player_controlled && !exists(action))?;
        Some(format!(
            "There is no input action \"{missing}\". Add it in Project Settings > Input Map, or \
             name another."
        ))
    }

    fn player_input(&mut self) -> Vec2 {
        if !self.player_controlled {
            return Vec2::ZERO;
        }
        if let Some(problem) =
            self.missing_action(|action| InputMap::singleton().has_action(action))
        {
            if !std::mem::replace(&mut self.reported_missing_action, true) {
                log_error!("SteeredBoat: {problem}");
            }
            return Vec2::ZERO;
        }
        // The actions' own dead zone (0.5 for `ui_*`) would turn half a stick into nothing.
        let stick = Input::singleton()
            .get_vector_ex(&self.left, &self.right, &self.up, &self.down)
            .deadzone(0.0)
            .done()
            .glam();
        if stick.length() < self.dead_zone {
            Vec2::ZERO
        } else {
            stick
        }
    }
}

impl Ticked for BoatState {
    type Node = CharacterBody2D;
    const PHASE: Phase = Phase::Boats;

    fn entered(this: &Shared<Self>, node: &mut Gd<CharacterBody2D>) {
        this.schedule().set_moves_physics_body(true);
        let mut state = this.borrow_mut();
        state.space = ParentSpace::of(node);
        state.anchor.change_space();
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<CharacterBody2D>, frame: &Frame) {
        let delta = frame.delta as f32;
        if delta == 0.0 {
            return;
        }
        let mut state = this.borrow_mut();
        let shown = node.get_velocity();
        if shown.glam() != state.boat.velocity
            && accepts("SteeredBoat.velocity", &shown, limits::SIGNED)
        {
            state.boat.shove(shown.glam());
        }
        let input = state.player_input() + state.steer_input;
        let (mut boat, forward_angle) = (state.boat, state.forward_angle);
        let Some((position, space)) = state.space.locate(node) else {
            return;
        };
        if !space.transform_point2(position).is_finite() {
            return;
        }
        let step = Step {
            displacement: boat.step(&state.handling, input, delta),
            ..Step::default()
        };
        let seen = body::unrounded(position, space, &state.anchor);
        state.anchor.locate(seen, space, delta);
        let way = [state.anchor.position(), state.anchor.advance(&step)];
        let max_turn = state.turn_speed * delta;
        drop(state);

        let displacement = body::displacement(node, position, way, space);
        let collisions = body::slide(node, displacement, delta, &mut boat.velocity);
        // Moving it can run a script that frees it.
        if !node.is_instance_valid() {
            return;
        }
        node.set_velocity(boat.velocity.engine());
        this.borrow_mut().boat = boat;
        if let Some(direction) = boat.direction() {
            let heading = this.borrow().anchor.local_direction(direction);
            let facing = body::rotation_facing(node, forward_angle, heading);
            let rotation = direct::get_rotation(&*node).unwrap_or_default();
            let rotation = turn_towards(rotation as f32, facing, max_turn);
            direct::set_rotation(&*node, rotation.into());
        }
        for collision in collisions {
            if this.schedule().is_in_tree() {
                node.emit_signal("collided", vslice![collision]);
            }
        }
    }
}

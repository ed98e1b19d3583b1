//! Trying `move_and_slide` without moving the character: a hidden copy of it makes the engine's own call.

use arcade_motion_core::predict::{DoubtReason, MotionHit, MotionTest, Slide};
use godot::classes::Engine;
use godot::prelude::*;

use super::own::{CharacterBody, Dim, PhysicsBody, Pose, SLIDE_PROPERTIES, VecN, VectorN};
use super::stand_in::{exceptions_of, set_exceptions, set_shapes, shapes_of};
use crate::nodes::predictor::bodies::object_of;
use crate::nodes::predictor::physics::tick_length;
use crate::nodes::predictor::shot_body::{InSpace, ShotBody};
use crate::nodes::predictor::stand_in::StandIn;
use crate::runtime::convert::{ToEngine, ToGlam};

/// All that `move_and_slide` depends on in both dimensions, but for platforms.
const PROPERTIES: [&str; 11] = [
    "collision_mask",
    "motion_mode",
    "up_direction",
    "slide_on_ceiling",
    "max_slides",
    "wall_min_slide_angle",
    "floor_stop_on_slope",
    "floor_constant_speed",
    "floor_block_on_wall",
    "floor_max_angle",
    "floor_snap_length",
];

pub struct Slider {
    copy: Gd<CharacterBody>,
    properties: Vec<StringName>,
    _stand_in: StandIn,
}

impl Slider {
    /// The one in `kept`, made anew if it has gone.
    pub fn get<'a>(kept: &'a mut Option<Self>, ball: &ShotBody<Dim>) -> Option<&'a mut Self> {
        kept.take_if(|slider| !(slider.copy.is_instance_valid() && slider.copy.is_inside_tree()));
        if kept.is_none() && ball.host.is_inside_tree() {
            let mut copy = CharacterBody::new_alloc();
            copy.set_collision_layer(0);
            // A platform would carry it by the length of this frame, and not of a tick.
            copy.set_platform_floor_layers(0);
            let names = PROPERTIES.iter().chain(SLIDE_PROPERTIES);
            *kept = Some(Self {
                _stand_in: StandIn::attach::<Dim>(copy.clone().upcast(), &ball.host).ok()?,
                copy,
                properties: names.map(|&name| name.into()).collect(),
            });
        }
        kept.as_mut()
    }

    /// The `sweep(from, motion)` of `body`. There is none while the engine's frames have no
    /// length, as before the first: `move_and_slide` then makes no move.
    pub fn for_body(
        &mut self,
        body: &Gd<CharacterBody>,
        space: Rid,
        is_on_floor: bool,
    ) -> Option<impl FnMut(VecN, VecN) -> MotionTest<VecN> + use<>> {
        let mut copy = self.copy.clone();
        let delta = match Engine::singleton().is_in_physics_frame() {
            true => copy.get_physics_process_delta_time() as f32,
            false => copy.get_process_delta_time() as f32,
        };
        if delta <= 0.0 {
            return None;
        }
        for name in &self.properties {
            copy.set(name, &body.get(name));
        }
        copy.set_safe_margin(body.get_safe_margin());
        let original = body.clone().upcast::<PhysicsBody>();
        let mut exceptions = exceptions_of(&original);
        exceptions.push(original.clone());
        set_exceptions(&copy.clone().upcast(), &exceptions);
        set_shapes(&copy.clone().upcast(), shapes_of(&body.clone().upcast()));
        let (pose, step) = (body.get_global_transform(), tick_length());
        let in_space = InSpace::<Dim>::new(copy.get_rid(), space);
        copy.set_transform(pose);
        if is_on_floor {
            copy.apply_floor_snap();
        } else if copy.is_on_floor() {
            // Nothing but a move makes it forget the floor of its last use.
            let up = copy.get_up_direction();
            copy.set_velocity(up / delta);
            copy.move_and_slide();
        }
        Some(move |from: VecN, motion: VecN| {
            let _in_space = &in_space;
            let origin = from.engine();
            let hits = loop {
                copy.set_transform(Pose { origin, ..pose });
                copy.set_velocity((motion / delta).engine());
                copy.move_and_slide();
                let hits = hits_of(&mut copy);
                // Its exception for the original says nothing of the copy.
                let passed = (hits.iter().filter_map(|hit| object_of(hit.collider)))
                    .find(|other| exceptions_of(other).contains(&original));
                match passed.filter(|other| !exceptions.contains(other)) {
                    Some(other) => copy.add_collision_exception_with(&*exceptions.push_mut(other)),
                    None => break hits,
                }
            };
            let approach = |hit: &MotionHit<VecN>| hit.normal.dot(motion);
            let is_carried = copy.is_on_floor() && copy.get_platform_velocity() != VectorN::ZERO;
            MotionTest {
                displacement: copy.get_position().glam() - from,
                hit: (hits.into_iter()).min_by(|a, b| approach(a).total_cmp(&approach(b))),
                slide: Some(Slide {
                    velocity: copy.get_velocity().glam() * (delta / step),
                    is_on_floor: copy.is_on_floor(),
                    doubt: is_carried.then_some(DoubtReason::Moving),
                }),
            }
        })
    }
}

fn hits_of(body: &mut Gd<CharacterBody>) -> Vec<MotionHit<VecN>> {
    let collisions = (0..body.get_slide_collision_count()).filter_map(|index| {
        let collision = body.get_slide_collision(index)?;
        Some(MotionHit {
            position: collision.get_position().glam(),
            normal: collision.get_normal().glam(),
            remainder: collision.get_remainder().glam(),
            collider: collision.get_collider_id(),
        })
    });
    collisions.collect()
}

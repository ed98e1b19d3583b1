//! What a mover's `MotionAvoid` steers round, asked of the physics engine.

use std::cell::{OnceCell, RefCell};

use arcade_motion_core::motion::Obstacles;
use glam::Vec2;
use godot::classes::{
    CircleShape2D, CollisionObject2D, PhysicsDirectSpaceState2D, PhysicsRayQueryParameters2D,
    PhysicsShapeQueryParameters2D,
};

use crate::support::prelude::*;

/// Query objects, kept from tick to tick.
pub struct Probes {
    circle: Gd<CircleShape2D>,
    sweep: Gd<PhysicsShapeQueryParameters2D>,
    ray: Gd<PhysicsRayQueryParameters2D>,
    /// The target that the queries now leave out. They always leave out the moved body.
    excluded: Option<Option<InstanceId>>,
}

impl Probes {
    fn new() -> Self {
        let circle = CircleShape2D::new_gd();
        let mut sweep = PhysicsShapeQueryParameters2D::new_gd();
        sweep.set_shape(&circle);
        Self {
            circle,
            sweep,
            ray: PhysicsRayQueryParameters2D::new_gd(),
            excluded: None,
        }
    }

    fn exclude(&mut self, moved: &Gd<Node2D>, target: Option<InstanceId>) {
        if self.excluded.replace(target) == Some(target) {
            return;
        }
        let bodies = [Some(moved.instance_id()), target].into_iter().flatten();
        let bodies = bodies.filter_map(|id| Gd::<CollisionObject2D>::try_from_instance_id(id).ok());
        let rids: Array<Rid> = bodies.map(|body| body.get_rid()).collect();
        self.sweep.set_exclude(&rids);
        self.ray.set_exclude(&rids);
    }
}

/// The world round one mover during one step. It costs nothing until it is asked.
pub struct Surroundings<'a> {
    pub moved: &'a Gd<Node2D>,
    pub target: Option<InstanceId>,
    pub probes: &'a RefCell<Option<Probes>>,
    pub space: OnceCell<Option<Gd<PhysicsDirectSpaceState2D>>>,
}

impl Obstacles for Surroundings<'_> {
    fn blocks(&self, from: Vec2, travel: Vec2, radius: f32, mask: u32) -> bool {
        let space = self
            .space
            .get_or_init(|| self.moved.get_world_2d()?.get_direct_space_state());
        let Some(mut space) = space.clone() else {
            return false;
        };
        let mut probes = self.probes.borrow_mut();
        let probes = probes.get_or_insert_with(Probes::new);
        probes.exclude(self.moved, self.target);

        // A sweep ignores any shape that it starts in, so the centre line is tried too.
        probes.ray.set_collision_mask(mask);
        probes.ray.set_from(from.engine());
        probes
            .ray
            .set_to((from + travel + travel.normalize_or_zero() * radius).engine());
        if !space.intersect_ray(&probes.ray).is_empty() {
            return true;
        }
        probes.circle.set_radius(radius);
        probes.sweep.set_collision_mask(mask);
        probes
            .sweep
            .set_transform(Transform2D::IDENTITY.translated(from.engine()));
        probes.sweep.set_motion(travel.engine());
        space
            .cast_motion(&probes.sweep)
            .get(0)
            .is_some_and(|safe| safe < 1.0)
    }
}

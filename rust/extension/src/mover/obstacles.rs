//! What a mover's `MotionAvoid` steers round, asked of the physics engine.

use std::cell::{Cell, OnceCell, RefCell};

use arcade_motion_core::motion::Obstacles;
use glam::Vec2;
use godot::classes::{
    CircleShape2D, CollisionObject2D, PhysicsDirectSpaceState2D, PhysicsRayQueryParameters2D,
    PhysicsShapeQueryParameters2D,
};

use crate::support::prelude::*;

/// A probe's centre, radius and mask.
type Start = (Vec2, f32, u32);

/// Query objects, kept from tick to tick.
pub struct Probes {
    circle: Gd<CircleShape2D>,
    sweep: Gd<PhysicsShapeQueryParameters2D>,
    ray: Gd<PhysicsRayQueryParameters2D>,
    /// The target that the queries now leave out. They always leave out the moved body.
    excluded: Option<Option<InstanceId>>,
    /// The radius and mask that the sweep now has.
    gauge: Option<(f32, u32)>,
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
            gauge: None,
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

    fn place(&mut self, at: Vec2, radius: f32, mask: u32) {
        if self.gauge.replace((radius, mask)) != Some((radius, mask)) {
            self.circle.set_radius(radius);
            self.sweep.set_collision_mask(mask);
            self.ray.set_collision_mask(mask);
        }
        self.sweep
            .set_transform(Transform2D::IDENTITY.translated(at.engine()));
    }

    /// Whether the circle overlaps anything on its way, or at its start.
    fn touches(&mut self, space: &mut PhysicsDirectSpaceState2D, travel: Vec2) -> bool {
        self.sweep.set_motion(travel.engine());
        !space
            .intersect_shape_ex(&self.sweep)
            .max_results(1)
            .done()
            .is_empty()
    }

    /// `cast_motion` ignores any shape that it starts in, so the centre line is tried too.
    fn goes_deeper(
        &mut self,
        space: &mut PhysicsDirectSpaceState2D,
        (from, radius, _): Start,
        travel: Vec2,
    ) -> bool {
        self.ray.set_from(from.engine());
        self.ray
            .set_to((from + travel + travel.normalize_or_zero() * radius).engine());
        self.sweep.set_motion(travel.engine());
        !space.intersect_ray(&self.ray).is_empty()
            || space
                .cast_motion(&self.sweep)
                .get(0)
                .is_some_and(|safe| safe < 1.0)
    }
}

/// The world round one mover during one step. It costs nothing until it is asked.
pub struct Surroundings<'a> {
    moved: &'a Gd<Node2D>,
    target: Option<InstanceId>,
    probes: &'a RefCell<Option<Probes>>,
    space: OnceCell<Option<Gd<PhysicsDirectSpaceState2D>>>,
    /// The last start that was tried for an overlap, and the answer.
    start: Cell<Option<(Start, bool)>>,
}

impl<'a> Surroundings<'a> {
    #[inline]
    pub fn new(
        moved: &'a Gd<Node2D>,
        target: Option<InstanceId>,
        probes: &'a RefCell<Option<Probes>>,
    ) -> Self {
        Self {
            moved,
            target,
            probes,
            space: OnceCell::new(),
            start: Cell::new(None),
        }
    }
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

        probes.place(from, radius, mask);
        if !probes.touches(&mut space, travel) {
            return false;
        }
        let start = (from, radius, mask);
        let known = self.start.get().filter(|known| known.0 == start);
        let starts_inside =
            known.map_or_else(|| probes.touches(&mut space, Vec2::ZERO), |known| known.1);
        self.start.set(Some((start, starts_inside)));
        !starts_inside || probes.goes_deeper(&mut space, start, travel)
    }
}

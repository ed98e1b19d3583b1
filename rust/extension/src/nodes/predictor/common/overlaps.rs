//! Asking the engine what a body would overlap.

use godot::prelude::*;

use super::own::{PhysicsBody, PhysicsServer, Pose, RigidBody, ShapeQuery, TOLERANCE, VecN};
use super::stand_in::shapes_of;
use crate::runtime::convert::{ToEngine, ToGlam};

/// The bodies on the layers of `mask` that would be within `margin` of `body`, at a pose in a space.
pub fn bodies_near(
    body: &Gd<PhysicsBody>,
    (pose, space): (Pose, Rid),
    mask: u32,
    margin: f32,
) -> Vec<Gd<PhysicsBody>> {
    let Some(mut state) = PhysicsServer::singleton().space_get_direct_state(space) else {
        return Vec::new();
    };
    let (mut query, mut found) = (ShapeQuery::new_gd(), Vec::new());
    query.set_collision_mask(mask);
    query.set_margin(margin);
    query.set_exclude(&array![body.get_rid()]);
    for (shape, offset) in shapes_of(&body.clone().upcast()) {
        query.set_shape(&shape);
        query.set_transform(pose * offset);
        for result in state.intersect_shape(&query).iter_shared() {
            found.extend(result.get_or_nil("collider").try_to::<Gd<PhysicsBody>>());
        }
    }
    found
}

/// Whether a rigid body that is awake lies where one would that had just sent `body` on by `stride`.
pub fn has_striker(body: &Gd<PhysicsBody>, (pose, space): (Pose, Rid), stride: VecN) -> bool {
    let before = (pose.translated(-stride.engine()), space);
    let near = bodies_near(
        body,
        before,
        body.get_collision_mask(),
        0.5 * stride.length() + TOLERANCE,
    );
    let mut loose = near
        .into_iter()
        .filter_map(|other| other.try_cast::<RigidBody>().ok());
    loose.any(|other| {
        let away = (pose.origin - other.get_global_position()).glam();
        !other.is_sleeping() && !other.is_freeze_enabled() && away.dot(stride) > 0.0
    })
}

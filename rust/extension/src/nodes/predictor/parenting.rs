//! Freeing a launched body from its parent, which would otherwise drag it along as it moves.

use godot::prelude::*;

use super::dimension::Dimension;
use super::shot_body::ShotBody;

/// Which node a body's parent is, and where. `None` if the body doesn't follow one.
pub fn parent_pose<D: Dimension>(ball: &ShotBody<D>) -> Option<(InstanceId, D::Pose)> {
    D::followed_parent(&ball.node()).map(|parent| (parent.instance_id(), D::global_pose(&parent)))
}

/// Whether a body that can move, such as a player, is among the nodes that `ball` follows.
pub fn is_carried<D: Dimension>(ball: &ShotBody<D>) -> bool {
    std::iter::successors(D::followed_parent(&ball.node()), D::followed_parent)
        .filter_map(|node| node.try_cast::<D::Body>().ok())
        .any(|body| D::can_move(&body))
}

/// Turns `top_level` on or off, and leaves the body at `pose`.
pub fn set_top_level<D: Dimension>(ball: &ShotBody<D>, is_on: bool, pose: D::Pose) {
    D::set_top_level(&mut ball.node(), is_on);
    D::set_pose(ball, pose);
    ball.node()
        .upcast_mut::<Node>()
        .reset_physics_interpolation();
}

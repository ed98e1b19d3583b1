//! Aiming a scene that has not been spawned yet, and spawning it.

use godot::classes::SceneState;
use godot::prelude::*;

use super::dimension::Dimension;
use super::physics::Unusable;
use super::shot_body::{Original, ProjectileTraits, ShotBody};

/// Tells one version of a scene from another: saving it in the editor gives it a new state.
pub fn version_of(scene: &Gd<PackedScene>) -> InstanceId {
    let state: Option<Gd<SceneState>> = scene.get_state();
    state.map_or(scene.instance_id(), |state| state.instance_id())
}

/// The root of a new copy of `scene`, outside the tree.
fn instantiate<D: Dimension>(scene: &Gd<PackedScene>) -> Result<Gd<D::Object>, Unusable> {
    let root = scene.can_instantiate().then(|| scene.instantiate());
    let root = root.flatten().ok_or(Unusable::WrongProjectile)?;
    let is_usable = D::as_area(&root).is_some()
        || root.is_dynamic_class_of::<D::Rigid>()
        || root.is_dynamic_class_of::<D::Character>();
    if !is_usable {
        root.free();
        return Err(Unusable::WrongProjectile);
    }
    Ok(root.cast())
}

/// A body with the shapes and settings of `scene`, and none of its scripts, signals or children.
/// So no fuse is lit, and no sound played, by aiming.
pub fn stand_in<D: Dimension>(
    scene: &Gd<PackedScene>,
    host: &Gd<Node>,
) -> Result<ShotBody<D>, Unusable> {
    let object = instantiate::<D>(scene)?;
    let root = object.clone().upcast::<Node>();
    let is_mover = |child: Gd<Node>| child.is_class("Mover2D");
    let traits = ProjectileTraits {
        is_area: D::as_area(&root).is_some(),
        is_driven: root.has_method("_integrate_forces")
            || root.get_children().iter_shared().any(is_mover),
    };
    let body = D::bare_copy(object);
    ShotBody::standing_for(Original::Projectile(traits), body, host)
}

/// Adds a copy of `scene` to the level, just where and as its `stand_in` is.
pub fn spawn<D: Dimension>(
    scene: &Gd<PackedScene>,
    stand_in: &ShotBody<D>,
    parent: Option<Gd<Node>>,
) -> Result<ShotBody<D>, Unusable> {
    stand_in.check()?;
    drop(stand_in.enter(stand_in.space()?));
    let (pose, host) = (D::pose_of(stand_in), stand_in.host.clone());
    let mut parent = parent.unwrap_or_else(|| level_of::<D>(&host));
    let object = instantiate::<D>(scene)?;
    let root = object.clone().upcast::<Node>();
    D::prepare_projectile(&object, stand_in, &parent);
    parent.add_child(&root);
    if !(root.is_instance_valid() && stand_in.exists()) {
        return Err(Unusable::Missing);
    }
    // The engine has said why.
    if !root.is_inside_tree() {
        root.free();
        return Err(Unusable::OutsideWorld);
    }
    let ball = ShotBody::of(root, &host)?;
    D::copy_throwers(&ball, stand_in);
    // Exactly, whatever rounding the parent's transform has brought.
    D::set_pose(&ball, pose);
    Ok(ball)
}

/// The top of the 2D or 3D branch that `node` is in, unless that is the thrower itself.
fn level_of<D: Dimension>(node: &Gd<Node>) -> Gd<Node> {
    let branch = std::iter::successors(Some(node.clone()), |node| node.get_parent());
    let top = branch.take_while(Gd::is_dynamic_class_of::<D::Node>).last();
    let top = top.unwrap_or_else(|| node.clone());
    let is_thrower = top == *node || top.is_dynamic_class_of::<D::Object>();
    top.get_parent().filter(|_| is_thrower).unwrap_or(top)
}

//! What each object of the physics server is. That never changes, and a cast costs as much as
//! reading a shape, so it is asked once.

use godot::classes::{AnimatableBody2D, PhysicsBody2D, PhysicsServer2D, RigidBody2D, StaticBody2D};
use godot::prelude::*;

use crate::runtime::convert::id_of;

pub enum ObjectKind {
    Rigid(Gd<RigidBody2D>),
    Static,
    Platform,
    Character,
    Area,
    /// A body with no node of its own, such as a tile map's quadrant, and what owns it.
    Bare(Option<Gd<Object>>),
}

pub struct ObjectIdentity {
    /// Core's id for it.
    pub id: u64,
    pub kind: ObjectKind,
    /// Its own node, if it is a body that has one.
    pub node: Option<Gd<PhysicsBody2D>>,
}

impl ObjectIdentity {
    /// From the `rid` and `collider` of a query's result.
    pub fn of(rid: Rid, collider: Option<Gd<Object>>) -> Self {
        let id = collider
            .as_ref()
            .map_or(0, |object| id_of(object.instance_id()));
        let collider = collider.map(Gd::try_cast::<PhysicsBody2D>);
        let node = collider
            .as_ref()
            .and_then(|cast| cast.as_ref().ok())
            .cloned();
        let kind = match collider {
            Some(Ok(body)) => match body.try_cast::<RigidBody2D>() {
                Ok(rigid) => ObjectKind::Rigid(rigid),
                Err(body) if !body.is_dynamic_class_of::<StaticBody2D>() => ObjectKind::Character,
                Err(body) if body.is_dynamic_class_of::<AnimatableBody2D>() => ObjectKind::Platform,
                Err(_) => ObjectKind::Static,
            },
            // This is the one question that the server answers for any RID without an error.
            _ if PhysicsServer2D::singleton()
                .body_get_direct_state(rid)
                .is_none() =>
            {
                ObjectKind::Area
            }
            // Holding on to a counted owner would keep it alive.
            Some(Err(owner)) => {
                ObjectKind::Bare(Some(owner).filter(Gd::is_dynamic_class_of::<Node>))
            }
            None => ObjectKind::Bare(None),
        };
        Self { id, kind, node }
    }
}

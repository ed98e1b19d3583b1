//! What each object of the physics server is. That never changes, and a cast costs as much as
//! reading a shape, so it is asked once.

use godot::classes::{AnimatableBody2D, PhysicsBody2D, PhysicsServer2D, RigidBody2D, StaticBody2D};
use godot::prelude::*;

use crate::predictor::bodies::id_of;

pub enum Kind {
    Rigid(Gd<RigidBody2D>),
    Static(Gd<PhysicsBody2D>),
    Platform(Gd<PhysicsBody2D>),
    Character(Gd<PhysicsBody2D>),
    Area,
    /// A body with no node of its own, such as a tile map's quadrant, and what owns it.
    Bare(Option<Gd<Object>>),
}

pub struct Identity {
    /// Core's id for it.
    pub id: u64,
    pub kind: Kind,
}

impl Identity {
    /// From the `rid` and `collider` of a query's result.
    pub fn of(rid: Rid, collider: Option<Gd<Object>>) -> Self {
        let id = collider
            .as_ref()
            .map_or(0, |object| id_of(object.instance_id()));
        let kind = match collider.map(Gd::try_cast::<PhysicsBody2D>) {
            Some(Ok(body)) => match body.try_cast::<RigidBody2D>() {
                Ok(rigid) => Kind::Rigid(rigid),
                Err(body) if !body.is_dynamic_class_of::<StaticBody2D>() => Kind::Character(body),
                Err(body) if body.is_dynamic_class_of::<AnimatableBody2D>() => Kind::Platform(body),
                Err(body) => Kind::Static(body),
            },
            // This is the one question that the server answers for any RID without an error.
            _ if PhysicsServer2D::singleton()
                .body_get_direct_state(rid)
                .is_none() =>
            {
                Kind::Area
            }
            // Holding on to a counted owner would keep it alive.
            Some(Err(owner)) => Kind::Bare(Some(owner).filter(Gd::is_dynamic_class_of::<Node>)),
            None => Kind::Bare(None),
        };
        Self { id, kind }
    }

    pub fn node(&mut self) -> Option<&mut PhysicsBody2D> {
        match &mut self.kind {
            Kind::Rigid(body) => Some(body.upcast_mut()),
            Kind::Static(body) | Kind::Platform(body) | Kind::Character(body) => Some(body),
            Kind::Area | Kind::Bare(_) => None,
        }
    }
}

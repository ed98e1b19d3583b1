//! A body that can be shot.

use godot::prelude::*;

use super::dimension::Dimension;
use super::physics::Unusable;

pub enum BodyKind<D: Dimension> {
    Rigid(Gd<D::Rigid>),
    Character(Gd<D::Character>),
}

pub struct ShotBody<D: Dimension> {
    pub body: Gd<D::Body>,
    pub rid: Rid,
    pub kind: BodyKind<D>,
}

impl<D: Dimension> ShotBody<D> {
    pub fn of(node: Gd<Node>) -> Result<Self, Unusable> {
        let body = node.clone().try_cast().map_err(|_| Unusable::WrongKind)?;
        let character = |node: Gd<Node>| node.try_cast().map(BodyKind::Character);
        let kind = node.try_cast().map(BodyKind::Rigid).or_else(character);
        Ok(Self {
            rid: D::rid_of(&body),
            body,
            kind: kind.map_err(|_| Unusable::WrongKind)?,
        })
    }

    pub fn id(&self) -> InstanceId {
        self.body.instance_id_unchecked()
    }

    pub fn rigid(&self) -> Option<&Gd<D::Rigid>> {
        match &self.kind {
            BodyKind::Rigid(body) => Some(body),
            BodyKind::Character(_) => None,
        }
    }

    pub fn node(&self) -> Gd<D::Node> {
        self.body.clone().upcast()
    }

    /// The physics space that it is in.
    pub fn space(&self) -> Result<Rid, Unusable> {
        let space = Some(D::space_of(self.rid)).filter(Rid::is_valid);
        space.ok_or(Unusable::OutsideWorld)
    }

    /// Whether it has a shape, and is in the physics world.
    pub fn check(&self) -> Result<(), Unusable> {
        if !D::has_shape(self) {
            return Err(Unusable::Shapeless);
        }
        self.space().map(|_| ())
    }
}

//! A body that can be shot.

use std::marker::PhantomData;

use godot::prelude::*;

use super::dimension::Dimension;
use super::physics::Unusable;
use super::stand_in::StandIn;

pub enum BodyKind<D: Dimension> {
    Rigid(Gd<D::Rigid>),
    Character(Gd<D::Character>),
}

/// What a hidden body is predicted in place of.
pub enum Original<D: Dimension> {
    /// An area, which the engine can't sweep.
    Area(Gd<D::Object>),
    /// A scene that has yet to be spawned.
    Projectile(ProjectileTraits),
}

/// What a projectile's stand-in lacks of it.
#[derive(Clone, Copy)]
pub struct ProjectileTraits {
    pub is_area: bool,
    /// Whether a script or a mover takes part in each step of a rigid one.
    pub is_driven: bool,
}

pub struct ShotBody<D: Dimension> {
    /// What the physics server is asked about.
    pub body: Gd<D::Body>,
    pub rid: Rid,
    pub kind: BodyKind<D>,
    /// Set if `body` is a stand-in.
    pub stands_for: Option<(Original<D>, StandIn)>,
    /// The predictor, which holds any stand-in.
    pub host: Gd<Node>,
}

/// Keeps a stand-in in a physics space. Between uses it is in none, so nothing can meet it.
pub struct InSpace<D: Dimension>(Rid, PhantomData<D>);

impl<D: Dimension> InSpace<D> {
    pub fn new(body: Rid, space: Rid) -> Self {
        D::set_space(body, space);
        Self(body, PhantomData)
    }
}

impl<D: Dimension> Drop for InSpace<D> {
    fn drop(&mut self) {
        D::set_space(self.0, Rid::Invalid);
    }
}

impl<D: Dimension> ShotBody<D> {
    /// A rigid body, a character body or an area, as shot by the predictor `host`.
    pub fn of(node: Gd<Node>, host: &Gd<Node>) -> Result<Self, Unusable> {
        match D::as_area(&node) {
            Some(area) => Self::standing_for(Original::Area(area), D::new_character(), host),
            None => Self::of_body(node, host),
        }
    }

    /// Hides `body` under `host`.
    pub fn standing_for(
        original: Original<D>,
        body: Gd<D::Body>,
        host: &Gd<Node>,
    ) -> Result<Self, Unusable> {
        let stand_in = StandIn::attach::<D>(body.clone(), host)?;
        Ok(Self {
            stands_for: Some((original, stand_in)),
            ..Self::of_body(body.upcast(), host)?
        })
    }

    fn of_body(node: Gd<Node>, host: &Gd<Node>) -> Result<Self, Unusable> {
        let body = node.clone().try_cast().map_err(|_| Unusable::WrongKind)?;
        let character = |node: Gd<Node>| node.try_cast().map(BodyKind::Character);
        let kind = node.try_cast().map(BodyKind::Rigid).or_else(character);
        Ok(Self {
            rid: D::rid_of(&body),
            body,
            kind: kind.map_err(|_| Unusable::WrongKind)?,
            stands_for: None,
            host: host.clone(),
        })
    }

    /// The area that is shot, if it is one.
    pub fn area(&self) -> Option<&Gd<D::Object>> {
        match &self.stands_for {
            Some((Original::Area(area), _)) => Some(area),
            _ => None,
        }
    }

    pub fn projectile(&self) -> Option<ProjectileTraits> {
        match self.stands_for {
            Some((Original::Projectile(traits), _)) => Some(traits),
            _ => None,
        }
    }

    /// Whether it is an area, or will be one.
    pub fn is_area(&self) -> bool {
        self.area().is_some() || self.projectile().is_some_and(|traits| traits.is_area)
    }

    /// The id of [`Self::node`].
    pub fn id(&self) -> InstanceId {
        (self.area()).map_or(self.body.instance_id_unchecked(), Gd::instance_id_unchecked)
    }

    /// Whether neither it nor its stand-in has been freed.
    pub fn exists(&self) -> bool {
        self.body.is_instance_valid() && self.area().is_none_or(Gd::is_instance_valid)
    }

    pub fn rigid(&self) -> Option<&Gd<D::Rigid>> {
        match &self.kind {
            BodyKind::Rigid(body) => Some(body),
            BodyKind::Character(_) => None,
        }
    }

    /// The node that flies.
    pub fn node(&self) -> Gd<D::Node> {
        match self.area() {
            Some(area) => area.clone().upcast(),
            None => self.body.clone().upcast(),
        }
    }

    /// The physics space that it is shot in.
    pub fn space(&self) -> Result<Rid, Unusable> {
        let space = match &self.stands_for {
            None => D::space_of(self.rid),
            Some(_) if !self.host.is_inside_tree() => Rid::Invalid,
            Some((Original::Area(area), _)) => D::space_of_area(area),
            Some((Original::Projectile(_), _)) => D::space_of_world(&self.node()),
        };
        Some(space)
            .filter(Rid::is_valid)
            .ok_or(Unusable::OutsideWorld)
    }

    /// Brings any stand-in up to date, and has it in `space` until the result is dropped.
    pub fn enter(&self, space: Rid) -> Option<InSpace<D>> {
        let (original, _) = self.stands_for.as_ref()?;
        match original {
            Original::Area(area) => D::imitate_area(&self.body, area, space),
            Original::Projectile(_) => D::move_to_muzzle(self, space),
        }
        Some(InSpace::new(self.rid, space))
    }

    /// Whether it has a shape, and is in the physics world.
    pub fn check(&self) -> Result<(), Unusable> {
        if !D::has_shape(self) {
            return Err(Unusable::Shapeless);
        }
        self.space().map(|_| ())
    }
}

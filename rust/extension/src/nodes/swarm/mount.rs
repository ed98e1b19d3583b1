//! What an emitter is mounted on, which decides what its shots fly through and when it stops.

use arcade_motion_core::swarm::Shooter;
use godot::classes::{Area2D, CharacterBody2D, CollisionObject2D, RigidBody2D, StaticBody2D};

use crate::nodes::enemy::{self, EnemyOrbital, EnemyWave};
use crate::nodes::formation::{self, Formation2D};
use crate::runtime::prelude::*;
use crate::scene::key;
use crate::scene::owner::{EnemyClass, FormationClass, ancestors, is_enemy, is_formation};
use crate::scene::shapes::shapes_of;

#[godot_dyn]
impl EnemyClass for EnemyWave {}
#[godot_dyn]
impl EnemyClass for EnemyOrbital {}
#[godot_dyn]
impl FormationClass for Formation2D {}

/// A node with more children is a level or a list, and a larger shape, in pixels, is scenery.
const MOST_PARTS: i32 = 32;
const LARGEST_HURTBOX: f32 = 512.0;
/// From a gun up to the root of its turret, through pivots and markers.
const MOST_LEVELS: usize = 4;
/// Pixels that a gun may stick out of the area beside it.
const LONGEST_BARREL: f32 = 32.0;

#[derive(Default)]
pub struct Mount {
    pub friendly_fire: bool,
    /// Without friendly fire, and with it.
    shooters: [Shooter; 2],
    /// The enemies and formations above the emitter, from the nearest.
    units: Vec<NodeRef<Node>>,
    /// Of the outermost formation, when it was last searched for enemies.
    child_count: i32,
    has_checked_siblings: bool,
}

impl Mount {
    /// For an emitter that has entered the tree. Its ancestors stay the same until it leaves.
    pub fn find(&mut self, emitter: &Node) {
        *self = Self {
            friendly_fire: self.friendly_fire,
            ..Self::default()
        };
        let (mut shooter, mut is_on_enemy, mut formation) = (Shooter::default(), false, None);
        let mut is_on_free_body = false;
        for ancestor in ancestors(emitter) {
            let (id, is_enemy) = (key(&ancestor), is_enemy(&ancestor));
            let is_free_body = ancestor.is_dynamic_class_of::<CharacterBody2D>()
                || ancestor.is_dynamic_class_of::<RigidBody2D>();
            // What stops the body that carries the gun stops its shots.
            let is_wall = is_on_free_body && ancestor.is_dynamic_class_of::<StaticBody2D>();
            if ancestor.is_dynamic_class_of::<CollisionObject2D>() && !is_wall {
                // Further up, an area or a static body is more likely a room with the target in it.
                if is_enemy || is_free_body || shooter.carriers.is_empty() {
                    shooter.hosts.push(id);
                }
                shooter.carriers.push(id);
            }
            is_on_free_body |= is_free_body;
            is_on_enemy |= is_enemy;
            if is_enemy || is_formation(&ancestor) {
                formation = if is_enemy { formation } else { Some(id) };
                self.units.push(NodeRef::new(Some(ancestor)));
            }
        }
        let careful = Shooter {
            spares_enemies: is_on_enemy,
            formation,
            ..shooter.clone()
        };
        self.shooters = [careful, shooter];
    }

    /// Looks at what may be added after the emitter: a hurtbox beside it, and a formation's
    /// members. For the main thread.
    pub fn update(&mut self, emitter: &Gd<Node2D>, target: Option<&Gd<Node2D>>) {
        let is_unchecked = !std::mem::replace(&mut self.has_checked_siblings, true);
        if is_unchecked && self.shooter().carriers.is_empty() {
            let mut beside = colliders_beside(emitter);
            beside.retain(|&id| Some(id) != target.map(key));
            for shooter in &mut self.shooters {
                (shooter.carriers, shooter.hosts) = (beside.clone(), beside.clone());
            }
        }
        let careful = &mut self.shooters[0];
        if !careful.spares_enemies
            && let Some(formation) = self.units.last().and_then(NodeRef::get)
        {
            let count = formation.get_child_count();
            let has_grown = std::mem::replace(&mut self.child_count, count) < count;
            careful.spares_enemies = has_grown && has_enemies(formation);
        }
    }

    pub fn shooter(&self) -> &Shooter {
        &self.shooters[usize::from(self.friendly_fire)]
    }

    /// Whether it is on an enemy or a formation that is dead, or is waiting for the screen.
    pub fn is_dead(&self) -> bool {
        self.units.iter().filter_map(NodeRef::get).any(|node| {
            let holds_fire = |enemy: Shared<enemy::Enemy>| enemy.borrow().holds_fire();
            enemy::state_of(node).is_some_and(holds_fire) || formation::holds_fire(node)
        })
    }
}

fn has_enemies(formation: &Gd<Node>) -> bool {
    (formation.get_children().iter_shared())
        .any(|child| is_enemy(&child) || is_formation(&child) && has_enemies(&child))
}

/// The ids of the colliders that make one thing with a gun that has no body or area above it, as
/// the hurtbox of a turret with a plain `Node2D` for its root does.
fn colliders_beside(gun: &Gd<Node2D>) -> Vec<u64> {
    let mut gun_position = gun.get_position();
    let parents = ancestors(gun.upcast_ref()).map_while(|node| node.try_cast::<Node2D>().ok());
    for parent in parents.take(MOST_LEVELS) {
        let mut found = Vec::new();
        for child in children(&parent) {
            // A hurtbox is often put under the sprite, so that it flips with it.
            let nested =
                children(&child).map(|node| (child.get_transform() * node.get_transform(), node));
            let parts = nested.chain([(child.get_transform(), child.clone())]);
            let colliders =
                parts.filter(|(transform, node)| holds_gun(node, *transform, gun_position));
            found.extend(colliders.map(|(_, node)| key(&node)));
        }
        if !found.is_empty() {
            return found;
        }
        gun_position = parent.get_transform() * gun_position;
    }
    Vec::new()
}

/// None, if there are too many to be the parts of one thing.
fn children(parent: &Gd<Node2D>) -> impl Iterator<Item = Gd<Node2D>> {
    let count = parent.get_child_count();
    let indices = 0..if count <= MOST_PARTS { count } else { 0 };
    indices.filter_map(|index| parent.get_child(index)?.try_cast().ok())
}

/// Whether a node is a collider that lies over the origin and over a gun, when it is at `transform`.
fn holds_gun(node: &Gd<Node2D>, transform: Transform2D, gun: Vector2) -> bool {
    let is_area = node.is_dynamic_class_of::<Area2D>();
    if !is_area && !node.is_dynamic_class_of::<StaticBody2D>() {
        return false;
    }
    let object = &node.clone().cast::<CollisionObject2D>();
    let owners = object.get_shape_owners();
    let rects = owners.as_slice().iter().flat_map(|&owner| {
        let transform = transform * object.shape_owner_get_transform(owner as u32);
        shapes_of(object, owner as u32).map(move |shape| transform * shape.get_rect())
    });
    rects.reduce(Rect2::merge).is_some_and(|rect| {
        let size = rect.size.glam();
        let barrel = LONGEST_BARREL.min(size.min_element()) * f32::from(is_area);
        size.max_element() <= LARGEST_HURTBOX
            && rect.grow(1.0).contains_point(Vector2::ZERO)
            && rect.grow(barrel).contains_point(gun)
    })
}

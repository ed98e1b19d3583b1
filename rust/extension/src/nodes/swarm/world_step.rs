//! One step of a swarm among the scene's colliders.

use arcade_motion_core::collision::{ColliderFilter, WorldObstacles, WorldView};
use arcade_motion_core::swarm::{Environment, MemberHit, SpawnError, Swarm};

use super::signals::Contacts;
use crate::scene::world::SceneWorld;

/// A step in which members hit what passes `filter`, and steer round all that is solid but their
/// targets.
pub struct WorldStep<'a> {
    pub delta: f64,
    pub environment: Environment<'a>,
    pub filter: ColliderFilter,
    /// The swarm took a step in the pass before this one too.
    pub is_consecutive: bool,
    pub is_target: &'a (dyn Fn(u64) -> bool + Sync),
}

impl WorldStep<'_> {
    /// Returns why a member's volley was refused, if any was.
    pub fn take(
        self,
        swarm: &mut Swarm,
        world: &mut SceneWorld,
        contacts: &mut Contacts,
    ) -> Option<SpawnError> {
        let (avoided, lookout) = avoidance(swarm);
        if world.has_tiles(self.filter.mask | avoided) {
            let mut areas = Vec::new();
            swarm.reach(
                self.delta,
                |at| world.are_sparse_among_tiles(at),
                &mut areas,
            );
            for area in areas {
                world.load_tiles(area.grown(lookout));
            }
        }
        let collision = &mut world.collision;
        let wanted = [
            (self.filter, swarm.sweep_hint()),
            (
                ColliderFilter::obstacles(avoided),
                WorldObstacles::sweep_hint(lookout, swarm.members.len()),
            ),
        ];
        let [colliders, view] = wanted
            .map(|(filter, hint)| (filter.mask != 0).then(|| collision.prepare(filter, hint)))
            .map(|id| id.map_or_else(WorldView::default, |id| collision.view(id)));
        let obstacles = &WorldObstacles {
            view,
            is_ignored: self.is_target,
        };
        // Other swarms may have kept the world going while this one was held.
        let colliders = if self.is_consecutive {
            colliders
        } else {
            colliders.without_movement()
        };
        let environment = Environment {
            obstacles,
            colliders,
            ..self.environment
        };
        let events = swarm.step(self.delta, &environment);
        let with_collider = |hit: &MemberHit| (*hit, world.owner_variant(hit.owner));
        contacts.hits.extend(events.hits.iter().map(with_collider));
        (contacts.grazes).extend(events.grazes.iter().map(with_collider));
        events.refusal
    }
}

/// The physics layers that a swarm's motions steer round, and how far ahead they look.
pub fn avoidance(swarm: &Swarm) -> (u32, f32) {
    swarm
        .motions()
        .fold((0, 0.0), |(mask, lookout), (_, program)| {
            (
                mask | program.obstacle_mask(),
                program.lookout().max(lookout),
            )
        })
}

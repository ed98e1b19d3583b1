//! What a mover's `MotionAvoid` steers round.

use arcade_motion_core::collision::{ColliderFilter, WorldObstacles};
use arcade_motion_core::math::Aabb;
use arcade_motion_core::motion::{Agent, Member, NoObstacles, Program, Step};

use crate::runtime::convert::id_of;
use crate::runtime::prelude::*;
use crate::scene::avoiders::Goal;
use crate::scene::world::{SceneWorld, WorldUse, with_world};

/// Pixels a second that steering or an offset may take a mover beyond its own velocity.
const SLACK: f32 = 4000.0;

/// One step of a mover's motion, in which the moved node, its target and the bodies that avoid
/// their way to the same target are not in the way.
pub struct MoverStep<'a> {
    pub program: &'a Program,
    pub agent: &'a mut Agent,
    pub dt: f64,
    pub moved: &'a Gd<Node2D>,
    pub target: Option<InstanceId>,
}

impl MoverStep<'_> {
    /// Among the obstacles of the node's world. With no `frame` there are none.
    #[inline]
    pub fn take(mut self, frame: Option<&Frame>) -> Step {
        let (moved, mask) = (self.moved, self.program.obstacle_mask());
        let step = frame.filter(|_| mask != 0).and_then(|frame| {
            with_world(moved, frame, WorldUse::Avoiding, mask, |world| {
                self.take_in(world)
            })
        });
        step.unwrap_or_else(|| self.agent.step(self.program, self.dt, &NoObstacles))
    }

    #[inline(never)]
    pub fn take_in(&mut self, world: &mut SceneWorld) -> Step {
        let (mask, lookout) = (self.program.obstacle_mask(), self.program.lookout());
        if world.has_tiles(mask) {
            let Member {
                position, velocity, ..
            } = self.agent.member;
            let way = (velocity.length() + SLACK) * self.dt as f32;
            world.load_tiles(Aabb::between(position, position).grown(lookout + way));
        }
        let moved = id_of(self.moved.instance_id_unchecked());
        let point = self.agent.member.target.map(|target| target.position);
        let goal = self.target.map(Goal::Node).or(point.map(Goal::Point));
        if let Some(goal) = goal.filter(|_| world.has_collider(moved)) {
            world.avoiders.set_goal(moved, goal);
        }
        let (ignored, avoiders) = ([Some(moved), self.target.map(id_of)], &world.avoiders);
        let hint = WorldObstacles::sweep_hint(lookout, 1);
        let obstacles = WorldObstacles {
            view: world
                .collision
                .prepare_view(ColliderFilter::obstacles(mask), hint),
            is_ignored: &|owner| {
                ignored.contains(&Some(owner)) || goal.is_some() && avoiders.goal_of(owner) == goal
            },
        };
        self.agent.step(self.program, self.dt, &obstacles)
    }
}

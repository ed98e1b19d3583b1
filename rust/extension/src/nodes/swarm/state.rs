//! A swarm's tick: read the scene, step core, send the hits. It is drawn later, once a frame.

use arcade_motion_core::collision::{ColliderFilter, WorldObstacles, WorldView};
use arcade_motion_core::swarm::{Environment, MemberHit, MemberId, Swarm};
use godot::classes::{Area2D, Engine, RenderingServer};

use super::renderer::{Renderer, SpriteSettings};
use super::targets::Targets;
use crate::nodes::enemy;
use crate::resources::{Change, MotionRef};
use crate::runtime::prelude::*;
use crate::runtime::ticker::LastPass;
use crate::scene::subscription::Subscription;
use crate::scene::world::{SceneWorld, WorldUse, is_physics_threaded, with_world};

pub struct SwarmState {
    pub swarm: Swarm,
    pub sprite: SpriteSettings,
    pub lifetime: f32,
    pub bounds: Rect2,
    pub collision_mask: u32,
    pub damage: u32,
    pub teleport_distance: f32,
    pub motion: MotionRef,
    pub targets: Targets,
    /// While it is in the tree.
    renderer: Option<(Renderer, Subscription)>,
    last_pass: LastPass,
    /// Making a name takes as long as sending a hit does.
    hit_signal: StringName,
    /// The physics frame in which it last moved, if that was interpolated.
    interpolated_frame: Option<u64>,
}

impl Default for SwarmState {
    fn default() -> Self {
        Self {
            swarm: Swarm::default(),
            sprite: SpriteSettings::default(),
            lifetime: 0.0,
            bounds: Rect2::default(),
            collision_mask: 1,
            damage: 1,
            teleport_distance: 512.0,
            motion: MotionRef::default(),
            targets: Targets::default(),
            renderer: None,
            last_pass: LastPass::default(),
            hit_signal: "hit".into(),
            interpolated_frame: None,
        }
    }
}

impl Ticked for SwarmState {
    type Node = Node2D;
    const PHASE: Phase = Phase::Swarms;

    fn entered(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        this.schedule()
            .set_moves_physics_body(is_physics_threaded());
        // Scripts run after the tick, and what they spawn or remove must show in the same frame.
        let (state, drawn) = (this.clone(), node.clone());
        let draw = Callable::from_fn("draw_swarm", move |_| Self::draw(&state, &drawn));
        let before_drawing =
            Signal::from_object_signal(&RenderingServer::singleton(), "frame_pre_draw");
        this.borrow_mut().renderer =
            Some((Renderer::new(node), Subscription::new(before_drawing, draw)));
    }

    fn exiting(this: &Shared<Self>) {
        let mut state = this.borrow_mut();
        state.renderer = None;
        state.targets.look_away();
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        let mut hits = Vec::new();
        let target_lost = this.borrow_mut().step(node, frame, &mut hits);
        if !hits.is_empty() {
            send_hits(this, node, hits);
        }
        if target_lost && this.schedule().is_in_tree() {
            node.emit_signal("target_lost", &[]);
        }
    }
}

impl SwarmState {
    pub fn set_targets(&mut self, ids: &[i64], node: Option<Gd<Node2D>>) {
        let (number, members) = (self.targets.number_of(node), &mut self.swarm.members);
        for &id in ids {
            if let Some(index) = members.index(MemberId(id)) {
                members.set_target(index, number);
            }
        }
    }

    /// Returns whether a target was lost.
    fn step(
        &mut self,
        node: &Gd<Node2D>,
        frame: &Frame,
        hits: &mut Vec<(MemberHit, Variant)>,
    ) -> bool {
        if self.swarm.is_idle() || frame.delta == 0.0 {
            self.interpolated_frame = None;
            self.targets.look_away();
            self.swarm.skip_step();
            return false;
        }
        let is_consecutive = self.last_pass.is_followed_by(frame);
        if !is_consecutive {
            self.targets.forget_movement();
        }
        let interpolated =
            frame.is_physics && frame.is_interpolated && node.is_physics_interpolated();
        self.swarm.settings.interpolated = interpolated;
        self.interpolated_frame = interpolated.then(|| Engine::singleton().get_physics_frames());
        if let Some((renderer, _)) = &mut self.renderer {
            renderer.request_redraw();
        }
        let (program, change) = self.motion.refresh(Some(frame.number));
        if change == Change::Restart {
            self.swarm.restart_motion();
        }
        let lost = self
            .targets
            .observe(&self.swarm.members, frame.delta as f32);

        let environment = Environment {
            targets: &self.targets.current,
            ..Environment::new(program)
        };
        let mask = self.collision_mask | program.obstacle_mask();
        if mask == 0 {
            self.swarm.step(frame.delta, &environment);
            return lost;
        }
        let filter = ColliderFilter {
            mask: self.collision_mask,
            areas: true,
            teleport_distance: self.teleport_distance,
        };
        let is_target = |owner| self.targets.includes(owner);
        with_world(node, frame, WorldUse::Hitting, mask, |world| {
            let found = step_in_world(
                &mut self.swarm,
                frame.delta,
                environment,
                world,
                filter,
                is_consecutive,
                &is_target,
            );
            hits.extend(
                found
                    .iter()
                    .map(|hit| (*hit, world.owner_variant(hit.owner))),
            );
        });
        lost
    }

    /// The engine may log errors in the user's shader, so the state stays readable meanwhile.
    fn draw(this: &Shared<Self>, node: &Gd<Node2D>) {
        if !(node.is_instance_valid() && node.is_visible_in_tree()) {
            return;
        }
        let Some((mut renderer, subscription)) = this.borrow_mut().renderer.take() else {
            return;
        };
        let state = this.borrow();
        let lag = state.interpolated_frame.map_or(0.0, |frame| {
            let engine = Engine::singleton();
            // One that is paused has nothing more to show.
            let is_moving = frame == engine.get_physics_frames();
            f32::from(is_moving) * (1.0 - engine.get_physics_interpolation_fraction() as f32)
        });
        renderer.draw(&state.swarm, &state.sprite, lag);
        drop(state);
        this.borrow_mut().renderer = Some((renderer, subscription));
    }
}

/// Steps a swarm that hits what passes `filter`, and steers round all that is solid but its targets.
fn step_in_world<'a>(
    swarm: &'a mut Swarm,
    delta: f64,
    environment: Environment,
    world: &mut SceneWorld,
    filter: ColliderFilter,
    is_consecutive: bool,
    is_target: &dyn Fn(u64) -> bool,
) -> &'a [MemberHit] {
    let (avoided, lookout) = (
        environment.program.obstacle_mask(),
        environment.program.lookout(),
    );
    if world.has_tiles(filter.mask | avoided) {
        let one_each = world.are_sparse_among_tiles(swarm.members.positions());
        swarm.reach(delta, environment.program, one_each, |area| {
            world.load_tiles(area.grown(lookout))
        });
    }
    let collision = &mut world.collision;
    let wanted = [
        (filter, swarm.sweep_hint()),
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
        is_ignored: is_target,
    };
    // Other swarms may have kept the world going while this one was held.
    let colliders = if is_consecutive {
        colliders
    } else {
        colliders.without_movement()
    };
    let environment = Environment {
        obstacles,
        colliders,
        ..environment
    };
    swarm.step(delta, &environment).hits
}

fn send_hits(this: &Shared<SwarmState>, node: &mut Gd<Node2D>, hits: Vec<(MemberHit, Variant)>) {
    let signal = this.borrow().hit_signal.clone();
    for (hit, collider) in hits {
        // Any handler may have removed the member, the collider or the swarm.
        if !this.schedule().is_in_tree() {
            return;
        }
        let is_freed = !InstanceId::from_i64(hit.owner as i64).lookup_validity();
        let state = this.borrow();
        if is_freed || !state.swarm.knows(hit.id) {
            continue;
        }
        let damage = state.damage;
        drop(state);
        if hit.is_enemy
            && damage > 0
            && let Ok(mut area) = collider.try_to::<Gd<Area2D>>()
            && let Some(enemy) = enemy::state_of(&area.clone().upcast())
        {
            enemy::take_damage(&enemy, &mut area, damage);
            if !(area.is_instance_valid() && this.schedule().is_in_tree()) {
                continue;
            }
        }
        let [position, normal] =
            [hit.position, hit.normal].map(|vector| vector.engine().to_variant());
        node.emit_signal(
            &signal,
            &[hit.id.0.to_variant(), collider, position, normal],
        );
    }
}

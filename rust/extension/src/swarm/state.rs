//! A swarm's tick: read the scene, step core, send the hits. It is drawn later, once a frame.

use arcade_motion_core::collision::{Colliders, Reach, Scenery, Touch};
use arcade_motion_core::motion::{Leaf, NoObstacles};
use arcade_motion_core::swarm::{Hit, MemberId, Swarm, World};
use godot::classes::{Engine, ProjectSettings, RenderingServer};

use super::renderer::{Renderer, Style};
use super::targets::Targets;
use crate::enemy;
use crate::motions::{Change, MotionRef};
use crate::scene::watcher::{Filter, Subscription, Survey, Watcher};
use crate::support::prelude::*;

pub struct SwarmState {
    pub swarm: Swarm,
    pub style: Style,
    pub lifetime: f32,
    pub bounds: Rect2,
    pub collision_mask: u32,
    pub damage: u32,
    pub teleport_distance: f32,
    pub motion: MotionRef,
    pub targets: Targets,
    /// What members hit, and what they avoid: from when there is need until it leaves the tree.
    watchers: [Option<Watcher>; 2],
    /// While it is in the tree.
    renderer: Option<(Renderer, Subscription)>,
    ticks: u64,
    /// The physics frame in which it last moved, if that was interpolated.
    interpolated_frame: Option<u64>,
    /// Each hit, and whether its member outlived the tick.
    outbox: Vec<(Hit, bool)>,
}

impl Default for SwarmState {
    fn default() -> Self {
        Self {
            swarm: Swarm::default(),
            style: Style::default(),
            lifetime: 0.0,
            bounds: Rect2::default(),
            collision_mask: 1,
            damage: 1,
            teleport_distance: 512.0,
            motion: MotionRef::default(),
            targets: Targets::default(),
            watchers: [None, None],
            renderer: None,
            ticks: 0,
            interpolated_frame: None,
            outbox: Vec::new(),
        }
    }
}

impl Ticked for SwarmState {
    type Node = Node2D;
    const PHASE: Phase = Phase::Swarms;

    fn entered(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        // Physics that has a thread of its own answers queries only in its ticks.
        let threaded =
            ProjectSettings::singleton().get_setting("physics/2d/run_on_separate_thread");
        this.schedule()
            .set_moves_physics_body(threaded.booleanize());
        // Scripts run after the tick, and what they spawn or remove must show in the same frame.
        let (state, drawn) = (this.clone(), node.clone());
        let draw = Callable::from_fn("draw_swarm", move |_| state.borrow_mut().draw(&drawn));
        let before_drawing =
            Signal::from_object_signal(&RenderingServer::singleton(), "frame_pre_draw");
        this.borrow_mut().renderer =
            Some((Renderer::new(node), Subscription::new(before_drawing, draw)));
    }

    fn exiting(this: &Shared<Self>) {
        let mut state = this.borrow_mut();
        (state.renderer, state.watchers) = (None, [None, None]);
        state.targets.look_away();
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        let mut state = this.borrow_mut();
        let target_lost = state.step(node, frame);
        let mut outbox = std::mem::take(&mut state.outbox);
        drop(state);
        if !outbox.is_empty() {
            send_hits(this, node, &outbox);
            outbox.clear();
        }
        this.borrow_mut().outbox = outbox;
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
    fn step(&mut self, node: &Gd<Node2D>, frame: &Frame) -> bool {
        self.ticks += 1;
        if self.swarm.is_idle() || frame.delta == 0.0 {
            self.interpolated_frame = None;
            self.targets.look_away();
            self.watchers
                .iter_mut()
                .flatten()
                .for_each(Watcher::read_news);
            return false;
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

        let lookout = program.leaves().fold(0.0_f32, |furthest, leaf| match leaf {
            Leaf::Avoid(avoid) => furthest.max(avoid.look_ahead + avoid.radius),
            _ => furthest,
        });
        let filters = [
            (self.collision_mask, true),
            (program.obstacle_mask(), false),
        ];
        for (watcher, (mask, areas)) in self.watchers.iter_mut().zip(filters) {
            if mask == 0 {
                *watcher = None;
                continue;
            }
            let space = node
                .get_world_2d()
                .map_or(Rid::Invalid, |world| world.get_space());
            let survey = Survey {
                filter: Filter { space, mask, areas },
                // In a hitch everything moves further.
                longest_sweep: self.teleport_distance * (frame.delta as f32 * 30.0).max(1.0),
                tick: self.ticks,
            };
            let watcher = watcher.get_or_insert_with(|| Watcher::new(&node.get_tree()));
            watcher.update(survey, || self.swarm.reach(frame.delta).grown(lookout));
        }

        let [hittable, avoided] = &mut self.watchers;
        let is_target = |owner| self.targets.includes(owner);
        let scenery = avoided.as_mut().map(|watcher| {
            watcher.colliders.end_tick();
            let sweeps = self.swarm.members.len();
            watcher.colliders.prepare(
                0.0..1.0,
                Reach {
                    margin: 0.6 * lookout,
                    sweeps,
                },
            );
            Scenery {
                colliders: &watcher.colliders,
                is_target: &is_target,
            }
        });
        let mut nothing = Colliders::default();
        let (colliders, mut objects) = match hittable {
            Some(watcher) => (&mut watcher.colliders, Some(&mut watcher.objects)),
            None => (&mut nothing, None),
        };
        let world = World {
            program,
            targets: &self.targets.current,
            obstacles: scenery.as_ref().map_or(&NoObstacles, |scenery| scenery),
            colliders,
            is_solid: Some(&mut |touch: &Touch| {
                objects
                    .as_mut()
                    .is_some_and(|objects| objects.is_solid(touch))
            }),
        };
        self.swarm.tick(frame.delta, world);
        let outlived = |hit: &Hit| (*hit, self.swarm.members.index(hit.id).is_some());
        self.outbox.extend(self.swarm.hits().iter().map(outlived));
        lost
    }

    fn draw(&mut self, node: &Gd<Node2D>) {
        let lag = self.interpolated_frame.map_or(0.0, |frame| {
            let engine = Engine::singleton();
            // One that is paused has nothing more to show.
            let is_moving = frame == engine.get_physics_frames();
            f32::from(is_moving) * (1.0 - engine.get_physics_interpolation_fraction() as f32)
        });
        if let Some((renderer, _)) = &mut self.renderer
            && direct::is_visible_in_tree(node) == Some(true)
        {
            renderer.draw(node, &self.swarm, &self.style, lag);
        }
    }
}

fn send_hits(this: &Shared<SwarmState>, node: &mut Gd<Node2D>, hits: &[(Hit, bool)]) {
    let signal = StringName::from("hit");
    for (hit, outlived) in hits {
        // Any handler may have removed the member, the collider or the swarm.
        let mut state = this.borrow_mut();
        if *outlived && state.swarm.members.index(hit.id).is_none() {
            continue;
        }
        let collider = direct::object_variant(hit.owner);
        let Some(watcher) = state.watchers[0].as_mut().filter(|_| !collider.is_nil()) else {
            continue;
        };
        let (enemy, damage) = (watcher.enemy(hit.owner), state.damage);
        drop(state);
        if let Some((enemy, mut area)) = enemy {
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

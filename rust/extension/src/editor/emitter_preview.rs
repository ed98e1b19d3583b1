//! An emitter's preview: a small swarm of core's own, with nothing to hit.

use std::collections::BTreeMap;
use std::sync::Arc;

use arcade_motion_core::bulletml::Pattern;
use arcade_motion_core::math::Aabb;
use arcade_motion_core::motion::{Program, Target};
use arcade_motion_core::swarm::{Appearance, AtBounds, Environment, MemberId, ShotStyle, Swarm};
use glam::{Affine2, Vec2};

use super::ghost_sprite::GhostSprite;
use super::plan::{ByIdentity, PlanReader};
use super::preview_sim::{PoseTrack, RATE};
use crate::nodes::swarm::Swarm2D;
use crate::nodes::swarm::emitter::{Design, Gun, Sighting, SwarmEmitter2D};
use crate::nodes::swarm::motions::Motions;
use crate::resources::{MotionRef, ask_script};
use crate::runtime::prelude::*;
use crate::runtime::stored::Stored;

const MOST_MEMBERS: usize = 2000;
const MOST_IN_A_VOLLEY: u32 = MOST_MEMBERS as u32 / 4;
const MOST_TRAILS: usize = 72;
/// Every volley flies alike, so a short trail tells all, and long ones would cover the scene.
const TRAIL_STEPS: usize = 2 * RATE as usize;

/// Equal only to itself. Each edit makes another.
struct PatternIdentity(Arc<Pattern>);

impl PartialEq for PatternIdentity {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What decides where an emitter's shots go.
#[derive(PartialEq)]
pub struct EmitterPlan {
    emitter: Gd<SwarmEmitter2D>,
    design: Design,
    curve: Vec<Vec2>,
    pattern: Option<PatternIdentity>,
    appearance: Appearance,
    /// The emitter's target, and the swarm's.
    targets: [Option<Vec2>; 2],
    /// The emitter's motion, and the swarm's. They tell of edits.
    programs: [ByIdentity<Program>; 2],
    swarm: Option<InstanceId>,
    lifetime: f64,
    bounds: Option<(Aabb, AtBounds)>,
}

impl EmitterPlan {
    /// `None` unless `node` is an emitter. One that has no swarm yet shows its shots all the same.
    pub fn read(node: &Gd<Node2D>, context: &mut PlanReader) -> Option<Self> {
        let emitter = node.clone().try_cast::<SwarmEmitter2D>().ok()?;
        let shared = SwarmEmitter2D::state_of(&emitter);
        let mut state = shared.borrow_mut();
        // Nothing tells an emitter in the editor that it has been moved in the tree.
        state.links.forget();
        (state.links).update(node, node.get_global_position().glam(), true);
        let place = |node: &NodeRef<Node2D>| node.sight().map(|(position, _)| position);
        let mut design = state.design;
        design.volley.layers = design.volley.layers.min(MOST_IN_A_VOLLEY);
        design.volley.count = (design.volley.count).min(MOST_IN_A_VOLLEY / design.volley.layers);
        let swarm = state.links.swarm(node);
        let mut plan = Self {
            emitter,
            design,
            curve: state.curve_points(design.volley.count),
            pattern: state.pattern.current().map(PatternIdentity),
            appearance: state.appearance(),
            targets: [place(state.links.target()), None],
            programs: [&state.motion, &MotionRef::default()].map(|it| context.program(it)),
            swarm: swarm.as_ref().map(Gd::instance_id),
            lifetime: 0.0,
            bounds: None,
        };
        state.links.forget();
        if let Some(swarm) = swarm {
            let swarm = Swarm2D::state_of(&swarm);
            let swarm = swarm.borrow();
            let settings = swarm.swarm.settings;
            plan.programs[1] = context.program(&swarm.motions.own);
            plan.targets[1] = place(&swarm.targets.shared);
            plan.lifetime = settings.lifetime;
            plan.bounds = settings.bounds.map(|bounds| (bounds, settings.at_bounds));
        }
        Some(plan)
    }

    fn swarm(&self) -> Option<Gd<Swarm2D>> {
        Gd::try_from_instance_id(self.swarm?).ok()
    }

    /// How a shot looks, flying right; and whether it turns the way that it flies.
    fn likeness(
        &self,
        Appearance {
            color,
            scale,
            frame,
        }: Appearance,
    ) -> (GhostSprite, bool) {
        let color = Color::from_rgba(color[0], color[1], color[2], color[3]);
        let Some(swarm) = self.swarm() else {
            return (GhostSprite::disc(4.0 * scale, color), false);
        };
        let swarm = Swarm2D::state_of(&swarm);
        let swarm = swarm.borrow();
        let (style, settings) = (&swarm.sprite, swarm.swarm.settings);
        let Some(texture) = &style.texture else {
            return (GhostSprite::disc(settings.radius * scale, color), false);
        };
        let turn = -style.forward_angle * f32::from(settings.face_velocity);
        let scale = Vec2::splat(style.texture_scale * scale);
        let transform = Affine2::from_scale_angle_translation(scale, turn, Vec2::ZERO);
        let sheet = [style.hframes, style.vframes, frame.into()];
        let sprite = GhostSprite::frame(texture, sheet, transform, color);
        (sprite, settings.face_velocity)
    }

    /// The paths of the first volley or run, and of what its shots fire. A path that wraps round the
    /// bounds is cut there.
    pub fn trails(&self, track: &PoseTrack) -> Vec<Vec<Vec2>> {
        let mut sim = EmitterSim::new(self);
        sim.design.volley.volleys = 1;
        let jump = self.bounds.map_or(f32::INFINITY, |(bounds, _)| {
            (bounds.max - bounds.min).min_element() / 2.0
        });
        let (mut open, mut trails) = (BTreeMap::<MemberId, Vec<Vec2>>::new(), Vec::new());
        for step in 0..=TRAIL_STEPS.min(track.poses.len() - 1) {
            // The first step only has the volley appear.
            sim.tick(self, track, if step == 0 { 1e-5 } else { 1.0 / RATE });
            sim.step = step;
            let members = &sim.swarm.members;
            let new: Vec<_> = members.ids().filter(|id| !open.contains_key(id)).collect();
            let room = MOST_TRAILS - open.len();
            let shown = new.iter().step_by(new.len().div_ceil(room.max(1)).max(1));
            // Those that were passed over at first are not taken up half-way.
            let is_young = |id: &&MemberId| sim.swarm.values(**id).is_some_and(|it| it.age < 0.02);
            open.extend(
                shown
                    .filter(is_young)
                    .take(room)
                    .map(|id| (*id, Vec::new())),
            );
            for (id, trail) in &mut open {
                let Some(position) = members.index(*id).map(|index| members.position(index)) else {
                    continue;
                };
                if (trail.last()).is_some_and(|last| last.distance(position) > jump) {
                    trails.push(std::mem::take(trail));
                }
                trail.push(position);
            }
        }
        trails.extend(open.into_values().filter(|trail| trail.len() > 1));
        trails
    }
}

/// A gun's shots in flight.
pub struct EmitterSim {
    swarm: Swarm,
    motions: Motions,
    design: Design,
    gun: Gun,
    style: ShotStyle,
    step: usize,
}

impl EmitterSim {
    pub fn new(plan: &EmitterPlan) -> Self {
        let mut swarm = Swarm::default();
        swarm.settings.max_members = MOST_MEMBERS;
        swarm.settings.lifetime = plan.lifetime;
        let (bounds, rule) = plan.bounds.unzip();
        (swarm.settings.bounds, swarm.settings.at_bounds) = (bounds, rule.unwrap_or_default());
        let mut motions = Motions::default();
        if let Some(node) = plan.swarm() {
            let own = Swarm2D::state_of(&node).borrow().motions.own.to_property();
            motions.own = MotionRef::from_property(&own).unwrap_or_default();
        }
        let emitter = SwarmEmitter2D::state_of(&plan.emitter);
        let (motion, has_own_target) = emitter.borrow().motion_key(&mut motions);
        motions.refresh(&mut swarm, None);
        let mut gun = Gun::default();
        gun.set_pattern(plan.pattern.as_ref().map(|pattern| pattern.0.clone()));
        Self {
            swarm,
            motions,
            design: plan.design,
            gun,
            style: ShotStyle {
                appearance: plan.appearance,
                motion,
                target: has_own_target.into(),
                ..ShotStyle::default()
            },
            step: 0,
        }
    }

    /// Has `draw` draw each shot at `step`, for an emitter that moves along `track`.
    pub fn draw_at(
        &mut self,
        step: usize,
        plan: &EmitterPlan,
        track: &PoseTrack,
        mut draw: impl FnMut(&GhostSprite, Affine2),
    ) {
        if step < self.step || self.motions.refresh(&mut self.swarm, None) {
            *self = Self::new(plan);
        }
        while self.step < step {
            self.tick(plan, track, 1.0 / RATE);
            self.step += 1;
        }
        let members = &self.swarm.members;
        let indices = members.ids().filter_map(|id| members.index(id));
        let shots: Vec<_> = indices.map(|index| members.values(index)).collect();
        for alike in shots.chunk_by(|a, b| a.appearance == b.appearance) {
            let (sprite, turns) = plan.likeness(alike[0].appearance);
            for shot in alike {
                let angle = shot.velocity.to_angle() * f32::from(turns);
                draw(
                    &sprite,
                    Affine2::from_angle_translation(angle, shot.position),
                );
            }
        }
    }

    fn tick(&mut self, plan: &EmitterPlan, track: &PoseTrack, delta: f64) {
        let [own_target, swarm_target] = plan.targets;
        let either_target = own_target.or(swarm_target);
        let (pose, next) = (track.pose(self.step), track.pose(self.step + 1).translation);
        let (design, has_pattern) = (&self.design, self.gun.has_pattern());
        let sighting = |delay: f64| {
            let mut sighting = Sighting::from(pose);
            sighting.pose.translation = pose.translation.lerp(next, (delay * RATE) as f32);
            sighting.target = if has_pattern {
                either_target
            } else {
                own_target
            };
            sighting
        };
        let (swarm, gun, style) = (&mut self.swarm, &mut self.gun, self.style);
        gun.play(design, true, delta, &sighting, &mut |launch| {
            swarm.launch(&launch, style)
        });
        let mut shots = Vec::new();
        let volleys = gun.timer.advance(&design.volley, !has_pattern, delta);
        for due in volleys.take(gun.counter.left(&design.volley)) {
            gun.counter.in_burst += 1;
            let volley = gun.volley(design, &plan.curve, &sighting(due.delay), due.turn);
            volley.write_shots(&mut shots);
            if swarm.fire_later(None, &shots, style, due.delay).is_err() {
                break;
            }
        }
        let targets = [swarm_target, either_target];
        for call in swarm.script_calls(&|number| targets[number as usize]) {
            if let Some(velocities) = ask_script(call.slot, &call.input, delta) {
                swarm.answer_script(&call, &velocities);
            }
        }
        let environment = Environment {
            targets: &targets.map(|target| target.map(Target::at)),
            ..Environment::default()
        };
        swarm.step(delta, &environment);
    }
}

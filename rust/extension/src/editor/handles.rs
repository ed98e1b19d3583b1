//! Which handles the selected nodes have, and what each place of a handle means.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use arcade_motion_core::formation::{FormationShape, Layout};
use arcade_motion_core::motion::{Wave, WaveState, Waveform};
use glam::{Affine2, Vec2};
use godot::classes::EditorInterface;

use super::plan::{FormationPlan, MoverPlan, Plan};
use super::predictors::SelectedPredictor;
use super::preview_sim::StepStart;
use super::previews::{Preview, PreviewedNode};
use crate::nodes::enemy::EnemyWave;
use crate::resources::MotionWave;
use crate::runtime::limits::{ANGLE, SIGNED};
use crate::runtime::prelude::*;

/// A velocity's handle is as far from the node as it would go in this many seconds.
const MOVER_SECONDS: f32 = 0.5;
pub const LAUNCH_SECONDS: f32 = 0.25;
/// And this much further on screen, so that at rest it does not cover the node, px.
const VELOCITY_GAP: f32 = 32.0;
/// Guards against a motion that contains itself.
const DEEPEST: usize = 4;
const MOST_HANDLES: usize = 64;

/// Positions are the overlay's.
pub struct DragHandle {
    pub title: &'static str,
    /// The node whose scene's history takes the change.
    pub node: Gd<Node>,
    pub object: Gd<Object>,
    pub property: &'static str,
    pub position: Vec2,
    /// What it measures from.
    pub anchor: Vec2,
    /// The property's value when the handle is at a place.
    pub value_at: Box<dyn Fn(Vec2) -> Variant>,
}

/// Collects the handles of one node.
struct HandleBuilder<'a> {
    handles: &'a mut Vec<DragHandle>,
    node: &'a Gd<Node2D>,
    to_screen: Affine2,
    ui_scale: f32,
}

pub fn of_actor(previewed: &PreviewedNode, ui_scale: f32, handles: &mut Vec<DragHandle>) {
    let Some(Preview { plan, sim, .. }) = &previewed.preview else {
        return;
    };
    let mut builder = HandleBuilder {
        handles,
        node: &previewed.node,
        to_screen: previewed.to_screen(),
        ui_scale,
    };
    builder.enemy(plan);
    for (mover_plan, step_starts) in plan.mover_plans.iter().zip(&sim.step_starts) {
        builder.mover(mover_plan, step_starts, plan.rest().translation);
    }
    if let Some(formation_plan) = &plan.formation_plan {
        builder.formation(formation_plan, sim.track.pose(0), sim.heading);
    }
}

pub fn of_predictor(
    selected: &SelectedPredictor<Node2D>,
    ui_scale: f32,
    handles: &mut Vec<DragHandle>,
) {
    let SelectedPredictor { predictor, muzzle } = selected;
    let mut builder = HandleBuilder {
        handles,
        node: muzzle,
        to_screen: muzzle.get_viewport_transform().glam(),
        ui_scale,
    };
    let (names, origin) = (
        ["Launch Velocity", "launch_velocity"],
        muzzle.get_global_position(),
    );
    builder.velocity(
        names,
        predictor.clone().upcast(),
        origin.glam(),
        LAUNCH_SECONDS,
    );
}

fn read<T: FromGodot + Default>(object: &Gd<Object>, property: &str) -> T {
    object.get(property).try_to().unwrap_or_default()
}

/// To a whole pixel, and within what every property accepts.
fn tidy(length: f32) -> f32 {
    length.round().clamp(*SIGNED.start(), *SIGNED.end()) + 0.0
}

/// Whether a change would be saved. One to a resource inside another scene is not.
pub fn is_editable(object: &Gd<Object>) -> bool {
    let Some(root) = EditorInterface::singleton().get_edited_scene_root() else {
        return false;
    };
    if let Ok(resource) = object.clone().try_cast::<Resource>() {
        let path = resource.get_path().to_string();
        return path.split_once("::").is_none_or(|(file, _)| {
            root.get_scene_file_path() == file || file.is_empty() || file.ends_with("res")
        });
    }
    let Ok(node) = object.clone().try_cast::<Node>() else {
        return false;
    };
    node == root
        || node
            .get_owner()
            .is_some_and(|owner| owner == root || root.is_editable_instance(&owner))
}

impl HandleBuilder<'_> {
    fn add(
        &mut self,
        [title, property]: [&'static str; 2],
        object: &Gd<Object>,
        [anchor, position]: [Vec2; 2],
        value_at: Box<dyn Fn(Vec2) -> Variant>,
    ) {
        if position.is_finite() && self.handles.len() < MOST_HANDLES && is_editable(object) {
            let (node, object) = (self.node.clone().upcast(), object.clone());
            self.handles.push(DragHandle {
                title,
                node,
                object,
                property,
                position,
                anchor,
                value_at,
            });
        }
    }

    /// A handle at `origin + axis * length`, globally, that slides along that line.
    fn slider(
        &mut self,
        names: [&'static str; 2],
        object: &Gd<Object>,
        [origin, axis]: [Vec2; 2],
        length: f32,
        value_of: impl Fn(f32) -> Variant + 'static,
    ) {
        let (origin, axis) = (
            self.to_screen.transform_point2(origin),
            self.to_screen.transform_vector2(axis),
        );
        if axis.length_squared() > 1e-10 {
            let value_at = move |place: Vec2| {
                value_of(tidy((place - origin).dot(axis) / axis.length_squared()))
            };
            self.add(
                names,
                object,
                [origin, origin + axis * length],
                Box::new(value_at),
            );
        }
    }

    fn size(&mut self, names: [&'static str; 2], object: &Gd<Object>, line: [Vec2; 2]) {
        self.slider(names, object, line, read(object, names[1]), |length| {
            length.max(0.0).to_variant()
        });
    }

    fn velocity(
        &mut self,
        names: [&'static str; 2],
        object: Gd<Object>,
        origin: Vec2,
        seconds: f32,
    ) {
        let (origin, gap) = (
            self.to_screen.transform_point2(origin),
            VELOCITY_GAP * self.ui_scale,
        );
        let to_arrow = self.to_screen.matrix2 * seconds;
        let arrow = to_arrow * read::<Vector2>(&object, names[1]).glam();
        let tip = origin + arrow + arrow.normalize_or(Vec2::X) * gap;
        let value_at = move |place: Vec2| {
            let (direction, length) = (place - origin).normalize_and_length();
            let velocity = to_arrow.inverse_or_zero() * (direction * (length - gap).max(0.0));
            velocity.map(tidy).engine().to_variant()
        };
        self.add(names, &object, [origin, tip], Box::new(value_at));
    }

    /// `space` has its origin where the wave starts, and `velocity` is in it.
    fn wave(
        &mut self,
        object: &Gd<Object>,
        [amplitude, frequency]: [&'static str; 2],
        space: Affine2,
        velocity: Vec2,
        heading: Vec2,
        weight: f32,
    ) {
        let (rate, phase): (f32, f32) = (read(object, frequency), read(object, "phase"));
        if rate == 0.0 {
            return;
        }
        // Of the crest and the trough, the one that is further from where it starts.
        let peak = if phase.sin() > 0.0 {
            FRAC_PI_2 + PI
        } else {
            FRAC_PI_2
        };
        let time = ((peak - phase) / rate).rem_euclid(TAU / rate.abs());
        let waveform = match read::<i64>(object, "waveform") {
            MotionWave::WAVEFORM_TRIANGLE => Waveform::Triangle,
            _ => Waveform::Sine,
        };
        let unit = Wave {
            amplitude: weight,
            frequency: rate,
            phase,
            waveform,
        };
        let swing = unit
            .advance(&mut WaveState::default(), heading, time.into())
            .position;
        let line = [
            space.transform_point2(velocity * time),
            space.transform_vector2(swing),
        ];
        self.slider(
            ["Amplitude", amplitude],
            object,
            line,
            read(object, amplitude),
            |length| length.to_variant(),
        );

        let (direction, speed) = velocity.normalize_and_length();
        if speed > 0.0 {
            let line = [space.translation, space.transform_vector2(direction)];
            self.slider(
                ["Wavelength", frequency],
                object,
                line,
                TAU * speed / rate.abs(),
                move |length| {
                    let frequency = (TAU * speed / length.max(4.0)).min(*ANGLE.end());
                    ((f64::from(frequency.copysign(rate)) * 1e3).round() / 1e3).to_variant()
                },
            );
        }
    }

    fn enemy(&mut self, plan: &Plan) {
        let Some(flight) = plan.flight.as_ref().map(|flight| flight.0) else {
            return;
        };
        let object = self.node.clone().upcast::<Object>();
        let space = plan.space * Affine2::from_translation(plan.local.translation);
        if self.node.is_dynamic_class_of::<EnemyWave>() {
            let heading = flight.direction.unit();
            self.wave(
                &object,
                ["wave_amplitude", "wave_frequency"],
                space,
                heading * flight.speed,
                heading,
                1.0,
            );
        } else {
            let axis = space.transform_vector2(Vec2::from_angle(flight.orbit.phase));
            self.size(
                ["Orbit Radius", "orbit_radius"],
                &object,
                [space.translation, axis],
            );
        }
    }

    fn mover(&mut self, mover_plan: &MoverPlan, step_starts: &[StepStart], origin: Vec2) {
        let Ok(mover) = Gd::<Object>::try_from_instance_id(mover_plan.mover) else {
            return;
        };
        self.velocity(
            ["Velocity", "velocity"],
            mover.clone(),
            origin,
            MOVER_SECONDS,
        );
        let Ok(motion) = mover.get("motion").try_to::<Gd<Object>>() else {
            return;
        };
        let target = mover_plan.target.as_ref().map(|target| target.position);
        let is_sequence = motion.is_class("MotionSequence");
        let steps = if is_sequence {
            parts_of(&motion)
        } else {
            vec![motion]
        };
        for step_start in step_starts {
            if let Some(step) = steps.get(step_start.index as usize) {
                let weight = if is_sequence {
                    read(step, "weight")
                } else {
                    1.0
                };
                self.motion(step, step_start, target, weight, 0);
            }
        }
    }

    fn motion(
        &mut self,
        motion: &Gd<Object>,
        step_start: &StepStart,
        target: Option<Vec2>,
        weight: f32,
        depth: usize,
    ) {
        match motion.get_class().to_string().as_str() {
            "MotionWave" => {
                let space = Affine2::from_translation(step_start.position);
                self.wave(
                    motion,
                    ["amplitude", "frequency"],
                    space,
                    step_start.velocity,
                    step_start.velocity,
                    weight,
                );
            }
            "MotionOrbit" => {
                let centre = target.filter(|_| read(motion, "around_target"));
                self.orbit(motion, centre.unwrap_or(step_start.position), weight);
            }
            class @ ("MotionStack" | "MotionSequence") if depth < DEEPEST => {
                // Where the later steps of an inner sequence begin is not known.
                let running = if class == "MotionStack" {
                    usize::MAX
                } else {
                    1
                };
                for part in parts_of(motion).iter().take(running) {
                    self.motion(
                        part,
                        step_start,
                        target,
                        weight * read::<f32>(part, "weight"),
                        depth + 1,
                    );
                }
            }
            _ => {}
        }
    }

    /// One handle for each axis, and one between them that keeps the shape.
    fn orbit(&mut self, orbit: &Gd<Object>, centre: Vec2, weight: f32) {
        let radius = read::<Vector2>(orbit, "radius").glam();
        let longest = radius.max_element();
        let shape = if longest > 0.0 {
            radius / longest
        } else {
            Vec2::ONE
        };
        let sliders = [
            (
                "Radius",
                shape * Vec2::new(1.0, -1.0) * 0.5_f32.sqrt(),
                longest,
                shape,
                Vec2::ZERO,
            ),
            ("Width", Vec2::NEG_X, radius.x, Vec2::X, radius * Vec2::Y),
            ("Height", Vec2::Y, radius.y, Vec2::Y, radius * Vec2::X),
        ];
        for (title, axis, length, changed, kept) in sliders {
            let value_of =
                move |length: f32| (kept + changed * length.max(0.0)).engine().to_variant();
            self.slider(
                [title, "radius"],
                orbit,
                [centre, axis * weight],
                length,
                value_of,
            );
        }
    }

    /// On the first slot of a ring, or else on the slot that is furthest out.
    fn formation(&mut self, formation_plan: &FormationPlan, pose: Affine2, heading: Vec2) {
        let unit = Layout {
            spacing: 1.0,
            radius: 1.0,
            ..formation_plan.layout
        };
        let count = formation_plan.count.max(formation_plan.slot_count).max(2);
        let (names, slot) = match unit.shape {
            FormationShape::Ring | FormationShape::Polygon => (["Radius", "radius"], 0),
            _ => (["Spacing", "spacing"], count - 1),
        };
        let mut axis = pose.transform_vector2(
            Vec2::from_angle(formation_plan.angle).rotate(unit.slot(slot, count)),
        );
        if unit.shape == FormationShape::Snake && heading != Vec2::ZERO {
            axis = -heading.normalize_or_zero() * axis.length();
        }
        self.size(names, &self.node.clone().upcast(), [pose.translation, axis]);
    }
}

fn parts_of(motion: &Gd<Object>) -> Vec<Gd<Object>> {
    let parts: VarArray = read(motion, "motions");
    parts
        .iter_shared()
        .filter_map(|part| part.try_to().ok())
        .collect()
}

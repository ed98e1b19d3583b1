//! What a shot predictor remembers, and what it does between calls.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{GuideLimits, Trajectory, drag_velocity};
use godot::init::is_editor_hint;

use super::context::{Prediction, PredictionContext};
use super::dimension::Dimension;
use super::display::PathDisplay;
use super::flight::Flight;
use super::moving_statics::{self, NODES_PER_TICK};
use super::path::ContactKeys;
use super::physics::{Unusable, is_threaded, tick_length};
use super::settings::PathMode;
use super::settings::ShowPath;
use super::settings::{CharacterSettings, LineStyle, PathSettings, PathStyle};
use super::shot_body::ShotBody;
use crate::runtime::drag::{Drag, ShotDragListener};
use crate::runtime::prelude::*;

/// The predictor's properties for dragging, and the drag under way.
pub struct DragAim<Own> {
    pub is_enabled: bool,
    pub power: f32,
    pub max_speed: f32,
    pub radius: f32,
    pub launches: bool,
    pub own: Own,
    pub is_held: bool,
    has_listener: bool,
}

/// The last prediction in physics mode.
pub struct LastShot<V> {
    pub body: InstanceId,
    pub velocity: V,
    pub path: Arc<Trajectory<V>>,
}

pub struct PredictorState<D: Dimension> {
    pub body: NodeRef<D::Body>,
    /// Whether `body` was set, so that the parent doesn't stand in for one that has been freed.
    pub has_body: bool,
    pub launch_velocity: D::Vector,
    pub settings: PathSettings,
    pub aim: DragAim<D::DragSettings>,
    pub show: ShowPath,
    pub path_style: PathStyle,
    pub display: PathDisplay<D>,
    pub contact_keys: OnceCell<Arc<ContactKeys>>,
    /// Kept because each cast costs as much as reading a shape.
    last_ball: RefCell<Option<Arc<ShotBody<D>>>>,
    /// Made on first use, as a scene may be built on any thread.
    context: Option<Box<PredictionContext<D>>>,
    pub(super) tester: Option<D::MotionTester>,
    pub(super) last_shot: Option<LastShot<D::Vector>>,
    pub(super) flights: Vec<Flight<D>>,
    /// The bodies whose `top_level` this has turned on.
    pub(super) freed_from_parent: Vec<InstanceId>,
    pub(super) has_warned_of_departure: bool,
    /// Physics steps that are due, when the node is ticked by drawn frames.
    owed_steps: f64,
}

impl<D: Dimension> Default for PredictorState<D> {
    fn default() -> Self {
        Self {
            body: NodeRef::default(),
            has_body: false,
            launch_velocity: D::DEFAULTS.launch_velocity,
            settings: PathSettings {
                mode: PathMode::Physics,
                duration: 2.0,
                character: CharacterSettings {
                    bounce: 0.6,
                    friction: 0.1,
                    gravity_scale: 1.0,
                    linear_damp: 0.1,
                    deceleration: D::DEFAULTS.deceleration,
                    rest_speed: D::DEFAULTS.rest_speed,
                },
                guide: GuideLimits {
                    max_bounces: 3,
                    departure_length: D::DEFAULTS.departure_length,
                },
            },
            aim: DragAim {
                is_enabled: false,
                power: 4.0,
                max_speed: D::DEFAULTS.max_speed,
                radius: 0.0,
                launches: true,
                own: D::DragSettings::default(),
                is_held: false,
                has_listener: false,
            },
            show: ShowPath::Auto,
            path_style: PathStyle {
                line_style: LineStyle::Dots,
                spacing: D::DEFAULTS.spacing,
                color: Color::WHITE,
                other_color: Color::from_rgb(1.0, 0.82, 0.3),
                width: D::DEFAULTS.width,
                fade_length: D::DEFAULTS.fade_length,
            },
            display: PathDisplay::default(),
            contact_keys: OnceCell::new(),
            last_ball: RefCell::new(None),
            context: None,
            tester: None,
            last_shot: None,
            flights: Vec::new(),
            freed_from_parent: Vec::new(),
            has_warned_of_departure: false,
            owed_steps: 0.0,
        }
    }
}

impl<D: Dimension> PredictorState<D> {
    /// `body`, or failing that the parent of `node`.
    pub fn ball<T: Inherits<Node>>(&self, node: &Gd<T>) -> Result<Arc<ShotBody<D>>, Unusable> {
        match self.body.get() {
            Some(body) => self.ball_of(body),
            None if self.has_body => Err(Unusable::Missing),
            None => node
                .upcast_ref::<Node>()
                .get_parent()
                .and_then(|parent| self.ball_of(&parent).ok())
                .ok_or(Unusable::Missing),
        }
    }

    fn ball_of<T: Inherits<Node>>(&self, node: &Gd<T>) -> Result<Arc<ShotBody<D>>, Unusable> {
        let mut last = self.last_ball.borrow_mut();
        match &*last {
            Some(ball) if ball.id() == node.instance_id_unchecked() => Ok(ball.clone()),
            _ => Ok(last
                .insert(ShotBody::of(node.clone().upcast())?.into())
                .clone()),
        }
    }

    pub fn is_flying(&self, ball: &ShotBody<D>) -> bool {
        let body = ball.id();
        self.flights.iter().any(|flight| flight.body == body)
    }

    /// Hides the properties that have no effect. `floats` is set for a character body.
    pub fn hide_unused(&self, floats: Option<bool>, property: &mut PropertyInfo) {
        let mode = self.settings.mode;
        let groups: [(bool, &[&str]); 7] = [
            (
                floats.is_some(),
                &["bounce", "friction", "linear_damp", "rest_speed"],
            ),
            (floats == Some(false), &["gravity_scale"]),
            (floats == Some(true), &["deceleration"]),
            (
                self.aim.is_enabled,
                &[
                    "drag_power",
                    "max_speed",
                    "drag_radius",
                    "launch_on_release",
                ],
            ),
            (
                mode == PathMode::Geometric,
                &["max_bounces", "departure_length"],
            ),
            (mode == PathMode::Physics, &["fade_length"]),
            (mode != PathMode::Line, &["other_color"]),
        ];
        for (is_used, names) in groups {
            show_only_if(is_used, names, property);
        }
    }

    /// Whether anything may have to be drawn before a property changes or a drag starts.
    pub fn may_show(&self) -> bool {
        let waits_for_drag = self.aim.is_enabled && !self.aim.is_held;
        is_editor_hint()
            || self.show == ShowPath::Always
            || (self.show == ShowPath::Auto && !waits_for_drag)
    }
}

impl<D: Dimension> Shared<PredictorState<D>> {
    /// Runs `work` with nothing borrowed, since reading the scene may notify its scripts.
    pub fn with_context<T>(
        &self,
        work: impl FnOnce(&mut PredictionContext<D>, &PathSettings) -> T,
    ) -> T {
        let (kept, settings) = {
            let mut state = self.borrow_mut();
            (state.context.take(), state.settings)
        };
        let mut context = kept.unwrap_or_default();
        let result = work(&mut context, &settings);
        self.borrow_mut().context = Some(context);
        result
    }

    pub fn predict(
        &self,
        ball: &ShotBody<D>,
        velocity: D::Vector,
    ) -> Result<Prediction<D::Vector>, Unusable> {
        let (prediction, mode) = self.with_context(|context, settings| {
            (context.predict(ball, velocity, settings), settings.mode)
        });
        let prediction = prediction?;
        self.borrow_mut().last_shot = (mode == PathMode::Physics).then(|| LastShot {
            body: ball.id(),
            velocity,
            path: prediction.path.clone(),
        });
        Ok(prediction)
    }

    pub fn can_aim(&self) -> bool {
        self.borrow().aim.is_enabled && self.schedule().is_active()
    }

    fn listen(&self, node: &Gd<D::Node>) {
        if self.can_aim() && !std::mem::replace(&mut self.borrow_mut().aim.has_listener, true) {
            let (this, owner) = (self.clone(), node.clone());
            ShotDragListener::attach(&mut node.clone().upcast(), move |drag| {
                this.on_drag(&mut owner.clone(), drag)
            });
        }
    }

    /// Returns whether a drag is under way.
    fn on_drag(&self, node: &mut Gd<D::Node>, drag: Drag) -> bool {
        let was_held = self.borrow().aim.is_held;
        let body = self.borrow().ball(node).map(|ball| ball.body.clone());
        let body = body
            .ok()
            .filter(|body| self.can_aim() && body.upcast_ref::<Node>().is_inside_tree());
        match (drag, body) {
            (Drag::Pressed(at), Some(body)) => {
                let radius = self.borrow().aim.radius;
                if !D::pointer_distance(&body, at).is_some_and(|gap| radius == 0.0 || gap <= radius)
                {
                    return false;
                }
                self.borrow_mut().launch_velocity = D::Vector::ZERO;
                self.set_held(node, true, "aim_started", &[]);
            }
            _ if !was_held => {}
            (Drag::Moved { from, to }, Some(body)) => {
                let velocity = {
                    let aim = &self.borrow().aim;
                    drag_velocity(
                        D::drag_vector(&body, [from, to], &aim.own),
                        aim.power,
                        aim.max_speed,
                    )
                };
                self.borrow_mut().launch_velocity = velocity;
                self.set_held(node, true, "aim_changed", vslice![velocity.engine()]);
            }
            (Drag::Released, Some(_)) => {
                let velocity = self.borrow().launch_velocity;
                self.set_held(node, false, "aim_released", vslice![velocity.engine()]);
                if self.schedule().is_in_tree() && self.borrow().aim.launches {
                    // A handler may have taken the body away on purpose.
                    let _ = self.launch(node);
                }
            }
            _ => self.set_held(node, false, "aim_canceled", &[]),
        }
        self.borrow().aim.is_held
    }

    fn set_held(&self, node: &mut Gd<D::Node>, is_held: bool, signal: &str, arguments: &[Variant]) {
        self.borrow_mut().aim.is_held = is_held;
        self.invalidate(node);
        node.upcast_mut::<Node>().emit_signal(signal, arguments);
    }
}

impl<D: Dimension> Ticked for PredictorState<D> {
    type Node = D::Node;
    const PHASE: Phase = Phase::Predictors;

    fn entered(this: &Shared<Self>, _: &mut Gd<D::Node>) {
        this.schedule().set_moves_physics_body(true);
    }

    fn settled(this: &Shared<Self>, node: &mut Gd<D::Node>) {
        this.listen(node);
    }

    fn ticks_while_inactive(this: &Shared<Self>) -> bool {
        let state = this.borrow();
        state.aim.is_held || state.flights.iter().any(Flight::is_rigid)
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<D::Node>, frame: &Frame) {
        this.listen(node);
        if this.borrow().aim.is_held && !this.can_aim() {
            this.on_drag(node, Drag::Canceled);
        }
        if !this.schedule().is_in_tree() {
            return;
        }
        if this.borrow().settings.mode == PathMode::Physics {
            moving_statics::watch::<D>(&node.upcast_ref::<Node>().get_tree(), NODES_PER_TICK);
        }
        let mut rested = 0;
        if frame.delta > 0.0 && !this.borrow().flights.is_empty() {
            let due = if frame.is_physics {
                1.0
            } else {
                this.borrow().owed_steps + frame.delta / f64::from(tick_length())
            };
            this.borrow_mut().owed_steps = due.fract();
            rested = (0..due as usize).map(|_| this.step_flights(node)).sum();
            this.undo_scripts_later(node);
        }
        // With physics on its own thread, the world can be read only now.
        if frame.is_physics && is_threaded(D::NAME) && this.refresh(node) {
            D::queue_redraw(this, node);
        }
        for _ in 0..rested {
            if this.schedule().is_in_tree() {
                node.upcast_mut::<Node>().emit_signal("came_to_rest", &[]);
            }
        }
    }
}

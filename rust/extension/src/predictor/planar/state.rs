//! What a `ShotPredictor` remembers, and what it does between calls.

use arcade_motion_core::prediction::drag_velocity;
use arcade_motion_core::prediction::planar::Guide;
use glam::Vec2;
use godot::classes::{GradientTexture2D, PhysicsBody2D};
use godot::init::is_editor_hint;

use super::character::{BallSettings, Sweeper};
use super::drawing::{Look, Style};
use super::flight::{Flight, Progress};
use super::forecast::{Ball, Forecast, Forecaster, Settings};
use crate::predictor::drag::{Drag, ShotDragListener};
use crate::predictor::shared::{Mode, Show, Unusable, is_threaded, tick_length};
use crate::support::prelude::*;

/// The predictor's properties for dragging, and the drag under way.
pub struct Aim {
    pub is_enabled: bool,
    pub power: f32,
    pub max_speed: f32,
    pub radius: f32,
    pub launches: bool,
    pub is_held: bool,
    has_listener: bool,
}

/// What is on screen.
#[derive(Default)]
pub struct Picture {
    pub forecast: Forecast,
    /// The node's own, which the drawing has to undo.
    transform: Transform2D,
    /// Whether a property has changed since `forecast` was made.
    pub is_stale: bool,
    pub dot: Option<Gd<GradientTexture2D>>,
    /// What the editor last warned of.
    pub problem: Option<Unusable>,
}

pub struct PredictorState {
    pub body: NodeRef<PhysicsBody2D>,
    /// Whether `body` was set, so that the parent doesn't stand in for one that has been freed.
    pub has_body: bool,
    pub launch_velocity: Vec2,
    pub settings: Settings,
    pub aim: Aim,
    pub show: Show,
    pub look: Look,
    pub picture: Picture,
    /// Made on first use, as a scene may be built on any thread.
    forecaster: Option<Forecaster>,
    sweeper: Option<Sweeper>,
    flights: Vec<Flight>,
    /// Physics steps that are due, when the node is ticked by drawn frames.
    owed_steps: f64,
}

impl Default for PredictorState {
    fn default() -> Self {
        Self {
            body: NodeRef::default(),
            has_body: false,
            launch_velocity: Vec2::new(400.0, -600.0),
            settings: Settings {
                mode: Mode::Physics,
                duration: 2.0,
                ball: BallSettings {
                    bounce: 0.6,
                    friction: 0.1,
                    gravity_scale: 1.0,
                    linear_damp: 0.1,
                    deceleration: 250.0,
                    rest_speed: 5.0,
                },
                guide: Guide {
                    max_bounces: 3,
                    departure_length: 160.0,
                },
            },
            aim: Aim {
                is_enabled: false,
                power: 4.0,
                max_speed: 1500.0,
                radius: 0.0,
                launches: true,
                is_held: false,
                has_listener: false,
            },
            show: Show::Auto,
            look: Look {
                style: Style::Dots,
                spacing: 20.0,
                color: Color::WHITE,
                other_color: Color::from_rgb(1.0, 0.82, 0.3),
                width: 6.0,
                fade_length: 160.0,
            },
            picture: Picture::default(),
            forecaster: None,
            sweeper: None,
            flights: Vec::new(),
            owed_steps: 0.0,
        }
    }
}

impl PredictorState {
    /// `body`, or failing that the parent of `node`.
    pub fn ball(&self, node: &Node2D) -> Result<Ball, Unusable> {
        match self.body.get() {
            Some(body) => Ball::of(body.clone().upcast()),
            None if self.has_body => Err(Unusable::Missing),
            None => node
                .get_parent()
                .and_then(|parent| Ball::of(parent).ok())
                .ok_or(Unusable::Missing),
        }
    }

    pub fn is_flying(&self, ball: &Ball) -> bool {
        let body = ball.body().instance_id();
        self.flights.iter().any(|flight| flight.body == body)
    }

    /// Whether anything may have to be drawn before a property changes or a drag starts.
    pub fn may_show(&self) -> bool {
        let waits_for_drag = self.aim.is_enabled && !self.aim.is_held;
        is_editor_hint()
            || self.show == Show::Always
            || (self.show == Show::Auto && !waits_for_drag)
    }
}

impl Shared<PredictorState> {
    /// Runs `work` with nothing borrowed, since reading the scene may notify its scripts.
    pub fn with_forecaster<T>(&self, work: impl FnOnce(&mut Forecaster, &Settings) -> T) -> T {
        let (kept, settings) = {
            let mut state = self.borrow_mut();
            (state.forecaster.take(), state.settings)
        };
        let mut forecaster = kept.unwrap_or_else(Forecaster::new);
        let result = work(&mut forecaster, &settings);
        self.borrow_mut().forecaster = Some(forecaster);
        result
    }

    /// Brings the picture up to date, and says whether it has changed.
    pub fn refresh(&self, node: &Gd<Node2D>) -> bool {
        let state = self.borrow();
        let velocity = state.launch_velocity;
        let ball = state.ball(node).ok().filter(|ball| {
            let is_wanted =
                state.show == Show::Always || state.aim.is_held || !state.is_flying(ball);
            is_wanted
                && state.may_show()
                && self.schedule().is_active()
                && velocity != Vec2::ZERO
                && node.is_visible_in_tree()
        });
        drop(state);
        let forecast = match ball.map(|ball| {
            self.with_forecaster(|forecaster, settings| {
                forecaster.predict(&ball, velocity, settings)
            })
        }) {
            Some(Ok(forecast)) => forecast,
            Some(Err(Unusable::PhysicsBusy)) => return false,
            _ => Forecast::default(),
        };
        let picture = &mut self.borrow_mut().picture;
        let transform = if forecast.path.positions.is_empty() {
            Transform2D::IDENTITY
        } else {
            node.get_global_transform()
        };
        let has_changed = picture.transform != transform || picture.forecast != forecast;
        (picture.forecast, picture.transform, picture.is_stale) = (forecast, transform, false);
        has_changed
    }

    /// Redraws with the properties as they now are, and keeps doing so if the path is on show.
    pub fn invalidate(&self, node: &mut Node2D) {
        self.borrow_mut().picture.is_stale = true;
        node.set_process_internal(self.borrow().may_show());
        node.queue_redraw();
    }

    pub fn launch(&self, node: &mut Gd<Node2D>) -> Result<(), Unusable> {
        let (ball, velocity) = (self.borrow().ball(node)?, self.borrow().launch_velocity);
        ball.check()?;
        let log = self.with_forecaster(|forecaster, _| std::mem::take(&mut forecaster.sweep_log));
        let flight = Flight::launch(ball, velocity, log);
        self.end_flight(flight.body);
        self.borrow_mut().flights.push(flight);
        self.invalidate(node);
        node.emit_signal("launched", vslice![velocity.engine()]);
        Ok(())
    }

    pub fn end_flight(&self, body: InstanceId) {
        self.borrow_mut()
            .flights
            .retain(|flight| flight.body != body);
    }

    /// Advances every flight by one physics step, and returns how many came to rest.
    fn step_flights(&self) -> usize {
        let mut state = self.borrow_mut();
        let (mut flights, settings) = (std::mem::take(&mut state.flights), state.settings.ball);
        let mut sweeper = state.sweeper.take().unwrap_or_else(Sweeper::new);
        drop(state);
        let mut rested = 0;
        flights.retain_mut(|flight| {
            let progress = flight.step(&settings, &mut sweeper);
            rested += usize::from(progress == Progress::AtRest);
            progress == Progress::Flying
        });
        let mut state = self.borrow_mut();
        flights.append(&mut state.flights);
        (state.flights, state.sweeper) = (flights, Some(sweeper));
        rested
    }

    pub fn can_aim(&self) -> bool {
        self.borrow().aim.is_enabled && self.schedule().is_active()
    }

    fn listen(&self, node: &Gd<Node2D>) {
        if self.can_aim() && !std::mem::replace(&mut self.borrow_mut().aim.has_listener, true) {
            let (this, owner) = (self.clone(), node.clone());
            ShotDragListener::attach(&mut node.clone().upcast(), move |drag| {
                this.on_drag(&mut owner.clone(), drag)
            });
        }
    }

    /// Returns whether a drag is under way.
    fn on_drag(&self, node: &mut Gd<Node2D>, drag: Drag) -> bool {
        let was_held = self.borrow().aim.is_held;
        let body = self.borrow().ball(node).map(|ball| ball.body());
        let body = body
            .ok()
            .filter(|body| self.can_aim() && body.is_inside_tree());
        let to_world = |body: &Gd<PhysicsBody2D>| body.get_canvas_transform().affine_inverse();
        match (drag, body) {
            (Drag::Pressed(at), Some(body)) => {
                let radius = self.borrow().aim.radius;
                if radius > 0.0
                    && (to_world(&body) * at).distance_to(body.get_global_position()) > radius
                {
                    return false;
                }
                self.borrow_mut().launch_velocity = Vec2::ZERO;
                self.set_held(node, true, "aim_started", &[]);
            }
            _ if !was_held => {}
            (Drag::Moved { from, to }, Some(body)) => {
                let Aim {
                    power, max_speed, ..
                } = self.borrow().aim;
                let velocity = drag_velocity(
                    to_world(&body).basis_xform(to - from).glam(),
                    power,
                    max_speed,
                );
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

    fn set_held(&self, node: &mut Gd<Node2D>, is_held: bool, signal: &str, arguments: &[Variant]) {
        self.borrow_mut().aim.is_held = is_held;
        self.invalidate(node);
        node.emit_signal(signal, arguments);
    }
}

impl Ticked for PredictorState {
    type Node = Node2D;
    const PHASE: Phase = Phase::Bodies;

    fn entered(this: &Shared<Self>, _: &mut Gd<Node2D>) {
        this.schedule().set_moves_physics_body(true);
    }

    fn settled(this: &Shared<Self>, node: &mut Gd<Node2D>) {
        this.listen(node);
    }

    fn ticks_while_inactive(this: &Shared<Self>) -> bool {
        this.borrow().aim.is_held
    }

    fn tick(this: &Shared<Self>, node: &mut Gd<Node2D>, frame: &Frame) {
        this.listen(node);
        if this.borrow().aim.is_held && !this.can_aim() {
            this.on_drag(node, Drag::Canceled);
        }
        if !this.schedule().is_active() || !this.schedule().is_in_tree() {
            return;
        }
        let mut rested = 0;
        if frame.delta > 0.0 && !this.borrow().flights.is_empty() {
            let due = if frame.is_physics {
                1.0
            } else {
                this.borrow().owed_steps + frame.delta / f64::from(tick_length())
            };
            this.borrow_mut().owed_steps = due.fract();
            rested = (0..due as usize).map(|_| this.step_flights()).sum();
        }
        // With physics on its own thread, the world can be read only now.
        if frame.is_physics && is_threaded("2D") && this.refresh(node) {
            node.queue_redraw();
        }
        for _ in 0..rested {
            if this.schedule().is_in_tree() {
                node.emit_signal("came_to_rest", &[]);
            }
        }
    }
}

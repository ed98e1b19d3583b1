//! What a shot predictor remembers, and what it does between calls.

use std::cell::OnceCell;
use std::sync::Arc;

use arcade_motion_core::predict::GuideLimits;
use glam::Vec3;
use godot::init::is_editor_hint;

use super::aiming::{ActionAim, Aim};
use super::context::{Prediction, PredictionContext, ShotSetup};
use super::dimension::Dimension;
use super::display::PathDisplay;
use super::flight::Flight;
use super::moving_statics::{self, NODES_PER_TICK};
use super::path::EntryKeys;
use super::physics::{Unusable, is_threaded, tick_length};
use super::projectile;
use super::search::SpreadSearch;
use super::settings::{
    BodyStep, CharacterSettings, Launch, LineStyle, MarkerPlace, PathMode, PathSettings, PathStyle,
    ShowPath, StepChoice,
};
use super::shot_body::ShotBody;
use super::watch::BodyWatch;
use crate::runtime::drag::Drag;
use crate::runtime::prelude::*;

/// The last prediction in physics mode.
pub struct LastShot<V> {
    pub body: InstanceId,
    pub launch: Launch<V>,
    pub prediction: Prediction<V>,
}

pub struct PredictorState<D: Dimension> {
    pub body: NodeRef<D::Object>,
    /// Whether `body` was set, so that the parent doesn't stand in for one that has been freed.
    pub has_body: bool,
    pub projectile: Option<Gd<PackedScene>>,
    pub projectile_parent: NodeRef<Node>,
    pub launch_velocity: D::Vector,
    /// Of `find_shot`. At zero any will do.
    pub arrival_speed: f32,
    pub search: SpreadSearch<D::Vector>,
    pub settings: PathSettings,
    pub aim: Aim<D>,
    pub show: ShowPath,
    pub path_style: PathStyle,
    pub display: PathDisplay<D>,
    pub entry_keys: OnceCell<Arc<EntryKeys>>,
    /// With the id of the node or the version of the scene that it is for. It is kept because
    /// each cast costs as much as reading a shape, and a stand-in much more.
    pub(super) last_ball: Option<(InstanceId, Arc<ShotBody<D>>)>,
    /// The version of a projectile that can't be shot.
    refused_projectile: Option<InstanceId>,
    /// Made on first use, as a scene may be built on any thread.
    pub(super) context: Option<Box<PredictionContext<D>>>,
    pub(super) watch: BodyWatch<D::Vector>,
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
            projectile: None,
            projectile_parent: NodeRef::default(),
            arrival_speed: 0.0,
            search: SpreadSearch::default(),
            launch_velocity: D::DEFAULTS.launch_velocity,
            settings: PathSettings {
                mode: PathMode::Physics,
                duration: 2.0,
                spin: Vec3::ZERO,
                trusts_scripts: false,
                stop_at_areas: 0,
                character: CharacterSettings {
                    choice: StepChoice::Auto,
                    step_gravity_scale: 0.0,
                    step_bounce: 1.0,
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
            aim: Aim::default(),
            show: ShowPath::Auto,
            path_style: PathStyle {
                line_style: LineStyle::Dots,
                spacing: D::DEFAULTS.spacing,
                color: Color::WHITE,
                other_color: Color::from_rgb(1.0, 0.82, 0.3),
                width: D::DEFAULTS.width,
                fade_length: D::DEFAULTS.fade_length,
                drawn_bounces: -1,
                start_distance: 0.0,
                screen_width: 0.0,
                march_speed: 0.0,
                texture: None,
                gradient: None,
                marker: MarkerPlace::None,
                marker_size: D::DEFAULTS.marker_size,
                marker_texture: None,
                least_bounce_speed: D::DEFAULTS.least_bounce_speed,
            },
            display: PathDisplay::default(),
            entry_keys: OnceCell::new(),
            last_ball: None,
            refused_projectile: None,
            context: None,
            watch: BodyWatch::default(),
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
    pub fn subject(&self, node: &Gd<D::Node>) -> Result<Gd<Node>, Unusable> {
        match self.body.get() {
            Some(body) => Ok(body.clone().upcast()),
            None if self.has_body => Err(Unusable::Missing),
            None => (node.upcast_ref::<Node>().get_parent()).ok_or(Unusable::Missing),
        }
    }

    pub fn has_flight(&self, body: InstanceId) -> bool {
        self.flights.iter().any(|flight| flight.body == body)
    }

    /// Whether the body, or any projectile, is in flight.
    pub fn is_flying(&self, node: &Gd<D::Node>) -> bool {
        let has_flight = |body: Gd<Node>| self.has_flight(body.instance_id());
        !self.flights.is_empty()
            && (self.projectile.is_some() || self.subject(node).is_ok_and(has_flight))
    }

    /// Whether the next shot has to wait for this one. With a projectile it never does.
    pub fn is_body_away(&self, node: &Gd<D::Node>) -> bool {
        self.projectile.is_none() && self.is_flying(node)
    }

    /// Whether anything may have to be drawn before a property changes or a drag starts.
    pub fn may_show(&self) -> bool {
        let aim = &self.aim;
        let waits_for_drag = aim.is_enabled && !aim.is_held && aim.by_actions == ActionAim::Off;
        is_editor_hint()
            || self.show == ShowPath::Always
            || (self.show == ShowPath::Auto && !waits_for_drag)
    }
}

impl<D: Dimension> Shared<PredictorState<D>> {
    /// What is predicted: the projectile's stand-in, `body`, or the parent. For the main thread.
    pub fn ball(&self, node: &Gd<D::Node>) -> Result<Arc<ShotBody<D>>, Unusable> {
        let state = self.borrow();
        let key = match (&state.projectile, state.body.get()) {
            (Some(scene), _) => projectile::version_of(scene),
            (None, Some(body)) => body.instance_id_unchecked(),
            (None, None) => state.subject(node)?.instance_id_unchecked(),
        };
        match &state.last_ball {
            Some((known, ball))
                if *known == key && (ball.stands_for.is_none() || ball.exists()) =>
            {
                return Ok(ball.clone());
            }
            _ if state.refused_projectile == Some(key) => return Err(Unusable::WrongProjectile),
            _ => {}
        }
        let (scene, subject, has_body) = (
            state.projectile.clone(),
            state.subject(node),
            state.has_body,
        );
        drop(state);
        let host = node.clone().upcast();
        let ball = match &scene {
            Some(scene) => projectile::stand_in(scene, &host),
            None => ShotBody::of(subject?, &host),
        };
        let ball = Arc::new(ball.map_err(|problem| match problem {
            Unusable::WrongKind if !has_body => Unusable::Missing,
            Unusable::WrongProjectile => {
                self.borrow_mut().refused_projectile = Some(key);
                problem
            }
            _ => problem,
        })?);
        let _replaced = self.borrow_mut().last_ball.replace((key, ball.clone()));
        if scene.is_some() && is_editor_hint() {
            // Which properties matter depends on the kind of body.
            host.clone()
                .call_deferred("notify_property_list_changed", &[]);
        }
        Ok(ball)
    }

    /// The node at which a shot of `ball` starts.
    pub fn muzzle_of(&self, ball: &ShotBody<D>, node: &Gd<D::Node>) -> Gd<D::Node> {
        ball.projectile()
            .map_or_else(|| ball.node(), |_| node.clone())
    }

    pub fn setup<'a>(&self, ball: &'a ShotBody<D>) -> ShotSetup<'a, D> {
        let state = self.borrow();
        let flight = state.flights.iter().find(|flight| flight.body == ball.id());
        let sweeps_itself = || match flight.and_then(Flight::body_step) {
            Some(step) => step.is_inferred,
            None => state.watch.sweeps_itself(ball),
        };
        let step = match ball.rigid() {
            Some(_) => BodyStep::default(),
            None => (state.settings.character.choice).for_body(ball.is_area(), sweeps_itself),
        };
        ShotSetup {
            ball,
            settings: state.settings,
            step,
        }
    }

    /// Runs `work` with nothing borrowed, since reading the scene may notify its scripts.
    pub fn with_context<T>(&self, work: impl FnOnce(&mut PredictionContext<D>) -> T) -> T {
        let kept = self.borrow_mut().context.take();
        let mut context = kept.unwrap_or_default();
        let result = work(&mut context);
        self.borrow_mut().context = Some(context);
        result
    }

    pub fn predict(
        &self,
        ball: &ShotBody<D>,
        velocity: D::Vector,
    ) -> Result<Prediction<D::Vector>, Unusable> {
        let setup = self.setup(ball);
        let prediction = self.with_context(|context| context.predict(&setup, velocity))?;
        self.borrow_mut().last_shot =
            (setup.settings.mode == PathMode::Physics).then(|| LastShot {
                body: ball.id(),
                launch: Launch {
                    velocity,
                    spin: setup.settings.launch_spin(),
                },
                prediction: prediction.clone(),
            });
        Ok(prediction)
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
        this.poll_actions(node, frame.delta as f32);
        if this.schedule().is_in_tree() && this.borrow().aim.is_held && !this.can_aim() {
            this.on_drag(node, Drag::Canceled);
        }
        if !this.schedule().is_in_tree() {
            return;
        }
        if this.borrow().settings.mode == PathMode::Physics {
            moving_statics::watch::<D>(&node.upcast_ref::<Node>().get_tree(), NODES_PER_TICK);
        }
        if frame.delta > 0.0 && (frame.is_physics || !is_threaded(D::NAME)) {
            this.watch_body(node);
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

//! All that a predictor does differently in 2D and in 3D.

use std::rc::Rc;
use std::sync::Mutex;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{Character, CharacterRules, Field, Path, Stand, Sweep};
use godot::prelude::*;

use super::ball::Ball;
use super::flight::SweepLog;
use super::scenery::Sightings;
use super::settings::{BallSettings, Defaults, Settings};
use super::shared::Unusable;
use super::state::PredictorState;
use crate::runtime::convert::ToEngine;
use crate::runtime::shared::Shared;

/// A path, with what drawing it needs.
#[derive(Clone, Default, PartialEq)]
pub struct Forecast<V> {
    pub path: Rc<Path<V>>,
    /// The body's radius if it is round, else zero.
    pub radius: f32,
}

/// The plane or space. Vectors are global.
pub trait Dimension: Sized + 'static {
    /// "2D" or "3D".
    const NAME: &str;
    /// The gap that a sweep keeps from surfaces.
    const MARGIN: f32;
    /// A launched body that is further than this from its certain path has left it.
    const TOLERANCE: f32;
    /// The unit of length, for messages.
    const UNIT: &str;
    const DEFAULTS: Defaults<Self::Vector>;

    type Vector: Vector + ToEngine<Engine: ToGodot>;
    /// The predictor's base class.
    type Node: Inherits<Node>;
    /// A global transform.
    type Pose: Copy + PartialEq;
    type Body: Inherits<Node> + Inherits<Self::Node>;
    type Rigid: Inherits<Node> + Inherits<Self::Body>;
    type Character: Inherits<Node> + Inherits<Self::Body>;
    /// Properties for dragging that the other dimension lacks.
    type DragSettings: Default;
    /// What predicting keeps between calls.
    type Forecaster: Default;
    /// What flying a character body keeps between ticks.
    type Sweeper: Default;
    /// What drawing keeps between frames.
    type Canvas: Default;

    fn rid_of(body: &Gd<Self::Body>) -> Rid;

    fn space_of(body: Rid) -> Rid;

    fn has_shape(ball: &Ball<Self>) -> bool;

    fn predict(
        forecaster: &mut Self::Forecaster,
        ball: &Ball<Self>,
        velocity: Self::Vector,
        settings: &Settings,
    ) -> Result<Forecast<Self::Vector>, Unusable>;

    /// The launches of `speed` that meet a target, given as its position and velocity.
    fn solve(
        forecaster: &mut Self::Forecaster,
        ball: &Ball<Self>,
        target: [Self::Vector; 2],
        speed: f32,
        settings: &Settings,
    ) -> Result<Vec<Self::Vector>, Unusable>;

    /// Sets `ball` off in the state that a prediction starts from. False if the engine won't
    /// unfreeze it yet, as it won't from a collision signal.
    fn launch(ball: &Ball<Self>, velocity: Self::Vector) -> bool;

    /// Where `ball` is. A rigid body's node is a step behind this between ticks.
    fn pose_of(ball: &Ball<Self>) -> Self::Pose;

    /// Moves both the node and the server's body.
    fn set_pose(ball: &Ball<Self>, pose: Self::Pose);

    fn global_pose(node: &Gd<Self::Node>) -> Self::Pose;

    fn stand(pose: Self::Pose) -> Stand<Self::Vector>;

    fn moved_to(pose: Self::Pose, origin: Self::Vector) -> Self::Pose;

    /// The parent, if `node` moves with it.
    fn followed_parent(node: &Gd<Self::Node>) -> Option<Gd<Self::Node>>;

    fn set_top_level(node: &mut Gd<Self::Node>, is_on: bool);

    /// False for a plain static body.
    fn can_move(body: &Gd<Self::Body>) -> bool;

    fn is_collision_object(node: &Gd<Self::Node>) -> bool;

    /// Whether `node` is of a class for which [`Self::is_scenery`] can hold.
    fn may_be_scenery(node: &Gd<Self::Node>) -> bool;

    /// Whether it stops or pulls a shot now, and would move with no velocity that the engine knows.
    fn is_scenery(node: &Gd<Self::Node>) -> bool;

    fn sightings() -> &'static Mutex<Sightings<Self::Vector>>;

    fn velocity_of(ball: &Ball<Self>) -> Self::Vector;

    /// The gravity and damp of a rigid body's last step, and whether the damp is instead that of
    /// its next step, as it is under Jolt.
    fn felt(body: Rid) -> Option<(Field<Self::Vector>, bool)>;

    /// Adds to a rigid body's velocity, and multiplies its spin.
    fn adjust(body: &mut Gd<Self::Rigid>, gain: Self::Vector, spin_factor: f32);

    /// Takes all motion from `ball`.
    fn halt(ball: &Ball<Self>);

    /// Counts one more tick towards `still_time`, and says whether the body has come to rest.
    fn has_settled(body: &Gd<Self::Rigid>, space: Rid, still_time: &mut f32) -> bool;

    /// A character body's position and velocity.
    fn motion_of(body: &Gd<Self::Character>) -> [Self::Vector; 2];

    fn place(body: &mut Gd<Self::Character>, character: &Character<Self::Vector>);

    fn rules(
        body: &Gd<Self::Character>,
        space: Rid,
        settings: &BallSettings,
    ) -> CharacterRules<Self::Vector>;

    /// The `sweep(from, motion)` of `body`, as it is now turned and scaled.
    fn sweep(
        sweeper: &mut Self::Sweeper,
        body: &Gd<Self::Character>,
    ) -> impl FnMut(Self::Vector, Self::Vector) -> Sweep<Self::Vector>;

    /// The sweeps of the last character body predicted.
    fn sweep_log(forecaster: &mut Self::Forecaster) -> &mut SweepLog<Self::Vector>;

    /// How far from `body` a point of the viewport is, in the world. `None` with no camera.
    fn pointer_distance(body: &Gd<Self::Body>, at: Vector2) -> Option<f32>;

    /// A drag between two points of the viewport, in the world.
    fn drag_vector(
        body: &Gd<Self::Body>,
        drag: [Vector2; 2],
        settings: &Self::DragSettings,
    ) -> Self::Vector;

    fn is_visible(node: &Gd<Self::Node>) -> bool;

    /// Whether a path that is on show has to be drawn again because `node` has moved.
    fn has_moved(_canvas: &mut Self::Canvas, _node: &Gd<Self::Node>) -> bool {
        false
    }

    /// Has the picture drawn before the frame ends.
    fn queue_redraw(state: &Shared<PredictorState<Self>>, node: &mut Gd<Self::Node>);
}

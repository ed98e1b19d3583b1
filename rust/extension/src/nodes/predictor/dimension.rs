//! All that a predictor does differently in 2D and in 3D.

use std::sync::Mutex;

use arcade_motion_core::math::Vector;
use arcade_motion_core::predict::{
    Backend, CharacterStep, Directions, Field, MotionTest, Placement, SceneQuery,
};
use godot::prelude::*;

use super::context::ImportRequest;
use super::moving_statics::StaticsWatch;
use super::settings::{CharacterContext, Defaults, Launch, PathStyle};
use super::shot_body::ShotBody;
use super::state::PredictorState;
use crate::runtime::convert::{ToEngine, ToGlam};
use crate::runtime::limits::Bounded;
use crate::runtime::shared::Shared;

/// 2D or 3D. Vectors are global.
pub trait Dimension: Sized + 'static {
    /// "2D" or "3D".
    const NAME: &str;
    /// The predictor's class.
    const CLASS: &str;
    /// The gap that a sweep keeps from surfaces, as `move_and_collide` does by default.
    const MARGIN: f32;
    /// Further than this from everything, a character needs no sweep by the engine.
    const CLEARANCE: f32;
    /// A launched body that is further than this from its certain path has left it.
    const TOLERANCE: f32;
    /// The unit of length, for messages.
    const UNIT: &str;
    const DEFAULTS: Defaults<Self::Vector>;

    type Vector: Vector
        + ToEngine<Engine: ToGodot + Copy + Bounded<f32> + ToGlam<Glam = Self::Vector>>;
    /// The predictor's base class.
    type Node: Inherits<Node>;
    /// A global transform.
    type Pose: Copy + PartialEq;
    /// A body or an area.
    type Object: Inherits<Node> + Inherits<Self::Node>;
    type Body: Inherits<Node> + Inherits<Self::Node>;
    type Rigid: Inherits<Node> + Inherits<Self::Body>;
    type Character: Inherits<Node> + Inherits<Self::Body>;
    /// Properties for dragging that the other dimension lacks.
    type DragSettings: Default + Copy;
    /// Core's copy of the scene.
    type World: Backend<Vector = Self::Vector>;
    /// What importing the scene keeps between calls.
    type QueryCache: Default;
    /// What flying a character body keeps between ticks.
    type MotionTester: Default;
    /// What drawing keeps between frames.
    type Canvas: Default;

    fn rid_of(body: &Gd<Self::Body>) -> Rid;

    fn space_of(body: Rid) -> Rid;

    fn space_of_area(area: &Gd<Self::Object>) -> Rid;

    /// The space of the world that `node` is in.
    fn space_of_world(node: &Gd<Self::Node>) -> Rid;

    fn set_space(body: Rid, space: Rid);

    fn as_area(node: &Gd<Node>) -> Option<Gd<Self::Object>>;

    fn new_character() -> Gd<Self::Body>;

    /// Makes `body` invisible and independent of its parent, and keeps it out of physics.
    fn hide(body: &Gd<Self::Body>);

    /// A body with the shapes and built-in properties of a scene's `root`, which is freed.
    fn bare_copy(root: Gd<Self::Object>) -> Gd<Self::Body>;

    /// Gives a stand-in the shapes, layers and place of `area`.
    fn imitate_area(body: &Gd<Self::Body>, area: &Gd<Self::Object>, space: Rid);

    /// Puts a projectile's stand-in at its predictor, and lets it pass through the thrower.
    fn move_to_muzzle(ball: &ShotBody<Self>, space: Rid);

    /// Makes a new `projectile` like its stand-in, for adding to `parent`.
    fn prepare_projectile(
        projectile: &Gd<Self::Object>,
        stand_in: &ShotBody<Self>,
        parent: &Gd<Node>,
    );

    /// Lets a spawned `ball` pass through the throwers of the stand-in that was `aimed`.
    fn copy_throwers(ball: &ShotBody<Self>, aimed: &ShotBody<Self>);

    fn has_shape(ball: &ShotBody<Self>) -> bool;

    /// A world of `ball` and of what no query would find, and the query that will add the rest.
    /// `None` if the body has no shape.
    fn open<'a>(
        cache: &'a mut Self::QueryCache,
        ball: &ShotBody<Self>,
        space: Rid,
        request: ImportRequest,
    ) -> Option<(Self::World, impl SceneQuery<Self::World> + use<'a, Self>)>;

    /// The part of `velocity` that the body's axis locks allow.
    fn along_free_axes(body: &Gd<Self::Character>, velocity: Self::Vector) -> Self::Vector;

    /// Sets `ball` off in the state that a prediction starts from. False if the engine won't
    /// unfreeze it yet, as it won't from a collision signal.
    fn launch(ball: &ShotBody<Self>, launch: Launch<Self::Vector>) -> bool;

    /// Where `ball` is. A rigid body's node is a step behind this between ticks.
    fn pose_of(ball: &ShotBody<Self>) -> Self::Pose;

    /// Moves both the node and the server's body.
    fn set_pose(ball: &ShotBody<Self>, pose: Self::Pose);

    fn global_pose(node: &Gd<Self::Node>) -> Self::Pose;

    fn placement(pose: Self::Pose) -> Placement<Self::Vector>;

    fn moved_to(pose: Self::Pose, origin: Self::Vector) -> Self::Pose;

    /// The parent, if `node` moves with it.
    fn followed_parent(node: &Gd<Self::Node>) -> Option<Gd<Self::Node>>;

    fn set_top_level(node: &mut Gd<Self::Node>, is_on: bool);

    /// False for a plain static body.
    fn can_move(body: &Gd<Self::Body>) -> bool;

    fn is_collision_object(node: &Gd<Self::Node>) -> bool;

    /// Whether `node` is of a class for which [`Self::is_static`] can hold.
    fn may_be_static(node: &Gd<Self::Node>) -> bool;

    /// Whether it stops or pulls a shot now, and would move with no velocity that the engine knows.
    fn is_static(node: &Gd<Self::Node>) -> bool;

    fn statics_watch() -> &'static Mutex<StaticsWatch<Self::Vector>>;

    /// An area has a velocity only if its script has a property of that name.
    fn velocity_of(ball: &ShotBody<Self>) -> Option<Self::Vector>;

    fn set_velocity(ball: &ShotBody<Self>, velocity: Self::Vector);

    /// The gravity and damp of a rigid body's last step, and whether the damp is instead that of
    /// its next step, as it is under Jolt.
    fn felt(body: Rid) -> Option<(Field<Self::Vector>, bool)>;

    /// Adds to a rigid body's velocity, and multiplies its spin.
    fn adjust(body: &mut Gd<Self::Rigid>, gain: Self::Vector, spin_factor: f32);

    /// Takes all motion from `ball`.
    fn halt(ball: &ShotBody<Self>);

    /// Counts one more tick towards `still_time`, and says whether the body has come to rest.
    fn has_settled(body: &Gd<Self::Rigid>, space: Rid, still_time: &mut f32) -> bool;

    fn position_of(node: &Gd<Self::Node>) -> Self::Vector;

    fn set_position(node: &mut Gd<Self::Node>, position: Self::Vector);

    fn context_of(body: &Gd<Self::Character>, space: Rid) -> CharacterContext<Self::Vector>;

    fn floats(body: &Gd<Self::Character>) -> bool;

    fn is_on_floor(body: &Gd<Self::Character>) -> bool;

    /// Whether its last `move_and_slide`, if there has been one, moved it.
    fn has_slid(body: &Gd<Self::Character>) -> bool;

    /// How much more than [`Self::MARGIN`] the sweeps of `step` keep from surfaces.
    fn extra_margin(body: &Gd<Self::Character>, step: CharacterStep) -> f32;

    /// Whether an area in the tree changes gravity or damp.
    fn has_force_areas(tree: &Gd<SceneTree>) -> bool;

    /// The `sweep(from, motion)` that a step needs of a character body, as it is now turned and
    /// scaled. The flag says whether it starts on a floor.
    fn sweep<'a>(
        tester: &'a mut Self::MotionTester,
        ball_and_body: (&ShotBody<Self>, &Gd<Self::Character>),
        space: Rid,
        step: (CharacterStep, bool),
    ) -> impl FnMut(Self::Vector, Self::Vector) -> MotionTest<Self::Vector> + use<'a, Self>;

    /// Whether a rigid body that is awake lies where one would that had just sent `ball` on by `stride`.
    fn has_striker(ball: &ShotBody<Self>, space: Rid, stride: Self::Vector) -> bool;

    /// How far from `node` a point of the viewport is, in the world. `None` with no camera.
    fn pointer_distance(node: &Gd<Self::Node>, at: Vector2) -> Option<f32>;

    /// A drag between two points of the viewport, in the world and at the distance of `node`.
    fn drag_vector(
        node: &Gd<Self::Node>,
        drag: [Vector2; 2],
        settings: &Self::DragSettings,
    ) -> Self::Vector;

    /// Two unit vectors: a turn to the player's right is from the first towards the second.
    fn turn_axes(node: &Gd<Self::Node>, settings: &Self::DragSettings) -> [Self::Vector; 2];

    /// The directions that `find_shot` tries.
    fn search_directions(settings: &Self::DragSettings) -> Directions<Self::Vector>;

    fn is_visible(node: &Gd<Self::Node>) -> bool;

    /// Whether a path that is on show has to be drawn again because `node` or the camera has moved.
    fn has_moved(canvas: &mut Self::Canvas, node: &Gd<Self::Node>, style: &PathStyle) -> bool;

    /// Has the path drawn before the frame ends.
    fn queue_redraw(state: &Shared<PredictorState<Self>>, node: &mut Gd<Self::Node>);
}

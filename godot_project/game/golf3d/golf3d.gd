extends Level
## Three holes of minigolf with a RigidBody3D ball. The line is a ShotPredictor3D.
##
## The cup is an Area3D that damps the ball and pulls it in, and sand is one that only damps it.
## The predictor reads both, so a line that ends in the cup is a putt that drops.

const SEA_LEVEL: float = -1.6
const CUP_RADIUS: float = 0.35
const CAMERA_GLIDE: float = 1.0
## The engine's own thresholds let a ball creep on for seconds. The predictor reads these too.
const SLEEP_THRESHOLDS: Dictionary[PhysicsServer3D.SpaceParameter, float] = {
	PhysicsServer3D.SPACE_PARAM_BODY_LINEAR_VELOCITY_SLEEP_THRESHOLD: 0.3,
	PhysicsServer3D.SPACE_PARAM_BODY_ANGULAR_VELOCITY_SLEEP_THRESHOLD: 1.5,
}

@export var pars: Array[int] = []

var is_aiming: bool = false

var _scorecard: Scorecard
var _last_lie: Vector3

@onready var _ball: RigidBody3D = $Ball
@onready var _ball_picture: Node3D = $Ball/Picture
@onready var _predictor: ShotPredictor3D = $ShotPredictor3D
@onready var _view: Node3D = $View


func _ready() -> void:
	for threshold: PhysicsServer3D.SpaceParameter in SLEEP_THRESHOLDS:
		var space: RID = _ball.get_world_3d().space
		PhysicsServer3D.space_set_param(space, threshold, SLEEP_THRESHOLDS[threshold])
	get_viewport().msaa_3d = Viewport.MSAA_4X
	_scorecard = Scorecard.new(self, pars)
	_tee_off()


func _physics_process(_delta: float) -> void:
	if _predictor.is_flying and _ball.position.y < SEA_LEVEL:
		_predictor.stop()
		hud.announce("Splash! One stroke more")
		_scorecard.add_stroke()
		_place_ball(_last_lie)
		_await_shot()


func cup_position() -> Vector3:
	return (_hole().get_node("Cup") as Node3D).global_position


func _hole() -> Node3D:
	return $Holes.get_child(_scorecard.hole)


func _tee_off() -> void:
	_place_ball((_hole().get_node("Tee") as Node3D).global_position)
	_ball_picture.position = Vector3.ZERO
	var glide: Tween = create_tween().set_trans(Tween.TRANS_SINE)
	var time: float = CAMERA_GLIDE if _scorecard.hole > 0 else 0.0
	glide.tween_property(_view, "position", _hole().position, time)
	glide.tween_callback(_await_shot)


func _place_ball(place: Vector3) -> void:
	_ball.global_transform = Transform3D(Basis.IDENTITY, place)
	_ball.linear_velocity = Vector3.ZERO
	_ball.angular_velocity = Vector3.ZERO


func _await_shot() -> void:
	is_aiming = _scorecard.may_play_on()
	_predictor.drag_to_aim = is_aiming and is_player_in_control()


func _on_launched(_velocity: Vector3) -> void:
	is_aiming = false
	_last_lie = _ball.global_position
	_predictor.drag_to_aim = false
	_predictor.launch_velocity = Vector3.ZERO
	Sound.play(&"putt")
	_scorecard.add_stroke()


func _on_came_to_rest() -> void:
	if _ball.global_position.distance_to(cup_position()) > CUP_RADIUS:
		_await_shot()
		return
	Sound.play(&"sink")
	var drop: Tween = create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_IN)
	drop.tween_property(_ball_picture, "global_position", cup_position() + Vector3.DOWN * 0.5, 0.4)
	drop.tween_callback(_hole_out)


func _hole_out() -> void:
	if _scorecard.hole_out():
		after(1.0, _tee_off)

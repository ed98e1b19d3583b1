class_name ShotPlanner
extends Node
## The base of an autopilot that tries shots on a [ShotPredictor], shows the best, and takes it.

const DIRECTIONS: int = 180
const DIRECTIONS_PER_TICK: int = 6
const TICKS_SHOWN: int = 50

@export var predictor: ShotPredictor
@export var speeds: PackedFloat32Array

var _tried: int = 0
var _shown: int = 0
var _best: Vector2
var _best_worth: float = -INF


func _physics_process(_delta: float) -> void:
	if not owner.is_aiming:
		return
	if _tried < DIRECTIONS:
		for _each: int in DIRECTIONS_PER_TICK:
			_try(Vector2.from_angle(TAU * (_tried + randf()) / DIRECTIONS))
			_tried += 1
	elif _shown < TICKS_SHOWN:
		_shown += 1
		predictor.launch_velocity = _best * minf(3.0 * _shown / TICKS_SHOWN, 1.0)
	else:
		_tried = 0
		_shown = 0
		_best_worth = -INF
		predictor.launch()


## Override this: the higher, the better the shot.
func _worth(_path: ShotPath) -> float:
	return 0.0


func _try(direction: Vector2) -> void:
	for speed: float in speeds:
		var worth: float = _worth(predictor.predict(direction * speed))
		if worth > _best_worth:
			_best_worth = worth
			_best = direction * speed

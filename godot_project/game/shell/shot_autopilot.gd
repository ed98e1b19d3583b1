class_name ShotAutopilot
extends Node
## The base of an autopilot that has a predictor find a shot, shows it, and takes it.
##
## The level has an `is_aiming` property. The search is spread over frames.

const TRIALS_PER_TICK: int = 40
## A goal that has taken this many ticks is given up for the next.
const TICKS_PER_GOAL: int = 40
const SWING_TIME: float = 0.3

## A ShotPredictor or a ShotPredictor3D.
@export var predictor: Node
## How long the shot is shown before it is taken.
@export var hold_time: float = 0.55

var _goals: Array[Goal] = []
var _ticks_left: int = 0
var _is_swinging: bool = false


## Where a shot is to bring the ball, or another body.
class Goal:
	var point: Variant
	var radius: float
	var arrival_speed: float
	var body: Node

	func _init(to: Variant, within: float, at_most: float = 0.0, struck: Node = null) -> void:
		point = to
		radius = within
		arrival_speed = at_most
		body = struck


func _physics_process(_delta: float) -> void:
	if _is_swinging or not owner.is_aiming:
		return
	if _ticks_left == 0:
		_goals = _list_goals()
		_search_next()
		return
	_ticks_left -= 1
	var is_over: bool = predictor.advance_search(TRIALS_PER_TICK)
	var shots: Array = _choose(Array(predictor.get_found_shots()))
	if not shots.is_empty():
		_swing(shots[0])
	elif is_over or _ticks_left == 0:
		_search_next()


## Override this: what to try for, the best first.
func _list_goals() -> Array[Goal]:
	return []


## Override this to drop or reorder the shots that were found.
func _choose(shots: Array) -> Array:
	return shots


## Override this: the launch velocity for when no goal can be reached.
func _last_resort() -> Variant:
	return predictor.launch_velocity


func _search_next() -> void:
	if _goals.is_empty():
		_swing(_last_resort())
		return
	var goal: Goal = _goals.pop_front()
	predictor.arrival_speed = goal.arrival_speed
	predictor.begin_search(goal.point, goal.radius, predictor.max_speed, goal.body)
	_ticks_left = TICKS_PER_GOAL


func _swing(velocity: Variant) -> void:
	_is_swinging = true
	_ticks_left = 0
	var swing: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	swing.tween_property(predictor, ^"launch_velocity", velocity, SWING_TIME).from(velocity * 0.1)
	swing.tween_callback(_shoot).set_delay(hold_time)


func _shoot() -> void:
	_is_swinging = false
	predictor.launch()

extends Node
## Tries a fan of putts on the predictor, swings the line to the best, and plays it.

const Golf: Script = preload("res://game/golf3d/golf3d.gd")

const HEADINGS: int = 120
const POWERS: int = 12
const SWING_TIME: float = 1.0
const HOLD_TIME: float = 1.2
## Metres added to the miss of a putt whose end is in doubt.
const DOUBT_COST: float = 1.0
## Metres added for each metre above or below the cup: a terrace is reached the long way round.
const HEIGHT_COST: float = 20.0
## Metres taken off for each bounce, so that of the putts that drop it plays a showy one.
const BOUNCE_WORTH: float = 0.03

@export var predictor: ShotPredictor3D

var _heading: int = 0
var _best: Vector3
var _least_cost: float = INF
var _is_swinging: bool = false

@onready var _golf: Golf = get_parent()


func _process(_delta: float) -> void:
	if _is_swinging or not _golf.is_ball_ready():
		return
	for turn: int in 3:
		var direction: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, TAU * _heading / HEADINGS)
		for power: int in POWERS:
			_try(direction * predictor.max_speed * (power + 1) / POWERS)
		_heading += 1
	if _heading >= HEADINGS:
		_swing()


func _try(velocity: Vector3) -> void:
	var path: ShotPath3D = predictor.predict(velocity)
	var positions: PackedVector3Array = path.positions
	var miss: Vector3 = positions[-1] - _golf.cup_position()
	var cost: float = miss.length() + HEIGHT_COST * absf(miss.y)
	cost -= BOUNCE_WORTH * mini(path.contacts.size(), 4)
	if path.certain_ticks < positions.size():
		cost += DOUBT_COST
	if cost < _least_cost:
		_least_cost = cost
		_best = velocity


func _swing() -> void:
	_is_swinging = true
	predictor.launch_velocity = _best.rotated(Vector3.UP, 0.3) * 0.4
	var swing: Tween = create_tween().set_trans(Tween.TRANS_SINE).set_ease(Tween.EASE_OUT)
	swing.tween_property(predictor, "launch_velocity", _best, SWING_TIME)
	swing.tween_callback(_putt).set_delay(HOLD_TIME)


func _putt() -> void:
	predictor.launch()
	_heading = 0
	_least_cost = INF
	_is_swinging = false

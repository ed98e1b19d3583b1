extends Level
## Mini golf. The `ShotPredictor` aims, draws the line and rolls the ball; this keeps the rules.

## A ball faster than this skips over the cup.
const DROP_SPEED: float = 420.0
const CUP_RADIUS: float = 16.0
## The share of the aim line that the player keeps from one hole to the next.
const GUIDE_KEPT: float = 0.6

@export var holes: Array[PackedScene]
@export var pars: PackedInt32Array

var hole: Node2D
var is_aiming: bool = false:
	set(value):
		is_aiming = value
		$ShotPredictor.drag_to_aim = is_aiming and not autoplay
		$ShotPredictor.visible = is_aiming

var _card: Scorecard
var _last_lie: Vector2

@onready var _ball: CharacterBody2D = $Ball


func _ready() -> void:
	_card = Scorecard.new(self, pars)
	_open_hole()


func _physics_process(_delta: float) -> void:
	if not $ShotPredictor.is_flying:
		return
	if _drops():
		_sink(hole.get_node(^"Cup").position, Palette.SUN, _on_holed)
	elif _is_in_water():
		hud.announce("Splash! Play it again.")
		_sink(_ball.position, Palette.SKY, _on_splashed)


func _drops() -> bool:
	var gap: float = _ball.position.distance_to(hole.get_node(^"Cup").position)
	return gap < CUP_RADIUS and _ball.velocity.length() < DROP_SPEED


## The aim line ends there too, as the water is on the predictor's `stop_at_areas` layer.
func _is_in_water() -> bool:
	var water: Area2D = hole.get_node_or_null(^"Water")
	return water and water.overlaps_body(_ball)


func _open_hole() -> void:
	if hole:
		hole.free()
		if not autoplay:
			$ShotPredictor.duration *= GUIDE_KEPT
	hole = holes[_card.hole].instantiate()
	$Course.add_child(hole)
	_place_ball(hole.get_node(^"Tee").position)


func _place_ball(at: Vector2) -> void:
	_ball.position = at
	_ball.scale = Vector2.ONE
	$ShotPredictor.launch_velocity = Vector2.ZERO
	is_aiming = true


func _sink(at: Vector2, color: Color, then: Callable) -> void:
	$ShotPredictor.stop()
	Effects.burst(self, at, color)
	Effects.sink(_ball, at).tween_callback(then)


func _on_holed() -> void:
	if _card.hole_out():
		after(1.2, _open_hole)


func _on_splashed() -> void:
	if _card.may_play_on():
		_place_ball(_last_lie)


func _on_launched(_velocity: Vector2) -> void:
	is_aiming = false
	_last_lie = _ball.position
	_card.add_stroke()
	Sound.play(&"putt")


func _on_came_to_rest() -> void:
	if _card.may_play_on():
		_place_ball(_ball.position)

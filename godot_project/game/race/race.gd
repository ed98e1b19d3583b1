extends Level
## Timed laps through pairs of buoys, against three rivals.

const LAPS: int = 5
const PLACES: PackedStringArray = ["1st", "2nd", "3rd", "4th"]
## A lap scores 100 for each second under this.
const SLOW_LAP: float = 15.0
const BOOST_TIME: float = 0.9
## Pixels a second. A slower touch makes no splash, and a faster one is as loud as they get.
const SOFTEST_IMPACT: float = 50.0
const HARDEST_IMPACT: float = 300.0
## Where the autopilot boosts.
const HOME_STRAIGHT: Rect2 = Rect2(330, 540, 300, 140)

## How many gates each boat has passed, in their order.
var _passed: Dictionary[Node, int] = {}
var _lap_time: float = 0.0
var _best_lap: float = INF

@onready var _player: SteeredBoat = $Boats/Player
@onready var _gates: Array[Node] = $Gates.get_children()


func _ready() -> void:
	_player.player_controlled = not autoplay
	hud.hide_stick()
	for boat: SteeredBoat in $Boats.get_children():
		_passed[boat] = 0
		boat.collided.connect(_on_collided.bind(boat))
	for gate: Area2D in _gates:
		gate.body_entered.connect(_on_gate_entered.bind(gate))
	hud.show_stat("Place", PLACES[-1])
	_show_progress()
	hud.show_stat("Lap time", "0.0")
	hud.show_stat("Best", "-")
	hud.show_stat("Boost", "ready")
	set_physics_process(false)
	for count: int in [3, 2, 1]:
		after(3.9 - 0.7 * count, hud.announce.bind(str(count)))
		after(3.9 - 0.7 * count, Sound.play.bind(&"beep"))
	after(3.9, _start)


func _physics_process(delta: float) -> void:
	_lap_time += delta
	hud.show_stat("Lap time", "%.1f" % _lap_time)
	var wants_boost: bool = (
		HOME_STRAIGHT.has_point(_player.position) if autoplay else Input.is_action_pressed(&"boost")
	)
	if wants_boost and $Recharge.is_stopped():
		$Recharge.start()
		_player.boost(BOOST_TIME)
		Sound.play(&"boost")
	hud.show_stat("Boost", "ready" if $Recharge.is_stopped() else str(ceili($Recharge.time_left)))
	_player.get_node(^"Wake").color = Palette.SUN if _player.is_boosting else Color(1, 1, 1, 0.55)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"steering"):
		var has_rudder: bool = _player.steering == SteeredBoat.STEERING_DIRECTION
		_player.steering = (
			SteeredBoat.STEERING_RUDDER if has_rudder else SteeredBoat.STEERING_DIRECTION
		)
		hud.announce("Up drives, left and right turn" if has_rudder else "Hold the way to go")


func _on_collided(collision: KinematicCollision2D, boat: SteeredBoat) -> void:
	if boat.impact_speed > SOFTEST_IMPACT:
		var strength: float = minf(boat.impact_speed / HARDEST_IMPACT, 1.0)
		Effects.burst(self, collision.get_position(), Palette.CREAM, 0.3 + 0.6 * strength)
		Sound.play(&"bump", strength)


func _start() -> void:
	Sound.play(&"go")
	hud.announce("Go!", 0.6)
	$Boats.process_mode = PROCESS_MODE_INHERIT
	# It was inactive and not disabled, so that it has heard a finger that is already down.
	_player.active = true
	set_physics_process(true)


func _on_gate_entered(boat: Node, gate: Area2D) -> void:
	if not is_playing() or gate != _next_gate(boat):
		return
	_passed[boat] += 1
	if boat == _player:
		Sound.play(&"pickup", 0.6)
		_take_place()
		if gate == _gates.back():
			_finish_lap()
	if _passed[boat] < LAPS * _gates.size():
		_show_progress()
	elif boat == _player:
		win("First over the line. Best lap %.1f s." % _best_lap)
	else:
		lose("%s won the race." % boat.name)


func _finish_lap() -> void:
	score += maxi(roundi(100.0 * (SLOW_LAP - _lap_time)), 0)
	Effects.popup(self, _player.position, "%.1f s" % _lap_time)
	_best_lap = minf(_best_lap, _lap_time)
	_lap_time = 0.0
	hud.show_stat("Best", "%.1f" % _best_lap)


func _next_gate(boat: Node) -> Area2D:
	return _gates[_passed[boat] % _gates.size()]


## The player's place is the order in which it reached its last gate.
func _take_place() -> void:
	var not_behind: Callable = func(gates: int) -> bool: return gates >= _passed[_player]
	var place: int = _passed.values().filter(not_behind).size()
	score += 10 * (PLACES.size() + 1 - place)
	hud.show_stat("Place", PLACES[place - 1])


func _show_progress() -> void:
	hud.show_stat("Lap", "%d / %d" % [floori(float(_passed[_player]) / _gates.size()) + 1, LAPS])
	$NextGate.transform = _next_gate(_player).transform


func _on_finished(_won: bool) -> void:
	set_physics_process(false)
	$NextGate.hide()
	_player.player_controlled = false
	_player.steer_input = Vector2.ZERO

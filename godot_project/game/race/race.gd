extends Level
## Timed laps through pairs of buoys, against three rivals.

const LAPS: int = 5
const PLACES: PackedStringArray = ["1st", "2nd", "3rd", "4th"]
## A lap scores 100 for each second under this.
const SLOW_LAP: float = 15.0

## How many gates each boat has passed, in their order.
var _passed: Dictionary[Node, int] = {}
var _lap_time: float = 0.0
var _best_lap: float = INF

@onready var _player: SteeredBoat = $Boats/Player
@onready var _gates: Array[Node] = $Gates.get_children()


func _ready() -> void:
	_player.player_controlled = not autoplay
	for boat: Node in $Boats.get_children():
		_passed[boat] = 0
	for gate: Area2D in _gates:
		gate.body_entered.connect(_on_gate_entered.bind(gate))
	hud.show_stat("Place", PLACES[-1])
	_show_progress()
	hud.show_stat("Lap time", "0.0")
	hud.show_stat("Best", "-")
	set_physics_process(false)
	for count: int in [3, 2, 1]:
		after(3.9 - 0.7 * count, hud.announce.bind(str(count)))
	after(3.9, _start)


func _physics_process(delta: float) -> void:
	_lap_time += delta
	hud.show_stat("Lap time", "%.1f" % _lap_time)


func _start() -> void:
	hud.announce("Go!", 0.6)
	$Boats.process_mode = PROCESS_MODE_INHERIT
	set_physics_process(true)


func _on_gate_entered(boat: Node, gate: Area2D) -> void:
	if not is_playing() or gate != _next_gate(boat):
		return
	_passed[boat] += 1
	if boat == _player:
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

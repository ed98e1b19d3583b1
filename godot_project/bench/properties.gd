extends "res://bench/bench.gd"
## A property of a node, beside a variable of a script. Every class makes its properties alike.

const ACCESSES := 1000


class CheckedBoat:
	extends CharacterBody2D

	var max_speed := 500.0
	var steer_input := Vector2.ZERO:
		set(value):
			if value.is_finite():
				steer_input = value


func bench_access() -> void:
	await _compare("Reading a property", _read_boat, _read_twin)
	await _compare("Setting a property", _steer_boat, _steer_twin)


func _compare(title: String, ours: Callable, twin: Callable) -> void:
	var timing := await time_calls(_build.bind(SteeredBoat, ours), ACCESSES)
	row(title, timing).twin(await time_calls(_build.bind(CheckedBoat, twin), ACCESSES))


func _build(stage: Node2D, kind: Variant, work: Callable) -> Callable:
	stage.process_mode = Node.PROCESS_MODE_DISABLED
	stage.add_child(kind.new())
	return work.bind(stage.get_child(0))


func _read_boat(boat: SteeredBoat) -> float:
	var sum := 0.0
	for index in ACCESSES:
		sum += boat.max_speed
	return sum


func _read_twin(boat: CheckedBoat) -> float:
	var sum := 0.0
	for index in ACCESSES:
		sum += boat.max_speed
	return sum


func _steer_boat(boat: SteeredBoat) -> Vector2:
	for index in ACCESSES:
		boat.steer_input = Vector2.UP
	return boat.steer_input


func _steer_twin(boat: CheckedBoat) -> Vector2:
	for index in ACCESSES:
		boat.steer_input = Vector2.UP
	return boat.steer_input

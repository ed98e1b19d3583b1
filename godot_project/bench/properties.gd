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
	var timings: Array[Timing] = []
	for work: Callable in [_read_boat, _read_twin, _steer_boat, _steer_twin]:
		var build := func(stage: Node2D) -> Callable:
			stage.process_mode = Node.PROCESS_MODE_DISABLED
			stage.add_child(SteeredBoat.new() if timings.size() % 2 == 0 else CheckedBoat.new())
			return work.bind(stage.get_child(0))
		timings.append(await time_calls(build, ACCESSES))
	row("Reading a property", timings[0]).twin(timings[1])
	row("Setting a property", timings[2]).twin(timings[3])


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

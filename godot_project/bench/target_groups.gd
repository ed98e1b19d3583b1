extends "res://bench/bench.gd"
## Movers that seek the nearest of a `target_group`, with as many targets as movers. Four times as
## many of both should take four times as long; a search of every pair would take sixteen.

const COUNTS: Array[int] = [250, 1000]
const LIMIT := 6.0
const NOTE := "against 250 with 250, where linear is 4×"


func bench_spawning() -> void:
	var build := func(stage: Node2D, count: int) -> Callable:
		_add_targets(stage, count)
		return func() -> void:
			_add_hunters(stage, count)
			await frames(1)
	_add_row("spawning and a frame", await time_once_by_turns(_for_counts(build)))


func bench_frame() -> void:
	var build := func(stage: Node2D, count: int) -> void:
		_add_targets(stage, count)
		_add_hunters(stage, count)
	_add_row("a frame", await time_by_turns(_for_counts(build), 30, 10))


func bench_reading() -> void:
	var build := func(stage: Node2D, count: int) -> Callable:
		_add_targets(stage, count)
		var movers := _add_hunters(stage, count)
		return func() -> float:
			var sum := 0.0
			for mover in movers:
				sum += mover.distance_to_target
			return sum
	_add_row("reading each distance_to_target", await time_calls_by_turns(_for_counts(build)))


func _for_counts(build: Callable) -> Array[Callable]:
	return [build.bind(COUNTS[0]), build.bind(COUNTS[1])]


func _add_row(work: String, timings: Array[Timing]) -> void:
	var title := "1,000 movers with a group of 1,000, " + work
	row(title, timings[1]).within(LIMIT, timings[0]).note(NOTE)


func _add_targets(stage: Node2D, count: int) -> void:
	for index in count:
		var target := Node2D.new()
		target.position = random_place()
		target.add_to_group(&"prey")
		stage.add_child(target)


func _add_hunters(stage: Node2D, count: int) -> Array[Mover2D]:
	var chase := MotionChase.new()
	var movers: Array[Mover2D] = []
	for index in count:
		var mover := Mover2D.new()
		mover.motion = chase
		mover.target_group = &"prey"
		movers.append(mover)
		var hunter := Node2D.new()
		hunter.position = random_place()
		hunter.add_child(mover)
		stage.add_child(hunter)
	return movers

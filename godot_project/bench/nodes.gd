extends "res://bench/bench.gd"
## EnemyOrbital, SteeredBoat and Formation2D, beside the scripts that they replace.

const Regrouping = preload("res://bench/twins/regrouping.gd")

const COUNT := 1000

var _circle := CircleShape2D.new()


class ScriptedOrbiter:
	extends Area2D

	var _time := 0.0
	@onready var _centre := position

	func _process(delta: float) -> void:
		_time += delta
		position = _centre + Vector2.from_angle(2.0 * _time) * 100.0


class ScriptedBoat:
	extends CharacterBody2D

	var steer_input := Vector2.ZERO
	var player_controlled := false

	var _throttle := 0.0

	func _init() -> void:
		motion_mode = MOTION_MODE_FLOATING

	func _physics_process(delta: float) -> void:
		_throttle = move_toward(_throttle, 500.0, 1800.0 * delta)
		velocity += (steer_input * _throttle - velocity).limit_length(60.0) / 5.0
		move_and_slide()
		rotation = rotate_toward(rotation, velocity.angle(), 2.0 * TAU * delta)


class ScriptedRing:
	extends Node2D

	var _angle := 0.0

	func _process(delta: float) -> void:
		_angle += delta
		var step := TAU / get_child_count()
		var index := 0
		for member: Node2D in get_children():
			member.position = Vector2.from_angle(_angle + step * index) * 100.0
			index += 1


func bench_orbiters() -> void:
	var build := func(stage: Node2D, is_native: bool, count: int) -> Callable:
		for index in count:
			var enemy: Area2D = EnemyOrbital.new() if is_native else ScriptedOrbiter.new()
			enemy.position = random_place()
			stage.add_child(enemy)
		return positions_of(stage)
	await _compare("%s orbital enemies", build)


func bench_boats() -> void:
	var build := func(stage: Node2D, is_native: bool, count: int) -> Callable:
		for index in count:
			var boat: CharacterBody2D = SteeredBoat.new() if is_native else ScriptedBoat.new()
			boat.player_controlled = false
			boat.steer_input = Vector2.from_angle(rng.randf() * TAU)
			boat.position = random_place() * sqrt(count) / 10.0
			boat.collision_mask = 2
			var shape := CollisionShape2D.new()
			shape.shape = _circle
			boat.add_child(shape)
			stage.add_child(boat)
		return positions_of(stage)
	await _compare("%s boats", build)


func bench_formation() -> void:
	var build := func(stage: Node2D, is_native: bool, count: int) -> Callable:
		var ring: Node2D = Formation2D.new() if is_native else ScriptedRing.new()
		if is_native:
			ring.shape = Formation2D.SHAPE_RING
			ring.spin = 1.0
		for index in count:
			ring.add_child(Node2D.new())
		stage.add_child(ring)
		return positions_of(ring)
	await _compare("A spinning ring of %s", build)


# Which of two near slots each takes is open, so only the mean journey has to agree, within 1%.
func bench_formation_change() -> void:
	await compare_once("The two frames after 10,000 change shape", _build_regrouping, 0.01)


func _build_regrouping(stage: Node2D, is_native: bool) -> Callable:
	var formation: Variant = Formation2D.new() if is_native else Regrouping.new()
	formation.shape = Formation2D.SHAPE_RING
	formation.radius = 3000.0
	for index in 10_000:
		formation.add_child(Node2D.new())
	stage.add_child(formation)
	await frames(2)
	var places := positions_of(formation)
	var starts: Array = places.call()
	var measure_journeys := func() -> float:
		await frames(61)
		var ends: Array = places.call()
		var sum := 0.0
		for index in ends.size():
			sum += starts[index].distance_to(ends[index])
		return log(sum)
	return func() -> Callable:
		formation.shape = Formation2D.SHAPE_GRID
		await frames(2)
		return measure_journeys


func _compare(title: String, build: Callable) -> void:
	await compare_frames(title % with_commas(COUNT), build.bind(COUNT), 0.1, 30, 10)

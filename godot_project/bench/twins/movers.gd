extends RefCounted
## What a user would write in place of a Mover2D: one script on the moving node, for one motion.

const Lookout = preload("res://bench/twins/lookout.gd")
const Motions = preload("res://bench/harness/motions.gd")
const Roam = preload("res://bench/twins/roam.gd")


class Straight:
	extends Node2D

	var velocity := Vector2.ZERO
	var target: Node2D

	func _process(delta: float) -> void:
		position += velocity * delta


class Wave:
	extends Straight

	var _time := 0.0
	@onready var _start := position
	@onready var _across := velocity.normalized().orthogonal() * 100.0

	func _process(delta: float) -> void:
		_time += delta
		position = _start + velocity * _time + _across * sin(3.0 * _time)


class Orbit:
	extends Straight

	var _time := 0.0
	@onready var _start := position

	func _process(delta: float) -> void:
		_time += delta
		position = _start + velocity * _time + Vector2.from_angle(2.0 * _time) * 100.0


class Path:
	extends Straight

	var curve: Curve2D

	var _time := 0.0
	@onready var _start := position

	func _process(delta: float) -> void:
		_time += delta
		position = _start + velocity * _time + curve.sample_baked(200.0 * _time)


class Accelerate:
	extends Straight

	func _process(delta: float) -> void:
		position += (velocity + Motions.GRAVITY * (0.5 * delta)) * delta
		velocity += Motions.GRAVITY * delta


class Chase:
	extends Straight

	func _process(delta: float) -> void:
		global_position = global_position.move_toward(target.global_position, 100.0 * delta)


class Homing:
	extends Straight

	func _process(delta: float) -> void:
		var aim := target.global_position - global_position - velocity * (0.5 * delta)
		var turned := velocity.rotated(clampf(velocity.angle_to(aim), -3.0 * delta, 3.0 * delta))
		global_position += (velocity + turned) * (0.5 * delta)
		velocity = turned


class Arrive:
	extends Straight

	func _process(delta: float) -> void:
		var offset := target.global_position - global_position
		var wanted := offset.normalized() * minf(300.0, sqrt(2.0 * 540.0 * offset.length()))
		var next := velocity.move_toward(wanted, 600.0 * delta)
		global_position += (velocity + next) * (0.5 * delta)
		velocity = next


class Flee:
	extends Straight

	func _process(delta: float) -> void:
		var wanted := target.global_position.direction_to(global_position) * 200.0
		var next := velocity.move_toward(wanted, 1000.0 * delta)
		global_position += (velocity + next) * (0.5 * delta)
		velocity = next


class Wander:
	extends Straight

	@onready var _roam := Roam.new(0, position, velocity)

	func _process(delta: float) -> void:
		position += _roam.advance(delta) * delta


class Avoid:
	extends Straight

	@onready var _lookout := Lookout.new(get_world_2d())

	func _process(delta: float) -> void:
		velocity = _lookout.deflect(global_position, velocity)
		global_position += velocity * delta


class Stack:
	extends Straight

	var _time := 0.0
	@onready var _base := global_position

	func _process(delta: float) -> void:
		_time += delta
		var heading := _base.direction_to(target.global_position)
		_base = _base.move_toward(target.global_position, 100.0 * delta)
		global_position = _base + heading.orthogonal() * 100.0 * sin(3.0 * _time)


class Sequence:
	extends Flee

	var _time := 0.0

	func _process(delta: float) -> void:
		_time += delta
		if _time < Motions.FLIGHT_TIME + 0.5 * delta:
			super(delta)
		else:
			position += (velocity + Motions.GRAVITY * (0.5 * delta)) * delta
			velocity += Motions.GRAVITY * delta


## The nodes of a flock have no script: their parent's places them all.
class Flock:
	extends "res://bench/twins/swarm.gd"

	func _process(delta: float) -> void:
		# Movers first see each other after their first step.
		if _time == 0.0:
			straight(delta)
		else:
			flock(delta)
		_time += delta
		for index in positions.size():
			positions[index] += _travels[index]
			(get_child(index) as Node2D).position = positions[index]


## Chases the nearest of a group.
class Hunter:
	extends Straight

	func _process(delta: float) -> void:
		var nearest := Vector2.INF
		var from := global_position
		for prey: Node2D in get_tree().get_nodes_in_group(&"prey"):
			var place := prey.global_position
			if from.distance_squared_to(place) < from.distance_squared_to(nearest):
				nearest = place
		global_position = from.move_toward(nearest, 100.0 * delta)

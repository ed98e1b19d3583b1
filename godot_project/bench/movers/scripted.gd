## What a user would write in place of a Mover2D: one script on the moving node, for one motion.

const GRAVITY := Vector2(0, 100)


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


class AlongPath:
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
		position += (velocity + GRAVITY * (0.5 * delta)) * delta
		velocity += GRAVITY * delta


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


static func make_curve() -> Curve2D:
	var curve := Curve2D.new()
	for index in 8:
		var point := Vector2(150 * index, 100 * (index % 2))
		curve.add_point(point, Vector2.LEFT * 50, Vector2.RIGHT * 50)
	return curve


# A constant that held the inner classes would leak them.
static func twins() -> Dictionary[String, GDScript]:
	return {
		"straight": Straight,
		"wave": Wave,
		"orbit": Orbit,
		"path": AlongPath,
		"accelerate": Accelerate,
		"chase": Chase,
		"homing": Homing,
		"arrive": Arrive,
		"flee": Flee,
		"stack": Chase,
	}

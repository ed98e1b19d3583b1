extends RefCounted
## MotionAvoid in GDScript. It takes the first clear way, and keeps no memory of its detour, which
## is less work. So the two agree on who turns, and not on the paths after that.

const FAN_STEP := PI / 12.0

var _space: PhysicsDirectSpaceState2D
var _ray := PhysicsRayQueryParameters2D.new()
var _sweep := PhysicsShapeQueryParameters2D.new()


func _init(world: World2D) -> void:
	_space = world.direct_space_state
	_sweep.shape = CircleShape2D.new()
	_sweep.shape.radius = 16.0


func deflect(from: Vector2, velocity: Vector2) -> Vector2:
	var ahead := velocity.normalized()
	if not _is_blocked(from, ahead):
		return velocity
	for step in range(1, 13):
		for turn: float in [step * FAN_STEP, -step * FAN_STEP]:
			if not _is_blocked(from, ahead.rotated(turn)):
				return velocity.rotated(turn)
	return Vector2.ZERO


func _is_blocked(from: Vector2, direction: Vector2) -> bool:
	_ray.from = from
	_ray.to = from + direction * 96.0
	if _space.intersect_ray(_ray):
		return true
	_sweep.transform = Transform2D(0.0, from)
	_sweep.motion = direction * 80.0
	return _space.cast_motion(_sweep)[0] < 1.0

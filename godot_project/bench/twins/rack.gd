extends RefCounted
## The engine's tick for balls of 1 kg on a table with no gravity. Their bounces add up to a
## perfect one, and the cushions' to CUSHION_BOUNCE.

const STEP := 1.0 / 60.0
const CUSHION_BOUNCE := 0.8
const MOST_PASSES := 16

var _room: Rect2
var _radius: float
var _friction: float
var _damp: float
var _places := PackedVector2Array()
var _velocities := PackedVector2Array()
var _spins := PackedFloat32Array()


class Touch:
	var a: int
	## Past the last ball for a cushion.
	var b: int
	var normal: Vector2
	var depth: float
	var rebound: float
	var pressure := 0.0
	var grip := 0.0


func _init(table: Rect2, radius: float, friction: float, damp: float) -> void:
	_room = table.grow(-radius)
	_radius = radius
	_friction = friction
	_damp = damp


## The path of the first of the balls at `starts`, shot at `velocity`.
func play(starts: PackedVector2Array, velocity: Vector2, ticks: int) -> PackedVector2Array:
	_places = starts.duplicate()
	_velocities = [velocity]
	_velocities.resize(starts.size() + 1)
	_spins.resize(starts.size() + 1)
	_spins.fill(0.0)
	var path := PackedVector2Array([starts[0]])
	for tick in ticks:
		var touches := _find_touches()
		for index in _places.size():
			_velocities[index] *= 1.0 - _damp * STEP
			_spins[index] *= 1.0 - STEP
		for attempt in MOST_PASSES:
			var change := 0.0
			for touch in touches:
				change += _resolve(touch)
			if change < 1e-3:
				break
		for touch in touches:
			_part(touch)
		for index in _places.size():
			_places[index] += _velocities[index] * STEP
		path.append(_places[0])
	return path


func _find_touches() -> Array[Touch]:
	var touches: Array[Touch] = []
	var reach := 4.0 * _radius * _radius
	for a in _places.size():
		var place := _places[a]
		for b in a:
			if place.distance_squared_to(_places[b]) < reach:
				var offset := _places[b] - place
				touches.append(_touch(a, b, offset, 2.0 * _radius - offset.length(), 1.0))
		if not _room.has_point(place):
			var past := place - place.clamp(_room.position, _room.end)
			touches.append(_touch(a, _places.size(), past, past.length(), CUSHION_BOUNCE))
	return touches


func _touch(a: int, b: int, towards: Vector2, depth: float, bounce: float) -> Touch:
	var touch := Touch.new()
	touch.a = a
	touch.b = b
	touch.normal = towards.normalized()
	touch.depth = depth
	touch.rebound = bounce * (_velocities[a] - _velocities[b]).dot(touch.normal)
	return touch


# Returns how much it changed.
func _resolve(touch: Touch) -> float:
	var gives := float(touch.b < _places.size())
	var tangent := Vector2(-touch.normal.y, touch.normal.x)
	var closing := _velocities[touch.a] - _velocities[touch.b]
	var press := maxf(-touch.pressure, (closing.dot(touch.normal) + touch.rebound) / (1.0 + gives))
	touch.pressure += press
	var slip := closing.dot(tangent) + (_spins[touch.a] + _spins[touch.b]) * _radius
	var limit := _friction * touch.pressure
	var rub := clampf(touch.grip + slip / (3.0 + 3.0 * gives), -limit, limit) - touch.grip
	touch.grip += rub
	var impulse := touch.normal * press + tangent * rub
	_velocities[touch.a] -= impulse
	_velocities[touch.b] += impulse * gives
	_spins[touch.a] -= rub * 2.0 / _radius
	_spins[touch.b] -= rub * 2.0 / _radius * gives
	return absf(press) + absf(rub)


func _part(touch: Touch) -> void:
	var push := touch.normal * 0.8 * maxf(0.0, touch.depth - 0.3)
	if touch.b < _places.size():
		push *= 0.5
		_places[touch.b] += push
	_places[touch.a] -= push

extends "res://bench/twins/swarm.gd"
## The scripted swarm, fed with spirals from `origins`. Its oldest members come first.

const COUNT := 12
const INTERVAL := 0.048
const SPEED := 200.0
const SPIN := 2.0

var origins := PackedVector2Array()
var lifetime := 1.0

var _fired := 0
var _expired := 0


func _process(delta: float) -> void:
	while _fired * INTERVAL < _time + delta - 1e-6:
		_fire(_fired * INTERVAL)
		_fired += 1
	_travels.resize(positions.size())
	if multimesh.instance_count < positions.size():
		multimesh.instance_count = positions.size()
		_buffer.resize(8 * positions.size())
	multimesh.visible_instance_count = positions.size()
	super(delta)
	while _expired * INTERVAL + lifetime <= _time:
		_expired += 1
		positions = positions.slice(COUNT * origins.size())
		velocities = velocities.slice(COUNT * origins.size())
		_inside = _inside.slice(COUNT * origins.size())


# Each starts as far back as makes up for the part of the frame before it was fired.
func _fire(time: float) -> void:
	for index in COUNT:
		var velocity := Vector2.from_angle(SPIN * time + TAU * index / COUNT) * SPEED
		for origin in origins:
			positions.append(origin - velocity * (time - _time))
			velocities.append(velocity)
	_inside.resize(positions.size())

extends MultiMeshInstance2D
## What Swarm2D does, in typed GDScript: packed arrays, a grid of targets and one buffer upload.
## It tests for overlap at the end of each frame, which is less work than a sweep.

signal hit(id: int, collider: Node2D, position: Vector2, normal: Vector2)

const Lookout = preload("res://bench/twins/lookout.gd")
const Motions = preload("res://bench/harness/motions.gd")
const Roam = preload("res://bench/twins/roam.gd")
const Scenery = preload("res://bench/harness/scenery.gd")

const CELL := 64.0
const RADIUS := 4.0
const REACH := RADIUS + Scenery.TARGET_RADIUS

var positions := PackedVector2Array()
var velocities := PackedVector2Array()
## Each member's index in `targets`.
var aims := PackedInt32Array()
var targets: Array[Area2D] = []
var collides := true
var targets_move := false
## What it hits in place of `targets`, if set.
var tiles: TileMapLayer
## Takes the time step, updates `velocities`, and fills `_travels`.
var motion := straight

var _travels := PackedVector2Array()
var _places := PackedVector2Array()
## For each member, a bit for each target that it is in. Targets 64 apart share one.
var _inside := PackedInt64Array()
var _buffer := PackedFloat32Array()
var _grid: Dictionary[Vector2i, Array] = {}
var _time := 0.0
var _curve := Motions.make_curve()
var _roams: Array[Roam] = []
var _across := PackedVector2Array()


func _ready() -> void:
	multimesh = MultiMesh.new()
	multimesh.instance_count = positions.size()
	_buffer.resize(8 * positions.size())
	_travels.resize(positions.size())
	_inside.resize(positions.size())
	_locate_targets()
	if collides and not (tiles or targets_move):
		for i in positions.size():
			_collide(i, positions[i])


func _process(delta: float) -> void:
	if targets_move:
		_locate_targets()
	motion.call(delta)
	_time += delta
	for i in positions.size():
		var place := positions[i] + _travels[i]
		positions[i] = place
		if tiles:
			_collide_with_tiles(i, place)
		elif collides:
			_collide(i, place)
		var heading := _travels[i].normalized()
		_buffer[8 * i] = heading.x
		_buffer[8 * i + 1] = -heading.y
		_buffer[8 * i + 3] = place.x
		_buffer[8 * i + 4] = heading.y
		_buffer[8 * i + 5] = heading.x
		_buffer[8 * i + 7] = place.y
	multimesh.buffer = _buffer


func get_positions() -> PackedVector2Array:
	return positions


func get_velocities() -> PackedVector2Array:
	return velocities


func straight(delta: float) -> void:
	for i in positions.size():
		_travels[i] = velocities[i] * delta


func wave(delta: float) -> void:
	var swing := 100.0 * (sin(3.0 * (_time + delta)) - sin(3.0 * _time))
	for i in positions.size():
		_travels[i] = velocities[i] * delta + velocities[i].orthogonal().normalized() * swing


func orbit(delta: float) -> void:
	var before := Vector2.from_angle(2.0 * _time) if _time > 0.0 else Vector2.ZERO
	var swing := 100.0 * (Vector2.from_angle(2.0 * (_time + delta)) - before)
	for i in positions.size():
		_travels[i] = velocities[i] * delta + swing


func accelerate(delta: float) -> void:
	for i in positions.size():
		_glide(i, velocities[i] + Motions.GRAVITY * delta, delta)


func chase(delta: float) -> void:
	for i in positions.size():
		_travels[i] = (_places[aims[i]] - positions[i]).limit_length(100.0 * delta)


func homing(delta: float) -> void:
	for i in positions.size():
		var velocity := velocities[i]
		var offset := _places[aims[i]] - positions[i]
		var aim := offset - velocity * (0.5 * delta)
		var too_near := offset.length_squared() * 3.0 < 1.998 * absf(velocity.cross(aim))
		var turn := 0.0 if too_near else clampf(velocity.angle_to(aim), -3.0 * delta, 3.0 * delta)
		_glide(i, velocity.rotated(turn), delta)


func arrive(delta: float) -> void:
	var braking := 600.0 * 0.9
	var half := 0.5 * braking * delta
	for i in positions.size():
		var offset := _places[aims[i]] - positions[i]
		var heading := offset.normalized()
		var room := maxf(0.0, 2.0 * offset.length() - velocities[i].dot(heading) * delta)
		var speed := minf(300.0, sqrt(half * half + braking * room) - half)
		_glide(i, velocities[i].move_toward(heading * speed, 600.0 * delta), delta)


func flee(delta: float) -> void:
	for i in positions.size():
		var wanted := _places[aims[i]].direction_to(positions[i]) * 200.0
		_glide(i, velocities[i].move_toward(wanted, 1000.0 * delta), delta)


func path(delta: float) -> void:
	var step := _curve.sample_baked(200.0 * (_time + delta)) - _curve.sample_baked(200.0 * _time)
	for i in positions.size():
		_travels[i] = velocities[i] * delta + step


func wander(delta: float) -> void:
	for i in range(_roams.size(), positions.size()):
		_roams.append(Roam.new(i, positions[i], velocities[i]))
	for i in positions.size():
		_travels[i] = _roams[i].advance(delta) * delta


func avoid(delta: float) -> void:
	var lookout := Lookout.new(get_world_2d())
	for i in positions.size():
		velocities[i] = lookout.deflect(positions[i], velocities[i])
		_travels[i] = velocities[i] * delta


func stack(delta: float) -> void:
	for i in range(_across.size(), positions.size()):
		var way := _places[aims[i]] - positions[i]
		# One that lands at once has no heading, and waves as if it flew left.
		var heading := way.normalized() if way.length() > 100.0 * delta else Vector2.LEFT
		_across.append(heading.orthogonal() * 100.0)
	var before := sin(3.0 * _time)
	var swing := sin(3.0 * (_time + delta)) - before
	for i in positions.size():
		var offset := _places[aims[i]] - positions[i] + _across[i] * before
		_travels[i] = offset.limit_length(100.0 * delta) + _across[i] * swing


func sequence(delta: float) -> void:
	if _time < Motions.FLIGHT_TIME - 0.5 * delta:
		flee(delta)
	else:
		accelerate(delta)


func flock(delta: float) -> void:
	var cells: Dictionary[Vector2i, Array] = {}
	for i in positions.size():
		cells.get_or_add(Vector2i((positions[i] / 50.0).floor()), []).append(i)
	var before := velocities.duplicate()
	for cell in cells:
		var candidates := PackedInt32Array()
		for near in 9:
			candidates.append_array(
				cells.get(cell + Vector2i(near % 3 - 1, floori(near / 3.0) - 1), [])
			)
		for i: int in cells[cell]:
			var crowding := Vector2.ZERO
			var centre := Vector2.ZERO
			var heading := before[i]
			var count := 0
			for other in candidates:
				var offset := positions[other] - positions[i]
				var distance := offset.length()
				if distance < 50.0 and other != i:
					count += 1
					centre += offset
					heading += before[other]
					crowding -= offset * maxf(0.0, 1.0 / distance - 1.0 / 25.0)
			var wanted := before[i] + crowding.limit_length(2.0) * 360.0
			wanted += (heading.normalized() * before[i].length() - before[i]) * 0.3
			wanted += centre / maxi(count, 1) * 0.48
			_glide(i, before[i].lerp(wanted.limit_length(240.0), 8.0 * delta), delta)


func _glide(i: int, velocity: Vector2, delta: float) -> void:
	_travels[i] = (velocities[i] + velocity) * (0.5 * delta)
	velocities[i] = velocity


func _locate_targets() -> void:
	_places.clear()
	_grid.clear()
	for index in targets.size():
		var place := targets[index].position
		_places.append(place)
		var first := Vector2i(((place - Vector2.ONE * REACH) / CELL).floor())
		for cell: Vector2i in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 1)]:
			_grid.get_or_add(first + cell, []).append(index)


func _collide(i: int, place: Vector2) -> void:
	var inside := 0
	var cell := Vector2i((place / CELL).floor())
	if cell in _grid:
		for index: int in _grid[cell]:
			if place.distance_squared_to(_places[index]) <= REACH * REACH:
				var bit := 1 << (index & 63)
				inside |= bit
				if _inside[i] & bit == 0:
					hit.emit(i, targets[index], place, _places[index].direction_to(place))
	_inside[i] = inside


func _collide_with_tiles(i: int, place: Vector2) -> void:
	var first := tiles.local_to_map(place - Vector2(RADIUS, RADIUS))
	var last := tiles.local_to_map(place + Vector2(RADIUS, RADIUS))
	var inside := 0
	for y in range(first.y, last.y + 1):
		for x in range(first.x, last.x + 1):
			inside |= int(tiles.get_cell_source_id(Vector2i(x, y)) >= 0)
	if inside > _inside[i]:
		hit.emit(i, tiles, place, -velocities[i].normalized())
	_inside[i] = inside

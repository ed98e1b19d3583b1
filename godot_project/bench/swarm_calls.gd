extends "res://bench/bench.gd"
## Swarm2D's calls, beside a store of packed arrays in GDScript that has ids too.

const COUNT := 10_000
const CENTRE := Vector2(960, 540)

var _positions := PackedVector2Array()
var _velocities := PackedVector2Array()
var _ids := PackedInt64Array()


class ScriptedStore:
	extends Node

	var positions := PackedVector2Array()
	var velocities := PackedVector2Array()
	var ids := PackedInt64Array()
	var targets: Array[Node2D] = []

	var _indices: Dictionary[int, int] = {}
	var _next_id := 1 << 32

	func spawn(at: Vector2, velocity: Vector2) -> int:
		if not (at.is_finite() and velocity.is_finite()):
			return -1
		_indices[_next_id] = ids.size()
		ids.append(_next_id)
		positions.append(at)
		velocities.append(velocity)
		targets.append(null)
		_next_id += 1
		return _next_id - 1

	func spawn_many(places: PackedVector2Array, speeds: PackedVector2Array) -> PackedInt64Array:
		var first := ids.size()
		for index in places.size():
			spawn(places[index], speeds[index])
		return ids.slice(first)

	func get_positions() -> PackedVector2Array:
		# A duplicate is copied only at the next write, which the next frame would make.
		return positions.slice(0)

	func get_count() -> int:
		return ids.size()

	func set_members_target(members: PackedInt64Array, node: Node2D) -> void:
		for id in members:
			if id in _indices:
				targets[_indices[id]] = node

	func get_member_position(id: int) -> Vector2:
		return positions[_indices[id]] if id in _indices else Vector2.ZERO

	func get_member_positions(members: PackedInt64Array) -> PackedVector2Array:
		var found := PackedVector2Array()
		for id in members:
			found.append(positions[_indices[id]] if id in _indices else Vector2.ZERO)
		return found

	func get_ids_in_circle(centre: Vector2, radius: float) -> PackedInt64Array:
		var found := PackedInt64Array()
		for index in positions.size():
			if positions[index].distance_squared_to(centre) <= (radius + 4.0) * (radius + 4.0):
				found.append(ids[index])
		return found

	func remove_in_circle(centre: Vector2, radius: float) -> int:
		var found := get_ids_in_circle(centre, radius)
		for id in found:
			var index := _indices[id]
			_indices[ids[-1]] = index
			_indices.erase(id)
			ids[index] = ids[-1]
			positions[index] = positions[-1]
			velocities[index] = velocities[-1]
			targets[index] = targets[-1]
			targets.pop_back()
			ids.resize(ids.size() - 1)
			positions.resize(ids.size())
			velocities.resize(ids.size())
		return found.size()


func bench_spawn() -> void:
	_row("spawn_many of %s", COUNT, await _both(time_once, COUNT, false, _spawn_many))
	_row("%s calls of spawn", COUNT, await _both(time_once, COUNT, false, _spawn_each))


func bench_queries() -> void:
	_row("get_positions of %s", COUNT, await _both(time_calls, COUNT, true, _get_positions))
	_row("%s calls of get_member_position", COUNT, await _both(time_calls, COUNT, true, _get_each))
	_row("get_member_positions of %s", COUNT, await _both(time_calls, COUNT, true, _get_many))
	_row("set_members_target of %s", COUNT, await _both(time_calls, COUNT, true, _retarget))
	_row("get_ids_in_circle among %s", COUNT, await _both(time_calls, COUNT, true, _find))
	_row("remove_in_circle among %s", COUNT, await _both(time_once, COUNT, true, _remove))


func _row(title: String, count: int, timings: Array[Timing]) -> Row:
	return row(title % with_commas(count), timings[0]).twin(timings[1])


## Times `work(store)` on a Swarm2D, then on its twin.
func _both(time: Callable, count: int, filled: bool, work: Callable) -> Array[Timing]:
	_positions = [CENTRE]
	_velocities = [Vector2.RIGHT]
	for index in count - 1:
		_positions.append(random_place())
		_velocities.append(random_place() - CENTRE)
	var timings: Array[Timing] = []
	for kind: Variant in [Swarm2D, ScriptedStore]:
		var build := func(stage: Node2D) -> Callable:
			var store: Node = kind.new()
			store.process_mode = Node.PROCESS_MODE_DISABLED
			stage.add_child(store)
			if filled:
				_ids = _spawn_many(store)
			return work.bind(store)
		timings.append(await time.call(build))
	return timings


func _spawn_many(store: Variant) -> PackedInt64Array:
	return store.spawn_many(_positions, _velocities)


# Each loop is typed, as a user's would be: there the kind of call is much of the time.
func _spawn_each(store: Node) -> int:
	var id := 0
	var swarm := store as Swarm2D
	var twin := store as ScriptedStore
	if swarm:
		for index in _positions.size():
			id = swarm.spawn(_positions[index], _velocities[index])
	else:
		for index in _positions.size():
			id = twin.spawn(_positions[index], _velocities[index])
	return id


func _get_positions(store: Variant) -> PackedVector2Array:
	return store.get_positions()


func _retarget(store: Variant) -> int:
	store.set_members_target(_ids, self)
	return store.get_count()


func _get_each(store: Node) -> Vector2:
	var sum := Vector2.ZERO
	var swarm := store as Swarm2D
	var twin := store as ScriptedStore
	if swarm:
		for id in _ids:
			sum += swarm.get_member_position(id)
	else:
		for id in _ids:
			sum += twin.get_member_position(id)
	return sum


func _get_many(store: Variant) -> PackedVector2Array:
	return store.get_member_positions(_ids)


func _find(store: Variant) -> PackedInt64Array:
	return store.get_ids_in_circle(CENTRE, 100.0)


func _remove(store: Variant) -> int:
	return store.remove_in_circle(CENTRE, 100.0)

extends "res://tests/swarm/stage.gd"
## A member's age and data, its removal, and the swarm's own time.

var _removed := []


func _listen(swarm: Swarm2D) -> Swarm2D:
	var record := func(ids, places, velocities, reason):
		for index in ids.size():
			var data = swarm.get_member_data(ids[index])
			_removed.append([reason, data, places[index].round(), velocities[index]])
	swarm.removed.connect(record)
	return swarm


# @fps 10 144
func test_removed_says_where_and_why_each_member_went():
	var swarm := _listen(add_swarm({lifetime = 0.75, bounds = Rect2(-500, -500, 1000, 1000)}))
	add_target(Vector2(120, 0))
	var ways := {call = Vector2.ZERO, hit = Vector2(1000, 0), time = Vector2(0, 100)}
	for title in ways:
		swarm.set_member_data(swarm.spawn(Vector2.ZERO, ways[title]), str(title))
	swarm.remove(swarm.get_ids()[0])
	await seconds(1)
	var expected := [
		[Swarm2D.REMOVED_BY_CALL, "call", Vector2.ZERO, ways.call],
		[Swarm2D.REMOVED_BY_HIT, "hit", Vector2(100, 0), ways.hit],
		[Swarm2D.REMOVED_BY_LIFETIME, "time", Vector2(0, 75), ways.time],
	]
	check_eq(_removed, expected)
	swarm.spawn(Vector2.ZERO, Vector2(-1000, 0))
	await seconds(1)
	check_eq(_removed.size(), 4)
	check_eq(_removed[3].slice(0, 2), [Swarm2D.REMOVED_BY_BOUNDS, null])


func test_each_call_that_removes_is_reported_once_even_by_a_swarm_that_is_held():
	var swarm := _listen(add_swarm({active = false}))
	for index in 10:
		swarm.spawn(Vector2(100 * index, 0), Vector2.ZERO)
	swarm.remove_many(swarm.get_ids().slice(0, 3))
	swarm.remove_in_circle(Vector2(500, 0), 10)
	swarm.clear()
	await frames(3)
	var xs := _removed.map(func(entry): return int(entry[2].x))
	xs.sort()
	check_eq(xs, range(0, 1000, 100))


func test_data_follows_its_member_and_is_let_go_with_it():
	var swarm := add_swarm()
	var ids := swarm.spawn_many([Vector2.ZERO, Vector2(0, 50), Vector2(0, 99)], _still(3))
	var kept := RefCounted.new()
	var watch: WeakRef = weakref(kept)
	swarm.set_members_data(ids.slice(1), kept)
	swarm.remove(ids[0])
	kept = null
	await seconds(1.5)
	check_eq(
		[swarm.get_member_data(ids[0]), swarm.get_member_data(ids[2])], [null, watch.get_ref()]
	)
	check(watch.get_ref() != null)
	swarm.set_member_data(ids[1], {damage = 7})
	swarm.hit.connect(func(id, _collider, _at, _normal): _removed.append(swarm.get_member_data(id)))
	swarm.remove(ids[2])
	add_target(Vector2(0, 50))
	await seconds(1.5)
	check_eq(_removed, [{damage = 7}])
	check_eq(watch.get_ref(), null)


func _still(count: int) -> PackedVector2Array:
	var velocities := PackedVector2Array()
	velocities.resize(count)
	return velocities


func test_time_scale_slows_movement_age_and_lifetime():
	var fall: MotionAccelerate = assign(MotionAccelerate.new(), {gravity = Vector2(0, 200)})
	var swarm := add_swarm({time_scale = 0.25, lifetime = 1, motion = fall})
	var id := swarm.spawn(Vector2.ZERO, Vector2(100, 0))
	await seconds(2)
	check_near(swarm.get_member_position(id), Vector2(50, 25), 0.01)
	check_near(swarm.get_member_age(id), 0.5)
	check_near(swarm.get_member_ages([id])[0], 0.5)
	swarm.time_scale = 5
	await frames(5)
	check_near(swarm.get_member_position(id).x, 50 + 500 * 5 / 60.0, 0.01)
	await frames(2)
	check_eq([swarm.is_alive(id), swarm.get_member_age(id)], [false, 0.0])


func test_at_time_scale_zero_members_stand_and_still_hit():
	var bounds := Rect2(-100, -100, 200, 200)
	var swarm := add_swarm({time_scale = 0, motion = MotionWave.new(), bounds = bounds})
	var ids := swarm.spawn_many([Vector2.ZERO, Vector2(0, -150)], [Vector2.RIGHT, Vector2.DOWN])
	var player := add_target(Vector2(-80, 0))
	await frames(10)
	check_eq(swarm.get_positions(), PackedVector2Array([Vector2.ZERO, Vector2(0, -150)]))
	player.position.x = 80
	await frames(1)
	check_eq(hits.map(func(hit): return hit.id), [ids[0]])
	check_eq(swarm.get_ids(), ids.slice(1))


func test_a_paddle_in_slow_motion_does_not_fling_a_member():
	for time_scale in [0.0, 0.01]:
		var swarm := add_swarm({time_scale = time_scale, on_hit = Swarm2D.HIT_BOUNCE})
		var id := swarm.spawn(Vector2.ZERO, Vector2.ZERO)
		var paddle := add_target(Vector2(-30, 0))
		for frame in 20:
			paddle.position.x += 2
			await frames(1)
		check(swarm.get_member_position(id).x >= paddle.position.x + 19.9, "it is pushed along")
		check(swarm.get_member_velocity(id).length() <= 120.1)
		swarm.free()
		paddle.free()


# @threads
func test_threads_change_no_bit():
	for index in 20:
		add_target(Vector2(50 * index, 100))
	var positions := PackedVector2Array()
	for index in 31_000:
		positions.append(Vector2(randf() * 1000, randf() * 200))
	var outcomes := []
	for multithreaded in [true, false]:
		hits.clear()
		var goal := add_marker(Vector2(500, 100))
		var swarm := add_swarm({multithreaded = multithreaded, target = goal, on_hit = 1})
		swarm.motion = MotionChase.new()
		swarm.spawn_many(positions, _still(positions.size()))
		await frames(5)
		outcomes.append([swarm.get_positions(), hits.duplicate()])
		swarm.free()
	check(hits.size() > 1000 and outcomes[0] == outcomes[1])

extends "res://tests/swarm/stage.gd"
## Spawning, ids, queries, lifetime and bounds.


func test_a_dead_id_stays_dead_and_is_harmless():
	var swarm := add_swarm()
	var dead := swarm.spawn(Vector2.ONE, Vector2.ZERO)
	check(swarm.remove(dead))
	var newer := swarm.spawn(Vector2(5, 6), Vector2(7, 8))
	for id in [dead, 0, -1, 1 << 62, newer + (1 << 32)]:
		check(not swarm.is_alive(id))
		check(not swarm.remove(id))
		swarm.set_member_velocity(id, Vector2.LEFT)
		swarm.set_member_position(id, Vector2.LEFT)
		swarm.set_member_target(id, self)
		swarm.set_member_color(id, Color.RED)
		check_eq(swarm.get_member_position(id), Vector2.ZERO)
	check_eq(swarm.get_member_position(newer), Vector2(5, 6))
	check_eq(swarm.get_member_velocity(newer), Vector2(7, 8))
	check_eq(swarm.get_member_color(newer), Color.WHITE)


func test_ids_follow_their_members_through_removals():
	var swarm := add_swarm()
	var places := PackedVector2Array(range(100).map(func(i): return Vector2(i, 0)))
	var colors := PackedColorArray(range(100).map(func(i): return Color(i, 0, 0)))
	var ids := swarm.spawn_many(places, places, colors)
	for i in range(0, 100, 3):
		swarm.remove(ids[i])
	for i in 100:
		if i % 3:
			check_eq(swarm.get_member_position(ids[i]), places[i])
			check_eq(swarm.get_member_color(ids[i]), colors[i])
	check_eq(Array(swarm.get_ids()).map(swarm.get_member_position), Array(swarm.get_positions()))
	check_eq(swarm.get_velocities(), swarm.get_positions())
	swarm.clear()
	check_eq([swarm.get_count(), swarm.is_alive(ids[1])], [0, false])


func test_a_bad_spawn_gets_one_error_and_changes_nothing():
	var swarm := add_swarm({max_members = 3})
	var two := PackedVector2Array([Vector2.ONE, Vector2.ONE])
	swarm.spawn_many(two, two)
	expect_error("max_members is 3")
	check(swarm.spawn_many(two, two).is_empty())
	expect_error("2 positions but 1 velocities")
	check(swarm.spawn_many(two, [Vector2.ONE]).is_empty())
	expect_error("colors")
	check(swarm.spawn_many([Vector2.ONE], [Vector2.ONE], [Color.RED, Color.RED]).is_empty())
	expect_error("velocity 0 is (NaN, 0)")
	check_eq(swarm.spawn(Vector2.ZERO, Vector2(NAN, 0)), -1)
	swarm.max_members = 10
	expect_error("position 1 is (0, inf)")
	check(swarm.spawn_many([Vector2.ONE, Vector2(0, INF)], two).is_empty())
	check_eq(swarm.get_positions(), two)


func test_members_live_in_world_space():
	var shooter := add_marker(Vector2(300, 200))
	var swarm := add_swarm({}, shooter)
	var id := swarm.spawn(Vector2(10, 20), Vector2(60, 0))
	for i in 60:
		shooter.position.y += 5
		shooter.scale.x *= -1
		await frames(1)
	check_near(swarm.get_member_position(id), Vector2(70, 20))


func test_a_circle_finds_and_removes_the_members_that_touch_it():
	var swarm := add_swarm()
	var near := swarm.spawn(Vector2(53, 0), Vector2.ZERO)
	var far := swarm.spawn(Vector2(55, 0), Vector2.ZERO)
	var large := swarm.spawn(Vector2(0, 60), Vector2.ZERO)
	swarm.set_member_scale(large, 3)
	check_eq(Array(swarm.get_ids_in_circle(Vector2.ZERO, 50)), [near, large])
	check_eq(swarm.remove_in_circle(Vector2.ZERO, 50), 2)
	check_eq(Array(swarm.get_ids()), [far])


# @fps 30 144
func test_lifetime_gives_the_same_range_at_any_frame_rate():
	var swarm := add_swarm({lifetime = 0.51})
	add_wall(Vector2(523, 0))
	swarm.spawn(Vector2.ZERO, Vector2(1000, 0))
	swarm.spawn(Vector2(-2, 0), Vector2(1000, 0))
	await seconds(0.4)
	check_eq(swarm.get_count(), 2)
	await seconds(0.2)
	check_eq([swarm.get_count(), hits.size()], [0, 1])


func test_bounds_remove_those_that_leave_but_let_members_fly_in():
	var swarm := add_swarm({bounds = Rect2(0, 0, 100, 100)})
	var leaving := swarm.spawn(Vector2(90, 50), Vector2(60, 0))
	var entering := swarm.spawn(Vector2(-30, 50), Vector2(60, 0))
	await seconds(1)
	check_eq([swarm.is_alive(leaving), swarm.is_alive(entering)], [false, true])


func test_bounds_can_wrap_or_bounce():
	for case in [[Swarm2D.BOUNDS_WRAP, Vector2(50, 70)], [Swarm2D.BOUNDS_BOUNCE, Vector2(50, 30)]]:
		var swarm := add_swarm({bounds = Rect2(0, 0, 100, 100), at_bounds = case[0]})
		var id := swarm.spawn(Vector2(90, 10), Vector2(60, -40))
		await seconds(1)
		check_near(swarm.get_member_position(id), case[1], 0.01)


# @fps 60 144
func test_a_slow_member_far_out_loses_no_distance():
	for start in [Vector2(1e6, 1e6), Vector2(-3e4, 5e5)]:
		var swarm := add_swarm()
		var id := swarm.spawn(start, Vector2(200, 1.5))
		await seconds(4)
		check_near(swarm.get_member_position(id) - start, Vector2(800, 6), 0.07)


func test_a_bulk_call_does_what_single_calls_do():
	var swarms := [add_swarm(), add_swarm()]
	var ids := PackedInt64Array()
	for swarm in swarms:
		ids = swarm.spawn_many(
			[Vector2.UP, Vector2.ONE, Vector2.LEFT], [Vector2.ONE, Vector2.UP, Vector2.UP]
		)
		swarm.remove(ids[1])
	var vectors := [Vector2(1, 2), Vector2(3, 4), Vector2(50, 60)]
	for case in [
		["set_member_positions", "set_member_position", vectors],
		["set_member_velocities", "set_member_velocity", vectors],
		["push_members", "push_member", [Vector2(700, 0)]],
		["set_member_colors", "set_member_color", [Color.RED, Color.BLUE, Color.GREEN]],
		["set_member_scales", "set_member_scale", [2.5]],
		["set_member_frames", "set_member_frame", [4, 5, 6]],
	]:
		swarms[0].call(case[0], ids, case[2])
		for i in 3:
			swarms[1].call(case[1], ids[i], case[2][i % case[2].size()])
	await frames(5)
	for value in ["position", "velocity", "color", "scale", "frame"]:
		var read := swarms.map(
			func(swarm): return Array(ids).map(Callable(swarm, "get_member_" + value))
		)
		check_eq(read[0], read[1], value)
	check_eq(Array(swarms[0].get_member_velocities(ids)), [vectors[0], Vector2.ZERO, vectors[2]])
	check_eq(
		Array(swarms[0].get_member_positions(ids)), Array(ids).map(swarms[1].get_member_position)
	)
	check_eq([swarms[0].remove_many([ids[0], ids[0], ids[1]]), swarms[0].get_count()], [1, 1])


func test_a_bad_bulk_call_gets_one_error_and_changes_nothing():
	var swarm := add_swarm()
	var places := PackedVector2Array([Vector2.UP, Vector2.ONE, Vector2.LEFT])
	var ids := swarm.spawn_many(places, places)
	expect_error("positions can't be 2 long")
	swarm.set_member_positions(ids, [Vector2.ZERO, Vector2.ZERO])
	expect_error("set_member_positions: positions can't be (inf, inf)")
	swarm.set_member_positions(ids, [Vector2.ZERO, Vector2.INF, Vector2.INF])
	check_eq(swarm.get_positions(), places)


func test_a_member_far_out_goes_as_one_at_the_origin_does():
	var gravity := assign(MotionAccelerate.new(), {gravity = Vector2(0, 3)})
	for motion in [null, gravity, MotionWave.new()]:
		var swarms := [add_swarm({motion = motion}), add_swarm({motion = motion})]
		var starts := [Vector2.ZERO, Vector2(-1e6, 1e6)]
		for i in 2:
			swarms[i].push_member(swarms[i].spawn(starts[i], Vector2(1, -0.5)), Vector2(-20, 9))
		await seconds(5)
		check_near(swarms[1].get_positions()[0] - starts[1], swarms[0].get_positions()[0], 0.1)

extends "res://tests/swarm/stage.gd"
## Many motions in one swarm, and members that fire members.


func _fire(properties := {}) -> MotionFire:
	return assign(MotionFire.new(), properties)


func _sorted_xs(swarm: Swarm2D) -> Array:
	var xs := Array(swarm.get_positions()).map(func(place): return roundi(place.x))
	xs.sort()
	return xs


func test_each_emitter_may_bring_its_own_motion():
	var fall: MotionAccelerate = assign(MotionAccelerate.new(), {gravity = Vector2(0, 200)})
	var rise: MotionAccelerate = assign(MotionAccelerate.new(), {gravity = Vector2(0, -200)})
	var swarm := add_swarm({motion = fall})
	var ids := []
	for motion in [null, rise, MotionStack.new(), rise]:
		ids.append(add_emitter(swarm, {emitting = false, count = 1, motion = motion}).fire()[0])
	await seconds(1)
	swarm.remove(ids[1])
	rise.gravity = Vector2.ZERO
	await seconds(1)
	check_near(swarm.get_member_position(ids[0]), Vector2(400, 400), 0.01)
	check_near(swarm.get_member_position(ids[2]), Vector2(400, 0), 0.01)
	check_near(swarm.get_member_position(ids[3]), Vector2(400, -300), 0.01, "edited in flight")


func test_a_motion_is_kept_while_its_members_live_and_no_longer():
	var swarm := add_swarm({lifetime = 1.5})
	var values := {emitting = false, count = 1, motion = _fire({delay = 1.2, speed = 0})}
	values.motion.motion = MotionWave.new()
	var watch: WeakRef = weakref(values.motion.motion)
	var emitter := add_emitter(swarm, values)
	values.clear()
	emitter.fire()
	emitter.free()
	await seconds(2.6)
	check(swarm.get_count() == 8 and watch.get_ref() != null)
	await seconds(1.2)
	check(swarm.get_count() == 0 and watch.get_ref() == null)


# @fps 1 7 60 144
func test_nested_bursts_come_at_their_exact_times():
	var second := _fire({delay = 0.25, count = 2, speed = 40, remove_parent = true})
	var first := _fire({delay = 0.31, count = 2, speed = 200, motion = second, scale = 0.5})
	first.remove_parent = true
	var swarm := add_swarm({motion = first})
	var reasons := []
	var record := func(ids, _places, _speeds, why):
		for id in ids:
			reasons.append(why)
	swarm.removed.connect(record)
	var parent := swarm.spawn(Vector2.ZERO, Vector2(100, 0))
	swarm.set_member_data(parent, "boss")
	swarm.set_member_color(parent, Color.RED)
	await seconds(1)
	check_eq(_sorted_xs(swarm), [-37, -1, 63, 99])
	check_eq(reasons, [0, 0, 0].map(func(_each): return Swarm2D.REMOVED_BY_MOTION))
	var child := swarm.get_ids()[0]
	check_near(swarm.get_member_age(child), 0.44)
	check_eq([swarm.get_member_data(child), swarm.get_member_color(child)], ["boss", Color.RED])
	check_eq(swarm.get_member_scale(child), 0.5)


# @fps 2 60
func test_a_hit_splits_a_shot_and_its_pieces_fly_through_that_area():
	var split := _fire({trigger = MotionFire.TRIGGER_HIT, count = 2, speed = 100, scale = 0.5})
	var swarm := add_swarm({motion = split})
	var first := add_target(Vector2(120, 0))
	var second := add_target(Vector2(180, 0))
	swarm.spawn(Vector2.ZERO, Vector2(500, 0))
	await seconds(1)
	check_eq(hits.map(func(hit): return hit.collider), [first, second])
	check_eq(_sorted_xs(swarm), [22])


func test_shrapnel_leaves_a_wall_and_never_goes_through():
	for length in [0, 30]:
		hits.clear()
		var burst := _fire({trigger = MotionFire.TRIGGER_HIT, count = 8, aim_offset = 0.2})
		var swarm := add_swarm({motion = burst, length = length})
		var wall := add_wall(Vector2(100, 0), Vector2(2, 400))
		swarm.spawn(Vector2.ZERO, Vector2(600, 0))
		await seconds(0.5)
		check_eq([hits.size(), swarm.get_count()], [5, 4])
		check(_sorted_xs(swarm)[-1] < 90)
		swarm.free()
		wall.free()


func test_a_hit_that_removes_a_piercing_parent_is_its_last():
	var burst := _fire({trigger = MotionFire.TRIGGER_HIT, count = 1, remove_parent = true})
	burst.aim_offset = PI
	var swarm := add_swarm({motion = burst, on_hit = Swarm2D.HIT_PIERCE})
	add_target(Vector2(50, 0))
	add_target(Vector2(100, 0))
	var ends := []
	swarm.removed.connect(func(_ids, places, _speeds, _why): ends.append(places[0].round()))
	await shoot(swarm, Vector2.ZERO, 12000)
	check_eq([hits.size(), swarm.get_count(), ends], [1, 1, [Vector2(30, 0)]])


# @fps 4 60
func test_removal_fires_but_not_a_script_s():
	var burst := _fire({trigger = MotionFire.TRIGGER_REMOVAL, count = 3, speed = 10})
	var bounds := Rect2(-100, -100, 200, 200)
	var swarm := add_swarm({motion = burst, lifetime = 0.9, bounds = bounds})
	add_target(Vector2(-50, 0))
	var counts := []
	for velocity in [Vector2(10, 0), Vector2(-60, 0), Vector2(0, 110)]:
		var parent := swarm.spawn(Vector2.ZERO, velocity)
		while swarm.is_alive(parent):
			await frames(1)
		counts.append(swarm.get_count())
		swarm.clear()
	check_eq(counts, [3, 3, 3])
	swarm.remove(swarm.spawn(Vector2.ZERO, Vector2.RIGHT))
	swarm.spawn(Vector2.ZERO, Vector2.RIGHT)
	swarm.clear()
	await frames(2)
	check_eq(swarm.get_count(), 0)


func test_children_spare_their_parent_s_shooter():
	var back := _fire({delay = 0.3, count = 1, aim_offset = PI, remove_parent = true})
	var swarm := add_swarm()
	add_emitter(swarm, {count = 1, interval = 9, motion = back}, add_target(Vector2.ZERO))
	await seconds(1)
	check_eq([hits, _sorted_xs(swarm)], [[], [-80]])


func test_a_pattern_that_multiplies_without_end_meets_max_members_with_one_error():
	var cases := [
		{delay = 0.05, count = 3, remove_parent = true},
		{delay = 0, count = 2, volleys = 0, interval = 0.001},
		{trigger = MotionFire.TRIGGER_REMOVAL, count = 4},
	]
	for values in cases:
		var endless := _fire(values)
		endless.motion = endless
		var swarm := add_swarm({motion = endless, max_members = 500, lifetime = 0.1})
		add_emitter(swarm, {interval = 0.05})
		expect_error("max_members is 500")
		var most := 0
		for frame in 90:
			await frames(1)
			most = maxi(most, swarm.get_count())
		check(most > 480 and most <= 500, str(most))
		endless.motion = null
		swarm.free()


func test_a_chain_that_takes_no_time_hangs_nothing():
	var chain := _fire({delay = 0, count = 1, remove_parent = true})
	chain.motion = chain
	var swarm := add_swarm({motion = chain})
	swarm.spawn(Vector2.ZERO, Vector2.RIGHT)
	await frames(5)
	chain.motion = null
	await frames(3)
	check_eq(swarm.get_count(), 1)


func test_children_of_a_local_swarm_stay_with_it():
	var ring := _fire({delay = 0.5, count = 2, speed = 100, remove_parent = true})
	var swarm := add_swarm({motion = ring, local_coords = true})
	swarm.spawn(Vector2.ZERO, Vector2(20, 0))
	for frame in 60:
		swarm.position.x += 10
		await frames(1)
	check_eq(_sorted_xs(swarm), [560, 660])

extends "res://tests/swarm/stage.gd"
## Layers, curves, randomness, limited counts, an emitter's own motion, and changing a volley.

var swarm := add_swarm()


func test_layers_step_in_speed_and_angle_from_the_offset_aim():
	var settings := {count = 1, layers = 3, layer_angle_step = 0.2, aim_offset = 0.5}
	var emitter := _held(settings.merged({target = add_marker(Vector2(0, 300))}))
	for side in [1, -1]:
		emitter.scale.x = side
		var velocities := _velocities(emitter.fire())
		check_eq(velocities.size(), 3)
		for layer in 3:
			var expected := Vector2.DOWN.rotated(side * (0.5 + 0.2 * layer)) * (200 + 40 * layer)
			check_near(velocities[layer], expected, 0.01)


func test_members_are_spaced_evenly_along_a_curve_and_hit_nothing_on_the_way_there():
	add_wall(Vector2(50, 0))
	var emitter := _held({count = 3, curve = _curve([Vector2(100, -60), Vector2(100, 60)])})
	var ids := emitter.fire()
	await seconds(0.5)
	for i in 3:
		check_near(swarm.get_member_position(ids[i]), Vector2(200, 60 * i - 60), 0.1)
	check_eq(hits, [])
	var square := [Vector2(9, 9), Vector2(-9, 9), Vector2(-9, -9), Vector2(9, -9)]
	assign(emitter, {count = 8, curve = _curve(square + [square[0]])})
	emitter.curve_mode = SwarmEmitter2D.CURVE_GROW
	var velocities := _velocities(emitter.fire())
	check_near(velocities[1], Vector2(0, 141.42), 0.5, "the middle of a side")
	check_near(velocities[7], Vector2(141.42, 0), 0.5, "a closed curve repeats no point")
	emitter.curve = Curve2D.new()
	check_near(_velocities(emitter.fire())[2], Vector2(0, 200), 0.01, "an empty curve is a ring")


func test_a_swarm_with_local_coordinates_scales_the_whole_volley():
	assign(swarm, {local_coords = true, scale = Vector2(2, 2)})
	var curve := _curve([Vector2(0, -60), Vector2(0, 60)])
	add_emitter(swarm, {count = 2, curve = curve, muzzle_distance = 10.0})
	await seconds(0.25)
	check_near(swarm.get_positions()[1], Vector2(120, 120), 0.01)


func test_a_seed_repeats_its_volleys():
	var settings := {speed_random = 0.5, angle_random = 0.3, seed = 4}
	var emitter := _held(settings)
	var first := _velocities(emitter.fire())
	check(first != _velocities(emitter.fire()), "the next volley differs")
	check_eq(_velocities(_held(settings.merged({position = Vector2.ONE})).fire()), first)
	emitter.seed = 4
	check_eq(_velocities(emitter.fire()), first, "seeded again")


# @fps 5 144
func test_a_limited_emitter_turns_itself_off_and_can_be_turned_on_again():
	var emitter := add_emitter(swarm, {count = 1, interval = 0.03, volleys = 4})
	var finishes := []
	emitter.finished.connect(func(): finishes.append(emitter.emitting))
	for burst in [1, 2]:
		await seconds(0.6)
		check_eq([swarm.get_count(), finishes.size()], [4 * burst, burst])
		emitter.emitting = true
	check_eq(finishes, [false, false])


func test_restart_begins_the_timer_and_the_spin_afresh():
	var emitter := add_emitter(swarm, {count = 1, interval = 10.0, spin = 1.0})
	await seconds(0.5)
	emitter.restart()
	await frames(1)
	check_eq(Array(swarm.get_velocities()), [Vector2(200, 0), Vector2(200, 0)])


func test_each_emitter_brings_its_own_motion_target_and_data():
	swarm.motion = assign(MotionAccelerate.new(), {gravity = Vector2(0, 100)})
	var target := add_marker(Vector2(0, -5000))
	var plain := _held({count = 1}).fire()[0]
	var settings := {count = 1, aim_offset = 1.0, target = target, member_data = {damage = 3}}
	var homing := _held(settings.merged({motion = MotionHoming.new()})).fire()[0]
	await seconds(1)
	check_near(swarm.get_member_velocity(plain), Vector2(200, 100), 0.1)
	check_near(swarm.get_member_velocity(homing).angle(), -PI / 2, 0.02)
	check_eq([swarm.get_member_data(plain), swarm.get_member_data(homing)], [null, {damage = 3}])


func test_fire_at_ignores_the_emitters_place_target_and_spin():
	var settings := {count = 1, spin = 2.0, target = add_marker(Vector2(0, 99)), rotation = 1.0}
	var emitter := _held(settings.merged({muzzle_distance = 10.0}))
	await seconds(0.2)
	var id := emitter.fire_at(Vector2(300, 40), PI)[0]
	check_near(swarm.get_member_position(id), Vector2(290, 40))
	check_near(swarm.get_member_velocity(id), Vector2(-200, 0))


# @fps 10 60
func test_a_handler_changes_or_cancels_each_volley():
	var emitter := add_emitter(swarm, {count = 2, interval = 0.04, volleys = 3})
	emitter.firing.connect(
		func(volley: SwarmVolley):
			if volley.index == 1:
				volley.cancel()
			volley.velocities[1] = Vector2(0, 100)
			volley.colors = [Color.RED, Color.BLUE]
			volley.member_data = volley.index
	)
	await seconds(1)
	var ids := swarm.get_ids()
	check_eq(Array(ids).map(swarm.get_member_data), [0, 0, 2, 2])
	check_near(swarm.get_member_position(ids[2]), Vector2(184, 0), 0.01)
	check_near(swarm.get_member_position(ids[3]), Vector2(0, 92), 0.01)
	check_eq(
		[swarm.get_member_color(ids[2]), swarm.get_member_color(ids[3])], [Color.RED, Color.BLUE]
	)
	check_eq([emitter.color, emitter.member_data], [Color.WHITE, null])


func test_a_handler_may_resize_a_volley_but_not_unevenly():
	var emitter := _held({})
	var places := [Vector2(5, 5)]
	emitter.firing.connect(
		func(volley: SwarmVolley):
			volley.positions = places
			volley.velocities = [Vector2.UP]
	)
	check_eq(_velocities(emitter.fire()), [Vector2.UP])
	places.clear()
	expect_error("0 positions, 1 velocities")
	check_eq(emitter.fire().size(), 0)


func test_a_handler_may_fire_again_or_do_away_with_the_emitter_and_the_swarm():
	var emitter := add_emitter(swarm, {count = 1, interval = 0.001})
	var counts := []
	emitter.firing.connect(
		func(_volley):
			counts.append(swarm.get_count())
			if counts.size() == 1:
				emitter.fire()
			elif counts.size() == 3:
				discard(emitter)
				swarm.free()
	)
	await frames(2)
	check_eq(counts, [0, 0, 1])


func test_an_emitter_keeps_its_swarms_time():
	swarm.time_scale = 0.5
	add_emitter(swarm, {count = 1, interval = 0.2})
	await seconds(1)
	swarm.time_scale = 0.0
	await seconds(0.5)
	check_eq(swarm.get_count(), 3)
	for i in 3:
		check_near(swarm.get_positions()[i].x, 100.0 - 40 * i, 0.01)


func test_a_volley_too_large_for_the_swarm_is_refused_at_once():
	expect_error("100000000 members")
	add_emitter(swarm, {count = 100_000, layers = 1000, interval = 0.01})
	await frames(3)
	check_eq(swarm.get_count(), 0)


func test_groups_give_the_swarm_and_the_nearest_target():
	var settings := {count = 1, interval = 0.1, swarm_group = &"shots", target_group = &"prey"}
	var markers := [add_marker(Vector2(0, 300)), add_marker(Vector2(-100, 0))]
	markers.map(func(marker): marker.add_to_group(&"prey"))
	expect_warning('no Swarm2D is in the group "shots"')
	add_emitter(null, settings)
	await seconds(0.2)
	for expected in [Vector2(-200, 0), Vector2(0, 200)]:
		swarm.add_to_group(&"shots")
		await seconds(0.2)
		check_near(swarm.get_velocities()[0], expected)
		markers.pop_back().free()
		swarm.free()
		swarm = add_swarm()


func _held(properties: Dictionary) -> SwarmEmitter2D:
	return add_emitter(swarm, properties.merged({emitting = false}))


func _velocities(ids: PackedInt64Array) -> Array:
	return Array(ids).map(swarm.get_member_velocity)


func _curve(points: Array) -> Curve2D:
	var curve := Curve2D.new()
	points.map(func(point): curve.add_point(point))
	return curve

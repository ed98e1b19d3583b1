extends "res://tests/swarm/stage.gd"
## Members in the swarm's own coordinates, and bounds that follow the camera.


func _add_camera() -> Camera2D:
	get_window().size = Vector2i(1152, 648)
	var camera := Camera2D.new()
	camera.anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT
	add_child(camera)
	return camera


func test_local_members_go_along_with_their_ancestors_and_calls_stay_global():
	var ship := add_marker(Vector2(100, 0))
	var swarm := add_swarm({local_coords = true}, ship)
	ship.position.y = 50
	var id := swarm.spawn(Vector2(110, 50), Vector2(60, 0))
	await seconds(0.5)
	check_near(swarm.get_member_position(id), Vector2(140, 50))
	ship.rotation = PI / 2
	ship.scale = Vector2(2, 2)
	check_near(swarm.get_positions()[0], Vector2(100, 130))
	check_near(swarm.get_member_velocity(id), Vector2(0, 120))
	check_eq(swarm.get_ids_in_circle(Vector2(108, 130), 1), PackedInt64Array([id]))
	ship.scale = Vector2.ZERO
	await seconds(0.5)
	ship.scale = Vector2(-1, 1)
	check_near(swarm.get_member_position(id), Vector2(100, -20), 0.01, "through zero, and flipped")
	swarm.local_coords = false
	ship.position = Vector2(999, 999)
	await seconds(0.5)
	check_near(swarm.get_member_position(id), Vector2(100, -50), 0.01, "let go")
	swarm.local_coords = true
	await seconds(0.5)
	check_near(swarm.get_member_position(id), Vector2(100, -80), 0.01, "taken up again")


func test_carried_members_are_swept_unless_the_swarm_jumps():
	var swarm := add_swarm({local_coords = true, on_hit = Swarm2D.HIT_PIERCE})
	add_target(Vector2(200, 0))
	swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	await frames(2)
	swarm.position.x = 400
	await frames(2)
	check_eq(hits.size(), 1)
	check_near(hits[0].position, Vector2(184, 0), 0.01)
	swarm.position.x = -400
	await frames(2)
	check_eq(hits.size(), 1)


func test_a_moving_arena_plays_as_a_still_one():
	var ends := []
	for step in [Vector2.ZERO, Vector2(-5, 3)]:
		var arena := add_marker(Vector2.ZERO)
		var goal := add_marker(Vector2(300, 200))
		goal.reparent(arena)
		add_wall(Vector2(110, 0), Vector2(20, 1000)).reparent(arena)
		var homing: MotionHoming = assign(MotionHoming.new(), {turn_rate = 1, lead = true})
		var values := {local_coords = true, on_hit = 2, motion = homing, target = goal}
		var swarm := add_swarm(values, arena)
		swarm.bounds = Rect2(-50, -500, 500, 1000)
		swarm.at_bounds = Swarm2D.BOUNDS_BOUNCE
		var id := swarm.spawn(Vector2.ZERO, Vector2(300, 0))
		for frame in 60:
			await frames(1)
			ends.append(arena.to_local(swarm.get_member_position(id)))
			arena.position += step
		arena.free()
	check_eq(hits.size(), 2)
	check_near(ends[119], ends[59], 0.1)


func test_a_local_swarm_steers_round_walls_of_the_world():
	var steering: MotionStack = assign(MotionStack.new(), {motions = [MotionChase.new()]})
	steering.motions += [MotionAvoid.new()]
	var goal := add_marker(Vector2(300, 0))
	var swarm := add_swarm({local_coords = true, motion = steering, target = goal})
	swarm.transform = Transform2D(2.0, Vector2(700, 40))
	add_wall(Vector2(150, 0), Vector2(20, 60))
	var id := swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	await seconds(5)
	check_eq(hits, [])
	check_near(swarm.get_member_position(id), goal.position, 1.0)


func test_bounds_follow_a_camera_that_scrolls_and_zooms():
	var camera := _add_camera()
	var swarm := add_swarm({bounds = Rect2(0, 0, 400, 300), bounds_follow_camera = true})
	var left := swarm.spawn(Vector2(100, 100), Vector2(60, 0))
	var kept := swarm.spawn(Vector2(100, 100), Vector2(600, 0))
	for frame in 120:
		await frames(1)
		camera.position.x += 10
	check_eq([swarm.is_alive(left), swarm.is_alive(kept)], [false, true])
	swarm.set_member_velocity(kept, Vector2.ZERO)
	await seconds(1)
	check(swarm.is_alive(kept))
	camera.zoom = Vector2(4, 4)
	await frames(3)
	check(not swarm.is_alive(kept))


func test_empty_bounds_that_follow_the_camera_remove_members_once_out_of_sight():
	_add_camera().position = Vector2(5000, 0)
	var texture := plain_texture(Vector2i(60, 80), Color.WHITE)
	var swarm := add_swarm({bounds_follow_camera = true, texture = texture})
	var gone := []
	swarm.removed.connect(func(_ids, places, _velocities, _why): gone.append(places[0]))
	await frames(2)
	swarm.spawn(Vector2(5020, 100), Vector2(-120, 0))
	var coming := swarm.spawn(Vector2(4500, 100), Vector2(120, 0))
	await seconds(1)
	check_eq(gone.size(), 1)
	check_near(gone[0].x, 4949.0, 1.1)
	check(swarm.is_alive(coming))


func test_members_ahead_of_the_camera_wait_for_it_and_those_that_fly_off_go():
	var camera := _add_camera()
	var swarm := add_swarm({bounds_follow_camera = true})
	var velocities := [Vector2.ZERO, Vector2(50, 0), Vector2(0, -20), Vector2(0, 20)]
	var ids := velocities.map(func(velocity): return swarm.spawn(Vector2(300, -30), velocity))
	ids.append(swarm.spawn(Vector2(300, -900), Vector2.ZERO))
	swarm.spawn(Vector2(300, -30), Vector2(0, -900))
	await frames(10)
	for frame in 90:
		camera.position.y -= 2
		await frames(1)
	check_eq(Array(swarm.get_ids()), ids)
	camera.position.y = -900
	await frames(3)
	check_eq(swarm.get_count(), 1, "the camera has passed four")

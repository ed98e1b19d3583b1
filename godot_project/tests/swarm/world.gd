extends "res://tests/swarm/stage.gd"
## The collision world that swarms and movers share is never stale, however large the scene.


func test_a_hidden_shape_node_that_is_given_another_shape_counts_at_once():
	for i in 5000:
		add_target(Vector2(i * 40, 3000))
	var swarm := add_swarm()
	swarm.spawn(Vector2(-5000, 0), Vector2.ZERO)
	var shape := add_target(Vector2(200, 0)).get_child(0)
	shape.hide()
	await frames(20)
	for radius in [50, 10, 80]:
		shape.shape = circle(radius)
		var found := await shoot(swarm, Vector2.ZERO, 18000.0, 1)
		check_near(found[0].position.x, 200.0 - radius, 0.01)


func test_a_new_tile_on_a_huge_map_counts_at_once():
	await _check_new_tiles()


func test_a_new_tile_counts_at_once_among_more_shapes_than_a_query_can_see():
	var shape := circle(4)
	for i in 3000:
		add_collider(Area2D.new(), shape, Vector2(i % 60, i / 60.0) * 40).collision_layer = 2
	await _check_new_tiles()


func test_a_new_tile_counts_at_once_over_another_map():
	var cells := range(6000).map(func(i): return Vector2i(i % 80, floori(i / 80.0)) * 2)
	add_tiles(cells).tile_set.set_physics_layer_collision_layer(0, 2)
	await _check_new_tiles()


func _check_new_tiles():
	var cells := range(0, 1000, 10).map(func(i): return Vector2i(i, 999 - i))
	var layer := add_tiles(cells)
	var swarm := add_swarm()
	for i in 100:
		swarm.spawn(Vector2(i, i) * 200 - Vector2(2000, 2100), Vector2.ZERO)
	await frames(3)
	for cell in [
		Vector2i(40, 41), Vector2i(900, 700), Vector2i(-60, 5), Vector2i(1050, 20), Vector2i(41, 42)
	]:
		var from := layer.map_to_local(cell) - Vector2(50, 0)
		layer.set_cell(cell, 0, Vector2i.ZERO)
		check_eq((await shoot(swarm, from, 6000.0, 1)).size(), 1, "built at %s" % cell)
	for cell in [Vector2i(900, 700), Vector2i(41, 42)]:
		layer.erase_cell(cell)
		var from := layer.map_to_local(cell) - Vector2(50, 0)
		check_eq(await shoot(swarm, from, 6000.0, 1), [], "erased at %s" % cell)


func test_edited_maps_of_every_layout_agree_with_the_engines_rays():
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var swarm := add_swarm({radius = 0.05})
	var anywhere := func():
		return Vector2i(random.randi_range(-40, 40), random.randi_range(-40, 40))
	for case in [[0, 0, 5], [0, 0, 48], [1, 0, 16], [1, 5, 16], [3, 0, 1], [2, 2, 16]]:
		var layer := add_tiles(range(300).map(anywhere.unbind(1)))
		assign(layer.tile_set, {tile_shape = case[0], tile_layout = case[1]})
		assign(layer, {physics_quadrant_size = case[2], rotation = 0.1 * case[1]})
		for edit in 4:
			for cell in layer.get_used_cells().slice(0, 30):
				layer.erase_cell(cell)
				layer.set_cell(anywhere.call(), 0, Vector2i.ZERO)
			await ticks(2)
			var expected := {}
			for row in 100:
				var from := Vector2(-1500, row * 11.3 - 560)
				var ray := PhysicsRayQueryParameters2D.create(from, from + Vector2(3000, 0))
				var met := get_world_2d().direct_space_state.intersect_ray(ray)
				expected[swarm.spawn(from, Vector2(18000, 0))] = met.get("position", Vector2.INF).x
			hits.clear()
			await frames(10)
			for hit in hits:
				if absf(hit.position.x - expected[hit.id]) < 1.0:
					expected.erase(hit.id)
			# A member is wider than a ray, and so may graze a corner first.
			check(expected.values().filter(is_finite).size() <= 3, "%s: %s" % [case, expected])
			check(hits.size() > 50)
			swarm.clear()
		layer.free()


func test_a_hundred_swarms_take_about_the_memory_of_one():
	for i in 1000:
		add_target(Vector2(i % 40, i / 40.0) * 150)
	add_swarm().spawn(Vector2(-50, 0), Vector2.ZERO)
	await frames(40)
	var before := memory_megabytes("VmRSS")
	for i in 100:
		add_swarm({radius = 2 + 0.1 * i}).spawn(Vector2(-50, 0), Vector2(60, 0))
	await frames(40)
	var added := memory_megabytes("VmRSS") - before
	note("100 more swarms among 1,000 colliders: %.1f MB" % added)
	check(added < 10.0)
	check_eq(hits.size(), 100)


func test_swarms_with_different_masks_and_teleport_distances_keep_their_own():
	var near := add_target(Vector2(100, 0))
	var far := add_target(Vector2(200, 0))
	far.collision_layer = 2
	check_eq((await shoot(add_swarm({collision_mask = 1})))[0].collider, near)
	check_eq((await shoot(add_swarm({collision_mask = 2})))[0].collider, far)
	var swarms := [add_swarm({teleport_distance = 50}), add_swarm()]
	for swarm in swarms:
		swarm.spawn(Vector2(100, 50), Vector2.ZERO)
	await frames(2)
	near.position.y = 100
	await frames(2)
	check_eq(swarms.map(func(swarm): return swarm.get_count()), [1, 0])


func test_each_viewports_swarms_and_avoiders_see_only_its_own_world():
	var screens := [SubViewport.new(), SubViewport.new()]
	var runners := []
	for screen in screens:
		add_child(screen)
		add_swarm({}, screen).spawn(Vector2.ZERO, Vector2(600, 0))
		runners.append(Node2D.new())
		var avoid := {motion = MotionAvoid.new(), velocity = Vector2(200, 0)}
		runners[-1].add_child(assign(Mover2D.new(), avoid))
		screen.add_child(runners[-1])
	add_wall(Vector2(150, 0)).reparent(screens[0])
	add_tiles([Vector2i(5, 0)])
	await seconds(1)
	check_eq(hits.size(), 1)
	check(runners[0].position.x < 140)
	check_near(runners[1].position, Vector2(200, 0), 0.01)
	screens[1].world_2d = screens[0].world_2d
	check_eq((await shoot(screens[1].get_child(0))).size(), 1, "once it shares the other's")


# @setting physics/2d/run_on_separate_thread=true
func test_a_mover_gets_round_walls_and_tiles_with_threaded_physics():
	var parts := MotionStack.new()
	parts.motions = [MotionChase.new(), MotionAvoid.new()]
	add_wall(Vector2(200, 0), Vector2(20, 200))
	add_tiles(range(-6, 6).map(func(y): return Vector2i(25, y)))
	var runner := add_marker(Vector2.ZERO)
	runner.add_child(assign(Mover2D.new(), {motion = parts, target = add_marker(Vector2(600, 0))}))
	for i in 12 * fps:
		await frames(1)
		for wall in [Rect2(190, -100, 20, 200), Rect2(400, -96, 16, 192)]:
			check(not wall.grow(8).has_point(runner.position), "in a wall")
	check_near(runner.position, Vector2(600, 0))


# @setting physics/2d/run_on_separate_thread.pc=true
func test_threaded_physics_may_be_set_by_a_feature_override():
	add_tiles([Vector2i(10, 0)])
	check_eq((await shoot(add_swarm(), Vector2(0, 8), 600, 30)).size(), 1)


# @setting physics/2d/run_on_separate_thread=true
func test_a_swarm_may_move_in_drawn_frames_with_threaded_physics():
	add_tiles([Vector2i(10, 0)])
	var wall := add_wall(Vector2(100, 300))
	var swarm := add_swarm({process_callback = Swarm2D.PROCESS_CALLBACK_IDLE})
	check_eq((await shoot(swarm, Vector2(0, 8), 600, 30)).size(), 1)
	check_eq((await shoot(swarm, Vector2(0, 300), 600, 30)).size(), 1)
	wall.process_mode = PROCESS_MODE_DISABLED
	check_eq(await shoot(swarm, Vector2(0, 300), 600, 30), [])


# @setting physics/2d/run_on_separate_thread=true
func test_a_shape_may_be_resized_on_another_thread():
	var swarm := add_swarm()
	# The engine's own CollisionShape2D logs an error for an edit on another thread.
	var shape := circle(16)
	var body: StaticBody2D = assign(StaticBody2D.new(), {position = Vector2(200, 0)})
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	add_child(body)
	check_near((await shoot(swarm))[0].position.x, 184.0, 0.01)
	var thread := Thread.new()
	thread.start(func(): shape.radius = 50)
	thread.wait_to_finish()
	check_near((await shoot(swarm))[0].position.x, 150.0, 0.01)


func test_members_spread_thinly_over_a_large_map_each_meet_their_own_new_tile():
	var cells := range(900).map(func(i): return Vector2i(i % 30, floori(i / 30.0)) * 32)
	var layer := add_tiles(cells)
	var swarm := add_swarm()
	var places := cells.slice(0, 900, 9).map(func(cell): return cell + Vector2i(16, 16))
	for cell in places:
		swarm.spawn(layer.map_to_local(cell - Vector2i(8, 0)), Vector2.ZERO)
	await frames(3)
	for cell in places:
		layer.set_cell(cell, 0, Vector2i.ZERO)
	swarm.set_member_velocities(swarm.get_ids(), [Vector2(9000, 0)])
	await frames(1)
	check_eq(hits.size(), 100)


func test_a_tile_whose_polygon_reaches_far_out_of_its_cell_is_hit_all_over():
	var layer := add_tiles([Vector2i(15, 8), Vector2i(16, 24)])
	var data: TileData = layer.tile_set.get_source(0).get_tile_data(Vector2i.ZERO, 0)
	var swarm := add_swarm()
	swarm.spawn(Vector2(-5000, 0), Vector2.ZERO)
	for span in [[-8, 8], [-100, 100], [60, 100], [-200, -150]]:
		for is_one_way in [false, true]:
			var corners := [[span[0], -8], [span[1], -8], [span[1], 8], [span[0], 8]]
			data.set_collision_polygon_points(
				0, 0, corners.map(func(at): return Vector2(at[0], at[1]))
			)
			data.set_collision_polygon_one_way(0, 0, is_one_way)
			await frames(2)
			for cell in layer.get_used_cells():
				for x in [span[0] + 5, span[1] - 5]:
					for way in [Vector2.DOWN, Vector2.UP]:
						hits.clear()
						var id := swarm.spawn(
							layer.map_to_local(cell) + Vector2(x, 0) - way * 20, way * 600
						)
						await frames(2)
						swarm.remove(id)
						var expected := int(way == Vector2.DOWN or not is_one_way)
						check_eq(hits.size(), expected, str([span, is_one_way, cell, x, way]))


func test_the_layers_of_an_old_tile_map_node_are_hit():
	var layer := add_tiles([])
	var map: Node2D = assign(ClassDB.instantiate("TileMap"), {tile_set = layer.tile_set})
	map.set_cell(0, Vector2i(10, 0), 0, Vector2i.ZERO)
	add_child(map)
	await frames(2)
	check_eq((await shoot(add_swarm(), Vector2(0, 8))).size(), 1)

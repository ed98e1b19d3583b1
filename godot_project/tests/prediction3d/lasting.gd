extends "res://tests/prediction3d/stage.gd"
## How much of a 3 s shot is certain in the scenes that games have, and whether that much is right.

var _shots := maxi(20, OS.get_environment("PREDICTION_SHOTS").to_int())


# @setting physics/3d/physics_engine="Jolt Physics"
# @timeout 900
func test_a_ball_with_ccd_on_a_mesh_course():
	# A green with a ramp, a hump and a steep rim.
	var height := func(x, z):
		var rim := 3.0 * maxf(maxf(absf(x), absf(z)) - 5, 0)
		return rim + 0.15 * clampf(x - 2, 0, 2) + 0.1 * maxf(1 - absf(z + 3), 0)
	add_solid(terrain(12, height), Vector3.ZERO)
	for shot in _shots:
		var radius := between(0.05, 0.15)
		var ball := add_ball(Vector3.UP * radius + heading(0, 1), radius)
		ball.continuous_cd = true
		ball.physics_material_override = Parts.surface(between(0.2, 1), between(0, 0.6))
		ball.linear_damp = between(0.1, 0.8)
		ball.angular_damp = between(0.1, 1)
		await ticks(40)
		await shoot_once(ball, heading(3, 12), 3.0)
	report("a ball with CCD on a mesh", 0.8)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_windmills_and_platforms():
	add_floor()
	for kind in ["windmill", "static windmill", "platform"]:
		var hits := 0
		for shot in _shots:
			var body = StaticBody3D.new() if kind == "static windmill" else AnimatableBody3D.new()
			add(body, box(Vector3(0.2, 1, 2)), Vector3(3, 0.5, 0), Vector3.UP * between(0, TAU))
			var tween: Tween = body.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
			if kind == "platform":
				tween.tween_property(body, "position", heading(1, 4), 10.0).as_relative()
			else:
				tween.tween_property(body, "rotation:y", between(5, 30), 10.0).as_relative()
			var ball := add_ball(Vector3(0, 0.25, between(-0.5, 0.5)))
			ball.physics_material_override = Parts.surface(between(0.2, 1), between(0, 0.6))
			ball.linear_damp = between(0.1, 0.6)
			await ticks(45)
			var aim := Vector3.RIGHT.rotated(Vector3.UP, between(-0.5, 0.5))
			var result = await shoot_once(ball, aim * between(3, 8), 3.0)
			hits += int(result.path.contacts.any(func(hit): return hit.collider == body))
			body.free()
		check(hits > _shots / 5.0, "%s: only %d hits" % [kind, hits])
		report("a %s, hit by %d" % [kind, hits], 0.85)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_the_corners_of_a_grid_map_of_meshes():
	var library := MeshLibrary.new()
	var block := BoxMesh.new()
	block.size = Vector3.ONE * 2
	var ramp := PrismMesh.new()
	ramp.size = block.size
	ramp.left_to_right = 0
	var shapes := [block.create_trimesh_shape(), ramp.create_trimesh_shape(), box(block.size)]
	shapes.append(ramp.create_convex_shape())
	for item in shapes.size():
		library.create_item(item)
		library.set_item_shapes(item, [shapes[item], Transform3D.IDENTITY])
	var grid := GridMap.new()
	grid.mesh_library = library
	for x in range(-6, 6):
		for z in range(-6, 6):
			grid.set_cell_item(Vector3i(x, -1, z), 0)
			if maxi(absi(x), absi(z)) > 1 and random.randf() < 0.5:
				var turn: int = [0, 10, 16, 22][random.randi_range(0, 3)]
				grid.set_cell_item(Vector3i(x, 0, z), random.randi_range(0, 3), turn)
	add_child(grid)
	for shot in _shots:
		var ball := random_ball(Vector3.UP * 2 + scatter(1))
		await shoot_once(ball, heading(3, 12) + Vector3.UP * between(-3, 4), 3.0)
	report("a grid map of meshes", 0.3)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_a_grid_map_of_tiles_that_are_open_behind():
	# A floor tile and a wall tile, each one square that faces one way. A query from behind misses it.
	var library := MeshLibrary.new()
	for item in 2:
		var square := PlaneMesh.new()
		square.orientation = PlaneMesh.FACE_X if item else PlaneMesh.FACE_Y
		square.center_offset = Vector3.RIGHT if item else Vector3.UP
		library.create_item(item)
		library.set_item_shapes(item, [square.create_trimesh_shape(), Transform3D.IDENTITY])
	var grid := GridMap.new()
	grid.mesh_library = library
	grid.cell_octant_size = 2
	for along in range(-3, 3):
		for across in range(-3, 3):
			grid.set_cell_item(Vector3i(along, -1, across), 0)
		for side in 4:
			var turn := Basis(Vector3.UP, side * PI / 2)
			var index := grid.get_orthogonal_index_from_basis(turn)
			for height in 2:
				var middle := turn * Vector3(-7, height * 2 + 1, along * 2 + 1)
				grid.set_cell_item(grid.local_to_map(middle), 1, index)
	add_child(grid)
	for shot in _shots:
		var ball := random_ball(Vector3.UP * 2 + scatter(1))
		await shoot_once(ball, heading(3, 12) + Vector3.UP * between(-3, 2), 3.0)
	report("a grid map of open tiles", 0.3)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @source
func test_a_throw_down_at_a_csg_floor_bounces():
	var values := {size = Vector3(60, 1, 60), use_collision = true, position = Vector3.DOWN * 0.5}
	var ground := Parts.make("CSGBox3D", values)
	add_child(ground)
	await frames(2)
	for rise in [-4, -3, 2]:
		var result = await shoot_once(add_ball(Vector3.UP * 1.5, 0.1), Vector3(2, rise, -6), 1.5)
		check(result.path.contacts.any(func(hit): return hit.collider == ground), "it lands")
		check_near(worst_certain_error(result), 0.0, TOLERANCE)

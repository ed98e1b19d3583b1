extends "res://tests/prediction3d/stage.gd"
## Seeded random shots against the real engines.

const SHOTS := 200


func _bounce_three_times(title: String) -> void:
	var errors := []
	while errors.size() < SHOTS:
		var ball := random_ball(Vector3.UP * 2 + scatter(1))
		var result = await shoot_once(ball, heading(2, 8) + Vector3.UP * between(-4, 4), 3.0)
		var contacts = result.path.contacts
		if contacts.size() >= 3:
			var end = contacts[3].tick if contacts.size() > 3 else contacts[2].tick + 15
			errors.append(result.errors.slice(0, end).max())
	errors.sort()
	var typical: float = errors[ceili(SHOTS * 0.95) - 1]
	note("%s, %s: 95%% within %.4f mm after three bounces" % [engine_name(), title, typical * 1000])
	check_near(typical, 0.0, TOLERANCE, title)
	report(title, 0.9)


func _lob(title: String, least_share: float, spread := 2.0) -> void:
	for shot in SHOTS:
		var ball := random_ball(Vector3.UP * 3 + heading(0, spread))
		await shoot_once(ball, heading(1, 7) + Vector3.UP * between(-3, 3))
	report(title, least_share)


func _putt(title: String, least_share: float, duration := 3.0) -> void:
	for shot in SHOTS:
		var ball := add_ball(Vector3.UP * 0.25 + heading(0, 1))
		ball.linear_damp = between(0.3, 2)
		ball.angular_damp = between(0.3, 2)
		await ticks(40)
		await shoot_once(ball, heading(1, 8), duration)
	report(title, least_share)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_three_bounces_in_a_room():
	add_floor()
	add_walls(4)
	await _bounce_three_times("room")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_three_bounces_on_slopes():
	add_solid(WorldBoundaryShape3D.new(), Vector3.ZERO, Vector3(0.1, 0, 0.05))
	add_solid(box(Vector3(30, 2, 30)), Vector3(8, 0, 0), Vector3(0, 0.3, 0.4))
	await _bounce_three_times("slopes")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_putts_roll_bank_and_stop():
	add_floor()
	for wall in add_walls(3):
		wall.physics_material_override = Parts.surface(between(0, 1), between(0.3, 0.9))
	await _putt("putts", 0.5 if is_jolt() else 0.9, 5.0)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_putts_over_ramps():
	add_floor()
	for side in 4:
		var turn := Vector3(0, side * PI / 2, between(0.1, 0.4))
		add_solid(box(Vector3(4, 1, 3)), Basis(Vector3.UP, turn.y) * Vector3(3.5, -0.5, 0), turn)
	await _putt("ramps", 0.8)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_putts_over_a_grid_map():
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [box(Vector3.ONE * 2), Transform3D.IDENTITY])
	var grid := GridMap.new()
	grid.mesh_library = library
	for x in range(-6, 6):
		for z in range(-6, 6):
			grid.set_cell_item(Vector3i(x, -1, z), 0)
	add_child(grid)
	await _putt("grid map", 0.6, 2.0)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_lobs_among_every_convex_shape():
	add_floor()
	var wedge := ConvexPolygonShape3D.new()
	var prism := PrismMesh.new()
	prism.size = Vector3(2, 1.5, 2)
	wedge.points = prism.get_mesh_arrays()[Mesh.ARRAY_VERTEX]
	var shapes := [box(Vector3(2, 1, 1.5)), sphere(0.8), CapsuleShape3D.new(), wedge]
	shapes.append(CylinderShape3D.new())
	for index in 15:
		var place := Vector3.RIGHT.rotated(Vector3.UP, index * 2.4) * (1.5 + index * 0.3)
		add_solid(shapes[index % 5], place + Vector3.UP * 0.4, scatter(PI))
	await _lob("convex shapes", 0.7)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_lobs_onto_a_mesh():
	add_solid(terrain(30, func(x, z): return 0.5 * sin(x * 0.7) * cos(z * 0.5)), Vector3.ZERO)
	await _lob("triangle mesh", 0.6)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_putts_over_a_mesh():
	add_solid(terrain(24, func(x, _z): return 0.2 * maxf(absf(x) - 2, 0)), Vector3.ZERO)
	await _putt("mesh valley", 0.8 if is_jolt() else 0.25, 2.0)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_lobs_onto_a_height_map():
	var shape := HeightMapShape3D.new()
	shape.map_width = 32
	shape.map_depth = 32
	shape.map_data = PackedFloat32Array(
		range(1024).map(func(i): return 0.4 * sin(i % 32 * 0.6) + 0.3 * cos((i >> 5) * 0.5))
	)
	add_solid(shape, Vector3.ZERO)
	await _lob("height map", 0.4)


func _break_off(title: String, friction: float, least_share: float) -> void:
	var moved := 0
	for shot in SHOTS:
		var cue := add_ball(Vector3(0, 0.25, 0))
		var others := [add_ball(Vector3(1.5, 0.25, between(-0.4, 0.4)))]
		others.append(add_ball(Vector3(3, 0.25, between(-1, 1))))
		for ball in others + [cue]:
			ball.physics_material_override = Parts.surface(friction, 0.0 if ball == cue else 0.4)
			ball.can_sleep = shot % 4 > 0
		await ticks(50)
		var result = await shoot_once(cue, Vector3.RIGHT * between(2, 7), 1.5, others)
		moved += int(not result.path.get_positions_of(others[0]).is_empty())
		for ball in others:
			ball.free()
	check_eq(moved, SHOTS)
	report(title, least_share)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 900
func test_balls_that_are_hit_move_too():
	add_floor()
	await _break_off("three smooth balls", 0.0, 0.6)
	await _break_off("three rough balls", 0.2, 0.6 if is_jolt() else 0.15)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_free_flight_through_areas():
	var worst := 0.0
	for shot in SHOTS:
		var areas := []
		for index in 3:
			var shape: Shape3D = (
				box(Vector3.ONE * between(4, 9)) if index else sphere(between(2, 5))
			)
			var area: Area3D = add(Area3D.new(), shape, scatter(4), scatter(PI))
			area.collision_layer = index % 2
			area.priority = (index + shot) % 3
			area.gravity_space_override = random.randi_range(0, 4)
			area.gravity_point = random.randf() < 0.3
			area.gravity_direction = scatter(1)
			area.linear_damp_space_override = random.randi_range(0, 4)
			area.linear_damp = between(0, 3)
			areas.append(area)
		var ball := random_ball(scatter(3))
		ball.linear_damp_mode = random.randi_range(0, 1)
		ball.gravity_scale = between(0.2, 1.5)
		ball.constant_force = scatter(2)
		var result = await shoot_once(ball, scatter(6), 3.0)
		worst = maxf(worst, worst_certain_error(result))
		for area in areas:
			area.free()
	check_near(worst, 0.0, 0.0005)
	report("free flight", 0.98)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_character_flies_its_path():
	add_floor()
	add_walls(5)
	add_solid(box(Vector3(4, 1, 4)), Vector3(3, 0, 0), Vector3(0, 0, 0.4))
	add_solid(terrain(4, func(x, z): return 0.4 + 0.1 * x * z), Vector3(-2, 0, 2))
	for shot in SHOTS >> 1:
		var ball := add_character(Vector3.UP * 3 + scatter(1))
		check_exact(await shoot_once(ball, scatter(12)), 0.0001)
	report("character", 1.0)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_solved_shots_pass_through_a_still_or_moving_point():
	var worst := 0.0
	for shot in SHOTS >> 1:
		var ball: PhysicsBody3D = add_character() if shot % 3 == 0 else random_ball(Vector3.UP)
		var predictor := add_predictor(ball)
		await ticks(1)
		var point := heading(2, 8) + Vector3.UP * between(-2, 3)
		var drift := scatter(1) if shot % 4 < 2 else Vector3.ZERO
		var shots = (
			predictor.solve_moving(point, drift, 18) if drift else predictor.solve(point, 18)
		)
		check_eq(shots.size(), 2, "a low shot and a lob")
		check(shots[0].y < shots[1].y)
		check_near(shots[shot % 2].length(), 18.0)
		predictor.launch_velocity = shots[shot % 2]
		predictor.launch()
		var miss := INF
		var before := true_position(ball) - point
		for tick in range(1, 300):
			await ticks(1)
			var now := true_position(ball) - point - drift * tick / 60.0
			var nearest := Geometry3D.get_closest_point_to_segment(Vector3.ZERO, before, now)
			miss = minf(miss, nearest.length())
			before = now
		worst = maxf(worst, miss)
		check(predictor.solve(Vector3(500, 0, 0), 18).is_empty(), "out of reach")
		predictor.free()
		ball.free()
	note("%s, solved shots: worst miss %.3f mm" % [engine_name(), worst * 1000])
	check_near(worst, 0.0, TOLERANCE)

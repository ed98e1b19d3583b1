extends "res://tests/prediction3d/stage.gd"
## Everything that the prediction reads from the live world, and what ends its certainty.

const SHOT := Vector3(3, 2, 1)


func _bouncy_ball(place := Vector3(0, 2, 0)) -> RigidBody3D:
	var ball := add_ball(place)
	ball.physics_material_override = Parts.surface(0.6, 0.6)
	return ball


func _check_with(changes: Dictionary) -> void:
	var ball := _bouncy_ball()
	for property in changes:
		ball.set(property, changes[property])
	check_exact(await shoot_once(ball, SHOT, 1.5), TOLERANCE, str(changes))


func _certain_ticks(ball: PhysicsBody3D, velocity := SHOT) -> int:
	var result = await shoot_once(ball, velocity)
	check_near(worst_certain_error(result), 0.0, TOLERANCE)
	return result.path.certain_ticks


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_every_setting_of_the_body_counts():
	add_floor()
	await _check_with({"mass": 7, "constant_force": Vector3(9, 20, -4)})
	await _check_with({"constant_torque": Vector3(0.2, 0, 0.3), "gravity_scale": 1.7})
	await _check_with({"inertia": Vector3.ONE * 0.2, "angular_velocity": Vector3(9, 0, 9)})
	await _check_with({"linear_damp_mode": 1, "linear_damp": 0.7, "angular_damp_mode": 1})
	await _check_with({"lock_rotation": true})
	await _check_with({"axis_lock_linear_z": true, "axis_lock_angular_x": true})
	await _check_with({"collision_mask": 2})
	await _check_with({"freeze": true})
	await _check_with({"sleeping": true})


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_every_setting_of_the_scenery_counts():
	var ground := add_floor()
	ground.physics_material_override = Parts.surface(0.9, 0.3)
	ground.physics_material_override.rough = true
	ground.physics_material_override.absorbent = true
	await _check_with({})
	ground.constant_linear_velocity = Vector3(-2, 0, 1)
	ground.constant_angular_velocity = Vector3.UP
	await _check_with({})
	var ball := _bouncy_ball()
	ground.add_collision_exception_with(ball)
	check_exact(await shoot_once(ball, SHOT), TOLERANCE, "the floor's exception")
	ground.get_child(0).disabled = true
	await _check_with({})


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @tick_rate 30 144
func test_tick_rate_time_scale_and_gravity_count():
	add_floor()
	Engine.time_scale = 0.5
	var space := get_viewport().world_3d.space
	PhysicsServer3D.area_set_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY, 6.0)
	await frames(2)
	await _check_with({})


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_scaled_scenery_and_csg_are_hit():
	var ground := add_solid(box(Vector3.ONE), Vector3.DOWN, Vector3(0.1, 1, 0))
	ground.scale = Vector3(30, 2, 20)
	await _check_with({})
	ground.free()
	var csg := CSGBox3D.new()
	csg.size = Vector3(40, 1, 30)
	csg.position.z = -6
	csg.use_collision = true
	add_child(csg)
	await frames(2)
	var result = await shoot_once(_bouncy_ball(), SHOT, 1.2)
	check_exact(result)
	check_eq(result.path.contacts[0].collider, csg)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_mesh_above_the_ball_is_found_and_edits_are_seen():
	var shape := terrain(6, func(_x, _z): return 0.0)
	add_solid(shape, Vector3(6.3, 4, 0))
	var predictor := add_predictor(_bouncy_ball(Vector3.ZERO))
	check_near(predictor.predict(Vector3(3.5, 11, 0.3)).contacts[0].position.y, 4.0)
	shape.set_faces(terrain(6, func(_x, _z): return -0.5).get_faces())
	check_near(predictor.predict(Vector3(3.5, 11, 0.3)).contacts[0].position.y, 3.5)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_predict_changes_nothing_and_is_the_same_from_any_callback():
	add_floor()
	var ball := _bouncy_ball(Vector3.UP * 5)
	var predictor := add_predictor(ball)
	await frames(10)
	var place := true_position(ball)
	var between_ticks := predictor.predict(SHOT).positions
	check_eq(between_ticks[0], place)
	await ticks(0)
	check_eq(predictor.predict(SHOT).positions, between_ticks)
	check_eq(true_position(ball), place)
	check_eq(ball.linear_velocity.x, 0.0)
	check_eq(between_ticks.size(), 121)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_ball_launched_as_it_is_made_follows_the_path():
	add_floor()
	await frames(2)
	var ball := _bouncy_ball()
	ball.mass = 3
	ball.position = Vector3(1, 3, 0)
	var predictor := add_predictor(ball)
	predictor.launch_velocity = SHOT
	var positions := predictor.predict(SHOT).positions
	predictor.launch()
	check_eq(positions[0], Vector3(1, 3, 0))
	await ticks(120)
	check_near(ball.position, positions[120], TOLERANCE)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_solve_allows_for_wind():
	var wind: Area3D = add(Area3D.new(), box(Vector3(4, 60, 20)), Vector3(5, 0, 0))
	wind.gravity_space_override = Area3D.SPACE_OVERRIDE_COMBINE
	wind.gravity_direction = Vector3(0, 0, 0.4)
	var ball := add_ball()
	ball.freeze = true
	var predictor := add_predictor(ball)
	predictor.duration = 4
	var point := Vector3(10, 2, 0)
	var shots := predictor.solve(point, 14)
	check_eq(shots.size(), 2)
	for shot in shots:
		check(shot.z < -0.05, "aimed into the wind")
		var way := predictor.predict(shot).positions
		var miss := INF
		for tick in range(1, way.size()):
			var nearest := Geometry3D.get_closest_point_to_segment(point, way[tick - 1], way[tick])
			miss = minf(miss, nearest.distance_to(point))
		check_near(miss, 0.0, TOLERANCE)
	check_exact(await shoot(predictor, shots[1]))


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_certainty_ends_at_what_is_not_modelled():
	add_floor()
	var ball := _bouncy_ball()
	ball.custom_integrator = true
	check_eq(await _certain_ticks(ball), 1, "a custom integrator")

	ball = _bouncy_ball()
	var joint := PinJoint3D.new()
	add_child(joint)
	joint.node_a = ball.get_path()
	check_eq(await _certain_ticks(ball), 1, "a joint")
	joint.free()

	ball = _bouncy_ball(Vector3.UP * 9)
	ball.continuous_cd = true
	var swept := await _certain_ticks(ball, Vector3.DOWN * 30)
	check(swept == 121 if is_jolt() else swept in range(10, 19), "CCD: %d ticks" % swept)

	var crate: RigidBody3D = add(RigidBody3D.new(), box(Vector3.ONE), Vector3.UP * 5)
	crate.angular_velocity = Vector3.ONE
	check(await _certain_ticks(crate) in range(55, 75), "a box is certain until it lands")

	crate = add(RigidBody3D.new(), box(Vector3.ONE), Vector3(3, 0.5, 0))
	await ticks(60)
	ball = add_ball(Vector3.UP * 0.25)
	check(await _certain_ticks(ball, Vector3.RIGHT * 5) in range(20, 45), "a loose crate")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_certainty_ends_before_a_moving_platform_arrives():
	add_floor()
	for is_character in [false, true]:
		var platform: Node3D = add(AnimatableBody3D.new(), box(Vector3(8, 9, 1)), Vector3(2, 0, 9))
		var tween := platform.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		tween.tween_property(platform, "position:z", -15.0, 4.0)
		await ticks(4)
		var ball: PhysicsBody3D = add_character() if is_character else _bouncy_ball()
		check(await _certain_ticks(ball) in range(40, 80))
		platform.free()


func test_certainty_ends_before_a_static_body_that_a_tween_moves():
	add_floor()
	for is_character in [false, true]:
		var ball: PhysicsBody3D = add_character() if is_character else _bouncy_ball()
		ball.collision_layer = 0
		ball.set("freeze", true)
		var predictor := add_predictor(ball)
		predictor.launch_velocity = SHOT
		var wall := add_solid(box(Vector3(8, 9, 1)), Vector3(2, 0, 5))
		await frames(3)
		check(predictor.predict(SHOT).certain_ticks > 80, "still")
		wall.create_tween().tween_property(wall, "position:z", -19.0, 4.0)
		await frames(5)
		var certain := predictor.predict(SHOT).certain_ticks
		check(certain in range(15, 60), "moving: %d ticks" % certain)
		wall.free()


# @setting physics/3d/physics_engine="GodotPhysics3D"
# @setting physics/3d/run_on_separate_thread=true
func test_physics_on_its_own_thread_is_read_in_ticks():
	add_floor()
	await ticks(1)
	var predictor := add_predictor(_bouncy_ball())
	await ticks(1)
	check_exact(await shoot(predictor, SHOT))
	await frames(1)
	expect_warning("separate thread")
	check(predictor.predict(SHOT).positions.is_empty())

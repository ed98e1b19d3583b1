extends "res://tests/prediction3d/stage.gd"
## What every node does, for ShotPredictor3D.

const THROW := Vector3(3, 4, 1)


class Extended:
	extends ShotPredictor3D
	var calls := {}

	func _ready():
		calls.ready = true

	func _process(_delta):
		calls.process = true

	func _physics_process(_delta):
		calls.physics = true


func test_with_default_values_it_shoots_its_parent_from_where_that_stands():
	var ball := add_ball()
	var predictor := ShotPredictor3D.new()
	ball.add_child(predictor)
	ball.position = Vector3(5, 6, 7)
	await frames(1)
	check(cylinders(predictor).size() > 20)
	ball.position = Vector3(1, 2, 3)
	check_eq(predictor.predict(THROW).positions[0], Vector3(1, 2, 3))
	predictor.launch()
	check_eq(ball.linear_velocity, predictor.launch_velocity)


func test_a_missing_freed_or_shapeless_body_gives_a_warning_and_an_empty_path():
	var bodies := {
		"no body": null,
		"freed": add_ball(),
		"no shape": add(RigidBody3D.new(), null, Vector3.ZERO),
		"can't be shot": add_floor(),
	}
	for cause in bodies:
		var predictor := add_predictor(bodies[cause])
		if cause == "freed":
			await frames(1)
			bodies[cause].free()
		await frames(2)
		check_eq(predictor.predict(THROW).positions, PackedVector3Array(), cause)
		check_eq(predictor.solve(Vector3.ONE, 9), PackedVector3Array(), cause)
		check_eq(cylinders(predictor), [], cause)
		expect_warning(cause)
		expect_warning(cause)


func test_a_bad_value_is_refused_and_the_old_one_kept():
	var predictor := add_predictor(add_ball())
	for property in ClassDB.class_get_property_list("ShotPredictor3D", true):
		var bad = {TYPE_FLOAT: NAN, TYPE_VECTOR3: Vector3.INF, TYPE_INT: -2}.get(property.type)
		if bad != null:
			var old = predictor.get(property.name)
			predictor.set(property.name, bad)
			check_eq(predictor.get(property.name), old, property.name)
			expect_error("ShotPredictor3D.%s can't be" % property.name)
	predictor.duration = 31
	expect_error("from 0 to 30")
	check_eq(predictor.solve_moving(Vector3.ONE, Vector3.INF, 5), PackedVector3Array())
	expect_error("ShotPredictor3D.solve_moving: velocity")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_extreme_shots_give_finite_paths():
	add_floor()
	add_solid(terrain(8, func(x, z): return 0.1 * x * z), Vector3.ZERO)
	for predictor in [add_predictor(add_ball()), add_predictor(add_character(Vector3.UP * 3))]:
		predictor.duration = 30
		for mode in 3:
			predictor.mode = mode
			for velocity in [Vector3.ZERO, Vector3(1e7, -1e7, 1e7), Vector3.DOWN * 1e-30]:
				var path: ShotPath3D = predictor.predict(velocity)
				check_eq(path.positions.size(), 1801)
				check(path.positions[-1].is_finite() and path.points[-1].is_finite())


func test_a_script_may_extend_it():
	var predictor := add_predictor(add_character(), Extended.new())
	predictor.duration = 0.5
	await frames(2)
	check(not cylinders(predictor).is_empty())
	check_exact(await shoot(predictor, THROW), 0.0001)
	check_eq(predictor.calls.size(), 3)


func test_a_flight_waits_for_pause_time_scale_and_removal():
	var ball := add_character()
	var predictor := add_predictor(ball)
	var way := predictor.predict(predictor.launch_velocity).positions
	predictor.launch()
	for hold in [
		[get_tree().set_pause.bind(true), get_tree().set_pause.bind(false)],
		[Engine.set_time_scale.bind(0), Engine.set_time_scale.bind(1)],
		[predictor.set_active.bind(false), predictor.set_active.bind(true)],
		[ball.set_process_mode.bind(PROCESS_MODE_DISABLED), ball.set_process_mode.bind(0)],
		[remove_child.bind(predictor), add_child.bind(predictor)],
	]:
		await frames(2)
		hold[0].call()
		var tick := way.find(ball.position)
		await frames(4)
		check_eq(way.find(ball.position), tick)
		hold[1].call()
		await frames(3)
		check(way.find(ball.position) > tick and tick > 0)


# @fps 24 144
# @setting physics/common/physics_interpolation=true
func test_a_flight_takes_one_step_a_tick_under_interpolation():
	var predictor := add_predictor(add_character())
	predictor.duration = 0.5
	check_exact(await shoot(predictor, THROW), 0.0001)


func test_a_flight_carries_on_from_a_move_a_new_parent_and_new_values():
	var ball := add_character()
	var predictor := add_predictor(ball)
	var platform := Node3D.new()
	platform.transform = Transform3D(Basis(Vector3.UP, 1).scaled(Vector3.ONE * 2), Vector3.ONE)
	add_child(platform)
	predictor.launch()
	await ticks(10)
	ball.position.x = 9
	ball.reparent(platform)
	predictor.linear_damp = 2
	var way := predictor.predict(ball.velocity).positions
	await ticks(30)
	check_near(ball.global_position, way[30], 0.0001)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_body_comes_to_rest_once_where_the_path_ends():
	add_floor()
	for is_character in [false, true]:
		var ball: PhysicsBody3D = add_character() if is_character else add_ball()
		ball.set("linear_damp", 2.0)
		var predictor := add_predictor(ball)
		predictor.friction = 0.5
		predictor.duration = 10
		var rests := []
		predictor.came_to_rest.connect(func(): rests.append(ball.position))
		var end := predictor.predict(predictor.launch_velocity).positions[-1]
		predictor.launch()
		await ticks(600)
		check(rests.size() == 1 and not predictor.is_flying)
		check_near(rests[0], end, 0.015)
		ball.free()


func test_a_handler_may_predict_and_free_everything():
	var ball := add_character()
	ball.motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
	var predictor := add_predictor(ball)
	predictor.launch_velocity = Vector3.RIGHT
	predictor.launched.connect(predictor.predict)
	predictor.came_to_rest.connect(func(): ball.free())
	predictor.came_to_rest.connect(predictor.queue_free)
	predictor.launch()
	await seconds(1)
	check(not is_instance_valid(ball) and not is_instance_valid(predictor))

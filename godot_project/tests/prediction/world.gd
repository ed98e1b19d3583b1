extends "res://tests/prediction/stage.gd"
## Each thing that is read from the live world, against the real engine.

const THROW := Vector2(613, -287)


# @tick_rate 30 60 240
func test_any_tick_rate_and_time_scale():
	for time_scale in [1.0, 0.25, 2.0]:
		clear()
		Engine.time_scale = time_scale
		await frames(2)
		var shot: Shot = await shoot(_bouncer_in_a_room(), THROW)
		var steps := roundi(2.0 * Engine.physics_ticks_per_second / time_scale)
		check_eq(shot.path.positions.size(), steps + 1, "positions")
		check_exact(shot, "at time scale %s," % time_scale, 0.5)


# @setting physics/2d/default_gravity=400
# @setting physics/2d/default_linear_damp=0.4
# @setting physics/2d/solver/default_contact_bias=0.3
func test_project_settings_and_custom_bias():
	for bias in [0.0, 0.9]:
		clear()
		var ball := _bouncer_in_a_room()
		ball.get_child(0).shape.custom_solver_bias = bias
		check_exact(await shoot(ball, THROW * 2), "bias %s," % bias)


func test_custom_inertia_and_changes_made_in_this_frame():
	var ball := _bouncer_in_a_room()
	await ticks(3)
	ball.inertia = 900
	ball.mass = 3
	ball.global_position += Vector2(700, 100) - ball.global_position
	add_wall(Vector2(900, 300), Vector2(60, 600))
	var shot: Shot = await shoot(ball, THROW)
	check_near(shot.path.positions[0], Vector2(700, 100))
	check_near(shot.path.contacts[0].position.x, 870.0, 0.01, "the new wall's face")
	check_exact(shot)


func test_layers_exceptions_and_disabled_shapes_let_it_through():
	var ball := add_pool_ball(Vector2.ZERO)
	add_wall(Vector2(100, 0), Vector2(40, 400), {collision_layer = 2})
	ball.add_collision_exception_with(add_wall(Vector2(200, 0), Vector2(40, 400)))
	add_wall(Vector2(300, 0), Vector2(40, 400)).add_collision_exception_with(ball)
	add_wall(Vector2(400, 0), Vector2(40, 400)).get_child(0).disabled = true
	var gone := add_wall(Vector2(450, 0), Vector2(40, 400))
	ball.add_collision_exception_with(gone)
	gone.free()
	var last := add_wall(Vector2(500, 0), Vector2(40, 400))
	var shot: Shot = await shoot(ball, Vector2(911, 7))
	check_eq(shot.path.contacts.map(func(contact): return contact.collider), [last])
	check_exact(shot)


func test_bodies_and_areas_made_on_the_server_count():
	var shape := box(Vector2(100, 400))
	var wall := PhysicsServer2D.body_create()
	PhysicsServer2D.body_set_mode(wall, PhysicsServer2D.BODY_MODE_STATIC)
	PhysicsServer2D.body_add_shape(wall, shape.get_rid(), Transform2D(0, Vector2(400, 0)))
	PhysicsServer2D.body_set_space(wall, get_world_2d().space)
	var sand := PhysicsServer2D.area_create()
	PhysicsServer2D.area_add_shape(sand, shape.get_rid(), Transform2D(0, Vector2(150, 0)))
	PhysicsServer2D.area_set_param(sand, PhysicsServer2D.AREA_PARAM_LINEAR_DAMP_OVERRIDE_MODE, 3)
	PhysicsServer2D.area_set_param(sand, PhysicsServer2D.AREA_PARAM_LINEAR_DAMP, 2.0)
	PhysicsServer2D.area_set_space(sand, get_world_2d().space)
	var shot: Shot = await shoot(add_pool_ball(Vector2.ZERO), Vector2(911, 7))
	check_eq(shot.path.contacts.map(func(contact): return contact.collider), [null])
	check_exact(shot)
	PhysicsServer2D.free_rid(wall)
	PhysicsServer2D.free_rid(sand)


func test_one_way_platforms_stop_it_only_from_above():
	for is_tiled in [false, true]:
		clear()
		if is_tiled:
			var tiles := add_tiles()
			for x in range(-10, 10):
				tiles.set_cell(Vector2i(x, -3), 0, Vector2i(2, 0))
		else:
			add_wall(Vector2(0, -135), Vector2(1000, 30)).get_child(0).one_way_collision = true
		await ticks(2)
		var shot: Shot = await shoot(add_ball(Vector2.ZERO), Vector2(90, -800))
		check_near(shot.path.positions[-1].y, -166.0, 0.5, "resting on top")
		check_exact(shot)


func test_a_struck_ball_strikes_the_next():
	var balls := [0, 150, 330].map(func(x): return add_pool_ball(Vector2(x, x * 0.02)))
	var bystander := add_pool_ball(Vector2(0, 300))
	await ticks(40)
	var shot: Shot = await shoot(balls[0], Vector2(700, 10), {}, balls.slice(1))
	check_eq(shot.path.get_moved_bodies().size(), 2, "moved bodies")
	check(shot.path.get_positions_of(balls[2])[-1].x > 400, "the third ball rolls away")
	check(
		(
			shot.path.get_positions_of(bystander).is_empty()
			and shot.path.get_positions_of(null).is_empty()
		)
	)
	check_exact(shot)


func test_a_ball_from_afar_is_foreseen_in_a_large_scene():
	for index in 80:
		add_wall(Vector2(index * 50, 3000), Vector2(20, 20))
	var ball := add_pool_ball(Vector2.ZERO, {linear_damp = 0.0})
	var other := add_pool_ball(
		Vector2(305, -900), {linear_damp = 0.0, linear_velocity = Vector2(0, 900)}
	)
	await ticks(1)
	var shot: Shot = await shoot(ball, Vector2(300, 0), {}, [other])
	check_eq(shot.path.contacts.map(func(contact): return contact.collider), [other])
	check_exact(shot)


func test_it_rolls_to_sleep_where_predicted():
	var ball := add_pool_ball(Vector2.ZERO, {linear_damp = 2.0})
	var shot: Shot = await shoot(ball, THROW, {duration = 5.0})
	check(ball.sleeping)
	check_exact(shot, "", 0.001)


func test_a_frozen_body_is_let_go():
	var ball := _bouncer_in_a_room()
	ball.freeze = true
	await ticks(5)
	check_exact(await shoot(ball, THROW))
	check(not ball.freeze)


func test_turned_and_scaled_parents():
	room.rotation = 0.4
	room.scale = Vector2(1.5, 1.5)
	var ball := _bouncer_in_a_room()
	await ticks(2)
	check_exact(await shoot(ball, THROW), "", 0.5)


func test_a_box_or_capsule_is_exact_through_its_bounces():
	for index in 20:
		clear()
		add_walls()
		var shape := box(Vector2(50, 24)) if index % 2 else capsule(12, 60)
		var body = put(
			RigidBody2D.new(), shape, Vector2(500, 300), {angular_velocity = rng.randf_range(-9, 9)}
		)
		body.get_child(0).position = Vector2(index % 3 * 5, 0)
		var shot: Shot = await shoot(body, random_velocity(), {duration = 3.0})
		check(shot.path.certain_ticks > shot.path.contacts[0].tick + 20, "certain past the contact")
		check_near(shot.certain_error(), 0.0, 0.05)


func test_predict_changes_nothing_and_agrees_from_every_callback():
	add_walls()
	var cue := add_pool_ball(Vector2(200, 300))
	var ball := add_pool_ball(Vector2(400, 310))
	var predictor := add_predictor(cue)
	var paths := []
	var probe := Probe.new()
	probe.ask = func(): paths.append(predictor.predict(Vector2(800, 3)).positions)
	await ticks(40)
	add_child(probe)
	Input.parse_input_event(InputEventAction.new())
	await ticks(3)
	check_eq(probe.callers.size(), 3, "kinds of callback")
	check(paths.all(func(path): return path == paths[0] and path.size() == 121), "same answer")
	check(cue.sleeping and ball.sleeping, "still asleep")
	check_eq([cue.position, ball.position], [Vector2(200, 300), Vector2(400, 310)])


func test_a_launch_between_ticks_follows_its_prediction():
	var ball := _bouncer_in_a_room()
	var predictor := add_predictor(ball, {launch_velocity = THROW})
	await frames(10)
	var path := predictor.predict(THROW)
	predictor.launch()
	await ticks(100)
	check_near(ball.global_position, path.positions[100], 0.1)


func test_a_change_in_the_scene_is_never_answered_from_memory():
	for posts in [0, 100]:
		clear()
		for index in posts:
			add_wall(Vector2(index * 50, 900), Vector2(20, 20))
		var wall := add_wall(Vector2(300, 0), Vector2(40, 400))
		var predictor := add_predictor(add_pool_ball(Vector2.ZERO))
		var faces := []
		for change in [
			func(): pass,
			func(): pass,
			func(): wall.position.x += 50,
			func(): wall.get_child(0).shape.size.x = 60,
			func(): add_wall(Vector2(220, 0), Vector2(40, 400)),
			func(): room.get_child(-1).free(),
		]:
			change.call()
			faces.append(roundi(predictor.predict(Vector2(613, 0)).contacts[0].position.x))
		check_eq(faces, [280, 280, 330, 320, 200, 320], "among %d posts" % posts)


func test_an_empty_scene_that_turns_large_is_read_again():
	var predictor := add_predictor(add_pool_ball(Vector2.ZERO))
	check(predictor.predict(Vector2(613, 0)).contacts.is_empty())
	for index in 100:
		add_wall(Vector2(300, index * 50), Vector2(40, 40))
	check_eq(predictor.predict(Vector2(613, 0)).contacts.size(), 1)


func _bouncer_in_a_room() -> RigidBody2D:
	add_walls()
	return add_ball(Vector2(500, 300), {physics_material_override = Parts.surface(0.6, 0.7)})


class Probe:
	extends Node
	var ask: Callable
	var callers := {}

	func _process(_delta):
		_call_from("process")

	func _physics_process(_delta):
		_call_from("physics")

	func _input(_event):
		_call_from("input")

	func _call_from(caller: String):
		callers[caller] = true
		ask.call()

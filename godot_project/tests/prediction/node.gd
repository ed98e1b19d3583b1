extends "res://tests/prediction/stage.gd"
## What every node does, for ShotPredictor.

const THROW := Vector2(400, -300)


class Extended:
	extends ShotPredictor
	var calls := {}

	func _ready():
		calls.ready = true

	func _process(_delta):
		calls.process = true

	func _physics_process(_delta):
		calls.physics = true


func test_it_works_as_a_child_with_default_values():
	var ball := add_ball(Vector2.ZERO)
	var predictor := ShotPredictor.new()
	ball.add_child(predictor)
	ball.position = Vector2(50, 60)
	var path := predictor.predict(predictor.launch_velocity)
	check_eq(
		[path.positions[0], path.positions.size(), path.certain_ticks], [Vector2(50, 60), 121, 121]
	)
	predictor.launch()
	check_eq(ball.linear_velocity, predictor.launch_velocity)


func test_an_unusable_body_gives_a_warning_and_an_empty_path():
	var freed := add_ball(Vector2.ZERO)
	var shapeless := add_ball(Vector2.ZERO)
	shapeless.get_child(0).disabled = true
	var removed := add_ball(Vector2.ZERO)
	room.remove_child(removed)
	var cases := [
		[null, "no body"],
		[freed, "freed"],
		[shapeless, "no shape"],
		[removed, "not in the physics world"]
	]
	cases.append([add_wall(Vector2.ZERO, Vector2.ONE), "can't be shot"])
	var predictors := cases.map(func(case): return add_predictor(case[0]))
	freed.free()
	await frames(2)
	for index in cases.size():
		var path: ShotPath = predictors[index].predict(THROW)
		check(path.positions.is_empty() and path.points.is_empty() and path.certain_ticks == 0)
		check(predictors[index].solve(Vector2(100, 0), 500).is_empty())
		predictors[index].launch()
		for call in 3:
			expect_warning(cases[index][1])
	removed.free()


func test_bad_values_are_refused():
	var predictor := add_predictor(add_ball(Vector2.ZERO))
	var bad := {
		duration = 31.0,
		launch_velocity = Vector2(NAN, 0),
		point_spacing = 0.0,
		bounce = -1.0,
		mode = 3,
		width = INF
	}
	for property in bad:
		var before = predictor.get(property)
		predictor.set(property, bad[property])
		expect_error("ShotPredictor." + property)
		check_eq(predictor.get(property), before)
	check(predictor.predict(Vector2(INF, 0)).positions.is_empty())
	expect_error("ShotPredictor.predict: velocity")
	check(predictor.solve(Vector2.ONE, -1).is_empty())
	expect_error("ShotPredictor.solve: speed")


func test_extreme_values_give_a_finite_path():
	add_walls()
	for ball in [add_ball(Vector2(300, 300)), _add_character()]:
		for mode in 3:
			for velocity in [Vector2.ZERO, Vector2(1e7, -1e7), Vector2(1e-30, 0)]:
				for duration in [0.0, 30.0]:
					var path := (
						add_predictor(ball, {mode = mode, duration = duration, point_spacing = 0.1})
						. predict(velocity)
					)
					check_eq(path.positions.size(), int(duration * 60) + 1)
					check(path.positions[-1].is_finite() and path.points.size() < 25_000)


func test_a_script_may_extend_it():
	var predictor := Extended.new()
	predictor.body = _add_character()
	room.add_child(predictor)
	await ticks(0)
	var path := predictor.predict(predictor.launch_velocity)
	predictor.launch()
	await ticks(20)
	check_eq(predictor.body.position, path.positions[20])
	check_eq(predictor.calls.size(), 3)


func test_a_flight_is_held_and_resumes():
	var predictor := add_predictor(_add_character(), {launch_velocity = THROW})
	await ticks(0)
	var path := predictor.predict(THROW)
	predictor.launch()
	var holds := [
		func(on): get_tree().paused = on,
		func(on): predictor.active = not on,
		func(on): predictor.process_mode = PROCESS_MODE_DISABLED if on else PROCESS_MODE_INHERIT,
		func(on): Engine.time_scale = 0.0 if on else 1.0,
		func(on): room.call("remove_child" if on else "add_child", predictor),
	]
	for hold in holds:
		await frames(3)
		hold.call(true)
		var held: Vector2 = predictor.body.position
		await frames(5)
		check_eq(predictor.body.position, held)
		hold.call(false)
		await frames(3)
		check(predictor.body.position != held and predictor.body.position in path.positions)


# @fps 30 144
func test_a_flight_keeps_its_path_when_ticked_by_frames():
	var predictor := add_predictor(
		_add_character(),
		{launch_velocity = THROW, process_callback = ShotPredictor.PROCESS_CALLBACK_IDLE}
	)
	var path := predictor.predict(THROW)
	predictor.launch()
	await seconds(1.0)
	check_near(path.positions.find(predictor.body.position), 60, 2)


# @fps 144
# @setting physics/common/physics_interpolation=true
func test_a_flight_moves_only_in_physics_ticks():
	var predictor := add_predictor(_add_character())
	predictor.launch()
	var places := {}
	for frame in 72:
		await frames(1)
		places[Engine.get_physics_frames()] = places.get(
			Engine.get_physics_frames(), predictor.body.position
		)
		check_eq(predictor.body.position, places[Engine.get_physics_frames()])
	check(places.values()[-1] != places.values()[0])


func test_a_flight_carries_on_from_outside_changes():
	var ball := _add_character()
	var predictor := add_predictor(ball, {launch_velocity = THROW})
	predictor.launch()
	await ticks(10)
	ball.position = Vector2(-500, 0)
	predictor.gravity_scale = 0.0
	var path := predictor.predict(ball.velocity)
	predictor.body = _add_character()
	await ticks(10)
	check_eq(ball.position, path.positions[10])
	check(not predictor.is_flying, "the new body has not been launched")
	ball.free()
	await ticks(2)


func test_both_kinds_of_body_come_to_rest_once():
	add_walls()
	for ball in [
		_add_character(), add_pool_ball(Vector2(200, 100), {linear_damp = 2.0, can_sleep = false})
	]:
		var predictor := add_predictor(
			ball, {launch_velocity = THROW, friction = 0.4, duration = 10.0}
		)
		var heard := []
		predictor.launched.connect(func(velocity): heard.append(velocity))
		predictor.came_to_rest.connect(func(): heard.append(ball.position))
		var end := predictor.predict(THROW).positions[-1]
		predictor.launch()
		check(predictor.is_flying)
		await ticks(600)
		check(heard.size() == 2 and heard[0] == THROW and not predictor.is_flying)
		check_near(heard[-1], end, 1.0)
		ball.free()


func test_stop_ends_a_flight_quietly():
	for ball in [_add_character(), add_pool_ball(Vector2.ZERO)]:
		var predictor := add_predictor(ball)
		predictor.came_to_rest.connect(check.bind(false, "came_to_rest"))
		predictor.launch()
		await ticks(5)
		predictor.stop()
		var place: Vector2 = ball.position
		await ticks(60)
		check(ball.position == place and not predictor.is_flying)


func test_handlers_may_relaunch_or_free():
	var ball := _add_character()
	ball.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	var predictor := add_predictor(ball, {launch_velocity = Vector2(30, 0)})
	var rests := []
	predictor.launched.connect(predictor.predict)
	predictor.came_to_rest.connect(
		func():
			rests.append(ball.position.x)
			if rests.size() < 3:
				predictor.launch()
			else:
				ball.free()
				predictor.queue_free()
	)
	predictor.launch()
	await ticks(120)
	check(rests.size() == 3 and rests[2] > rests[1] and not is_instance_valid(predictor))


# @setting physics/2d/run_on_separate_thread=true
func test_threaded_physics_is_read_only_in_a_tick():
	var predictor := add_predictor(add_pool_ball(Vector2.ZERO))
	await frames(3)
	check(predictor.predict(THROW).positions.is_empty())
	expect_warning("separate thread")
	check_exact(await shoot(predictor.body, THROW))


func _add_character() -> CharacterBody2D:
	return put(CharacterBody2D.new(), circle(12), Vector2(500, 300))

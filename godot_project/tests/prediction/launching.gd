extends "res://tests/prediction/rig.gd"
## What scripts, parents and signals do to a launched body, in 2D and in 3D.


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_orbital_shots_from_a_frozen_ball_follow_their_line():
	for index in 40:
		is_3d = index % 2 == 1
		clear()
		add_field(true).get_child(0).shape.radius = length(9000)
		var ball = add(new_ball(at(0, -100), {freeze = true}))
		var predictor = add_predictor(ball, {duration = 4.0})
		await ticks(3)
		var shot := await fly(predictor, ball, at(rng.randf_range(250, 400), 0))
		check_followed(shot, "shot %d" % index)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_frozen_ball_follows_its_line_when_a_script_sets_it_off():
	for index in 8:
		is_3d = index % 2 == 1
		clear()
		add_field(false)
		await ticks(index & 2)
		var ball = add(new_ball(at(0, 0), {freeze = true, freeze_mode = index >> 2}))
		await ticks(3)
		var path = add_predictor(ball).predict(at(300, -300))
		ball.freeze = false
		ball.linear_velocity = at(300, -300)
		await ticks(60)
		check_near(ball.global_position, path.positions[60], length(0.2), "case %d" % index)


# @setting physics/2d/run_on_separate_thread=true
func test_threaded_physics_can_be_launched_between_ticks():
	clear()
	add_field(true, {monitoring = false})
	await ticks(2)
	var ball = add(new_ball(at(0, -100), {freeze = true}))
	var predictor = add_predictor(ball, {launch_velocity = at(300, 0)})
	await ticks(3)
	var path = predictor.predict(predictor.launch_velocity)
	await get_tree().process_frame
	predictor.launch()
	await ticks(60)
	check_near(ball.global_position, path.positions[60], 0.2)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_trigger_may_launch_a_frozen_ball():
	for dimension in 2:
		is_3d = dimension == 1
		clear()
		var ball = add(new_ball(at(0, 0), {freeze = true}))
		var predictor = add_predictor(ball, {launch_velocity = at(300, -300)})
		var path = predictor.predict(predictor.launch_velocity)
		var trigger = add(shaped("Area", round_shape(50), at(-500, 0)))
		trigger.body_entered.connect(func(_body): predictor.launch())
		add(new_ball(at(-500, -200)))
		await predictor.launched
		await get_tree().physics_frame
		await ticks(30)
		check_near(ball.global_position, path.positions[30], length(0.2))


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_grenade_stays_where_it_lands_until_it_is_taken_back():
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		add_floor()
		var player = add(shaped("CharacterBody", round_shape(20), at(0, 400)))
		on_each_tick(player, func(delta): player.move_and_collide(at(-300, 0) * delta))
		var values := {freeze = true, linear_damp = 3.0, angular_damp = 3.0}
		var grenade = (
			new_ball(at(50, -40), values)
			if index < 2
			else new_ball(at(50, -40), {}, "CharacterBody")
		)
		add(grenade, player)
		var predictor = add(new_predictor({friction = 0.5, duration = 10.0}), grenade)
		await ticks(5)
		var shot := await fly(predictor, grenade, at(300, -300))
		check_near(shot.drift, 0.0, 2.0, "case %d" % index)
		check(not predictor.is_flying, "at rest")
		var lie = grenade.global_position
		predictor.stop()
		check_near(grenade.global_position, lie, length(0.01))
		check(not grenade.top_level, "it follows the player again")


func test_a_ball_in_a_still_level_keeps_its_local_coordinates():
	clear()
	level.position = Vector2(100, 100)
	var ball = add(new_ball(at(0, 0)))
	check_followed(await fly(add_predictor(ball), ball, at(300, -300)))
	check(not ball.top_level)


# @fps 30 60 144
# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_character_that_its_own_script_moves_is_moved_once():
	var scripts := [_collide, _collide_and_bounce, _fall_and_slide]
	for index in 12:
		is_3d = index % 2 == 1
		clear()
		add_floor(100)
		var ball = add(new_ball(at(0, 0), {}, "CharacterBody"))
		var predictor = add_predictor(ball, {duration = 2.0})
		await ticks(1)
		on_each_tick(ball, scripts[index % 3].bind(ball), index >= 6 and index % 3 == 0)
		var shot := await fly(predictor, ball, at(500, -300))
		check_followed(shot, "case %d" % index)
		check(shot.path.contacts.size() > 1, "it bounces")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_leaving_the_certain_path_gives_one_warning_with_the_tick_and_cause():
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		var ball = add(new_ball(at(0, 0), {}, "RigidBody" if index < 2 else "CharacterBody"))
		var predictor = add_predictor(ball)
		var path = predictor.predict(at(500, -300))
		var left_at := []
		var blow := func(tick: int):
			if (
				left_at.is_empty()
				and ball.global_position.distance_to(path.positions[tick]) > length(2)
			):
				left_at.append(tick)
			if index < 2:
				ball.apply_central_force(at(400, 0))
			else:
				ball.velocity += at(400, 0) / 60
		await ticks(0)
		for shot in 2:
			await fly(predictor, ball, at(500, -300), blow)
		var problems := take_problems()
		check_eq(problems.size(), 1, "warnings in case %d" % index)
		for problem in problems:
			check(problem.is_warning and "at tick %d," % left_at[0] in problem.text, problem.text)
			check("applies a force" in problem.text, problem.text)


func test_the_warning_names_a_wall_that_has_gone_or_come():
	for is_new in [false, true]:
		clear()
		var wall = add(shaped("StaticBody", box_shape(50, 2000), at(9000 if is_new else 300, 0)))
		wall.name = "Gate"
		var ball = add(new_ball(at(0, 0)))
		var swap := func(tick: int):
			if tick == 5:
				wall.position = at(300 if is_new else 9000, 0)
		await fly(add_predictor(ball), ball, at(600, -300), swap)
		expect_warning(
			"added or moved after the launch" if is_new else '"Gate", which it was to hit'
		)


func test_a_teleport_a_freeze_or_slow_motion_gives_no_warning():
	var changes := [
		func(ball): ball.global_position += Vector2(0, 500),
		func(ball): ball.freeze = true,
		func(_ball): Engine.time_scale = 0.3,
	]
	for change in changes:
		clear()
		var ball = add(new_ball(at(0, 0)))
		var once := func(tick: int):
			if tick == 10:
				change.call(ball)
		check((await fly(add_predictor(ball), ball, at(600, -300), once)).drift > 50)


func _collide(delta: float, ball):
	ball.move_and_collide(ball.velocity * delta)


func _collide_and_bounce(delta: float, ball):
	var hit = ball.move_and_collide(ball.velocity * delta)
	if hit:
		ball.velocity = ball.velocity.bounce(hit.get_normal())


func _fall_and_slide(delta: float, ball):
	ball.velocity += at(0, 980) * delta
	ball.move_and_slide()

extends "res://tests/prediction/stage.gd"
## What is not modelled ends the certain part of a path, and no sooner than it has to.


class Steered:
	extends RigidBody2D

	func _integrate_forces(state):
		state.linear_velocity = state.linear_velocity.rotated(0.02)


func test_ray_ccd_ends_it_at_the_wall():
	add_wall(Vector2(600, 0), Vector2(10, 400))
	var ball := add_pool_ball(Vector2.ZERO, {continuous_cd = RigidBody2D.CCD_MODE_CAST_RAY})
	_check_ends_between(await shoot(ball, Vector2(1400, 9)), 24, 32, ShotPath.DOUBT_CCD)


func test_a_moving_platform_ends_it_before_they_can_meet():
	var platform = put(AnimatableBody2D.new(), box(Vector2(20, 200)), Vector2(600, -200))
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(
		platform, "position:y", 200, 3
	)
	await ticks(3)
	var shot: Shot = await shoot(add_pool_ball(Vector2.ZERO), Vector2(700, 0))
	_check_ends_between(shot, 30, 75, ShotPath.DOUBT_MOVING)
	check_eq(shot.path.doubt_collider, platform)


func test_what_moves_ends_it_for_either_kind_of_ball():
	for type in ["StaticBody2D", "AnimatableBody2D"]:
		for is_character in [false, true]:
			clear()
			var ball = _floating_character() if is_character else add_pool_ball(Vector2.ZERO)
			var predictor := add_predictor(ball, {deceleration = 0.0, linear_damp = 0.6})
			var gate = put(ClassDB.instantiate(type), box(Vector2(20, 200)), Vector2(600, -200))
			gate.create_tween().tween_property(gate, "position:y", 200, 3)
			await frames(5)
			var certain := predictor.predict(Vector2(700, 0)).certain_ticks
			check(certain in range(30, 70), "%s, %s: %d ticks" % [type, ball, certain])


func test_a_static_body_is_doubted_only_while_it_is_on_the_move():
	var wall := add_wall(Vector2(300, 0), Vector2(20, 400))
	var predictor := add_predictor(add_pool_ball(Vector2.ZERO))
	var is_certain := func(): return predictor.predict(Vector2(613, 0)).certain_ticks == 121
	await frames(3)
	wall.position.x += 50
	await frames(3)
	check(is_certain.call(), "put somewhere else")
	for turn in 3:
		wall.rotation += 0.01
		await frames(1)
	check(not is_certain.call(), "turning")
	await seconds(1.1)
	check(is_certain.call(), "still again")


func test_a_falling_crate_ends_it_for_a_character_even_from_afar():
	for index in 100:
		add_wall(Vector2(index * 50, 9000), Vector2(20, 20))
	var ball = put(CharacterBody2D.new(), circle(16), Vector2.ZERO)
	var predictor := add_predictor(ball)
	check_eq(predictor.predict(Vector2(500, -600)).certain_ticks, 121)
	put(RigidBody2D.new(), box(Vector2(40, 40)), Vector2(500, -700))
	await ticks(3)
	# They would meet at about tick 64.
	var certain := predictor.predict(Vector2(500, -600)).certain_ticks
	check(certain in range(40, 65), "%d ticks" % certain)


func test_a_crate_ends_it_at_the_hit():
	var crate = put(
		RigidBody2D.new(), box(Vector2(40, 40)), Vector2(300, 15), {gravity_scale = 0.0}
	)
	var shot: Shot = await shoot(add_pool_ball(Vector2.ZERO), Vector2(700, 0), {}, [crate])
	check_eq(shot.path.certain_ticks, shot.path.contacts[0].tick)
	check_near(shot.certain_error(), 0.0, 0.05)


func test_a_stretched_circle_ends_it_before_the_hit():
	put(StaticBody2D.new(), circle(30), Vector2(300, 20), {scale = Vector2(1, 3)})
	var shot: Shot = await shoot(add_pool_ball(Vector2.ZERO), Vector2(700, 0))
	_check_ends_between(shot, 15, 26, ShotPath.DOUBT_SHAPE)


func test_custom_integration_and_joints_leave_nothing_certain():
	var jointed := add_ball(Vector2(0, 400))
	var joint := PinJoint2D.new()
	joint.node_a = jointed.get_path()
	joint.node_b = add_wall(Vector2(0, 300), Vector2(10, 10)).get_path()
	room.add_child(joint)
	var custom := add_ball(Vector2.ZERO, {custom_integrator = true})
	for ball in [jointed, custom, put(Steered.new(), circle(16), Vector2(0, -400))]:
		var path := add_predictor(ball).predict(Vector2(500, 0))
		check_eq([path.certain_ticks, path.positions.size()], [1, 121])
		var reason := ShotPath.DOUBT_JOINT if ball == jointed else ShotPath.DOUBT_SCRIPT
		check_eq([path.doubt_reason, path.doubt_collider], [reason, ball])
		path = add_predictor(ball, {trust_scripts = true}).predict(Vector2(500, 0))
		check_eq(path.certain_ticks > 1, ball != jointed, "with scripts trusted")


func test_a_tight_rack_hangs_on_contact_order():
	add_walls()
	var balls := []
	for column in 5:
		for place in column + 1:
			balls.append(
				add_pool_ball(
					Vector2(600 + column * 16 * sqrt(3), 300 + (place - column / 2.0) * 32)
				)
			)
	var cue := add_pool_ball(Vector2(200, 300))
	await ticks(40)
	var shot: Shot = await shoot(cue, Vector2(1300, 11), {}, balls)
	check(shot.path.certain_ticks in range(shot.path.contacts[0].tick, 61))
	check_near(shot.certain_error(), 0.0, 1.0)


func test_a_teleport_out_of_an_area_is_not_confidently_wrong():
	put(
		Area2D.new(),
		circle(100),
		Vector2(0, 500),
		{linear_damp_space_override = Area2D.SPACE_OVERRIDE_REPLACE, linear_damp = 9.0}
	)
	var ball := add_pool_ball(Vector2(0, 500))
	await ticks(5)
	ball.global_position -= Vector2(0, 500)
	var shot: Shot = await shoot(ball, Vector2(900, 0))
	check_near(shot.certain_error(), 0.0, 1.0)


func _floating_character() -> CharacterBody2D:
	var floating := {motion_mode = CharacterBody2D.MOTION_MODE_FLOATING}
	return put(CharacterBody2D.new(), circle(16), Vector2.ZERO, floating)


func _check_ends_between(shot: Shot, first: int, last: int, reason: int):
	check_eq(shot.path.doubt_reason, reason, "the reason")
	var end := shot.path.certain_ticks
	check(end >= first and end <= last, "certain for %d ticks" % end)
	check_near(shot.certain_error(), 0.0, 1.0, "within them")
	check(shot.error() > 1.0, "the doubt was needless")

extends "res://tests/prediction/stage.gd"
## What is not modelled ends the certain part of a path, and no sooner than it has to.


class Steered:
	extends RigidBody2D

	func _integrate_forces(state):
		state.linear_velocity = state.linear_velocity.rotated(0.02)


func test_ray_ccd_ends_it_at_the_wall():
	add_wall(Vector2(600, 0), Vector2(10, 400))
	var ball := add_pool_ball(Vector2.ZERO, {continuous_cd = RigidBody2D.CCD_MODE_CAST_RAY})
	_check_ends_between(await shoot(ball, Vector2(1400, 9)), 24, 32)


func test_a_moving_platform_ends_it_before_they_can_meet():
	var platform = put(AnimatableBody2D.new(), box(Vector2(20, 200)), Vector2(600, -200))
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(
		platform, "position:y", 200, 3
	)
	await ticks(3)
	_check_ends_between(await shoot(add_pool_ball(Vector2.ZERO), Vector2(700, 0)), 30, 75)


func test_a_crate_ends_it_at_the_hit():
	var crate = put(
		RigidBody2D.new(), box(Vector2(40, 40)), Vector2(300, 15), {gravity_scale = 0.0}
	)
	var shot: Shot = await shoot(add_pool_ball(Vector2.ZERO), Vector2(700, 0), {}, [crate])
	check_eq(shot.path.certain_ticks, shot.path.contacts[0].tick)
	check_near(shot.certain_error(), 0.0, 0.05)


func test_a_stretched_circle_ends_it_before_the_hit():
	put(StaticBody2D.new(), circle(30), Vector2(300, 20), {scale = Vector2(1, 3)})
	_check_ends_between(await shoot(add_pool_ball(Vector2.ZERO), Vector2(700, 0)), 15, 26)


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
	_check_ends_between(shot, shot.path.contacts[0].tick, 60)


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


func _check_ends_between(shot: Shot, first: int, last: int):
	var end := shot.path.certain_ticks
	check(end >= first and end <= last, "certain for %d ticks" % end)
	check_near(shot.certain_error(), 0.0, 1.0, "within them")
	check(shot.error() > 1.0, "the doubt was needless")

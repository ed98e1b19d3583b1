extends "res://tests/boat/stage.gd"


func push_stick(x: float) -> void:
	var event := InputEventJoypadMotion.new()
	event.axis = JOY_AXIS_LEFT_X
	event.axis_value = x
	Input.parse_input_event(event)


# @tick_rate 30 60 144 240
func test_follows_the_tutorial_path():
	var node := await boat()
	var legs := [
		[Vector2.RIGHT, Vector2(573.6, 0), 573.6],
		[Vector2.DOWN, Vector2(816.4, 507.2), 1135.0],
		[Vector2(-1, -1), Vector2(510.7, 519.2), 1440.0]
	]
	for leg in legs:
		node.steer_input = leg[0]
		await seconds(1.5)
		check_near(node.position, leg[1], leg[2] * 0.01)


func test_keys_steer_and_diagonals_are_no_faster():
	var node := await boat()
	Input.action_press("ui_right")
	Input.action_press("ui_down")
	await seconds(3)
	check_near(node.velocity, Vector2.ONE.normalized() * 500, 0.1)
	node.player_controlled = false
	await seconds(1)
	check_eq(node.velocity, Vector2.ZERO, "keys are ignored")


func test_half_a_stick_is_half_the_speed():
	var node := await boat()
	push_stick(0.5)
	await seconds(3)
	check_near(node.velocity, Vector2(250, 0), 0.1)
	push_stick(0.1)
	await seconds(1)
	check_eq(node.velocity, Vector2.ZERO, "a resting stick")


func test_coasts_smoothly_to_rest():
	var node := await boat({steer_input = Vector2.RIGHT})
	await seconds(2)
	node.steer_input = Vector2.ZERO
	for i in 20:
		var before := node.velocity.x
		await ticks()
		check(before - node.velocity.x <= 2000.0 / 60 + 0.01, "no sudden stop")
	check_eq(node.velocity, Vector2.ZERO)


func test_slides_along_a_shore():
	var shore := Parts.wall(self, Rect2(30, -5000, 50, 10000))
	var node := await boat({steer_input = Vector2(1, 0.2)})
	var touched := []
	node.collided.connect(func(collision): touched.append(collision.get_collider()))
	await seconds(3)
	check_near(node.position.x, 20.0, 0.2)
	check(node.position.y > 150, "slid only to %s" % node.position.y)
	check(shore in touched)


func test_turns_by_the_short_way_and_never_flips():
	var node := await boat({rotation = deg_to_rad(179)})
	node.steer_input = Vector2.from_angle(deg_to_rad(-179))
	await ticks(2)
	check_near(angle_difference(node.rotation, deg_to_rad(181)), 0.0)
	await seconds(1)
	node.steer_input = -node.steer_input
	for i in 120:
		var before := node.rotation
		await ticks()
		check(absf(angle_difference(before, node.rotation)) < 0.25, "turned too far in a tick")
	check_near(angle_difference(node.rotation, deg_to_rad(1)), 0.0, 0.01)


func test_art_faces_forward_under_a_turned_and_scaled_parent():
	var parent: Node2D = Parts.make("Node2D", {rotation = 1.0, scale = Vector2(2, -2)})
	add_child(parent)
	var node := await boat({forward_angle = PI, steer_input = Vector2.RIGHT}, parent)
	await seconds(1.5)
	check_near(node.global_position, Vector2(573.6, 0), 0.2)
	check_near(node.global_transform.basis_xform(Vector2.LEFT).normalized(), Vector2.RIGHT)


func test_a_velocity_set_from_outside_knocks_it_back():
	var node := await boat()
	node.velocity = Vector2(0, 400)
	await seconds(1)
	check_near(node.position, Vector2(0, 37), 4.0)


func test_a_missing_action_is_one_error():
	var node := await boat({action_left = &"nope", steer_input = Vector2.RIGHT})
	await ticks(10)
	expect_error('no input action "nope"')
	check(node.position.x > 0, "code still steers it")

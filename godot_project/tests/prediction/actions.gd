extends "res://tests/prediction/rig.gd"
## Aiming by keys and by a stick, in 2D and 3D.


func test_keys_turn_and_power_the_shot_and_launch_it():
	for index in 2:
		var predictor = _build(index == 1, ShotPredictor.AIM_KEYS)
		predictor.launch_velocity = at(0, -300)
		predictor.max_speed = length(600)
		var releases := []
		predictor.aim_released.connect(releases.append)
		await _hold("ui_right", 30)
		var turned := Vector2(0, -300).rotated(0.5)
		check_near(predictor.launch_velocity, at(turned.x, turned.y), length(0.1), "to the right")
		await _hold("ui_down", 90)
		check_eq(predictor.launch_velocity.length(), 0.0, "no speed")
		await _hold("ui_up", 200)
		check_near(predictor.launch_velocity, at(turned.x, turned.y) * 2, length(0.1), "the most")
		check(predictor.get_drawn_path().positions.size() > 1, "the line shows")
		for press in 2:
			await _hold("ui_accept", 3)
		check_eq(releases, [predictor.launch_velocity], "one shot, as the body is in flight")
		check(predictor.is_flying)


func test_a_stick_points_the_shot():
	for index in 2:
		var predictor = _build(index == 1, ShotPredictor.AIM_STICK)
		Input.action_press("ui_left")
		Input.action_press("ui_up")
		await ticks(2)
		var full = at(-1, -1).normalized() * predictor.max_speed
		check_near(predictor.launch_velocity, full, length(0.1))
		Input.action_release("ui_up")
		Input.action_press("ui_left", 0.75)
		await ticks(2)
		check_near(predictor.launch_velocity.normalized(), at(-1, 0).normalized())
		check_near(predictor.launch_velocity.length() / predictor.max_speed, 0.6, 0.15)
		Input.action_release("ui_left")
		await _hold("ui_accept", 3)
		check(not predictor.is_flying, "a stick at rest shoots nothing")


func test_keys_turn_a_putt_along_the_ground():
	var predictor = _build(true, ShotPredictor.AIM_KEYS)
	predictor.drag_plane = ShotPredictor3D.DRAG_GROUND
	predictor.launch_velocity = Vector3(0, 3, -4)
	await _hold("ui_right", 30)
	check_near(predictor.launch_velocity, Vector3(0, 3, -4).rotated(Vector3.UP, -0.5))


func test_an_unknown_action_warns_once():
	_build(false, ShotPredictor.AIM_KEYS).action_left = &"port"
	expect_warning('no action "port"')
	await ticks(5)


func _build(in_3d: bool, how: int):
	is_3d = in_3d
	clear()
	var predictor = add_predictor(add(new_ball(at(0, 0), {freeze = true})), {action_aim = how})
	if is_3d:
		add(Camera3D.new()).position = Vector3(0, 0, 10)
		predictor.drag_plane = ShotPredictor3D.DRAG_VIEW
	return predictor


func _hold(action: String, count: int):
	await ticks(0)
	await frames(0)
	Input.action_press(action)
	await frames(count)
	Input.action_release(action)
	await frames(1)

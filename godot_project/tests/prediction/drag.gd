extends "res://tests/prediction/stage.gd"
## Aiming with the mouse and by touch.

var ball: RigidBody2D
var predictor: ShotPredictor
var heard := []


class WithOwnInput:
	extends ShotPredictor
	var events := 0

	func _input(_event):
		events += 1

	func _unhandled_input(_event):
		events += 1


func test_a_mouse_drag_pulls_back_and_launches():
	await _set_up()
	_button(Vector2(300, 300), true)
	_move(Vector2(250, 320))
	check(predictor.is_aiming)
	check_near(predictor.launch_velocity, Vector2(200, -80))
	_button(Vector2(200, 300), false)
	check_eq(heard, ["aim_started", "launched"])
	check_near(ball.linear_velocity, Vector2(400, 0))
	check(not predictor.is_aiming and predictor.is_flying)


func test_a_touch_launches_once_and_ignores_a_second_finger():
	await _set_up()
	_touch(0, Vector2(300, 300), true)
	_touch(1, Vector2(50, 50), true)
	_touch(1, Vector2(90, 50), false)
	var drag := InputEventScreenDrag.new()
	drag.position = Vector2(300, 350)
	_send(drag)
	check_near(predictor.launch_velocity, Vector2(0, -200), 0.01)
	_touch(0, Vector2(900, 300), false)
	check_eq(heard, ["aim_started", "launched"])
	check_near(ball.linear_velocity, Vector2(-predictor.max_speed, 0), 0.01)


func test_it_is_right_under_a_turned_zoomed_and_moving_camera():
	var camera := Camera2D.new()
	camera.zoom = Vector2(2, 2)
	camera.ignore_rotation = false
	camera.rotation = PI / 2
	add_child(camera)
	await _set_up()
	predictor.drag_radius = 30
	_button(Vector2(5, 5), true)
	check(not predictor.is_aiming, "too far from the ball")
	var on_ball := ball.get_global_transform_with_canvas().origin + Vector2(50, 0)
	_button(on_ball, true)
	camera.position = Vector2(400, 90)
	await frames(2)
	_button(on_ball - Vector2(100, 0), false)
	check_near(ball.linear_velocity, Vector2(0, 200), 0.01)


func test_a_drag_can_be_called_off():
	await _set_up()
	for call_off in [
		func(): _button(Vector2(200, 300), true, MOUSE_BUTTON_RIGHT),
		func(): _button(Vector2(301, 300), false),
		func(): predictor.drag_to_aim = false,
		func(): predictor.active = false,
		func(): get_tree().paused = true,
	]:
		heard.clear()
		_button(Vector2(300, 300), true)
		_move(Vector2(200, 300))
		call_off.call()
		await frames(1)
		get_tree().paused = false
		predictor.drag_to_aim = true
		predictor.active = true
		_button(Vector2(200, 300), false)
		check_eq(heard, ["aim_started", "aim_canceled"])
		check(not predictor.is_aiming)


func test_a_control_keeps_its_press_but_not_a_release():
	await _set_up()
	var panel := Panel.new()
	panel.size = Vector2(100, 100)
	add_child(panel)
	_button(Vector2(50, 50), true)
	_button(Vector2(300, 50), false)
	check_eq(heard, [])
	_button(Vector2(300, 50), true)
	_button(Vector2(50, 50), false)
	check_eq(heard, ["aim_started", "launched"])


func test_a_script_may_have_its_own_input_callbacks():
	await _set_up(WithOwnInput.new())
	predictor.launch_on_release = false
	predictor.aim_released.connect(func(_velocity): heard.append("aim_released"))
	_button(Vector2(300, 300), true)
	_button(Vector2(200, 300), false)
	check_eq(heard, ["aim_started", "aim_released"])
	check(predictor.events > 0 and ball.linear_velocity == Vector2.ZERO)


func test_a_handler_may_remove_the_predictor_or_free_the_ball():
	for signal_name in ["aim_started", "aim_changed", "aim_released", "launched"]:
		await _set_up()
		var wreck := func(_velocity = null):
			ball.free()
			room.remove_child(predictor)
			predictor.queue_free()
		predictor.connect(signal_name, wreck, CONNECT_ONE_SHOT)
		_button(Vector2(300, 300), true)
		_button(Vector2(200, 300), false)
		await frames(2)
		check(not is_instance_valid(predictor), signal_name)


func _set_up(node := ShotPredictor.new()):
	ball = add_pool_ball(Vector2.ZERO)
	predictor = node
	predictor.body = ball
	predictor.drag_to_aim = true
	room.add_child(predictor)
	for signal_name in ["aim_started", "aim_canceled", "launched"]:
		predictor.connect(signal_name, func(_velocity = null): heard.append(signal_name))
	await frames(2)


## Sends an event whose position is in the viewport's pixels, as the window would.
func _send(event: InputEvent):
	Input.parse_input_event(event.xformed_by(get_viewport().get_final_transform()))
	Input.flush_buffered_events()


func _button(at: Vector2, pressed: bool, index := MOUSE_BUTTON_LEFT):
	var event := InputEventMouseButton.new()
	event.position = at
	event.pressed = pressed
	event.button_index = index
	_send(event)


func _move(to: Vector2):
	var event := InputEventMouseMotion.new()
	event.position = to
	_send(event)


func _touch(index: int, at: Vector2, pressed: bool):
	var event := InputEventScreenTouch.new()
	event.index = index
	event.position = at
	event.pressed = pressed
	_send(event)

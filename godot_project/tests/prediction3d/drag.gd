extends "res://tests/prediction3d/stage.gd"
## Aiming by drag, under any camera.

var ball: RigidBody3D
var predictor: ShotPredictor3D
var camera := Camera3D.new()


func _set_up(eye: Vector3) -> void:
	ball = add_ball(Vector3(1, 0, 2))
	ball.freeze = true
	predictor = add_predictor(ball)
	predictor.drag_to_aim = true
	predictor.launch_on_release = false
	add_child(camera)
	camera.look_at_from_position(eye, Vector3.ZERO)
	await frames(2)


func _press(at: Vector2, is_down: bool) -> void:
	var touch := InputEventScreenTouch.new()
	touch.position = at
	touch.pressed = is_down
	get_viewport().push_input(touch, true)


func _drag(by: Vector2) -> Vector3:
	_press(Vector2(600, 300), true)
	_press(Vector2(600, 300) + by, false)
	return predictor.launch_velocity


func test_the_shot_points_away_from_the_drag_on_screen():
	await _set_up(Vector3.ONE)
	for view in 40:
		camera.projection = view % 2 as Camera3D.ProjectionType
		camera.size = 12
		camera.look_at_from_position(heading(3, 9) + Vector3.UP * between(6, 12), scatter(1))
		camera.rotate_object_local(Vector3.BACK, between(0, TAU))
		var pull := Vector2.from_angle(between(0, TAU)) * 60
		var velocity := _drag(pull)
		var start := camera.unproject_position(ball.position)
		var ahead := camera.unproject_position(ball.position + velocity * 0.1)
		check_near(start.direction_to(ahead), -pull.normalized())
		check_near(velocity.y, 0.0)


func test_a_level_camera_aims_ahead_or_across_the_view():
	await _set_up(Vector3(0, 0, 9))
	ball.position = Vector3.ZERO
	check_near(_drag(Vector2(0, 50)).normalized(), Vector3.FORWARD)
	predictor.loft = PI / 4
	check_near(_drag(Vector2(50, 0)).normalized(), Vector3(-1, 1, 0).normalized())
	predictor.drag_plane = ShotPredictor3D.DRAG_VIEW
	check_near(_drag(Vector2(-30, 40)).normalized(), Vector3(0.6, 0.8, 0))
	check_near(_drag(Vector2(600, 0)).length(), predictor.max_speed)


func test_the_line_shows_during_a_drag_and_letting_go_launches():
	await _set_up(Vector3(0, 8, 8))
	predictor.launch_on_release = true
	predictor.drag_radius = 0.5
	_press(Vector2(5, 5), true)
	check(not predictor.is_aiming, "too far from the ball")
	check_eq(cylinders(predictor), [])
	var pull := InputEventScreenDrag.new()
	_press(camera.unproject_position(ball.position), true)
	pull.position = camera.unproject_position(ball.position + Vector3.LEFT)
	get_viewport().push_input(pull, true)
	await frames(1)
	check(not cylinders(predictor).is_empty())
	_press(pull.position, false)
	check_near(ball.linear_velocity, Vector3.RIGHT * predictor.drag_power)

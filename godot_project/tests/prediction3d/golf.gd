extends "res://tests/prediction3d/stage.gd"
## The 3D golf level, as a player meets it.

var level: Node = load("res://game/golf3d/golf3d.tscn").instantiate()
var predictor: ShotPredictor3D = level.get_node("ShotPredictor3D")


func _wait_for_turn() -> void:
	await frames(2)
	while level.is_playing() and not level.is_aiming:
		await frames(1)


func _open() -> void:
	add_child(level)
	await seconds(1)


func test_the_ball_follows_the_line_on_the_course():
	await _open()
	check(predictor.drag_to_aim)
	for shot in 40:
		var ball := predictor.body
		ball.position = Vector3(-5, 0.19, between(-1, 3))
		var own := add_predictor(ball)
		own.duration = 4
		own.stop()
		await ticks(40)
		await shoot(own, heading(3, predictor.max_speed))
		own.free()
	report("golf course", 0.8)


func test_a_ball_in_the_sea_comes_back_and_costs_a_stroke():
	await _open()
	var lie := predictor.body.position
	for shot in 3:
		check(level.is_playing())
		predictor.launch_velocity = Vector3(0, 8, 6)
		predictor.launch()
		check(not predictor.drag_to_aim)
		await _wait_for_turn()
		check_near(predictor.body.position, lie, 0.02)
	check_eq(level.state, Level.State.LOST)
	check(not predictor.drag_to_aim)

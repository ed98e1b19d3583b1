@tool
extends "res://tests/scenario.gd"
## ShotPredictor in the editor.

const Parts = preload("res://tests/parts.gd")


# @editor
func test_it_follows_the_scene_and_changes_nothing():
	var ball := RigidBody2D.new()
	ball.add_child(Parts.circle(16))
	add_child(ball)
	var wall := Parts.wall(self, Rect2(300, -1000, 50, 2000))
	var predictor := ShotPredictor.new()
	predictor.drag_to_aim = true
	ball.add_child(predictor)
	var draws := []
	predictor.draw.connect(func(): draws.append(true))
	await frames(5)
	draws.clear()
	await frames(5)
	check_eq(draws.size(), 0, "redraws of a still scene")
	wall.position.x += 50
	await frames(5)
	check_eq(draws.size(), 1, "redraws after a wall has moved")
	check_near(predictor.predict(predictor.launch_velocity).contacts[0].position.x, 350.0)
	predictor.launch()
	await frames(5)
	check_eq([ball.position, ball.linear_velocity], [Vector2.ZERO, Vector2.ZERO])
	check_eq(predictor.get_child_count(true), 0, "hidden children")

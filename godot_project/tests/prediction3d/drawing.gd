@tool
extends "res://tests/prediction3d/stage.gd"
## The three modes, and the cylinders that show them.


func test_cylinders_are_evenly_spaced_along_the_path_wherever_the_node_is():
	var ball := add_character()
	var predictor := add_predictor(ball)
	predictor.transform = Transform3D(Basis(Vector3.UP, 1).scaled(Vector3(2, 3, 4)), Vector3.ONE)
	await frames(1)
	var points := predictor.predict(predictor.launch_velocity).points
	var drawn := cylinders(predictor)
	check_eq(drawn.size(), points.size() - 1)
	for index in drawn.size() - 1:
		var pose: Transform3D = drawn[index].pose
		check_near(pose * Vector3(0, -0.5, 0), points[index])
		check_near(points[index].distance_to(points[index + 1]), predictor.point_spacing)
		check_near(pose.basis.x.length() * 2, predictor.width)
	predictor.style = ShotPredictor3D.STYLE_LINE
	await frames(1)
	check_near(cylinders(predictor)[5].pose * Vector3(0, 0.5, 0), points[6])
	predictor.launch()
	await frames(1)
	check_eq(cylinders(predictor), [], "hidden in flight")


func test_the_cylinders_take_the_predictors_material():
	var predictor := add_predictor(add_character())
	for material in [StandardMaterial3D.new(), null]:
		predictor.material = material
		await frames(2)
		check_eq(predictor.get_child(0, true).material_override, material)


func test_the_line_fades_out_where_certainty_ends():
	add(AnimatableBody3D.new(), box(Vector3(40, 1, 40)), Vector3.DOWN)
	var ball := add_ball()
	ball.freeze = true
	var predictor := add_predictor(ball)
	predictor.duration = 5
	await frames(2)
	var path := predictor.predict(predictor.launch_velocity)
	var opacities := cylinders(predictor).map(func(cylinder): return cylinder.opacity)
	var first_faded := opacities.find_custom(func(opacity): return opacity < 1)
	check_near(path.points[first_faded], path.positions[path.certain_ticks - 1], 0.3)
	check_near(
		(opacities.size() - first_faded) * predictor.point_spacing, predictor.fade_length, 0.5
	)
	check(opacities[-1] < 0.2)


func test_line_mode_goes_straight_through_everything():
	add_floor()
	var predictor := add_predictor(add_ball())
	predictor.mode = ShotPredictor3D.MODE_LINE
	var path := predictor.predict(Vector3(1, -2, 0))
	check_near(path.positions[-1], Vector3(2, -3, 0))
	check_eq(path.contacts, [])


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_geometric_mode_banks_and_finds_the_ghost_ball():
	add_floor()
	var wall: Node3D = add_walls(3.25)[0]
	var other := add_ball(Vector3(1, 0.25, 0.3))
	var predictor := add_predictor(add_ball(Vector3(2, 0.25, 0)))
	predictor.mode = ShotPredictor3D.MODE_GEOMETRIC
	var path := predictor.predict(Vector3(4, 0, 0))
	check_eq(path.contacts.map(func(contact): return contact.collider), [wall, other])
	check_near(path.contacts[0].body_position, Vector3(3, 0.25, 0))
	check_near(path.contacts[1].body_position, Vector3(1.4, 0.25, 0))
	var departure := Vector3(-0.8, 0, 0.6) * 0.8 * predictor.departure_length
	check_near(path.get_positions_of(other)[-1], other.position + departure)


# @editor
func test_the_editor_shows_the_arc_and_saves_nothing_of_it():
	var ground := add_floor()
	var ball := add_ball()
	var predictor := ShotPredictor3D.new()
	predictor.drag_to_aim = true
	ball.add_child(predictor)
	predictor.owner = ball
	await frames(3)
	var lowest := func(): return cylinders(predictor).map(func(c): return c.pose.origin.y).min()
	check_near(lowest.call(), 0.2, 0.1)
	ground.position.y -= 1
	await frames(3)
	check_near(lowest.call(), -0.8, 0.15, "it follows the scene")
	predictor.launch()
	check_eq([ball.position, ball.linear_velocity], [Vector3.UP, Vector3.ZERO])
	var scene := PackedScene.new()
	scene.pack(ball)
	check_eq(scene.get_state().get_node_count(), 2)
	check_eq(scene.get_state().get_node_property_count(1), 1, "only drag_to_aim is saved")
	var copy := predictor.duplicate()
	check_eq(copy.get_child_count(true), 0)
	copy.free()

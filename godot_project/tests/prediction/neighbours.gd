extends "res://tests/prediction/rig.gd"
## What else is in an ordinary level when a shot is fired, in 2D and in 3D.


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_certainty_ends_at_a_hit_on_a_character_that_stands():
	for dimension in 2:
		is_3d = dimension == 1
		clear()
		add_floor()
		var guard = add(shaped("CharacterBody", box_shape(60, 200), at(400, 399)))
		var stand := func(delta):
			guard.velocity += at(0, 980) * delta
			guard.move_and_slide()
		on_each_tick(guard, stand)
		await ticks(20)
		var ball = add(new_ball(at(0, 400), {physics_material_override = Parts.surface(0.5, 0.5)}))
		var shot := await fly(add_predictor(ball), ball, at(900, -200))
		check_eq(shot.path.contacts[0].collider, guard)
		check_eq(shot.path.certain_ticks, shot.path.contacts[0].tick)
		check_near(shot.error, 0.0, 0.2)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_the_first_predictor_of_a_game_knows_what_was_moving_before_it():
	for dimension in 2:
		is_3d = dimension == 1
		clear()
		var gate = add(shaped("StaticBody", box_shape(100, 1000), at(700, -3000)))
		gate.create_tween().tween_property(gate, "position", at(700, 3000), 3.0)
		await ticks(12)
		var ball = add(new_ball(at(0, 0)))
		var shot := await fly(add_predictor(ball, {duration = 2.0}), ball, at(600, -600))
		check_near(shot.error, 0.0, 0.2)
		check(shot.drift > 10 and shot.path.certain_ticks > 20, "they meet, later")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_second_shell_from_the_same_place_in_the_same_tick_is_not_confidently_wrong():
	for index in 24:
		is_3d = index % 2 == 1
		clear()
		add_floor()
		add_crowd(index >> 3)
		if index & 4:
			add_crowd()
		await ticks(2)
		var velocities := [at(800, -300), at(800, -300) if index & 2 else at(300, -800)]
		var first = add(new_ball(at(0, 0)))
		var predictor = add_predictor(first, {launch_velocity = velocities[0]})
		predictor.launch()
		var second = add(new_ball(at(0, 0)))
		var shot := await fly(add_predictor(second), second, velocities[1])
		check_near(shot.error, 0.0, 1.0, "case %d, %d ticks" % [index, shot.path.certain_ticks])
		# The first was predicted before the second was there, and may say so.
		take_problems()


func test_a_convex_polygon_of_many_corners_is_hit_where_it_stands():
	var corners := PackedVector2Array()
	for index in 1000:
		corners.append(Vector2.from_angle(index * TAU / 1000) * 300)
	for index in 4:
		clear()
		if index & 1:
			add_crowd()
		var shape := ConvexPolygonShape2D.new()
		shape.points = corners.slice(0, 3) if index & 2 else corners
		var dome = add(shaped("StaticBody", shape, at(500, 0)))
		shape.points = corners
		var ball = add(new_ball(at(0, 0), {physics_material_override = Parts.surface(0.5, 0.5)}))
		await ticks(0)
		var guide = add_predictor(ball, {mode = ShotPredictor.MODE_GEOMETRIC})
		for turn in 2:
			check_near(guide.predict(at(600, 0)).contacts[0].body_position, at(180, 0), 0.01)
		dome.collision_layer = 2
		check(guide.predict(at(600, 0)).contacts.is_empty(), "off the mask")
		dome.collision_layer = 1
		guide.free()
		var shot := await fly(add_predictor(ball, {duration = 0.5}), ball, at(700, -300))
		check_eq(shot.path.contacts[0].collider, dome)
		check_followed(shot, "case %d" % index)

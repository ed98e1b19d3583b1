extends "res://tests/prediction/rig.gd"
## The areas on a path, in 2D and 3D: their pull on characters, their list, and stopping at them.


func test_a_character_feels_areas_and_solve_allows_for_them():
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		var ball = add(new_ball(at(-500, 0), {motion_mode = int(index >= 2)}, "CharacterBody"))
		var predictor = add_predictor(ball, {deceleration = length(20)})
		await ticks(2)
		var calm = predictor.predict(at(900, -300)).positions[-1]
		add_field(index < 2)
		await ticks(2)
		var shots = predictor.solve(at(100, 50), length(1200))
		if check(shots.size() > 0, "case %d has a shot" % index):
			predictor.point_spacing = length(0.5)
			var gaps := Array(predictor.predict(shots[0]).points).map(at(100, 50).distance_to)
			check_near(gaps.min(), 0.0, length(1), "solved")
		var shot := await fly(predictor, ball, at(900, -300))
		check(shot.path.positions[-1].distance_to(calm) > length(50), "the area bends it")
		check_near(shot.drift, 0.0, 0.01, "case %d" % index)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_the_list_is_what_the_engine_reports():
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		var ball = new_ball(at(0, 0), {freeze = true})
		if index >= 2:
			ball.free()
			var capsule = make("CapsuleShape", {radius = length(10), height = length(120)})
			ball = shaped("CharacterBody", capsule, at(0, 0))
		add(ball)
		add(shaped("Area", round_shape(30), at(0, 0)), ball)
		var entered := []
		for place in [at(150, -130), at(400, -150), at(600, -300), at(-45, 0), at(600, -30)]:
			var area = add(shaped("Area", box_shape(40, 40), place, {collision_layer = index % 3}))
			area.body_entered.connect(
				func(_body): entered.append([area, Engine.get_physics_frames()])
			)
		var predictor = add_predictor(ball)
		await ticks(3)
		var start := Engine.get_physics_frames()
		var shot := await fly(predictor, ball, at(700, -550))
		await ticks(3)
		var listed: Array = shot.path.areas
		check(listed.size() >= 2, "case %d enters some" % index)
		check_eq(
			listed.map(func(entry): return entry.area), entered.map(func(seen): return seen[0])
		)
		for order in mini(listed.size(), entered.size()):
			check_eq(listed[order].body, ball)
			# The engine tells of it a tick or two later.
			check_near(entered[order][1] - start - listed[order].tick, 1, 1.1, "case %d" % index)


func test_stop_at_areas_ends_the_way_of_each_body():
	for index in 2:
		is_3d = index == 1
		clear()
		var cloth := {gravity_scale = 0.0, physics_material_override = Parts.surface(0, 0.5)}
		var cue = add(new_ball(at(0, 0), cloth))
		var ball = add(new_ball(at(100, 20), cloth))
		var pocket = add(shaped("Area", box_shape(60, 900), at(300, 0), {collision_layer = 4}))
		add(shaped("Area", box_shape(20, 900), at(200, 0), {collision_layer = 2}))
		var predictor = add_predictor(cue, {stop_at_areas = 4})
		await ticks(2)
		var path = predictor.predict(at(600, 0))
		var last: Dictionary = path.areas.filter(func(entry): return entry.body == ball)[-1]
		var way = path.get_positions_of(ball)
		check_eq([last.area, way[-1]], [pocket, way[last.tick]])
		check_near(way[-1].x, length(255), length(6), "at the pocket's edge")
		check(path.positions[-1] != path.positions[-2], "the cue ball goes on")
		path = predictor.predict(at(600, -300))
		check_near(path.positions[-1].x, length(255), length(6))
		check_eq(path.certain_ticks, path.positions.size())
		predictor.launch_velocity = at(600, -300)
		predictor.launch()
		await ticks(60)
		check(cue.position.x > length(400), "the real ball goes on, with no warning")


func test_a_contacts_speed_tells_a_bounce_from_a_roll():
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		add_floor()
		var type := "RigidBody" if index < 2 else "CharacterBody"
		var predictor = add_predictor(add(new_ball(at(0, 479.5), {}, type)))
		await ticks(30)
		check_near(predictor.predict(at(0, -400)).contacts[0].speed, length(380), length(30))
		for contact in predictor.predict(at(300, 0)).contacts:
			check(contact.speed < length(40), "rolling off at %s" % contact.speed)

extends "res://tests/prediction/stage.gd"
## Character bodies, the geometric and line modes, and solving.


# @tick_rate 30 60 144
func test_a_character_body_flies_exactly_as_predicted():
	var errors := []
	var bounces := 0
	for index in 30:
		clear()
		room.transform = Transform2D(
			0.3 * (index % 2), Vector2.ONE * (1 + index % 2 * 0.3), 0, Vector2.ZERO
		)
		add_walls()
		for count in 4 if index % 5 else 60:
			put(
				StaticBody2D.new(),
				circle(15) if count % 2 else box(Vector2(60, 20)),
				random_point(Rect2(0, 200, 1000, 400)),
				{rotation = rng.randf()}
			)
		var shape: Shape2D = [circle(12), box(Vector2(20, 30)), capsule(8, 30)][index % 3]
		var ball = put(
			CharacterBody2D.new(),
			shape,
			Vector2(500, 80),
			{motion_mode = int(index % 4 == 0), rotation = rng.randf()}
		)
		var shot: Shot = await shoot(
			ball,
			random_velocity(),
			{bounce = rng.randf(), friction = rng.randf() * 0.4, deceleration = 100.0}
		)
		errors.append(shot.error())
		bounces += shot.path.contacts.size()
	note("character bodies, px: " + summary(errors))
	check(errors.max() <= 0.01, summary(errors))
	check(bounces > 60, "only %d bounces" % bounces)


func test_the_guide_has_the_closed_form_contact_and_both_departures():
	var ball := add_pool_ball(Vector2(200, 16))
	add_pool_ball(Vector2(300, 0))
	var path := _guide(add_pool_ball(Vector2.ZERO)).predict(Vector2(600, 0))
	var ghost: Vector2 = path.contacts[0].body_position
	check_eq(path.contacts[0].collider, ball)
	check_near(ghost, Vector2(200 - sqrt(32 * 32 - 16 * 16), 0))
	check_near(rad_to_deg(ball.position.angle_to_point(path.get_positions_of(ball)[-1])), 30.0)
	check_near(rad_to_deg(ghost.angle_to_point(path.positions[-1])), -60.0)


func test_the_guide_sees_each_change_to_a_ball_that_it_has_met_before():
	var changes := {
		"nothing": [func(_ball, _cue): pass, 268],
		"moved on": [func(ball, _cue): ball.position.x += 100, 368],
		"moved aside": [func(ball, _cue): ball.position.y += 100, 468],
		"grown": [func(ball, _cue): ball.get_child(0).shape.radius = 36, 248],
		"freed": [func(ball, _cue): ball.free(), 468],
		"removed": [func(ball, _cue): ball.process_mode = PROCESS_MODE_DISABLED, 468],
		"shapeless": [func(ball, _cue): ball.get_child(0).free(), 468],
		"disabled": [func(ball, _cue): ball.get_child(0).disabled = true, 468],
		"other layer": [func(ball, _cue): ball.collision_layer = 2, 468],
		"other mask": [func(_ball, cue): cue.collision_mask = 2, 468],
		"its exception": [func(ball, cue): ball.add_collision_exception_with(cue), 468],
		"cue's exception": [func(ball, cue): cue.add_collision_exception_with(ball), 468],
		"new ball": [func(_ball, _cue): add_pool_ball(Vector2(299, 0)), 267],
		"new wall": [func(_ball, _cue): add_wall(Vector2(200, 0), Vector2(20, 20)), 174],
	}
	for title in changes:
		clear()
		add_pool_ball(Vector2(500, 0), {collision_layer = 3})
		var ball := add_pool_ball(Vector2(300, 0))
		var cue := add_pool_ball(Vector2.ZERO)
		var guide := _guide(cue)
		check_eq(guide.predict(Vector2(600, 0)).contacts[0].collider, ball, title)
		changes[title][0].call(ball, cue)
		var ghost: Vector2 = guide.predict(Vector2(600, 0)).contacts[0].body_position
		check_near(ghost, Vector2(changes[title][1], 0), 0.01, title)


func test_the_guide_meets_the_same_one_of_two_level_balls_each_time():
	var balls := [add_pool_ball(Vector2(300, 17)), add_pool_ball(Vector2(300, -17))]
	var guide := _guide(add_pool_ball(Vector2.ZERO))
	for attempt in 3:
		check_eq(guide.predict(Vector2(600, 0)).contacts[0].collider, balls[0])


func test_the_guide_is_mirrored_at_cushions():
	add_walls()
	var path := _guide(add_pool_ball(Vector2(500, 300))).predict(Vector2(600, 600))
	check_near(path.contacts[0].body_position, Vector2(784, 584), 0.01)
	check_near(path.contacts[1].body_position, Vector2(984, 384), 0.01)
	check_eq(path.contacts[1].normal, Vector2.LEFT)


func test_the_guide_for_other_shapes_ends_where_they_touch():
	for index in 30:
		clear()
		var shapes := [box(Vector2(40, 20)), capsule(10, 50), circle(14)]
		var shot = put(
			CharacterBody2D.new(), shapes[index % 3], Vector2.ZERO, {rotation = rng.randf() * TAU}
		)
		var other = put(
			StaticBody2D.new(),
			shapes[index % 2],
			Vector2(300, rng.randf_range(-15, 15)),
			{rotation = rng.randf() * TAU}
		)
		var at: Vector2 = _guide(shot).predict(Vector2(600, 0)).contacts[0].body_position
		for shift in [-0.02, 0.02]:
			var pose: Transform2D = shot.transform.translated(at + Vector2(shift, 0))
			check_eq(shapes[index % 3].collide(pose, shapes[index % 2], other.transform), shift > 0)


func test_line_mode_goes_straight_through_everything():
	add_walls()
	var predictor := add_predictor(add_ball(Vector2(500, 300)), {mode = ShotPredictor.MODE_LINE})
	var path := predictor.predict(Vector2(600, 0))
	check_near(path.positions[-1], Vector2(1700, 300), 0.01)
	check(path.contacts.is_empty())


func test_points_are_evenly_spaced_and_keep_the_bounces():
	add_walls()
	var ball = put(CharacterBody2D.new(), circle(12), Vector2(500, 300), {motion_mode = 1})
	var path := add_predictor(ball, {point_spacing = 25.0}).predict(Vector2(1100, 700))
	var corners := path.contacts.map(func(contact): return contact.body_position)
	var points := path.points
	check(corners.size() >= 2 and corners.all(func(corner): return corner in points))
	for index in range(1, points.size() - 1):
		if points[index] not in corners:
			check_near(points[index].distance_to(points[index - 1]), 25.0, 0.01)


func test_solved_shots_pass_within_a_pixel():
	var misses := []
	for index in 60:
		var origin := random_point(Rect2(-50, -50, 100, 100))
		var target := Vector2(rng.randf_range(-500, 500), rng.randf_range(-150, 200))
		var drift := random_velocity(0, 80) * (index % 2)
		var build := _build_for_solving.bind(index, origin, rng.randf() * 0.5)
		var solver := add_predictor(await build.call())
		var shots := (
			solver.solve_moving(target, drift, 1200) if index % 2 else solver.solve(target, 1200)
		)
		check(
			shots.size() == 2 or (index % 6 >= 4 and shots.size() == 1),
			"shots for %d: %s" % [index, shots]
		)
		for velocity in shots:
			check_near(velocity.length(), 1200.0, 0.01)
			var shot: Shot = await shoot(await build.call(), velocity, {duration = 4.0})
			misses.append(_nearest_pass(shot.ways[shot.ball], target, drift))
	note("solved shots, px: " + summary(misses))
	check(misses.max() <= 1.0, summary(misses))


func test_solve_puts_the_low_shot_first_and_has_none_out_of_reach():
	var predictor := add_predictor(add_ball(Vector2.ZERO))
	var shots := predictor.solve(Vector2(400, 0), 900)
	check(shots.size() == 2 and shots[1].y < shots[0].y and shots[0].y < 0)
	check(predictor.solve(Vector2(900, 0), 900).is_empty())
	check(predictor.solve_moving(Vector2(400, 0), Vector2(1000, 0), 900).is_empty())


func test_solve_knows_how_far_a_top_down_ball_rolls():
	var ball = put(CharacterBody2D.new(), circle(12), Vector2.ZERO, {motion_mode = 1})
	var predictor := add_predictor(ball, {deceleration = 300.0, duration = 10.0})
	var end := predictor.predict(Vector2(500, 0)).positions[-1]
	check_eq(predictor.solve(end - Vector2(2, 0), 500), PackedVector2Array([Vector2(500, 0)]))
	check(predictor.solve(end + Vector2(2, 0), 500).is_empty())


func _guide(body) -> ShotPredictor:
	return add_predictor(body, {mode = ShotPredictor.MODE_GEOMETRIC})


## A rigid ball, a character ball, or a rigid ball under a band of wind.
func _build_for_solving(index: int, origin: Vector2, damp: float):
	clear()
	if index % 6 >= 4:
		put(
			Area2D.new(),
			box(Vector2(3000, 300)),
			Vector2(0, -250),
			{
				gravity_space_override = Area2D.SPACE_OVERRIDE_COMBINE,
				gravity_direction = Vector2.RIGHT,
				gravity = 200.0
			}
		)
	await ticks(1)
	if index % 6 in [2, 3]:
		return put(CharacterBody2D.new(), circle(12), origin)
	return add_ball(origin, {linear_damp = damp, constant_force = Vector2(30, 0)})


func _nearest_pass(way: PackedVector2Array, target: Vector2, drift: Vector2) -> float:
	var nearest := INF
	for tick in way.size() - 1:
		var leg := [way[tick] - drift * tick / 60.0, way[tick + 1] - drift * (tick + 1) / 60.0]
		nearest = minf(
			nearest,
			Geometry2D.get_closest_point_to_segment(target, leg[0], leg[1]).distance_to(target)
		)
	return nearest

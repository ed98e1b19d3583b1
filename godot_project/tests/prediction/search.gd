extends "res://tests/prediction/rig.gd"
## `find_shot`, in 2D and 3D. The benchmarks compare it with a dense search.

const ShotPosition = preload("res://bench/twins/shot_position.gd")


func test_it_lobs_each_kind_of_body_over_a_wall():
	for index in 4:
		is_3d = index % 2 == 1
		var predictor = _build_wall("RigidBody" if index < 2 else "CharacterBody")
		await ticks(40)
		var shots = predictor.find_shot(at(600, 470), length(20), length(1100))
		if check(shots.size() > 0, "case %d has a shot" % index):
			var gap := await _nearest(predictor, shots[0], predictor.body, at(600, 470))
			check(gap <= length(20), "case %d missed by %s" % [index, gap])


func test_the_most_forgiving_comes_first():
	clear()
	# Straight through a slit that is barely wider than the ball, or off a wide bank.
	for side in [-1, 1]:
		add(shaped("StaticBody", box_shape(20, 60), at(300, side * 51)))
	var bouncy := {physics_material_override = Parts.surface(0, 1)}
	add(shaped("StaticBody", box_shape(2000, 100), at(300, -270), bouncy))
	var predictor = add_predictor(add(new_ball(at(0, 0), {gravity_scale = 0.0})))
	predictor.duration = 2.0
	await ticks(2)
	var shots = predictor.find_shot(at(600, 0), 50, 900)
	check(Array(shots).any(func(shot): return absf(shot.angle()) < 0.02), "the slit is found")
	check_near(shots[0].angle(), -atan2(400, 600), 0.06, "the bank is first")


func test_it_keeps_to_certainty_arrival_speed_and_stopping_areas():
	clear()
	var predictor = add_predictor(add(new_ball(at(0, 0), {gravity_scale = 0.0, linear_damp = 1.0})))
	predictor.duration = 3.0
	predictor.arrival_speed = 50.0
	predictor.stop_at_areas = 2
	add(shaped("Area", round_shape(40), at(400, 0), {collision_layer = 2}))
	await ticks(2)
	var shots = predictor.find_shot(at(400, 0), 10, 2000)
	check_near(shots[0].length(), 460, 40, "a putt that dies in the cup")
	var water = add(shaped("Area", box_shape(20, 500), at(200, 0), {collision_layer = 2}))
	await ticks(2)
	check_eq(predictor.find_shot(at(400, 0), 10, 2000).size(), 0, "across the water")
	water.free()
	predictor.body.custom_integrator = true
	check_eq(predictor.find_shot(at(400, 0), 10, 2000).size(), 0, "in doubt")


func test_a_search_spread_over_frames_finds_the_same_and_is_never_stale():
	for index in 2:
		is_3d = index == 1
		var predictor = _build_wall("RigidBody")
		await seconds(1.5)
		var goal := [at(600, 470), length(20), length(1100)]
		predictor.callv("begin_search", goal)
		var calls := 1
		while not predictor.advance_search():
			check(predictor.get_found_shots().is_empty())
			calls += 1
			await ticks(1)
		check(calls >= 5, "%d calls" % calls)
		check(predictor.get_found_shots().size() > 0)
		check_eq(predictor.get_found_shots(), predictor.callv("find_shot", goal))
		predictor.callv("begin_search", goal)
		for call in calls - 1:
			predictor.advance_search()
		add(shaped("StaticBody", box_shape(200, 4000), at(300, 0)))
		await ticks(2)
		while not predictor.advance_search():
			pass
		check_eq(predictor.get_found_shots().size(), 0, "once the way is shut")


func test_a_body_that_cant_be_struck_is_refused():
	var predictor = _build_wall("RigidBody")
	expect_warning("can't be struck")
	check(predictor.find_shot(at(600, 470), 20, 1000, level.get_child(0)).is_empty())


# @setting physics/3d/physics_engine="Jolt Physics"
# @source
func test_golf_and_pool_shots_really_arrive():
	for index in 8:
		is_3d = index % 2 == 1
		clear()
		var table := ShotPosition.new(level, index % 4 >= 2, is_3d, index)
		await seconds(1)
		var shots := table.find()
		if not check(shots.size() > 0, "position %d has a shot" % index):
			continue
		check(shots.all(func(shot): return shot.length() <= table.max_speed), "too fast")
		var gap := await _nearest(table.predictor, shots[-1], table.subject, table.point)
		check(gap <= table.radius, "position %d missed by %s" % [index, gap])


func _build_wall(type: String):
	clear()
	add_floor()
	add(shaped("StaticBody", box_shape(40, 400), at(300, 500)))
	var predictor = add_predictor(add(new_ball(at(0, 479.5), {}, type)))
	predictor.duration = 2.5
	return predictor


## How near to `point` a launch really brings `body`.
func _nearest(predictor, velocity, body, point) -> float:
	await ticks(0)
	predictor.launch_velocity = velocity
	predictor.launch()
	var least := INF
	for tick in roundi(predictor.duration * 60):
		await ticks(1)
		least = minf(least, body.global_position.distance_to(point))
	return least

extends "res://tests/recipes/level.gd"
## What docs/from-the-tutorials.md, boat.md and enemies.md say to do without code.

const START := Vector2(300, 300)


# @source
func test_the_tutorial_scripts_replacements():
	# The predictors' rows are links to their own pages.
	var linked := func(_cells): pass
	var checks := {
		"Sine-wave enemy, or a plane that flies straight": _is_shot_down.bind("EnemyWave"),
		"Orbiting enemy": _is_shot_down.bind("EnemyOrbital"),
		"Steered boat": _steers_with_art_that_points_left,
		"Moving at an angle": _moves_at_an_angle,
		"Zombie, or a follower": _follows_until_the_circles_touch,
		"Homing missile": _homes_nose_first,
		"Ellipse, spiral, patterns on timers": _runs_patterns_on_timers,
		"Squadron, or a spinning polygon": _spins_a_polygon,
		"Golf aim line": linked,
		"Pool guide": linked,
		"3D golf": linked,
	}
	await check_table("from-the-tutorials", "Script", checks)


func test_a_rival_boat_laps_an_absolute_path_and_ignores_the_keys():
	var curve := Curve2D.new()
	var corners := [Vector2(200, 150), Vector2(900, 150), Vector2(900, 500), Vector2(200, 500)]
	for corner in corners + [corners[0]]:
		curve.add_point(corner)
	var rival := add(self, "SteeredBoat", {position = START, player_controlled = false})
	var lap := Parts.make("MotionPath", {curve = curve, looping = true, absolute = true})
	add(rival, "Mover2D", {motion = lap})
	Input.action_press("ui_down")
	var path := await follow(rival, 24)
	for corner in corners:
		check(
			path.slice(12 * fps).any(func(point): return point.distance_to(corner) < 30), "a corner"
		)


func test_the_galaga_example_enters_dives_and_returns():
	var example: Node = load(ADDON + "examples/dive_bombers.tscn").instantiate()
	add_child(example)
	var wave: Formation2D = find(example, "Formation2D")
	var arrivals := record(wave.member_arrived)
	var dives := record(wave.dive_started)
	await seconds(14)
	check(dives.size() >= 4 and arrivals.size() > 24, "%d dives" % dives.size())
	check_eq(wave.get_members().map(wave.get_slot), range(24), "each keeps its slot")


func _is_shot_down(_cells: Array, type: String) -> void:
	var enemy := add(self, type, {position = player.position})
	if enemy is EnemyWave:
		enemy.wave_amplitude = 0
	var box := bounds_of(await follow(enemy, 3.2))
	check_near(box.size, Vector2(640, 0) if enemy is EnemyWave else Vector2(200, 200), 1)
	check_eq(enemy.hp, 3, "the player and the floor don't hurt it")
	for shot in 3:
		add(self, "Area2D", {position = enemy.position}).add_to_group("projectiles")
		await frames(5)
	await seconds(1.1)
	check(not is_instance_valid(enemy), type + " has died")


func _steers_with_art_that_points_left(_cells: Array) -> void:
	var boat := add(self, "SteeredBoat", {position = START, forward_angle = PI})
	Input.action_press("ui_right")
	await seconds(1.5)
	Input.action_release("ui_right")
	check_near(boat.position - START, Vector2(573.6, 0), 1)
	check_near(Vector2.LEFT.rotated(boat.rotation), Vector2.RIGHT, 0.01)


func _moves_at_an_angle(_cells: Array) -> void:
	var ship := add(self, "Sprite2D")
	add(ship, "Mover2D", {speed = 100, angle = deg_to_rad(60)})
	await seconds(1)
	check_near(ship.position, Vector2(50, 86.6), 0.01)


func _follows_until_the_circles_touch(_cells: Array) -> void:
	for type in ["Area2D", "CharacterBody2D"]:
		var zombie := add(self, type, {position = player.position + Vector2(-120, -90)})
		add(
			zombie,
			"Mover2D",
			{motion = Parts.make("MotionChase", {stop_distance = 32}), target = player}
		)
		var path := await follow(zombie, 2)
		check_near(path[-1].distance_to(player.position), 32.0, 0.2, type)
		check_near(path[-1], path[-10], 0.08, type + " stays, within a body's safe margin")


func _homes_nose_first(_cells: Array) -> void:
	var missile := add(self, "Area2D", {position = START})
	var values := {motion = MotionHoming.new(), target = player, face_velocity = true}
	var arrivals := record(add(missile, "Mover2D", values.merged({speed = 300})).arrived)
	var path := await follow(missile, 1)
	check_near(missile.rotation, (path[-1] - path[-2]).angle(), 0.05)
	await seconds(1.5)
	check_eq(arrivals.size(), 1)


func _runs_patterns_on_timers(_cells: Array) -> void:
	var ellipse := Parts.make("MotionOrbit", {radius = Vector2(120, 40), duration = 5})
	var ship := add(self, "Sprite2D")
	var patterns := Parts.make("MotionSequence", {motions = [ellipse, MotionWave.new()]})
	add(ship, "Mover2D", {motion = patterns})
	var path := await follow(ship, 9)
	check_near(bounds_of(path.slice(fps, 5 * fps)).size, Vector2(240, 80), 1, "the ellipse")
	check_near(bounds_of(path.slice(6 * fps)).size.length(), 200.0, 1, "the wave")


func _spins_a_polygon(_cells: Array) -> void:
	var polygon := add(self, "Formation2D", {shape = Formation2D.SHAPE_POLYGON, spin = PI / 2})
	var corners := range(4).map(func(_index): return add(polygon, "Sprite2D"))
	add(polygon, "Mover2D", {speed = 100})
	await frames()
	var next: Vector2 = corners[1].global_position
	await seconds(1)
	check_near(corners[0].global_position, next + Vector2(100, 0), 0.1)

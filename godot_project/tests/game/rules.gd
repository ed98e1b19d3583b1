extends "res://tests/game/playing.gd"


func test_a_potted_cue_ball_costs_a_shot_and_comes_back():
	var level = await open("pool")
	var ball = level.get_node("CueBall")
	var head_spot = ball.position
	var pocket = level.get_node("Pockets/Pocket1").position
	await _shoot(level, level.get_node("%TrueGuide"), head_spot.direction_to(pocket) * 900.0)
	check_eq(level.shots_left, level.STARTING_SHOTS - 2)
	await seconds(0.5)
	check_near(ball.position, head_spot)
	await _shoot(level, level.get_node("%TrueGuide"), Vector2(100, 0))
	check(ball.position.distance_to(head_spot + Vector2(85, 0)) < 10.0, "it rolls from the spot")


func test_a_golf_ball_in_the_water_goes_back_to_where_it_lay():
	var level = Screens.make(Screens.level_path("golf"), false)
	level.holes = level.holes.slice(2)
	add_child(level)
	await frames(2)
	var ball = level.get_node("Ball")
	var tee = ball.position
	await _shoot(level, level.get_node("ShotPredictor"), Vector2(600, 0))
	check_eq([ball.position, ball.scale], [tee, Vector2.ONE])


func test_raiders_fly_in_orbit_and_flee_and_waves_left_alone_pass_by():
	var level = Screens.make(Screens.level_path("shooter"), false)
	level.get_node("Player").max_lives = 100
	add_child(level)
	await until(func(): return level.wave_number == 2, 30.0, "the first wave passes")
	for saucer in level.get_node("Waves/Saucers").find_children("Saucer*"):
		saucer.die()
	var jet = level.get_node("Waves/Saucers/Jets/Jet8")
	jet.die()
	await seconds(1.1)
	check(not jet.is_dying and jet.position.x > 1280, "a pooled jet flies another sortie")
	await until(func(): return level.wave_number == 3, 30.0, "the saucers' jets pass")
	await seconds(4.0)
	var high: Vector2 = level.get_node("Waves/Squadrons/HighPincer").global_position
	var low: Vector2 = level.get_node("Waves/Squadrons/Mirror/LowPincer").global_position
	check(high.x < 600, "the pincer flies on from the end of its path")
	check_near(low, Vector2(high.x, 720 - high.y), 0.1, "the other is its mirror image")
	await until(func(): return level.wave_number == 4, 60.0, "the squadrons pass")
	var raiders = level.get_node("Waves/Ambush/High")
	check_eq(raiders.shape, Formation2D.SHAPE_V)
	await until(func(): return raiders.shape == Formation2D.SHAPE_RING, 5.0, "they circle")
	await seconds(3.0)
	check_eq(raiders.get_members().filter(raiders.is_in_slot).size(), 6, "a scout is out")
	await seconds(1.0)
	check_near(raiders.get_node("Mover2D").distance_to_target, 120.0, 2.0)
	await until(func(): return raiders.shape == Formation2D.SHAPE_SNAKE, 3.0, "they flee")
	await until(func(): return level.wave_number == 5, 30.0, "the ambush passes")
	var hive: Formation2D = level.get_node("Waves/TheHive/Hive")
	var lives: int = level.get_node("Player").lives
	await until(func(): return level.get_node("Player").lives < lives, 15.0, "a diver hits")
	check_eq(hive.get_members().size(), 24)


func _shoot(level: Level, predictor: ShotPredictor, velocity: Vector2) -> void:
	predictor.launch_velocity = velocity
	predictor.launch()
	check(not level.is_aiming)
	await until(func(): return level.is_aiming, 10.0, "the next shot may be taken")

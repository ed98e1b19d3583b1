extends "res://tests/game/playing.gd"


func test_the_plane_flies_and_fires():
	var level = await open("shooter")
	await _check_keys_move(level.get_node("Player"))
	check_eq(level.get_node("PlayerBullets").get_count(), 0)
	await hold(KEY_SPACE, 0.3)
	check(level.get_node("PlayerBullets").get_count() > 0, "Space fires")
	await hold(KEY_X)
	check_eq(get_tree().get_node_count_in_group("projectiles"), 2, "X fires missiles")


func test_the_boat_waits_for_the_start_then_steers():
	var boat = (await open("race")).get_node("Boats/Player")
	var start = boat.position
	await hold(KEY_RIGHT, 3.0)
	check_eq(boat.position, start)
	await hold(KEY_RIGHT, 2.0)
	check(boat.position.x > start.x + 100.0)
	await hold(KEY_SHIFT)
	check(boat.is_boosting, "Shift boosts")
	await hold(KEY_T)
	check_eq(boat.steering, SteeredBoat.STEERING_RUDDER)


func test_a_drag_putts_the_golf_ball():
	var level = await open("golf")
	await _check_drag_shoots(level, level.get_node("Ball"))


func test_a_drag_shoots_the_cue_ball_and_a_key_shows_the_textbook_guide():
	var level = await open("pool")
	await hold(KEY_G)
	check(level.get_node("%TextbookGuide").is_visible_in_tree())
	await _check_drag_shoots(level, level.get_node("CueBall"))


func test_the_survivor_runs_and_fires():
	var level = await open("zombies")
	await _check_keys_move(level.get_node("Player"))
	check_eq(level.get_node("Bullets").get_count(), 0)
	await drag(Vector2(100, 365), Vector2(100, 365), 0.3)
	check(level.get_node("Bullets").get_count() > 0, "a click fires")


func test_the_fish_swims_and_the_sliders_change_the_shoal():
	var level = await open("swarm")
	await _check_keys_move(level.get_node("Player"))
	var fry = level.get_node("Fry")
	var count = level.get_node("%Count").get_global_rect()
	await drag(count.get_center(), count.position)
	check_near(fry.get_count(), 1000, 100)
	var motion = level.get_node("%Motion").get_global_rect()
	await drag(motion.get_center(), motion.end)
	check_eq(fry.motion, level.motions.back())


func _check_keys_move(player: Node2D) -> void:
	var keys := {
		KEY_RIGHT: Vector2.RIGHT, KEY_W: Vector2.UP, KEY_A: Vector2.LEFT, KEY_DOWN: Vector2.DOWN
	}
	for key in keys:
		var start := player.position
		await hold(key, 0.2)
		check_near(player.position - start, keys[key] * player.speed * 0.2, 15.0)


func _check_drag_shoots(level: Level, ball: Node2D) -> void:
	var start := ball.position
	await drag(Vector2(600, 300), Vector2(540, 300))
	await seconds(0.5)
	check(not level.is_aiming)
	check(ball.position.x > start.x + 50.0, "the ball goes away from the pull")
	check_near(ball.position.y, start.y, 0.5)

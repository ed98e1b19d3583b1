extends "res://tests/game/playing.gd"
## The peg level, as a player plays it.


func test_keys_and_a_drag_aim_and_shoot_until_the_balls_run_out():
	var level = await open("pegs")
	var cannon: ShotPredictor = level.get_node("Cannon")
	var before := cannon.launch_velocity
	await hold(KEY_RIGHT, 0.3)
	check(cannon.launch_velocity.x > before.x + 20, "the barrel swings to the right")
	level.balls_left = 2
	await hold(KEY_ENTER)
	check_eq([level.balls_left, cannon.is_flying], [1, true])
	for shot in 10:
		await until(func(): return level.is_aiming or not level.is_playing(), 15.0, "the drop ends")
		if level.is_playing():
			await drag(Vector2(600, 300), Vector2(650 + shot * 5, 250))
	check_eq(level.state, Level.State.LOST)
	check(level.score > 0)

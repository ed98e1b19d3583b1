extends "res://tests/game/playing.gd"


func test_a_plane_that_does_nothing_is_shot_down():
	await _check_loses(await open("shooter"), 120.0)


func test_a_boat_that_stays_on_the_grid_is_beaten():
	await _check_loses(await open("race"), 80.0)


func test_golf_runs_out_of_strokes():
	await _check_feeble_shots_lose(await open("golf"), 5)


func test_golf3d_runs_out_of_strokes():
	var level = await open("golf3d")
	for shot in 5:
		await until(func(): return level.is_aiming, 10.0, "shot %d may be taken" % shot)
		await drag(Vector2(600, 300), Vector2(600, 330))
	await _check_loses(level, 10.0)


func test_pool_runs_out_of_shots():
	await _check_feeble_shots_lose(await open("pool"), 8)


func test_zombies_catch_a_player_who_stands_still():
	await _check_loses(await open("zombies"), 40.0)


func test_a_fish_that_stays_still_is_stung():
	await _check_loses(await open("swarm"), 60.0)


func _check_feeble_shots_lose(level: Level, shots: int) -> void:
	for shot in shots:
		await until(func(): return level.is_aiming, 5.0, "shot %d may be taken" % shot)
		await drag(Vector2(600, 300), Vector2(600, 312))
	await _check_loses(level, 5.0)


func _check_loses(level: Level, limit: float) -> void:
	await until_finished(level, limit)
	check_eq(level.state, Level.State.LOST)
	await hold(KEY_R)
	check(screen().is_playing(), "R starts it again")

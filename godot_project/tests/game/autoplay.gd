extends "res://tests/game/playing.gd"


func test_wins_shooter():
	await _check_wins("shooter", 280.0)


func test_wins_race():
	await _check_wins("race", 70.0)


func test_wins_golf():
	await _check_wins("golf", 150.0)


func test_wins_pool():
	await _check_wins("pool", 240.0)


func test_wins_golf3d():
	await _check_wins("golf3d", 180.0)


func test_wins_pegs():
	await _check_wins("pegs", 150.0)


func test_wins_zombies():
	await _check_wins("zombies", 100.0)


func test_wins_swarm():
	await _check_wins("swarm", 100.0)


func _check_wins(level_name: String, limit: float) -> void:
	var level = await open(level_name, true)
	await until_finished(level, limit)
	check_eq(level.state, Level.State.WON, level.hud.get_node("%Message").text)
	check(level.score > 0)

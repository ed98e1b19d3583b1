extends "res://tests/game/playing.gd"


func test_the_menu_opens_each_level_and_each_restarts_and_goes_back():
	await open("menu")
	var cards = screen().get_node("%Cards").get_children()
	check_eq(PackedStringArray(cards.map(func(card): return card.level_name)), Screens.LEVELS)
	for index in Screens.LEVELS.size():
		var path := Screens.level_path(Screens.LEVELS[index])
		await click(screen().get_node("%Cards").get_child(index))
		check_eq(screen().scene_file_path, path)
		screen().score = 7
		await hold(KEY_R)
		check_eq(screen().scene_file_path, path)
		check(screen().score != 7 and screen().is_player_in_control(), path + " starts afresh")
		await hold(KEY_ESCAPE)
		check_eq(screen().scene_file_path, Screens.MENU)
		check_eq(get_child_count(), 1)


func test_the_keyboard_alone_opens_a_level():
	await open("menu")
	await hold(KEY_DOWN)
	await hold(KEY_RIGHT)
	await hold(KEY_ENTER)
	check_eq(screen().scene_file_path, Screens.level_path("pegs"))


func test_the_autoplay_switch_reaches_the_level_which_then_plays_again():
	await open("menu")
	await click(screen().get_node("%Autoplay"))
	await click(screen().get_node("%Cards/Golf"))
	check(screen().autopilot.can_process())
	screen().lose("For the test.")
	await seconds(Level.AUTOPLAY_RESTART_DELAY + 0.1)
	check(screen().is_playing() and screen().autopilot.can_process(), "it plays again")


func test_pause_stops_the_level_and_leaving_lifts_it():
	var level = await open("zombies")
	await hold(KEY_P)
	var time_left = level.get_node("Night").time_left
	await seconds(0.5)
	check_eq(level.get_node("Night").time_left, time_left)
	await click(level.hud.get_node("%Menu"))
	check_eq(screen().scene_file_path, Screens.MENU)
	check(not get_tree().paused)


func test_a_result_is_final_and_its_button_restarts():
	var level = await open("golf")
	level.score = 5
	level.lose("For the test.")
	level.win("Too late.")
	level.score = 9
	check_eq([level.state, level.score], [Level.State.LOST, 5])
	await seconds(1.0)
	await click(level.hud.get_node("%Restart"))
	check(screen().is_playing())


# @source
func test_an_unknown_level_gets_one_error_and_a_failing_exit_code():
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--path", project, "--quit-after", "5", "--", "--level", "x"]
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 2)
	check_eq(output[0].count('There is no level "x"'), 1, output[0])
	check("ERROR" not in output[0], output[0])

extends "res://tests/scenario.gd"
## Long runs. `cargo xtask soak` plays the levels, which takes too long for CI.

const Parts = preload("res://tests/parts.gd")

const MINUTES := 60
const MOST_GROWTH_MEGABYTES := 8.0


# @timeout 300
func test_a_wave_is_on_its_formula_after_an_hour():
	var enemy = Parts.make("EnemyWave")
	add_child(enemy)
	var moved = Parts.marker(self)
	var wave = Parts.make("MotionWave", {"amplitude": 100.0, "frequency": 3.0})
	moved.add_child(Parts.make("Mover2D", {"motion": wave, "velocity": Vector2(200, 0)}))
	var worst := 0.0
	for minute in range(1, MINUTES + 1):
		await seconds(60)
		var across := 100 * sin(3.0 * 60 * minute)
		var along := 200.0 * 60 * minute
		worst = maxf(worst, enemy.position.distance_to(Vector2(-along, across)))
		# A wave starts to the same side of its heading, whichever way that is.
		worst = maxf(worst, moved.position.distance_to(Vector2(along, -across)))
	check_near(worst, 0.0, 0.1)
	note("at worst %.4f px off" % worst)


# A level restarts itself as it ends, so each figure is the peak over a third of the hour.
func play_a_level():
	add_child(Screens.make(Screens.level_path(OS.get_environment("SCENARIO_INPUT")), true))
	var megabytes := [0.0, 0.0, 0.0]
	var objects := [0.0, 0.0, 0.0]
	for second in MINUTES * 60:
		await seconds(1)
		var third := second / (MINUTES * 20)
		megabytes[third] = maxf(megabytes[third], memory_megabytes("VmRSS"))
		objects[third] = maxf(objects[third], Performance.get_monitor(Performance.OBJECT_COUNT))
	note("peak MB %s and objects %s" % [megabytes.map(func(m): return snappedf(m, 0.1)), objects])
	check(megabytes[2] - megabytes[0] < MOST_GROWTH_MEGABYTES, "memory grows")
	check(objects[2] < objects[0] * 1.2, "objects pile up")

extends Node
## Runs the one benchmark that xtask names, prints its rows and quits.

const Bench = preload("res://bench/bench.gd")
const WaveEnemies = preload("res://bench/wave_enemies.gd")


func _ready() -> void:
	var script: GDScript = load(OS.get_environment("BENCH_SCRIPT"))
	if script and script.can_instantiate():
		await _run(script.new())
	get_tree().quit()


func _run(bench: Bench) -> void:
	# The jitter fix would make frames uneven even at a fixed rate.
	Engine.physics_jitter_fix = 0.0
	add_child(bench)
	await bench.call(OS.get_environment("BENCH_FUNCTION"))
	var rows := bench.rows
	bench.free()

	var yardstick := 0.0
	for row in rows:
		if row.needs_yardstick():
			if yardstick == 0.0:
				var wave_enemies := WaveEnemies.new()
				add_child(wave_enemies)
				yardstick = (await wave_enemies.time_yardstick()).seconds
			row.cells.yardstick = yardstick
		print("@row ", JSON.stringify(row.cells, "", true, true))

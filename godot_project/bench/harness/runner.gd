extends Node
## Runs the one benchmark that xtask names, prints its rows and quits.

const Bench = preload("res://bench/bench.gd")
const BlastBullets = preload("res://bench/peers/blast_bullets.gd")


func _ready() -> void:
	# A page in a browser has no environment, so the arguments stand in for it.
	for argument in OS.get_cmdline_user_args():
		var halves := argument.split("=", true, 1)
		OS.set_environment(halves[0], halves[1])
	if OS.has_environment("BENCH_PEER"):
		GDExtensionManager.load_extension(OS.get_environment("BENCH_PEER"))
	# With no script, xtask only wants to know whether the peer loads.
	if OS.has_environment("BENCH_SCRIPT"):
		var script: GDScript = load(OS.get_environment("BENCH_SCRIPT"))
		if script and script.can_instantiate():
			await _run(script.new())
	elif BlastBullets.is_loaded():
		print("@peer")
	get_tree().quit()


func _run(bench: Bench) -> void:
	# The jitter fix would make frames uneven even at a fixed rate.
	Engine.physics_jitter_fix = 0.0
	add_child(bench)
	await bench.call(OS.get_environment("BENCH_FUNCTION"))
	for row in bench.rows:
		print("@row ", JSON.stringify(row.cells, "", true, true))
	bench.free()

extends "res://bench/bench.gd"
## `find_shot` against a script that predicts 360 directions at 10 speeds.
##
## A row is the mean over seeded positions. It fails if `find_shot` has a shot for fewer than 95% of
## those for which the script has one.

const ShotPosition = preload("res://bench/twins/shot_position.gd")

## The search was tuned on lower numbers.
const FIRST_POSITION: int = 1000


func bench_golf() -> void:
	await _compare("golf", false, false, 60)


func bench_pool() -> void:
	await _compare("pool", true, false, 60)


# @setting physics/3d/physics_engine="Jolt Physics"
# @timeout 600
func bench_golf_3d() -> void:
	await _compare("3D golf", false, true, 20)


# @setting physics/3d/physics_engine="Jolt Physics"
# @timeout 600
func bench_pool_3d() -> void:
	await _compare("3D pool", true, true, 20)


func _compare(game: String, is_pool: bool, is_3d: bool, count: int) -> void:
	var ours: Timing = Timing.new(0.0, "call")
	var dense: Timing = Timing.new(0.0, "call")
	var to_first: float = 0.0
	var solvable: int = 0
	var solved: int = 0
	var beyond: int = 0
	for number: int in range(FIRST_POSITION, FIRST_POSITION + count):
		var stage: Node = Node.new()
		add_child(stage)
		var table: ShotPosition = ShotPosition.new(stage, is_pool, is_3d, number)
		await frames(60)
		var clock: Clock = Clock.new()
		var is_found: bool = not table.find().is_empty()
		ours.seconds += clock.elapsed() / count
		clock = Clock.new()
		var is_solvable: bool = not table.search_densely(false).is_empty()
		dense.seconds += clock.elapsed() / count
		clock = Clock.new()
		table.search_densely(true)
		to_first += clock.elapsed() / count
		solvable += int(is_solvable)
		solved += int(is_solvable and is_found)
		beyond += int(is_found and not is_solvable)
		stage.free()
	ours.result = solved / float(solvable)
	dense.result = 1.0
	var text: String = "%d of the script's %d, and %d more; %.1f× a script that stops at its first"
	var result: Row = row("find_shot, %d %s positions" % [count, game], ours).twin(dense, 0.0501)
	result.target(10.0).note(text % [solved, solvable, beyond, to_first / ours.seconds])

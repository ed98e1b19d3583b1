extends Node2D
## The base of every benchmark. Run them with `cargo xtask bench [FILTER]`.
##
## A benchmark is a `func bench_<name>() -> void:` in bench/<area>.gd, which extends this script.
## It runs alone, headless at a fixed 60 fps, in a release export that holds only the addon and
## bench/. It takes Timings with the `time_` functions, and shows each with `row`:
##
##   var ours := await time_frames(_build_native)
##   var twin := await time_frames(_build_in_gdscript)
##   row("1,000 enemies", ours).twin(twin, 0.1).target(2.0)
##
## harness/row.gd lists what a row can say. A logged error fails the benchmark. `# @drawn`,
## `# @setting`, `# @fps` and `# @timeout` work as they do in tests/scenario.gd.

const Clock = preload("res://bench/harness/clock.gd")
const Row = preload("res://bench/harness/row.gd")
const Timing = preload("res://bench/harness/timing.gd")

const FIELD := Vector2(1920, 1080)
## Other programs only ever add time, so the best of several rounds counts. Slow work gets fewer.
const MAX_ROUNDS := 15
const MILLISECONDS_FOR_ROUNDS := 1000

## Seeded afresh before each `build`, so that a workload and its twin get the same scene.
var rng := RandomNumberGenerator.new()
var rows: Array[Row] = []


## Times whole frames of the scene that `build(stage: Node2D)` puts under `stage`. `build` may
## await, and may return a Callable, which gives the result after the last frame.
func time_frames(build: Callable, frame_count := 120, warm_up := 30) -> Timing:
	return await _best_round(build, _run_frames.bind(frame_count, warm_up))


## As time_frames for several scenes, by turns so that all meet the same disturbances.
func time_by_turns(builds: Array[Callable], frame_count := 120, warm_up := 30) -> Array[Timing]:
	return await _best_rounds(builds, _run_frames.bind(frame_count, warm_up))


## A row for a workload and its twin, timed by turns.
## `build` also takes whether to use the addon. Their results must agree within `tolerance`.
func compare_frames(
	title: String, build: Callable, tolerance: float, frame_count := 120, warm_up := 30
) -> Row:
	var timings := await time_by_turns([build.bind(true), build.bind(false)], frame_count, warm_up)
	return row(title, timings[0]).twin(timings[1], tolerance)


## Times one call of the Callable that `build(stage: Node2D)` returns, by repeating it within a
## frame. The result is what its first call returns. If it loops over `batch` calls, say so.
func time_calls(build: Callable, batch := 1) -> Timing:
	return await _best_round(build, _run_calls.bind(batch))


## As time_calls for several scenes, by turns.
func time_calls_by_turns(builds: Array[Callable], batch := 1) -> Array[Timing]:
	return await _best_rounds(builds, _run_calls.bind(batch))


## As time_calls, for work that cannot be repeated on one scene, such as spawning or freeing.
## The Callable may await frames, which then count. It may return another, to give the result later.
func time_once(build: Callable) -> Timing:
	return await _best_round(build, _run_once)


## As time_once for several scenes, by turns.
func time_once_by_turns(builds: Array[Callable]) -> Array[Timing]:
	return await _best_rounds(builds, _run_once)


## A row for such work and its twin, timed by turns as in compare_frames.
func compare_once(title: String, build: Callable, tolerance := 0.0) -> Row:
	var timings := await time_once_by_turns([build.bind(true), build.bind(false)])
	return row(title, timings[0]).twin(timings[1], tolerance)


## Adds a line to the table.
func row(title: String, timing: Timing) -> Row:
	rows.append(Row.new(title, timing))
	return rows.back()


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


## False where Mesa draws in software, which takes minutes over a large scene.
func has_gpu() -> bool:
	return not "llvmpipe" in RenderingServer.get_video_adapter_name()


func random_place() -> Vector2:
	return Vector2(rng.randf(), rng.randf()) * FIELD


## 10000 as "10,000".
func with_commas(count: int) -> String:
	if count < 1000:
		return str(count)
	return "%s,%03d" % [with_commas(floori(count / 1000.0)), count % 1000]


## For `build` to return: the global positions of the stage's children.
func positions_of(stage: Node2D) -> Callable:
	return func() -> Array: return stage.get_children().map(_global_position)


## For compare_once: the work of `populate(stage, is_native)`, a frame, and freeing what it added.
func spawning(stage: Node2D, is_native: bool, populate: Callable) -> Callable:
	return func() -> int:
		populate.call(stage, is_native)
		await frames(1)
		var children := stage.get_children()
		for child in children:
			child.free()
		return children.size()


func _global_position(node: Node2D) -> Vector2:
	return node.global_position


func _best_round(build: Callable, run: Callable) -> Timing:
	return (await _best_rounds([build], run))[0]


func _best_rounds(builds: Array[Callable], run: Callable) -> Array[Timing]:
	var best: Array[Timing] = []
	best.resize(builds.size())
	var end := Time.get_ticks_msec() + MILLISECONDS_FOR_ROUNDS * builds.size()
	for attempt in MAX_ROUNDS:
		for index in builds.size():
			await frames(1)
			rng.seed = 1
			var stage := Node2D.new()
			add_child(stage)
			var timing: Timing = await run.call(await builds[index].call(stage))
			stage.free()
			if best[index] == null or timing.seconds < best[index].seconds:
				best[index] = timing
		if Time.get_ticks_msec() > end:
			break
	return best


func _run_frames(read_result: Variant, frame_count: int, warm_up: int) -> Timing:
	var viewport := get_viewport().get_viewport_rid()
	var is_drawn := DisplayServer.get_name() != "headless"
	RenderingServer.viewport_set_measure_render_time(viewport, is_drawn)
	await frames(warm_up)
	var gpu_milliseconds := 0.0
	var lengths := PackedInt64Array()
	var clock := Clock.new()
	for frame in frame_count:
		var start := Time.get_ticks_usec()
		await get_tree().process_frame
		lengths.append(Time.get_ticks_usec() - start)
		if is_drawn:
			gpu_milliseconds += RenderingServer.viewport_get_measured_render_time_gpu(viewport)
	var timing := Timing.new(clock.elapsed() / frame_count, "frame")
	timing.gpu = gpu_milliseconds * 1e-3 / frame_count
	for length in lengths:
		timing.wall += length * 1e-6 / frame_count
	lengths.sort()
	timing.p99 = lengths[ceili(frame_count * 0.99) - 1] * 1e-6
	timing.result = read_result.call() if read_result is Callable else null
	return timing


func _run_calls(work: Callable, batch: int) -> Timing:
	# The physics server learns of new bodies at the next tick.
	await frames(2)
	var result: Variant = work.call()
	var count := 0
	var clock := Clock.new()
	var end := Time.get_ticks_usec() + 30_000
	while Time.get_ticks_usec() < end:
		var more := 1 + (count >> 2)
		for index in more:
			work.call()
		count += more
	var timing := Timing.new(clock.elapsed() / (count * batch), "call")
	timing.result = result
	return timing


func _run_once(work: Callable) -> Timing:
	await frames(2)
	var clock := Clock.new()
	var result: Variant = await work.call()
	var timing := Timing.new(clock.elapsed(), "run")
	timing.result = await result.call() if result is Callable else result
	return timing

@tool
extends Node2D
## The base of every engine scenario. Run them with `cargo xtask test FILTER`.
##
## A scenario is a `func test_<what_holds>():` in tests/<area>/<topic>.gd, which extends this
## script. It is listed as area::topic::what_holds, and runs alone in a headless Godot at a fixed
## 60 fps, as a Node2D in the tree (not the current scene). It may await. It fails on a failed
## check, on making no check, on any error or warning that it did not expect, on a panic, on a
## leak at exit and on a time-out. A script with no `func test_` is a helper.
##
## Comment lines just above the function change how it runs. Several values make several runs.
##   # @fps 30 60 144       frame rates
##   # @tick_rate 30 240    physics ticks a second
##   # @setting physics/common/physics_interpolation=true
##   # @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
##   # @drawn               with real drawing (Xvfb on Linux); allows `await screenshot(name)`
##   # @editor              in the editor, on a copy of the project; the script needs @tool
##   # @source              reads files that an export leaves out, so `--platform` skips it
##   # @threads             needs threads, so `--platform web` skips it
##   # @timeout 600         seconds on the clock, in place of 180 s and 200,000 frames

const ProblemLog = preload("res://tests/harness/problem_log.gd")

## The frame rate of this run.
var fps := OS.get_environment("SCENARIO_FPS").to_int()

var _problem_log: ProblemLog
var _checks := 0
var _failures := 0
var _expected := []


## Fails the scenario unless `condition` holds, and carries on. Returns `condition`.
func check(condition: bool, message := "check failed") -> bool:
	_checks += 1
	if not condition:
		_fail(message)
	return condition


func check_eq(actual, expected, message := "") -> bool:
	if actual == expected:
		return check(true)
	return check(false, "%s: got %s, expected %s" % [message, actual, expected])


## For numbers, and for Vector2 and Vector3 by distance. NaN is near nothing.
func check_near(actual, expected, tolerance := 0.001, message := "") -> bool:
	var gap = actual - expected
	var distance = gap.length() if gap is Vector2 or gap is Vector3 else absf(gap)
	if distance <= tolerance:
		return check(true)
	var figures = [message, actual, expected, tolerance, distance]
	return check(false, "%s: got %s, expected %s within %s (off by %s)" % figures)


## Exactly one error containing `text` must be logged, before or after this call.
## Call it once for each such error. It counts as a check.
func expect_error(text: String) -> void:
	_expected.append({"text": text, "is_warning": false})


## As expect_error, for a warning.
func expect_warning(text: String) -> void:
	_expected.append({"text": text, "is_warning": true})


## The errors and warnings logged since the last call, each as {text, is_warning}.
## They no longer fail the scenario (a panic still does), so check them yourself.
func take_problems() -> Array:
	return _problem_log.take()


## Shows a measured figure after the test results.
func note(text: String) -> void:
	print("@note ", text)


## Lets every node's _process run exactly `count` times. Resumes just before the next one.
func frames(count := 1) -> void:
	for i in count + int(Engine.is_in_physics_frame()):
		await get_tree().process_frame


## Lets exactly `count` physics ticks run. Resumes at the start of the next, before any
## _physics_process and with bodies' transforms up to date.
func ticks(count := 1) -> void:
	for i in count + int(not Engine.is_in_physics_frame()):
		await get_tree().physics_frame


## Waits in whole frames (whole ticks, if called in one), whatever the pause or time scale.
func seconds(duration: float) -> void:
	if Engine.is_in_physics_frame():
		await ticks(roundi(duration * Engine.physics_ticks_per_second))
	else:
		await frames(roundi(duration * fps))


## The next drawn picture, also saved as target/screenshots/<title>.png. Needs `# @drawn`.
func screenshot(title: String) -> Image:
	await RenderingServer.frame_post_draw
	var image := get_tree().root.get_texture().get_image()
	var folder := checkout_path("target/screenshots")
	DirAccess.make_dir_recursive_absolute(folder)
	image.save_png(folder.path_join(title + ".png"))
	return image


## The absolute path of a file of the checkout, such as "README.md".
func checkout_path(path: String) -> String:
	return OS.get_environment("SCENARIO_CHECKOUT").path_join(path)


## The process's memory: "VmRSS" for now, "VmHWM" for its peak. Only Linux tells of the
## extension's share; elsewhere this is the engine's alone.
func memory_megabytes(field: String) -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with(field):
			return line.to_int() / 1000.0
	var is_peak := field == "VmHWM"
	return (OS.get_static_memory_peak_usage() if is_peak else OS.get_static_memory_usage()) / 1e6


func _fail(message: String) -> void:
	_failures += 1
	if _failures > 20:
		return
	var place := ""
	for trace in Engine.capture_script_backtraces():
		for i in trace.get_frame_count():
			var file := trace.get_frame_file(i).get_file()
			if place.is_empty() and file not in ["scenario.gd", "runner.gd"]:
				place = "%s:%d: " % [file, trace.get_frame_line(i)]
	print("@fail ", place, message)


func _conclude() -> void:
	var problems := take_problems()
	for expected in _expected:
		var index := problems.find_custom(
			func(p): return p.is_warning == expected.is_warning and expected.text in p.text
		)
		if check(index >= 0, "expected, but not logged: " + expected.text):
			problems.remove_at(index)
	for problem in problems:
		_fail("logged, but not expected: " + problem.text)
	if _checks == 0:
		_fail("the scenario made no check")
	print("@finished ", _problem_log.taken)

@tool
extends Node
## Plays the one scenario that the harness in tests/engine names, then quits.

const ProblemLog = preload("res://tests/harness/problem_log.gd")

var _problem_log := ProblemLog.new()


func _ready() -> void:
	# A page in a browser has no environment, so an exported game is told by its arguments.
	for argument in OS.get_cmdline_user_args():
		OS.set_environment(argument.get_slice("=", 0), argument.get_slice("=", 1))
	if not OS.has_environment("SCENARIO_SCRIPT"):
		return
	process_mode = PROCESS_MODE_ALWAYS
	OS.add_logger(_problem_log)
	if Engine.is_editor_hint():
		get_tree().node_added.connect(_lay_out_on_main_thread)
		for label in get_tree().root.find_children("*", "RichTextLabel", true, false):
			_lay_out_on_main_thread(label)
		await _editor_started()
	else:
		# The jitter fix would make frames uneven even at a fixed rate.
		Engine.physics_jitter_fix = 0.0
		# A scenario that changes scene would free the runner.
		get_tree().current_scene = null
	await get_tree().process_frame
	var scenario = load(OS.get_environment("SCENARIO_SCRIPT")).new()
	scenario._problem_log = _problem_log
	get_tree().root.add_child(scenario)
	await scenario.call(OS.get_environment("SCENARIO_FUNCTION"))
	scenario._conclude()
	get_tree().quit()


func _process(_delta: float) -> void:
	if _problem_log.script_failed:
		print("@fail a script error stopped the scenario")
		get_tree().quit()


func _exit_tree() -> void:
	if OS.has_environment("SCENARIO_SCRIPT"):
		OS.remove_logger(_problem_log)


# Godot 4.6 lays out its log and help pages on a thread that shares an unlocked set with the main
# one. At a scenario's pace that can crash the editor.
func _lay_out_on_main_thread(node: Node) -> void:
	if node is RichTextLabel:
		node.threaded = false


func _editor_started() -> void:
	var files = Engine.get_singleton("EditorInterface").get_resource_filesystem()
	await files.sources_changed
	await get_tree().process_frame
	while files.is_scanning():
		await get_tree().process_frame

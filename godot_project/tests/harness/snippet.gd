extends "res://tests/scenario.gd"
## Plays a script from the manual for three seconds (see tests/engine/snippets.rs).


func play():
	var snippet = GDScript.new()
	snippet.source_code = OS.get_environment("SCENARIO_INPUT")
	if not check_eq(snippet.reload(), OK, "compiling"):
		return
	var instance = snippet.new()
	if check(instance is Node, "a snippet is a whole script that extends a node"):
		add_child(instance)
		await seconds(3)

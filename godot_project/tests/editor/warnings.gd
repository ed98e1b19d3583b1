@tool
extends "res://tests/editor/desk.gd"
## The configuration warnings in the Scene dock.


## The text of each warning sign in the dock, by its node's name.
func _warnings() -> Dictionary:
	var dock: Node = get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var editor: Node = dock.find_children("*", "SceneTreeEditor", true, false)[0]
	var item: TreeItem = editor.find_children("*", "Tree", false, false)[0].get_root()
	check_eq(item.get_text(0), String(EditorInterface.get_edited_scene_root().name), "the dock")
	var found := {}
	while item:
		for button in item.get_button_count(0):
			var text := item.get_button_tooltip_text(0, button)
			if "warning" in text:
				found[item.get_text(0)] = " ".join(text.replace("\n", " ").split(" ", false))
		item = item.get_next_in_tree()
	return found


## The text of the warning sign beside `node`, or "" if there is none.
func _warning(node: Node) -> String:
	await seconds(1.5)
	return _warnings().get(String(node.name), "")


func _scenes_under(folder: String) -> Array:
	var files := Array(DirAccess.get_files_at(folder))
	var paths := files.filter(func(file): return file.ends_with(".tscn"))
	paths = paths.map(func(file): return folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		paths += _scenes_under(folder.path_join(inner))
	return paths


func _warnings_of_scene(path: String) -> Dictionary:
	EditorInterface.open_scene_from_path(path)
	await frames(3)
	var found := _warnings()
	EditorInterface.close_scene()
	return found


## Sets a property as the inspector does.
func _edit(object: Object, property: String, value) -> void:
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Set", UndoRedo.MERGE_DISABLE, EditorInterface.get_edited_scene_root())
	manager.add_do_property(object, property, value)
	manager.commit_action()


# @editor
func test_a_warning_comes_and_goes_with_its_cause():
	var root := Node2D.new()
	var squad := add(root, "Formation2D", "Squad")
	add(squad, "Mover2D", "Pilot", {"motion": MotionStack.new()})
	var other := add(root, "Formation2D", "Other")
	add(add(other, "Node2D", "Member"), "Mover2D", "Misplaced")
	add(root, "SwarmEmitter2D", "Gun")
	root = await open(root)
	squad = root.get_node("Squad")
	var pilot := squad.get_node("Pilot")

	check("no members" in await _warning(squad), "an empty formation")
	check("no swarm" in await _warning(root.get_node("Gun")), "a lone emitter")
	var misplaced := root.get_node("Other/Member/Misplaced")
	check("child of the formation" in await _warning(misplaced), "a mover on a member")
	check_eq(await _warning(pilot), "")
	_edit(pilot.motion, "motions", [MotionChase.new()])
	check("needs a target" in await _warning(pilot), "a nested chase")
	_edit(pilot.motion, "motions", [MotionPath.new()])
	check("no curve" in await _warning(pilot), "a nested path")
	_edit(squad, "member_scene", load(Catalogue.ADDON + "examples/fighter.tscn"))
	check_eq(await _warning(squad), "")


# @editor
func test_no_scene_of_the_game_or_the_examples_has_one():
	pack(Area2D.new(), SCENE)
	check_eq((await _warnings_of_scene(SCENE)).size(), 1, "an area with no shape")
	var paths := _scenes_under("res://game") + Catalogue.files("examples", "tscn")
	check(paths.size() > 40, "the scenes are found")
	for path in paths:
		check_eq(await _warnings_of_scene(path), {}, path)


# @editor
func test_a_swarm_s_target_is_unused_only_if_no_shot_can_use_it():
	var root := Node2D.new()
	var goal := add(root, "Marker2D", "Goal")
	var burst := MotionFire.new()
	burst.motion = MotionHoming.new()
	add(root, "Swarm2D", "Plain", {"target": goal})
	add(root, "Swarm2D", "Bursting", {"target": goal, "motion": burst})
	var shared := add(root, "Swarm2D", "Shared", {"target": goal})
	add(root, "SwarmEmitter2D", "Gun", {"swarm": shared, "motion": burst.motion})
	root = await open(root)
	check("no use of the target" in await _warning(root.get_node("Plain")))
	check_eq(_warnings().keys(), ["Plain"])

@tool
extends "res://tests/editor/desk.gd"
## The editor, and a reload of the library, leave a scene as it was.


func _visit_all(root: Node) -> void:
	for node in root.get_children():
		await select(node)


func _libraries(found: Array, extension: String) -> Array:
	return found + Catalogue.files("bin", extension)


# @editor
func test_opening_and_saving_every_class_changes_nothing():
	var built := Catalogue.whole_scene()
	var values = Catalogue.snapshot(built)
	var root := await open(built)
	var text := FileAccess.get_file_as_string(SCENE)
	await _visit_all(root)
	check_eq(Catalogue.snapshot(root), values, "after every node was selected")
	check_eq(history().get_history_count(), 0, "steps in the history")
	check_eq(await saved_text(), text)


# @editor
func test_adding_each_node_can_be_undone_redone_saved_and_reopened():
	var root := await open(Node2D.new())
	var empty := await saved_text()
	var dock: Node = get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var dialog: Node = dock.find_children("*", "CreateDialog", false, false)[0]
	var add_button: Button = dock.find_children("*", "Button", true, false)[0]
	var types := Catalogue.inheriting("Node")
	for type in types:
		await select(root)
		add_button.pressed.emit()
		await frames(2)
		var search: LineEdit = dialog.gui_get_focus_owner()
		search.text = type
		search.text_changed.emit(type)
		await seconds(0.5)
		dialog.get_ok_button().pressed.emit()
		await frames(6)
	check_eq(root.get_children().map(func(node): return node.get_class()), types)
	var full := await saved_text()
	await undo(types.size())
	check_eq(await saved_text(), empty, "after undo")
	await undo(types.size(), true)
	check_eq(await saved_text(), full, "after redo")
	var values = Catalogue.snapshot(root)
	EditorInterface.reload_scene_from_path(SCENE)
	await frames(10)
	check_eq(Catalogue.snapshot(EditorInterface.get_edited_scene_root()), values, "reopened")


# @editor
func test_replacing_the_library_loses_nothing():
	var root := await open(Catalogue.whole_scene())
	var enemy := root.get_node("EnemyOrbital")
	var follower := root.get_node("MotionPath")
	await select(enemy)
	for round in 2:
		await drag("Orbit Radius", on_screen(enemy.position + Vector2(90 + round, 30)))
		await frames(10)
		var before := [Catalogue.snapshot(root), await saved_text(), path_of(follower)]
		var old_plugin := plugin.get_instance_id()
		for library in ["so", "dll", "dylib"].reduce(_libraries, []):
			DirAccess.copy_absolute(library, library + ".new")
			DirAccess.rename_absolute(library + ".new", library)
		var status := GDExtensionManager.reload_extension(
			Catalogue.ADDON + "arcade_motion.gdextension"
		)
		check_eq(status, GDExtensionManager.LOAD_STATUS_OK)
		GDExtensionManager.extensions_reloaded.emit()
		await frames(30)
		check(plugin.get_instance_id() != old_plugin, "the plugin is new")
		check_eq([Catalogue.snapshot(root), await saved_text(), path_of(follower)], before)
		check(view().ghosts > 0, "ghosts are drawn")
	check_eq(history().get_history_count(), 2, "a handle worked after the reload")
	await undo(2)
	check_eq(enemy.orbit_radius, 50.3125, "undone across reloads")
	var end := path_of(follower)[30]
	follower.get_node("Mover2D").motion.curve.set_point_position(1, Vector2(-500, 0))
	await frames(4)
	check(path_of(follower)[30] != end, "a curve is still watched")

@tool
extends "res://tests/scenario.gd"
## The base of the editor's scenarios: opens scenes, selects nodes and works the mouse.

const Parts = preload("res://tests/parts.gd")
const Catalogue = preload("res://tests/editor/catalogue.gd")
const SCENE = "res://edited.tscn"

var plugin: Node:
	get:
		return get_tree().root.find_children("*", "ArcadeMotionEditor", true, false)[0]


## Adds a new node to `parent`, to be saved with the scene.
func add(parent: Node, type: String, title: String, values := {}) -> Node:
	var node = Parts.make(type, values)
	node.name = title
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	return node


func pack(root: Node, path: String) -> PackedScene:
	root.name = path.get_file().get_basename().capitalize()
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, path)
	root.free()
	return load(path)


## Saves and frees `root`, opens the file in the 2D editor, and returns the root there.
func open(root: Node) -> Node:
	pack(root, SCENE)
	return await open_file(SCENE)


func open_file(path: String) -> Node:
	get_tree().root.size = Vector2i(1600, 1000)
	EditorInterface.open_scene_from_path(path)
	EditorInterface.set_main_screen_editor("2D")
	await frames(20)
	return EditorInterface.get_edited_scene_root()


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await frames(6)


func history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	var root := EditorInterface.get_edited_scene_root()
	return manager.get_history_undo_redo(manager.get_object_history_id(root))


## Presses Ctrl+Z, or Ctrl+Shift+Z, `times` over.
func undo(times := 1, redo := false) -> void:
	var values := {"keycode": KEY_Z, "command_or_control_autoremap": true, "shift_pressed": redo}
	for pressed in 2 * times:
		values.pressed = pressed % 2 == 0
		get_tree().root.push_input(Parts.make("InputEventKey", values))
		await frames(2)


func view() -> Dictionary:
	return plugin._get_view()


func path_of(node: Node) -> PackedVector2Array:
	return plugin._get_path_of(node)


## Where a global point is on the 2D editor's overlay.
func on_screen(point: Vector2) -> Vector2:
	return EditorInterface.get_editor_viewport_2d().global_canvas_transform * point


func click(at: Vector2, pressed: bool, button := MOUSE_BUTTON_LEFT) -> void:
	var values := {"position": at, "pressed": pressed, "button_index": button}
	view().overlay.gui_input.emit(Parts.make("InputEventMouseButton", values))
	await frames(3)


func move_mouse(to: Vector2) -> void:
	view().overlay.gui_input.emit(Parts.make("InputEventMouseMotion", {"position": to}))
	await frames(3)


## Drags the handle called `title` to a place on the overlay.
func drag(title: String, to: Vector2) -> void:
	if check(view().has(title), "no handle %s among %s" % [title, view().keys()]):
		var from: Vector2 = view()[title]
		await click(from, true)
		await move_mouse(from.lerp(to, 0.5))
		await move_mouse(to)
		await click(to, false)


## The text of the edited scene, as the editor saves it.
func saved_text() -> String:
	var path := EditorInterface.get_edited_scene_root().scene_file_path
	EditorInterface.save_scene_as(path, false)
	await frames(2)
	return FileAccess.get_file_as_string(path)

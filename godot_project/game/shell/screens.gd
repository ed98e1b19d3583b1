class_name Screens
## Makes the menu and the levels, and swaps one for another.

const MENU: String = "res://game/menu/menu.tscn"
const LEVELS: PackedStringArray = [
	"shooter", "race", "golf", "pool", "golf3d", "pegs", "zombies", "swarm"
]


static func level_path(level_name: String) -> String:
	return "res://game/%s/%s.tscn" % [level_name, level_name]


static func make(path: String, autoplay: bool) -> Node:
	var scene: PackedScene = load(path)
	var screen: Node = scene.instantiate()
	screen.set(&"autoplay", autoplay)
	return screen


## Puts the scene at `path` in the place of `screen`, so a level also works when it is run alone.
static func swap(screen: Node, path: String) -> void:
	_replace.call_deferred(screen, path)


static func _replace(screen: Node, path: String) -> void:
	var parent: Node = screen.get_parent()
	if not parent:
		return
	parent.get_tree().paused = false
	parent.remove_child(screen)
	parent.add_child(make(path, screen.get(&"autoplay")))
	screen.queue_free()

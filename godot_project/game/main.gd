extends Node
## Opens the menu, or the level named on the command line: `-- --level NAME [--autoplay]`.


func _ready() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var autoplay: bool = "--autoplay" in arguments
	var flag: int = arguments.find("--level")
	if flag < 0:
		add_child(Screens.make(Screens.MENU, autoplay))
		return
	var level_name: String = arguments[flag + 1] if flag + 1 < arguments.size() else ""
	if level_name in Screens.LEVELS:
		add_child(Screens.make(Screens.level_path(level_name), autoplay))
	else:
		var names: String = ", ".join(Screens.LEVELS)
		printerr('There is no level "%s". --level takes one of: %s.' % [level_name, names])
		get_tree().quit(2)

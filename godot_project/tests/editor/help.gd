@tool
extends "res://tests/editor/desk.gd"
## F1 help and icons, as the editor shows them.

const Reflection = preload("res://tests/reflection.gd")


func _page(type: String) -> String:
	var scripts := EditorInterface.get_script_editor()
	scripts.goto_help("class_name:" + type)
	await frames(2)
	for page in scripts.find_children(type, "EditorHelp", true, false):
		var text: RichTextLabel = page.find_children("*", "RichTextLabel", false, false)[0]
		check(not text.threaded, type + "'s page is laid out on a thread")
		return text.get_parsed_text()
	return ""


func _members(type: String) -> Array:
	var members := Reflection.properties(type) + Reflection.methods(type) + Reflection.signals(type)
	var constants := ClassDB.class_get_integer_constant_list(type, true)
	return members.map(func(entry): return entry.name) + Array(constants)


# @editor
func test_nothing_lacks_help():
	check(Catalogue.classes().size() >= 24, "the classes are found")
	for type in Catalogue.classes():
		var page := await _page(type)
		check(page.contains(type), type + " has no page")
		check(not page.contains("no description"), type + " has something undescribed")
		var stray := RegEx.create_from_string(r"`|\[(/|member|method|signal|constant|param|code)")
		check(stray.search(page) == null, type + " shows raw markup")
		# A member's entry is a bullet, its name, and then an indented text.
		for member in _members(type):
			var entry := RegEx.create_from_string(r"●[^\n]*%s\b[^\n]*\n+\t[^●\n]{8}" % member)
			check(entry.search(page) != null, "%s.%s has no help" % [type, member])


# @editor
func test_every_class_has_an_icon_of_its_own():
	var extension := ConfigFile.new()
	extension.load(Catalogue.ADDON + "arcade_motion.gdextension")
	var seen := []
	for type in Catalogue.classes():
		var icon: Texture2D = load(Catalogue.ADDON + extension.get_value("icons", type))
		check_eq(icon.get_size(), Vector2(16, 16), type)
		var drawing := FileAccess.get_file_as_string(icon.resource_path)
		check(drawing not in seen, type + " has another's icon")
		seen.append(drawing)

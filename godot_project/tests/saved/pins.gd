@tool
extends "res://tests/scenario.gd"
## Saved scenes are the users' data. files/ holds each class as the editor saved it, with every
## property away from its default, and values.cfg says what must be read back. Godot saves only
## what differs from the default, and enums as numbers, so defaults.cfg pins those too.
##
## After adding a class, a property or a constant, run `cargo xtask pin`. It only ever adds.

const Parts = preload("res://tests/parts.gd")
const Reflection = preload("res://tests/reflection.gd")

const FILES := "res://tests/saved/files"

## A section for each file.
var values := ConfigFile.new()
## A section for each class.
var defaults := ConfigFile.new()


func _init():
	values.load(FILES.path_join("values.cfg"))
	defaults.load(FILES.path_join("defaults.cfg"))


func test_every_saved_value_loads_intact():
	for file in values.get_sections():
		_check_file(file, load(FILES.path_join(file)))


func test_every_saved_value_loads_intact_on_a_thread():
	for file in values.get_sections():
		ResourceLoader.load_threaded_request(FILES.path_join(file), "", true)
	for file in values.get_sections():
		_check_file(file, Parts.collect(FILES.path_join(file)))


func test_defaults_and_numbers_have_not_changed():
	for type in defaults.get_sections():
		var facts := _facts(type)
		for key in defaults.get_section_keys(type):
			check_eq(facts.get(key), defaults.get_value(type, key), "%s.%s" % [type, key])


func test_everything_is_pinned():
	for type in Reflection.classes():
		var missing := _facts(type).keys().filter(
			func(k): return not defaults.has_section_key(type, k)
		)
		missing += _unsaved(type).map(func(property): return property.name)
		check_eq(missing, [], "run `cargo xtask pin` for " + type)


# The properties that no file holds yet.
func _unsaved(type: String) -> Array:
	var saved := []
	for file in values.get_sections():
		if values.get_value(file, "class") == type:
			saved.append_array(values.get_section_keys(file))
	return Reflection.stored_properties(type).filter(func(p): return p.name not in saved)


func _check_file(file: String, loaded: Resource):
	var top: Node = loaded.instantiate() if loaded is PackedScene else null
	var object: Object = top.get_node("Subject") if top else loaded
	for key in values.get_section_keys(file):
		var found := object.get_class() if key == "class" else _describe(object.get(key))
		check_eq(found, values.get_value(file, key), "%s: %s" % [file, key])
	if top:
		top.free()


# The defaults, enum numbers and constants of `type`, under their keys in defaults.cfg.
func _facts(type: String) -> Dictionary:
	var facts := {}
	var fresh: Object = ClassDB.instantiate(type)
	for property in Reflection.stored_properties(type):
		facts[property.name] = _describe(fresh.get(property.name))
		var choices := Reflection.choices(property)
		for label in choices:
			facts["%s/%s" % [property.name, label.to_pascal_case()]] = choices[label]
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		facts[constant] = ClassDB.class_get_integer_constant(type, constant)
	if fresh is Node:
		fresh.free()
	return facts


func _describe(value: Variant) -> String:
	if value is Node:
		return "%s %s" % [value.get_class(), value.name]
	if value is Resource:
		return "%s %s" % [value.get_class(), value.resource_name]
	if value is Array:
		return "[%s]" % ", ".join(value.map(_describe))
	return var_to_str(value) if value != null else "null"

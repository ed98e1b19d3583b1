@tool
extends "res://tests/saved/pins.gd"
## `cargo xtask pin`: has the editor save a value for each property that has none pinned yet.

const STAND_INS := {
	"Node": "Node2D",
	"PhysicsBody2D": "RigidBody2D",
	"PhysicsBody3D": "RigidBody3D",
	"Texture2D": "GradientTexture2D",
	"Material": "StandardMaterial3D",
}
const PATTERN := "<bulletml><action label='top'><fire><bullet/></fire></action></bulletml>"


func pin():
	DirAccess.make_dir_recursive_absolute(FILES)
	for type in Reflection.classes():
		var facts := _facts(type)
		for key in facts:
			defaults.set_value(type, key, defaults.get_value(type, key, facts[key]))
		# Properties that exclude each other, such as the kinds of target, take a file each.
		while not _unsaved(type).is_empty() and _failures == 0:
			await _save_a_file(type)
	values.save(FILES.path_join("values.cfg"))
	defaults.save(FILES.path_join("defaults.cfg"))
	if check_eq(_failures, 0):
		_copy_to_the_checkout()


func _save_a_file(type: String):
	var is_node := ClassDB.is_parent_class(type, "Node")
	var pattern := type.to_snake_case() + ("_%d.tscn" if is_node else "_%d.tres")
	var number := 1
	while values.has_section(pattern % number):
		number += 1
	var file := pattern % number
	var path := FILES.path_join(file)
	if is_node:
		var top := await _open_a_scene(type, path)
		_fill(top.get_node("Subject"), file, top)
		await frames(5)
		EditorInterface.save_scene_as(path, false)
	else:
		var resource: Resource = ClassDB.instantiate(type)
		_fill(resource, file, null)
		check_eq(ResourceSaver.save(resource, path), OK)
	_check_file(file, ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE))
	note("wrote " + file)


func _open_a_scene(type: String, path: String) -> Node:
	var top: Node = Node3D.new() if ClassDB.is_parent_class(type, "Node3D") else Node2D.new()
	top.name = "Scene"
	_add(top, type, "Subject")
	var scene := PackedScene.new()
	scene.pack(top)
	ResourceSaver.save(scene, path)
	top.free()
	EditorInterface.open_scene_from_path(path)
	await frames(5)
	return EditorInterface.get_edited_scene_root()


func _add(top: Node, type: String, node_name: String) -> Node:
	var node: Node = ClassDB.instantiate(type)
	node.name = node_name
	top.add_child(node)
	node.owner = top
	return node


func _fill(object: Object, file: String, top: Node):
	var type := object.get_class()
	var properties := _unsaved(type)
	for property in properties:
		object.set(property.name, _other_value(property, object.get(property.name), top))
	values.set_value(file, "class", type)
	var names := properties.map(func(property): return property.name)
	for property in object.get_property_list():
		if property.name in names and property.usage & PROPERTY_USAGE_STORAGE:
			var saved := _describe(object.get(property.name))
			check(saved != defaults.get_value(type, property.name), property.name + " is unchanged")
			values.set_value(file, property.name, saved)
	check(values.get_section_keys(file).size() > 1, "%s never saves %s" % [type, names])


# Differs from the default, and mostly from other properties' values, so that a swap shows.
func _other_value(property: Dictionary, default: Variant, top: Node) -> Variant:
	var choices := Reflection.choices(property).values()
	if not choices.is_empty():
		choices.erase(default)
		return choices.back()
	var share: float = (property.name.hash() % 63 * 2 + 1) / 128.0
	var ends := Reflection.slider(property)
	var number: float = lerpf(ends[0], ends[1], share) if ends else share * 64
	var of_type := {
		TYPE_BOOL: func(): return not default,
		TYPE_INT: func(): return default + 1,
		TYPE_FLOAT: func(): return number,
		TYPE_STRING: func(): return PATTERN if property.name == "text" else "é " + property.name,
		TYPE_STRING_NAME: func(): return "é " + property.name,
		TYPE_VECTOR2: func(): return Vector2(number, number + 1),
		TYPE_VECTOR3: func(): return Vector3(number, number + 1, number + 2),
		TYPE_RECT2: func(): return Rect2(-number, 1, 640, 360),
		TYPE_COLOR: func(): return Color(share, 0.25, 0.5, 0.75),
		TYPE_OBJECT: func(): return _object(property, property.name, top),
		TYPE_ARRAY: func(): return _array(property, default, top),
	}
	return of_type[property.type].call()


func _array(property: Dictionary, default: Array, top: Node) -> Array:
	var array := default.duplicate()
	array.assign(["first", "second"].map(func(title): return _object(property, title, top)))
	return array


func _object(property: Dictionary, title: String, top: Node) -> Object:
	var type := Reflection.wanted_class(property)
	type = STAND_INS.get(type, type)
	if ClassDB.is_parent_class(type, "Node"):
		return _add(top, type, title.to_pascal_case())
	var resource: Resource = ClassDB.instantiate(type)
	if resource is PackedScene:
		var member := Node2D.new()
		member.name = "Member"
		resource.pack(member)
		member.free()
	resource.resource_name = title
	return resource


func _copy_to_the_checkout():
	var folder := checkout_path(FILES.replace("res://", "godot_project/"))
	DirAccess.make_dir_recursive_absolute(folder)
	for file in DirAccess.get_files_at(FILES):
		check_eq(DirAccess.copy_absolute(FILES.path_join(file), folder.path_join(file)), OK)

@tool
## The addon's classes, and a scene that holds them all.

const Reflection = preload("res://tests/reflection.gd")

const ADDON = "res://addons/arcade_motion/"
## Hidden from users, which a script has no way to ask.
const INTERNAL = ["ArcadeMotionEditor", "ShotDragListener"]


static func classes() -> Array:
	return Reflection.all_classes().filter(func(type): return type not in INTERNAL)


static func inheriting(base: String) -> Array:
	return classes().filter(func(type): return ClassDB.is_parent_class(type, base))


static func files(folder: String, extension: String) -> Array:
	var names := Array(DirAccess.get_files_at(ADDON + folder))
	names = names.filter(func(file): return file.get_extension() == extension)
	return names.map(func(file): return (ADDON + folder).path_join(file))


## Every node, and a mover for every motion, with no number or switch left at its default.
static func whole_scene() -> Node2D:
	var root := Node2D.new()
	root.name = "Edited"
	var motions := {}
	for type in inheriting("Resource").filter(func(type): return type.begins_with("Motion")):
		motions[type] = _altered(type)
	motions.MotionPath.curve = Curve2D.new()
	motions.MotionPath.curve.add_point(Vector2.ZERO)
	motions.MotionPath.curve.add_point(Vector2(300, 100))
	motions.MotionStack.motions = [motions.MotionWave, motions.MotionChase]
	motions.MotionSequence.motions = [motions.MotionStack, motions.MotionOrbit]
	for type in inheriting("Node"):
		_adopt(root, _altered(type), type)
	_adopt(root.get_node("Formation2D"), _altered("EnemyWave"), "Member")
	root.get_node("Swarm2D").motion = motions.MotionHoming
	root.get_node("SwarmEmitter2D").swarm = root.get_node("Swarm2D")
	for type in motions:
		var mover = _altered("Mover2D")
		mover.motion = motions[type]
		_adopt(_adopt(root, Node2D.new(), type), mover, "Mover2D")
		mover.target = root.get_node("EnemyOrbital")
	return root


## All the stored values under `value`, with nested resources, in a form that can be compared.
static func snapshot(value) -> Variant:
	if value is Array:
		return value.map(snapshot)
	if not value is Object:
		return value
	var values := {}
	for property in value.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			var held = value.get(property.name)
			values[property.name] = held.name if held is Node else snapshot(held)
	if value is Node:
		values.children = snapshot(value.get_children(true))
	return values


static func _adopt(parent: Node, node: Node, title: String) -> Node:
	node.name = title
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	if node is Node2D:
		node.position = Vector2(30, 20) * node.get_index()
	return node


static func _altered(type: String) -> Object:
	var object = ClassDB.instantiate(type)
	for property in Reflection.stored_properties(type):
		var value = object.get(property.name)
		match property.type:
			TYPE_BOOL:
				object.set(property.name, not value)
			TYPE_INT:
				var choices := Reflection.choices(property).size()
				object.set(property.name, (value + 1) % choices if choices else value + 1)
			TYPE_FLOAT:
				object.set(property.name, value / 2 + 0.3125)
			TYPE_VECTOR2:
				object.set(property.name, value + Vector2(3, 4))
	return object

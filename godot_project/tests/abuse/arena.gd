extends Node2D
## A small walled world in which any class of the addon can be put to work.

const Parts = preload("res://tests/parts.gd")
const Reflection = preload("res://tests/reflection.gd")
const Slowing = preload("res://tests/abuse/slowing.gd")
const Values = preload("res://tests/abuse/values.gd")
const PATTERN := "res://addons/arcade_motion/presets/patterns/sprinkler.xml"

## From the centre to each wall.
const HALF := 340.0

var rng := RandomNumberGenerator.new()
var target: Node2D = Area2D.new()
## Whether the things staged get random settings, or keep their defaults.
var varied := false

var _motion_depth := 0


func _init(seed_number := 0):
	rng.seed = seed_number
	for side in [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]:
		Parts.wall(self, Rect2(side * (2 * HALF), Vector2.ZERO).grow(HALF))
	target.position = Vector2(60, 20)
	target.add_child(Parts.circle(30))
	target.add_to_group("targets")
	add_child(target)
	var ground := StaticBody3D.new()
	ground.add_child(_shape_3d(BoxShape3D.new()))
	ground.get_child(0).shape.size = Vector3(40, 1, 40)
	ground.position.y = -1.5
	add_child(ground)


## A working instance of `type`, with all that it needs around it. Nodes go under `parent`.
func stage(type: String, parent: Node = self) -> Object:
	var object := _make(type, parent)
	if object is BulletML:
		stage("SwarmEmitter2D", parent).pattern = object
		return object
	if object is Resource:
		for user in ["Mover2D", "Mover2D", "Swarm2D"]:
			stage(user, parent).motion = object
		return object

	if type == "Mover2D":
		parent = _movable(parent)
	elif object is CollisionObject2D:
		object.add_child(Parts.circle(12))
	elif type == "Formation2D":
		for member in ["EnemyWave", "EnemyOrbital", "Node2D"]:
			object.add_child(Parts.make(member))
	if object is Node2D and type != "Mover2D":
		object.position = _place()
	parent.add_child(object)
	if type == "Swarm2D":
		for member in 6:
			object.spawn(_place() if member else target.position, _place())
	elif "launch_velocity" in object:
		object.launch_velocity = ordinary(_property(type, "launch_velocity"), object)
	return object


## A value that a game might give to a property or argument of `object`.
func ordinary(info: Dictionary, object: Object, parent: Node = self) -> Variant:
	if info.name == "projectile":
		# It takes the place of a predictor's body, which needs its turn too.
		return _projectile(object is Node3D) if varied and rng.randf() < 0.3 else null
	if info.type == TYPE_OBJECT:
		return _object(Reflection.wanted_class(info), parent)
	if info.type == TYPE_ARRAY:
		var array: Array = object.get(info.name).duplicate()
		array.assign([0, 1].map(func(_i): return _object(Reflection.wanted_class(info), parent)))
		return array
	if info.name == "id" and object.has_method("get_ids") and object.get_count() > 0:
		return object.get_ids()[rng.randi() % object.get_count()]
	if info.name == "target_group":
		return &"targets"
	# A lower limit is a request to refuse spawns.
	var value = null if info.name == "max_members" else Values.ordinary(info, rng)
	return object.get(info.name) if value == null else value


## What a careless script might give instead.
func hostile(info: Dictionary, object: Object) -> Array:
	if info.type == TYPE_OBJECT:
		return _hostile_objects(Reflection.wanted_class(info), object)
	if info.type != TYPE_ARRAY:
		return Values.hostile(info.type) + Values.slider_ends(info)
	var arrays := []
	for element in [[], [null], [null, object]]:
		arrays.append(object.get(info.name).duplicate())
		arrays.back().assign(element)
	return arrays


func arguments(method: Dictionary, object: Object, parent: Node = self) -> Array:
	var members: Array = object.get_members() if object is Formation2D else []
	if not members.is_empty():
		var member: Node2D = members[rng.randi() % members.size()]
		var values := {node = member, slot = -1 if method.name == "join" else 0}
		return method.args.map(func(info): return values[info.name])
	return method.args.map(func(info): return ordinary(info, object, parent))


## All that can be read from each node under `top`: transforms, properties and getters.
static func observe(top: Node) -> Dictionary:
	var seen := {}
	var nodes := top.find_children("*", "", true, false)
	for index in nodes.size():
		var node := nodes[index]
		var label := "%s %d" % [node.get_class(), index]
		if node is Node2D or node is Node3D:
			seen[label] = node.transform
		if ClassDB.class_get_api_type(node.get_class()) == ClassDB.API_EXTENSION:
			seen.merge(read(node, label))
	return seen


static func read(object: Object, label: String) -> Dictionary:
	var seen := {}
	for method in ClassDB.class_get_method_list(object.get_class(), true):
		var is_plain: bool = method.return.type not in [TYPE_OBJECT, TYPE_ARRAY]
		if method.name.begins_with("get_") and method.args.is_empty() and is_plain:
			var value = object.call(method.name)
			var means_no_target: bool = method.name == "get_distance_to_target" and value == INF
			seen["%s.%s" % [label, method.name]] = null if means_no_target else value
	return seen


func _make(type: String, parent: Node) -> Object:
	var object: Object = Slowing.new() if type == "MotionScript" else ClassDB.instantiate(type)
	for property in Reflection.writable_properties(type):
		var is_part: bool = property.type in [TYPE_OBJECT, TYPE_ARRAY]
		if is_part or (varied and rng.randf() < 0.5 and property.name != "active"):
			object.set(property.name, ordinary(property, object, parent))
	return object


func _property(type: String, property_name: String) -> Dictionary:
	return Reflection.properties(type).filter(func(p): return p.name == property_name)[0]


func _place() -> Vector2:
	return Vector2(rng.randf_range(-200, 200), rng.randf_range(-200, 200))


func _object(type: String, parent: Node) -> Object:
	if type == "Swarm2D":
		return stage(type, parent)
	if type == "Path2D":
		var path: Path2D = Parts.make(type, {curve = _resource("Curve2D", parent)})
		parent.add_child(path)
		return path
	if ClassDB.is_parent_class(type, "CollisionObject2D"):
		return _body(Values.pick(["RigidBody2D", "CharacterBody2D"], rng), parent)
	if ClassDB.is_parent_class(type, "Node3D"):
		var ball: Node3D = Parts.make(Values.pick(["RigidBody3D", "CharacterBody3D"], rng))
		ball.add_child(_shape_3d(SphereShape3D.new()))
		parent.add_child(ball)
		return ball if ball.is_class(type) else null
	if ClassDB.is_parent_class(type, "Node"):
		return target if is_instance_valid(target) else null
	return _resource(type, parent)


func _resource(type: String, parent: Node) -> Resource:
	match type:
		"Material", "Gradient", "Curve":
			return Parts.make("StandardMaterial3D" if type == "Material" else type)
		"Texture2D":
			return ImageTexture.create_from_image(Image.create(4, 4, false, Image.FORMAT_RGB8))
		"BulletML":
			# A pattern takes the place of an emitter's volleys, which need their turn too.
			return load(PATTERN) if varied and rng.randf() < 0.5 else null
		"Curve2D":
			var curve := Curve2D.new()
			for point in 3:
				curve.add_point(_place(), _place() / 4, _place() / 4)
			return curve
		"PackedScene":
			var member: Node = Parts.make("EnemyWave")
			var scene := PackedScene.new()
			scene.pack(member)
			member.free()
			return scene
	return _motion(parent)


func _projectile(is_3d: bool) -> PackedScene:
	var ball: Node = Parts.make("RigidBody3D" if is_3d else "RigidBody2D")
	var shape: Node = _shape_3d(SphereShape3D.new()) if is_3d else Parts.circle(10)
	ball.add_child(shape)
	shape.owner = ball
	var scene := PackedScene.new()
	scene.pack(ball)
	ball.free()
	return scene


func _motion(parent: Node) -> Resource:
	if _motion_depth > 1:
		return Parts.make("MotionWave")
	_motion_depth += 1
	var types := Reflection.resources().filter(func(other): return other != "BulletML")
	var motion := _make(Values.pick(types, rng), parent)
	_motion_depth -= 1
	return motion


func _hostile_objects(type: String, object: Object) -> Array:
	var objects := [null]
	if object.is_class(type):
		objects.append(object)
	if type in Reflection.resources():
		objects.append(Resource.new())
	if ClassDB.is_parent_class(type, "Resource"):
		var blank := "Placeholder" + type if type in ["Texture2D", "Material"] else type
		return objects + ([Parts.make(blank)] if ClassDB.can_instantiate(blank) else [])
	var concrete := type.replace("CollisionObject", "RigidBody")
	var bare: Node = Parts.make(concrete)
	add_child(bare)
	var outside: Node = Parts.make(concrete)
	tree_exited.connect(outside.free)
	var dying: Node = Parts.make(concrete)
	add_child(dying)
	dying.queue_free()
	var freed: Node = Parts.make(concrete)
	objects += [bare, outside, dying, freed]
	freed.free()
	return objects


func _movable(parent: Node) -> Node2D:
	var kinds := ["Area2D", "CharacterBody2D", "RigidBody2D", "SteeredBoat", "EnemyWave"]
	if varied and rng.randf() < 0.7:
		return _body(Values.pick(kinds, rng), parent)
	return Parts.marker(parent, _place())


func _body(type: String, parent: Node) -> Node2D:
	var body: Node2D = Parts.make(type, {"position": _place()})
	body.add_child(Parts.circle(10))
	parent.add_child(body)
	return body


func _shape_3d(shape: Shape3D) -> CollisionShape3D:
	return Parts.make("CollisionShape3D", {"shape": shape})

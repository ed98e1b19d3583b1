extends "res://tests/scenario.gd"
## The operations that monkey.gd picks from. Each is one that the engine allows.

const Arena = preload("res://tests/abuse/arena.gd")
const Parts = preload("res://tests/parts.gd")
const Reflection = preload("res://tests/reflection.gd")
const Values = preload("res://tests/abuse/values.gd")

## How often each operation is picked.
const WEIGHTS := {
	"spawn": 16,
	"free_now": 4,
	"free_later": 3,
	"detach": 3,
	"attach": 4,
	"move_to_another_parent": 6,
	"copy": 3,
	"pack_and_reload": 1,
	"load_on_a_thread": 0.4,
	"set_a_property": 20,
	"edit_a_motion": 8,
	"retarget": 8,
	"call_a_method": 20,
	"place": 6,
	"shoot": 3,
	"change_process_mode": 2,
	"change_time": 1,
	"add_a_viewport": 0.3,
	"change_scene": 0.03,
}

var rng: RandomNumberGenerator
var arena: Arena
var done := 0
var _classes := Reflection.classes()
var _nodes := []
var _detached := []
var _loading := []
var _is_paused := false
## Objects with a call or a signal under way, which the engine forbids freeing.
var _busy := []


func spawn():
	arena.stage(Values.pick(Reflection.nodes(), rng), _any_parent())


func free_now():
	var node := _any()
	if not node:
		return
	if _busy.any(func(b): return is_instance_valid(b) and (b == node or node.is_ancestor_of(b))):
		node.queue_free()
	else:
		node.free()


func free_later():
	var node := _any()
	if node:
		node.queue_free()


func detach():
	var node := _any()
	if node:
		node.get_parent().remove_child(node)
		_detached.append(node)


func attach():
	var node = _detached.pop_back()
	if is_instance_valid(node):
		_any_parent().add_child(node)


func move_to_another_parent():
	var node := _any()
	var parent := _any_parent()
	if node and node != parent and not node.is_ancestor_of(parent):
		node.reparent(parent, false)


func copy():
	var node := _any()
	if node and _branch(node).size() < 20:
		# The engine cannot copy from its file an instance whose children have been moved about.
		var flags := DUPLICATE_SIGNALS | DUPLICATE_GROUPS | DUPLICATE_SCRIPTS
		_any_parent().add_child(node.duplicate(flags))


func pack_and_reload():
	var path := _save_a_branch()
	if path:
		_any_parent().add_child(load(path).instantiate())


func load_on_a_thread():
	var path := _save_a_branch()
	if path:
		ResourceLoader.load_threaded_request(path, "", true)
		_loading.append(path)


func _collect_loaded():
	while not _loading.is_empty():
		var scene: PackedScene = Parts.collect(_loading.pop_back())
		var thread := Thread.new()
		thread.start(scene.instantiate)
		# The thread may be waiting on the renderer, which only this one can run.
		while thread.is_alive():
			RenderingServer.force_sync()
			OS.delay_usec(100)
		_any_parent().add_child(thread.wait_to_finish())


# Without internal children, which are not the user's.
func _branch(top: Node) -> Array:
	return top.get_children().reduce(func(all, child): return all + _branch(child), [top])


func _save_a_branch() -> String:
	var top := _any()
	var branch: Array = _branch(top) if top else []
	if branch.is_empty() or branch.size() > 20:
		return ""
	for node in branch:
		# The engine can save no path to a node that is in another tree.
		for property in Reflection.stored_properties(node.get_class()):
			var value = node.get(property.name)
			if value is Node and not value.is_inside_tree():
				node.set(property.name, null)
		if node != top:
			# Nor one through a name that it made up.
			node.name = "Part%d" % node.get_instance_id()
			node.owner = top
	var scene := PackedScene.new()
	scene.pack(top)
	for node in branch:
		node.owner = null
	var path := "user://branch_%d.%s" % [done, Values.pick(["tscn", "scn"], rng)]
	return path if check_eq(ResourceSaver.save(scene, path), OK) else ""


func set_a_property():
	_vary(_any("ours"))


func edit_a_motion():
	var node := _any("ours")
	_vary(node.get("motion") if node else null)


func _vary(object: Object):
	var properties := Reflection.writable_properties(object.get_class()) if object else []
	if not properties.is_empty():
		var property: Dictionary = Values.pick(properties, rng)
		object.set(property.name, arena.ordinary(property, object, get_tree().current_scene))


func retarget():
	var node := _any("ours")
	for property in Reflection.writable_properties(node.get_class()) if node else []:
		var wanted := Reflection.wanted_class(property)
		if property.type == TYPE_OBJECT and ClassDB.is_parent_class(wanted, "Node"):
			node.set(property.name, _any(wanted))


func call_a_method():
	var node := _any("ours")
	var methods := Reflection.methods(node.get_class()) if node else []
	# To fire with no swarm is the caller's error, and is reported as one.
	# So is to ask a formation about members that it lacks, or to revive what is being freed.
	if node is Formation2D and (not node.is_inside_tree() or node.get_members().is_empty()):
		return
	if node and node.is_queued_for_deletion():
		methods = methods.filter(func(method): return method.name != "revive")
	if not methods.is_empty() and not (node is SwarmEmitter2D and node.swarm == null):
		var method: Dictionary = Values.pick(methods, rng)
		_busy.append(node)
		node.callv(method.name, arena.arguments(method, node, get_tree().current_scene))
		_busy.pop_back()


func place():
	var node := _any("Node2D")
	if node:
		node.position = Vector2(rng.randfn(0, 150), rng.randfn(0, 150))
		node.rotation = rng.randfn()
		node.scale = Values.pick([Vector2.ONE, Vector2.ONE, Vector2(2, 2), Vector2(-1, 1)], rng)
		node.visible = rng.randf() < 0.8


func shoot():
	var victim := _any("Area2D")
	if victim:
		var projectile: Area2D = Parts.make("Area2D", {"position": victim.global_position})
		projectile.add_child(Parts.circle(40))
		projectile.add_to_group("projectiles")
		get_tree().current_scene.add_child(projectile)


func change_process_mode():
	var node := _any()
	if node:
		node.process_mode = rng.randi_range(PROCESS_MODE_INHERIT, PROCESS_MODE_DISABLED)


func change_time():
	_is_paused = rng.randf() < 0.15
	if _is_paused:
		get_tree().paused = true
	Engine.time_scale = Values.pick([1.0, 1.0, 0.0, 0.1, 3.0, 10.0], rng)
	Engine.physics_ticks_per_second = Values.pick([30, 60, 60, 120], rng)


func add_a_viewport():
	var viewport := SubViewport.new()
	viewport.own_world_3d = rng.randf() < 0.5
	viewport.add_to_group("viewports")
	get_tree().current_scene.add_child(viewport)


func change_scene():
	get_tree().change_scene_to_node(Node2D.new())


# In a handler, the emitter and what is next to it are the likeliest victims.
func _any(type := "Node") -> Node:
	for attempt in 20:
		var node = Values.pick(_nodes, rng)
		if not _busy.is_empty() and rng.randf() < 0.5:
			node = _busy.back()
			if is_instance_valid(node) and rng.randf() < 0.3 and node.get_parent() in _nodes:
				node = node.get_parent()
		if is_instance_valid(node) and node.is_inside_tree():
			if node.is_class(type) or (type == "ours" and node.get_class() in _classes):
				return node
	return null


func _any_parent() -> Node:
	var viewports := get_tree().get_nodes_in_group("viewports")
	var parent: Node = _any("Node2D") if rng.randf() < 0.3 else null
	if rng.randf() < 0.15:
		parent = Values.pick(viewports, rng)
	return parent if parent and parent.get_path().get_name_count() < 8 else get_tree().current_scene

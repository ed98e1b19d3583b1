extends "res://tests/abuse/antics.gd"
## Does at random all that a game can do to the addon's nodes, from inside their signals too.
## Warnings are in order, as it often takes away what a node needs. Errors and leaks are not.

const OPERATIONS_A_FRAME := 25
const MOST_NODES := 120
const MOST_NESTED_SIGNALS := 3

var signals_seen := {}

var _adopted := {}
var _recent := []


# @timeout 900
func test_100_000_operations():
	await _run(1, 100_000)
	for type in _classes:
		for info in Reflection.signals(type):
			# Dragging needs a pointer.
			if not info.name.begins_with("aim_"):
				check(info.name in signals_seen, "never heard %s.%s" % [type, info.name])


# @timeout 900
# @setting physics/common/physics_interpolation=true
# @setting physics/3d/physics_engine="Jolt Physics"
# @fps 144
func test_with_interpolation_and_jolt():
	await _run(2, 20_000)


func _init():
	process_mode = PROCESS_MODE_ALWAYS


# Two faults of Godot Physics are stepped round here. It cannot be unpaused in mid-tick, and at a
# time scale of 0 it divides by the step, so that its bodies in contact turn to NaN.
func _process(_delta):
	get_tree().paused = _is_paused
	for server in [PhysicsServer2D, PhysicsServer3D]:
		server.set_active(Engine.time_scale > 0 and not _is_paused)


func _run(seed_number: int, count: int):
	arena = Arena.new(seed_number)
	arena.varied = true
	rng = arena.rng
	add_child(arena)
	get_tree().node_added.connect(_adopt)
	change_scene()
	while done < count:
		await (get_tree().physics_frame if rng.randf() < 0.3 else get_tree().process_frame)
		if get_tree().current_scene:
			_collect_loaded()
			_cull()
			for operation in OPERATIONS_A_FRAME:
				_operate()
		if not _is_sound():
			break
	get_tree().node_added.disconnect(_adopt)
	_busy.resize(MOST_NESTED_SIGNALS)
	for path in _loading:
		Parts.collect(path)
	for node in _detached:
		if is_instance_valid(node):
			node.free()
	get_tree().unload_current_scene()
	await frames(2)
	_is_sound()
	note("%d operations; signals: %s" % [done, signals_seen])


func _is_sound() -> bool:
	var faults := take_problems().filter(func(p): return not p.is_warning)
	for node in _nodes:
		if is_instance_valid(node) and "transform" in node and not node.transform.is_finite():
			faults.append("%s is at %s" % [node, node.transform])
	return check(faults.is_empty(), "%s after %d: %s" % [faults.slice(0, 2), done, _recent])


func _operate():
	if not get_tree().current_scene:
		return
	var operation: String = WEIGHTS.keys()[rng.rand_weighted(WEIGHTS.values())]
	_recent = _recent.slice(-OPERATIONS_A_FRAME) + [operation]
	done += 1
	call(operation)


func _adopt(node: Node):
	if node.get_instance_id() in _adopted or node.get_parent() == get_tree().root:
		return
	_adopted[node.get_instance_id()] = true
	var is_shape := node is CollisionShape2D or node is CollisionShape3D
	if not is_shape and node in node.get_parent().get_children():
		_nodes.append(node)
	if node.get_class() in _classes:
		for info in Reflection.signals(node.get_class()):
			var handler := _on_signal.bind(node, info.name)
			node.connect(info.name, handler.unbind(info.args.size()) if info.args else handler)


func _on_signal(emitter, signal_name: String):
	signals_seen[signal_name] = signals_seen.get(signal_name, 0) + 1
	# Some come thousands of times, and would crowd out the rest.
	var is_chosen = rng.randf() < 300.0 / signals_seen[signal_name]
	if is_chosen and _busy.size() < MOST_NESTED_SIGNALS:
		_busy.append(emitter)
		_operate()
		_busy.pop_back()


func _cull():
	_nodes = _nodes.filter(is_instance_valid)
	_detached = _detached.filter(is_instance_valid)
	for excess in maxi(0, _nodes.size() - MOST_NODES) / 2:
		free_now()
	while _detached.size() > 5:
		var node = _detached.pop_front()
		if is_instance_valid(node):
			node.free()
	for node in _nodes:
		if is_instance_valid(node) and node.is_class("Swarm2D") and node.get_count() > 1000:
			node.clear()

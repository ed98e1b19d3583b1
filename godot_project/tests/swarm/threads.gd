extends "res://tests/swarm/stage.gd"
## From any thread, each call works or gets one error, and a Logger may read the node meanwhile.


class Reader:
	extends Logger

	var read: Callable
	var values := []

	func _log_error(_function, _file, _line, _code, _why, _notify, _type, _traces) -> void:
		values.append(read.call())


class Worker:
	extends Node2D

	var work: Callable

	func _init() -> void:
		process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD

	func _process(_delta: float) -> void:
		set_process(false)
		work.call()


func _on_a_thread(work: Callable) -> void:
	var thread := Thread.new()
	thread.start(work)
	while thread.is_alive():
		await frames(1)
	thread.wait_to_finish()


func _in_a_group(work: Callable) -> void:
	var worker := Worker.new()
	worker.work = work
	add_child(worker)
	await frames(2)


## Calls each of the class's own methods that takes numbers, and sets each property to its value.
func _use_everything(node: Node2D, id: int) -> void:
	var examples := {
		TYPE_NIL: "data",
		TYPE_INT: 0,
		TYPE_FLOAT: 1.0,
		TYPE_VECTOR2: Vector2.ONE,
		TYPE_COLOR: Color.RED,
		TYPE_OBJECT: self,
		TYPE_PACKED_INT32_ARRAY: [0],
		TYPE_PACKED_INT64_ARRAY: [id],
		TYPE_PACKED_FLOAT32_ARRAY: [1.0],
		TYPE_PACKED_VECTOR2_ARRAY: [Vector2.ONE],
		TYPE_PACKED_COLOR_ARRAY: [Color.RED],
	}
	var argument := func(info): return id if info.name == "id" else examples[info.type]
	for method in ClassDB.class_get_method_list(node.get_class(), true):
		if method.name.begins_with("set_") and method.name.substr(4) in node:
			node.call(method.name, node.get(method.name.substr(4)))
		elif method.name not in ["fire", "fire_at"]:
			node.callv(method.name, method.args.map(argument))


# @threads
func test_every_call_and_property_works_from_other_threads():
	var swarm := add_swarm({motion = MotionChase.new(), target = add_marker(Vector2(50, 50))})
	var emitter := add_emitter(swarm, {target = swarm.target, interval = 0.01})
	var rounds := []
	var work := func():
		for i in 50:
			_use_everything(swarm, swarm.spawn(Vector2.ZERO, Vector2.ZERO))
			_use_everything(emitter, 0)
			rounds.append(i)
	await _on_a_thread(work)
	await _in_a_group(work)
	check_eq(rounds.size(), 100)


# @threads
func test_an_emitter_fires_from_a_thread_group_and_refuses_other_threads():
	var swarm := add_swarm()
	var values := {count = 1, speed = 0, emitting = false, position = Vector2(70, 0)}
	var emitter := add_emitter(swarm, values.merged({target = add_marker(Vector2.ONE)}))
	var volleys := []
	emitter.fired.connect(func(): volleys.append(true))
	await _in_a_group(emitter.fire)
	check_eq([Array(swarm.get_positions()), volleys], [[Vector2(70, 0)], [true]])
	check_eq(take_problems(), [])
	await _on_a_thread(emitter.fire)
	check_eq(take_problems().size(), 1)
	check_eq([swarm.get_count(), volleys], [1, [true]])


# @threads
func test_a_logger_reads_the_swarm_and_the_emitter_whose_errors_it_logs():
	var swarm := add_swarm({max_members = 1})
	var emitter := add_emitter(swarm, {emitting = false})
	var lone := add_emitter(null, {emitting = false})
	var id := swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	var logger := Reader.new()
	logger.read = func(): return [swarm.get_count(), swarm.radius, emitter.count, lone.count]
	var mistakes := [
		swarm.spawn.bind(Vector2.ZERO, Vector2.ZERO),
		swarm.spawn_many.bind([Vector2.ZERO], []),
		swarm.set_member_scale.bind(id, NAN),
		swarm.set_member_positions.bind([id], []),
		swarm.set_radius.bind(-1.0),
		emitter.set_speed.bind(NAN),
		emitter.fire,
		lone.fire,
		emitter.set_emitting.bind(true),
	]
	OS.add_logger(logger)
	mistakes.map(func(mistake): mistake.call())
	await frames(2)
	OS.remove_logger(logger)
	check_eq(take_problems().size(), mistakes.size())
	check_eq(logger.values, mistakes.map(func(_mistake): return [1, 4.0, 12, 12]))


# @drawn
# @threads
func test_a_logger_reads_a_swarm_while_the_engine_refuses_its_shader():
	var shader := Shader.new()
	shader.code = "shader_type canvas_item; void fragment() { COLOR = mistake; }"
	var values := {texture = plain_texture(Vector2i(8, 8), Color.WHITE), hframes = 2}
	var swarm := add_swarm(values)
	swarm.material = assign(ShaderMaterial.new(), {shader = shader})
	swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	var logger := Reader.new()
	logger.read = swarm.get_count
	OS.add_logger(logger)
	await frames(3)
	OS.remove_logger(logger)
	take_problems()
	check(logger.values.size() > 0 and logger.values.all(func(count): return count == 1))

extends "res://bench/bench.gd"
## SwarmEmitter2D, beside a script that fires the same volleys into the same swarm.

const INTERVAL := 0.23
const SPEED := 200.0
const SPIN := 2.0


class ScriptedEmitter:
	extends Node2D

	signal fired

	var swarm: Swarm2D
	var count := 12

	var _time := 0.0
	var _due := 0.0

	func _process(delta: float) -> void:
		while _due < _time - 1e-6:
			fire(_time - _due)
			_due += INTERVAL
		_time += delta

	func fire(age := 0.0) -> PackedInt64Array:
		var positions := PackedVector2Array()
		var velocities := PackedVector2Array()
		var origin := global_position
		var aim := global_rotation + SPIN * (_time - age)
		for index in count:
			var velocity := Vector2.from_angle(aim + TAU * index / count) * SPEED
			positions.append(origin + velocity * age)
			velocities.append(velocity)
		var ids := swarm.spawn_many(positions, velocities)
		fired.emit()
		return ids


func bench_emitting() -> void:
	var build := func(stage: Node2D, is_native: bool, emitters: int) -> Callable:
		var swarm := _add_swarm(stage)
		for index in emitters:
			_add_emitter(swarm, is_native, 3).position = random_place()
		return swarm.get_positions
	for emitters: int in [10, 10_000]:
		var title := "%s emitters of spirals" % with_commas(emitters)
		await compare_frames(title, build.bind(emitters), 0.1, 30, 10)


func bench_fire() -> void:
	var build := func(stage: Node2D, is_native: bool, count: int) -> Callable:
		var swarm := _add_swarm(stage)
		swarm.process_mode = Node.PROCESS_MODE_DISABLED
		var emitter: Variant = _add_emitter(swarm, is_native, count)
		return func() -> PackedVector2Array:
			swarm.clear()
			emitter.fire()
			return swarm.get_velocities()
	for count: int in [10, 100_000]:
		var ours := await time_calls(build.bind(true, count))
		var twin := await time_calls(build.bind(false, count))
		row("fire of %s, with a clear and a read" % with_commas(count), ours).twin(twin, 0.01)


func _add_swarm(stage: Node2D) -> Swarm2D:
	var swarm := Swarm2D.new()
	swarm.collision_mask = 0
	stage.add_child(swarm)
	return swarm


func _add_emitter(swarm: Swarm2D, is_native: bool, count: int) -> Node2D:
	var emitter: Node2D = SwarmEmitter2D.new() if is_native else ScriptedEmitter.new()
	emitter.swarm = swarm
	emitter.count = count
	if is_native:
		emitter.interval = INTERVAL
		emitter.speed = SPEED
		emitter.spin = SPIN
	swarm.add_child(emitter)
	return emitter

extends "res://tests/scenario.gd"
## Threads that instantiate a scene all read the motions in it, while the game may be using them.

const Parts = preload("res://tests/parts.gd")
const READS := 500_000


func _read(motion: MotionWave) -> float:
	var sum := 0.0
	for index in READS:
		sum += motion.amplitude + motion.get_weight()
	return sum


# @threads
func test_threads_read_a_motion_that_is_in_use():
	var motion := MotionWave.new()
	var carried := Parts.marker(self)
	carried.add_child(Parts.make("Mover2D", {motion = motion, velocity = Vector2(60, 0)}))
	var threads := [Thread.new(), Thread.new(), Thread.new()]
	for thread in threads:
		thread.start(_read.bind(motion))
	await seconds(20)
	for thread in threads:
		check_eq(thread.wait_to_finish(), READS * 101.0)
	motion.amplitude = 0
	await frames(2)
	check_near(carried.position.y, 0.0, 0.01, "it can still be edited")


class Worker:
	extends Node2D
	var work: Callable

	func _init() -> void:
		process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD

	func _process(_delta: float) -> void:
		work.call(self)


class Reader:
	extends Logger
	var read: Callable
	var values := []

	func _log_error(_function, _file, _line, _code, _why, _notify, _type, _traces) -> void:
		values.append(read.call())


func _workers(count: int, work: Callable) -> Array:
	var workers := range(count).map(func(_index): return Worker.new())
	for worker in workers:
		worker.work = work
		add_child(worker)
	return workers


# @threads
func test_thread_groups_spawn_into_one_swarm():
	var swarm := Swarm2D.new()
	add_child(swarm)
	var fire := func(_worker):
		for index in 200:
			swarm.spawn(Vector2.ZERO, Vector2.RIGHT)
	var workers := _workers(4, fire)
	await frames(0)
	await frames(1)
	var before := swarm.get_count()
	await frames(30)
	check_eq(swarm.get_count() - before, 30 * 4 * 200)
	workers.map(func(worker): worker.free())


# @threads
func test_movers_in_thread_groups_read_their_distance_to_one_group():
	var prey := Parts.marker(self, Vector2(300, 400))
	prey.add_to_group("prey")
	var measure := func(worker):
		for index in 50:
			worker.set_meta("gap", worker.get_child(0).distance_to_target)
	var workers := _workers(4, measure)
	for worker in workers:
		worker.add_child(Parts.make("Mover2D", {target_group = &"prey"}))
	await frames(60)
	for worker in workers:
		check_eq(worker.get_meta("gap"), 500.0)


# @threads
func test_an_enemy_takes_damage_from_its_own_thread():
	var workers := _workers(4, func(worker): worker.get_child(0).take_damage(1))
	for worker in workers:
		worker.add_child(Parts.make("EnemyWave", {hp = 20}))
		worker.get_child(0).add_child(Sprite2D.new())
	await frames(30)
	for worker in workers:
		check(worker.get_child(0).is_dying)


# @threads
func test_detached_formations_are_freed_on_workers_while_their_motion_runs():
	var motion := MotionFlock.new()
	var fighter := load("res://addons/arcade_motion/examples/fighter.tscn")
	var flying := func():
		var formation: Node = Parts.make("Formation2D", {member_scene = fighter})
		formation.add_child(Parts.make("Mover2D", {motion = motion, velocity = Vector2(60, 0)}))
		add_child(formation)
		return formation
	var survivor: Node = flying.call()
	var tasks := []
	for turn in 50:
		var doomed: Node = flying.call()
		await frames(2)
		remove_child(doomed)
		tasks.append(WorkerThreadPool.add_task(func(): doomed.free()))
	tasks.map(WorkerThreadPool.wait_for_task_completion)
	check_eq(get_children(), [survivor])
	check(survivor.position.length() > 50)


# @threads
func test_a_logger_reads_the_node_whose_error_it_logs():
	var boat: Node = Parts.make("SteeredBoat", {action_up = &"no_such_action"})
	var logger := Reader.new()
	logger.read = func(): return boat.mass
	OS.add_logger(logger)
	boat.mass = NAN
	add_child(boat)
	await ticks(2)
	OS.remove_logger(logger)
	check_eq(logger.values, [5.0, 5.0])
	expect_error("SteeredBoat.mass can't be NaN")
	expect_error("There is no input action")

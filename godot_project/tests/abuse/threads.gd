extends "res://tests/scenario.gd"
## Threads that instantiate a scene all read the motions in it, while the game may be using them.

const Parts = preload("res://tests/parts.gd")
const READS := 500_000


func _read(motion: MotionWave) -> float:
	var sum := 0.0
	for index in READS:
		sum += motion.amplitude + motion.get_weight()
	return sum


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

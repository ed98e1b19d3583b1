extends "res://tests/swarm/stage.gd"
## What every node does, for Swarm2D and SwarmEmitter2D.


class ScriptedSwarm:
	extends Swarm2D
	var calls := 0

	func _ready():
		spawn(Vector2.ZERO, Vector2(60, 0))

	func _process(_delta):
		calls += 1

	func _physics_process(_delta):
		calls += 1


class ScriptedEmitter:
	extends SwarmEmitter2D

	func _ready():
		count = 2

	func _process(_delta):
		pass


func test_an_emitter_with_no_swarm_is_silent_until_told_to_fire():
	var emitter := add_emitter(null)
	await frames(3)
	expect_error("swarm")
	check(emitter.fire().is_empty())


func test_a_script_may_extend_them():
	var swarm := ScriptedSwarm.new()
	swarm.add_child(ScriptedEmitter.new())
	add_child(swarm)
	await seconds(0.25)
	check_near(swarm.get_positions()[0], Vector2(15, 0))
	check_eq(swarm.get_count(), 3)
	check(swarm.calls > 15)


func test_removed_and_added_again_a_swarm_resumes():
	var swarm := add_swarm()
	var id := swarm.spawn(Vector2.ZERO, Vector2(60, 0))
	await seconds(0.5)
	remove_child(swarm)
	add_target(Vector2(90, 0))
	await seconds(0.5)
	add_marker(Vector2(500, 500)).add_child(swarm)
	await seconds(0.5)
	check_near(swarm.get_member_position(id), Vector2(60, 0))
	await seconds(0.5)
	check_eq(hits.size(), 1)


func test_pause_time_scale_and_active_hold_members_and_timers():
	var swarm := add_swarm({lifetime = 0.5})
	var emitter := add_emitter(swarm, {count = 1, interval = 0.3})
	await frames(6)
	for hold in [
		func(on): get_tree().paused = on,
		func(on): process_mode = PROCESS_MODE_DISABLED if on else PROCESS_MODE_INHERIT,
		func(on): Engine.time_scale = 0.0 if on else 1.0,
		func(on): [swarm, emitter].map(assign.bind({active = not on})),
	]:
		hold.call(true)
		await frames(1)
		var before := swarm.get_positions()
		await seconds(1)
		check_eq(before.size(), 1)
		check_eq(swarm.get_positions(), before)
		hold.call(false)
	swarm.process_mode = PROCESS_MODE_ALWAYS
	get_tree().paused = true
	Engine.time_scale = 0.5
	await frames(1)
	var start := swarm.get_positions()[0]
	await frames(6)
	check_near(swarm.get_positions()[0] - start, Vector2(10, 0))


func test_changing_spin_does_not_jump_the_spiral():
	var swarm := add_swarm()
	var emitter := add_emitter(swarm, {count = 1, interval = 0.1, spin = 1.0})
	await seconds(2.05)
	emitter.spin = -1.0
	await seconds(0.1)
	var velocities := swarm.get_velocities()
	check_near(velocities[-1].angle_to(velocities[-2]), 0.0, 0.02)


func test_bad_values_are_refused_and_the_old_ones_kept():
	var swarm := add_swarm()
	var emitter := add_emitter(swarm, {emitting = false})
	for case in [
		[swarm, "radius", NAN],
		[swarm, "radius", -1.0],
		[swarm, "lifetime", INF],
		[swarm, "bounds", Rect2(0, 0, NAN, 1)],
		[swarm, "on_hit", 9],
		[swarm, "max_members", 1 << 40],
		[swarm, "hframes", 0],
		[emitter, "interval", 0.0],
		[emitter, "count", 1 << 30],
		[emitter, "spread", NAN],
	]:
		var before = case[0].get(case[1])
		expect_error("%s.%s" % [case[0].get_class(), case[1]])
		case[0].set(case[1], case[2])
		check_eq(case[0].get(case[1]), before)
	var id := swarm.spawn(Vector2.ONE, Vector2.ONE)
	expect_error("set_member_velocity")
	swarm.set_member_velocity(id, Vector2.INF)
	expect_error("remove_in_circle")
	swarm.remove_in_circle(Vector2.ONE, NAN)
	check_eq(swarm.get_member_velocity(id), Vector2.ONE)


# @setting physics/2d/run_on_separate_thread=true
func test_physics_may_have_a_thread_of_its_own():
	var swarm := add_swarm()
	add_tiles([Vector2i(10, 0)])
	add_target(Vector2(100, 100))
	swarm.spawn(Vector2(0, 8), Vector2(600, 0))
	swarm.spawn(Vector2(0, 100), Vector2(600, 0))
	await seconds(0.5)
	check_eq(hits.size(), 2)

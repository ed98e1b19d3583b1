extends "res://tests/mover/base.gd"
## MotionScript, on movers and in swarms.


class Probe:
	extends MotionScript

	## Given the velocities, it returns the answer.
	var answer := func(velocities): return velocities
	var calls := []

	func _move(
		positions: PackedVector2Array,
		velocities: PackedVector2Array,
		headings: PackedVector2Array,
		ages: PackedFloat32Array,
		targets: PackedVector2Array,
		seeds: PackedInt64Array,
		delta: float
	) -> PackedVector2Array:
		calls.append({positions = positions, ages = ages, targets = targets, seeds = seeds})
		calls[-1].merge({delta = delta, headings = headings})
		return answer.call(velocities)


func _steady(velocity: Vector2) -> Probe:
	var probe := Probe.new()
	probe.answer = func(velocities):
		velocities.fill(velocity)
		return velocities
	return probe


func _swarm(motion: Resource, count: int) -> Swarm2D:
	var swarm: Swarm2D = Parts.make("Swarm2D", {motion = motion})
	add_child(swarm)
	for index in count:
		swarm.spawn(Vector2(index, 0), Vector2(0, 10))
	return swarm


func test_a_swarm_makes_one_call_a_frame_for_all_its_members():
	var probe := _steady(Vector2(60, 0))
	var swarm := _swarm(probe, 1000)
	swarm.target = Parts.make("Node2D", {position = Vector2(7, 8)})
	add_child(swarm.target)
	swarm.time_scale = 0.5
	await frames(60)
	check_eq(probe.calls.size(), 60)
	check_near(swarm.get_positions()[999], Vector2(1029, 0), 0.01)
	var last: Dictionary = probe.calls[-1]
	check_near(last.positions[999], Vector2(1028.5, 0), 0.01)
	check_near(last.ages[999], 59 / 120.0)
	check_near(last.delta, 1 / 120.0)
	check_eq([probe.calls[0].targets[5], last.seeds[5] != last.seeds[6]], [Vector2(7, 8), true])


func test_a_script_runs_only_during_its_step_and_combines_with_a_wave():
	var probe := _steady(Vector2(-100, 0))
	var step := stack([probe, MotionWave.new()])
	var motion := MotionSequence.new()
	motion.blend_time = 0
	motion.motions = [Parts.make("MotionSpeed", {duration = 0.5}), step]
	var mover := moving(Node2D.new(), {motion = motion})
	var swarm := _swarm(motion, 10)
	await seconds(0.5)
	check_eq(probe.calls.size(), 0)
	await seconds(1)
	check_near(mover.global_position, Vector2(-100, 100 * sin(3)), 0.01)
	check_near(swarm.get_positions()[0].x, -100.0, 0.5)


func test_a_script_is_told_the_heading_of_a_thing_at_rest():
	var probe := Probe.new()
	var motion := MotionSequence.new()
	var turn := {mode = MotionAim.AIM_RELATIVE, angle = PI / 2}
	motion.motions = [MotionSpeed.new(), Parts.make("MotionAim", turn), probe]
	moving(Node2D.new(), {motion = motion, velocity = Vector2(0, 10)})
	_swarm(motion, 10)
	await frames(3)
	check_eq(probe.calls.size(), 4)
	for call in probe.calls:
		check_near(call.headings[0], Vector2.LEFT)


func test_a_bad_answer_gets_one_error_and_changes_nothing():
	var answers := {
		"must return 3 velocities, and returned 0": func(_all): return PackedVector2Array(),
		"returned the velocity": _steady(Vector2(NAN, 0)).answer,
	}
	var swarms := [_swarm(MotionScript.new(), 3)]
	expect_error("needs a script")
	for message in answers:
		expect_error(message)
		var probe := Probe.new()
		probe.answer = answers[message]
		swarms.append(_swarm(probe, 3))
	await seconds(1)
	for swarm in swarms:
		check_near(swarm.get_positions()[2], Vector2(2, 10), 0.01)


func test_a_script_may_remove_members_and_change_the_motion():
	var probe := Probe.new()
	var swarm := _swarm(probe, 100)
	var ids := swarm.get_ids()
	probe.answer = func(velocities):
		swarm.remove(ids[0])
		for index in velocities.size():
			velocities[index] = Vector2(0, 60 * index)
		return velocities
	await frames(1)
	check_near(swarm.get_member_position(ids[99]), Vector2(99, 99), 0.01)
	probe.answer = func(velocities):
		swarm.motion = MotionOrbit.new()
		return velocities
	await frames(3)
	check_eq(probe.calls.size(), 2)


func test_a_script_may_free_a_mover_or_change_its_motion():
	var probes := [Probe.new(), Probe.new()]
	var doomed := moving(Node2D.new(), {motion = probes[0]})
	var changed := moving(Node2D.new(), {motion = probes[1]})
	probes[0].answer = func(velocities):
		doomed.get_parent().free()
		return velocities
	probes[1].answer = func(velocities):
		changed.motion = MotionOrbit.new()
		return velocities
	await frames(31)
	check(not is_instance_valid(doomed))
	check_near(changed.global_position, Vector2.from_angle(1) * 100, 0.01)

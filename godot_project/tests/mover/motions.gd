extends "res://tests/mover/base.gd"


func test_a_shared_resource_keeps_no_state_and_edits_apply_live():
	var wave := MotionWave.new()
	var motion := stack([stack([wave])])
	var early := moving(Node2D.new(), {motion = motion})
	await seconds(0.5)
	var late := moving(Node2D.new(), {motion = motion})
	await seconds(0.5)
	wave.amplitude = 10
	await seconds(0.5)
	check_near(early.global_position.y, 10 * sin(4.5))
	check_near(late.global_position.y, 10 * sin(3))


func test_lists_may_be_typed_or_edited_in_place():
	var typed: Array[Resource] = [MotionWave.new()]
	var motion := stack(typed)
	var mover := moving(Node2D.new(), {motion = motion})
	await seconds(1)
	motion.motions.append(Parts.make("MotionAccelerate", {gravity = Vector2(100, 0)}))
	await seconds(1)
	check_near(mover.velocity.x, 100.0, 0.01)


func test_a_curve_is_followed_evenly_and_edits_to_it_apply():
	var curve := curve_through([Vector2(5, 5), Vector2(305, 5)])
	var mover := moving(Node2D.new(), {motion = Parts.make("MotionPath", {curve = curve})})
	await seconds(1)
	check_near(mover.global_position, Vector2(200, 0), 0.01)
	curve.add_point(Vector2(305, 105))
	await seconds(2)
	check_near(mover.global_position, Vector2(300, 100), 0.01)
	check_eq(heard, ["arrived", "finished"])
	mover.restart()
	await seconds(1)
	check_near(mover.global_position, Vector2(500, 100), 0.01)


# @fps 30 144
func test_fly_in_orbit_flee():
	var steps := [
		Parts.make("MotionArrive", {stop_distance = 100}),
		Parts.make("MotionOrbit", {around_target = true, duration = 4}),
		Parts.make("MotionFlee", {duration = 1}),
	]
	var sequence: Resource = Parts.make("MotionSequence", {motions = steps})
	var mover := moving(Node2D.new(), {motion = sequence, target_position = Vector2(400, 0)})
	for frame in 7 * fps:
		var before := mover.global_position
		await frames()
		check(before.distance_to(mover.global_position) < 400.0 / fps, "a jump")
		if frame == 4 * fps:
			check_near(mover.distance_to_target, 100.0, 0.1)
	check_eq(heard, [0, "arrived", 1, 2, "finished"])
	check(mover.distance_to_target > 200)


# @tick_rate 30 120
func test_avoid_gets_a_body_round_a_wall_to_a_solid_target():
	Parts.wall(self, Rect2(150, -300, 30, 600))
	var goal := body("StaticBody2D", Vector2(400, 0))
	add_child(goal)
	var chase: Resource = Parts.make("MotionChase", {speed = 150, stop_distance = 21})
	var motion := stack([chase, MotionAvoid.new()])
	var mover := moving(body("CharacterBody2D"), {motion = motion, target = goal})
	await seconds(7)
	check_near(mover.distance_to_target, 21.0, 0.1)


func test_two_that_meet_head_on_pass():
	var motion := stack([MotionChase.new(), MotionAvoid.new()])
	var pair := [-200, 200].map(
		func(x):
			var values := {motion = motion, target_position = Vector2(-x, 0)}
			return moving(body("CharacterBody2D", Vector2(x, 0)), values)
	)
	await seconds(5)
	for mover in pair:
		check_near(mover.distance_to_target, 0.0, 0.1)


func test_two_on_one_point_part_when_they_flee_each_other():
	var pair := [0, 1].map(func(_index): return moving(Node2D.new(), {motion = MotionFlee.new()}))
	pair[0].target = pair[1].get_parent()
	pair[1].target = pair[0].get_parent()
	await seconds(1)
	check(pair[0].distance_to_target > 300)


func test_movers_flock_with_those_that_share_the_resource():
	var shared := MotionFlock.new()
	var motions := [shared, stack([shared]), MotionFlock.new()]
	var trio := motions.map(func(motion): return moving(Node2D.new(), {motion = motion}))
	await seconds(1)
	check(trio[0].global_position.distance_to(trio[1].global_position) > 20)
	check_eq(trio[2].global_position, Vector2.ZERO)
	trio[0].get_parent().free()
	await seconds(0.2)
	check(trio[1].global_position.is_finite())


func test_wandering_is_seeded():
	var wander := MotionWander.new()
	var trio := [0, 0, 1].map(func(key): return moving(Node2D.new(), {motion = wander, seed = key}))
	await seconds(5)
	check_eq(trio[0].global_position, trio[1].global_position)
	check(trio[0].global_position.distance_to(trio[2].global_position) > 10)


func test_broken_motions_get_one_warning_each_and_the_rest_runs():
	var motion := stack([null, MotionPath.new(), MotionWave.new()])
	motion.motions = motion.motions + [motion]
	var pair := [0, 1].map(func(_index): return moving(Node2D.new(), {motion = motion}))
	await seconds(0.5)
	motion.motions[2].amplitude = 50
	await seconds(0.5)
	expect_warning("Slot 0 of a MotionStack is empty")
	expect_warning("A MotionPath has no curve")
	expect_warning("A MotionStack contains itself")
	check_near(pair[1].global_position.y, 50 * sin(3))
	motion.motions.clear()


func test_a_motion_that_nests_without_end_is_refused_quickly():
	var motion: Resource = MotionWave.new()
	for depth in 60:
		motion = stack([motion, motion])
	var mover := moving(Node2D.new(), {motion = motion, velocity = Vector2(60, 0)})
	await seconds(1)
	check(take_problems().any(func(problem): return "more than 256" in problem.text))
	check_near(mover.global_position, Vector2(60, 0), 0.01)


func test_a_mover_and_a_member_keep_their_heading_at_rest():
	var brake: Resource = Parts.make("MotionAccelerate", {thrust = -300, duration = 1})
	var go: Resource = Parts.make("MotionAccelerate", {thrust = 300})
	var motion: Resource = Parts.make("MotionSequence", {motions = [brake, go]})
	var mover := moving(Node2D.new(), {motion = motion, velocity = Vector2(0, -200)})
	var aimed := moving(Node2D.new(), {motion = go, angle = PI})
	var swarm: Node = Parts.make("Swarm2D", {motion = motion})
	add_child(swarm)
	var id: int = swarm.spawn(Vector2.ZERO, Vector2(0, -200))
	await seconds(0.9)
	check_near(mover.angle, -PI / 2)
	await seconds(1.1)
	check_near(mover.velocity, Vector2(0, -300), 0.1)
	check_near(swarm.get_member_velocity(id), Vector2(0, -300), 0.1)
	check_near(aimed.velocity, Vector2(-600, 0), 0.1)

extends "res://tests/mover/base.gd"
## Changes of speed and heading, and the ends and mirroring of paths.


func _corner(values := {}) -> MotionPath:
	values.curve = curve_through([Vector2.ZERO, Vector2(100, 0), Vector2(100, 100)])
	return Parts.make("MotionPath", values)


# @fps 30 144
func test_stop_aim_and_go():
	var motion := MotionSequence.new()
	motion.motions = [
		Parts.make("MotionSpeed", {duration = 0.5}),
		MotionAim.new(),
		Parts.make("MotionStack", {duration = 0.5}),
		Parts.make("MotionSpeed", {speed = 300}),
	]
	var values := {motion = motion, velocity = Vector2(200, 0), face_velocity = true}
	values.target_position = Vector2(50, 900)
	var mover := moving(Node2D.new(), values)
	await seconds(5.0 / 6)
	check_near(mover.global_position, Vector2(50, 0), 0.01)
	check_near(mover.global_rotation, PI / 2, 0.001, "it faces its aim while at rest")
	await seconds(7.0 / 6)
	check_near(mover.global_position, Vector2(50, 300), 0.01)
	check_eq(heard, [0, 1, 2, 3, "finished"])


func test_a_speed_follows_its_curve_and_edits_to_it():
	var curve := Curve.new()
	curve.max_domain = 2
	curve.add_point(Vector2(0, 1))
	curve.add_point(Vector2(2, 1))
	var motion: Resource = Parts.make("MotionSpeed", {speed = 100, curve = curve})
	var mover := moving(Node2D.new(), {motion = motion, velocity = Vector2.DOWN})
	await seconds(1)
	check_near(mover.global_position, Vector2(0, 100), 0.01)
	curve.set_point_value(1, 0)
	await seconds(1.5)
	check_eq([mover.speed, heard], [0.0, ["finished"]])


func test_a_speed_with_an_empty_curve_says_why_it_stops():
	expect_warning("multiplied by its curve")
	var motion: Resource = Parts.make("MotionSpeed", {speed = 100, curve = Curve.new()})
	moving(Node2D.new(), {motion = motion})
	await frames(3)


func test_a_path_stops_flies_on_or_turns_back_at_its_end():
	var ends := {
		MotionPath.AT_END_STOP: Vector2(100, 100),
		MotionPath.AT_END_CONTINUE: Vector2(100, 150),
		MotionPath.AT_END_PINGPONG: Vector2(100, 50),
	}
	var movers := {}
	for at_end in ends:
		movers[at_end] = moving(Node2D.new(), {motion = _corner({at_end = at_end})})
	await seconds(1.25)
	for at_end in ends:
		check_near(movers[at_end].global_position, ends[at_end], 0.05)


func test_a_flipped_ancestor_mirrors_a_path():
	for type in ["Node2D", "CharacterBody2D"]:
		for flip in [Vector2(-1, 1), Vector2(1, -1), Vector2(-2, 2)]:
			var wing: Node2D = Parts.make("Node2D", {scale = flip})
			add_child(wing)
			var mover := moving(ClassDB.instantiate(type), {motion = _corner()}, wing)
			await seconds(1.1)
			check_near(mover.global_position, Vector2(100, 100) * flip.sign(), 0.05, type)


func test_a_flip_on_the_way_mirrors_the_whole_path():
	var wing := Node2D.new()
	add_child(wing)
	var mover := moving(Node2D.new(), {motion = _corner()}, wing)
	await seconds(0.25)
	wing.scale.x = -1
	await seconds(0.5)
	check_near(mover.global_position, Vector2(-100, 50), 0.05)
	wing.scale.x = 1
	await seconds(0.5)
	check_near(mover.global_position, Vector2(100, 100), 0.05)


func test_a_mover_says_that_it_cannot_fire():
	expect_warning("fires only in a Swarm2D")
	for index in 2:
		moving(Node2D.new(), {motion = MotionFire.new(), velocity = Vector2(100, 0)})
	await seconds(1)
	check_eq(heard, ["finished", "finished"])

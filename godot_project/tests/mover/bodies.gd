extends "res://tests/mover/base.gd"
## Bodies seen from above, and with velocities and scripts of their own.

const SLIDES := """
extends CharacterBody2D
var own = null
func _physics_process(_delta: float) -> void:
	if own != null:
		velocity = own
	move_and_slide()
"""


func _scripted_body() -> CharacterBody2D:
	var script := GDScript.new()
	script.source_code = SLIDES.replace("var own = null", "var own: Variant = null")
	script.reload()
	return script.new()


func test_seen_from_above_it_does_not_ride_on_a_player():
	var player := body("CharacterBody2D", Vector2(0, 20.5))
	player.get_child(0).shape = Parts.make("RectangleShape2D", {size = Vector2(40, 20)})
	var legs := moving(player)
	var chase: Resource = Parts.make("MotionChase", {speed = 60})
	var mover := moving(body("CharacterBody2D"), {motion = chase, target = player})
	await seconds(0.5)
	var start := mover.global_position
	legs.velocity = Vector2(300, 0)
	await seconds(1)
	check(mover.global_position.distance_to(start) < 61, str(mover.global_position))
	check_eq(mover.get_parent().motion_mode, CharacterBody2D.MOTION_MODE_GROUNDED)


func test_a_body_keeps_the_velocity_that_it_is_given_early_or_late():
	for case in [["CharacterBody2D", "velocity"], ["RigidBody2D", "linear_velocity"]]:
		await ticks(0)
		var mover := moving(body(case[0]), {motion = MotionWave.new()})
		var parent := mover.get_parent()
		parent.set(case[1], Vector2(200, 0))
		await ticks(61)
		check_near(parent.position, Vector2(200, -100 * sin(3)), 6.5, case[0])
		check_near(mover.velocity, Vector2(200, 0), 0.5, case[0])
		parent.set(case[1], Vector2(-150, 0))
		await ticks(30)
		check_near(mover.velocity, Vector2(-150, 0), 0.5, case[0])
		parent.free()


func test_a_copy_or_a_pooled_body_does_not_take_an_orbit_for_its_velocity():
	for type in ["CharacterBody2D", "RigidBody2D"]:
		var mover := moving(Parts.make(type), {motion = MotionOrbit.new()})
		var parent := mover.get_parent()
		await seconds(0.5)
		remove_child(parent)
		await seconds(0.1)
		var copy := parent.duplicate()
		add_child(parent)
		add_child(copy)
		await seconds(0.5)
		check_eq([mover.velocity, copy.get_child(0).velocity], [Vector2.ZERO, Vector2.ZERO], type)


func test_a_script_that_also_slides_the_body_does_not_double_its_speed():
	await ticks(0)
	var mover := moving(_scripted_body(), {velocity = Vector2(100, 0)})
	await seconds(2)
	check_near(mover.global_position, Vector2(200, 0), 2.0)


func test_a_wave_is_added_to_a_script_that_drives_the_body():
	await ticks(0)
	var parent := _scripted_body()
	parent.own = Vector2(100, 0)
	moving(parent, {motion = MotionWave.new()})
	await seconds(2)
	check_near(parent.position.x, 200.0, 4.0)
	check_near(absf(parent.position.y), absf(100 * sin(6)), 6.0)


func test_two_speeds_on_one_body_are_one_warning():
	var parent := _scripted_body()
	parent.own = Vector2(100, 0)
	moving(parent, {velocity = Vector2(100, 0)})
	await seconds(1)
	expect_warning("their speeds add up")


func test_slow_bodies_far_from_the_origin_lose_nothing():
	await ticks(0)
	var far := Vector2(1e6, 1e6)
	var mover := moving(
		Parts.make("CharacterBody2D", {position = far}), {velocity = Vector2(20, 1)}
	)
	var boats := [Vector2.ZERO, far].map(
		func(at):
			return Parts.make("SteeredBoat", {position = at, steer_input = Vector2(0.04, 0.003)})
	)
	boats.map(add_child)
	await seconds(5)
	check_near(mover.global_position - far, Vector2(100, 5), 0.1)
	check_near(boats[1].position - far, boats[0].position, 0.1)


func test_a_platform_can_be_moved_from_outside_and_gets_its_sync_back():
	var platform := body("AnimatableBody2D")
	var mover := moving(platform, {velocity = Vector2(60, 0)})
	platform.position = Vector2(0, 100)
	await seconds(0.5)
	platform.position.y += 100
	await seconds(0.5)
	mover.active = false
	await seconds(0.1)
	var pose = PhysicsServer2D.body_get_state(
		platform.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM
	)
	check_near(platform.position, Vector2(60, 200))
	check_near(pose.origin, Vector2(60, 200))
	mover.free()
	await ticks(3)
	check(platform.sync_to_physics)
	check_near(platform.position, Vector2(60, 200))


func test_a_script_that_slides_the_body_keeps_the_velocity_that_it_gave_it():
	var parent := _scripted_body()
	parent.velocity = Vector2(100, 0)
	moving(parent, {motion = MotionWave.new()})
	await seconds(2)
	check_near(parent.position.x, 200.0, 4.0)
	check_near(parent.velocity, Vector2(100, 0), 0.1)


func test_a_chaser_is_knocked_back_by_a_push_or_by_its_bodys_velocity():
	var knocks := {
		Node2D = func(mover): mover.push(Vector2(-600, 0)),
		CharacterBody2D = func(mover): mover.get_parent().velocity = Vector2(-500, 0),
		RigidBody2D = func(mover): mover.get_parent().linear_velocity = Vector2(-500, 0),
	}
	for type in knocks:
		var values := {motion = MotionChase.new(), target_position = Vector2(900, 0)}
		var mover := moving(Parts.make(type), values)
		await seconds(1)
		var start := mover.global_position.x
		knocks[type].call(mover)
		await seconds(1)
		# The engine itself moves a rigid body for the first tick of the knock.
		var slack := 11.0 if type == "RigidBody2D" else 2.0
		check_near(mover.global_position.x - start, 100 - 600 / 8.0, slack, type)
		mover.get_parent().free()

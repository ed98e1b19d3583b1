extends "res://tests/mover/base.gd"
## Bodies under gravity, seen from above, and with velocities and scripts of their own.

const SLIDES := """
extends CharacterBody2D
var own = null
func _physics_process(_delta: float) -> void:
	if own != null:
		velocity = own
	move_and_slide()
"""


func _walker(goal: Vector2, steering: Resource = MotionChase.new()) -> Mover2D:
	var gravity: Resource = Parts.make("MotionAccelerate", {gravity = Vector2(0, 980)})
	var values := {motion = stack([steering, gravity]), target_position = goal}
	return moving(body("CharacterBody2D"), values)


func _scripted_body() -> CharacterBody2D:
	var script := GDScript.new()
	script.source_code = SLIDES.replace("var own = null", "var own: Variant = null")
	script.reload()
	return script.new()


# @tick_rate 30 60
func test_a_walker_falls_as_it_steers():
	await ticks(0)
	var mover := _walker(Vector2(1000, -300))
	await seconds(1)
	check_near(mover.global_position, Vector2(100, 490), 0.1)


func test_a_walker_stays_on_the_floor_under_its_target():
	Parts.wall(self, Rect2(-1000, 10, 2000, 50))
	for steering in [MotionChase.new(), MotionArrive.new()]:
		var mover := _walker(Vector2(150, -300), steering)
		await seconds(3)
		check_near(mover.global_position, Vector2(150, 0), 0.2)
		check(mover.get_parent().is_on_floor())
		mover.get_parent().free()


func test_a_walker_climbs_a_slope_and_stands_on_it():
	Parts.wall(self, Rect2(-1000, 10, 2000, 50)).transform = Transform2D(-0.5, Vector2(0, 40))
	var mover := _walker(Vector2(200, 0))
	await seconds(4)
	var top := mover.global_position
	check_near(top.x, 200.0, 0.5)
	check(top.y < -100)
	mover.motion = mover.motion.motions[1]
	await seconds(2)
	check_near(mover.global_position, top, 0.5, "under gravity alone")


func test_a_walker_stops_at_a_wall_and_jumps_by_its_velocity():
	Parts.wall(self, Rect2(-1000, 10, 2000, 50))
	Parts.wall(self, Rect2(60, -30, 500, 50))
	var mover := _walker(Vector2(200, 0))
	await seconds(1)
	check_near(mover.global_position, Vector2(50, 0), 0.2)
	mover.get_parent().velocity.y = -400
	await seconds(3)
	check_near(mover.global_position, Vector2(200, -40), 0.2)


func test_a_walker_rides_a_platform():
	var platform := body("AnimatableBody2D", Vector2(0, 20))
	platform.get_child(0).shape = Parts.make("RectangleShape2D", {size = Vector2(400, 20)})
	moving(platform, {velocity = Vector2(50, 0)})
	var gravity: Resource = Parts.make("MotionAccelerate", {gravity = Vector2(0, 980)})
	var mover := moving(body("CharacterBody2D"), {motion = gravity})
	await seconds(2)
	check_near(mover.global_position.x, 100.0, 4.0)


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


func test_an_inactive_mover_holds_a_rigid_body_and_leaves_it_to_an_active_one():
	await ticks(0)
	var mover := moving(body("RigidBody2D"), {velocity = Vector2(100, 0)})
	var other: Node = Parts.make("Mover2D", {velocity = Vector2(0, -50), active = false})
	mover.get_parent().add_child(other)
	for both in [[false, false], [true, true], [false, true], [false, false]]:
		await ticks(30)
		mover.active = both[0]
		other.active = both[1]
	await ticks(30)
	check_near(mover.global_position, Vector2(100, -50), 0.1)
	check_eq([mover.velocity, other.velocity], [Vector2(100, 0), Vector2(0, -50)])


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


func test_gravity_that_a_script_adds_to_the_mover_grounds_the_body():
	Parts.wall(self, Rect2(-1000, 50, 2000, 50))
	var mover := moving(body("CharacterBody2D"), {velocity = Vector2(50, 0)})
	await ticks(0)
	for tick in 60:
		mover.velocity.y += 980 / 60.0
		await ticks()
	check(mover.get_parent().is_on_floor())
	check_near(mover.global_position, Vector2(50, 40), 1.0)

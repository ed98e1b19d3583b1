extends "res://tests/mover/base.gd"
## Grounded character bodies under gravity.


func _walker(goal: Vector2, steering: Resource = MotionChase.new()) -> Mover2D:
	var gravity: Resource = Parts.make("MotionAccelerate", {gravity = Vector2(0, 980)})
	var values := {motion = stack([steering, gravity]), target_position = goal}
	return moving(body("CharacterBody2D"), values)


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


func test_gravity_that_a_script_adds_to_the_mover_grounds_the_body():
	Parts.wall(self, Rect2(-1000, 50, 2000, 50))
	var mover := moving(body("CharacterBody2D"), {velocity = Vector2(50, 0)})
	await ticks(0)
	for tick in 60:
		mover.velocity.y += 980 / 60.0
		await ticks()
	check(mover.get_parent().is_on_floor())
	check_near(mover.global_position, Vector2(50, 40), 1.0)


func test_a_walker_faces_along_the_floor_and_reports_being_blocked():
	Parts.wall(self, Rect2(-1000, 10, 2000, 50))
	Parts.wall(self, Rect2(160, -300, 50, 400))
	var mover := _walker(Vector2(400, 0))
	mover.face_velocity = true
	await seconds(1)
	check_near(mover.get_parent().rotation, 0.0)
	await seconds(1)
	check_near(mover.real_velocity, Vector2.ZERO, 0.5)


func test_a_patrol_over_a_ramp_keeps_its_beat():
	Parts.wall(self, Rect2(-1000, 10, 2000, 50))
	Parts.wall(self, Rect2(0, 0, 2000, 20)).transform = Transform2D(-0.47, Vector2(122, 10))
	var mover := _walker(Vector2.ZERO, load("res://addons/arcade_motion/presets/patrol.tres"))
	await seconds(25)
	check_near(mover.global_position.x, 0.0, 4.0)

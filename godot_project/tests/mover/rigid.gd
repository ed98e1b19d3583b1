extends "res://tests/mover/base.gd"
## Rigid bodies, which the engine moves and stops.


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


func _lob(bounce: float) -> Mover2D:
	var ball := body("RigidBody2D")
	ball.physics_material_override = Parts.surface(0, bounce)
	return moving(ball, {motion = Parts.make("MotionAccelerate", {gravity = Vector2(0, 980)})})


func test_a_rigid_body_bounces_rests_and_jumps_as_the_engines_own_does():
	Parts.wall(self, Rect2(-1000, 100, 2000, 60))
	var mover := _lob(0.6)
	var twin := body("RigidBody2D", Vector2(200, 0))
	twin.physics_material_override = mover.get_parent().physics_material_override
	add_child(twin)
	var tops := [INF, INF]
	await seconds(0.5)
	for tick in 30:
		await ticks()
		tops = [minf(tops[0], mover.global_position.y), minf(tops[1], twin.position.y)]
	check_near(tops[0], tops[1], 5.0, "the first rebound")
	await seconds(5)
	check_near(mover.global_position.y, 90.0, 1.0)
	check(mover.speed < 30, "nothing builds up as it lies there")
	mover.get_parent().apply_central_impulse(Vector2(0, -400))
	await seconds(0.4)
	check_near(mover.global_position.y, 90.0 - 81.6, 8.0)


func test_a_rigid_body_rebounds_from_a_wall():
	Parts.wall(self, Rect2(102, -1000, 20, 2000))
	var ball := body("RigidBody2D")
	ball.physics_material_override = Parts.surface(0, 1)
	var mover := moving(ball, {velocity = Vector2(300, 100)})
	await seconds(1)
	check_near(mover.velocity, Vector2(-300, 100), 3.0)


func test_a_frozen_body_waits():
	var held := _lob(0)
	held.get_parent().freeze = true
	var stuck := moving(body("RigidBody2D", Vector2(0, 100)), {velocity = Vector2(100, 0)})
	await seconds(0.5)
	stuck.get_parent().freeze = true
	await ticks(2)
	var place := stuck.global_position
	await seconds(0.5)
	check_eq([held.global_position, stuck.global_position], [Vector2.ZERO, place])

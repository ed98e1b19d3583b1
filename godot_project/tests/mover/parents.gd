extends "res://tests/mover/base.gd"


func test_moves_at_an_angle():
	var mover := moving(Area2D.new(), {angle = deg_to_rad(60), speed = 100, face_velocity = true})
	mover.forward_angle = -PI / 2
	await seconds(1)
	check_near(mover.global_position, Vector2(50, 86.6), 0.01)
	check_near(mover.get_parent().rotation, deg_to_rad(150))


func test_moves_in_global_pixels_under_a_turned_and_scaled_parent():
	var holder := Parts.marker(self)
	holder.transform = Transform2D(0.7, Vector2(3, -0.5), 0, Vector2(40, 40))
	var mover := moving(Node2D.new(), {motion = MotionOrbit.new(), face_velocity = true}, holder)
	await seconds(60)
	check_near(mover.global_position, Vector2(40, 40) + Vector2.from_angle(120) * 100, 0.05)
	check_near(mover.global_transform.x.normalized(), Vector2.from_angle(120 + PI / 2))


# @fps 30 144
func test_a_wave_is_the_same_as_enemy_waves():
	var enemy := EnemyWave.new()
	add_child(enemy)
	var mover := moving(Node2D.new(), {motion = MotionWave.new(), velocity = Vector2(-200, 0)})
	await seconds(3)
	check_near(mover.global_position, enemy.position, 0.01)
	check_near(mover.real_velocity, enemy.velocity, 0.01)


func test_a_character_body_slides():
	Parts.wall(self, Rect2(50, -1000, 20, 2000))
	var mover := moving(body("CharacterBody2D"), {velocity = Vector2(100, 100)})
	await seconds(2)
	check_near(mover.global_position, Vector2(40, 200), 2.0)
	check_near(mover.velocity, Vector2(0, 100), 0.5)


func test_a_rigid_body_is_moved_by_velocity_and_still_collides():
	var ball := body("RigidBody2D")
	Parts.wall(self, Rect2(-400, -1000, 20, 2000))
	await ticks(0)
	moving(ball, {motion = MotionWave.new(), velocity = Vector2(-200, 0), face_velocity = true})
	# A velocity given in one tick shows in the position at the next.
	await ticks(61)
	check_near(ball.position, Vector2(-200, 100 * sin(3)), 0.5)
	check_near(angle_difference(ball.rotation, ball.linear_velocity.angle()), 0.0, 0.1)
	await seconds(2)
	check_near(ball.position.x, -370.0, 4.0)


func test_a_boat_is_steered_to_a_stop_on_its_target():
	var boat := body("SteeredBoat")
	var chase: Resource = Parts.make("MotionChase", {speed = 900})
	var mover := moving(boat, {motion = chase, target_position = Vector2(800, 300)})
	await seconds(0.5)
	check_near(boat.steer_input, Vector2(800, 300).normalized(), 0.01)
	await seconds(5)
	check_near(boat.position, Vector2(800, 300), 1.0)
	mover.target_position = Vector2.ZERO
	await seconds(0.5)
	mover.free()
	check_eq(boat.steer_input, Vector2.ZERO)


func test_a_boat_laps_a_path():
	var ring := range(65).map(func(index): return Vector2.from_angle(index * TAU / 64) * 300)
	var values := {curve = curve_through(ring), looping = true, absolute = true, speed = 300}
	var boat := body("SteeredBoat", Vector2(0, 330))
	moving(boat, {motion = Parts.make("MotionPath", values)})
	await seconds(3)
	for second in 10:
		await seconds(1)
		check_near(boat.position.length(), 300.0, 12.0)
		check_near(boat.velocity.length(), 300.0, 15.0)


func test_it_takes_over_an_enemy_and_hands_it_back():
	var enemy := EnemyOrbital.new()
	var mover := moving(enemy, {velocity = Vector2(0, 50)})
	await seconds(1)
	check_near(enemy.position, Vector2(0, 50), 0.01)
	check_eq(enemy.velocity, Vector2(0, 50))
	mover.free()
	await seconds(1)
	check_near(enemy.position, Vector2(-100, 50) + Vector2.from_angle(2) * 100, 0.01)


func test_a_dying_enemy_leaves_with_its_velocity():
	var enemy := EnemyWave.new()
	moving(enemy, {velocity = Vector2(80, 0)})
	await seconds(1)
	enemy.die()
	await seconds(0.5)
	check_near(enemy.position, Vector2(120, 62.5), 0.01)


func test_an_unusable_parent_is_one_warning():
	var holder := Node.new()
	holder.add_child(Parts.make("Mover2D", {velocity = Vector2.ONE}))
	add_child(holder)
	await frames(5)
	expect_warning("must be a Node2D")

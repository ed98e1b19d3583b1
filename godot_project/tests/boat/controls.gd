extends "res://tests/boat/stage.gd"
## The rudder, the boost and touch steering.

const RUDDER := {steering = SteeredBoat.STEERING_RUDDER}


func touch(at: Vector2, pressed := true) -> void:
	var values := {position = get_viewport().get_final_transform() * at, pressed = pressed}
	Input.parse_input_event(Parts.make("InputEventScreenTouch", values))
	await frames(2)


func slide(to: Vector2) -> void:
	var values := {position = get_viewport().get_final_transform() * to}
	Input.parse_input_event(Parts.make("InputEventScreenDrag", values))
	await frames(2)


# @tick_rate 30 240
func test_a_rudder_turns_it_only_under_way():
	var node := await boat(RUDDER.merged({rotation = -PI / 2, rudder_speed = 1}))
	Input.action_press("ui_right")
	await seconds(0.5)
	check_near(node.rotation, -PI / 2)
	Input.action_release("ui_right")
	Input.action_press("ui_up")
	await seconds(1.5)
	check_near(node.position, Vector2(0, -573.6), 5.0)
	Input.action_press("ui_right")
	await seconds(1)
	check_near(node.rotation, 1 - PI / 2, 0.001)
	check_near(node.velocity.angle(), node.rotation - 0.075, 0.02, "it drifts wide")


func test_astern_it_keeps_its_heading():
	var node := await boat(RUDDER.merged({throttle_input = -1, forward_angle = PI}))
	await seconds(1)
	check_near(node.velocity, Vector2(150, 0), 0.1)
	check_near(node.rotation, 0.0)


func test_a_mover_steers_a_boat_with_a_rudder_to_its_target():
	var node := await boat(RUDDER)
	var values := {motion = MotionArrive.new(), target_position = Vector2(-400, 100)}
	node.add_child(Parts.make("Mover2D", values))
	await seconds(6)
	check_near(node.position, Vector2(-400, 100), 5.0)


func test_a_boost_is_held_or_timed_and_ends_smoothly():
	var held := await boat({action_boost = &"ui_accept", steer_input = Vector2.RIGHT})
	var timed := await boat({position = Vector2(0, 100), rotation = PI / 2, boost_factor = 2})
	Input.action_press("ui_accept")
	timed.boost(1.5)
	await seconds(1.5)
	check_near(held.velocity, Vector2(750, 0), 0.5)
	check_near(timed.velocity, Vector2(0, 1000), 0.5, "straight ahead")
	check(held.is_boosting and timed.is_boosting)
	Input.action_release("ui_accept")
	await ticks(2)
	held.steer_input = Vector2.ZERO
	await ticks()
	check_near(held.velocity.x, 750 - 24 - 33.3, 0.5)
	check(not held.is_boosting and not timed.is_boosting)


func test_it_follows_a_finger_under_a_camera():
	add_child(Parts.make("Camera2D", {position = Vector2(1000, 0), zoom = Vector2(2, 2)}))
	var node := await boat({position = Vector2(900, 0), touch_steering = SteeredBoat.TOUCH_FOLLOW})
	node.max_speed = 200
	await frames(2)
	await touch(Vector2(840, 560))
	await seconds(3)
	check_near(node.position, Vector2(1100, 100), 9.0)


func test_a_finger_is_a_stick_until_it_lifts_but_not_on_a_button():
	var node := await boat({touch_steering = SteeredBoat.TOUCH_STICK})
	add_child(Parts.make("Button", {size = Vector2(100, 100)}))
	await frames(2)
	for start in [Vector2(500, 500), Vector2(50, 50)]:
		await touch(start)
		await slide(start + Vector2(0, 40))
		await seconds(1.5)
		check_near(node.velocity, Vector2(0, 250 if start.x > 100 else 0), 0.1)
		await touch(start, false)
		await seconds(0.5)
		check_eq(node.velocity, Vector2.ZERO)


func test_a_heavy_boat_stops_at_the_finger():
	var node := await boat({mass = 30, touch_steering = SteeredBoat.TOUCH_FOLLOW})
	await frames(2)
	await touch(Vector2(400, 0))
	for tenth in 60:
		await seconds(0.1)
		check(node.position.x < 420, "it overshoots to %s" % node.position)
	check_near(node.position, Vector2(400, 0), 16.0)


func test_deceleration_and_not_mass_sets_the_coast():
	var boats := []
	for mass in [1, 5, 30]:
		var values := {mass = mass, deceleration = 250, velocity = Vector2(500, 0)}
		boats.append(await boat(values.merged({position = Vector2(0, 100 * mass)})))
	await seconds(2.1)
	for node in boats:
		check_near(node.position.x, 500.0, 5.0)


func test_a_rudder_does_nothing_once_it_has_stopped_and_a_boost_works_astern():
	var node := await boat(RUDDER.merged({deceleration = 100, throttle_input = -0.2}))
	await seconds(1)
	node.boost(0.5)
	await seconds(0.5)
	check_near(node.velocity, Vector2(-45, 0), 0.5)
	node.throttle_input = 0
	node.rudder_input = 1
	await seconds(1.5)
	var resting := node.rotation
	await seconds(0.5)
	check_near(node.rotation, resting, 0.002)

extends "res://tests/swarm/stage.gd"
## Rings, fans, spirals and aimed shots.


func test_a_default_emitter_fires_rings_into_the_swarm_above_it():
	var swarm := add_swarm()
	var emitter := SwarmEmitter2D.new()
	swarm.add_child(emitter)
	emitter.position = Vector2(100, 50)
	await seconds(0.25)
	check_eq(swarm.get_count(), 12)
	for i in 12:
		check_near(
			swarm.get_positions()[i], emitter.position + Vector2.from_angle(TAU * i / 12) * 50, 0.01
		)


func test_aiming_and_firing_in_one_frame_uses_the_new_angle():
	var swarm := add_swarm()
	var shooter := add_marker(Vector2(40, 0))
	var emitter := add_emitter(swarm, {emitting = false, count = 3, spread = 1.0}, shooter)
	await frames(2)
	shooter.rotation = 2.0
	var ids := emitter.fire()
	for i in 3:
		check_near(swarm.get_member_velocity(ids[i]), Vector2.from_angle(1.5 + 0.5 * i) * 200)
		check_eq(swarm.get_member_position(ids[i]), Vector2(40, 0))
	shooter.rotation = 0.0
	shooter.scale.x = -2.0
	check_near(swarm.get_member_velocity(emitter.fire()[1]), Vector2(-200, 0), 0.001, "flipped")


# @fps 20 60 144
func test_a_spiral_is_the_same_at_any_frame_rate():
	var swarm := add_swarm()
	var emitter := add_emitter(swarm, {count = 1, interval = 0.013, spin = 3.0})
	var volleys := []
	emitter.fired.connect(func(): volleys.append(1))
	await seconds(1)
	check_eq([swarm.get_count(), volleys.size()], [77, 77])
	for i in 77:
		var fired_at := i * 0.013
		check_near(
			swarm.get_positions()[i],
			Vector2.from_angle(3.0 * fired_at) * 200 * (1 - fired_at),
			0.02
		)


# @fps 30 144
func test_a_moving_emitter_leaves_an_even_trail():
	var swarm := add_swarm()
	var emitter := add_emitter(swarm, {count = 1, interval = 0.01, speed = 0})
	for i in fps:
		await frames(1)
		emitter.position.x += 500.0 / fps
	var trail := swarm.get_positions()
	for i in range(5, trail.size() - 1):
		check_near(trail[i + 1].x - trail[i].x, 5.0, 0.01)


func test_an_emitter_on_another_callback_than_its_swarm_loses_no_volley():
	var swarm := add_swarm({process_callback = Swarm2D.PROCESS_CALLBACK_PHYSICS})
	add_emitter(
		swarm, {count = 1, interval = 0.1, process_callback = Swarm2D.PROCESS_CALLBACK_IDLE}
	)
	await seconds(0.95)
	check_eq(swarm.get_count(), 10)


func test_a_leading_shot_meets_a_moving_target():
	for lead in [false, true]:
		hits.clear()
		var swarm := add_swarm()
		var target := add_target(Vector2(400, -200), 4)
		var emitter := add_emitter(
			swarm, {count = 1, speed = 400, emitting = false, target = target, lead = lead}
		)
		for i in 120:
			target.position.y += 3
			await frames(1)
			if i == 5:
				emitter.fire()
		check_eq(hits.size(), int(lead))
		target.free()
		check_near(
			swarm.get_member_velocity(emitter.fire()[0]), Vector2(400, 0), 0.001, "no target"
		)


func test_tapping_the_trigger_fires_at_once_but_no_faster():
	var swarm := add_swarm()
	var emitter := add_emitter(swarm, {count = 1, emitting = false})
	await seconds(0.2)
	emitter.emitting = true
	await frames(1)
	check_eq(swarm.get_count(), 1)
	for i in 50:
		emitter.emitting = not emitter.emitting
		await frames(1)
	check_eq(swarm.get_count(), 2)


func test_a_full_swarm_gets_one_error_not_one_a_volley():
	var swarm := add_swarm({max_members = 30})
	add_emitter(swarm, {interval = 0.05})
	expect_error("max_members is 30")
	await seconds(1)
	check_eq(swarm.get_count(), 24)


func test_a_held_swarm_is_not_filled_up():
	var swarm := add_swarm({active = false})
	add_emitter(swarm, {interval = 0.05})
	await seconds(1)
	swarm.active = true
	await frames(1)
	check(swarm.get_count() <= 12)


func test_a_handler_may_free_the_emitter_or_its_swarm():
	var swarm := add_swarm()
	var emitter := add_emitter(swarm, {interval = 0.001})
	emitter.fired.connect(discard.bind(emitter))
	var other := add_swarm()
	add_emitter(other, {interval = 0.001}).fired.connect(func(): other.free(), CONNECT_ONE_SHOT)
	await frames(3)
	check(not is_instance_valid(emitter) and not is_instance_valid(other))


func test_members_get_the_emitters_look():
	var swarm := add_swarm()
	add_emitter(swarm, {color = Color.RED, member_scale = 2.0, frame = 3})
	await frames(1)
	var id := swarm.get_ids()[0]
	check_eq(
		[swarm.get_member_color(id), swarm.get_member_scale(id), swarm.get_member_frame(id)],
		[Color.RED, 2.0, 3]
	)


func test_shots_with_no_speed_set_off_the_way_that_they_were_fired():
	var swarm := add_swarm({motion = assign(MotionAccelerate.new(), {thrust = 100})})
	add_emitter(swarm, {count = 4, speed = 0, interval = 100, rotation = 1.0})
	await seconds(1)
	for i in 4:
		check_near(swarm.get_velocities()[i], Vector2.from_angle(1.0 + i * PI / 2) * 100, 0.01)

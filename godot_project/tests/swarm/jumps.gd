extends "res://tests/swarm/stage.gd"
## A collider or an emitter meets only what lies on a way that it really went.


## Each holds `node` still while it is called with true.
func _holds(node: Node) -> Dictionary:
	return {
		inactive = func(on): node.active = not on,
		paused = func(on): get_tree().paused = on,
		disabled = func(on): node.process_mode = PROCESS_MODE_DISABLED if on else 0,
		stopped = func(on): Engine.time_scale = 0.0 if on else 1.0,
	}


# @setting physics/common/physics_interpolation=false | true
func test_a_target_that_goes_round_a_held_swarm_is_not_hit():
	var swarm := add_swarm()
	swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	var target := add_target(Vector2(-100, 0))
	var holds := _holds(swarm)
	for has_company in [false, true]:
		if has_company:
			add_swarm({process_mode = PROCESS_MODE_ALWAYS}).spawn(Vector2(0, 900), Vector2.ZERO)
		for title in holds:
			await frames(3)
			holds[title].call(true)
			for i in 8:
				await frames(1)
				target.position = target.position.rotated(PI / 8)
			holds[title].call(false)
			await frames(3)
			check_eq(hits, [], title)


func test_a_pooled_target_meets_nothing_on_its_way_back():
	for i in 100:
		add_target(Vector2(i * 40, 3000))
	var swarm := add_swarm()
	swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	var target := add_target(Vector2(-100, 0))
	var shape := target.get_child(0)
	var pools := {
		shape = func(off): shape.disabled = off,
		layer = func(off): target.collision_layer = int(not off),
		monitorable = func(off): target.monitorable = not off,
		disabled = func(off): target.process_mode = PROCESS_MODE_DISABLED if off else 0,
		removed = func(off): call("remove_child" if off else "add_child", target),
	}
	for title in pools:
		for wait in [1, 2, 6, 7]:
			await frames(3)
			pools[title].call(true)
			await frames(wait)
			target.position *= -1
			pools[title].call(false)
			await frames(2)
			check_eq(hits, [], title)


# @fps 30 60 144
func test_a_ship_that_wraps_takes_no_bullets_in_its_row():
	for case in [[470, Vector2.RIGHT], [470, Vector2.LEFT], [320, Vector2.UP], [180, Vector2.DOWN]]:
		var swarm := add_swarm()
		swarm.spawn(Vector2.ZERO, Vector2.ZERO)
		var ship := add_target(case[1] * (case[0] / 2.0 - 30), 8)
		var along: float = case[0] / 2.0 - 30
		for i in 12:
			await ticks(1)
			along = wrapf(along + 5, -case[0] / 2.0, case[0] / 2.0)
			ship.position = case[1] * along
		check(along < 0)
		check_eq(hits, [], str(case))
		ship.free()
		swarm.free()


func test_a_ship_that_wraps_from_rest_on_a_small_screen_takes_none():
	var screen := SubViewport.new()
	screen.size = Vector2i(160, 120)
	add_child(screen)
	add_swarm({}, screen).spawn(Vector2(80, 0), Vector2.ZERO)
	var ship := add_target(Vector2(159, 0), 8)
	ship.reparent(screen)
	await frames(20)
	ship.position.x = 1
	await frames(2)
	check_eq(hits, [])


func test_a_dash_is_swept_whichever_way_the_ship_was_going():
	for case in [[0, 400], [3, 400], [-3, 120]]:
		hits.clear()
		var swarm := add_swarm()
		swarm.spawn(Vector2(case[1] / 2.0, 0), Vector2.ZERO)
		var ship := add_target(Vector2.ZERO, 8)
		for i in 4:
			await frames(1)
			ship.position.x += case[0]
		await frames(1)
		ship.position.x += case[1]
		await frames(1)
		check_eq(hits.size(), 1, str(case))
		ship.free()


# @fps 30 144
func test_swarms_on_both_callbacks_each_sweep_the_whole_way():
	for callback in [Swarm2D.PROCESS_CALLBACK_IDLE, Swarm2D.PROCESS_CALLBACK_PHYSICS]:
		var swarm := add_swarm({process_callback = callback, radius = 1})
		for i in 40:
			swarm.spawn(Vector2(50 + 7 * i, 0), Vector2.ZERO)
	var blade := add_target(Vector2.ZERO, 1)
	for i in 20:
		await frames(5 if i == 0 else 1)
		blade.position.x += 20
	await frames(5)
	check_eq(hits.size(), 80)


func test_an_emitter_that_is_moved_while_held_fires_from_where_it_is():
	var swarm := add_swarm({process_mode = PROCESS_MODE_ALWAYS})
	var emitter := add_emitter(swarm, {count = 1, speed = 0, interval = 0.002})
	var holds := _holds(emitter)
	for title in holds:
		await frames(2)
		holds[title].call(true)
		await frames(2)
		emitter.position.x += 300
		await frames(2)
		swarm.clear()
		holds[title].call(false)
		await frames(2)
		check(swarm.get_count() > 0)
		check(Array(swarm.get_positions()).all(emitter.position.is_equal_approx), title)


func test_an_emitter_that_wraps_leaves_no_trail_across_the_screen():
	var swarm := add_swarm()
	var emitter := add_emitter(swarm, {count = 1, speed = 0, interval = 0.002})
	emitter.position.x = 450
	for i in 10:
		await frames(1)
		emitter.position.x = wrapf(emitter.position.x + 5, 0, 470)
	check(Array(swarm.get_positions()).all(func(at): return at.x < 40 or at.x >= 450))


func test_a_target_that_moved_in_a_pause_is_not_led_as_if_it_were_fast():
	var swarm := add_swarm()
	var target := add_marker(Vector2(400, 0))
	add_emitter(swarm, {count = 1, speed = 900, interval = 0.01, target = target, lead = true})
	await frames(3)
	get_tree().paused = true
	await frames(2)
	target.position.y += 10
	swarm.clear()
	get_tree().paused = false
	await frames(1)
	check_near(swarm.get_velocities()[0], target.position.normalized() * 900, 0.01)


func test_a_target_that_is_moved_as_one_of_two_swarms_resumes_is_not_hit():
	var swarm := add_swarm()
	swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	add_swarm({process_mode = PROCESS_MODE_ALWAYS}).spawn(Vector2(0, 900), Vector2.ZERO)
	var target := add_target(Vector2(-100, 0))
	var holds := _holds(swarm)
	for title in holds:
		await frames(20)
		holds[title].call(true)
		await frames(3)
		target.position *= -1
		holds[title].call(false)
		await frames(3)
		check_eq(hits, [], title)


func test_an_emitter_that_is_moved_and_turned_on_fires_from_where_it_is():
	var swarm := add_swarm()
	var emitter := add_emitter(swarm, {count = 1, speed = 0, emitting = false})
	await frames(20)
	assign(emitter, {position = Vector2(300, 0), emitting = true})
	await frames(2)
	check_eq(Array(swarm.get_positions()), [emitter.position])


# @fps 30 144
func test_a_turning_body_that_wraps_at_a_corner_takes_no_bullets_with_its_hurtbox():
	var swarm := add_swarm()
	for i in range(3, 20):
		swarm.spawn(Vector2(i * 20, i * 12), Vector2.ZERO)
	var ship := add_collider(CharacterBody2D.new(), circle(8), Vector2(450, 262))
	add_target(Vector2(456, 262), 8).reparent(ship)
	for i in 10:
		await ticks(1)
		ship.rotation += 0.2
		ship.position = (ship.position + Vector2(5, 2)).posmodv(Vector2(470, 270))
	check(ship.position.length() < 50)
	check_eq(hits, [])

extends "res://tests/swarm/stage.gd"
## One hit for each entry, at any speed, and what follows from it.


# @fps 30 60 144
func test_every_dead_centre_shot_hits_once():
	var swarm := add_swarm({on_hit = Swarm2D.HIT_PIERCE})
	add_target(Vector2(600, 0))
	var ids := []
	for speed in [400, 3000, 12000, 100000]:
		for offset in 100:
			ids.append(swarm.spawn(Vector2(offset * 2, 0), Vector2(speed, 0)))
	await seconds(2)
	var hit_ids := hits.map(func(hit): return hit.id)
	hit_ids.sort()
	check_eq(hit_ids, ids)


func test_a_fast_target_does_not_tunnel_but_a_teleported_one_does():
	var swarm := add_swarm()
	var target := add_target(Vector2(-100, 0))
	swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	await frames(2)
	target.position.x = 900
	await frames(2)
	target.position.x = -100
	await frames(2)
	check_eq(hits.size(), 0, "teleported across")
	target.position.x = 100
	await frames(1)
	check_eq(hits.size(), 1, "at 12,000 px/s")


func test_a_hitch_of_a_second_loses_no_hit():
	var turning: Resource = assign(MotionAccelerate.new(), {gravity = Vector2(0, 1600)})
	var straight := add_swarm()
	var thrown := add_swarm({motion = turning})
	add_target(Vector2(300, 500), 2)
	# At the top of the arc, 200 px from the straight line between its ends.
	add_target(Vector2(200, -200))
	await frames(2)
	straight.spawn(Vector2(0, 500), Vector2(900, 0))
	thrown.spawn(Vector2.ZERO, Vector2(400, -800))
	Engine.time_scale = 60.0
	await frames(2)
	check_eq(hits.size(), 2)


func test_a_member_that_starts_inside_hits_once_and_again_on_return():
	var swarm := add_swarm({on_hit = Swarm2D.HIT_PIERCE})
	add_target(Vector2.ZERO)
	var id := swarm.spawn(Vector2(3, 0), Vector2(30, 0))
	await seconds(1)
	check_eq(hits.size(), 1)
	swarm.set_member_velocity(id, Vector2(-30, 0))
	await seconds(3)
	check_eq(hits.size(), 2)


func test_remove_spends_a_member_on_the_first_collider():
	var swarm := add_swarm()
	add_target(Vector2(90, 0))
	var first := add_target(Vector2(50, 0))
	swarm.spawn(Vector2.ZERO, Vector2(12000, 0))
	await frames(1)
	check_eq(hits.map(func(hit): return hit.collider), [first])
	check_eq(swarm.get_count(), 0)


# @fps 30 60 240
func test_a_bounce_keeps_the_speed_and_loses_no_distance():
	var swarm := add_swarm({on_hit = Swarm2D.HIT_BOUNCE})
	add_wall(Vector2(214, 0), Vector2(20, 2000))
	var id := swarm.spawn(Vector2.ZERO, Vector2(470, 100))
	await seconds(1)
	check_eq(hits.size(), 1)
	check_near(swarm.get_member_velocity(id), Vector2(-470, 100))
	check_near(swarm.get_member_position(id), Vector2(-70, 100), 0.1)


func test_bouncing_members_never_leave_a_room_of_tiles():
	var cells := []
	for i in range(-10, 11):
		cells.append_array([Vector2i(i, -10), Vector2i(i, 10), Vector2i(-10, i), Vector2i(10, i)])
	add_tiles(cells)
	var swarm := add_swarm({on_hit = Swarm2D.HIT_BOUNCE})
	for i in 200:
		swarm.spawn(Vector2(8, 8), Vector2.from_angle(TAU * i / 200) * (200 + 60 * i))
	await seconds(3)
	var room := Rect2(-140, -140, 296, 296).grow(0.01)
	check(Array(swarm.get_positions()).all(room.has_point))
	check(hits.all(func(hit): return absf(hit.normal.x * hit.normal.y) < 1e-4), "snagged on a seam")


func test_a_moving_paddle_pushes_a_member_ahead_of_it():
	var swarm := add_swarm({on_hit = Swarm2D.HIT_BOUNCE})
	var paddle := add_wall(Vector2(-60, 0))
	var id := swarm.spawn(Vector2.ZERO, Vector2(-10, 0))
	for i in 30:
		paddle.position.x += 20
		await frames(1)
	check(swarm.get_member_position(id).x >= paddle.position.x + 14)


func test_enemies_take_damage_by_themselves():
	var swarm := add_swarm({damage = 2})
	var enemy: EnemyWave = assign(EnemyWave.new(), {speed = 0, wave_amplitude = 0})
	add_collider(enemy, circle(16), Vector2(200, 0))
	await shoot(swarm)
	check_eq(enemy.hp, 1)
	await shoot(swarm, Vector2.ZERO, 12000, 1)
	check(enemy.is_dying)
	check_eq(await shoot(swarm, Vector2.ZERO, 12000, 2), [], "a dying enemy stops nothing")


func test_an_enemy_that_many_hit_in_one_tick_dies_once():
	var swarm := add_swarm()
	var enemy: EnemyWave = assign(EnemyWave.new(), {speed = 0, wave_amplitude = 0})
	add_collider(enemy, circle(16), Vector2(100, 0))
	var deaths := []
	enemy.died.connect(func(): deaths.append(1))
	for i in 10:
		swarm.spawn(Vector2.ZERO, Vector2(12000, 0))
	await frames(1)
	check_eq([enemy.hp, deaths.size()], [0, 1])


func test_a_handler_may_spawn_remove_and_redirect():
	var swarm := add_swarm({on_hit = Swarm2D.HIT_PIERCE})
	add_target(Vector2(50, 0))
	add_target(Vector2(120, 0))
	var removed := swarm.spawn(Vector2.ZERO, Vector2(12000, 0))
	var turned := swarm.spawn(Vector2.ZERO, Vector2(3000, 0))
	swarm.hit.connect(
		func(id, _collider, _at, _normal):
			swarm.spawn(Vector2(0, 500), Vector2.ZERO)
			swarm.remove(removed)
			swarm.set_member_velocity(id, Vector2(0, -600))
	)
	await frames(5)
	check_eq(hits.map(func(hit): return hit.id), [removed, turned], "none after its removal")
	check_eq(swarm.get_count(), 3)
	check_near(swarm.get_member_position(turned), Vector2(50, -40), 0.01)


func test_a_handler_may_free_the_collider_or_the_swarm():
	var swarm := add_swarm()
	add_target(Vector2(50, 0))
	swarm.hit.connect(func(_id, collider, _at, _normal): collider.free())
	for i in 3:
		swarm.spawn(Vector2.ZERO, Vector2(6000, 0))
	await frames(2)
	check_eq(hits.size(), 1)

	var doomed := add_swarm()
	add_target(Vector2(50, 0))
	doomed.hit.connect(discard.bind(doomed).unbind(4))
	doomed.spawn(Vector2.ZERO, Vector2(6000, 0))
	doomed.spawn(Vector2.ZERO, Vector2(6000, 0))
	await frames(2)
	check(not is_instance_valid(doomed))


func test_a_handler_reads_the_last_values_of_a_member_that_is_gone():
	add_target(Vector2(50, 0))
	for settings in [{}, {on_hit = Swarm2D.HIT_PIERCE, lifetime = 0.005}]:
		var swarm := add_swarm(settings)
		var id := swarm.spawn(Vector2.ZERO, Vector2(6200, 0))
		swarm.set_member_color(id, Color.RED)
		swarm.set_member_frame(id, 3)
		var read := []
		swarm.hit.connect(
			func(member, _collider, _at, _normal):
				read.append_array([swarm.is_alive(member), swarm.get_member_velocity(member)])
				read.append_array([swarm.get_member_color(member), swarm.get_member_frame(member)])
				check_near(swarm.get_member_position(member), Vector2(30.5, 0), 0.51)
		)
		await frames(3)
		check_eq(read, [false, Vector2(6200, 0), Color.RED, 3])
		check_eq(swarm.get_member_velocity(id), Vector2.ZERO, "a tick later")


func test_a_deferred_or_bulk_reader_gets_the_last_values_too():
	add_wall(Vector2(100, 0))
	var swarm := add_swarm()
	var read := []
	var reader := func(id, _collider, _at, _normal):
		read.append([swarm.get_member_velocities([id])[0], swarm.get_member_color(id)])
	swarm.hit.connect(reader, CONNECT_DEFERRED)
	for muzzle in [0, 150]:
		var values := {count = 1, speed = 3000, color = Color.RED, muzzle_distance = muzzle}
		add_emitter(swarm, values)
	await frames(5)
	check_eq(read, [[Vector2(3000, 0), Color.RED], [Vector2(3000, 0), Color.RED]])

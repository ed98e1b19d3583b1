extends "res://tests/swarm/stage.gd"
## Capsules, grazing, limits on hits, and leaving a collider.

var _log := []


func _listen(swarm: Swarm2D) -> Swarm2D:
	swarm.grazed.connect(func(_id, collider): _log.append(["grazed", collider]))
	swarm.hit.connect(func(_id, collider, _at, _normal): _log.append(["hit", collider]))
	swarm.hit_ended.connect(func(_id, collider): _log.append(["ended", collider]))
	return swarm


# @fps 20 144
func test_a_needle_hits_with_its_tip_and_is_no_wider_than_its_radius():
	var swarm := add_swarm({radius = 2, length = 100})
	swarm.removed.connect(func(_ids, places, _velocities, _why): _log.append(places[0]))
	var wall := add_wall(Vector2(310, 0))
	add_target(Vector2(150, 18.5))
	swarm.spawn(Vector2.ZERO, Vector2(3000, 0))
	await seconds(0.3)
	check_eq(hits.map(func(hit): return hit.collider), [wall])
	check_near(hits[0].position, Vector2(300, 0), 0.05)
	check_near(_log[0], Vector2(250, 0), 0.05, "its centre")


func test_a_beam_is_hit_from_the_side_and_found_along_its_length():
	var swarm := add_swarm({radius = 2, length = 400, face_velocity = false, on_hit = 1})
	var id := swarm.spawn(Vector2.ZERO, Vector2(0, 0.001))
	var player := add_target(Vector2(-100, 190), 3)
	await frames(2)
	player.position.x = 100
	await frames(2)
	check_eq(hits.size(), 1)
	check_near(hits[0].position, Vector2(-2, 190), 0.1)
	check_eq(swarm.get_ids_in_circle(Vector2(6, -190), 5), PackedInt64Array([id]))
	check(swarm.get_ids_in_circle(Vector2(8, -190), 5).is_empty())
	check(swarm.get_ids_in_circle(Vector2(0, 206), 5).is_empty())


func test_a_turning_beam_misses_nothing_that_it_swings_over():
	var turn: MotionHoming = assign(MotionHoming.new(), {turn_rate = 12})
	var goal := add_marker(Vector2(0, 5000))
	var swarm := add_swarm({radius = 2, length = 600, on_hit = 1, motion = turn, target = goal})
	for index in 10:
		add_target(Vector2.from_angle(0.1 + 0.13 * index) * 280, 1)
	swarm.spawn(Vector2.ZERO, Vector2(10, 0))
	await seconds(0.3)
	check_eq(hits.size(), 10)


func test_a_needle_bounces_once_and_keeps_its_speed():
	var swarm := add_swarm({radius = 2, length = 80, on_hit = Swarm2D.HIT_BOUNCE})
	add_wall(Vector2(210, 0), Vector2(20, 2000))
	var id := swarm.spawn(Vector2.ZERO, Vector2(400, 300))
	await seconds(1)
	check_eq(hits.size(), 1)
	check_near(swarm.get_member_velocity(id), Vector2(-400, 300), 0.01)
	check_near(swarm.get_member_position(id).x, 2 * (198 - 38 * 0.8) - 400, 0.2)


# @fps 5 144
func test_a_near_miss_grazes_once_and_a_hit_grazes_first():
	var swarm := _listen(add_swarm({graze_radius = 10}))
	var player := add_target(Vector2(100, 0))
	for row in [[31, []], [29, ["grazed"]], [19, ["grazed", "hit", "ended"]]]:
		_log.clear()
		swarm.spawn(Vector2(0, row[0]), Vector2(500, 0))
		await seconds(0.6)
		check_eq(_log, row[1].map(func(event): return [event, player]), str(row[0]))


func test_a_member_grazes_each_collider_only_once():
	var swarm := _listen(add_swarm({graze_radius = 10}))
	var players := [add_target(Vector2(32, 0)), add_target(Vector2(-32, 0))]
	swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	for frame in 140:
		players[0].position.x = 32 - 3 * (frame % 2)
		players[1].position.x = -players[0].position.x
		await frames(1)
	check_eq(_log.size(), 2)


func test_a_shot_does_not_graze_its_shooter():
	var swarm := _listen(add_swarm({graze_radius = 30}))
	add_emitter(swarm, {}, add_target(Vector2.ZERO))
	await seconds(0.4)
	check_eq([swarm.get_count(), _log], [12, []])


# @fps 2 60
func test_max_hits_limits_pierces_and_bounces():
	var swarm := add_swarm({on_hit = Swarm2D.HIT_PIERCE, max_hits = 3})
	for index in 5:
		add_target(Vector2(100 + 50 * index, 0))
	swarm.spawn(Vector2.ZERO, Vector2(1000, 0))
	await seconds(1)
	check_eq([hits.size(), swarm.get_count()], [3, 0])
	hits.clear()
	swarm.on_hit = Swarm2D.HIT_BOUNCE
	swarm.spawn(Vector2(125, 0), Vector2(1000, 0))
	await seconds(1)
	check_eq(hits.map(func(hit): return signf(hit.normal.x)), [-1.0, 1.0, -1.0])
	check_eq(swarm.get_count(), 0)


func test_each_hit_ends_once_however_the_two_part():
	var swarm := _listen(add_swarm({on_hit = Swarm2D.HIT_PIERCE}))
	var pool := add_target(Vector2.ZERO, 50)
	var partings := [
		func(id): swarm.set_member_velocity(id, Vector2(6000, 0)),
		func(id): swarm.remove(id),
		func(_id): pool.position.y = 5000,
		func(_id): pool.collision_layer = 0,
		func(_id): swarm.collision_mask = 0,
	]
	for part in partings:
		_log.clear()
		assign(pool, {position = Vector2.ZERO, collision_layer = 1})
		swarm.collision_mask = 1
		var id := swarm.spawn(Vector2.ZERO, Vector2.ZERO)
		await frames(5)
		check_eq(_log, [["hit", pool]])
		part.call(id)
		await frames(2)
		check_eq(_log, [["hit", pool], ["ended", pool]])
		swarm.clear()


func test_a_collider_that_is_crossed_in_one_frame_is_hit_and_left():
	var swarm := _listen(add_swarm({on_hit = Swarm2D.HIT_PIERCE}))
	var target := add_target(Vector2(50, 0))
	await shoot(swarm)
	check_eq(_log, [["hit", target], ["ended", target]])
	_log.clear()
	swarm.spawn(target.position, Vector2.ZERO)
	await frames(2)
	target.free()
	await frames(2)
	check_eq(_log.size(), 1, "a freed collider is not left")


func test_the_hitbox_follows_scale_over_life():
	var growth := Curve.new()
	growth.max_value = 10
	growth.add_point(Vector2(0, 0), 0, 10)
	growth.add_point(Vector2(1, 10), 10, 0)
	var swarm := add_swarm({lifetime = 2, scale_over_life = growth})
	add_target(Vector2(36, 0))
	swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	await seconds(0.95)
	check_eq(hits.size(), 0)
	await seconds(0.1)
	check_eq(hits.size(), 1)

extends "res://tests/swarm/stage.gd"
## Members under Motion resources, and their targets.


func _motions() -> Dictionary:
	var curve := Curve2D.new()
	for point in [Vector2.ZERO, Vector2(100, 50), Vector2(200, -80)]:
		curve.add_point(point, Vector2(-30, 0), Vector2(30, 0))
	var steps := [assign(MotionChase.new(), {duration = 0.5}), MotionOrbit.new()]
	return {
		wave = MotionWave.new(),
		orbit = MotionOrbit.new(),
		path = assign(MotionPath.new(), {curve = curve}),
		accelerate = assign(MotionAccelerate.new(), {gravity = Vector2(0, 90), drag = 0.3}),
		chase = MotionChase.new(),
		homing = MotionHoming.new(),
		leading = assign(MotionHoming.new(), {lead = true, speed = 150}),
		arrive = MotionArrive.new(),
		flee = MotionFlee.new(),
		stack = _combined(MotionStack.new(), [MotionChase.new(), MotionWave.new()]),
		sequence = _combined(MotionSequence.new(), steps),
	}


func _combined(motion: Resource, parts: Array) -> Resource:
	var list = motion.motions
	list.assign(parts)
	motion.motions = list
	return motion


# @fps 20 60 144
func test_a_member_follows_the_same_path_as_a_mover():
	var target := add_marker(Vector2(300, 200))
	var motions := _motions()
	var pairs := {}
	for title in motions:
		var swarm := add_swarm({motion = motions[title], target = target})
		swarm.spawn(Vector2(10, 20), Vector2(120, -40))
		var moved := add_marker(Vector2(10, 20))
		moved.add_child(
			assign(
				Mover2D.new(),
				{motion = motions[title], target = target, velocity = Vector2(120, -40)}
			)
		)
		pairs[title] = [swarm, moved]
	for i in 2 * fps:
		await frames(1)
		target.position.y -= 50.0 / fps
		for title in pairs:
			check_near(pairs[title][0].get_positions()[0], pairs[title][1].position, 0.02, title)


func test_a_target_is_enough_and_a_sideways_missile_hits():
	var target := add_target(Vector2(0, 30), 2)
	var swarm := add_swarm({motion = MotionHoming.new(), target = target, radius = 1})
	for i in 36:
		swarm.spawn(Vector2.ZERO, Vector2.from_angle(TAU * i / 36) * 300)
	await seconds(4)
	check_eq(hits.size(), 36)


func test_members_fly_on_when_the_first_frees_the_target():
	var swarm := add_swarm({motion = MotionHoming.new()})
	var target := add_target(Vector2(100, 0))
	var losses := []
	swarm.target_lost.connect(func(): losses.append(1))
	swarm.hit.connect(func(_id, collider, _at, _normal): collider.free())
	for i in 5:
		swarm.set_member_target(swarm.spawn(Vector2(-100 * i, 0), Vector2(200, 0)), target)
	await seconds(1)
	check_eq([hits.size(), losses.size()], [1, 1])
	for velocity in swarm.get_velocities():
		check_near(velocity, Vector2(200, 0))


func test_members_have_their_own_targets_and_fall_back_on_the_swarms():
	var swarm := add_swarm({motion = MotionChase.new(), target = add_marker(Vector2(0, 50))})
	var own := add_marker(Vector2(50, 0))
	var ids := swarm.spawn_many([Vector2.ZERO, Vector2.ZERO], [Vector2.ZERO, Vector2.ZERO])
	swarm.set_members_target([ids[1]], own)
	await seconds(5)
	check_eq(Array(swarm.get_positions()), [Vector2(0, 50), Vector2(50, 0)])
	own.free()
	await seconds(1)
	check_near(swarm.get_member_position(ids[1]), Vector2(0, 50))


func test_the_motion_may_be_edited_or_replaced_without_a_jump():
	var wave := MotionWave.new()
	var swarm := add_swarm({motion = wave})
	var id := swarm.spawn(Vector2.ZERO, Vector2(60, 0))
	for change in [
		func(): wave.frequency = 1.0,
		func(): swarm.motion = MotionWander.new(),
		func(): swarm.motion = null,
	]:
		await seconds(1.3)
		var before := swarm.get_member_position(id)
		change.call()
		await frames(1)
		check_near(swarm.get_member_position(id), before, 3.0)


func test_a_horde_flocks_round_a_wall_to_its_target():
	var player := add_collider(CharacterBody2D.new(), circle(16), Vector2(600, 0))
	add_wall(Vector2(300, 0), Vector2(20, 300))
	var parts := [MotionChase.new(), MotionFlock.new(), MotionAvoid.new()]
	var swarm := add_swarm({motion = _combined(MotionStack.new(), parts), target = player})
	for i in 30:
		swarm.spawn(Vector2(0, 10 * i - 150), Vector2.ZERO)
	await seconds(25)
	check_eq(hits.filter(func(hit): return hit.collider == player).size(), 30)


func test_a_flock_on_one_point_parts():
	var swarm := add_swarm({motion = MotionFlock.new()})
	for i in 500:
		swarm.spawn(Vector2(7, 7), Vector2.ZERO)
	await seconds(3)
	var places := {}
	for at in swarm.get_positions():
		places[at.snappedf(2.0)] = true
	check(places.size() > 480, "%d places" % places.size())


# @fps 30 144
func test_a_push_knocks_a_chaser_back_and_fades():
	var swarm := add_swarm({motion = MotionChase.new(), target = add_marker(Vector2(900, 0))})
	var ids := swarm.spawn_many([Vector2.ZERO, Vector2.ZERO], [Vector2.ZERO, Vector2.ZERO])
	swarm.push_member(ids[0], Vector2(-200, 0))
	swarm.push_member(ids[0], Vector2(-300, 0))
	await seconds(1 / 6.0)
	check_near(swarm.get_member_position(ids[0]).x, 100 / 6.0 - 62.5 * (1 - exp(-8 / 6.0)), 0.01)
	await seconds(2)
	var places := swarm.get_positions()
	check_near(places[0] - places[1], Vector2(-62.5, 0), 0.01)


func test_a_pushed_member_hits_what_is_behind_it():
	add_wall(Vector2(-40, 0))
	var swarm := add_swarm({on_hit = Swarm2D.HIT_BOUNCE})
	swarm.push_member(swarm.spawn(Vector2.ZERO, Vector2.ZERO), Vector2(-800, 0))
	await seconds(2)
	check_eq(hits.size(), 1)
	check_near(swarm.get_positions()[0], Vector2(48, 0), 0.1)


func test_each_avoid_in_a_motion_keeps_to_its_own_layers():
	var first: Resource = assign(MotionAvoid.new(), {collision_mask = 2, duration = 2.0})
	var motion := _combined(MotionSequence.new(), [first, MotionAvoid.new()])
	add_wall(Vector2(100, 0))
	var swarm := add_swarm({motion = motion, collision_mask = 0})
	swarm.spawn(Vector2.ZERO, Vector2(200, 0))
	await seconds(1)
	check_near(swarm.get_positions()[0], Vector2(200, 0), 0.01)


func _horde() -> Resource:
	return load("res://addons/arcade_motion/presets/horde.tres")


# @fps 30 144
func test_a_push_does_not_take_a_member_into_what_it_avoids():
	add_wall(Vector2(-50, 0), Vector2(4, 4000))
	add_tiles(range(-125, 125).map(func(y): return Vector2i(3, y)))
	var values := {
		motion = _horde(), target = add_marker(Vector2.ZERO), on_hit = Swarm2D.HIT_PIERCE
	}
	var swarm := add_swarm(values)
	for i in 60:
		swarm.spawn(Vector2(i % 3 - 1, i / 3.0 - 10) * 20, Vector2.ZERO)
	var furthest := 0.0
	for speed in [500, -800, 5000, -20000]:
		swarm.push_members(swarm.get_ids(), [Vector2(speed, 0.1 * speed)])
		for frame in fps:
			await frames(1)
			for at in swarm.get_positions():
				furthest = maxf(furthest, absf(at.x))
	check_near(furthest, 32.0, 1.0, "they are thrown up to the clearance that they keep")
	check_eq(hits, [])


func test_one_member_of_the_horde_preset_reaches_a_default_player():
	var player := add_collider(CharacterBody2D.new(), CircleShape2D.new(), Vector2(200, 0))
	add_swarm({motion = _horde(), target = player}).spawn(Vector2.ZERO, Vector2.ZERO)
	await seconds(3)
	check_eq(hits.size(), 1)


func test_bodies_that_avoid_their_way_to_one_target_are_no_walls_to_each_other():
	var player := add_collider(CharacterBody2D.new(), circle(16), Vector2(700, 300))
	add_collider(CharacterBody2D.new(), circle(40), Vector2(530, 300))
	var crowd := []
	for i in 16:
		var at := Vector2(250 + i % 4 * 40, 240 + floori(i / 4.0) * 40)
		crowd.append(add_collider(CharacterBody2D.new(), circle(10), at))
		crowd[-1].add_child(assign(Mover2D.new(), {motion = _horde(), target = player}))
	await seconds(8)
	for second in 8:
		await seconds(1)
		for body in crowd:
			check_near(body.position, player.position, 110)


func test_an_avoider_that_has_lapped_a_room_tries_the_other_way_to_the_door():
	var hunt := MotionStack.new()
	hunt.motions = [MotionChase.new(), MotionAvoid.new()]
	var goal := add_marker(Vector2(1100, 336))
	var room := Rect2i(0, 0, 74, 42)
	for door in [10, 12, 14, 26, 34]:
		var cells := []
		for x in room.size.x:
			for y in room.size.y:
				var is_divider: bool = x in [24, 25] and (y < door or y >= door + 6)
				if is_divider or not room.grow(-2).has_point(Vector2i(x, y)):
					cells.append(Vector2i(x, y))
		var map := add_tiles(cells)
		var swarm := add_swarm({motion = hunt, target = goal, lifetime = 0.0})
		var id := swarm.spawn(Vector2(100, 336), Vector2.ZERO)
		await seconds(25)
		check_near(swarm.get_member_position(id), goal.position, 0.01, "door at row %d" % door)
		swarm.free()
		map.free()

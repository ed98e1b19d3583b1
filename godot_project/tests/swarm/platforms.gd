extends "res://tests/swarm/stage.gd"
## Bouncing under gravity, and one-way platforms.


func _gravity() -> Resource:
	return assign(MotionAccelerate.new(), {gravity = Vector2(0, 980)})


## The height above y = 400 that the member could rise to.
func _energy(swarm: Swarm2D) -> float:
	return 400 - swarm.get_positions()[0].y + swarm.get_velocities()[0].length_squared() / 1960


# @fps 20 30 60 144
func test_a_dropped_member_rises_to_the_same_height_for_ever():
	add_wall(Vector2(0, 414), Vector2(200, 20))
	var sequence := MotionSequence.new()
	sequence.motions = [_gravity()]
	var swarms := [
		add_swarm({motion = _gravity(), on_hit = Swarm2D.HIT_BOUNCE}),
		add_swarm({motion = sequence, on_hit = Swarm2D.HIT_BOUNCE}),
		add_swarm(
			{
				motion = _gravity(),
				collision_mask = 0,
				bounds = Rect2(-50, -900, 100, 1300),
				at_bounds = Swarm2D.BOUNDS_BOUNCE
			}
		),
	]
	for swarm in swarms:
		swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	await seconds(60)
	var fall_time := sqrt(800 / 980.0)
	var since_top := wrapf(60.0, -fall_time, fall_time)
	for swarm in swarms:
		check_near(_energy(swarm), 400.0, 0.1)
		check_near(swarm.get_positions()[0].y, 490 * since_top * since_top, 1.0)


# @fps 30 144
func test_a_member_in_a_tilted_box_with_a_peg_keeps_its_energy():
	for side in 4:
		var angle := 0.5 + side * PI / 2
		add_wall(Vector2.from_angle(angle) * 200, Vector2(20, 500)).rotation = angle
	add_collider(StaticBody2D.new(), circle(40), Vector2(10, 60))
	var swarm := add_swarm({motion = _gravity(), on_hit = Swarm2D.HIT_BOUNCE})
	swarm.spawn(Vector2.ZERO, Vector2(700, 0))
	await seconds(30)
	check(hits.size() > 50)
	check_near(_energy(swarm), 650.0, 0.5)


func test_a_member_that_rolls_on_the_floor_does_not_take_off():
	add_collider(StaticBody2D.new(), WorldBoundaryShape2D.new(), Vector2(0, 404))
	var swarm := add_swarm({motion = _gravity(), on_hit = Swarm2D.HIT_BOUNCE})
	swarm.spawn(Vector2(0, 399.9), Vector2(50, 0))
	await seconds(20)
	check_near(swarm.get_positions()[0], Vector2(1000, 400), 0.2)


func _add_platforms() -> Dictionary:
	var body := add_wall(Vector2(8, 8), Vector2(16, 16))
	body.get_child(0).one_way_collision = true
	var tiles := add_tiles([Vector2i(20, 0)])
	var data: TileData = tiles.tile_set.get_source(0).get_tile_data(Vector2i.ZERO, 0)
	data.set_collision_polygon_one_way(0, 0, true)
	return {body: Vector2(8, 8), tiles: Vector2(328, 8)}


func test_a_one_way_platform_stops_only_what_comes_from_above():
	var swarm := add_swarm()
	var platforms := _add_platforms()
	await frames(2)
	for platform in platforms:
		for way in [Vector2.DOWN, Vector2.UP, Vector2.LEFT, Vector2.RIGHT]:
			for speed in [100, 6000]:
				hits.clear()
				swarm.spawn(platforms[platform] - way * 30, way * speed)
				await seconds(0.6)
				check_eq(hits.size(), int(way == Vector2.DOWN), "%s going %s" % [platform, way])
				swarm.clear()


func test_a_member_thrown_up_through_a_platform_lands_on_it_only_if_it_clears_it():
	var swarm := add_swarm({motion = _gravity()})
	var platforms := _add_platforms()
	for rise in [45, 80]:
		for place in platforms.values():
			swarm.spawn(Vector2(place.x, 50), Vector2(0, -sqrt(1960 * rise)))
		await seconds(1)
		check_eq(
			hits.map(func(hit): return snappedf(hit.position.y, 0.1)),
			[0.0, 0.0] if rise == 80 else []
		)


func test_a_one_way_shape_follows_its_turn_and_its_setting():
	var swarm := add_swarm()
	swarm.spawn(Vector2(-5000, 0), Vector2.ZERO)
	var wall := add_wall(Vector2(200, 0), Vector2(100, 20))
	for case in [[PI / 2, true, 0], [-PI / 2, true, 1], [PI / 2, false, 1]]:
		wall.rotation = case[0]
		wall.get_child(0).one_way_collision = case[1]
		check_eq((await shoot(swarm)).size(), case[2], str(case))


func test_a_level_shot_hits_the_upper_side_of_a_one_way_shape_and_not_the_lower():
	var swarm := add_swarm()
	var dome := add_collider(StaticBody2D.new(), circle(40), Vector2(200, 0))
	dome.get_child(0).one_way_collision = true
	check_eq((await shoot(swarm, Vector2(0, -20))).size(), 1)
	check_eq(await shoot(swarm, Vector2(0, 20)), [])


func test_a_member_that_rises_through_a_row_of_platforms_passes_their_seams():
	var tiles := add_tiles(range(-40, 40).map(func(x): return Vector2i(x, 0)))
	tiles.physics_quadrant_size = 2
	var data: TileData = tiles.tile_set.get_source(0).get_tile_data(Vector2i.ZERO, 0)
	data.set_collision_polygon_one_way(0, 0, true)
	for x in range(-20, 20):
		add_wall(Vector2(x * 32, 1008), Vector2(32, 16)).get_child(0).one_way_collision = true
	var swarm := add_swarm({lifetime = 0.5})
	for row in [0, 1000]:
		for x in 32:
			for velocity in [Vector2(300, -100), Vector2(-300, -300), Vector2(900, -90)]:
				swarm.spawn(Vector2(x, row + 24), velocity)
	await seconds(0.6)
	check_eq(hits.size(), 0)
	for row in [0, 1000]:
		for x in 32:
			swarm.spawn(Vector2(x, row - 24), Vector2(300, 100))
	await seconds(0.6)
	check_eq(hits.size(), 64, "from above")


# @fps 30 144
func test_a_hop_keeps_its_height_over_tiles_platforms_and_uneven_frames():
	add_tiles(range(-10, 400).map(func(x): return Vector2i(x, 25)))
	for x in 100:
		var plank := add_wall(Vector2(x * 64, 408), Vector2(64, 16))
		plank.collision_layer = 2
		plank.get_child(0).one_way_collision = true
	var halves := MotionStack.new()
	halves.motions = [_gravity(), _gravity()]
	halves.motions[0].gravity.y = 300
	halves.motions[1].gravity.y = 680
	var swarms := []
	for mask in [1, 2]:
		for motion in [_gravity(), halves]:
			var values := {motion = motion, on_hit = Swarm2D.HIT_BOUNCE, collision_mask = mask}
			swarms.append(add_swarm(values))
			swarms[-1].spawn(Vector2(0, 346), Vector2(140, 0))
	for frame in 20 * fps:
		Engine.time_scale = [0.3, 1.0, 3.0][frame % 3]
		await frames(1)
	for swarm in swarms:
		check_near(_energy(swarm), 64.0, 0.1)
		check_near(swarm.get_velocities()[0].x, 140.0, 0.5)


func test_a_member_far_out_hits_once_and_bounces_true():
	for far in [Vector2(1e5, -1e5), Vector2(-1e6, 1e6)]:
		for on_hit in [Swarm2D.HIT_PIERCE, Swarm2D.HIT_BOUNCE]:
			hits.clear()
			var wall := add_wall(far + Vector2(40, 0))
			var swarm := add_swarm({on_hit = on_hit})
			for i in 50:
				swarm.spawn(far + Vector2(0, i), Vector2(30 + 7 * i, 15))
			await seconds(2)
			check_eq(hits.size(), 50, str([far, on_hit]))
			for i in 50:
				var way := -1 if on_hit == Swarm2D.HIT_BOUNCE else 1
				check_near(swarm.get_velocities()[i], Vector2(way * (30 + 7 * i), 15), 0.01)
			wall.free()
			swarm.free()

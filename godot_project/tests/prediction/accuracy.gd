extends "res://tests/prediction/stage.gd"
## Seeded random shots of rigid bodies, against the real engine.

## The share of ticks that must be called certain, where that is not 0.8.
const LEAST_CERTAIN := {rack = 0.4, mixed = 0.5}


func test_free_flight_through_areas_is_within_a_twentieth_of_a_pixel():
	var errors := []
	var bent := 0
	for index in 100:
		clear()
		for count in index % 5:
			_add_random_area()
		var ball = put(
			RigidBody2D.new(),
			[circle(16), box(Vector2(40, 20)), capsule(10, 50)][index % 3],
			Vector2.ZERO,
			{
				mass = rng.randf_range(0.2, 8),
				gravity_scale = rng.randf_range(-0.2, 1),
				linear_damp = rng.randf_range(0, 3) * (index % 2),
				linear_damp_mode = rng.randi_range(0, 1),
				constant_force = random_velocity(0, 200),
				constant_torque = rng.randf_range(-200, 200),
				angular_velocity = rng.randf_range(-8, 8),
			}
		)
		await ticks(index % 4)
		var velocity := random_velocity()
		var shot: Shot = await shoot(ball, velocity, {duration = 3.0})
		errors.append(shot.error())
		check_eq(shot.path.positions.size(), 181, "positions")
		bent += int(ball.get_gravity() != Vector2(0, 980) * ball.gravity_scale)
	note("free flight, px: " + summary(errors))
	check(errors.max() <= 0.05, "worst error %f" % errors.max())
	check(bent > 0, "no shot ended in an area")


func test_three_bounces_off_walls_are_within_a_pixel():
	await _check_three_bounces(
		"walls",
		func(): add_walls(Vector2(1000, 600), {physics_material_override = _random_surface()})
	)


func test_three_bounces_off_tiles_are_within_a_pixel():
	await _check_three_bounces("tiles", _add_tile_room)


func test_pool_cuts_go_the_predicted_way():
	var errors := []
	var misses := 0
	for index in 240:
		clear()
		var asleep := index % 2 == 0
		var cue := add_pool_ball(Vector2.ZERO, {linear_damp = 0.1})
		var heading := Vector2.from_angle(rng.randf() * TAU)
		# Two in three are cuts of up to 60°. The rest graze or miss.
		var is_cut := index % 3 != 0
		var across := (
			32 * sin(deg_to_rad(rng.randf_range(-60, 60))) if is_cut else rng.randf_range(28, 34)
		)
		var start := heading * rng.randf_range(100, 200) + heading.orthogonal() * across
		var ball := add_pool_ball(start, {can_sleep = asleep})
		await ticks(35)
		check_eq(ball.sleeping, asleep, "asleep")
		var shot: Shot = await shoot(
			cue, heading * rng.randf_range(300, 1500), {duration = 1.0}, [ball]
		)
		var predicted := shot.path.get_positions_of(ball)
		var went: Vector2 = shot.ways[ball][-1] - start
		check_eq(not predicted.is_empty(), went != Vector2.ZERO, "hit, shot %d" % index)
		misses += int(predicted.is_empty())
		if is_cut and not predicted.is_empty():
			errors.append(absf(rad_to_deg(went.angle_to(predicted[-1] - start))))
	note("pool cuts, degrees: %s; %d misses, all foreseen" % [summary(errors), misses])
	check(errors.max() <= 0.1, "worst direction %f°" % errors.max())
	check(misses > 10, "too few misses to tell")


# @timeout 900
func test_certain_ticks_are_within_a_pixel_in_any_scene():
	var kinds := {
		clutter = _set_clutter,
		tiles = _set_tiles,
		pool = _set_pool,
		odd = _set_odd,
		rack = _set_rack,
		mixed = _set_mixed
	}
	var count := maxi(100, OS.get_environment("PREDICTION_SHOTS").to_int())
	var first := OS.get_environment("SHOT_SEED").to_int() * 1_000_000
	var all_errors := []
	for kind in kinds:
		var errors := []
		var certain := 0
		var right := 0
		for index in count:
			clear()
			rng.seed = hash([kind, index + first])
			var balls: Array = await kinds[kind].call()
			var velocity := random_velocity()
			if kind == "rack":
				velocity = (
					balls[0].position.direction_to(balls[rng.randi_range(1, 10)].position)
					* velocity.length()
				)
			var shot: Shot = await shoot(balls[0], velocity, {}, balls.slice(1))
			errors.append(shot.certain_error())
			certain += shot.path.certain_ticks
			right += shot.right_ticks()
			if errors[-1] > 1.0:
				# The predictor warns of these too.
				take_problems()
				note(
					(
						"%s %d: %.2f px off within %d ticks"
						% [kind, index, errors[-1], shot.path.certain_ticks]
					)
				)
		var share := certain / (count * (SHOT_TICKS + 1.0))
		var figures := [kind, summary(errors), share * 100, share * 100 * right / certain]
		note("%s, px: %s; %.1f%% of ticks certain, %.1f%% right" % figures)
		check(
			share > (LEAST_CERTAIN.get(kind, 0.8)), "%s: only %f of ticks certain" % [kind, share]
		)
		all_errors += errors
	note("all scenes: %.2f%% of shots within 1 px" % (share_within(all_errors, 1.0) * 100))
	check(share_within(all_errors, 1.0) >= 0.995, "too many confident wrong lines")


func test_a_ball_that_is_struck_against_the_prediction_counts_as_an_error():
	var cue := add_pool_ball(Vector2.ZERO)
	var ball := add_pool_ball(Vector2(200, 0), {collision_layer = 0, collision_mask = 0})
	create_tween().tween_property(ball, "collision_mask", 1, 0.05)
	var shot: Shot = await shoot(cue, Vector2(600, 0), {}, [ball])
	check(shot.path.get_positions_of(ball).is_empty() and shot.error() < 0.1)
	check(shot.certain_error() > 100, "scored %f" % shot.certain_error())


func _check_three_bounces(title: String, build: Callable):
	var errors := []
	while errors.size() < 100:
		clear()
		build.call()
		var ball := add_ball(
			random_point(Rect2(100, 100, 800, 300)),
			{
				physics_material_override = Parts.surface(rng.randf(), rng.randf_range(0.2, 0.8)),
				angular_velocity = rng.randf_range(-10, 10),
				lock_rotation = errors.size() % 10 == 0,
			}
		)
		await ticks(2)
		var shot: Shot = await shoot(ball, random_velocity(), {duration = 3.0})
		var contacts := shot.path.contacts
		if contacts.size() >= 3:
			errors.append(shot.error(contacts[3].tick if contacts.size() > 3 else 1000))
	note("%s, px: %s" % [title, summary(errors)])
	check(share_within(errors, 1.0) >= 0.95, summary(errors))


func _random_surface() -> PhysicsMaterial:
	var result := Parts.surface(rng.randf(), rng.randf() * 0.5)
	result.rough = rng.randf() < 0.2
	result.absorbent = rng.randf() < 0.2
	return result


func _add_random_area():
	put(
		Area2D.new(),
		circle(rng.randf_range(150, 500)) if rng.randf() < 0.5 else box(Vector2(700, 500)),
		random_velocity(0, 600),
		{
			collision_layer = rng.randi_range(0, 2),
			priority = room.get_child_count() * (1 if rng.randf() < 0.5 else -1),
			gravity_space_override = rng.randi_range(0, 4),
			gravity_point = rng.randf() < 0.4,
			gravity_point_unit_distance = 100.0 * rng.randi_range(0, 1),
			gravity_direction = random_velocity(1, 1),
			gravity = rng.randf_range(100, 900),
			linear_damp_space_override = rng.randi_range(0, 4),
			linear_damp = rng.randf_range(0, 4),
			angular_damp_space_override = rng.randi_range(0, 4),
			angular_damp = rng.randf_range(0, 4),
		}
	)


func _add_tile_room() -> TileMapLayer:
	var tiles := add_tiles(_random_surface())
	for x in range(-2, 22):
		for y in range(-2, 14):
			if x < 0 or x >= 20 or y < 0 or y >= 12:
				tiles.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
	return tiles


func _add_random_ball() -> RigidBody2D:
	var properties := {
		physics_material_override = Parts.surface(rng.randf(), rng.randf() * 0.8),
		mass = rng.randf_range(0.3, 5)
	}
	return add_ball(random_point(Rect2(50, 40, 900, 40)), properties, rng.randf_range(8, 24))


## Every kind of static shape, turned and scaled, some one-way and some conveyors.
func _set_clutter() -> Array:
	add_walls(Vector2(1000, 600), {physics_material_override = _random_surface()})
	var polygon := ConvexPolygonShape2D.new()
	polygon.set_point_cloud(range(7).map(func(_i): return random_velocity(30, 70)))
	var segment := SegmentShape2D.new()
	segment.b = Vector2(120, 0)
	var outline := ConcavePolygonShape2D.new()
	outline.segments = [Vector2(-80, -20), Vector2(-10, 30), Vector2(-10, 30), Vector2(70, 0)]
	for shape in [circle(40), box(Vector2(140, 30)), capsule(20, 120), polygon, segment, outline]:
		var body = put(
			StaticBody2D.new(),
			shape,
			random_point(Rect2(100, 260, 800, 300)),
			{
				rotation = rng.randf() * TAU,
				scale = Vector2.ONE * rng.randf_range(0.7, 1.3),
				physics_material_override = _random_surface(),
				constant_linear_velocity = random_velocity(0, 100) * float(rng.randf() < 0.15),
			}
		)
		body.get_child(0).one_way_collision = rng.randf() < 0.25
	put(
		StaticBody2D.new(),
		WorldBoundaryShape2D.new(),
		Vector2(500, 590),
		{rotation = rng.randf_range(-0.2, 0.2)}
	)
	var ball := _add_random_ball()
	await ticks(rng.randi_range(0, 100))
	return [ball]


func _set_tiles() -> Array:
	var tiles := _add_tile_room()
	for index in 40:
		tiles.set_cell(
			Vector2i(rng.randi_range(0, 19), rng.randi_range(3, 11)), 0, Vector2i(index % 3, 0)
		)
	var ball := _add_random_ball()
	await ticks(rng.randi_range(2, 100))
	return [ball]


func _set_pool() -> Array:
	add_walls(Vector2(1000, 600), {physics_material_override = Parts.surface(0.3, 0.35)})
	var balls := []
	while balls.size() < 10:
		var at := random_point(Rect2(20, 20, 960, 560))
		if balls.all(func(other): return other.position.distance_to(at) > 33):
			balls.append(add_pool_ball(at, {rotation = rng.randf() * TAU}))
	await ticks([0, 10, 35, 35][rng.randi_range(0, 3)])
	return balls


## Falling balls and crates, areas, a moving platform, and sometimes ray CCD.
func _set_mixed() -> Array:
	add_walls(Vector2(1000, 600), {physics_material_override = _random_surface()})
	_add_random_area()
	var bodies := [_add_random_ball()]
	bodies[0].continuous_cd = [0, 0, 0, 0, 1, 2][rng.randi_range(0, 5)]
	for index in 3:
		bodies.append(add_ball(random_point(Rect2(50 + 300 * index, 150, 250, 300))))
	bodies.append(
		put(RigidBody2D.new(), box(Vector2(40, 40)), random_point(Rect2(50, 520, 900, 50)))
	)
	var platform = put(
		AnimatableBody2D.new(), box(Vector2(100, 16)), random_point(Rect2(100, 300, 800, 100))
	)
	var tween: Tween = platform.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(platform, "position", platform.position + random_velocity(100, 300), 6.0)
	await ticks(rng.randi_range(3, 150))
	return bodies


## Lopsided balls of any size and weight, some blind to the others, far from the origin.
func _set_odd() -> Array:
	room.position = random_velocity(0, 20_000)
	add_walls(Vector2(1000, 600), {physics_material_override = _random_surface()})
	var balls := []
	for index in 4:
		var radius := rng.randf_range(3, 50)
		var ball := add_ball(
			random_point(Rect2(60 + 240 * index, 60, 130, 480)),
			{
				mass = exp(rng.randf_range(-3, 4)),
				gravity_scale = rng.randf_range(-0.5, 1.5),
				physics_material_override = Parts.surface(rng.randf(), rng.randf()),
				collision_layer = 1 + int(rng.randf() < 0.2),
				center_of_mass_mode = int(rng.randf() < 0.3),
				constant_torque = rng.randf_range(-50, 50),
			},
			radius
		)
		ball.get_child(0).position = random_velocity(0, radius / 3) * rng.randi_range(0, 1)
		balls.append(ball)
	await ticks(rng.randi_range(0, 100))
	return balls


## A cue ball beside a rack that is tight or a little loose.
func _set_rack() -> Array:
	add_walls(Vector2(1000, 600), {physics_material_override = Parts.surface(0.3, 0.35)})
	var balls := [add_pool_ball(random_point(Rect2(480, 220, 60, 160)))]
	var pitch: float = [32.0, 32.1, 33.0][rng.randi_range(0, 2)]
	for column in 4:
		for place in column + 1:
			balls.append(
				add_pool_ball(
					Vector2(600, 300) + Vector2(column * sqrt(0.75), place - column / 2.0) * pitch
				)
			)
	await ticks([1, 40][rng.randi_range(0, 1)])
	return balls

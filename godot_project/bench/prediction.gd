extends "res://bench/bench.gd"
## ShotPredictor beside the GDScript that a user would write. Every call has a new velocity, so
## no path is answered from memory.

const Rack = preload("res://bench/twins/rack.gd")

const SHOTS := 16
const TICKS := 120
const STEP := 1.0 / 60.0
const RADIUS := 16.0
const GRAVITY := Vector2(0, 980)
const TABLE := Vector2(1000, 600)
const BOUNCE := 0.8
const FRICTION := 0.2
const DAMP := 0.1


class Aimer:
	extends Node2D

	var turn := 0.0

	var _aim := Vector2(400, -600)

	func _process(_delta: float) -> void:
		if turn != 0.0:
			_aim = _aim.rotated(turn)
			for line: Variant in get_children():
				line.launch_velocity = _aim


## It has to trace in every frame, to notice a change in the scene.
class ScriptedLine:
	extends Node2D

	const SPACING := 20.0

	static var dot := ImageTexture.create_from_image(Image.create(8, 8, false, Image.FORMAT_L8))

	var body: RigidBody2D
	var launch_velocity := Vector2(400, -600)
	var trace: Callable
	var positions := PackedVector2Array()

	func _process(_delta: float) -> void:
		var traced: PackedVector2Array = trace.call(launch_velocity, body)
		if traced != positions:
			positions = traced
			queue_redraw()

	func _draw() -> void:
		var ahead := SPACING
		for index in range(1, positions.size()):
			var length := positions[index - 1].distance_to(positions[index])
			while ahead < length:
				draw_texture(dot, positions[index - 1].lerp(positions[index], ahead / length))
				ahead += SPACING
			ahead -= length


func bench_pool_guide() -> void:
	var ours := await time_calls(_build_pool.bind(true), SHOTS)
	var twin := await time_calls(_build_pool.bind(false), SHOTS)
	row("Pool, first contact among 15 balls", ours).twin(twin, 0.2)


func bench_rigid_path() -> void:
	var ours := await time_calls(_build_rigid.bind(true), SHOTS)
	var twin := await time_calls(_build_rigid.bind(false), SHOTS)
	row("120-tick rigid-body path, four walls", ours).twin(twin, 1.0)


func bench_character_path() -> void:
	var ours := await time_calls(_build_character.bind(true), SHOTS)
	var twin := await time_calls(_build_character.bind(false), SHOTS)
	# move_and_collide rounds its travel its own way, which tilts a later normal by up to 0.1°.
	row("120-tick character-body path", ours).twin(twin, 2.0).target(2)


func bench_solve() -> void:
	var ours := await time_calls(_build_solve.bind(true), SHOTS)
	var twin := await time_calls(_build_solve.bind(false), SHOTS)
	row("Solving a shot under gravity and damp", ours).twin(twin, 1.0)


func bench_large_scenes() -> void:
	var ours := await time_calls(_build_break.bind(true), SHOTS)
	var twin := await time_calls(_build_break.bind(false), SHOTS)
	row("120-tick break of 15 racked balls", ours).twin(twin, 1.0)
	ours = await time_calls(_build_pegs.bind(true), SHOTS)
	twin = await time_calls(_build_pegs.bind(false), SHOTS)
	row("120-tick rigid-body path, 10,000 pegs", ours).twin(twin, 1.0)


func bench_large_polygon() -> void:
	for corners: int in [1000, 10_000]:
		var ours := await time_calls(_build_dome.bind(corners), SHOTS)
		row("120-tick rigid-body path, a convex polygon of %d points" % corners, ours)


func bench_drawing() -> void:
	for turn: float in [0.01, 0.0]:
		var title := "10 predictors, %s aim" % ("a new" if turn else "the same")
		await compare_frames(title, _build_lines.bind(10, turn), 1.0)


func _build_pool(stage: Node2D, is_native: bool) -> Callable:
	_add_walls(stage)
	var cue := _add_ball(stage, Vector2(100, 300), 0.0)
	var balls: Array[RigidBody2D] = []
	var aims := PackedVector2Array()
	for index in 15:
		var cell := (
			Vector2(index % 5, floorf(index / 5.0)) + Vector2(rng.randf(), rng.randf()) * 0.6
		)
		balls.append(_add_ball(stage, Vector2(480, 40) + cell * Vector2(100, 200), 0.0))
	for shot in SHOTS:
		var aim := balls[shot % 15].position + Vector2(0, rng.randf_range(-20, 20))
		aims.append(cue.position.direction_to(aim) * 500)
	if not is_native:
		return _for_each.bind(aims, _first_contact.bind(cue, balls))
	var predictor := _add_predictor(stage, cue)
	predictor.mode = ShotPredictor.MODE_GEOMETRIC
	return _for_each.bind(
		aims, func(aim: Vector2) -> Vector2: return predictor.predict(aim).contacts[0].body_position
	)


func _build_rigid(stage: Node2D, is_native: bool) -> Callable:
	_add_walls(stage)
	var ball := _add_ball(stage, TABLE / 2, 1.0)
	return _paths(stage, ball) if is_native else _for_each.bind(_velocities(), _tick.bind(ball))


func _build_character(stage: Node2D, is_native: bool) -> Callable:
	_add_walls(stage)
	var ball := CharacterBody2D.new()
	_place(stage, ball, _circle(RADIUS), TABLE / 2)
	return _paths(stage, ball) if is_native else _for_each.bind(_velocities(), _sweep.bind(ball))


func _build_solve(stage: Node2D, is_native: bool) -> Callable:
	var ball := _add_ball(stage, Vector2.ZERO, 1.0)
	ball.freeze = true
	var targets := PackedVector2Array()
	for shot in SHOTS:
		targets.append(Vector2(rng.randf_range(200, 700), rng.randf_range(-100, 200)))
	var solver := _add_predictor(stage, ball).solve if is_native else _solve
	return _for_each.bind(targets, solver.bind(1000.0))


func _build_break(stage: Node2D, is_native: bool) -> Callable:
	_add_walls(stage)
	var places := PackedVector2Array([Vector2(200, 300)])
	for column in 5:
		for place in column + 1:
			places.append(Vector2(700 + column * 28.5, 300 + (place - column / 2.0) * 33))
			_add_ball(stage, places[-1], 0.0)
	var aims := PackedVector2Array()
	for shot in SHOTS:
		aims.append(Vector2(1200, rng.randf_range(-30, 30)))
	var predictor := _add_predictor(stage, _add_ball(stage, places[0], 0.0))
	var rack := Rack.new(Rect2(Vector2.ZERO, TABLE), RADIUS, FRICTION, DAMP)
	# The order of contacts in the pack is open, so the twin can agree only until just after the hit.
	var start := func(aim: Vector2) -> PackedVector2Array:
		var path := predictor.predict(aim).positions if is_native else rack.play(places, aim, TICKS)
		return path.slice(0, 28)
	return _for_each.bind(aims, start)


func _build_pegs(stage: Node2D, is_native: bool) -> Callable:
	var peg := _circle(10)
	for index in 10_000:
		var cell := Vector2(index % 100, floorf(index / 100.0)) - Vector2(49.5, 49.5)
		_place(stage, StaticBody2D.new(), peg, cell * 120)
	var ball := _add_ball(stage, Vector2.ZERO, 1.0)
	var paths := (
		_paths(stage, ball) if is_native else _for_each.bind(_velocities(), _tick.bind(ball))
	)
	# Each peg magnifies rounding, so the twin can agree only at first.
	var start := func(path: PackedVector2Array) -> PackedVector2Array: return path.slice(0, 20)
	return func() -> Array: return paths.call().map(start)


func _build_dome(stage: Node2D, corners: int) -> Callable:
	var points := PackedVector2Array()
	for index in corners:
		points.append(Vector2.from_angle(index * TAU / corners) * 1000)
	var shape := ConvexPolygonShape2D.new()
	shape.points = points
	_place(stage, StaticBody2D.new(), shape, Vector2(0, 1200))
	return _paths(stage, _add_ball(stage, Vector2.ZERO, 1.0))


func _build_lines(stage: Node2D, is_native: bool, count: int, turn: float) -> Callable:
	_add_walls(stage)
	var ball := _add_ball(stage, TABLE / 2, 1.0)
	ball.freeze = true
	var aimer := Aimer.new()
	aimer.turn = turn
	stage.add_child(aimer)
	for index in count:
		var line: Node2D = ShotPredictor.new() if is_native else ScriptedLine.new()
		line.body = ball
		if not is_native:
			line.trace = _tick
		aimer.add_child(line)
	var last: Variant = aimer.get_child(-1)
	return func() -> PackedVector2Array:
		return last.predict(last.launch_velocity).positions if is_native else last.positions


func _for_each(inputs: PackedVector2Array, work: Callable) -> Array:
	var results := []
	for input in inputs:
		results.append(work.call(input))
	return results


func _velocities() -> PackedVector2Array:
	var velocities := PackedVector2Array()
	for shot in SHOTS:
		velocities.append(Vector2.from_angle(rng.randf() * TAU) * rng.randf_range(300, 1500))
	return velocities


func _paths(stage: Node2D, ball: PhysicsBody2D) -> Callable:
	var predictor := _add_predictor(stage, ball)
	return _for_each.bind(
		_velocities(),
		func(velocity: Vector2) -> PackedVector2Array: return predictor.predict(velocity).positions
	)


func _add_predictor(stage: Node2D, ball: PhysicsBody2D) -> ShotPredictor:
	var predictor := ShotPredictor.new()
	predictor.body = ball
	predictor.show_path = ShotPredictor.SHOW_NEVER
	predictor.bounce = BOUNCE
	predictor.friction = 0.0
	predictor.linear_damp = DAMP
	stage.add_child(predictor)
	return predictor


func _circle(radius: float) -> CircleShape2D:
	var shape := CircleShape2D.new()
	shape.radius = radius
	return shape


func _place(stage: Node2D, body: PhysicsBody2D, shape: Shape2D, at: Vector2) -> void:
	var holder := CollisionShape2D.new()
	holder.shape = shape
	body.add_child(holder)
	body.position = at
	stage.add_child(body)


func _add_ball(stage: Node2D, at: Vector2, gravity_scale: float) -> RigidBody2D:
	var ball := RigidBody2D.new()
	ball.gravity_scale = gravity_scale
	ball.physics_material_override = PhysicsMaterial.new()
	ball.physics_material_override.bounce = BOUNCE
	ball.physics_material_override.friction = FRICTION
	_place(stage, ball, _circle(RADIUS), at)
	return ball


func _add_walls(stage: Node2D) -> void:
	for side: Vector2 in [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]:
		var shape := RectangleShape2D.new()
		shape.size = side.abs() * 100 + side.orthogonal().abs() * (TABLE + Vector2(200, 200))
		_place(stage, StaticBody2D.new(), shape, TABLE / 2 + side * (TABLE / 2 + Vector2(50, 50)))


# The cue's centre where it first touches a ball: a ray against circles of twice the radius.
func _first_contact(aim: Vector2, cue: RigidBody2D, balls: Array[RigidBody2D]) -> Vector2:
	var from := cue.global_position
	var to := from + aim * 2.0
	var nearest := 1.0
	for ball in balls:
		var centre := ball.global_position
		var share := Geometry2D.segment_intersects_circle(from, to, centre, 2.0 * RADIUS)
		if share >= 0.0:
			nearest = minf(nearest, share)
	return from.lerp(to, nearest)


# The engine's tick for a ball of 1 kg among walls, with one pass over each contact. Unlike
# ShotPredictor it reads no settings and makes no check of its own certainty.
func _tick(velocity: Vector2, ball: RigidBody2D) -> PackedVector2Array:
	var space := ball.get_world_2d().direct_space_state
	var query := PhysicsShapeQueryParameters2D.new()
	query.shape = ball.shape_owner_get_shape(0, 0)
	query.exclude = [ball.get_rid()]
	var at: Vector2 = PhysicsServer2D.body_get_direct_state(ball.get_rid()).transform.origin
	var spin := 0.0
	var positions := PackedVector2Array([at])
	for tick in TICKS:
		var before := velocity
		velocity = velocity * (1.0 - DAMP * STEP) + GRAVITY * STEP
		spin *= 1.0 - STEP
		query.transform = Transform2D(0.0, at)
		var points := space.collide_shape(query, 2)
		for index in range(0, points.size(), 2):
			var normal := at.direction_to(points[index])
			var tangent := Vector2(-normal.y, normal.x)
			var pressure := maxf(0.0, velocity.dot(normal) + BOUNCE * before.dot(normal))
			var slip := velocity.dot(tangent) + spin * RADIUS
			var grip := clampf(slip / 3.0, -FRICTION * pressure, FRICTION * pressure)
			velocity -= normal * pressure + tangent * grip
			spin -= grip * 2.0 / RADIUS
			at -= normal * 0.8 * maxf(0.0, points[index].distance_to(points[index + 1]) - 0.3)
		at += velocity * STEP
		positions.append(at)
	return positions


func _sweep(velocity: Vector2, ball: CharacterBody2D) -> PackedVector2Array:
	var start := ball.global_position
	var positions := PackedVector2Array([start])
	for tick in TICKS:
		velocity = velocity * (1.0 - DAMP * STEP) + GRAVITY * STEP
		var hit := ball.move_and_collide(velocity * STEP)
		while hit:
			var share := hit.get_remainder().length() / (velocity.length() * STEP)
			velocity -= hit.get_normal() * velocity.dot(hit.get_normal()) * (1.0 + BOUNCE)
			ball.global_position += hit.get_normal() * 0.1
			hit = ball.move_and_collide(velocity * STEP * share)
		positions.append(ball.global_position)
	ball.global_position = start
	return positions


# Steps the circle of reachable places until it has crossed the target twice.
func _solve(target: Vector2, speed: float) -> PackedVector2Array:
	var shots := PackedVector2Array()
	var fall := Vector2.ZERO
	var launch := speed
	var reach := 0.0
	var lack := target.length()
	for tick in 1800:
		fall = fall * (1.0 - DAMP * STEP) + GRAVITY * STEP
		launch *= 1.0 - DAMP * STEP
		target -= fall * STEP
		reach += launch * STEP
		var lacked := lack
		lack = target.length() - reach
		if lack * lacked < 0.0:
			shots.append((target + fall * STEP * lack / (lack - lacked)).normalized() * speed)
			if shots.size() == 2:
				break
	return shots

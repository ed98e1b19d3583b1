extends "res://bench/bench.gd"
## ShotPredictor3D beside the GDScript that a user would write.

const STEP := 1.0 / 60.0
const TICKS := 120
const RADIUS := 0.25
const INVERSE_INERTIA := 2.5 / (RADIUS * RADIUS)
const BOUNCE := 0.7
const DAMP := 0.1
const GRAVITY := Vector3(0, -9.8, 0)
const JOLT_MARGIN := 0.02
const START := Vector3(0.3, 2, -0.2)
const SHOT := Vector3(7, 3, 4)
const TARGET := Vector3(12, 1, 5)


class Aimer:
	extends Node3D

	var _aim := SHOT

	func _process(_delta: float) -> void:
		_aim.z += 1e-4
		for line: Variant in get_children():
			line.launch_velocity = _aim


class ScriptedLine:
	extends MultiMeshInstance3D

	const SPACING := 0.25

	static var cylinder := CylinderMesh.new()

	var launch_velocity: Vector3
	var trace: Callable
	var positions := PackedVector3Array()

	func _ready() -> void:
		multimesh = MultiMesh.new()
		multimesh.transform_format = MultiMesh.TRANSFORM_3D
		multimesh.mesh = cylinder
		multimesh.instance_count = 200

	func _process(_delta: float) -> void:
		positions = trace.call(launch_velocity)
		var count := 0
		var ahead := 0.0
		for index in range(1, positions.size()):
			var leg := positions[index] - positions[index - 1]
			while ahead < leg.length():
				var turn := Basis(Quaternion(Vector3.UP, leg.normalized()))
				var place := positions[index - 1] + leg.normalized() * ahead
				multimesh.set_instance_transform(count, Transform3D(turn, place))
				count += 1
				ahead += SPACING
			ahead -= leg.length()
		multimesh.visible_instance_count = count


# @setting physics/3d/physics_engine="GodotPhysics3D"
func bench_rigid_body() -> void:
	var twin := await time_calls(_build_rigid_twin)
	var ours := await time_calls(_build_native.bind(false, 0))
	row("3D rigid-body path, 120 ticks, floor and four walls", ours).twin(twin, 0.002)
	var large := await time_calls(_build_native.bind(false, 10_000))
	row("The same, among 10,000 more bodies", large).twin(twin, 0.002)


# @setting physics/3d/physics_engine="Jolt Physics"
func bench_rigid_body_under_jolt() -> void:
	var ours := await time_calls(_build_native.bind(false, 0))
	var twin := await time_calls(_build_jolt_twin)
	row("3D rigid-body path, 120 ticks, under Jolt", ours).twin(twin, 0.002)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func bench_character_body() -> void:
	var engine: String = ProjectSettings.get_setting("physics/3d/physics_engine")
	var twin := await time_calls(_build_character_twin)
	var ours := await time_calls(_build_native.bind(true, 0))
	row("3D character-body path, 120 ticks, " + engine, ours).twin(twin, 0.002).target(2)


func bench_solve() -> void:
	var twin := await time_calls(func(_stage: Node2D) -> Callable: return _solve)
	row("3D solve", await time_calls(_build_solver)).twin(twin, 0.01)


func bench_drawing() -> void:
	await compare_frames("10 3D predictors, a new aim", _build_lines.bind(10), 0.002)


func _build_lines(stage: Node2D, is_native: bool, count: int) -> Callable:
	var ball := _add_room(stage, false)
	var aimer := Aimer.new()
	stage.add_child(aimer)
	for index in count:
		var line: Node3D = ShotPredictor3D.new() if is_native else ScriptedLine.new()
		if is_native:
			line.body = ball
		else:
			line.trace = _step_rigid.bind(ball)
		aimer.add_child(line)
	var last: Variant = aimer.get_child(-1)
	return func() -> PackedVector3Array:
		return last.predict(last.launch_velocity).positions if is_native else last.positions


func _add(stage: Node, body: PhysicsBody3D, shape: Shape3D, place: Vector3) -> void:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	body.position = place
	stage.add_child(body)


func _add_room(stage: Node, is_character: bool) -> PhysicsBody3D:
	var slab := BoxShape3D.new()
	slab.size = Vector3.ONE * 10
	for side: Vector3 in [Vector3.DOWN, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		_add(stage, StaticBody3D.new(), slab, side * 9 + Vector3.UP * 4)
	var sphere := SphereShape3D.new()
	sphere.radius = RADIUS
	var ball: PhysicsBody3D = CharacterBody3D.new() if is_character else _frozen_ball()
	_add(stage, ball, sphere, START)
	return ball


func _frozen_ball() -> RigidBody3D:
	var ball := RigidBody3D.new()
	ball.freeze = true
	ball.physics_material_override = PhysicsMaterial.new()
	ball.physics_material_override.bounce = BOUNCE
	return ball


func _add_predictor(stage: Node, is_character: bool) -> ShotPredictor3D:
	var predictor := ShotPredictor3D.new()
	predictor.body = _add_room(stage, is_character)
	predictor.bounce = BOUNCE
	predictor.friction = 0
	predictor.linear_damp = DAMP
	stage.add_child(predictor)
	return predictor


func _build_native(stage: Node2D, is_character: bool, extra_bodies: int) -> Callable:
	var crate := BoxShape3D.new()
	for index in extra_bodies:
		var place := Vector3.RIGHT.rotated(Vector3.UP, rng.randf() * TAU) * rng.randf_range(15, 400)
		_add(stage, StaticBody3D.new(), crate, place)
	var predictor := _add_predictor(stage, is_character)
	var nudge: Array[float] = [0.0]
	return func() -> PackedVector3Array:
		# A shot that is the same as the last would be answered from memory.
		nudge[0] = 1e-5 - nudge[0]
		return predictor.predict(SHOT + Vector3.UP * nudge[0]).positions


func _build_solver(stage: Node2D) -> Callable:
	return _add_predictor(stage, false).solve.bind(TARGET, 15.0)


func _build_rigid_twin(stage: Node2D) -> Callable:
	return _step_rigid.bind(SHOT, _add_room(stage, false))


func _build_jolt_twin(stage: Node2D) -> Callable:
	var reach := SphereShape3D.new()
	reach.radius = RADIUS + JOLT_MARGIN
	return _step_jolt.bind(SHOT, _add_room(stage, false), reach)


func _build_character_twin(stage: Node2D) -> Callable:
	return _step_character.bind(_add_room(stage, true))


func _query_round(ball: PhysicsBody3D, shape: Shape3D) -> PhysicsShapeQueryParameters3D:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = shape
	query.exclude = [ball.get_rid()]
	return query


## Godot Physics' tick for one sphere, with contacts from a space query.
func _step_rigid(velocity: Vector3, ball: PhysicsBody3D) -> PackedVector3Array:
	var space := ball.get_world_3d().direct_space_state
	var query := _query_round(ball, ball.shape_owner_get_shape(0, 0))
	var place := START
	var spin := Vector3.ZERO
	var positions := PackedVector3Array([place])
	for tick in TICKS:
		var before := velocity
		velocity = velocity * (1 - DAMP * STEP) + GRAVITY * STEP
		spin *= 1 - DAMP * STEP
		query.transform.origin = place
		var points := space.collide_shape(query, 4)
		for index in range(0, points.size(), 2):
			var overlap := points[index + 1] - points[index]
			var normal := overlap.normalized()
			var arm := normal * -RADIUS
			var impulse := maxf(-BOUNCE * before.dot(normal) - velocity.dot(normal), 0)
			var slip := (velocity + spin.cross(arm)).slide(normal)
			var friction := (slip / -3.5).limit_length(impulse)
			velocity += normal * impulse + friction
			spin += arm.cross(friction) * INVERSE_INERTIA
			place += normal * 0.8 * maxf(overlap.length() - 0.01, 0)
		place += velocity * STEP
		positions.append(place)
	return positions


## Jolt's tick for one sphere. `reach` is larger than the ball, as contacts start early.
func _step_jolt(velocity: Vector3, ball: PhysicsBody3D, reach: Shape3D) -> PackedVector3Array:
	var space := ball.get_world_3d().direct_space_state
	var query := _query_round(ball, reach)
	var place := START
	var spin := Vector3.ZERO
	var positions := PackedVector3Array([place])
	for tick in TICKS:
		velocity = velocity * (1 - DAMP * STEP) + GRAVITY * STEP
		spin *= 1 - DAMP * STEP
		query.transform.origin = place
		var points := space.collide_shape(query, 4)
		for index in range(0, points.size(), 2):
			var normal := points[index].direction_to(points[index + 1])
			var overlap := points[index].distance_to(points[index + 1]) - JOLT_MARGIN
			var arm := normal * (0.5 * overlap - RADIUS)
			var closing := -velocity.dot(normal)
			var parting := minf(overlap, 0) / STEP
			if closing > maxf(1, -parting):
				parting = BOUNCE * (closing + minf(GRAVITY.dot(normal) * STEP, 0))
			var impulse := maxf(parting + closing, 0)
			var slip := (velocity + spin.cross(arm)).slide(normal)
			var friction := slip / (-1 - arm.length_squared() * INVERSE_INERTIA)
			friction = friction.limit_length(impulse)
			velocity += normal * impulse + friction
			spin += arm.cross(friction) * INVERSE_INERTIA
			# Two passes, after the move, each take a fifth of the overlap.
			place += normal * 0.36 * maxf(overlap - velocity.dot(normal) * STEP - JOLT_MARGIN, 0)
		place += velocity * STEP
		positions.append(place)
	return positions


func _step_character(ball: PhysicsBody3D) -> PackedVector3Array:
	var velocity := SHOT
	var positions := PackedVector3Array([START])
	for tick in TICKS:
		velocity = velocity * (1 - DAMP * STEP) + GRAVITY * STEP
		var hit := ball.move_and_collide(velocity * STEP)
		while hit:
			var time_left := hit.get_remainder().length() / velocity.length()
			velocity -= hit.get_normal() * (1 + BOUNCE) * velocity.dot(hit.get_normal())
			hit = ball.move_and_collide(velocity * time_left)
		positions.append(ball.position)
	ball.position = START
	return positions


## The places that a shot can be at a given time form a sphere. Finds when it crosses the target.
func _solve() -> Array[Vector3]:
	var shots: Array[Vector3] = []
	var gap := TARGET - START
	var fall := Vector3.ZERO
	var speed := 15.0
	var reach := 0.0
	while shots.size() < 2:
		fall = fall * (1 - DAMP * STEP) + GRAVITY * STEP
		speed *= 1 - DAMP * STEP
		var before := gap.length() - reach
		gap -= fall * STEP
		reach += speed * STEP
		var after := gap.length() - reach
		if before * after < 0:
			shots.append((gap + fall * STEP * after / (after - before)).normalized() * 15)
	return shots

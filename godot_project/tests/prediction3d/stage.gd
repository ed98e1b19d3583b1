@tool
extends "res://tests/scenario.gd"
## Builds 3D scenes, shoots in them, and measures the real flight against the predicted one.

const TOLERANCE := 0.002
## A ball that the path leaves alone has been hit if it moves further. Under Jolt, one that is not
## allowed to sleep drifts by itself.
const CREEP := 0.03

var random := RandomNumberGenerator.new()
var _results := []


func _init():
	random.seed = 3 + OS.get_environment("SHOT_SEED").to_int()


# Unthrottled on a busy machine, Jolt queues jobs faster than the workers retire them, and warns.
func _physics_process(_delta):
	if Engine.get_physics_frames() % 16 == 0:
		WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): pass, true))


func engine_name() -> String:
	return ProjectSettings.get_setting("physics/3d/physics_engine")


func is_jolt() -> bool:
	return engine_name() == "Jolt Physics"


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func sphere(radius: float) -> SphereShape3D:
	var shape := SphereShape3D.new()
	shape.radius = radius
	return shape


func surface(friction: float, bounce: float) -> PhysicsMaterial:
	var result := PhysicsMaterial.new()
	result.friction = friction
	result.bounce = bounce
	return result


func add(object: CollisionObject3D, shape: Shape3D, place: Vector3, turn := Vector3.ZERO):
	var collision := CollisionShape3D.new()
	collision.shape = shape
	object.add_child(collision)
	object.position = place
	object.rotation = turn
	add_child(object)
	return object


func add_solid(shape: Shape3D, place: Vector3, turn := Vector3.ZERO) -> StaticBody3D:
	return add(StaticBody3D.new(), shape, place, turn)


func add_floor() -> StaticBody3D:
	return add_solid(box(Vector3(80, 2, 80)), Vector3.DOWN)


func add_walls(half: float) -> Array:
	var walls := []
	for side in 4:
		var turn := Vector3.UP * side * PI / 2
		var place := Basis.from_euler(turn) * Vector3(half + 1, 4, 0)
		walls.append(add_solid(box(Vector3(2, 12, 2 * half + 4)), place, turn))
	return walls


func add_ball(place := Vector3.UP, radius := 0.25) -> RigidBody3D:
	return add(RigidBody3D.new(), sphere(radius), place)


func add_character(place := Vector3.UP) -> CharacterBody3D:
	return add(CharacterBody3D.new(), sphere(0.25), place)


func add_predictor(body: PhysicsBody3D, predictor := ShotPredictor3D.new()) -> ShotPredictor3D:
	predictor.body = body
	add_child(predictor)
	return predictor


## Triangles over a square of `cells` by `cells` metres, at the heights of `height(x, z)`.
func terrain(cells: int, height: Callable) -> ConcavePolygonShape3D:
	var faces := PackedVector3Array()
	for cell in cells * cells:
		for corner in [[0, 0], [1, 0], [0, 1], [1, 0], [1, 1], [0, 1]]:
			var x: float = cell % cells + corner[0] - cells / 2.0
			var z: float = floorf(cell / float(cells)) + corner[1] - cells / 2.0
			faces.append(Vector3(x, height.call(x, z), z))
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return shape


func between(low: float, high: float) -> float:
	return random.randf_range(low, high)


func scatter(size: float) -> Vector3:
	return Vector3(between(-size, size), between(-size, size), between(-size, size))


func heading(low: float, high: float) -> Vector3:
	return Vector3.RIGHT.rotated(Vector3.UP, between(0, TAU)) * between(low, high)


## A ball of random size, mass, surface, damp and spin.
func random_ball(place: Vector3) -> RigidBody3D:
	var ball := add_ball(place, between(0.2, 0.4))
	ball.mass = between(0.1, 5)
	ball.physics_material_override = surface(between(0, 1), between(0.3, 0.9))
	ball.linear_damp = between(0, 0.4)
	ball.angular_damp = between(0, 1)
	ball.angular_velocity = scatter(8)
	return ball


## Where the server has a body. A rigid body's node is a step behind that between ticks.
func true_position(body: PhysicsBody3D) -> Vector3:
	if body is RigidBody3D:
		var state := PhysicsServer3D.BODY_STATE_TRANSFORM
		return PhysicsServer3D.body_get_state(body.get_rid(), state).origin
	return body.global_position


## The {pose, opacity} of each cylinder that `predictor` shows. Poses are global.
func cylinders(predictor: ShotPredictor3D) -> Array:
	var shown := []
	for node in predictor.get_children(true):
		if node is MultiMeshInstance3D:
			var buffer: PackedFloat32Array = node.multimesh.buffer
			for index in node.multimesh.instance_count:
				var row := buffer.slice(index * 16, index * 16 + 16)
				var axes := range(4).map(func(i): return Vector3(row[i], row[4 + i], row[8 + i]))
				var pose := Transform3D(axes[0], axes[1], axes[2], axes[3])
				shown.append({"pose": node.global_transform * pose, "opacity": row[15]})
	return shown


## Launches, and returns {path, errors}: how far off the path was at each tick, for any of `others`
## or the body itself. The result also counts towards `report`.
func shoot(predictor: ShotPredictor3D, velocity: Vector3, others := []) -> Dictionary:
	await ticks(0)
	var path := predictor.predict(velocity)
	var ways := {predictor.body: path.positions}
	for other in others:
		ways[other] = path.get_positions_of(other)
	predictor.launch_velocity = velocity
	predictor.launch()
	var errors := []
	var starts := {}
	for tick in path.positions.size():
		var error := 0.0
		for body in ways:
			var start: Vector3 = starts.get_or_add(body, true_position(body))
			if ways[body]:
				error = maxf(error, true_position(body).distance_to(ways[body][tick]))
			elif true_position(body).distance_to(start) > CREEP:
				error = INF
		errors.append(error)
		await ticks(1)
	_results.append({"path": path, "errors": errors})
	return _results[-1]


## As `shoot`, with a predictor of its own. Both it and the ball are freed afterwards.
func shoot_once(ball: PhysicsBody3D, velocity: Vector3, duration := 2.0, others := []):
	var predictor := add_predictor(ball)
	predictor.duration = duration
	await ticks(1)
	var result := await shoot(predictor, velocity, others)
	predictor.free()
	ball.free()
	return result


## Checks that the whole path was called certain, and was within `tolerance`.
func check_exact(result: Dictionary, tolerance := TOLERANCE, message := "") -> void:
	check_eq(result.path.certain_ticks, result.errors.size(), message + " certain ticks")
	check_near(result.errors.max(), 0.0, tolerance, message + " error")


func worst_certain_error(result: Dictionary) -> float:
	return result.errors.slice(0, result.path.certain_ticks).max()


## Checks that of the shots so far, 99.5% were right while certain, and that at least
## `least_share` of their ticks were certain.
func report(title: String, least_share: float) -> void:
	var worst := _results.map(worst_certain_error)
	var wrong := worst.filter(func(error): return error > TOLERANCE).size()
	var share := 0.0
	for result in _results:
		share += float(result.path.certain_ticks) / result.errors.size() / _results.size()
	worst.sort()
	var figures := [engine_name(), title, worst.size() - wrong, worst.size(), share * 100]
	figures += [worst[worst.size() >> 1] * 1000, worst[-1] * 1000]
	note("%s, %s: %d of %d within 2 mm, %.1f%% certain; median %.3f, worst %.3f mm" % figures)
	check(wrong <= 0.005 * worst.size(), "%s: %d confident wrong lines" % [title, wrong])
	check(share >= least_share, "%s: only %.3f of the ticks were certain" % [title, share])
	_results.clear()

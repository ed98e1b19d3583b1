@tool
extends "res://tests/scenario.gd"
## Builds 3D scenes, at random too.

const Parts = preload("res://tests/parts.gd")

var random := RandomNumberGenerator.new()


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
	ball.physics_material_override = Parts.surface(between(0, 1), between(0.3, 0.9))
	ball.linear_damp = between(0, 0.4)
	ball.angular_damp = between(0, 1)
	ball.angular_velocity = scatter(8)
	return ball

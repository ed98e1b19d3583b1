extends "res://tests/scenario.gd"
## Builds one scene in 2D or in 3D, and flies shots in it. Lengths are given in pixels with y down;
## in 3D they are centimetres in the plane z = 0.

const Parts = preload("res://tests/parts.gd")

var is_3d := false
var rng := RandomNumberGenerator.new()
## All that the builders add goes here.
var level: Node

var _world: Node


func _init():
	rng.seed = 11


# Unthrottled on a busy machine, Jolt queues jobs faster than the workers retire them, and warns.
func _physics_process(_delta):
	if is_3d and Engine.get_physics_frames() % 16 == 0:
		WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): pass, true))


## Starts an empty level, in a world of its own if `in_viewport`.
func clear(in_viewport := false):
	if _world:
		_world.free()
	_world = SubViewport.new() if in_viewport else Node.new()
	if in_viewport:
		_world.own_world_3d = true
	add_child(_world)
	level = make("Node")
	_world.add_child(level)


func at(x: float, y: float):
	return Vector3(x, -y, 0) / 100 if is_3d else Vector2(x, y)


func length(pixels: float) -> float:
	return pixels / 100 if is_3d else pixels


func server() -> Object:
	return PhysicsServer3D if is_3d else PhysicsServer2D


## A new `type` of this dimension: "RigidBody" gives a RigidBody2D or a RigidBody3D.
func make(type: String, values := {}):
	return Parts.make(type + ("3D" if is_3d else "2D"), values)


func round_shape(radius: float):
	return Parts.make("SphereShape3D" if is_3d else "CircleShape2D", {radius = length(radius)})


func box_shape(width: float, height: float):
	if is_3d:
		return Parts.make("BoxShape3D", {size = Vector3(width, height, 2000) / 100})
	return Parts.make("RectangleShape2D", {size = Vector2(width, height)})


## A `type` with one shape, not yet in the tree.
func shaped(type: String, shape, place, values := {}):
	var node = make(type, values.merged({position = place}))
	node.add_child(make("CollisionShape", {shape = shape}))
	return node


func add(node, parent: Node = null):
	(parent if parent else level).add_child(node)
	return node


func new_ball(place, values := {}, type := "RigidBody"):
	return shaped(type, round_shape(20), place, values)


func add_floor(top := 500.0):
	return add(shaped("StaticBody", box_shape(8000, 400), at(0, top + 200)))


## Enough shapes, far away, that the scene is read piece by piece.
func add_crowd(count := 100):
	for index in count:
		add(shaped("StaticBody", box_shape(20, 20), at(index * 50, 40_000)))


## An area round the origin that replaces gravity: with a pull to its centre, or a damped wind.
func add_field(is_planet: bool, values := {}):
	var effect := {gravity_space_override = Area2D.SPACE_OVERRIDE_REPLACE, gravity = length(700)}
	if is_planet:
		effect.gravity_point = true
		effect.gravity_point_center = at(0, 200)
		effect.gravity_point_unit_distance = length(200)
	else:
		effect.gravity_direction = at(1, -0.3).normalized()
		effect.linear_damp_space_override = Area2D.SPACE_OVERRIDE_COMBINE
		effect.linear_damp = 1.5
	return add(shaped("Area", round_shape(400), at(0, 0), effect.merged(values, true)))


func new_predictor(values := {}):
	return Parts.make("ShotPredictor3D" if is_3d else "ShotPredictor", values)


func add_predictor(ball, values := {}):
	return add(new_predictor(values.merged({body = ball, duration = 1.0})))


## Predicts, launches, and follows the ball by its node. Returns {path, error, drift}: the worst
## distance from the path in pixels, over its certain ticks and over all. `each_tick` gets the tick.
func fly(predictor, ball, velocity, each_tick := Callable()) -> Dictionary:
	var shot := {path = predictor.predict(velocity), error = 0.0, drift = 0.0}
	predictor.launch_velocity = velocity
	predictor.launch()
	# The engine steps at the end of a tick, and a predictor at the start.
	if not Engine.is_in_physics_frame() and ball.get_class().begins_with("Rigid"):
		await get_tree().physics_frame
	for tick in range(1, shot.path.positions.size()):
		await get_tree().physics_frame
		var gap: float = ball.global_position.distance_to(shot.path.positions[tick]) / length(1)
		shot.drift = maxf(shot.drift, gap)
		if tick < shot.path.certain_ticks:
			shot.error = shot.drift
		if each_tick.is_valid():
			await each_tick.call(tick)
	return shot


## Checks that a shot is right while it is certain, and is certain at least until it hits something.
func check_followed(shot: Dictionary, message := ""):
	var path = shot.path
	var least: int = path.contacts[0].tick if path.contacts else path.positions.size()
	check(path.certain_ticks >= least, "%s: certain for %d ticks" % [message, path.certain_ticks])
	check_near(shot.error, 0.0, 0.2, message)


## Calls `step` from a node's _physics_process, or its _process, for as long as `node` lives.
func on_each_tick(node: Node, step: Callable, in_frames := false):
	var runner := Runner.new()
	runner.step = step
	node.add_child(runner)
	runner.set_physics_process(not in_frames)
	runner.set_process(in_frames)


class Runner:
	extends Node
	var step: Callable

	func _process(delta):
		step.call(delta)

	func _physics_process(delta):
		step.call(delta)

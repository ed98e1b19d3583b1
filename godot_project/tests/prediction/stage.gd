extends "res://tests/scenario.gd"
## Builds scenes for shots, fires them in the real engine, and compares them with their predictions.

const Parts = preload("res://tests/parts.gd")

const SHOT_TICKS := 120

var rng := RandomNumberGenerator.new()
## All that the builders add goes here.
var room: Node2D


## A shot as it was predicted and as it went.
class Shot:
	var path: ShotPath
	## For each watched body, its positions tick by tick. The first is the ball's.
	var ways := {}
	var ball: Node2D
	## For each body that the shot really struck, directly or not, the last tick before it did.
	var struck_after := {}

	## The ball's greatest distance from its prediction, over the ticks below `end`.
	func error(end := 1 << 30) -> float:
		return _error_of(ball, end)

	## The same for every body that was to move or was really struck, over the ticks called certain.
	func certain_error() -> float:
		var worst := 0.0
		for body in ways:
			worst = maxf(worst, _error_of(body, path.certain_ticks))
		return worst

	## For how many ticks the ball kept within a pixel of its prediction.
	func right_ticks() -> int:
		var way: PackedVector2Array = ways[ball]
		var predicted := path.positions
		for tick in way.size():
			if way[tick].distance_to(predicted[tick]) > 1.0:
				return tick
		return way.size()

	func _error_of(body, end: int) -> float:
		var predicted := path.get_positions_of(body)
		var way: PackedVector2Array = ways[body]
		var worst := 0.0
		if predicted.is_empty():
			# The shot was to leave it alone, so all its travel since the shot reached it is error.
			var since: int = struck_after.get(body, way.size())
			for tick in range(since, mini(end, way.size())):
				worst = maxf(worst, way[since].distance_to(way[tick]))
		for tick in mini(end, predicted.size()):
			worst = maxf(worst, predicted[tick].distance_to(way[tick]))
		return worst

	## Takes in the engine's contacts from the step that led to `tick`.
	func note_strikes(tick: int):
		var known := -1
		while known < struck_after.size():
			known = struck_after.size()
			for body in ways:
				if body not in struck_after and _is_pushed(body):
					struck_after[body] = tick - 1

	func _is_pushed(body) -> bool:
		var state := PhysicsServer2D.body_get_direct_state(body.get_rid())
		for index in state.get_contact_count():
			var other := state.get_contact_collider_object(index)
			if other in struck_after and other.collision_layer & body.collision_mask:
				return true
		return false


func _init():
	rng.seed = 7
	clear()


## Starts an empty scene.
func clear():
	if room:
		room.free()
	room = Node2D.new()
	add_child(room)


func circle(radius: float) -> Shape2D:
	var shape := CircleShape2D.new()
	shape.radius = radius
	return shape


func box(size: Vector2) -> Shape2D:
	var shape := RectangleShape2D.new()
	shape.size = size
	return shape


func capsule(radius: float, height: float) -> Shape2D:
	var shape := CapsuleShape2D.new()
	shape.radius = radius
	shape.height = height
	return shape


## Gives `node` a shape, a place and `properties`, and adds it to the room.
func put(node, shape: Shape2D, at: Vector2, properties := {}):
	var holder := CollisionShape2D.new()
	holder.shape = shape
	node.add_child(holder)
	node.position = at
	for property in properties:
		node.set(property, properties[property])
	room.add_child(node)
	return node


func add_ball(at: Vector2, properties := {}, radius := 16.0) -> RigidBody2D:
	return put(RigidBody2D.new(), circle(radius), at, properties)


func add_pool_ball(at: Vector2, properties := {}) -> RigidBody2D:
	var cloth := {
		gravity_scale = 0.0, linear_damp = 0.6, physics_material_override = Parts.surface(0.2, 0.45)
	}
	return add_ball(at, cloth.merged(properties, true))


func add_wall(at: Vector2, size: Vector2, properties := {}) -> StaticBody2D:
	return put(StaticBody2D.new(), box(size), at, properties)


## Four walls round the rectangle from the origin to `size`.
func add_walls(size := Vector2(1000, 600), properties := {}):
	for side in [0.0, 1.0]:
		add_wall(
			Vector2(size.x / 2, lerpf(-50, size.y + 50, side)),
			Vector2(size.x + 200, 100),
			properties
		)
		add_wall(
			Vector2(lerpf(-50, size.x + 50, side), size.y / 2),
			Vector2(100, size.y + 200),
			properties
		)


## A layer of 50 px tiles: at atlas (0, 0) a block, at (1, 0) a slope, at (2, 0) a one-way plank.
func add_tiles(physics_material: PhysicsMaterial = null) -> TileMapLayer:
	var tile_set := TileSet.new()
	tile_set.tile_size = Vector2i(50, 50)
	tile_set.add_physics_layer()
	tile_set.set_physics_layer_physics_material(0, physics_material)
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(
		Image.create_empty(150, 50, false, Image.FORMAT_L8)
	)
	source.texture_region_size = tile_set.tile_size
	tile_set.add_source(source, 0)
	var outlines := [
		[Vector2(-25, -25), Vector2(25, -25), Vector2(25, 25), Vector2(-25, 25)],
		[Vector2(25, -25), Vector2(25, 25), Vector2(-25, 25)],
		[Vector2(-25, -25), Vector2(25, -25), Vector2(25, 5), Vector2(-25, 5)],
	]
	for index in outlines.size():
		source.create_tile(Vector2i(index, 0))
		var tile := source.get_tile_data(Vector2i(index, 0), 0)
		tile.add_collision_polygon(0)
		tile.set_collision_polygon_points(0, 0, outlines[index])
		tile.set_collision_polygon_one_way(0, 0, index == 2)
	var layer := TileMapLayer.new()
	layer.tile_set = tile_set
	room.add_child(layer)
	return layer


func add_predictor(body, properties := {}) -> ShotPredictor:
	var predictor := ShotPredictor.new()
	predictor.body = body
	for property in properties:
		predictor.set(property, properties[property])
	room.add_child(predictor)
	return predictor


func random_point(region: Rect2) -> Vector2:
	return region.position + region.size * Vector2(rng.randf(), rng.randf())


func random_velocity(slowest := 300.0, fastest := 1500.0) -> Vector2:
	return Vector2.from_angle(rng.randf() * TAU) * rng.randf_range(slowest, fastest)


## Predicts, launches, and follows the ball and `others` for as long as the prediction lasts.
func shoot(ball, velocity: Vector2, properties := {}, others := []) -> Shot:
	await ticks(0)
	var predictor := add_predictor(ball, properties.merged({show_path = ShotPredictor.SHOW_NEVER}))
	var shot := Shot.new()
	shot.ball = ball
	shot.path = predictor.predict(velocity)
	predictor.launch_velocity = velocity
	predictor.launch()
	for body in [ball] + others:
		shot.ways[body] = PackedVector2Array()
	shot.struck_after[ball] = 0
	for body in others:
		PhysicsServer2D.body_set_max_contacts_reported(body.get_rid(), 16)
	for tick in shot.path.positions.size():
		if tick > 0:
			shot.note_strikes(tick)
		for body in shot.ways:
			shot.ways[body].append(body.global_position)
		await get_tree().physics_frame
	predictor.free()
	return shot


## Checks that a shot is called certain throughout, and is.
func check_exact(shot: Shot, message := "", tolerance := 0.1):
	check_eq(shot.path.certain_ticks, shot.path.positions.size(), message + " certain ticks")
	check_near(shot.certain_error(), 0.0, tolerance, message + " error")


## The share of `values` that are at most `limit`.
func share_within(values: Array, limit: float) -> float:
	return values.filter(func(value): return value <= limit).size() / float(values.size())


func summary(values: Array) -> String:
	var sorted := values.duplicate()
	sorted.sort()
	var figures := [
		sorted.size(), sorted[sorted.size() / 2], sorted[sorted.size() * 95 / 100], sorted[-1]
	]
	return "%d shots, median %.4f, 95th percentile %.4f, worst %.4f" % figures

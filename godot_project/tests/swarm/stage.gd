extends "res://tests/scenario.gd"
## What the swarm's scenarios build their scenes from.

## Every hit so far, as {id, collider, position, normal}.
var hits := []


func add_swarm(properties := {}, parent: Node = self) -> Swarm2D:
	var swarm := Swarm2D.new()
	assign(swarm, properties)
	swarm.hit.connect(_record)
	parent.add_child(swarm)
	return swarm


func add_emitter(swarm: Swarm2D, properties := {}, parent: Node = self) -> SwarmEmitter2D:
	var emitter := SwarmEmitter2D.new()
	emitter.swarm = swarm
	assign(emitter, properties)
	parent.add_child(emitter)
	return emitter


func assign(object: Object, properties: Dictionary) -> Object:
	for key in properties:
		assert(key in object, key)
		object.set(key, properties[key])
	return object


func add_collider(collider: CollisionObject2D, shape: Shape2D, at: Vector2) -> CollisionObject2D:
	collider.add_child(assign(CollisionShape2D.new(), {shape = shape}))
	collider.position = at
	if collider is RigidBody2D:
		collider.gravity_scale = 0.0
	add_child(collider)
	return collider


func add_target(at: Vector2, radius := 16.0) -> Area2D:
	return add_collider(Area2D.new(), circle(radius), at)


func add_wall(at: Vector2, size := Vector2(20, 400)) -> StaticBody2D:
	return add_collider(StaticBody2D.new(), assign(RectangleShape2D.new(), {size = size}), at)


func add_marker(at: Vector2) -> Node2D:
	var marker := Node2D.new()
	marker.position = at
	add_child(marker)
	return marker


func circle(radius: float) -> Shape2D:
	return assign(CircleShape2D.new(), {radius = radius})


## A layer of solid 16 px tiles at `cells`.
func add_tiles(cells: Array) -> TileMapLayer:
	var tile_set := TileSet.new()
	tile_set.add_physics_layer()
	var source := TileSetAtlasSource.new()
	source.texture = plain_texture(Vector2i(16, 16), Color.GRAY)
	source.create_tile(Vector2i.ZERO)
	tile_set.add_source(source, 0)
	var data := source.get_tile_data(Vector2i.ZERO, 0)
	data.add_collision_polygon(0)
	var corners := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	data.set_collision_polygon_points(0, 0, corners)
	var layer := TileMapLayer.new()
	layer.tile_set = tile_set
	for cell in cells:
		layer.set_cell(cell, 0, Vector2i.ZERO)
	add_child(layer)
	return layer


func plain_texture(size: Vector2i, color: Color) -> ImageTexture:
	var image := Image.create(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return ImageTexture.create_from_image(image)


## Fires one member from `from` to the right, and gives the hits of its next `count` frames.
func shoot(swarm: Swarm2D, from := Vector2.ZERO, speed := 6000.0, count := 4) -> Array:
	hits.clear()
	var id := swarm.spawn(from, Vector2(speed, 0))
	await frames(count)
	swarm.remove(id)
	return hits.duplicate()


## The box round all pixels of about this colour in the picture's top left 400 px.
func find_color(image: Image, color: Color) -> Rect2:
	var found := Rect2()
	for y in 400:
		for x in 400:
			var pixel := image.get_pixel(x, y) - color
			if absf(pixel.r) + absf(pixel.g) + absf(pixel.b) < 0.3:
				found = found.merge(Rect2(x, y, 1, 1)) if found.has_area() else Rect2(x, y, 1, 1)
	return found


func discard(node: Node) -> void:
	remove_child(node)
	node.queue_free()


func _record(id: int, collider: Node2D, at: Vector2, normal: Vector2) -> void:
	hits.append({id = id, collider = collider, position = at, normal = normal})

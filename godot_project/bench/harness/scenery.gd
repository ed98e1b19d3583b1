extends RefCounted
## What the benchmarks shoot at, and steer round.

const TARGET_RADIUS := 16.0


## Circles in a grid over `field`, which stand still or `orbit` their places.
static func add_targets(
	stage: Node2D, field: Vector2, grid: Vector2i, orbit: bool
) -> Array[Area2D]:
	var targets: Array[Area2D] = []
	for y in grid.y:
		for x in grid.x:
			targets.append(EnemyOrbital.new() if orbit else Area2D.new())
			targets[-1].collision_mask = int(not orbit)
			place_target(stage, targets[-1], Vector2(x + 0.5, y + 0.5) * field / Vector2(grid))
	return targets


## A hundred solid circles in a grid over `field`.
static func add_posts(stage: Node2D, field: Vector2) -> void:
	for index in 100:
		var cell := Vector2(index % 10 + 0.5, floorf(index / 10.0) + 0.5)
		place_target(stage, StaticBody2D.new(), cell * field / 10.0)


## `place`, moved aside if something there would start out touching one of those posts.
static func clear_of_posts(place: Vector2, field: Vector2) -> Vector2:
	var post := ((place / field * 10.0).floor() + Vector2(0.5, 0.5)) * field / 10.0
	return place + Vector2(80, 0) if place.distance_to(post) < 40.0 else place


static func place_target(stage: Node2D, target: CollisionObject2D, place: Vector2) -> void:
	var circle := CircleShape2D.new()
	circle.radius = TARGET_RADIUS
	var shape := CollisionShape2D.new()
	shape.shape = circle
	target.position = place
	target.add_child(shape)
	stage.add_child(target)


## A square map of 16 px tiles: rooms of 24 by 24 tiles, with doors.
static func add_tile_map(stage: Node2D, side: int) -> TileMapLayer:
	var tile_set := TileSet.new()
	tile_set.add_physics_layer()
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_RGB8))
	source.create_tile(Vector2i.ZERO)
	tile_set.add_source(source, 0)
	var tile := source.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	var corners: PackedVector2Array = [
		Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)
	]
	tile.set_collision_polygon_points(0, 0, corners)
	var layer := TileMapLayer.new()
	layer.tile_set = tile_set
	for y in side:
		for x in side:
			if (x % 24 == 0 and y % 24 > 5) or (y % 24 == 0 and x % 24 > 5):
				layer.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
	stage.add_child(layer)
	return layer

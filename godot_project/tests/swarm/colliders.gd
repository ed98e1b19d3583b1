extends "res://tests/swarm/stage.gd"
## Members hit the scene's ordinary colliders, however those change.


func test_every_kind_of_collider_is_hit():
	var swarm := add_swarm()
	for collider in [
		Area2D.new(),
		StaticBody2D.new(),
		AnimatableBody2D.new(),
		CharacterBody2D.new(),
		RigidBody2D.new()
	]:
		add_collider(collider, circle(16), Vector2(200, 0))
		var found := await shoot(swarm)
		if check_eq(found.size(), 1, collider.get_class()):
			check_eq(found[0].collider, collider)
			check_near(found[0].position, Vector2(184, 0), 0.01)
			check_near(found[0].normal, Vector2.LEFT)
		collider.free()


func test_every_kind_of_shape_is_hit_on_its_surface():
	var swarm := add_swarm()
	var ends := PackedVector2Array([Vector2(-12, -50), Vector2(-12, 50)])
	var wedge := PackedVector2Array([ends[0], ends[1], Vector2(30, 0)])
	for shape in [
		circle(12),
		assign(RectangleShape2D.new(), {size = Vector2(24, 90)}),
		assign(CapsuleShape2D.new(), {radius = 12, height = 90}),
		assign(ConvexPolygonShape2D.new(), {points = wedge}),
		assign(ConcavePolygonShape2D.new(), {segments = ends}),
		assign(SegmentShape2D.new(), {a = ends[0], b = ends[1]}),
		assign(WorldBoundaryShape2D.new(), {normal = Vector2.LEFT, distance = 12}),
	]:
		var body := add_collider(StaticBody2D.new(), shape, Vector2(200, 0))
		var found := await shoot(swarm)
		if check_eq(found.size(), 1, shape.get_class()):
			check_near(found[0].position, Vector2(188, 0), 0.01, shape.get_class())
		body.free()


func test_a_concave_polygon_is_one_collider_with_a_hollow():
	var swarm := add_swarm({on_hit = Swarm2D.HIT_PIERCE})
	var body := StaticBody2D.new()
	var cup := CollisionPolygon2D.new()
	cup.polygon = [
		Vector2(100, -50),
		Vector2(120, -50),
		Vector2(120, 30),
		Vector2(180, 30),
		Vector2(180, -50),
		Vector2(200, -50),
		Vector2(200, 50),
		Vector2(100, 50)
	]
	body.add_child(cup)
	add_child(body)
	for speed in [300.0, 30000.0]:
		check_eq((await shoot(swarm, Vector2(0, 0), speed, 60)).size(), 2, "through both arms")
		check_eq((await shoot(swarm, Vector2(0, 40), speed, 60)).size(), 1, "along the base")
	cup.polygon = [Vector2(50, -9), Vector2(60, 0), Vector2(50, 9)]
	check_near((await shoot(swarm))[0].position.x, 50.0, 0.01, "after a new outline")


func test_changes_count_from_the_next_tick():
	await _check_changes()


func test_changes_count_from_the_next_tick_in_a_crowded_scene():
	for i in 400:
		add_target(Vector2(i * 40, 3000))
	await _check_changes()


func _check_changes():
	var swarm := add_swarm()
	# One that stays keeps the swarm from starting afresh between shots.
	swarm.spawn(Vector2(-5000, 0), Vector2.ZERO)
	var holder := add_marker(Vector2.ZERO)
	var area := add_target(Vector2(200, 0))
	var shape: CollisionShape2D = area.get_child(0)
	await frames(40)
	var changes := [
		["disabled", func(): shape.disabled = true, null],
		["enabled", func(): shape.disabled = false, 184],
		["off the mask", func(): area.collision_layer = 2, null],
		["mask widened", func(): swarm.collision_mask = 3, 184],
		["not monitorable", func(): area.monitorable = false, null],
		["monitorable", func(): area.monitorable = true, 184],
		["out of physics", func(): area.process_mode = PROCESS_MODE_DISABLED, null],
		["back in physics", func(): area.process_mode = PROCESS_MODE_INHERIT, 184],
		["resized", func(): shape.shape.radius = 30, 170],
		["scaled", func(): area.scale = Vector2(2, 1), 140],
		["shape swapped", func(): shape.shape = circle(10), 180],
		["shape swapped back", func(): shape.shape = circle(30), 140],
		["shape node removed", func(): area.remove_child(shape), null],
		["shape node added", func(): area.add_child(shape), 140],
		["reparented", func(): area.reparent(holder), 140],
		["freed", func(): area.free(), null],
	]
	for change in changes:
		change[1].call()
		var found := await shoot(swarm, Vector2.ZERO, 18000.0, 1)
		if check_eq(found.size(), int(change[2] != null), change[0]) and found:
			check_near(found[0].position.x, change[2], 0.2, change[0])


func test_moved_rotated_and_swapped_shapes_are_followed():
	var swarm := add_swarm()
	var wall := add_wall(Vector2(200, 0), Vector2(20, 100))
	var shape: CollisionShape2D = wall.get_child(0)
	for change in [
		[func(): wall.position.x = 300, 290],
		[func(): wall.rotation = PI / 2, 250],
		[func(): shape.position.y = 40, 210],
		[func(): shape.shape = circle(5), 255],
	]:
		change[0].call()
		check_near((await shoot(swarm))[0].position.x, change[1], 0.01)


func test_shapes_made_by_a_script_are_hit():
	var swarm := add_swarm()
	var body := StaticBody2D.new()
	add_child(body)
	swarm.spawn(Vector2(-5000, 0), Vector2.ZERO)
	await frames(2)
	var owner_id := body.create_shape_owner(self)
	body.shape_owner_add_shape(owner_id, circle(10))
	body.shape_owner_set_transform(owner_id, Transform2D(0, Vector2(100, 0)))
	check_near((await shoot(swarm))[0].position.x, 90.0, 0.01)
	body.remove_shape_owner(owner_id)
	check_eq(await shoot(swarm), [])


func test_colliders_of_another_world_are_not_hit():
	var viewport := SubViewport.new()
	add_child(viewport)
	add_target(Vector2(200, 0)).reparent(viewport)
	check_eq(await shoot(add_swarm()), [])
	check_eq((await shoot(add_swarm({}, viewport))).size(), 1)


func test_a_tile_map_is_hit_once_for_each_wall():
	var swarm := add_swarm({on_hit = Swarm2D.HIT_PIERCE})
	var cells := []
	for x in [14, 15, 16, 17, 30]:
		for y in range(-3, 3):
			cells.append(Vector2i(x, y))
	var layer := add_tiles(cells)
	for speed in [600.0, 60000.0]:
		var found := await shoot(swarm, Vector2.ZERO, speed, 60)
		check_eq(found.map(func(hit): return roundi(hit.position.x)), [224, 480])
		check_eq(found[0].collider, layer)
		check_near(found[0].normal, Vector2.LEFT)


# @setting physics/common/physics_interpolation=false | true
func test_tile_edits_are_followed():
	var swarm := add_swarm()
	var layer := add_tiles([Vector2i(20, 0), Vector2i(21, 0), Vector2i(-40, -40), Vector2i(60, 40)])
	swarm.spawn(Vector2(0, 100), Vector2.ZERO)
	for change in [
		["as built", func(): pass, 320],
		["erased", func(): layer.erase_cell(Vector2i(20, 0)), 336],
		["in an empty quadrant", func(): layer.set_cell(Vector2i(5, 0), 0, Vector2i.ZERO), 80],
		["quadrant emptied", func(): layer.erase_cell(Vector2i(5, 0)), 336],
		["moved", func(): layer.position.x = -100, 236],
		["small quadrants", func(): layer.physics_quadrant_size = 1, 236],
		["large quadrants", func(): layer.physics_quadrant_size = 64, 236],
		["collision off", func(): layer.collision_enabled = false, null],
		["collision on", func(): layer.collision_enabled = true, 236],
		["off the mask", func(): layer.tile_set.set_physics_layer_collision_layer(0, 2), null],
		["mask widened", func(): swarm.collision_mask = 3, 236],
		["freed", func(): layer.free(), null],
	]:
		change[1].call()
		var found := await shoot(swarm, Vector2(0, 8), 3000.0, 10)
		if check_eq(found.size(), int(change[2] != null), change[0]) and found:
			check_near(found[0].position.x, change[2], 0.01, change[0])


func test_a_quadrant_that_is_emptied_is_not_hit_in_the_very_next_tick():
	var swarm := add_swarm()
	var layer := add_tiles([Vector2i(-40, -40), Vector2i(60, 40)])
	swarm.spawn(Vector2(0, 100), Vector2.ZERO)
	for wait in 8:
		layer.set_cell(Vector2i(5, 0), 0, Vector2i.ZERO)
		await frames(4 + wait)
		check_eq((await shoot(swarm, Vector2(0, 8), 12000.0, 1)).size(), 1, "built")
		layer.erase_cell(Vector2i(5, 0))
		check_eq(await shoot(swarm, Vector2(0, 8), 12000.0, 1), [], "erased")


func test_a_large_scrolling_tile_map_agrees_with_the_engines_rays():
	var random := RandomNumberGenerator.new()
	random.seed = 5
	var cells := []
	for i in 3000:
		cells.append(Vector2i(random.randi_range(2, 200), random.randi_range(-100, 100)))
	var layer := add_tiles(cells)
	var swarm := add_swarm({radius = 0.1})
	swarm.spawn(Vector2(-200, 0), Vector2.ZERO)
	for i in 10:
		layer.position += Vector2(3, 7)
		await frames(1)
	await frames(2)
	var expected := {}
	for row in range(-100, 100):
		var from := layer.position + Vector2(0, row * 16 + 8)
		var ray := PhysicsRayQueryParameters2D.create(from, from + Vector2(4000, 0))
		var id := swarm.spawn(from, Vector2(4000, 0))
		expected[id] = get_world_2d().direct_space_state.intersect_ray(ray).get("position")
	await frames(60)
	check_eq(hits.size(), expected.values().filter(func(point): return point != null).size())
	for hit in hits:
		check_near(hit.position, expected[hit.id], 0.01)


func test_a_tile_built_where_there_were_none_stops_members_already_flying_there():
	var layer := add_tiles([Vector2i(-40, -40), Vector2i(60, 40)])
	var swarm := add_swarm()
	for corner in [Vector2(-600, -500), Vector2(900, 500)]:
		swarm.spawn(corner, Vector2.ZERO)
	swarm.spawn(Vector2(0, 8), Vector2(60, 0))
	await seconds(1)
	layer.set_cell(Vector2i(5, 0), 0, Vector2i.ZERO)
	await seconds(0.5)
	check_eq(hits.map(func(hit): return hit.position.round()), [Vector2(80, 8)])

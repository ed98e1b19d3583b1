extends "res://tests/prediction/rig.gd"
## Scenery that is moved, and what is set on the physics server or in the project, in 2D and in 3D.


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_scenery_that_is_moved_from_afar_ends_certainty():
	for index in 16:
		is_3d = index % 2 == 1
		clear()
		add_crowd(600)
		var gate = [_add_wall, _add_frozen_wall, _add_map, _add_wind][(index >> 1) % 4].call()
		gate.position = at(700, -3000)
		var type := (
			"RigidBody"
			if index < 8 or gate.is_class("Area2D") or gate is Area3D
			else "CharacterBody"
		)
		var ball = add(new_ball(at(0, 0), {freeze = true} if type == "RigidBody" else {}, type))
		var predictor = add_predictor(ball, {duration = 2.0, show_path = ShotPredictor.SHOW_NEVER})
		on_each_tick(gate, func(delta): gate.position += at(0, 2000) * delta)
		await ticks(12)
		var shot := await fly(predictor, ball, at(600, -600))
		check_near(shot.error, 0.0, 0.2, "case %d" % index)
		check(shot.drift > 10, "case %d: they never met" % index)
		check(shot.path.certain_ticks > 20, "case %d: %d ticks" % [index, shot.path.certain_ticks])


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_point_gravity_on_the_space_itself():
	for dimension in 2:
		is_3d = dimension == 1
		clear(true)
		var ball = add(new_ball(at(0, -300)))
		var space: RID = server().body_get_space(ball.get_rid())
		server().area_set_param(space, PhysicsServer2D.AREA_PARAM_GRAVITY_IS_POINT, true)
		server().area_set_param(space, PhysicsServer2D.AREA_PARAM_GRAVITY_VECTOR, at(50, 100))
		var predictor = add_predictor(ball, {duration = 8.0})
		var shots = predictor.solve(at(350, 0), length(500))
		check(not shots.is_empty(), "a shot")
		var shot := await fly(predictor, ball, shots[0])
		check_followed(shot)
		var gaps: Array = Array(shot.path.positions).map(func(p): return p.distance_to(at(350, 0)))
		check(gaps.min() < length(8), "it passes the point")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_what_is_set_on_the_server_counts():
	for dimension in 2:
		is_3d = dimension == 1
		var parameters := {
			PhysicsServer2D.BODY_PARAM_GRAVITY_SCALE: 2.5,
			PhysicsServer2D.BODY_PARAM_MASS: 4.0,
			PhysicsServer2D.BODY_PARAM_LINEAR_DAMP: 1.0,
			PhysicsServer2D.BODY_PARAM_LINEAR_DAMP_MODE: 1,
			PhysicsServer2D.BODY_PARAM_ANGULAR_DAMP: 3.0,
			PhysicsServer2D.BODY_PARAM_INERTIA: Vector3.ONE * 0.1 if is_3d else 900.0,
			PhysicsServer2D.BODY_PARAM_CENTER_OF_MASS: at(8, 0),
		}
		var changes := [
			func(rid): server().body_set_collision_mask(rid, 2),
			func(rid): server().body_set_mode(rid, PhysicsServer2D.BODY_MODE_RIGID_LINEAR),
		]
		for parameter in parameters:
			changes.append(
				func(rid): server().body_set_param(rid, parameter, parameters[parameter])
			)
		if is_3d:
			changes.append(
				func(rid):
					server().body_set_axis_lock(rid, PhysicsServer3D.BODY_AXIS_LINEAR_X, true)
			)
		for index in changes.size():
			clear()
			add_floor(100)
			var ball = add(new_ball(at(0, 0), {constant_force = at(100, 0)}))
			await ticks(2)
			changes[index].call(ball.get_rid())
			await ticks(2)
			var shot := await fly(add_predictor(ball, {duration = 2.0}), ball, at(400, -100))
			check_near(shot.error, 0.0, 0.2, "%s, change %d" % [ball, index])
			check(shot.path.certain_ticks > 5, "%s, change %d: doubted" % [ball, index])


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_custom_solver_bias_counts():
	for index in 6:
		is_3d = index % 2 == 1
		clear()
		var ground = add_floor(100)
		var ball = add(new_ball(at(0, 0), {physics_material_override = Parts.surface(0.5, 0.5)}))
		if index % 3 != 0:
			ball.get_child(0).shape.custom_solver_bias = 0.1
		if index % 3 != 1:
			ground.get_child(0).shape.custom_solver_bias = 0.3
		var shot := await fly(add_predictor(ball), ball, at(200, 700))
		check_followed(shot, "case %d" % index)
		check(shot.path.certain_ticks > shot.path.contacts[0].tick + 10, "case %d" % index)
		take_problems()


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_world_boundary_is_where_the_engine_has_it():
	is_3d = true
	for d in [-1.35, 1.35]:
		clear()
		var plane := Plane(Vector3(0.1, 1, 0).normalized(), d)
		add(shaped("StaticBody", Parts.make("WorldBoundaryShape3D", {plane = plane}), at(0, 300)))
		var ball = add(new_ball(at(0, 0), {physics_material_override = Parts.surface(0.5, 0.5)}))
		var shot := await fly(add_predictor(ball, {duration = 1.5}), ball, at(200, 0))
		check_followed(shot)
		check(shot.path.certain_ticks > shot.path.contacts[0].tick + 10)


# @setting physics/3d/physics_engine="Jolt Physics"
# @setting physics/jolt_physics_3d/limits/world_boundary_shape_size=10.0
func test_the_edge_of_jolts_world_boundary_ends_certainty():
	is_3d = true
	clear()
	add(shaped("StaticBody", WorldBoundaryShape3D.new(), at(0, 20)))
	var ball = add(new_ball(at(0, 0)))
	var shot := await fly(add_predictor(ball, {duration = 3.0}), ball, at(600, 0))
	check_near(shot.error, 0.0, 0.2)
	check(shot.drift > 100 and shot.path.certain_ticks > 40, "it rolls off")


# @setting physics/3d/physics_engine="Jolt Physics"
# @setting physics/jolt_physics_3d/collisions/active_edge_threshold=0.02 | 1.5
# @setting physics/jolt_physics_3d/simulation/use_enhanced_internal_edge_removal=true | false
func test_jolts_active_edge_threshold_makes_no_certain_line_wrong():
	is_3d = true
	var ridge := ConcavePolygonShape3D.new()
	var top := [Vector3(0, 0, -5), Vector3(0, 0, 5)]
	ridge.set_faces([top[0], Vector3(5, -2, 0), top[1], top[1], Vector3(-5, -2, 0), top[0]])
	for index in 20:
		clear()
		add(shaped("StaticBody", ridge, at(0, 100)))
		var place = at(rng.randf_range(-15, 15), 0)
		var ball = add(new_ball(place, {physics_material_override = Parts.surface(0.5, 0.5)}))
		var shot := await fly(add_predictor(ball), ball, at(0, rng.randf_range(0, 300)))
		check(not shot.path.contacts.is_empty(), "it lands on the ridge")
		check_followed(shot, "shot %d" % index)


func _add_wall():
	return add(shaped("StaticBody", box_shape(100, 1000), at(0, 0)))


func _add_frozen_wall():
	return add(shaped("RigidBody", box_shape(100, 1000), at(0, 0), {freeze = true}))


func _add_wind():
	return add_field(false)


## A wall whose bodies have no nodes.
func _add_map():
	if is_3d:
		var library := MeshLibrary.new()
		library.create_item(0)
		library.set_item_shapes(0, [box_shape(100, 1000), Transform3D.IDENTITY])
		var grid: GridMap = Parts.make(
			"GridMap", {mesh_library = library, cell_size = Vector3.ONE * 0.1}
		)
		grid.set_cell_item(Vector3i.ZERO, 0)
		return add(grid)
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(
		Image.create_empty(16, 16, false, Image.FORMAT_L8)
	)
	tiles.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	var tile := source.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(
		0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	)
	var map: TileMapLayer = Parts.make("TileMapLayer", {tile_set = tiles})
	for cell in 6 * 60:
		map.set_cell(Vector2i(cell % 6 - 3, floori(cell / 6.0) - 30), 0, Vector2i.ZERO)
	return add(map)

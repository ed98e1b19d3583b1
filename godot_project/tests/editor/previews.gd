@tool
extends "res://tests/editor/desk.gd"
## The paths that the 2D editor draws.

const DRIFT := """@tool
extends MotionScript

func _move(
	_p: PackedVector2Array, _v: PackedVector2Array, _h: PackedVector2Array,
	ages: PackedFloat32Array,
	_t: PackedVector2Array, _s: PackedInt64Array, _delta: float
) -> PackedVector2Array:
	return [Vector2(100, 200 * ages[0])]
"""


func _motion(type, values := {}):
	return Parts.make("Motion" + type, values)


## Where the game takes each node of the saved scene. Index 0 is after the first frame.
func _play() -> Dictionary:
	var output := []
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--fixed-fps", "60", "--path", project]
	arguments += ["--script", "res://tests/editor/recorder.gd", "--", SCENE]
	var scenario := OS.get_environment("SCENARIO_SCRIPT")
	OS.unset_environment("SCENARIO_SCRIPT")
	OS.execute(OS.get_executable_path(), arguments, output)
	OS.set_environment("SCENARIO_SCRIPT", scenario)
	return Marshalls.base64_to_variant(output[0].get_slice("@paths ", 1).get_slice("\n", 0))


func _nested_scene() -> Node2D:
	var inner := Node2D.new()
	add(inner, "EnemyWave", "Inner", {"position": Vector2(40, 0), "phase": 1.0})
	var instance := pack(inner, "res://inner.tscn").instantiate()
	var root := Node2D.new()
	var tilted := add(root, "Node2D", "Tilted", {"rotation": 0.7, "scale": Vector2(2, -0.5)})
	instance.name = "Instance"
	tilted.add_child(instance)
	instance.owner = root
	var planet := add(tilted, "EnemyOrbital", "Planet", {"position": Vector2(200, 90)})
	add(planet, "EnemyOrbital", "Moon", {"orbit_radius": 30, "orbit_speed": -5})

	var missile := add(tilted, "Node2D", "Missile", {"position": Vector2(-300, 0)})
	var chase := {"motion": _motion("Homing"), "target": planet, "face_velocity": true}
	add(missile, "Mover2D", "Mover", chase)
	add(missile, "EnemyOrbital", "Rider", {"position": Vector2(50, 0)})
	var roamer := add(root, "EnemyWave", "Roamer", {"position": Vector2(10, 500)})
	var steps := [_motion("Wander", {"duration": 0.7}), _motion("Orbit")]
	add(roamer, "Mover2D", "Mover", {"motion": _motion("Sequence", {"motions": steps})})
	for shape in [Formation2D.SHAPE_SNAKE, Formation2D.SHAPE_RING]:
		var squad := add(tilted, "Formation2D", "Squad%d" % shape, {"shape": shape, "spin": 1.0})
		add(squad, "Mover2D", "Mover", {"motion": _motion("Wave"), "velocity": Vector2(90, 40)})
		for index in 3:
			add(squad, "EnemyWave", "Member%d" % index, {"position": Vector2(7, 9) * index})
		add(squad.get_node("Member1"), "EnemyOrbital", "Escort")
	return root


# @editor
func test_each_path_is_the_one_that_the_game_takes():
	var root := await open(_nested_scene())
	var played := _play()
	var compared := 0
	var worst := 0.0
	for path in played:
		var drawn := path_of(root.get_node(path))
		compared += int(not drawn.is_empty())
		for step in range(1, mini(drawn.size(), 121)):
			worst = maxf(worst, drawn[step].distance_to(played[path][step - 1]))
			# The game's missile sees its target as it was a frame ago.
			var tolerance := 25.0 if "Missile" in str(path) else 0.05
			if not check_near(
				drawn[step], played[path][step - 1], tolerance, "%s %d" % [path, step]
			):
				break
	check_eq(compared, 16, "nodes with a path")
	note("worst gap %.3f px" % worst)


# @editor
func test_a_tool_script_and_a_mirrored_path_are_previewed():
	var source := FileAccess.open("res://drift.gd", FileAccess.WRITE)
	source.store_string(DRIFT)
	source.close()
	var curve := Curve2D.new()
	for point in [Vector2.ZERO, Vector2(300, 100)]:
		curve.add_point(point)
	var motions := {
		"Scripted": load("res://drift.gd").new(), "Mirrored": _motion("Path", {"curve": curve})
	}
	var root := Node2D.new()
	var wing := add(root, "Node2D", "Wing", {"scale": Vector2(-1, 1)})
	for title in motions:
		add(add(wing, "Node2D", title), "Mover2D", "Mover", {"motion": motions[title]})
	root = await open(root)
	check_near(path_of(root.get_node("Wing/Scripted"))[60], Vector2(100, 100), 2.0)
	check_near(path_of(root.get_node("Wing/Mirrored"))[120], Vector2(-300, 100), 0.01)


# @editor
func test_an_emitters_trails_are_where_its_shots_go():
	var root := Node2D.new()
	var target := add(root, "Node2D", "Target", {"position": Vector2(500, -200)})
	var swarm := add(root, "Swarm2D", "Swarm", {"motion": _motion("Homing"), "target": target})
	var fan := {"count": 3, "spread": 2.0, "interval": 10, "rotation": 1.0, "muzzle_distance": 20}
	add(swarm, "SwarmEmitter2D", "Gun", fan)
	root = await open(root)
	var trails: Array = plugin._get_trails_of(root.get_node("Swarm/Gun"))
	var played: Array = _play()[^"Swarm"]
	check_eq(trails.size(), 3)
	for shot in 3:
		check_near(trails[shot][120], played[119][shot], 0.1)
	check_eq(view().ghosts, 3)


# @editor
func test_an_entry_and_its_dives_are_the_ones_that_the_game_flies():
	var root := Node2D.new()
	var tilted := add(root, "Node2D", "Tilted", {"rotation": 0.3, "scale": Vector2(-1, 1)})
	var path := add(tilted, "Path2D", "Entry", {"curve": Curve2D.new()})
	path.curve.add_point(Vector2(-300, 0), Vector2.ZERO, Vector2(0, 200))
	path.curve.add_point(Vector2(0, 100))
	var values := {"entry_path": path, "entry_speed": 900, "entry_mirror": 1, "slot_count": 4}
	values.merge({"breath_amount": 0.2, "dive_interval": 0.1, "dive_target": tilted})
	var squad := add(tilted, "Formation2D", "Squad", values.merged({"position": Vector2(50, 0)}))
	add(squad, "Mover2D", "Mover", {"velocity": Vector2(20, 0)})
	for index in 3:
		add(squad, "EnemyWave", "Member%d" % index)
	root = await open(root)
	await select(root.get_node("Tilted/Squad"))
	var played := _play()
	for index in 3:
		var member := NodePath("Tilted/Squad/Member%d" % index)
		var drawn := path_of(root.get_node(member))
		for step in range(1, 121):
			check_near(drawn[step], played[member][step - 1], 0.05, "%s %d" % [member, step])


# @editor
func test_a_boat_shows_where_it_stops_and_how_it_turns():
	var root := Node2D.new()
	add(root, "SteeredBoat", "Boat", {"position": Vector2(300, 300), "forward_angle": PI})
	var boat := (await open(root)).get_node("Boat")
	await select(boat)
	var trails: Array = plugin._get_trails_of(boat)
	check_near(trails[0][-1], Vector2(300 - 58.3, 300), 0.1, "500 px/s, less 33.3 in each tick")
	check_near(trails[1][-1].x, trails[2][-1].x)
	var advance: float = 300 - trails[1][-1].x
	boat.mass = 10
	boat.deceleration = 1000
	await frames(3)
	trails = plugin._get_trails_of(boat)
	check_near(trails[0][-1], Vector2(300 - 120.8, 300), 0.1)
	check_near(300 - trails[1][-1].x, 2 * advance, 6.0, "twice the mass turns twice as wide")


# @editor
func test_a_path_follows_edits_to_nested_resources():
	var root := Node2D.new()
	var stack = _motion("Stack", {"motions": [_motion("Orbit")]})
	add(add(root, "Node2D", "Ship"), "Mover2D", "Mover", {"motion": stack})
	var ship := (await open(root)).get_node("Ship")
	stack = ship.get_node("Mover").motion
	check_near(path_of(ship)[0], Vector2(100, 0))
	stack.motions[0].radius = Vector2(30, 30)
	await frames(3)
	check_near(path_of(ship)[0], Vector2(30, 0), 0.001, "a nested value")
	var curve := Curve2D.new()
	curve.add_point(Vector2.ZERO)
	curve.add_point(Vector2(0, 50))
	stack.motions[0] = _motion("Path", {"curve": curve})
	await frames(3)
	check_near(path_of(ship)[-1], Vector2(0, 50), 0.01, "a slot replaced in place")
	curve.set_point_position(1, Vector2(80, 0))
	ship.position.y = 10
	await frames(3)
	check_near(path_of(ship)[-1], Vector2(80, 10), 0.01, "a curve's point")
	ship.get_node("Mover").free()
	await frames(3)
	check_eq(path_of(ship).size(), 0, "without its mover")


# @editor
func test_a_path_goes_round_what_its_motion_avoids():
	var root := Node2D.new()
	var wall := add(root, "StaticBody2D", "Wall", {"position": Vector2(200, 0)})
	add(wall, "CollisionShape2D", "Shape", {"shape": Parts.make("CircleShape2D", {"radius": 50})})
	var stack = _motion("Stack", {"motions": [_motion("Chase"), _motion("Avoid")]})
	var values := {"motion": stack, "target_position": Vector2(400, 0)}
	add(add(root, "Node2D", "Zombie"), "Mover2D", "Mover", values)
	var path := Array(path_of((await open(root)).get_node("Zombie")))
	check(path.all(func(point): return point.distance_to(Vector2(200, 0)) > 50), "clear of it")
	check_near(path[-1], Vector2(400, 0), 0.1)


# @editor
func test_a_still_scene_is_not_rehearsed_again_even_when_two_chase_each_other():
	var root := Catalogue.whole_scene()
	var pair := [root.get_node("MotionChase"), root.get_node("MotionFlee")]
	for index in 2:
		pair[index].get_node("Mover2D").target = pair[1 - index]
	await open(root)
	await frames(30)
	var revision: int = view().revision
	await frames(30)
	check_eq(view().revision, revision)
	check(view().ghosts > 0, "ghosts are drawn")


# @editor
func test_the_setting_chooses_which_nodes_have_ghosts():
	var root := Node2D.new()
	for index in 3:
		add(root, "EnemyOrbital", "Enemy%d" % index, {"position": Vector2(200, 200)})
	root = await open(root)
	await select(root.get_child(0))
	for choice in [[1, 1], [2, 0], [0, 3]]:
		EditorInterface.get_editor_settings().set("editors/arcade_motion/previews", choice[0])
		await frames(4)
		check_eq(view().ghosts, choice[1])


# @editor
func test_awkward_nodes_and_freeing_them_raise_no_error():
	var root := await open(Node2D.new())
	var stack = _motion("Stack")
	stack.motions = [stack, null, _motion("Wave", {"frequency": 1e-6, "amplitude": 1e7})]
	var mover := add(add(root, "Node2D", "Loop"), "Mover2D", "Mover", {"motion": stack})
	var nodes := [
		mover,
		add(root, "EnemyWave", "Still", {"speed": 0, "wave_frequency": 0}),
		add(root, "EnemyWave", "Lost", {"direction": Vector2.ZERO, "scale": Vector2.ZERO}),
		add(root, "Formation2D", "Huge", {"member_count": 10000, "shape": 5}),
		add(root, "Formation2D", "None", {"member_count": 0}),
		add(root, "SwarmEmitter2D", "Flood", {"count": 100000, "interval": 0.0001}),
		add(root, "SwarmEmitter2D", "Dry", {"count": 0}),
	]
	for node in nodes:
		await select(node)
	check(view().ghosts in range(1, 2001), "ghosts are capped")
	stack.motions = []
	for node in nodes:
		await select(node)
		EditorInterface.get_selection().clear()
		node.free()
		await move_mouse(Vector2(300, 300))
	check_eq(view().ghosts, 0)

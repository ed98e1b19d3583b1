@tool
extends "res://tests/editor/desk.gd"
## Dragging handles, through the 2D editor's own input.

const AT = Vector2(400, 300)


func _open_with(type: String, values := {}) -> Node:
	var root := Node2D.new()
	add(root, type, "Subject", values).position = AT
	var node := (await open(root)).get_node("Subject")
	await select(node)
	return node


func _open_mover(motion: Resource, values := {}) -> Node:
	var root := Node2D.new()
	values.motion = motion
	add(add(root, "Node2D", "Ship", {"position": AT}), "Mover2D", "Mover", values)
	var mover := (await open(root)).get_node("Ship/Mover")
	await select(mover)
	return mover


## Drags a handle to a global point. That must be one step to undo and redo, and move no node.
func _check_drag(title: String, to: Vector2, object: Object, property: String, expected) -> void:
	var root := EditorInterface.get_edited_scene_root()
	var before = Catalogue.snapshot(root)
	var steps := history().get_history_count()
	await drag(title, on_screen(to))
	check_near(object.get(property), expected, 0.002, title)
	check_eq(history().get_history_count(), steps + 1, "steps in the history")
	await undo()
	check_eq(Catalogue.snapshot(root), before, "after undo")
	await undo(1, true)
	check_near(object.get(property), expected, 0.002, title + " after redo")


# @editor
func test_a_wave_enemys_amplitude_and_wavelength():
	var enemy := await _open_with("EnemyWave")
	check_near(view().Amplitude, on_screen(AT + Vector2(-200 * PI / 6, 100)), 0.01, "on the crest")
	await _check_drag("Amplitude", AT + Vector2(-90, 150), enemy, "wave_amplitude", 150.0)
	await _check_drag("Wavelength", AT + Vector2(-200, 30), enemy, "wave_frequency", TAU)
	check_near(view().Wavelength, on_screen(AT + Vector2(-200, 0)), 0.1, "under the pointer")


# @editor
func test_an_orbit_radius_under_a_turned_and_scaled_parent():
	var enemy := await _open_with("EnemyOrbital")
	enemy.get_parent().transform = Transform2D(0.5, Vector2(0.5, 0.75), 0.0, Vector2(200, 0))
	await frames(4)
	var to: Vector2 = enemy.get_parent().to_global(AT + Vector2(240, 0))
	await _check_drag("Orbit Radius", to, enemy, "orbit_radius", 240.0)


# @editor
func test_a_formations_spacing_and_radius():
	var squad := await _open_with("Formation2D")
	await _check_drag("Spacing", AT + Vector2(180, 0), squad, "spacing", 90.0)
	squad.shape = Formation2D.SHAPE_RING
	await frames(4)
	await _check_drag("Radius", AT + Vector2(45, 0), squad, "radius", 45.0)


# @editor
func test_a_movers_velocity_and_the_motions_in_its_stack():
	var motions := [MotionWave.new(), MotionOrbit.new()]
	var mover := await _open_mover(Parts.make("MotionStack", {"motions": motions}))
	var wave = mover.motion.motions[0]
	var orbit = mover.motion.motions[1]
	var gap := 32.0 / EditorInterface.get_editor_viewport_2d().global_canvas_transform.x.x
	await _check_drag("Velocity", AT + Vector2(gap + 75, 0), mover, "velocity", Vector2(150, 0))
	await _check_drag("Amplitude", AT + Vector2(0, -40), wave, "amplitude", 40.0)
	await _check_drag("Wavelength", AT + Vector2(150, 0), wave, "frequency", TAU)
	await _check_drag("Height", AT + Vector2(0, 50), orbit, "radius", Vector2(100, 50))
	await _check_drag("Width", AT + Vector2(-200, 0), orbit, "radius", Vector2(200, 50))
	var corner := Vector2(120, -30) * sqrt(0.5)
	await _check_drag("Radius", AT + corner, orbit, "radius", Vector2(120, 30))


# @editor
func test_an_orbit_round_the_target_in_a_preset():
	var preset := load(Catalogue.ADDON + "presets/fly_in_orbit_flee.tres")
	await _open_mover(preset, {"target_position": Vector2(700, 300)})
	await _check_drag("Width", Vector2(600, 300), preset.motions[1], "radius", Vector2(100, 160))


# @editor
func test_a_launch_velocity():
	var ball := await _open_with("RigidBody2D")
	var predictor := add(ball, "ShotPredictor", "Aim")
	await select(predictor)
	var gap := 32.0 / EditorInterface.get_editor_viewport_2d().global_canvas_transform.x.x
	var to := AT + Vector2(0, -gap - 100)
	await _check_drag("Launch Velocity", to, predictor, "launch_velocity", Vector2(0, -400))


# @editor
func test_a_right_click_calls_a_drag_off():
	var enemy := await _open_with("EnemyOrbital")
	await click(view()["Orbit Radius"], true)
	await move_mouse(on_screen(AT + Vector2(30, 0)))
	check_eq(enemy.orbit_radius, 30.0, "during the drag")
	await click(Vector2(100, 100), true, MOUSE_BUTTON_RIGHT)
	check_eq([enemy.orbit_radius, history().get_history_count()], [100.0, 0])


# @editor
func test_what_would_not_be_saved_has_no_handle():
	var inner := Node2D.new()
	add(inner, "Mover2D", "Mover", {"motion": MotionOrbit.new()})
	var instance := pack(inner, "res://inner.tscn").instantiate()
	var root := await open(Node2D.new())
	root.add_child(instance)
	instance.owner = root
	await select(instance)
	check(not path_of(instance).is_empty(), "it has a path")
	check_eq([view().has("Velocity"), view().has("Radius")], [false, false])

@tool
extends "res://tests/editor/desk.gd"
## A predictor's launch handle and its note on a fading line, in the editor.


# @editor
func test_the_3d_handle_is_dragged_across_the_view_and_undone():
	var root := Node3D.new()
	var ball := add(root, "RigidBody3D", "Ball", {custom_integrator = true})
	add(ball, "CollisionShape3D", "Shape", {shape = Parts.make("SphereShape3D", {radius = 0.2})})
	add(ball, "ShotPredictor3D", "Aim", {launch_velocity = Vector3(3, 4, 0)})
	var predictor := (await open(root)).get_node("Ball/Aim")
	EditorInterface.set_main_screen_editor("3D")
	await select(predictor)
	await frames(30)
	var viewport := EditorInterface.get_editor_viewport_3d()
	var camera := viewport.get_camera_3d()
	var surface: Control = viewport.get_parent().get_parent().get_child(1)
	var wanted := Vector3(3, 4, 0) + camera.global_basis * Vector3(-4, -1, 0)
	var from := camera.unproject_position(Vector3(3, 4, 0) / 4)
	var to := camera.unproject_position(wanted / 4)
	for event in [
		Parts.make("InputEventMouseButton", {position = from, pressed = true, button_index = 1}),
		Parts.make("InputEventMouseMotion", {position = to}),
		Parts.make("InputEventMouseButton", {position = to, button_index = 1}),
	]:
		surface.gui_input.emit(event)
		await frames(3)
	check_near(predictor.launch_velocity, wanted, 0.02)
	await undo()
	check_eq(predictor.launch_velocity, Vector3(3, 4, 0))


# @editor
func test_a_projectile_has_a_handle_and_a_note_and_is_not_saved():
	var shell := RigidBody2D.new()
	shell.custom_integrator = true
	add(shell, "CollisionShape2D", "Shape", {shape = CircleShape2D.new()})
	var root := Node2D.new()
	var values := {position = Vector2(300, 400), projectile = pack(shell, "res://shell.tscn")}
	add(root, "ShotPredictor", "Gun", values)
	var gun := (await open(root)).get_node("Gun")
	await select(gun)
	var before := await saved_text()
	check(not before.contains("RigidBody2D"), "the stand-in is saved")
	check_near(view()["Launch Velocity"].y, on_screen(Vector2(400, 250)).y, 30)
	check(view().notes[0].contains("script"), "the note says why the line fades")
	gun.trust_scripts = true
	await frames(10)
	check_eq(view().notes, [])

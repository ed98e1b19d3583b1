extends "res://tests/prediction/rig.gd"
## Aiming a scene that doesn't exist yet, in 2D and 3D. Every layer is left at 1.

const FUSE := """
extends %s
func _ready() -> void:
	add_to_group("lit")
"""


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_each_kind_of_body_follows_its_line_out_of_a_thrower():
	for index in 12:
		is_3d = index % 2 == 1
		var type: String = ["RigidBody", "CharacterBody", "Area"][index / 2 % 3]
		clear(index >= 6)
		add_floor()
		add(shaped("StaticBody", box_shape(100, 2000), at(650, 0)))
		add_field(false, {position = at(700, -200)})
		var player = add(shaped("CharacterBody", box_shape(40, 80), at(0, 459)))
		var gun = add(
			new_predictor({projectile = _scene(type), duration = 2.0, position = at(10, -10)}),
			player
		)
		gun.step_gravity_scale = 1.0
		if index >= 6:
			player.scale = _scale(-1, 1)
			level.position = at(13, 0)
		var stand := func(_delta): player.move_and_slide()
		on_each_tick(player, stand)
		await ticks(3)
		var start = player.global_position
		var shot := await _throw(gun, at(500, -600))
		var title := "%s, case %d" % [type, index]
		check(shot.path.contacts.size() > 0 and shot.path.contacts[0].tick > 20, title + " lands")
		check(shot.path.certain_ticks >= shot.path.contacts[0].tick, title + " is certain")
		check_near(shot.error, 0.0, 0.2, title)
		check_eq(shot.body.get_parent(), level, title + " is in the level")
		check_near(player.global_position, start, length(0.1), title + " leaves the thrower")


func test_aiming_runs_no_script_and_touches_nothing():
	clear()
	var area = add(shaped("Area", round_shape(100), at(0, 0)))
	var ball = add(new_ball(at(10, 0), {gravity_scale = 0.0}))
	var gun = add(new_predictor({projectile = _scene("RigidBody", FUSE % "RigidBody2D")}))
	await ticks(10)
	check(gun.get_drawn_path().positions.size() > 1, "it is drawn")
	check_eq(get_tree().get_node_count_in_group("lit"), 0, "fuses lit by aiming")
	check_eq(area.get_overlapping_bodies(), [ball], "bodies in the area")
	check_eq(ball.position, at(10, 0), "a ball at the muzzle")
	var packed := PackedScene.new()
	packed.pack(gun)
	check_eq(packed.get_state().get_node_count(), 1, "saved nodes")
	gun.launch()
	check_eq(get_tree().get_node_count_in_group("lit"), 1, "fuses lit by a launch")


func test_it_flies_many_at_once_and_keeps_the_line():
	clear()
	add_floor(100)
	var holder = add(make("Node", {position = at(50, 50), rotation = 1.0}))
	var scene := _scene("RigidBody", "", {linear_damp = 3.0, collision_layer = 2})
	var gun = add(new_predictor({projectile = scene, projectile_parent = holder}))
	var rests := []
	gun.came_to_rest.connect(func(): rests.append(true))
	var bodies := []
	for index in 3:
		bodies.append(gun.launch())
		check_near(bodies[-1].global_position, at(0, 0), 0.001)
		await ticks(5)
		check(gun.is_flying and gun.get_drawn_path().positions.size() > 1, "the line stays")
	check_eq(holder.get_children(), bodies)
	bodies[0].free()
	await seconds(6)
	check_eq([rests.size(), gun.is_flying], [2, false])


func test_a_static_mount_is_passed_only_from_inside():
	clear()
	var ground = add_floor()
	var tower = add(shaped("StaticBody", box_shape(100, 100), at(0, -500)), ground)
	var gun = add(new_predictor({projectile = _scene("RigidBody")}), tower)
	await ticks(2)
	var shot := await _throw(gun, at(300, -300))
	check_eq(shot.path.contacts[0].collider, ground)
	check_near(shot.error, 0.0, 0.2)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_launch_spin_is_predicted_and_given():
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		add_floor(100)
		var gun = add(new_predictor({duration = 1.0}))
		if index < 2:
			gun.projectile = _scene("RigidBody")
		else:
			gun.body = add(new_ball(at(0, 0), {freeze = true}))
		await ticks(2)
		var plain = gun.predict(at(100, 0)).positions[-1]
		gun.launch_spin = Vector3(0, 0, 30) if is_3d else -30.0
		var shot := await _throw(gun, at(100, 0))
		check(shot.path.positions[-1].x < plain.x - length(40), "backspin holds it back")
		check_eq(shot.path.certain_ticks, 61)
		check_near(shot.error, 0.0, 0.2, "case %d" % index)


func test_doubt_about_a_script_is_named_and_can_be_overruled():
	var source := "extends %s\nfunc _integrate_forces(_state: Variant) -> void:\n\tpass"
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		var scene := _scene("RigidBody", source % ("RigidBody3D" if is_3d else "RigidBody2D"))
		var gun = add(new_predictor({duration = 0.5}))
		gun.set(
			"projectile" if index < 2 else "body", scene if index < 2 else add(scene.instantiate())
		)
		await ticks(2)
		var path = gun.predict(at(300, 0))
		check_eq([path.certain_ticks, path.doubt_reason], [1, ShotPath.DOUBT_SCRIPT])
		check_eq(path.doubt_collider, gun.body)
		check(path.describe_doubt().contains("script"))
		gun.trust_scripts = true
		var shot := await _throw(gun, at(300, 0))
		check_eq([shot.path.certain_ticks, shot.path.doubt_reason], [31, ShotPath.DOUBT_NONE])
		check_near(shot.error, 0.0, 0.2)


# @threads
# @setting physics/2d/run_on_separate_thread=true
# @setting physics/3d/run_on_separate_thread=true
func test_with_physics_on_its_own_thread():
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		add_floor()
		var scene := _scene("RigidBody" if index < 2 else "CharacterBody")
		var gun = add(new_predictor({projectile = scene, duration = 1.5}))
		await ticks(3)
		var shots = gun.find_shot(at(400, 470), length(30), length(900))
		var shot := await _throw(gun, shots[0])
		check_near(shot.error, 0.0, 0.2, "case %d" % index)
		shot.body.free()
		await frames(2)
		check(gun.launch() != null, "a launch between ticks")


func test_a_gun_may_be_copied_pooled_scaled_from_zero_and_freed():
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		var mount = add(make("Node", {scale = _scale(0.001, 0.001)}))
		var scene := _scene("RigidBody" if index < 2 else "Area")
		var gun = add(new_predictor({projectile = scene, duration = 0.5}), mount)
		await frames(2)
		var copy = add(gun.duplicate(), mount)
		mount.remove_child(gun)
		await frames(2)
		mount.add_child(gun)
		mount.scale = _scale(3, 3)
		for each in [gun, copy]:
			var shot := await _throw(each, at(400, -300))
			check_near(shot.error, 0.0, 0.01, "case %d" % index)
			check_near(shot.body.scale, _scale(1, 1), 0.001, "the mount's scale is not passed on")
			each.free()
			await ticks(2)
			shot.body.free()


func test_a_scene_that_cant_be_shot_is_refused():
	clear()
	var gun = add(new_predictor({projectile = _scene("StaticBody")}))
	expect_warning("The projectile can't be shot")
	check_eq(gun.launch(), null)
	gun.projectile = PackedScene.new()
	expect_warning("The projectile can't be shot")
	check(gun.predict(at(1, 0)).positions.is_empty())
	check_eq(level.get_child_count(), 1)


func _scale(x: float, y: float):
	return Vector3(x, y, x) if is_3d else Vector2(x, y)


func _scene(type: String, source := "", values := {}) -> PackedScene:
	var root = new_ball(at(77, 33), values, type)
	root.get_child(0).owner = root
	if source:
		var script: GDScript = Parts.make("GDScript", {source_code = source})
		script.reload()
		root.set_script(script)
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


## As `fly`, for the body that the launch returns.
func _throw(gun, velocity) -> Dictionary:
	await ticks(0)
	gun.launch_velocity = velocity
	var shot := {path = gun.predict(velocity), body = gun.launch(), error = 0.0}
	for tick in shot.path.certain_ticks:
		var gap: float = shot.body.global_position.distance_to(shot.path.positions[tick])
		shot.error = maxf(shot.error, gap / length(1))
		await get_tree().physics_frame
	return shot

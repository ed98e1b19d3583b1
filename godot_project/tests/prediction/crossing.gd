extends "res://tests/prediction/rig.gd"
## Every way that a ball can come to be where it is launched from, crossed with what may go on round
## it. The oracle is the real flight.

const ORIGINS := [
	"loaded",
	"added_later",
	"spawned",
	"teleported_in",
	"teleported_out",
	"frozen",
	"frozen_later",
	"frozen_spawned",
	"frozen_moved",
	"kinematic",
	"kinematic_later",
	"kinematic_spawned",
	"kinematic_moved",
	"refrozen",
	"refrozen_moved",
	"asleep",
	"reparented",
	"pooled",
	"disabled",
	"duplicated",
	"packed",
	"area_added",
	"area_moved",
	"in_flight",
	"character",
	"character_spawned",
]
const CONDITIONS := [
	"plain",
	"turned",
	"flipped",
	"scaled",
	"grown_from_nothing",
	"walking",
	"walking_in_frames",
	"tweened",
	"turning",
	"carried",
	"viewport",
	"paused_before",
	"paused_during",
	"crowded",
	"unmonitored",
	"inactive",
]

var _is_threaded := false


# @fps 60 144
# @timeout 600
func test_in_2d():
	await _cross()


# @setting physics/2d/run_on_separate_thread=true
# @timeout 600
func test_in_2d_with_threaded_physics():
	_is_threaded = true
	await _cross()


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 600
func test_in_3d():
	is_3d = true
	await _cross()


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @setting physics/3d/run_on_separate_thread=true
# @timeout 600
func test_in_3d_with_threaded_physics():
	is_3d = true
	_is_threaded = true
	await _cross()


func _cross():
	var worst := 0.0
	var count := 0
	for origin in ORIGINS:
		for condition in CONDITIONS:
			rng.seed = hash([origin, condition, OS.get_environment("SHOT_SEED")])
			# Threaded physics is slow to run, so it takes a sample.
			if _is_threaded and rng.randf() > 0.25:
				continue
			# An inactive predictor holds a character's flight.
			if condition == "inactive" and origin.begins_with("character"):
				continue
			var shot := await _shoot(origin, condition)
			var title := "%s, %s" % [origin, condition]
			check_followed(shot, title)
			var problems := take_problems()
			check(shot.error > 2 or problems.is_empty(), "%s: %s" % [title, problems])
			worst = maxf(worst, shot.error)
			count += 1
	note("%d shots, worst %.4f px" % [count, worst])


func _shoot(origin: String, condition: String) -> Dictionary:
	var in_tick := _is_threaded or rng.randf() < 0.5
	await _wait(1, in_tick)
	clear(condition == "viewport")
	add_floor()
	if condition == "crowded":
		add_crowd()
	var area = add_field(rng.randf() < 0.5, {monitoring = condition != "unmonitored"})
	var parent = _add_parent(condition)
	var ball = await _bring(origin, parent, area, in_tick)
	if condition == "paused_before":
		get_tree().paused = true
		await _wait(3, in_tick)
		get_tree().paused = false
	var predictor = new_predictor({duration = 1.0, active = condition != "inactive"})
	if rng.randf() < 0.5:
		ball.add_child(predictor)
	else:
		predictor.body = ball
		add(predictor)
	_set_going(parent, condition)
	var velocity = at(rng.randf_range(-500, 500), rng.randf_range(-500, -100))
	return await fly(
		predictor, ball, velocity, _pause_once if condition == "paused_during" else Callable()
	)


func _pause_once(tick: int):
	if tick == 10:
		await get_tree().process_frame
		get_tree().paused = true
		await frames(9)
		get_tree().paused = false


func _wait(count: int, in_tick: bool):
	await ticks(count)
	if not in_tick:
		await get_tree().process_frame


func _add_parent(condition: String):
	var parent = add(make("Node", {position = at(30, -20)}))
	var one = parent.scale
	match condition:
		"turned":
			_turn(parent, 0.7)
		"flipped":
			parent.scale.x = -1
		"scaled":
			parent.scale = one * 1.5
		"grown_from_nothing":
			parent.scale = one * 0.0
			parent.scale = one
		"carried":
			var player = add(shaped("CharacterBody", round_shape(10), at(0, 3000)))
			parent.reparent(player)
	return parent


func _turn(node, angle: float):
	if is_3d:
		node.rotate_z(angle)
	else:
		node.rotate(angle)


func _set_going(parent, condition: String):
	var walk := func(delta): parent.position += at(300, 0) * delta
	match condition:
		"walking", "walking_in_frames":
			on_each_tick(parent, walk, condition == "walking_in_frames")
		"tweened":
			parent.create_tween().tween_property(parent, "position", at(400, -100), 1.5)
		"turning":
			on_each_tick(parent, func(delta): _turn(parent, 2 * delta))
		"carried":
			var player = parent.get_parent()
			on_each_tick(player, func(delta): player.move_and_collide(at(300, 0) * delta))


## Returns the ball, at the moment that it is to be launched.
func _bring(origin: String, parent, area, in_tick: bool):
	var start = at(rng.randf_range(-150, 150), rng.randf_range(-150, -50))
	var values := {}
	if origin.begins_with("frozen") or origin.begins_with("kinematic"):
		values = {freeze = true, freeze_mode = int(origin.begins_with("kinematic"))}
	var ball = new_ball(start, values, "CharacterBody" if "character" in origin else "RigidBody")
	var pause := _wait.bind(rng.randi_range(1, 5), in_tick)
	if origin.ends_with("later") or origin.ends_with("spawned"):
		await pause.call()
	if origin == "teleported_in" or origin.ends_with("n_moved") or origin == "kinematic_moved":
		ball.position = at(0, -1500)
	add(ball, parent)
	if origin.ends_with("spawned"):
		return ball
	await pause.call()
	match origin:
		"teleported_in", "frozen_moved", "kinematic_moved":
			_teleport(ball, start)
		"teleported_out":
			_teleport(ball, at(900, -600))
		"refrozen", "refrozen_moved":
			ball.freeze = true
			await pause.call()
			if origin == "refrozen_moved":
				_teleport(ball, start)
		"asleep":
			ball.sleeping = true
			await pause.call()
		"reparented":
			ball.reparent(add(make("Node", {position = at(-70, 10)}), parent))
		"pooled":
			parent.remove_child(ball)
			await pause.call()
			ball.position = start
			add(ball, parent)
		"disabled":
			ball.process_mode = PROCESS_MODE_DISABLED
			await pause.call()
			ball.process_mode = PROCESS_MODE_INHERIT
		"duplicated", "packed":
			var copy = _copy(ball, origin == "packed")
			ball.free()
			ball = add(copy, parent)
		"area_added":
			add_field(false, {priority = 1})
		"area_moved":
			area.position = at(0, -3000)
		"in_flight":
			var first = add_predictor(ball, {launch_velocity = at(200, -200)})
			first.launch()
			await pause.call()
			first.free()
	return ball


func _teleport(ball, to):
	# A 2D rigid body tells the server of a move only if its global transform has been read.
	ball.global_position += to - ball.global_position


func _copy(ball, by_packing: bool):
	if not by_packing:
		return ball.duplicate()
	ball.get_child(0).owner = ball
	var scene := PackedScene.new()
	scene.pack(ball)
	return scene.instantiate()

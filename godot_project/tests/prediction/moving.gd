extends "res://tests/prediction/rig.gd"
## Bodies that something moves: those that can be foreseen are hit, and the rest are doubted only
## where they can reach.


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_blade_round_a_pivot_is_hit_as_predicted():
	for in_3d in [false, true]:
		for type in ["AnimatableBody", "StaticBody"]:
			for in_frames in [false, true]:
				is_3d = in_3d
				clear()
				var blade = _add_blade(type, func(time): return 0.4 * time, in_frames)
				await _wait(40, in_frames)
				var shot := await _putt(at(700, 20))
				var message := "%s, in frames: %s" % [blade.get_class(), in_frames]
				_check_hit(shot, blade, message)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_blade_that_swings_unevenly_is_doubted_only_within_its_reach():
	for in_3d in [false, true]:
		for type in ["AnimatableBody", "StaticBody"]:
			is_3d = in_3d
			clear()
			_add_blade(type, func(time): return 3 * time + sin(time * 2.3))
			await ticks(40)
			var past := await _putt(at(700, 500))
			check_eq(past.path.certain_ticks, 61, "a putt that passes it")
			var into := await _putt(at(700, 20))
			check(into.path.certain_ticks in range(15, 36), "%d ticks" % into.path.certain_ticks)
			check_near(into.error, 0.0, 0.2)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_shuttle_is_doubted_after_it_turns_and_foreseen_once_it_repeats():
	for in_3d in [false, true]:
		is_3d = in_3d
		clear()
		var wall = add(shaped("AnimatableBody", box_shape(40, 300), at(400, 0)))
		var tween: Tween = wall.create_tween().set_loops()
		tween.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		tween.tween_property(wall, "position", at(500, 0), 1.0).from(at(400, 0))
		tween.tween_property(wall, "position", at(400, 0), 1.0).from(at(500, 0))
		await ticks(100)
		var early := await _putt(at(700, 20))
		check(early.path.certain_ticks < 36, "%d ticks" % early.path.certain_ticks)
		await ticks(60)
		_check_hit(await _putt(at(700, 20)), wall, wall.get_class())


func test_a_mover_is_asked_where_it_is_going_from_any_callback():
	for type in ["AnimatableBody", "StaticBody"]:
		for in_frames in [false, true]:
			clear()
			var wall = add(shaped(type, box_shape(40, 300), at(400, 0)))
			var wave := Parts.make("MotionWave", {frequency = 0.37})
			add(make("Mover", {motion = wave, velocity = Vector2(-11, 17)}), wall)
			await _wait(20, in_frames)
			_check_hit(await _putt(at(700, 20)), wall, "%s, in frames: %s" % [type, in_frames])


func test_a_mover_that_chases_something_is_doubted():
	var wall = add(shaped("AnimatableBody", box_shape(40, 300), at(400, 0)), self)
	clear()
	var quarry = add(make("Node", {position = at(400, 900)}))
	on_each_tick(quarry, func(_delta): quarry.position.x = 400 + 300 * rng.randf())
	add(make("Mover", {motion = MotionChase.new(), target = quarry}), wall)
	await ticks(40)
	var shot := await _putt(at(700, 20))
	check(shot.path.certain_ticks < 36, "%d ticks" % shot.path.certain_ticks)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_platform_pushes_a_ball_that_has_gone_to_sleep():
	for in_3d in [false, true]:
		is_3d = in_3d
		clear()
		var wall = add(shaped("AnimatableBody", box_shape(40, 300), at(400, 0)))
		on_each_tick(wall, func(delta): wall.position += at(-131, 0) * delta)
		await ticks(40)
		var shot := await _putt(at(0, 0.05), 3.0)
		_check_hit(shot, wall, wall.get_class())
		check(shot.path.positions[-1].x < length(-50), "it is pushed away")


func test_a_pause_does_not_make_a_windmill_unsteady():
	clear()
	var blade = _add_blade("AnimatableBody", func(time): return 0.4 * time)
	await ticks(40)
	get_tree().paused = true
	await ticks(10)
	get_tree().paused = false
	await ticks(2)
	_check_hit(await _putt(at(700, 20)), blade, "after a pause")


func test_a_character_that_has_stopped_is_not_doubted_from_afar():
	for in_3d in [false, true]:
		is_3d = in_3d
		clear()
		var other = add(new_ball(at(400, 200), {}, "CharacterBody"))
		var predictor = add_predictor(add(new_ball(at(0, 0), {gravity_scale = 0.0})))
		var certain := []
		for tick in 20:
			other.position += at(0, 10) * float(tick < 8)
			await ticks(1)
			certain.append(predictor.predict(at(700, 0)).certain_ticks)
		check(certain[6] < 61, "while it walks: %s" % [certain])
		check_eq(certain[-1], 61, "a fifth of a second after it stops")


## A 200 px blade that a script swings round its end, to the angle that `angle_at(seconds)` gives.
func _add_blade(type: String, angle_at: Callable, in_frames := false):
	var blade = add(shaped(type, box_shape(20, 200), at(400, 0)))
	if is_3d:
		blade.get_child(0).shape.size.z = 1.0
	var clock := {time = -1.0}
	var swing := func(delta):
		clock.time += delta
		var angle: float = angle_at.call(clock.time)
		var arm := Vector2(0, 100).rotated(angle)
		var place = at(400 + arm.x, arm.y - 100)
		if is_3d:
			blade.transform = Transform3D(Basis(Vector3.FORWARD, angle), place)
		else:
			blade.transform = Transform2D(angle, place)
	swing.call(0.0)
	on_each_tick(blade, swing, in_frames)
	return blade


func _wait(count: int, in_frames: bool):
	if in_frames:
		await frames(count)
	else:
		await ticks(count)


func _putt(velocity, duration := 1.0) -> Dictionary:
	var surface := Parts.surface(0.3, 0.6)
	var ball = add(new_ball(at(0, 0), {gravity_scale = 0.0, physics_material_override = surface}))
	var predictor = add_predictor(ball)
	predictor.duration = duration
	var shot := await fly(predictor, ball, velocity)
	predictor.free()
	ball.free()
	return shot


func _check_hit(shot: Dictionary, body: Node, message: String):
	var hits: Array = shot.path.contacts.filter(func(hit): return hit.collider == body)
	if check(not hits.is_empty(), message + ": no hit"):
		var certain: int = shot.path.certain_ticks
		check(certain > hits[0].tick + 10, "%s: certain for %d ticks" % [message, certain])
	check_near(shot.error, 0.0, 0.2, message)

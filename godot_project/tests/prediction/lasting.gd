extends "res://tests/prediction/stage.gd"
## How much of a 3 s shot is certain in the scenes that games have, and whether that much is right.

const TICKS := 181

var _shots := maxi(30, OS.get_environment("PREDICTION_SHOTS").to_int())
var _seed := OS.get_environment("SHOT_SEED").to_int()


# @timeout 900
func test_a_field_of_pegs():
	await _measure("90 pegs", 0.7, _set_pegs, _drop)


# @timeout 900
func test_boxes_capsules_and_polygons_among_walls():
	for kind in ["box", "capsule", "polygon"]:
		await _measure("a thrown " + kind, 0.7, _set_throw.bind(kind), random_velocity)


# @timeout 900
func test_windmills_and_platforms():
	for kind in ["windmill", "static windmill", "platform", "mover"]:
		await _measure("a " + kind, 0.85, _set_course.bind(kind), _putt)


## Notes the share of ticks that were certain, and the share that were within 1 px.
func _measure(title: String, least_share: float, build: Callable, aim: Callable):
	var totals := {certain = 0, right = 0, wrong = 0, hits = 0}
	for index in _shots:
		clear()
		rng.seed = hash([title, index, _seed])
		var shot: Shot = await shoot(await build.call(), aim.call(), {duration = 3.0})
		totals.certain += shot.path.certain_ticks
		totals.right += shot.right_ticks()
		totals.hits += int(shot.path.contacts.any(func(hit): return hit.collider.name == "Driven"))
		if shot.certain_error() > 1.0:
			totals.wrong += 1
			# The predictor warns of these too.
			take_problems()
			var figures := [title, index, shot.right_ticks(), shot.path.certain_ticks]
			note("%s %d: right for %d ticks, certain for %d" % figures)
	var shares := [totals.certain, totals.right].map(
		func(sum): return 100.0 * sum / (_shots * TICKS)
	)
	var counts := [totals.wrong, _shots, totals.hits]
	var summed := "%s: %.1f%% certain, %.1f%% right; %d of %d wrong while certain; %d hit a mover"
	note(summed % ([title] + shares + counts))
	# Elsewhere the engine may take its sines from another library, and then more is doubted.
	if OS.get_name() != "Linux" and not room.has_node("Driven"):
		least_share = 0.2
	check(shares[0] >= least_share * 100, "%s: %.1f%% certain" % [title, shares[0]])
	check(totals.wrong <= 0.001 * _shots, "%s: %d confident wrong lines" % [title, totals.wrong])
	check(totals.hits > _shots / 5.0 or not room.has_node("Driven"), title + ": too few hits")


func _drop() -> Vector2:
	return Vector2.DOWN.rotated(rng.randf_range(-1.2, 1.2)) * rng.randf_range(300, 700)


func _putt() -> Vector2:
	return Vector2.RIGHT.rotated(rng.randf_range(-0.5, 0.5)) * rng.randf_range(300, 900)


func _set_pegs() -> RigidBody2D:
	add_walls(Vector2(800, 900))
	var radius := rng.randf_range(8, 12)
	for index in 90:
		var row := floori(index / 10.0)
		var at := Vector2(50 + index % 10 * 74 + row % 2 * 37, 180 + row * 70)
		put(StaticBody2D.new(), circle(radius), at + random_velocity(0, 6))
	var surface := Parts.surface(rng.randf() * 0.5, rng.randf_range(0.5, 0.8))
	var ball := add_ball(
		Vector2(400, 60), {physics_material_override = surface}, rng.randf_range(8, 14)
	)
	await ticks(rng.randi_range(0, 3))
	return ball


func _set_throw(kind: String) -> RigidBody2D:
	add_walls()
	add_wall(random_point(Rect2(200, 400, 600, 100)), Vector2(240, 30), {rotation = rng.randf()})
	var shape := box(Vector2(rng.randf_range(16, 60), rng.randf_range(16, 40)))
	if kind == "capsule":
		shape = capsule(rng.randf_range(6, 12), rng.randf_range(26, 50))
	elif kind == "polygon":
		shape = ConvexPolygonShape2D.new()
		var corner := func(at):
			return Vector2.from_angle(at + rng.randf()) * rng.randf_range(14, 28)
		shape.set_point_cloud(range(6).map(corner))
	var properties := {
		physics_material_override = Parts.surface(rng.randf(), rng.randf() * 0.7),
		mass = rng.randf_range(0.3, 5),
		rotation = rng.randf() * TAU,
		angular_velocity = rng.randf_range(-10, 10),
	}
	var body = put(RigidBody2D.new(), shape, random_point(Rect2(80, 80, 840, 150)), properties)
	await ticks([0, 2, 2, 100][rng.randi_range(0, 3)])
	return body


## A putting green with something that moves in the middle of it.
func _set_course(kind: String) -> RigidBody2D:
	add_walls()
	var ball := add_pool_ball(Vector2(200, rng.randf_range(250, 350)))
	var body = StaticBody2D.new() if kind == "static windmill" else AnimatableBody2D.new()
	body.name = "Driven"
	put(body, box(Vector2(20, 200)), Vector2(550, 300), {rotation = rng.randf() * TAU})
	var rate := rng.randf_range(0.5, 3) * (1 if rng.randf() < 0.5 else -1)
	var tween: Tween = body.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	if kind == "platform":
		tween.tween_property(body, "position", random_velocity(100, 400), 10.0).as_relative()
	elif kind == "mover":
		tween.kill()
		var motion := MotionOrbit.new() if rng.randf() < 0.5 else MotionWave.new()
		body.add_child(
			Parts.make("Mover2D", {motion = motion, face_velocity = motion is MotionOrbit})
		)
	else:
		tween.tween_property(body, "rotation", rate * 10, 10.0).as_relative()
	await ticks(rng.randi_range(35, 60))
	return ball

@tool
extends "res://tests/prediction3d/builder.gd"
## Shoots in a 3D scene, and measures the real flight against the predicted one.

const TOLERANCE := 0.002
## A ball that the path leaves alone has been hit if it moves further. Under Jolt, one that is not
## allowed to sleep drifts by itself.
const CREEP := 0.03

var _results := []


## Where the server has a body. A rigid body's node is a step behind that between ticks.
func true_position(body: PhysicsBody3D) -> Vector3:
	if body is RigidBody3D:
		var state := PhysicsServer3D.BODY_STATE_TRANSFORM
		return PhysicsServer3D.body_get_state(body.get_rid(), state).origin
	return body.global_position


## The {pose, opacity} of each cylinder that `predictor` shows. Poses are global.
func cylinders(predictor: ShotPredictor3D) -> Array:
	var shown := []
	for node in predictor.get_children(true):
		if node is MultiMeshInstance3D:
			var buffer: PackedFloat32Array = node.multimesh.buffer
			for index in node.multimesh.instance_count:
				var row := buffer.slice(index * 16, index * 16 + 16)
				var axes := range(4).map(func(i): return Vector3(row[i], row[4 + i], row[8 + i]))
				var pose := Transform3D(axes[0], axes[1], axes[2], axes[3])
				shown.append({"pose": node.global_transform * pose, "opacity": row[15]})
	return shown


## Launches, and returns {path, errors}: how far off the path was at each tick, for any of `others`
## or the body itself. The result also counts towards `report`.
func shoot(predictor: ShotPredictor3D, velocity: Vector3, others := []) -> Dictionary:
	await ticks(0)
	var path := predictor.predict(velocity)
	var ways := {predictor.body: path.positions}
	for other in others:
		ways[other] = path.get_positions_of(other)
	predictor.launch_velocity = velocity
	predictor.launch()
	var errors := []
	var starts := {}
	for tick in path.positions.size():
		var error := 0.0
		for body in ways:
			var start: Vector3 = starts.get_or_add(body, true_position(body))
			if ways[body]:
				error = maxf(error, true_position(body).distance_to(ways[body][tick]))
			elif true_position(body).distance_to(start) > CREEP:
				error = INF
		errors.append(error)
		await ticks(1)
	_results.append({"path": path, "errors": errors})
	return _results[-1]


## As `shoot`, with a predictor of its own. Both it and the ball are freed afterwards.
func shoot_once(ball: PhysicsBody3D, velocity: Vector3, duration := 2.0, others := []):
	var predictor := add_predictor(ball)
	predictor.duration = duration
	await ticks(1)
	var result := await shoot(predictor, velocity, others)
	predictor.free()
	ball.free()
	return result


## Checks that the whole path was called certain, and was within `tolerance`.
func check_exact(result: Dictionary, tolerance := TOLERANCE, message := "") -> void:
	check_eq(result.path.certain_ticks, result.errors.size(), message + " certain ticks")
	check_near(result.errors.max(), 0.0, tolerance, message + " error")


func worst_certain_error(result: Dictionary) -> float:
	return result.errors.slice(0, result.path.certain_ticks).max()


## Checks that of the shots so far, 99.5% were right while certain, and that at least
## `least_share` of their ticks were certain.
func report(title: String, least_share: float) -> void:
	var worst := _results.map(worst_certain_error)
	var wrong := worst.filter(func(error): return error > TOLERANCE).size()
	var share := 0.0
	var right := 0.0
	for result in _results:
		var off: int = result.errors.find_custom(func(error): return error > TOLERANCE)
		right += (1.0 if off < 0 else float(off) / result.errors.size()) / _results.size()
		if off >= 0 and off < result.path.certain_ticks:
			var ticks_of := [title, _results.find(result), off, result.path.certain_ticks]
			note("%s %d: right for %d ticks, certain for %d" % ticks_of)
		share += float(result.path.certain_ticks) / result.errors.size() / _results.size()
	worst.sort()
	var figures := [engine_name(), title, worst.size() - wrong, worst.size(), share * 100]
	figures += [right * 100, worst[-1] * 1000]
	note("%s, %s: %d of %d within 2 mm, %.1f%% certain, %.1f%% right; worst %.3f mm" % figures)
	check(wrong <= 0.005 * worst.size(), "%s: %d confident wrong lines" % [title, wrong])
	check(share >= least_share, "%s: only %.3f of the ticks were certain" % [title, share])
	_results.clear()

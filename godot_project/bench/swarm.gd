extends "res://bench/bench.gd"
## Swarm2D's frames: bullets and flocks against their peers, each motion, and how they scale.
##
## A headless engine never draws, so every frame here asks for the upload that drawing would.

const Scenery = preload("res://bench/swarm/scenery.gd")
const ScriptedSwarm = preload("res://bench/swarm/scripted_swarm.gd")

const PEER := "BlastBullets2D"

var _is_headless := DisplayServer.get_name() == "headless"
var _hits := 0


class Scene:
	var count: int
	## As ScriptedSwarm names it.
	var motion: String
	var field := FIELD
	var targets := Vector2i(10, 10)
	var collides := true

	func _init(members: int, motion_name := "straight") -> void:
		count = members
		motion = motion_name


func _process(_delta: float) -> void:
	if _is_headless:
		RenderingServer.frame_pre_draw.emit()


func bench_bullets() -> void:
	(await _time("%s bullets, 100 targets", Scene.new(10_000))).peer(PEER, 6.1).target(25)


func bench_homing() -> void:
	var title := "%s homing bullets, 100 targets"
	(await _time(title, Scene.new(10_000, "homing"))).peer(PEER, 7.25).target(25)


func bench_homing_large() -> void:
	var title := "%s homing bullets, 100 targets"
	(await _time(title, Scene.new(50_000, "homing"))).peer(PEER, 39).target(25)
	(await _time(title, Scene.new(200_000, "homing"))).budget(6)


func bench_flock() -> void:
	(await _time("%s in a flock", _flock(10_000))).peer("godot_boids", 24.1).target(20)


func bench_flock_scaling() -> void:
	for count: int in [10_000, 100_000]:
		await _time("%s in a flock", _flock(count))
		var crowd := _flock(count)
		crowd.field = Vector2.ZERO
		await _time("%s in a flock that starts on one point", crowd)
	# A flock is chaotic, so the twin can agree for only a few frames.
	for count: int in [10, 10_000]:
		var ours := await time_frames(_native.bind(_flock(count)), 4, 2)
		var twin := await time_frames(_scripted.bind(_flock(count)), 4, 2)
		row("%s in a flock, first frames" % with_commas(count), ours).twin(twin, 5.0)


func bench_scaling() -> void:
	for count: int in [10, 100, 1000, 10_000, 100_000, 1_000_000]:
		await _time("%s bullets, 100 targets", Scene.new(count), count <= 10_000)


func bench_many_targets() -> void:
	var scene := Scene.new(10_000)
	await _time("%s bullets, 100 targets", scene)
	scene.targets = Vector2i(40, 25)
	await _time("%s bullets, 1,000 targets on the same screen", scene)
	scene.field *= sqrt(10.0)
	await _time("%s bullets, 1,000 targets at the same density", scene)


func bench_moving_targets() -> void:
	var build := func(stage: Node2D) -> void:
		var scene := Scene.new(10_000)
		scene.targets = Vector2i.ZERO
		_native(stage, scene)
		for index in 100:
			var enemy := EnemyOrbital.new()
			enemy.hp = 1_000_000
			enemy.collision_mask = 0
			Scenery.place_target(stage, enemy, random_place())
		stage.get_child(0).damage = 0
	_row_with_hits("10,000 bullets, 100 orbiting enemies", await time_frames(build))


func bench_tile_map() -> void:
	for field: Vector2 in [FIELD, Vector2(8000, 8000)]:
		var scene := Scene.new(10_000)
		scene.targets = Vector2i.ZERO
		scene.field = field
		var build := func(stage: Node2D) -> void:
			Scenery.add_tile_map(stage, 500)
			_native(stage, scene)
		var title := "10,000 bullets over %d by %d px of a map of 500 by 500 tiles"
		_row_with_hits(title % [field.x, field.y], await time_frames(build))


func bench_motions() -> void:
	for motion: String in _motions():
		for count: int in [10, 10_000]:
			var scene := Scene.new(count, motion)
			scene.collides = false
			var has_twin := (
				motion in ["wave", "orbit", "accelerate", "chase", "homing", "arrive", "flee"]
			)
			await _time("%s members, " + motion, scene, has_twin)


func bench_emitters() -> void:
	var build := func(stage: Node2D) -> void:
		var scene := Scene.new(0)
		_native(stage, scene)
		var swarm: Swarm2D = stage.get_child(-1)
		swarm.lifetime = 0.4
		for index in 100:
			var emitter := SwarmEmitter2D.new()
			emitter.interval = 0.048
			emitter.spin = 2.0
			emitter.position = random_place()
			swarm.add_child(emitter)
	_row_with_hits("100 emitters that keep 10,000 bullets flying", await time_frames(build))


# @drawn
func bench_drawn() -> void:
	await _time("%s bullets, 100 targets, drawn", Scene.new(10_000))


func _time(title: String, scene: Scene, with_twin := false) -> Table.Row:
	var ours := await time_frames(_native.bind(scene))
	var added := _row_with_hits(title % with_commas(scene.count), ours)
	if with_twin:
		# Rounding can tip a missile either way as it passes through its target.
		var tolerance := 1.0 if scene.motion != "homing" else 200.0
		added.twin(await time_frames(_scripted.bind(scene)), tolerance)
	return added


func _flock(count: int) -> Scene:
	var scene := Scene.new(count, "flock")
	scene.field = Vector2.ONE * 30.0 * sqrt(count)
	scene.targets = Vector2i.ZERO
	scene.collides = false
	return scene


func _motions() -> Dictionary[String, Resource]:
	var accelerate := MotionAccelerate.new()
	accelerate.gravity = Vector2(0, 100)
	var path := MotionPath.new()
	path.curve = Curve2D.new()
	for index in 8:
		path.curve.add_point(
			Vector2(150 * index, 100 * (index % 2)), Vector2.LEFT * 50, Vector2.RIGHT * 50
		)
	var stack := MotionStack.new()
	stack.motions = [MotionChase.new(), MotionWave.new()]
	var sequence := MotionSequence.new()
	sequence.motions = [MotionChase.new(), MotionOrbit.new()]
	return {
		"wave": MotionWave.new(),
		"orbit": MotionOrbit.new(),
		"path": path,
		"accelerate": accelerate,
		"chase": MotionChase.new(),
		"homing": MotionHoming.new(),
		"arrive": MotionArrive.new(),
		"flee": MotionFlee.new(),
		"wander": MotionWander.new(),
		"avoid": MotionAvoid.new(),
		"flock": MotionFlock.new(),
		"stack of chase and wave": stack,
		"sequence of chase and orbit": sequence,
	}


func _row_with_hits(title: String, timing: Timing) -> Table.Row:
	var added := row(title, timing)
	return added.note("%d hits a frame" % (_hits / 150.0)) if _hits > 0 else added


func _count_hit(_id: int, _collider: Node2D, _position: Vector2, _normal: Vector2) -> void:
	_hits += 1


## The members and targets of a scene, which both versions start from.
func _lay_out(stage: Node2D, scene: Scene) -> ScriptedSwarm:
	var plan := ScriptedSwarm.new()
	plan.targets = Scenery.add_targets(stage, scene.field, scene.targets)
	for index in scene.count:
		plan.positions.append(random_place() / FIELD * scene.field)
		plan.velocities.append(Vector2.from_angle(rng.randf() * TAU) * 120.0)
		plan.aims.append(floori(index / 100.0) % maxi(1, plan.targets.size()))
	_hits = 0
	return plan


func _native(stage: Node2D, scene: Scene) -> Callable:
	var plan := _lay_out(stage, scene)
	var swarm := Swarm2D.new()
	swarm.on_hit = Swarm2D.HIT_PIERCE
	swarm.collision_mask = int(scene.collides)
	swarm.motion = _motions().get(scene.motion)
	swarm.hit.connect(_count_hit)
	var ids := swarm.spawn_many(plan.positions, plan.velocities)
	if swarm.motion and plan.targets:
		for first in range(0, scene.count, 100):
			swarm.set_members_target(ids.slice(first, first + 100), plan.targets[plan.aims[first]])
	if scene.motion == "avoid":
		for target in plan.targets:
			Scenery.place_target(stage, StaticBody2D.new(), target.position)
	plan.free()
	stage.add_child(swarm)
	return swarm.get_positions


func _scripted(stage: Node2D, scene: Scene) -> Callable:
	var swarm := _lay_out(stage, scene)
	swarm.collides = scene.collides
	swarm.motion = Callable(swarm, scene.motion)
	swarm.hit.connect(_count_hit)
	stage.add_child(swarm)
	return func() -> PackedVector2Array: return swarm.positions

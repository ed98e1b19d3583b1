extends "res://bench/bench.gd"
## Swarm2D's frames: bullets, flocks, each motion, and how they scale.
##
## A headless engine never draws, so every frame here asks for the upload that drawing would.

const Barrage = preload("res://bench/twins/barrage.gd")
const Motions = preload("res://bench/harness/motions.gd")
const Scenery = preload("res://bench/harness/scenery.gd")
const ScriptedSwarm = preload("res://bench/twins/swarm.gd")

const COUNTS: Array[int] = [10, 10_000, 1_000_000]
## A twin's count of hits may be off by this share. It misses grazes, and takes members as square
## against tiles.
const HIT_TOLERANCE := 0.03

var _is_headless := DisplayServer.get_name() == "headless"
var _hits := 0


class Scene:
	var count: int
	## As ScriptedSwarm names it.
	var motion: String
	var field := FIELD
	var targets := Vector2i(10, 10)
	var targets_orbit := false
	var has_tile_map := false
	var collides := true

	func _init(members: int, motion_name := "straight") -> void:
		count = members
		motion = motion_name


func _process(_delta: float) -> void:
	if _is_headless:
		RenderingServer.frame_pre_draw.emit()


func bench_bullets() -> void:
	await _time("%s bullets, 100 targets", Scene.new(10_000))


func bench_homing() -> void:
	var title := "%s homing bullets, 100 targets"
	await _time(title, Scene.new(10_000, "homing"))


func bench_homing_large() -> void:
	var title := "%s homing bullets, 100 targets"
	await _time(title, Scene.new(50_000, "homing"))
	await _time(title, Scene.new(200_000, "homing"))


func bench_flock() -> void:
	await _time("%s in a flock", _flock(10_000))


func bench_flock_scaling() -> void:
	for count: int in [10_000, 100_000]:
		await _time("%s in a flock", _flock(count))
		var crowd := _flock(count)
		crowd.field = Vector2.ZERO
		await _time("%s in a flock that starts on one point", crowd)
	# A flock is chaotic, so the twin can agree for only a few frames.
	for count in COUNTS:
		await _compare("%s in a flock, first frames", _flock(count), 4, 2)


func bench_scaling() -> void:
	for count: int in [10, 100, 1000, 10_000, 100_000, 1_000_000]:
		await _compare("%s bullets, 100 targets", Scene.new(count))


func bench_many_targets() -> void:
	var scenes: Array[Scene] = [Scene.new(10_000), Scene.new(10_000)]
	for scene in scenes:
		scene.targets = Vector2i(40, 25)
	scenes[0].field *= sqrt(10.0)
	await _load("1,000 targets at the same density", scenes[0])
	await _load("1,000 targets on one screen", scenes[1])


func bench_moving_targets() -> void:
	var scene := Scene.new(10_000)
	scene.targets_orbit = true
	await _compare("%s bullets, 100 orbiting enemies", scene)


func bench_tile_map() -> void:
	var fields := {"one screen": FIELD, "all": Vector2(8000, 8000)}
	for part: String in fields:
		var scene := Scene.new(10_000)
		scene.targets = Vector2i.ZERO
		scene.has_tile_map = true
		scene.field = fields[part]
		await _load("over %s of a map of 500 by 500 tiles" % part, scene)


func bench_motions() -> void:
	for motion in Motions.NAMES:
		for count in COUNTS:
			var scene := Scene.new(count, motion)
			scene.collides = false
			if motion == "avoid":
				scene.targets = Vector2i.ZERO
			await _compare("%s members, " + motion, scene)


func bench_emitters() -> void:
	var title := "100 emitters that keep 10,000 bullets flying"
	_note_hits(await compare_frames(title, _build_barrage, 1.0))


# @drawn
func bench_drawn() -> void:
	await _time("%s bullets, 100 targets, drawn", Scene.new(10_000))


func _time(title: String, scene: Scene) -> Row:
	var timing := await time_frames(_build.bind(true, scene))
	return _note_hits(row(title % with_commas(scene.count), timing))


func _compare(title: String, scene: Scene, frame_count := 120, warm_up := 30) -> Row:
	# A script takes seconds over one frame of a million.
	var length := Vector2i(frame_count, warm_up) if scene.count <= 10_000 else Vector2i(3, 1)
	var heading := title % with_commas(scene.count)
	return await compare_frames(heading, _build.bind(scene), _tolerance(scene), length.x, length.y)


## Times `scene` against its twin, and against as many members among the usual 100 targets.
func _load(title: String, scene: Scene) -> void:
	var twin := await time_frames(_build.bind(false, scene))
	var plain := _build.bind(true, Scene.new(scene.count))
	var timings := await time_by_turns([plain, _build.bind(true, scene)])
	var line := row("%s bullets, %s" % [with_commas(scene.count), title], timings[1])
	_note_hits(line.twin(twin, _tolerance(scene)).within(2, timings[0]))


func _tolerance(scene: Scene) -> float:
	# Rounding can tip a missile either way as it passes through its target.
	return {"homing": 200.0, "avoid": 0.01, "flock": 5.0}.get(scene.motion, 1.0)


func _flock(count: int) -> Scene:
	var scene := Scene.new(count, "flock")
	scene.field = Vector2.ONE * 30.0 * sqrt(count)
	scene.targets = Vector2i.ZERO
	scene.collides = false
	return scene


func _note_hits(line: Row) -> Row:
	return line.note("%d hits a frame" % (_hits / 150.0)) if _hits > 0 else line


func _count_hit(_id: int, _collider: Node2D, _position: Vector2, _normal: Vector2) -> void:
	_hits += 1


## The members and targets of a scene, which both versions start from.
func _lay_out(stage: Node2D, scene: Scene, plan := ScriptedSwarm.new()) -> ScriptedSwarm:
	plan.targets = Scenery.add_targets(stage, scene.field, scene.targets, scene.targets_orbit)
	plan.targets_move = scene.targets_orbit
	if scene.has_tile_map:
		plan.tiles = Scenery.add_tile_map(stage, 500)
	for index in scene.count:
		plan.positions.append(random_place() / FIELD * scene.field)
		if scene.motion == "avoid":
			plan.positions[-1] = Scenery.clear_of_posts(plan.positions[-1], scene.field)
		plan.velocities.append(Vector2.from_angle(rng.randf() * TAU) * 120.0)
		plan.aims.append(floori(index / 100.0) % maxi(1, plan.targets.size()))
	_hits = 0
	return plan


func _build(stage: Node2D, is_native: bool, scene: Scene) -> Callable:
	var swarm: Node2D = _native(stage, scene) if is_native else _scripted(stage, scene)
	if scene.motion != "avoid":
		return func() -> Array: return [swarm.get_positions(), log(1.0 + _hits) / HIT_TOLERANCE]
	Scenery.add_posts(stage, scene.field)
	var starts: PackedVector2Array = swarm.get_positions().duplicate()
	var velocities: PackedVector2Array = swarm.get_velocities().duplicate()
	return func() -> float: return Motions.share_turned(swarm.get_positions(), starts, velocities)


func _build_barrage(stage: Node2D, is_native: bool) -> Callable:
	var scene := Scene.new(0)
	var swarm: Variant = (
		_native(stage, scene) if is_native else _scripted(stage, scene, Barrage.new())
	)
	swarm.lifetime = 0.41
	for index in 100:
		if is_native:
			var emitter := SwarmEmitter2D.new()
			emitter.interval = Barrage.INTERVAL
			emitter.spin = Barrage.SPIN
			emitter.position = random_place()
			swarm.add_child(emitter)
		else:
			swarm.origins.append(random_place())
	# The two keep their members in different orders.
	return func() -> Array:
		var xs := Array(swarm.get_positions()).map(func(place: Vector2) -> float: return place.x)
		xs.sort()
		return [xs, log(1.0 + _hits) / HIT_TOLERANCE]


func _native(stage: Node2D, scene: Scene) -> Swarm2D:
	var plan := _lay_out(stage, scene)
	var swarm := Swarm2D.new()
	swarm.on_hit = Swarm2D.HIT_PIERCE
	swarm.damage = 0
	swarm.collision_mask = int(scene.collides)
	swarm.motion = Motions.make(scene.motion)
	swarm.hit.connect(_count_hit)
	var ids := swarm.spawn_many(plan.positions, plan.velocities)
	if swarm.motion and plan.targets:
		for first in range(0, scene.count, 100):
			swarm.set_members_target(ids.slice(first, first + 100), plan.targets[plan.aims[first]])
	plan.free()
	stage.add_child(swarm)
	return swarm


func _scripted(stage: Node2D, scene: Scene, swarm := ScriptedSwarm.new()) -> ScriptedSwarm:
	_lay_out(stage, scene, swarm)
	swarm.collides = scene.collides
	swarm.motion = Callable(swarm, scene.motion)
	swarm.hit.connect(_count_hit)
	stage.add_child(swarm)
	return swarm

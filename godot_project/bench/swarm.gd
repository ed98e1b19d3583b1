extends "res://bench/bench.gd"
## Swarm2D's frames: flocks, each motion, and what bullets can hit.
##
## A headless engine never draws, so every frame here asks for the upload that drawing would.

const Barrage = preload("res://bench/twins/barrage.gd")
const Motions = preload("res://bench/harness/motions.gd")
const Scenery = preload("res://bench/harness/scenery.gd")
const ScriptedSwarm = preload("res://bench/twins/swarm.gd")

## A twin's count of hits may be off by this share. It misses grazes, and takes members as square
## against tiles.
const HIT_TOLERANCE := 0.03

var _is_headless := DisplayServer.get_name() == "headless"
var _hits := 0
## The members that will neither get near their targets nor start with their backs to them. Rounding
## can tip those either way.
var _steady := []


class Scene:
	var count: int
	## As ScriptedSwarm names it.
	var motion: String
	var field := FIELD
	var targets := Vector2i(10, 10)
	var targets_orbit := false
	var has_tile_map := false
	var collides := true
	## How long it runs for, warm-up included.
	var seconds := 2.5

	func _init(members: int, motion_name := "straight") -> void:
		count = members
		motion = motion_name


func _process(_delta: float) -> void:
	if _is_headless:
		RenderingServer.frame_pre_draw.emit()


func bench_bullets() -> void:
	await _compare("%s bullets, 100 targets, beside a script", Scene.new(10_000))


func bench_flock() -> void:
	await _time("%s in a flock", _flock(10_000))
	await _time("%s in a flock", _flock(100_000))
	# A flock is chaotic, so the twin can agree for only a few frames.
	await _compare("%s in a flock, first frames", _flock(10_000), 4, 2)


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
		var scene := Scene.new(10_000, motion)
		scene.collides = false
		if motion == "avoid":
			scene.targets = Vector2i.ZERO
		await _compare("%s members, " + motion, scene, 30, 10)


func bench_emitters() -> void:
	var title := "100 emitters that keep 10,000 bullets flying"
	_note_hits(await compare_frames(title, _build_barrage, 1.0))


func bench_million_homing() -> void:
	# A script takes seconds over one frame of a million.
	var scene := Scene.new(1_000_000, "homing")
	scene.collides = false
	await _compare("%s members, homing", scene, 3, 1)


func bench_battle() -> void:
	var timing := await time_frames(_build_battle, 120, 120)
	var title := "A battle: 100 moving guns, 100 moving targets, shots removed as they hit"
	var figures := [with_commas(timing.result), _hits / 240.0]
	row(title, timing).note("%s in flight, 200 fired and %d hits a frame" % figures)


func bench_tile_edits() -> void:
	var whole_map := Vector2(16_000, 16_000)
	var builds: Dictionary[String, Callable] = {
		"no swarm": _build_mine.bind(0, FIELD),
		"1,000 bullets on one screen": _build_mine.bind(1000, FIELD),
		"100 bullets over all of it": _build_mine.bind(100, whole_map),
		"1,000 bullets over all of it": _build_mine.bind(1000, whole_map),
	}
	for load_name in builds:
		var timing := await time_frames(builds[load_name], 60, 5)
		row("A tile edit a frame on a map of 1,000 by 1,000, " + load_name, timing)


func bench_many_swarms() -> void:
	for count: int in [1, 100]:
		var title := (
			"10,000 bullets in %s, 1,000 targets" % ("1 swarm" if count == 1 else "100 swarms")
		)
		row(title, await time_frames(_build_swarms.bind(count)))
		row("The same, entering the tree and a frame", await time_once(_build_start.bind(count)))


func _time(title: String, scene: Scene) -> Row:
	var timing := await time_frames(_build.bind(true, scene))
	return _note_hits(row(title % with_commas(scene.count), timing))


func _compare(title: String, scene: Scene, frame_count := 120, warm_up := 30) -> Row:
	scene.seconds = (frame_count + warm_up) / 60.0
	var heading := title % with_commas(scene.count)
	return await compare_frames(
		heading, _build.bind(scene), _tolerance(scene), frame_count, warm_up
	)


## Times `scene` against its twin, and against as many members among the usual 100 targets.
func _load(title: String, scene: Scene) -> void:
	var twin := await time_frames(_build.bind(false, scene))
	var plain := _build.bind(true, Scene.new(scene.count))
	var timings := await time_by_turns([plain, _build.bind(true, scene)])
	var line := row("%s bullets, %s" % [with_commas(scene.count), title], timings[1])
	_note_hits(line.twin(twin, _tolerance(scene)).within(2, timings[0]))


func _tolerance(scene: Scene) -> float:
	# In a few frames, no motion takes a member as far as a pixel from a straight line.
	var ordinary := 1.0 if scene.seconds > 0.2 else 0.02
	return {"avoid": 0.01, "flock": 5.0}.get(scene.motion, ordinary)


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
	_steady = (
		range(scene.count).filter(_is_steady.bind(plan, scene)) if scene.motion == "homing" else []
	)
	return plan


func _is_steady(index: int, plan: ScriptedSwarm, scene: Scene) -> bool:
	var way := plan.targets[plan.aims[index]].position - plan.positions[index]
	var is_far := way.length() > 120.0 * scene.seconds + 100.0
	return is_far and absf(plan.velocities[index].angle_to(way)) < PI - 0.01


func _build(stage: Node2D, is_native: bool, scene: Scene) -> Callable:
	var swarm: Node2D = _native(stage, scene) if is_native else _scripted(stage, scene)
	if scene.motion == "homing":
		return func() -> Array:
			var places: PackedVector2Array = swarm.get_positions()
			var steady := _steady.map(func(index: int) -> Vector2: return places[index])
			return [steady, log(1.0 + _hits) / HIT_TOLERANCE]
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


func _build_battle(stage: Node2D) -> Callable:
	var scene := Scene.new(0)
	scene.targets_orbit = true
	var swarm := _native(stage, scene)
	swarm.on_hit = Swarm2D.HIT_REMOVE
	swarm.bounds = Rect2(Vector2.ZERO, FIELD)
	for index in 100:
		var gun := SwarmEmitter2D.new()
		gun.swarm = swarm
		gun.interval = 0.1
		gun.speed = 400.0
		gun.spin = 1.0
		gun.position = random_place()
		var mover := Mover2D.new()
		mover.motion = Motions.make("orbit")
		gun.add_child(mover)
		stage.add_child(gun)
	return swarm.get_count


func _build_mine(stage: Node2D, bullets: int, field: Vector2) -> void:
	var tiles := Scenery.add_tile_map(stage, 1000)
	if bullets > 0:
		var scene := Scene.new(bullets)
		scene.targets = Vector2i.ZERO
		scene.field = field
		_native(stage, scene)
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var clock := Timer.new()
	clock.wait_time = 0.001
	clock.autostart = true
	clock.timeout.connect(
		func() -> void:
			tiles.set_cell(Vector2i(dice.randi() % 1000, dice.randi() % 1000), 0, Vector2i.ZERO)
	)
	stage.add_child(clock)


func _build_swarms(stage: Node2D, count: int) -> void:
	for index in count:
		var scene := Scene.new(floori(10_000.0 / count))
		scene.targets = Vector2i(40, 25) if index == 0 else Vector2i.ZERO
		scene.field *= sqrt(10.0)
		_native(stage, scene)


func _build_start(stage: Node2D, count: int) -> Callable:
	_build_swarms(stage, count)
	var swarms := stage.find_children("", "Swarm2D", false, false)
	swarms.map(stage.remove_child)
	return func() -> void:
		swarms.map(stage.add_child)
		await frames(1)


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

extends "res://bench/bench.gd"
## Swarm2D under the motions and looks that games use, against its own plainer frames.
##
## A headless engine never draws, so every frame here asks for the upload that drawing would.

const Motions = preload("res://bench/harness/motions.gd")
const Scenery = preload("res://bench/harness/scenery.gd")

const SPEED := 120.0
const BULLETS_TO_A_TARGET := 100

var _is_headless := DisplayServer.get_name() == "headless"
var _hits := 0


class Workload:
	var count: int
	var motion: Resource
	var targets := Vector2i(10, 10)
	var targets_orbit := false
	var has_looks := false
	var multithreaded := false
	## More of the swarm's properties.
	var settings := {}

	func _init(members: int, its_motion: Resource) -> void:
		count = members
		motion = its_motion


func _process(_delta: float) -> void:
	if _is_headless:
		RenderingServer.frame_pre_draw.emit()


func bench_each_motion() -> void:
	for title in Motions.NAMES:
		if title in ["straight", "avoid"]:
			continue
		var loads: Array[Workload] = [
			Workload.new(50_000, null), Workload.new(50_000, Motions.make(title))
		]
		for scene in loads:
			scene.targets = Vector2i(6, 5)
			scene.targets_orbit = true
		var timings := await _time(loads)
		var line := row("50,000 bullets, 30 moving targets, one thread: " + title, timings[1])
		line.within(3, timings[0]).note("%d hits a frame" % (_hits / 150.0))


func bench_sequence_with_looks() -> void:
	var timings := await _time([_homing(), _sequence_with_looks()])
	var title := "200,000 under a three-step sequence, with colours and a sheet, one thread"
	row(title, timings[1]).within(2.5, timings[0]).note("against as many homing bullets")


func bench_two_cores() -> void:
	var makers: Dictionary[String, Callable] = {
		"flying straight": func() -> Workload: return Workload.new(200_000, null),
		"homing": _homing,
		"under a three-step sequence, with colours and a sheet": _sequence_with_looks,
	}
	for title in makers:
		var loads: Array[Workload] = [makers[title].call(), makers[title].call()]
		loads[1].multithreaded = true
		var timings := await _time(loads)
		for timing in timings:
			timing.use_wall_time()
		var heading := "200,000 %s, on %d cores, by wall time" % [title, OS.get_processor_count()]
		row(heading, timings[1]).peer("One thread", timings[0]).within(1 / 1.6, timings[0])


func bench_features() -> void:
	var growth := Curve.new()
	growth.add_point(Vector2(0, 0.5))
	growth.add_point(Vector2(1, 1))
	var features: Dictionary[String, Dictionary] = {
		"capsules 32 px long": {length = 32},
		"graze": {graze_radius = 8},
		"local coordinates": {local_coords = true},
		"colour and scale over life, and spin":
		{color_over_life = Gradient.new(), scale_over_life = growth, spin = 3, lifetime = 10},
	}
	for title in features:
		var loads: Array[Workload] = [Workload.new(10_000, null), Workload.new(10_000, null)]
		loads[1].settings = features[title]
		var timings := await _time(loads)
		var ratio := timings[1].seconds / timings[0].seconds
		row("10,000 bullets, 100 targets: " + title, timings[1]).note("%.1f× plain ones" % ratio)


func _time(loads: Array[Workload]) -> Array[Timing]:
	var builds: Array[Callable] = []
	for scene in loads:
		builds.append(_build.bind(scene))
	return await time_by_turns(builds)


func _homing() -> Workload:
	var homing := MotionHoming.new()
	homing.turn_rate = 3.0
	return Workload.new(200_000, homing)


## Its hand-overs come within the frames that are timed.
func _sequence_with_looks() -> Workload:
	var sequence := MotionSequence.new()
	sequence.motions = [Motions.make("wave"), Motions.make("homing"), Motions.make("accelerate")]
	sequence.motions[0].duration = 1.0
	sequence.motions[1].duration = 0.75
	var scene := Workload.new(200_000, sequence)
	scene.has_looks = true
	return scene


func _build(stage: Node2D, scene: Workload) -> Callable:
	var targets := Scenery.add_targets(stage, FIELD, scene.targets, scene.targets_orbit)
	var swarm := Swarm2D.new()
	swarm.on_hit = Swarm2D.HIT_PIERCE
	swarm.damage = 0
	swarm.motion = scene.motion
	swarm.multithreaded = scene.multithreaded
	for property: StringName in scene.settings:
		swarm.set(property, scene.settings[property])
	swarm.hit.connect(_count_hit)
	stage.add_child(swarm)
	var positions := PackedVector2Array()
	var velocities := PackedVector2Array()
	var colors := PackedColorArray()
	for index in scene.count:
		positions.append(random_place())
		velocities.append(Vector2.from_angle(rng.randf() * TAU) * SPEED)
		if scene.has_looks:
			colors.append(Color.from_hsv(index * 0.001, 1.0, 1.0))
	var ids := swarm.spawn_many(positions, velocities, colors)
	if scene.has_looks:
		var sheet := Image.create(64, 8, false, Image.FORMAT_RGBA8)
		swarm.texture = ImageTexture.create_from_image(sheet)
		swarm.hframes = 8
		swarm.frame_rate = 12.0
	for first in range(0, scene.count if scene.motion else 0, BULLETS_TO_A_TARGET):
		var target := targets[floori(float(first) / BULLETS_TO_A_TARGET) % targets.size()]
		swarm.set_members_target(ids.slice(first, first + BULLETS_TO_A_TARGET), target)
	_hits = 0
	return func() -> Array: return [swarm.get_positions(), _hits]


func _count_hit(_id: int, _collider: Node2D, _position: Vector2, _normal: Vector2) -> void:
	_hits += 1

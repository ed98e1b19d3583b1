extends "res://bench/bench.gd"
## Swarm2D's piercing bullets among 100 still targets, beside BlastBullets2D when it is loaded.
##
## A headless engine never draws, so every frame here asks for the upload that drawing would.

const BlastBullets = preload("res://bench/peers/blast_bullets.gd")
const Scenery = preload("res://bench/harness/scenery.gd")

const RADIUS := 4.0
const SPEED := 120.0
const TURN_RATE := 3.0
const BULLETS_TO_A_TARGET := BlastBullets.VOLLEY
## The share by which the counts of hits may differ. The peer's bullets are square, and not swept.
const HIT_TOLERANCE := 0.05
## How far apart, in pixels, the two addons' mean bullets may end.
const PLACE_TOLERANCE := 2.0

var _is_headless := DisplayServer.get_name() == "headless"
var _hits := 0
var _positions := PackedVector2Array()
var _velocities := PackedVector2Array()


func _process(_delta: float) -> void:
	if _is_headless:
		RenderingServer.frame_pre_draw.emit()


func bench_straight() -> void:
	await _compare("10,000 bullets, 100 targets", _sides(10_000, false))


func bench_homing() -> void:
	await _compare("10,000 homing bullets, 100 targets", _sides(10_000, true))
	await _compare("50,000 homing bullets, 100 targets", _sides(50_000, true))


func bench_most() -> void:
	var homing := await time_by_turns(_sides(200_000, true))
	for timing in homing:
		timing.use_wall_time()
	_add_row("200,000 homing bullets, 100 targets, by wall time", homing, 1.0)
	var straight := await time_frames(_build_swarm.bind(1_000_000, false), 30, 10)
	row("1,000,000 bullets, 100 targets", straight)


func bench_spawn() -> void:
	var builds: Array[Callable] = [_build_swarm_spawn]
	if BlastBullets.is_loaded():
		builds.append(_build_peer_spawn)
	_add_row("Spawning 10,000 bullets at once", await time_once_by_turns(builds), 0.01)


# @drawn
# @setting display/window/size/viewport_width=1920
# @setting display/window/size/viewport_height=1080
func bench_drawn() -> void:
	var empty := await time_frames(func(_stage: Node2D) -> void: pass)
	row("An empty scene, drawn", empty).note(RenderingServer.get_video_adapter_name())
	await _compare("10,000 bullets, 100 targets, drawn", _sides(10_000, false))
	if has_gpu():
		var most := await time_frames(_build_swarm.bind(200_000, true), 30, 10)
		row("200,000 homing bullets, 100 targets, drawn", most)


func _sides(count: int, homes: bool) -> Array[Callable]:
	var builds: Array[Callable] = [_build_swarm.bind(count, homes)]
	if BlastBullets.is_loaded():
		builds.append(_build_peer.bind(count, homes))
	return builds


func _compare(title: String, builds: Array[Callable]) -> void:
	_add_row(title, await time_by_turns(builds), 1.0)


func _add_row(title: String, timings: Array[Timing], tolerance: float) -> void:
	var line := row(title, timings[0])
	if timings.size() > 1:
		line.peer(BlastBullets.TITLE, timings[1], tolerance)


func _build_swarm(stage: Node2D, count: int, homes: bool) -> Callable:
	var targets := _lay_out(stage, count)
	var swarm := _add_swarm(stage)
	var ids := swarm.spawn_many(_positions, _velocities)
	if homes:
		swarm.motion = MotionHoming.new()
		swarm.motion.turn_rate = TURN_RATE
		for first in range(0, count, BULLETS_TO_A_TARGET):
			var target := targets[floori(float(first) / BULLETS_TO_A_TARGET) % targets.size()]
			swarm.set_members_target(ids.slice(first, first + BULLETS_TO_A_TARGET), target)
	return _outcome.bind(swarm)


func _build_peer(stage: Node2D, count: int, homes: bool) -> Callable:
	var targets := _lay_out(stage, count)
	var peer := _add_peer(stage)
	peer.spawn()
	if homes:
		peer.home(targets, TURN_RATE)
	return _outcome.bind(peer)


func _build_swarm_spawn(stage: Node2D) -> Callable:
	_lay_out(stage, 10_000)
	var swarm := _add_swarm(stage)
	return func() -> Callable:
		swarm.spawn_many(_positions, _velocities)
		return swarm.get_positions


func _build_peer_spawn(stage: Node2D) -> Callable:
	_lay_out(stage, 10_000)
	var peer := _add_peer(stage)
	return func() -> Callable:
		peer.spawn()
		return peer.get_positions


func _lay_out(stage: Node2D, count: int) -> Array[Area2D]:
	_hits = 0
	_positions.clear()
	_velocities.clear()
	for index in count:
		_positions.append(random_place())
		_velocities.append(Vector2.from_angle(rng.randf() * TAU) * SPEED)
	var targets := Scenery.add_targets(stage, FIELD, Vector2i(10, 10), false)
	for target in targets:
		target.collision_mask = 0
	return targets


func _add_swarm(stage: Node2D) -> Swarm2D:
	var swarm := Swarm2D.new()
	swarm.radius = RADIUS
	swarm.on_hit = Swarm2D.HIT_PIERCE
	swarm.damage = 0
	swarm.collision_mask = 1
	swarm.hit.connect(_count_hit)
	stage.add_child(swarm)
	return swarm


func _add_peer(stage: Node2D) -> BlastBullets:
	var peer := BlastBullets.new(_count_peer_hit)
	stage.add_child(peer)
	peer.prepare(_positions, _velocities, 2.0 * RADIUS)
	return peer


## The hits, and how far the mean bullet is from its start, each in units of its tolerance.
func _outcome(bullets: Variant) -> Array[float]:
	var ends: PackedVector2Array = bullets.get_positions()
	var travel := 0.0
	for index in _positions.size():
		travel += ends[index].distance_to(_positions[index])
	return [log(1.0 + _hits) / HIT_TOLERANCE, travel / _positions.size() / PLACE_TOLERANCE]


func _count_hit(_id: int, _collider: Node2D, _position: Vector2, _normal: Vector2) -> void:
	_hits += 1


func _count_peer_hit(
	_area: Object, _volley: Object, _index: int, _data: Resource, _place: Transform2D
) -> void:
	_hits += 1

extends "res://tests/crossing/stage.gd"
## Ancestors carry a thing like any child. Velocities and offsets stay global in direction and size,
## but an enemy's own flight and a formation's shape are in the parent's space. A flip mirrors a
## path, which tests/mover/changes.gd checks.

const POSES := {
	turned = Transform2D(Vector2(0.6, 0.8), Vector2(-0.8, 0.6), Vector2(50, 90)),
	flipped = Transform2D(Vector2.LEFT, Vector2.DOWN, Vector2(-30, 10)),
	scaled = Transform2D(Vector2(3, 0), Vector2(0, 3), Vector2.ZERO),
	stretched = Transform2D(Vector2(0, 2), Vector2(-0.5, 0), Vector2(10, 10)),
}
## What a Node2D stores for a scale of zero.
const NO_SCALE := 0.00001
const MOVES := ["walking", "turning", "flipping", "resized"]

## The pose that each rig's holder is to take in the next tick.
var _due := {}


func test_a_still_ancestor_changes_no_path():
	var conditions := {}
	for pose in POSES:
		conditions[pose] = {before = _pose.bind(POSES[pose]), but = "dying"}
	conditions.flipped.but += " mirrored"
	# A body that turns in a stretched space is skewed, which changes its outline and its turning.
	conditions.stretched.merge({but = "dying solid", compare = ["places", "signals"]}, true)
	await cross(conditions)


func test_a_moving_ancestor_carries_the_thing():
	var conditions := {}
	for move in MOVES:
		conditions[move] = {
			each = _move.bind(move),
			twin = {each = _carry_by_hand.bind(move)},
			only = "offset steered",
			# The engine takes back a rigid body's step when its parent moves between ticks.
			but = "swarm boat rigid",
			compare = ["places", "signals"],
			within = 0.1,
		}
		conditions[move + ", in its space"] = {
			each = _move.bind(move), only = "local", compare = ["places"]
		}
		conditions[move + ", in world space"] = {
			each = _move.bind(move), only = "swarm", but = "gun"
		}
	conditions.flipping.but += " mirrored"
	await cross(conditions)


## Heroes move in the physics tick. Once this one is back as he was, so is what bobs or circles on
## him, and what was flying has not been flung away.
func test_an_ancestor_may_move_in_ticks_and_grow_from_nothing():
	var stays := func(one): return not one.has("motion") or one.motion.velocity == Vector2.ZERO
	var still := tagged("offset local", "boat").filter(stays)
	var chosen := tagged("", "aimed placed solid swarm")
	var expected := await play(chosen, {})
	for move in ["turning", "flipping", "growing", "vanishing"]:
		var each := func(rig):
			_due[rig] = _pose_at(move, rig.frame) if rig.frame < 24 else Transform2D()
		var before := func(rig): rig.holder.transform = _pose_at(move, 0)
		var got := await play(chosen, {before = before, each = each})
		var faults := {}
		for one in chosen:
			var last := {compare = ["places"], within = 0.1 if one in still else 500.0}
			faults[one.name] = difference(
				got[one.name].slice(-1), expected[one.name].slice(-1), last
			)
		report(move, faults)


func _physics_process(_delta):
	for rig in _due:
		if rig.holder.transform != _due[rig]:
			rig.holder.transform = _due[rig]
	_due.clear()


func _pose(rig: Rig, pose: Transform2D) -> void:
	rig.holder.transform = pose
	if not rig.has("local"):
		rig.thing.transform = pose.affine_inverse() * rig.thing.transform


func _pose_at(move: String, frame: int) -> Transform2D:
	match move:
		"walking":
			return Transform2D(0, Vector2(-2, 1) * frame)
		"turning":
			return Transform2D(0.03 * frame, Vector2.ZERO)
		"flipping":
			return Transform2D.FLIP_X if frame % 14 >= 7 else Transform2D.IDENTITY
		"growing":
			return Transform2D().scaled(Vector2.ONE * clampf((frame - 4) / 20.0, NO_SCALE, 1))
		"vanishing":
			return Transform2D().scaled(Vector2.ONE * (NO_SCALE if frame in range(10, 15) else 1.0))
	return Transform2D().scaled(Vector2.ONE * [1, 1.8, 0.5, 1.2][frame / 12])


func _move(rig: Rig, move: String) -> void:
	rig.holder.transform = _pose_at(move, rig.frame)


## Shifts the thing as far as the ancestor would carry its place without offsets.
func _carry_by_hand(rig: Rig, move: String) -> void:
	if rig.frame == 0:
		return
	var place: Vector2 = rig.trace[-1].places[0]
	var is_over := rig.trace.any(func(seen): return "finished" in seen.signals)
	if rig.has("offset") and not is_over:
		var flown: Vector2 = rig.subject.motion.velocity * rig.frame / fps
		place -= undisturbed(rig, rig.frame) - Rig.START - flown
	var carry := _pose_at(move, rig.frame) * _pose_at(move, rig.frame - 1).affine_inverse()
	rig.thing.position += carry * place - place

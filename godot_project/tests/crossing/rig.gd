extends RefCounted
## One subject in a level of its own, with every physics layer left at 1, and what it did there.
##
## The tree is level > holder > thing. The player walks, but stands still in the middle of the run:
## nothing can know a target's velocity in the first tick after a disturbance.

const Parts = preload("res://tests/parts.gd")
const Reflection = preload("res://tests/reflection.gd")
const Subjects = preload("res://tests/crossing/subjects.gd")
const START := Vector2(40, -30)

var subject: Dictionary
var level := Node2D.new()
var holder := Parts.marker(level)
var player := Subjects.body("Area2D")
var player_home := Vector2(330, -60)
var thing: Node2D
var mover: Mover2D
## The frames that the subject has run for. A hold does not count.
var frame := 0
## For each frame, {places, facings, velocities, signals}.
var trace := []
## How far a condition has moved the thing. Samples leave this out.
var shift := Vector2.ZERO
## For a condition's own use.
var kept

var _signals := []


func _init(of: Dictionary) -> void:
	subject = of
	level.add_child(player)
	place_player()
	if has("solid"):
		Parts.wall(level, Rect2(150, -80, 20, 110))
		Parts.wall(level, Rect2(-1000, 120, 2000, 40))
	thing = subject.build.call(self)
	thing.position = START


## Whether the subject has any of these tags.
func has(tags: String) -> bool:
	return Array(tags.split(" ")).any(func(tag): return tag in subject.tags)


## The addon's nodes in the thing.
func nodes() -> Array:
	var all: Array = [thing] + thing.find_children("*", "", true, false)
	return all.filter(func(node): return node.get_class() in Reflection.all_classes())


func start() -> void:
	for node in nodes():
		if node is Mover2D:
			mover = node
		for info in Reflection.signals(node.get_class()):
			var record: Callable = _record.bind(info.name)
			node.connect(info.name, record.unbind(info.args.size()) if info.args else record)
	holder.add_child(thing)


func place_player() -> void:
	player.position = player_home + Vector2(0, mini(frame, 12) + maxi(frame - 34, 0))


func act() -> void:
	if subject.has("act"):
		subject.act.call(self)


## What can be seen now, in the space that the subject's path is promised in.
func sample() -> Dictionary:
	var seen := {places = [], facings = [], velocities = [], signals = _signals}
	_signals = []
	var space := (holder if has("local") else level).global_transform
	var inverse := space.affine_inverse() if space.determinant() else Transform2D()
	if thing is Swarm2D:
		var ids: PackedInt64Array = thing.get_ids()
		ids.sort()
		for id in ids:
			seen.places.append(inverse * thing.get_member_position(id))
			seen.velocities.append(thing.get_member_velocity(id))
		return seen
	for node in thing.get_children() if thing is Formation2D else [thing]:
		if node is Mover2D:
			continue
		var pose := inverse * _pose_of(node)
		seen.places.append(pose.origin - shift)
		seen.facings.append(pose.x.normalized())
		if node is EnemyWave or node is EnemyOrbital or node is SteeredBoat:
			seen.velocities.append(inverse.basis_xform(node.velocity))
	if mover:
		seen.velocities.append(mover.real_velocity)
	return seen


## The nodes of these bodies show a move only in the next tick.
func _pose_of(node: Node2D) -> Transform2D:
	if node is AnimatableBody2D or node is RigidBody2D and not node.freeze:
		return PhysicsServer2D.body_get_state(node.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM)
	return node.global_transform


func _record(signal_name: String) -> void:
	_signals.append(signal_name)

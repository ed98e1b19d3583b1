extends "res://tests/crossing/stage.gd"
## What stops the engine's own bodies stops a member, and turns an avoider aside; nothing else does.
##
## Each kind of collider is changed in each way, before the swarm starts and while it runs. Members
## are then fired through it from all sides, and a CharacterBody2D is moved along the same lines.

const SwarmStage = preload("res://tests/swarm/stage.gd")
const RADIUS := 4.0
const REACH := 150.0
const SHOTS := 6
const ONE_WAY := ["body shape one-way", "body shape one-way, upside down", "tiles one-way"]
## Where the engine is no oracle. Its physics does not follow these changes of a kinematic body, and
## feeling for an outline can't tell which side of it is met.
const NO_ORACLE := {
	box = ["scaled", "parent moved", "parent flipped"],
	capsule = ["scaled"],
	outline = ONE_WAY,
}

var _kinds := {
	circle = _shaped.bind("StaticBody2D", "CircleShape2D", {radius = 30}),
	box = _shaped.bind("AnimatableBody2D", "RectangleShape2D", {size = Vector2(70, 30)}),
	capsule = _shaped.bind("CharacterBody2D", "CapsuleShape2D", {radius = 15, height = 70}),
	segment =
	_shaped.bind("StaticBody2D", "SegmentShape2D", {a = Vector2(-40, 5), b = Vector2(40, 0)}),
	rigid = _shaped.bind("RigidBody2D", "CircleShape2D", {radius = 25}),
	boundary = _shaped.bind("StaticBody2D", "WorldBoundaryShape2D", {distance = -10}),
	solids = _polygon.bind(CollisionPolygon2D.BUILD_SOLIDS),
	outline = _polygon.bind(CollisionPolygon2D.BUILD_SEGMENTS),
	tiles = _tiles,
}
## Each takes the collider. One for a body or for tiles alone says so in its first word.
var _changes := {
	"as made": func(_it): pass,
	"moved": func(it): it.position += Vector2(15, -20),
	"turned": func(it): it.rotation = 0.8,
	"flipped": func(it): it.scale.y = -1,
	"scaled": func(it): it.scale *= 1.5,
	"hidden": func(it): it.hide(),
	"disabled": func(it): it.process_mode = PROCESS_MODE_DISABLED,
	"parent disabled": func(it): it.get_parent().process_mode = PROCESS_MODE_DISABLED,
	"parent moved": func(it): it.get_parent().transform = Transform2D(1, Vector2(10, 20)),
	"parent flipped": func(it): it.get_parent().scale.x = -1,
	"top level": _leave_the_parent,
	"freed": func(it): it.free(),
	"pooled and back": _pool,
	"duplicated": func(it): it.add_sibling(_moved(it.duplicate(), Vector2(0, -50))),
	"in another world": func(it): it.reparent(new_world(it.get_parent())),
	"in a canvas layer": _put_in_a_canvas_layer,
	"body on another layer": func(it): it.collision_layer = 2,
	"body with no mask": func(it): it.collision_mask = 0,
	"body disabled but static": _disable.bind(CollisionObject2D.DISABLE_MODE_MAKE_STATIC),
	"body disabled but active": _disable.bind(CollisionObject2D.DISABLE_MODE_KEEP_ACTIVE),
	"body shape disabled": func(it): it.get_child(0).disabled = true,
	"body shape moved": func(it): it.get_child(0).transform = Transform2D(0.5, Vector2(20, 10)),
	"body shape freed": func(it): it.get_child(0).free(),
	"body shape added": func(it): it.add_child(_moved(Parts.circle(20), Vector2(0, -50))),
	"body shape nested": func(it): it.get_child(0).reparent(Parts.marker(it)),
	"body shape by an owner": _add_by_owner,
	"body shape one-way": func(it): it.get_child(0).one_way_collision = true,
	"body shape one-way, upside down": _one_way_upside_down,
	"tiles off": func(it): it.enabled = false,
	"tiles without collision": func(it): it.collision_enabled = false,
	"tiles kinematic": func(it): it.use_kinematic_bodies = true,
	"tiles cleared": func(it): it.clear(),
	"tiles erased": func(it): it.erase_cell(Vector2i(-1, -1)),
	"tiles added": func(it): it.set_cell(Vector2i(0, -3), 0, Vector2i.ZERO),
	"tiles on another layer": func(it): it.tile_set.set_physics_layer_collision_layer(0, 2),
	"tiles in small quadrants": func(it): it.physics_quadrant_size = 1,
	"tiles reshaped": func(it): _tile(it).set_collision_polygon_points(0, 0, _corners(4)),
	"tiles one-way": func(it): _tile(it).set_collision_polygon_one_way(0, 0, true),
}


func test_members_stop_where_a_body_does():
	await _cross_colliders()


# @setting physics/2d/run_on_separate_thread=true
func test_they_do_with_threaded_physics():
	await _cross_colliders()


func _cross_colliders() -> void:
	_random.seed = Subjects.SEED
	for change: String in _changes:
		for is_late in [false, true]:
			var ranges := []
			for kind in _kinds:
				var is_left: bool = change in NO_ORACLE.get(kind, [])
				if not (is_left or change.begins_with("body" if kind == "tiles" else "tiles")):
					ranges.append(_new_range(kind))
			await ticks(3 * int(is_late))
			for one in ranges:
				_changes[change].call(one.collider)
			await ticks(3)
			ranges.map(_fire.bind(change))
			await ticks(8)
			var faults := {}
			for one in ranges:
				faults[one.kind] = _judge(one, change)
				one.world.free()
				one.clear()
			report(change + (", later" if is_late else ""), faults)


func _new_range(kind: String) -> Dictionary:
	var one := {kind = kind, world = new_world(self), shots = [], hits = {}}
	one.collider = _kinds[kind].call()
	Parts.marker(one.world).add_child(one.collider)
	one.swarm = Parts.make("Swarm2D", {radius = RADIUS})
	one.swarm.hit.connect(func(id, _it, at, normal): one.hits[id] = [at + normal * RADIUS, normal])
	one.probe = Parts.make("CharacterBody2D", {collision_layer = 0})
	one.probe.add_child(Parts.circle(RADIUS))
	one.world.add_child(one.swarm)
	one.world.add_child(one.probe)
	var avoid := Parts.make("MotionAvoid", {radius = RADIUS, look_ahead = 2 * REACH})
	one.avoiders = Parts.make("Swarm2D", {motion = avoid, collision_mask = 0})
	one.world.add_child(one.avoiders)
	# A swarm with no members looks at nothing.
	for swarm in [one.swarm, one.avoiders]:
		swarm.spawn(Vector2(0, -400), Vector2.ZERO)
	return one


func _fire(one: Dictionary, change: String) -> void:
	# A body can slip through a one-way shape that it meets within its own radius of a corner.
	var leeway := RADIUS if change in ONE_WAY else 0.5
	for index in SHOTS:
		var way := Vector2.from_angle(TAU * (index + _random.randf_range(0.1, 0.9)) / SHOTS)
		var from := -way * REACH + way.orthogonal() * _random.randf_range(-35, 35)
		var stops := [-leeway, 0.0, leeway].map(
			func(aside): return _stop(one, from + way.orthogonal() * aside, way)
		)
		# A graze could go either way, and a body that starts inside is pushed out.
		var is_clear: bool = stops.max() - stops.min() < 2 + 2 * leeway or stops.min() == INF
		if is_clear and stops.min() > 0:
			var id: int = one.swarm.spawn(from, way * REACH * 20)
			one.shots.append({id = id, from = from, stop = stops[1]})
	var blocked: Array = one.shots.filter(func(shot): return shot.stop < INF)
	if one.shots:
		_send_avoiders(one, (blocked + one.shots)[0])


func _send_avoiders(one: Dictionary, shot: Dictionary) -> void:
	var velocity: Vector2 = one.swarm.get_member_velocity(shot.id) / 30
	var member: int = one.avoiders.spawn(shot.from, velocity)
	var mover := Parts.make("Mover2D", {motion = one.avoiders.motion, velocity = velocity})
	Parts.marker(one.world, shot.from).add_child(mover)
	one.judge_avoiders = func():
		var ends := {mover = mover.velocity, member = one.avoiders.get_member_velocity(member)}
		for who in ends:
			if (ends[who].distance_to(velocity) > 0.1) != (shot.stop < INF):
				return (
					"from %s a body goes %s px, and an avoiding %s turned by %s"
					% [shot.from, shot.stop, who, velocity.angle_to(ends[who])]
				)
		return ""


## How far a body gets, or INF.
func _stop(one: Dictionary, from: Vector2, way: Vector2) -> float:
	var probe: CharacterBody2D = one.probe
	# The engine's sweep can miss the segments of an outline that is turned, so that is felt for.
	var is_felt: bool = one.kind == "outline"
	var stride := 0.5 if is_felt else 30.0
	var collision := KinematicCollision2D.new()
	if probe.test_move(Transform2D(0, from), Vector2.ZERO, null, 0.08, true):
		return 0
	for index in int(2 * REACH / stride):
		var gone := index * stride
		if probe.test_move(
			Transform2D(0, from + way * gone), way * stride, collision, 0.08, is_felt
		):
			return gone + collision.get_travel().length()
	return INF


func _judge(one: Dictionary, change: String) -> String:
	for shot in one.shots:
		var got: float = one.hits[shot.id][0].distance_to(shot.from) if shot.id in one.hits else INF
		got = INF if got > 2 * REACH else got
		# Where a one-way shape's top turns into its side, the engine can go either way.
		if change in ONE_WAY and got < INF and absf(one.hits[shot.id][1].y) < 0.2:
			continue
		if not (got == shot.stop or absf(got - shot.stop) < 1):
			return "from %s a member went %s px, and a body %s" % [shot.from, got, shot.stop]
	return one.judge_avoiders.call() if one.shots else "no shot was fired"


func _shaped(type: String, shape: String, values: Dictionary) -> Node2D:
	var body: Node2D = Parts.make(type, {gravity_scale = 0} if type == "RigidBody2D" else {})
	body.add_child(Parts.make("CollisionShape2D", {shape = Parts.make(shape, values)}))
	return body


func _polygon(mode: int) -> Node2D:
	var body := StaticBody2D.new()
	var notched := _corners(35) + [Vector2(-5, 0)]
	body.add_child(Parts.make("CollisionPolygon2D", {build_mode = mode, polygon = notched}))
	return body


func _corners(half: float) -> Array:
	return [Vector2(-half, -half), Vector2(half, -half), Vector2(half, half), Vector2(-half, half)]


func _tiles() -> TileMapLayer:
	var maker := SwarmStage.new()
	var layer := maker.add_tiles(range(8).map(func(i): return Vector2i(i % 4 - 2, i / 4 - 1)))
	maker.remove_child(layer)
	maker.free()
	return layer


func _tile(layer: TileMapLayer) -> TileData:
	return layer.tile_set.get_source(0).get_tile_data(Vector2i.ZERO, 0)


func _moved(node: Node2D, to: Vector2) -> Node2D:
	node.position = to
	return node


func _leave_the_parent(it: Node2D) -> void:
	it.top_level = true
	it.get_parent().position = Vector2(40, 40)


func _pool(it: Node2D) -> void:
	var parent := it.get_parent()
	parent.remove_child(it)
	parent.add_child(_moved(it, Vector2(-20, 20)))


func _put_in_a_canvas_layer(it: Node2D) -> void:
	var layer: CanvasLayer = Parts.make("CanvasLayer", {offset = Vector2(30, 30)})
	it.add_sibling(layer)
	it.reparent(layer, false)


func _disable(it: CollisionObject2D, mode: int) -> void:
	it.disable_mode = mode
	it.process_mode = PROCESS_MODE_DISABLED


func _add_by_owner(it: CollisionObject2D) -> void:
	var index := it.create_shape_owner(it)
	it.shape_owner_add_shape(index, Parts.make("CircleShape2D", {radius = 50}))


func _one_way_upside_down(it: CollisionObject2D) -> void:
	it.get_child(0).one_way_collision = true
	it.rotation = PI

extends RefCounted
## Seeded golf and pool positions in 2D and 3D, and a script's dense search of them.
##
## Lengths are in pixels, or in 3D centimetres along the ground.

const HEADINGS: int = 360
const SPEEDS: int = 10
const SIZE: Vector2 = Vector2(900, 460)
const POCKET_RADIUS: float = 30.0
const CUP_RADIUS: float = 12.0

var predictor: Node
var ball: Node
## The body that has to reach `point`.
var subject: Node
var point: Variant
var radius: float
var max_speed: float

var _stage: Node
var _is_3d: bool
var _taken: Array[Rect2] = []
var _rng: RandomNumberGenerator = RandomNumberGenerator.new()


## Builds position `number` under `stage`.
func _init(stage: Node, is_pool: bool, is_3d: bool, number: int) -> void:
	_stage = stage
	_is_3d = is_3d
	_rng.seed = hash([number, is_pool])
	for side: int in [-1, 1]:
		_add_wall(Vector2(0, side * (SIZE.y / 2 + 50)), Vector2(SIZE.x + 200, 100))
		_add_wall(Vector2(side * (SIZE.x / 2 + 50), 0), Vector2(100, SIZE.y + 200))
	if is_3d:
		var ground: BoxShape3D = BoxShape3D.new()
		ground.size = Vector3(12, 1, 8)
		_add("StaticBody", ground, Vector3(0, -0.64, 0), 0.0)
	if is_pool:
		_lay_pool()
	else:
		_lay_golf()
	predictor = ClassDB.instantiate("ShotPredictor3D" if is_3d else "ShotPredictor")
	predictor.show_path = ShotPredictor.SHOW_NEVER
	predictor.duration = 4.0
	if is_3d:
		predictor.search_any_loft = false
	ball.add_child(predictor)


func find() -> Array:
	return Array(predictor.find_shot(point, radius, max_speed, subject))


## Every launch of a grid that is certain to work. With `only_first`, it stops at one.
func search_densely(only_first: bool) -> Array:
	var shots: Array = []
	for index: int in HEADINGS * SPEEDS:
		# In an order that spreads the first tries over the whole grid.
		var cell: int = index * 1117 % (HEADINGS * SPEEDS)
		var way: Vector2 = Vector2.from_angle(TAU * (cell % HEADINGS) / HEADINGS)
		var speed: float = max_speed * (floori(cell / float(HEADINGS)) + 1) / SPEEDS
		var velocity: Variant = _place(way).normalized() * speed
		if _arrives(predictor.predict(velocity)):
			shots.append(velocity)
			if only_first:
				break
	return shots


func _arrives(path: RefCounted) -> bool:
	if _is_3d:
		var goal: Vector3 = point
		var way: PackedVector3Array = path.get_positions_of(subject)
		for place: Vector3 in way.slice(0, path.certain_ticks):
			if place.distance_to(goal) <= radius:
				return true
	else:
		var goal: Vector2 = point
		var way: PackedVector2Array = path.get_positions_of(subject)
		for place: Vector2 in way.slice(0, path.certain_ticks):
			if place.distance_to(goal) <= radius:
				return true
	return false


## A wall stands between the ball and the cup, with others and a wind about.
func _lay_golf() -> void:
	_add_wall(Vector2(0, _rng.randf_range(-90, 90)), Vector2(40, 240))
	for index: int in 3:
		var size: Vector2 = Vector2(_rng.randf_range(30, 130), _rng.randf_range(30, 130))
		_add_wall(_free_spot(size, 0), size)
	var wind: Node = _add("Area", _round(120), _place(_free_spot(Vector2.ONE, 0)), 0.0)
	wind.gravity_space_override = Area2D.SPACE_OVERRIDE_COMBINE
	wind.gravity_direction = _place(Vector2.from_angle(_rng.randf() * TAU)).normalized()
	wind.gravity = _length(250)
	ball = _add_ball(-1)
	subject = ball
	point = _place(_free_spot(Vector2(30, 30), 1))
	radius = _length(CUP_RADIUS)
	max_speed = _length(1100)


## One of six balls has to go to one of the corners.
func _lay_pool() -> void:
	ball = _add_ball(0)
	for index: int in 6:
		subject = _add_ball(0)
	var corner: Vector2 = Vector2(_rng.randi() % 2 * 2 - 1, _rng.randi() % 2 * 2 - 1)
	if _is_3d:
		# Rolling takes so much speed that few banks get there. This is the corner beyond the ball.
		var ahead: Vector3 = (subject.position - ball.position).sign()
		corner = Vector2(ahead.x, ahead.z)
	point = _place((SIZE / 2 - Vector2(14, 14)) * corner)
	radius = _length(POCKET_RADIUS)
	max_speed = _length(1400)


## On the left or the right for a `side` of -1 or 1, and otherwise anywhere.
func _free_spot(size: Vector2, side: int) -> Vector2:
	while true:
		var spot: Vector2 = (
			(Vector2(_rng.randf(), _rng.randf()) - Vector2(0.5, 0.5)) * (SIZE - size)
		)
		var room: Rect2 = Rect2(spot - size / 2, size)
		if spot.x * side >= 0 and not _taken.any(room.intersects):
			_taken.append(room)
			return spot
	return Vector2.ZERO


func _add_ball(side: int) -> Node:
	var body: Node = _add("RigidBody", _round(14), _place(_free_spot(Vector2(40, 40), side)), 0.45)
	body.linear_damp = 0.3
	if not _is_3d:
		# With no weight, so that only the wind pulls it.
		body.constant_force = Vector2(0, -980)
	return body


func _add_wall(at: Vector2, size: Vector2) -> void:
	_taken.append(Rect2(at - size / 2, size))
	var shape: Resource = BoxShape3D.new() if _is_3d else RectangleShape2D.new()
	shape.set("size", Vector3(size.x, 200, size.y) / 100 if _is_3d else size)
	_add("StaticBody", shape, _place(at), 0.4)


func _add(type: String, shape: Resource, at: Variant, bounce: float) -> Node:
	var suffix: String = "3D" if _is_3d else "2D"
	var node: Node = ClassDB.instantiate(type + suffix)
	var holder: Node = ClassDB.instantiate("CollisionShape" + suffix)
	holder.shape = shape
	node.add_child(holder)
	node.position = at
	var surface: PhysicsMaterial = PhysicsMaterial.new()
	surface.bounce = bounce
	surface.friction = 0.2
	node.set("physics_material_override", surface)
	_stage.add_child(node)
	return node


func _round(pixels: float) -> Resource:
	var shape: Resource = SphereShape3D.new() if _is_3d else CircleShape2D.new()
	shape.radius = _length(pixels)
	return shape


func _place(pixels: Vector2) -> Variant:
	return Vector3(pixels.x, 0, pixels.y) / 100 if _is_3d else pixels


func _length(pixels: float) -> float:
	return pixels / 100 if _is_3d else pixels

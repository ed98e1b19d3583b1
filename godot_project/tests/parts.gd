## Small scene parts and helpers for scenarios.

static func circle(radius: float) -> CollisionShape2D:
	var node := CollisionShape2D.new()
	node.shape = CircleShape2D.new()
	node.shape.radius = radius
	return node


static func wall(parent: Node, rect: Rect2) -> StaticBody2D:
	var body := StaticBody2D.new()
	var node := CollisionShape2D.new()
	node.shape = RectangleShape2D.new()
	node.shape.size = rect.size
	body.add_child(node)
	body.position = rect.get_center()
	parent.add_child(body)
	return body


static func marker(parent: Node, at := Vector2.ZERO) -> Node2D:
	var node := Node2D.new()
	node.position = at
	parent.add_child(node)
	return node


static func surface(friction: float, bounce: float) -> PhysicsMaterial:
	var result := PhysicsMaterial.new()
	result.friction = friction
	result.bounce = bounce
	return result


## A new object of class `type`, with `values` set in order.
static func make(type: String, values := {}) -> Object:
	var object = ClassDB.instantiate(type)
	for key in values:
		assert(key in object, "%s has no %s" % [type, key])
		object.set(key, values[key])
	return object


## The resource from a threaded request. The engine leaks the request's token if the caller lets go
## of it before the worker does, so this waits for the worker.
static func collect(path: String) -> Resource:
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		OS.delay_usec(200)
	OS.delay_msec(10)
	return ResourceLoader.load_threaded_get(path)

## Values for a property or an argument, chosen by its type alone.

const Reflection = preload("res://tests/reflection.gd")

const FLOATS := [NAN, INF, -INF, 0.0, -1.0, 1e-30, 1e-6, 1e6, -1e6, 1e7, -1e7, 3e38, -1e300]
const INTS := [0, -1, 2, 1000, 100_000, 1 << 31, 1 << 32, (1 << 63) - 1, -(1 << 63)]
const ELEMENT_TYPES := {
	TYPE_PACKED_VECTOR2_ARRAY: TYPE_VECTOR2,
	TYPE_PACKED_COLOR_ARRAY: TYPE_COLOR,
	TYPE_PACKED_FLOAT32_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_INT32_ARRAY: TYPE_INT,
	TYPE_PACKED_INT64_ARRAY: TYPE_INT,
}


## What a careless script might pass. Objects are the arena's to supply.
static func hostile(type: int) -> Array:
	if type in ELEMENT_TYPES:
		var items := hostile(ELEMENT_TYPES[type])
		var arrays := items.map(func(item): return [items[3], item, item]) + [[], [items[3]]]
		return arrays.map(func(array): return type_convert(array, type))
	var vectors := FLOATS.map(func(x): return Vector2(x, x)) + [Vector2(1, NAN), Vector2(-1e7, 0)]
	var of_type := {
		TYPE_NIL: [null, -1, "no such thing", [Vector2.ONE]],
		TYPE_BOOL: [false, true],
		TYPE_INT: INTS,
		TYPE_FLOAT: FLOATS,
		TYPE_STRING: ["", "no such thing"],
		TYPE_STRING_NAME: [&"", &"no such thing"],
		TYPE_VECTOR2: vectors,
		TYPE_VECTOR3: vectors.map(func(v): return Vector3(v.x, v.y, v.x)),
		TYPE_RECT2: vectors.map(func(v): return Rect2(v, v)) + [Rect2(0, 0, INF, 1)],
		TYPE_COLOR: FLOATS.map(func(x): return Color(x, x, x, x)),
	}
	assert(of_type.has(type), "add hostile values of type " + type_string(type))
	return of_type[type]


## What a game might well pass, or null where only the current value is known to be right.
static func ordinary(info: Dictionary, rng: RandomNumberGenerator) -> Variant:
	if info.type in ELEMENT_TYPES:
		var element := info.merged({"type": ELEMENT_TYPES[info.type]}, true)
		return type_convert([0, 1, 2].map(func(_i): return ordinary(element, rng)), info.type)
	var choices := Reflection.choices(info).values()
	var ends := Reflection.slider(info)
	if not choices.is_empty():
		return pick(choices, rng)
	if not ends.is_empty() and info.type == TYPE_INT:
		return rng.randi_range(ends[0], mini(ends[1], maxi(ends[0], 0) + 8))
	if not ends.is_empty() and info.type == TYPE_FLOAT:
		return lerpf(ends[0], ends[1], rng.randf() ** 3)
	if not ends.is_empty() and info.type == TYPE_VECTOR2:
		return Vector2(rng.randfn(0, 200), rng.randfn(0, 200)).clampf(ends[0], ends[1])
	var point := func(): return Vector2(rng.randf_range(-300, 300), rng.randf_range(-300, 300))
	var of_type := {
		TYPE_BOOL: func(): return rng.randf() < 0.7,
		TYPE_INT: func(): return rng.randi_range(0, 3),
		TYPE_FLOAT:
		func(): return rng.randf() * (400.0 if info.name in ["speed", "radius"] else 1.0),
		TYPE_VECTOR2: point,
		TYPE_VECTOR3: func(): return Vector3(rng.randfn(0, 4), rng.randfn(0, 4), rng.randfn(0, 4)),
		TYPE_RECT2: func(): return Rect2(point.call(), Vector2.ZERO).grow(rng.randf() * 600),
		TYPE_COLOR: func(): return Color(rng.randf(), rng.randf(), rng.randf()),
	}
	return type_convert(of_type[info.type].call(), info.type) if of_type.has(info.type) else null


static func slider_ends(info: Dictionary) -> Array:
	var one = {TYPE_VECTOR2: Vector2.ONE, TYPE_VECTOR3: Vector3.ONE}.get(info.type, 1)
	return Reflection.slider(info).map(func(end): return one * end)


static func pick(options: Array, rng: RandomNumberGenerator) -> Variant:
	return options[rng.randi() % options.size()] if not options.is_empty() else null


## Whether every number in `value` is finite.
static func finite(value: Variant) -> bool:
	match typeof(value):
		TYPE_FLOAT:
			return is_finite(value)
		TYPE_VECTOR2, TYPE_VECTOR3, TYPE_RECT2, TYPE_TRANSFORM2D, TYPE_TRANSFORM3D:
			return value.is_finite()
		TYPE_COLOR:
			return is_finite(value.r + value.g + value.b + value.a)
		TYPE_DICTIONARY:
			return finite(value.values())
	if typeof(value) >= TYPE_ARRAY:
		# The ends stand for a bulk result, which may have a million entries.
		for item in value if value.size() <= 400 else value.slice(0, 200) + value.slice(-200):
			if not finite(item):
				return false
	return true

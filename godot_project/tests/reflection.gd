@tool
## The addon's classes and their members, as the engine lists them.

static var _all_classes := []


## Every class that a scene can hold, in alphabetical order.
static func classes() -> Array:
	return all_classes().filter(
		func(type): return ClassDB.can_instantiate(type) and _is_saved(type)
	)


static func all_classes() -> Array:
	if _all_classes.is_empty():
		_all_classes = Array(ClassDB.get_class_list()).filter(_is_ours)
		_all_classes.sort()
	return _all_classes


static func nodes() -> Array:
	return classes().filter(func(type): return ClassDB.is_parent_class(type, "Node"))


static func resources() -> Array:
	return classes().filter(func(type): return ClassDB.is_parent_class(type, "Resource"))


## The class's own properties, without the inspector's headings.
static func properties(type: String) -> Array:
	return ClassDB.class_get_property_list(type, true).filter(func(p): return p.type != TYPE_NIL)


static func writable_properties(type: String) -> Array:
	return properties(type).filter(
		func(p): return not ClassDB.class_get_property_setter(type, p.name).is_empty()
	)


static func stored_properties(type: String) -> Array:
	return properties(type).filter(func(p): return p.usage & PROPERTY_USAGE_STORAGE)


## The class's own public methods, without the accessors of its properties.
static func methods(type: String) -> Array:
	var accessors := []
	for property in properties(type):
		accessors.append(ClassDB.class_get_property_getter(type, property.name))
		accessors.append(ClassDB.class_get_property_setter(type, property.name))
	return ClassDB.class_get_method_list(type, true).filter(
		func(m): return not m.name.begins_with("_") and StringName(m.name) not in accessors
	)


static func signals(type: String) -> Array:
	return ClassDB.class_get_signal_list(type, true)


## The class that an object property, an argument or an array's elements must be of.
static func wanted_class(info: Dictionary) -> String:
	var named: String = info.class_name if info.type == TYPE_OBJECT else ""
	if info.hint == PROPERTY_HINT_RESOURCE_TYPE or named.is_empty():
		named = info.hint_string.get_slice(":", info.hint_string.count(":"))
	return named.get_slice(",", 0)


## An enum property's {label: number}.
static func choices(info: Dictionary) -> Dictionary:
	var numbers := {}
	if info.hint == PROPERTY_HINT_ENUM:
		for item in info.hint_string.split(","):
			var number = item.get_slice(":", 1).to_int() if ":" in item else numbers.size()
			numbers[item.get_slice(":", 0)] = number
	return numbers


## The two ends of a property's slider, in the property's own unit, or none.
static func slider(info: Dictionary) -> Array:
	if info.hint != PROPERTY_HINT_RANGE:
		return []
	var unit := deg_to_rad(1) if "radians_as_degrees" in info.hint_string else 1.0
	var ends = [0, 1].map(func(i): return info.hint_string.get_slice(",", i).to_float() * unit)
	return ends.map(func(end): return int(end)) if info.type == TYPE_INT else ends


static func _is_ours(type: String) -> bool:
	var is_internal := type in ["BulletMLLoader", "BulletMLExporter"]
	return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and not is_internal


static func _is_saved(type: String) -> bool:
	if ClassDB.is_parent_class(type, "Resource"):
		return true
	return ClassDB.is_parent_class(type, "Node2D") or ClassDB.is_parent_class(type, "Node3D")

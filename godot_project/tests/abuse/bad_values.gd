extends "res://tests/scenario.gd"
## Every property and argument gets values that no game should give. Each must bring one clear
## error or a sensible result.

const Arena = preload("res://tests/abuse/arena.gd")
const Reflection = preload("res://tests/reflection.gd")
const Values = preload("res://tests/abuse/values.gd")

## The first round keeps the defaults. The others reach the other modes.
const ROUNDS := 3
const MOST_MEGABYTES := 1000

var arena: Arena
var cases := 0


# @timeout 600
func test_properties_of_nodes():
	await _abuse_properties(Reflection.nodes())


# @timeout 600
func test_properties_of_resources():
	await _abuse_properties(Reflection.resources())


# @timeout 600
func test_arguments():
	for type in Reflection.classes():
		for method in Reflection.methods(type):
			for index in method.args.size():
				await _each_value(type, method.args[index], _pass_argument.bind(method, index))
	_finish()


func test_methods_of_a_thing_outside_the_tree():
	arena = Arena.new()
	add_child(arena)
	for type in Reflection.classes():
		for method in Reflection.methods(type):
			var object = ClassDB.instantiate(type)
			var result = object.callv(method.name, arena.arguments(method, object))
			_judge("%s.%s" % [type, method.name], type, _errors(), [result])
			if object is Node:
				object.free()


func _abuse_properties(types: Array):
	for type in types:
		for property in Reflection.writable_properties(type):
			await _each_value(type, property, _set_property.bind(property))
	_finish()


# `abuse(object, value, label)` returns the errors that it drew, and what it got back.
func _each_value(type: String, info: Dictionary, abuse: Callable):
	for round_number in ROUNDS:
		var index := 0
		var count := 1
		while index < count:
			cases += 1
			arena = Arena.new(hash([type, info.name, round_number, index]))
			arena.varied = round_number > 0
			add_child(arena)
			var object := arena.stage(type)
			await frames(round_number)
			check_eq(_errors(), [], "staging " + type)

			var values := arena.hostile(info, object)
			count = values.size()
			var label := "%s, %s = %s (round %d)" % [type, info.name, values[index], round_number]
			var outcome: Array = abuse.call(object, values.slice(index, index + 1), label)
			await frames(2)
			var seen := Arena.observe(arena)
			seen.result = outcome[1]
			# An enemy with a short death_time is gone by now, if the call killed it.
			if is_instance_valid(object):
				seen.merge(_predict(object))
				_untangle(object)
			_judge(label, type, outcome[0] + _errors(), seen)
			arena.free()
			index += 1


# The value comes in an array, where a freed object stays as it is.
func _set_property(object: Object, boxed: Array, label: String, property: Dictionary) -> Array:
	var before = object.get(property.name)
	object.set(property.name, boxed[0])
	var errors := _errors()
	if not errors.is_empty():
		check_eq(object.get(property.name), before, label + " was refused, yet changed")
		check(property.name in errors[0], "%s: names no property: %s" % [label, errors[0]])
		check(
			boxed[0] not in Values.slider_ends(property), label + " is on the slider, yet refused"
		)
	else:
		check(Values.finite(boxed[0]), label + " was accepted")
	return [errors, null]


func _pass_argument(
	object: Object, boxed: Array, _label: String, method: Dictionary, index: int
) -> Array:
	var arguments := arena.arguments(method, object)
	arguments[index] = boxed[0]
	var result = object.callv(method.name, arguments)
	if result is RefCounted:
		result = Arena.read(result, method.name)
	# `callv` adds a line of its own when the extension refuses a freed object.
	return [_errors().filter(func(error): return "from 'callv'" not in error), result]


# A predictor does nothing until it is asked.
func _predict(object: Object) -> Dictionary:
	if not object.has_method("predict"):
		return {}
	return Arena.read(object.predict(object.launch_velocity), "predict")


# A motion that holds itself would never be freed.
func _untangle(object: Object):
	if "motions" in object:
		object.motions = object.motions.slice(0, 0)


func _judge(label: String, type: String, errors: Array, seen):
	check(errors.size() <= 1, "%s: %d errors: %s" % [label, errors.size(), errors.slice(0, 3)])
	for error in errors.slice(0, 1):
		var names_a_class := Reflection.classes().any(func(name): return name in error)
		check(
			names_a_class and "panic" not in error,
			"%s: no clear error about %s: %s" % [label, type, error]
		)
	for key in seen if seen is Dictionary else seen.size():
		if not Values.finite(seen[key]):
			check(false, "%s: %s is %s" % [label, key, str(seen[key]).left(100)])
			break


func _errors() -> Array:
	return take_problems().filter(func(p): return not p.is_warning).map(func(p): return p.text)


func _finish():
	var peak := memory_megabytes("VmHWM")
	check(peak < MOST_MEGABYTES, "memory peaked at %d MB" % peak)
	note("%d cases" % cases)

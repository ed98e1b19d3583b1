extends "res://tests/scenario.gd"
## The same seed and tick rate give the same result twice, to the last bit.

const Arena = preload("res://tests/abuse/arena.gd")
const Reflection = preload("res://tests/reflection.gd")


# @tick_rate 60 120
func test_every_class_does_the_same_twice():
	for type in Reflection.classes():
		for seed_number in 4:
			var first = await _play(type, seed_number)
			var second = await _play(type, seed_number)
			check_eq(second.keys(), first.keys(), type)
			for key in first:
				if not check_eq(
					second.get(key), first[key], "%s, %d: %s" % [type, seed_number, key]
				):
					break
	check(take_problems().all(func(p): return p.is_warning), "an error was logged")


func _play(type: String, seed_number: int) -> Dictionary:
	await frames(1)
	# A world of its own, so that the engine meets its bodies in the same order.
	var world := SubViewport.new()
	world.own_world_3d = true
	var arena := Arena.new(seed_number)
	arena.varied = seed_number > 0
	world.add_child(arena)
	add_child(world)
	var object := arena.stage(type)
	await frames(2)
	if object.has_method("launch"):
		object.launch()
	await seconds(2)
	var seen := Arena.observe(arena)
	world.free()
	return seen

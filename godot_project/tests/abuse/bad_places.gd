extends "res://tests/scenario.gd"
## Transforms come from the game, and no setter of ours sees them.

const Arena = preload("res://tests/abuse/arena.gd")
const Parts = preload("res://tests/parts.gd")
const Reflection = preload("res://tests/reflection.gd")
const Values = preload("res://tests/abuse/values.gd")


func test_a_target_that_is_nowhere_spreads_no_nan():
	for place in [Vector2(NAN, 0), Vector2(INF, -INF), Vector2(3e38, 3e38)]:
		await _with_each_class(
			func(arena, _parent): arena.target.position = place,
			func(arena, _parent): arena.target.position = Vector2.ZERO
		)


# As a tween does that makes something pop up.
func test_a_parent_scaled_to_nothing_and_back_spreads_no_nan():
	await _with_each_class(
		func(_arena, parent): parent.scale = Vector2.ZERO,
		func(_arena, parent): parent.scale = Vector2.ONE
	)


func _with_each_class(spoil: Callable, mend: Callable):
	for type in Reflection.classes():
		var arena := Arena.new()
		# A plain node, as the physics server has its own objections.
		arena.target.free()
		arena.target = Parts.marker(arena, Vector2(60, 20))
		add_child(arena)
		var parent = Parts.marker(arena)
		arena.stage(type, parent)
		for change in [spoil, mend]:
			await frames(3)
			change.call(arena, parent)
		await frames(3)
		var seen := Arena.observe(arena)
		check_eq(seen.keys().filter(func(key): return not Values.finite(seen[key])), [], type)
		var errors := take_problems().filter(func(p): return not p.is_warning)
		check(errors.size() <= 1, "%s: %s" % [type, errors.slice(0, 2)])
		arena.free()

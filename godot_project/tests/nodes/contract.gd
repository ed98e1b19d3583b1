extends "res://tests/scenario.gd"
## What every moving node does, checked on each of them.

const Parts = preload("res://tests/parts.gd")
const EXTENSION := """
extends %s
var calls := 0
func _enter_tree() -> void: calls += 1
func _ready() -> void: calls += 1
func _process(_delta: float) -> void: calls += 1
func _physics_process(_delta: float) -> void: calls += 1
func _notification(_what: int) -> void: get("velocity")
"""


## One of each, not yet in the tree: `root` is added, `node` is of our class, `seen` moves.
func _cast() -> Array:
	var wave := EnemyWave.new()
	var orbiter := EnemyOrbital.new()
	var boat: Node = Parts.make("SteeredBoat", {steer_input = Vector2.RIGHT})
	var carried := Node2D.new()
	var mover: Node = Parts.make("Mover2D", {motion = MotionWave.new(), velocity = Vector2(90, 0)})
	carried.add_child(mover)
	var ring: Node = Parts.make("Formation2D", {shape = Formation2D.SHAPE_RING, spin = 2})
	ring.add_child(Node2D.new())
	return [
		{root = wave, node = wave, seen = wave},
		{root = orbiter, node = orbiter, seen = orbiter},
		{root = boat, node = boat, seen = boat},
		{root = carried, node = mover, seen = carried},
		{root = ring, node = ring, seen = ring.get_child(0)},
	]


func _staged() -> Array:
	var all := _cast()
	for one in all:
		add_child(one.root)
	return all


func _places(all: Array) -> Array:
	return all.map(func(one): return one.seen.global_position)


func _check_places(all: Array, expected: Array, shift := Vector2.ZERO, tolerance := 0.01) -> void:
	for index in all.size():
		var place = all[index].seen.global_position
		check_near(place, expected[index] + shift, tolerance, all[index].node.get_class())


## Checks that `hold` stops them all, and that after `release` they go on as if it never had.
func _check_holds(hold: Callable, release: Callable) -> void:
	var undisturbed := _staged()
	await seconds(1)
	var expected := _places(undisturbed)
	var all := _staged()
	await seconds(0.5)
	var held := _places(all)
	all.map(hold)
	await seconds(0.5)
	all.map(release)
	_check_places(all, held)
	await seconds(0.5)
	_check_places(all, expected)


func test_works_with_default_values():
	var nodes := []
	for type in ["EnemyWave", "EnemyOrbital", "SteeredBoat", "Mover2D", "Formation2D"]:
		nodes.append(Parts.make(type))
		Parts.marker(self).add_child(nodes.back())
	Input.action_press("ui_up")
	await seconds(0.5)
	for node in nodes.slice(0, 3):
		check(node.position.length() > 20, node.get_class())


func test_a_position_set_just_after_add_child_counts():
	var at_origin := _staged()
	var all := _staged()
	for one in all:
		one.root.position = Vector2(300, 200)
	await seconds(1)
	_check_places(all, _places(at_origin), Vector2(300, 200))


func test_moved_or_reparented_it_carries_on_from_there():
	var undisturbed := _staged()
	var all := _staged()
	await seconds(0.5)
	var elsewhere := Parts.marker(self, Vector2(-70, 30))
	for one in all:
		one.root.position += Vector2(0, 500)
		one.root.reparent(elsewhere)
	await seconds(0.5)
	_check_places(all, _places(undisturbed), Vector2(0, 500))


func test_removed_and_added_again_it_resumes():
	await _check_holds(func(one): remove_child(one.root), func(one): add_child(one.root))


func test_obeys_pause():
	await _check_holds(func(_one): get_tree().paused = true, func(_one): get_tree().paused = false)


func test_obeys_process_mode():
	await _check_holds(
		func(one): one.root.process_mode = PROCESS_MODE_DISABLED,
		func(one): one.root.process_mode = PROCESS_MODE_INHERIT
	)


func test_obeys_the_process_mode_of_a_new_parent():
	var disabled := Parts.marker(self)
	disabled.process_mode = PROCESS_MODE_DISABLED
	await _check_holds(func(one): one.root.reparent(disabled), func(one): one.root.reparent(self))


func test_obeys_a_process_mode_set_during_a_pause():
	get_tree().paused = true
	process_mode = PROCESS_MODE_ALWAYS
	await _check_holds(
		func(one): one.root.process_mode = PROCESS_MODE_PAUSABLE,
		func(one): one.root.process_mode = PROCESS_MODE_WHEN_PAUSED
	)


func test_is_followed_in_and_out_of_the_tree_with_its_signals_blocked():
	var unblocked := _staged()
	await seconds(1)
	var expected := _places(unblocked)
	var all := _cast()
	for half in 2:
		for one in all:
			one.node.set_block_signals(true)
			add_child(one.root)
		await seconds(0.5)
		if half == 1:
			_check_places(all, expected)
		all.map(func(one): remove_child(one.root))
		await seconds(0.2)
	all.map(func(one): one.root.free())


func test_obeys_active():
	await _check_holds(func(one): one.node.active = false, func(one): one.node.active = true)


func test_runs_through_a_pause_if_told_to():
	var unpaused := _staged()
	await seconds(1)
	var all := _staged()
	for one in all:
		one.root.process_mode = PROCESS_MODE_ALWAYS
	get_tree().paused = true
	await seconds(1)
	_check_places(all, _places(unpaused))


func test_obeys_time_scale():
	var full_speed := _staged()
	await seconds(1)
	var expected := _places(full_speed)
	Engine.time_scale = 0
	await frames(2)
	var all := _staged()
	await frames(2)
	var start := _places(all)
	await seconds(0.5)
	_check_places(all, start)
	Engine.time_scale = 0.5
	await seconds(2)
	check_near(all.pop_at(2).seen.position, expected.pop_at(2), 3.2, "the boat, within 1%")
	_check_places(all, expected)


func test_keeps_working_when_a_script_extends_it():
	var plain := _staged()
	var all := _cast()
	for one in all:
		var script := GDScript.new()
		script.source_code = EXTENSION % one.node.get_class()
		script.reload()
		one.node.set_script(script)
		one.seen.set_notify_local_transform(true)
		add_child(one.root)
	await seconds(1)
	_check_places(all, _places(plain))
	for one in all:
		check(one.node.calls > 100)


func _count_moves(one: Dictionary, frame_count: int) -> int:
	var moves := 0
	for frame in frame_count:
		var before = one.seen.global_position
		await frames()
		moves += int(before != one.seen.global_position)
	return moves


# @fps 120
func test_auto_is_each_frame_but_for_physics_bodies():
	for one in _staged():
		await frames(2)
		check_eq(await _count_moves(one, 20), 10 if one.node is SteeredBoat else 20)
		one.node.process_callback = 2
		check_eq(await _count_moves(one, 20), 10)
		one.node.process_callback = 1
		check_eq(await _count_moves(one, 20), 20)


# @fps 120
# @setting physics/common/physics_interpolation=true
func test_auto_is_each_tick_under_interpolation():
	for one in _staged():
		await frames(2)
		check_eq(await _count_moves(one, 20), 10, one.node.get_class())


# @fps 120
func test_auto_follows_interpolation_that_is_switched_while_running():
	var wave: Dictionary = _staged()[0]
	for is_interpolated in [false, true, false]:
		get_tree().physics_interpolation = is_interpolated
		await frames(2)
		check_eq(await _count_moves(wave, 20), 10 if is_interpolated else 20)


# @drawn
# @fps 60
# @tick_rate 15
# @setting physics/common/physics_interpolation=true
func test_is_drawn_smoothly_under_interpolation_from_its_first_frame():
	RenderingServer.set_default_clear_color(Color.BLACK)
	var node: Node2D = Parts.make("EnemyWave", {wave_amplitude = 0, speed = 240})
	node.add_child(Parts.make("ColorRect", {size = Vector2(9, 9)}))
	add_child(node)
	node.position = Vector2(600, 100)
	var seen := []
	for frame in 16:
		await RenderingServer.frame_post_draw
		var image := get_tree().root.get_texture().get_image()
		seen.append(range(1280).find_custom(func(x): return image.get_pixel(x, 104).r > 0.5))
	check_near(seen[0], 600, 1)
	for frame in range(8, 16):
		check_near(seen[frame - 1] - seen[frame], 4, 1, "frame %d of %s" % [frame, seen])


func test_rates_change_without_a_jump_in_phase():
	var all := _staged()
	await seconds(20)
	all[0].node.wave_frequency = 4
	all[1].node.orbit_speed = -3
	all[2].node.max_speed = 400
	all[3].node.motion.frequency = 4
	all[4].node.spin = -1
	var before := _places(all)
	await frames()
	_check_places(all, before, Vector2.ZERO, 9.0)


func test_bad_values_are_refused_by_name_and_the_old_value_kept():
	for case in [
		["EnemyWave", "speed", NAN, "NaN"],
		["EnemyWave", "hp", -1, "-1"],
		["EnemyOrbital", "orbit_radius", INF, "inf"],
		["SteeredBoat", "mass", 0.0, "0"],
		["SteeredBoat", "steer_input", Vector2(NAN, 0), "(NaN, 0)"],
		["Mover2D", "process_callback", 7, "7"],
		["Mover2D", "motion", Curve.new(), ""],
		["Formation2D", "member_count", 1 << 40, "1099511627776"],
	]:
		var node: Node = Parts.make(case[0])
		var before = node.get(case[1])
		node.set(case[1], case[2])
		expect_error("%s.%s can't be %s" % [case[0], case[1], case[3]])
		check_eq(node.get(case[1]), before)
		node.free()


func test_a_copy_carries_on_unless_it_is_put_somewhere_else():
	var all := _staged()
	all = [all[0], all[1], all[3]]
	await seconds(0.7)
	var copies := all.map(func(one): return one.root.duplicate())
	var elsewhere := all[1].root.duplicate() as Node2D
	elsewhere.position = Vector2(500, 0)
	for copy in copies + [elsewhere]:
		add_child(copy)
	await seconds(1)
	_check_places(all, copies.map(func(copy): return copy.position))
	check_near(elsewhere.position, Vector2(500, 0) + Vector2.from_angle(2) * 100, 0.01)

extends "res://tests/crossing/stage.gd"
## A motion gives the same path on each kind of parent, in a swarm, and at any rate.


func test_each_parent_and_a_member_follow_a_plain_node():
	await _compare_with_plain_nodes()


# @setting physics/2d/run_on_separate_thread=true
func test_they_do_with_threaded_physics():
	await _compare_with_plain_nodes()


# @setting physics/common/physics_interpolation=true
func test_they_do_with_physics_interpolation():
	await _compare_with_plain_nodes()


func test_the_pass_and_the_tick_rate_change_no_path():
	var expected := await play(subjects, {})
	for callback in [Mover2D.PROCESS_CALLBACK_IDLE, Mover2D.PROCESS_CALLBACK_PHYSICS]:
		var choose := func(rig):
			for node in rig.nodes():
				node.process_callback = callback
		# The engine moves these bodies, and finds overlaps, only in its ticks.
		var got := await play(tagged("", "rigid animatable shot"), {before = choose})
		var faults := {}
		for title in got:
			faults[title] = difference(got[title], expected[title])
		report("process_callback %d" % callback, faults)
	Engine.physics_ticks_per_second = 180
	var fast := await play(tagged("", "aimed solid"), {})
	var faults := {}
	for title in fast:
		var last := {compare = ["places"], within = 12.0}
		faults[title] = difference(fast[title].slice(-1), expected[title].slice(-1), last)
	report("180 ticks a second", faults)


func _compare_with_plain_nodes() -> void:
	# A boat has inertia of its own, and a member's random turns are not a mover's.
	var chosen := tagged("", "boat").filter(func(one): return one.has("motion"))
	var traces := await play(chosen, {})
	var faults := {}
	for subject in chosen:
		var got: Array = traces[subject.name]
		var plain: Array = traces[subject.motion.name + " on node"]
		var compare := ["places", "facings", "signals"]
		if subject.name == "lob on frozen":
			# Nothing would stop its fall, so it waits.
			plain = plain.map(func(_seen): return {places = [Rig.START]})
			compare = ["places"]
		elif "swarm" in subject.tags:
			compare = [] if subject.motion.name == "wander" else ["places"]
		elif "rigid" in subject.tags:
			# The engine tells a body's gravity only after its first step.
			got = [plain[0]] + got.slice(1)
		if compare and not "node" in subject.tags:
			faults[subject.name] = difference(got, plain, {compare = compare, within = 0.1})
	report("against a Node2D", faults)

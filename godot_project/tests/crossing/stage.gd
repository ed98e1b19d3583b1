extends "res://tests/scenario.gd"
## Plays subjects under a condition, and compares what they did.
##
## A condition is a dictionary. Each of its callables takes a rig.
##   before   runs before the thing is added
##   each     runs before each frame
##   once     runs before one frame, chosen by the seed
##   release  if there is one, `once` began a hold: nothing may move until this runs
##   twin     the condition that must give the same result; by default, none at all
##   only, also, but  tags: a subject needs one of `only`, one of `also` and none of `but`
##   until    how many frames after `once` to compare; by default, all
##   compare, within  the parts of a trace to compare, and a tolerance in pixels

const Parts = preload("res://tests/parts.gd")
const Rig = preload("res://tests/crossing/rig.gd")
const Subjects = preload("res://tests/crossing/subjects.gd")
const FRAMES := 48
const HELD_FRAMES := 5
const ALIKE := ["area", "static_body", "floating", "frozen", "kinematic", "enemy"]
## What counts as much as a pixel.
const UNITS := {places = 1.0, facings = 0.1, velocities = 20.0}

var subjects := Subjects.all()

var _random := RandomNumberGenerator.new()
var _undisturbed := {}
var _cases := 0


## Checks each of `conditions`, a dictionary by name, against its twin.
func cross(conditions: Dictionary) -> void:
	_undisturbed = await play(subjects, {})
	for title in conditions:
		_random.seed = hash([Subjects.SEED, title])
		var condition: Dictionary = conditions[title].merged({at = _random.randi_range(16, 30)})
		var chosen := tagged(condition.get("only", ""), condition.get("but", ""))
		var also := tagged(condition.get("also", ""))
		chosen = chosen.filter(func(one): return one in also and _is_drawn(one))
		var expected := _undisturbed
		if condition.has("twin"):
			expected = await play(chosen, condition.twin.merged({at = condition.at}))
		var got := await play(chosen, condition)
		var faults := {}
		for subject in got:
			faults[subject] = difference(got[subject], expected[subject], condition)
		report("%s (frame %d)" % [title, condition.at], faults)


## The subjects with any tag of `only`, if that has some, and with none of `but`.
func tagged(only: String, but := "") -> Array:
	var has := func(subject, tags):
		return Array(tags.split(" ", false)).any(func(tag): return tag in subject.tags)
	return subjects.filter(
		func(one): return (only.is_empty() or has.call(one, only)) and not has.call(one, but)
	)


## Where the rig's subject was after `frame` frames, with no condition.
func undisturbed(rig: Rig, frame: int) -> Vector2:
	return _undisturbed[rig.subject.name][frame - 1].places[0]


## Each subject's trace, by name. They play at once in SubViewports, or `alone` in the window.
func play(chosen: Array, condition: Dictionary) -> Dictionary:
	var traces := {}
	for batch in chosen.map(func(one): return [one]) if condition.has("alone") else [chosen]:
		var rigs: Array = batch.map(func(subject): return Rig.new(subject))
		var stands := Node.new()
		add_child(stands)
		for rig in rigs:
			(stands if condition.has("alone") else new_world(stands)).add_child(rig.level)
		_apply(condition, "before", rigs)
		for rig in rigs:
			rig.start()
		for frame in FRAMES:
			await _play_frame(rigs, condition, frame)
		for rig in rigs:
			traces[rig.subject.name] = rig.trace
		stands.free()
	return traces


func new_world(parent: Node) -> SubViewport:
	var viewport: SubViewport = Parts.make("SubViewport", {disable_3d = true})
	parent.add_child(viewport)
	return viewport


## The last way in which one trace differs from another, or "".
func difference(got: Array, expected: Array, condition := {}) -> String:
	var within: float = condition.get("within", 0.02)
	var end: int = condition.at + condition.until if condition.has("until") else expected.size()
	for frame in range(end - 1, -1, -1):
		if got[frame].has("fault"):
			return got[frame].fault
		for part in condition.get("compare", ["places", "facings", "velocities", "signals"]):
			var fault := _mismatch(got[frame][part], expected[frame][part], part, within)
			if fault:
				return "frame %d, %s" % [frame, fault]
	return ""


## One check for all `faults`, a dictionary of texts by case, in which "" is a pass.
func report(title: String, faults: Dictionary) -> void:
	var wrong := faults.keys().filter(func(case): return faults[case] != "")
	for case in wrong:
		print("%s: %s: %s" % [title, case, faults[case]])
	var first: String = "%s: %s" % [wrong[0], faults[wrong[0]]] if wrong else ""
	var figures := [title, wrong.size(), faults.size(), first]
	check(wrong.is_empty() and not faults.is_empty(), "%s: %d of %d are wrong. %s" % figures)
	_cases += faults.size()


func _conclude() -> void:
	note("%d cases" % _cases)
	super()


## Several parents are moved much as another is, so each condition takes a seeded third of theirs.
func _is_drawn(subject: Dictionary) -> bool:
	return not (subject.has("motion") and subject.tags[-1] in ALIKE) or _random.randi() % 3 == 0


func _play_frame(rigs: Array, condition: Dictionary, frame: int) -> void:
	var moved := {}
	if frame == condition.get("at"):
		_apply(condition, "once", rigs)
		if condition.has("release"):
			await frames(HELD_FRAMES)
			_apply(condition, "release", rigs)
			for rig in rigs:
				var within: float = condition.get("within", 0.02)
				moved[rig] = _mismatch(rig.sample().places, rig.trace[-1].places, "places", within)
	_apply(condition, "each", rigs)
	for rig in rigs:
		rig.act()
		rig.frame += 1
		rig.place_player()
	await frames()
	for rig in rigs:
		rig.trace.append(rig.sample())
		if moved.get(rig):
			rig.trace[-1].fault = "moved while held, " + moved[rig]


func _apply(condition: Dictionary, hook: String, rigs: Array) -> void:
	if condition.has(hook):
		for rig in rigs:
			condition[hook].call(rig)


func _mismatch(got: Array, expected: Array, part: String, within: float) -> String:
	if got == expected:
		return ""
	if part == "signals" or got.size() != expected.size():
		return "%s: got %s, expected %s" % [part, got, expected]
	for index in got.size():
		if not got[index].distance_to(expected[index]) <= within * UNITS[part]:
			return "%s[%d]: got %s, expected %s" % [part, index, got[index], expected[index]]
	return ""

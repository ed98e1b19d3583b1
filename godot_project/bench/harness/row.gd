extends RefCounted
## A line of the table. Each function adds to it, and returns it for the next.

const Row = preload("res://bench/harness/row.gd")
const Timing = preload("res://bench/harness/timing.gd")

var cells := {}

var _ours: Timing


func _init(title: String, ours: Timing) -> void:
	_ours = ours
	cells = {"title": title, "seconds": ours.seconds, "unit": ours.unit}
	if ours.p99 > 0.0:
		cells.p99 = ours.p99
	if ours.gpu > 0.0:
		cells.gpu = ours.gpu


## The same work in typed GDScript. Fails unless both results agree within `tolerance`; they are
## numbers, vectors, or arrays of these.
func twin(timing: Timing, tolerance := 0.0) -> Row:
	_check("the twin", timing, tolerance)
	cells.twin = timing.seconds
	return self


## The same work done by the addon called `title`, in this run. Its result is checked as a twin's.
func peer(title: String, timing: Timing, tolerance := 0.0) -> Row:
	_check(title, timing, tolerance)
	cells.peer_name = title
	cells.peer = timing.seconds
	return self


## How many times faster we aim to be than the twin.
func target(ratio: float) -> Row:
	cells.target = ratio
	return self


## The most that this work should take, as a multiple of the plainer work's time.
func within(factor: float, plain: Timing) -> Row:
	cells.limit = factor
	cells.plain = plain.seconds
	return self


func note(text: String) -> Row:
	cells.note = text
	return self


func _check(other: String, timing: Timing, tolerance: float) -> void:
	var gap := _gap(_ours.result, timing.result)
	if not gap <= tolerance:
		var texts := [str(_ours.result).left(200), str(timing.result).left(200)]
		push_error("%s: %s is off by %s: %s and %s" % ([cells.title, other, gap] + texts))


# Infinite for a missing or empty result, which proves nothing.
func _gap(a: Variant, b: Variant) -> float:
	if typeof(a) >= TYPE_ARRAY and typeof(b) >= TYPE_ARRAY:
		if a.size() != b.size() or a.is_empty():
			return INF
		var widest := 0.0
		for index: int in a.size():
			widest = maxf(widest, _gap(a[index], b[index]))
		return widest
	if a == null or b == null or typeof(a) != typeof(b):
		return INF
	var gap: float = a.distance_to(b) if a is Vector2 or a is Vector3 else absf(float(a) - float(b))
	return INF if is_nan(gap) else gap

extends RefCounted
## A line of the table. Each function adds to it, and returns it for the next.

const Row = preload("res://bench/harness/row.gd")
const Timing = preload("res://bench/harness/timing.gd")

## What the yardstick took on the machine where the peers were timed.
const PEERS_YARDSTICK_MS := 1.27

var cells := {}

var _ours: Timing


func _init(title: String, ours: Timing) -> void:
	_ours = ours
	cells = {"title": title, "seconds": ours.seconds, "unit": ours.unit}
	if ours.p99 > 0.0:
		cells.p99 = ours.p99


## The same work in typed GDScript. Fails unless both results agree within `tolerance`; they are
## numbers, vectors, or arrays of these.
func twin(timing: Timing, tolerance := 0.0) -> Row:
	var gap := _gap(_ours.result, timing.result)
	if not gap <= tolerance:
		var texts := [str(_ours.result).left(200), str(timing.result).left(200)]
		push_error("%s: the twin is off by %s: %s and %s" % ([cells.title, gap] + texts))
	cells.twin = timing.seconds
	return self


## Another addon's time for this work, where the yardstick took PEERS_YARDSTICK_MS.
func peer(title: String, milliseconds: float) -> Row:
	cells.peer = title
	cells.peer_yardsticks = milliseconds / PEERS_YARDSTICK_MS
	return self


## How many times faster we aim to be than the peer or, with no peer, the twin.
func target(ratio: float) -> Row:
	cells.target = ratio
	return self


## The most that this work should take.
func budget(yardsticks: float) -> Row:
	cells.budget = yardsticks
	return self


## The most that this work should take, as a multiple of the plainer work's time.
func within(factor: float, plain: Timing) -> Row:
	cells.limit = factor
	cells.plain = plain.seconds
	return self


func note(text: String) -> Row:
	cells.note = text
	return self


func needs_yardstick() -> bool:
	return cells.has("peer") or cells.has("budget")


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

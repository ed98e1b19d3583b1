extends Node2D
## A ring of children that glide to near slots of a grid, chosen as Formation2D chooses them.

const SMALL_GROUP := 64
const SPACING := 60.0

var shape := Formation2D.SHAPE_RING
var radius := 100.0

var _starts := PackedVector2Array()
var _slots := PackedVector2Array()
var _time := 0.0

@onready var _members := get_children()


func _ready() -> void:
	for index in _members.size():
		_starts.append(Vector2.from_angle(TAU * index / _members.size()) * radius)
		(_members[index] as Node2D).position = _starts[index]


func _process(delta: float) -> void:
	if shape != Formation2D.SHAPE_GRID:
		return
	if _slots.is_empty():
		_choose_slots()
	_time += delta
	var share := smoothstep(0.0, 1.0, _time)
	for index in _members.size():
		(_members[index] as Node2D).position = _starts[index].lerp(_slots[index], share)


func _choose_slots() -> void:
	var columns := ceili(sqrt(_members.size()))
	var holders := PackedVector3Array()
	var places := PackedVector3Array()
	for index in _members.size():
		var cell := Vector2(index % columns, floorf(index / float(columns)))
		var place := (cell - Vector2.ONE * (columns - 1) / 2.0) * SPACING
		holders.append(Vector3(_starts[index].x, _starts[index].y, index))
		places.append(Vector3(place.x, place.y, 0.0))
	_slots.resize(_members.size())
	_halve(holders, places, false)


# Packed arrays sort by x, so x and y trade places at each level. A holder's z is its number.
func _halve(holders: PackedVector3Array, places: PackedVector3Array, is_swapped: bool) -> void:
	if holders.size() <= SMALL_GROUP:
		_pair_up(holders, places, is_swapped)
		return
	for side: PackedVector3Array in [holders, places]:
		side.sort()
		for index in side.size():
			side[index] = Vector3(side[index].y, side[index].x, side[index].z)
	var half := holders.size() >> 1
	_halve(holders.slice(0, half), places.slice(0, half), not is_swapped)
	_halve(holders.slice(half), places.slice(half), not is_swapped)


func _pair_up(holders: PackedVector3Array, places: PackedVector3Array, is_swapped: bool) -> void:
	for attempt in 16:
		var improved := false
		for a in holders.size():
			for b in a:
				if (holders[a] - holders[b]).dot(places[a] - places[b]) < -1.0:
					var place := places[a]
					places[a] = places[b]
					places[b] = place
					improved = true
		if not improved:
			break
	for index in holders.size():
		var place := Vector2(places[index].x, places[index].y)
		_slots[int(holders[index].z)] = Vector2(place.y, place.x) if is_swapped else place

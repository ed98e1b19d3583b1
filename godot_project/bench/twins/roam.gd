extends RefCounted
## MotionWander for one member, in GDScript, with the same random turns.

const WORD := 0xffffffff
# The two constants of the addon's hash, as signed numbers.
const SALT := -0x61c8864680b583eb
const FACTOR := -0x2e4ab5cd2e6d12fd

var _key: int
var _heading: float
var _turn: float
var _progress := 0.0


func _init(seed_number: int, place: Vector2, velocity: Vector2) -> void:
	var cell := Vector2i((place / 8.0).round())
	_heading = velocity.angle()
	_begin_turn(_combine(_combine(_combine(0, seed_number), cell.x & WORD), cell.y & WORD))


func advance(delta: float) -> Vector2:
	var t := _progress + 0.5 * delta
	if t >= 1.0:
		t -= 1.0
		_heading += _turn
		_begin_turn(_combine(_key, 0))
	_progress = t + 0.5 * delta
	return Vector2.from_angle(_heading + _turn * t * t * (3.0 - 2.0 * t)) * 100.0


func _begin_turn(key: int) -> void:
	_key = key | 1
	_turn = ((_combine(_key, 0) << 32) >> 32) / float(0x7fffffff) * PI / 1.5


# The folded 128-bit product, worked out in halves.
static func _combine(key: int, value: int) -> int:
	var a := (key << 32 | value) ^ SALT
	var b := (a << 29 | (a >> 35) & 0x1fffffff) ^ FACTOR
	var first := _high(a) * (b & WORD) + _high((a & WORD) * (b & WORD))
	var second := (a & WORD) * _high(b) + (first & WORD)
	var folded := (_high(a) * _high(b) + _high(first) + _high(second)) ^ (a * b)
	return _high(folded) ^ folded & WORD


static func _high(number: int) -> int:
	return (number >> 32) & WORD

class_name Scorecard
extends RefCounted
## Holes, strokes and par for a round of golf. It keeps the level's HUD and score, and ends it.

## A hole that is not finished in this many strokes over par loses the round.
const MOST_OVER_PAR: int = 3
const RESULTS: Dictionary[int, String] = {-2: "Eagle!", -1: "Birdie!", 0: "Par", 1: "Bogey"}

## The hole being played, from 0.
var hole: int = 0
var strokes: int = 0

var _level: Level
var _pars: PackedInt32Array
var _total: int = 0


func _init(level: Level, pars: PackedInt32Array) -> void:
	_level = level
	_pars = pars
	_show()


func add_stroke() -> void:
	strokes += 1
	_total += 1
	_show()


## Call when the ball stops outside the cup. False if that was the last stroke allowed.
func may_play_on() -> bool:
	if strokes >= _limit():
		_level.lose("Out of strokes on hole %d." % (hole + 1))
	return _level.is_playing()


## Call when the ball drops. False if that was the last hole; if not, `hole` is now the next.
func hole_out() -> bool:
	var over_par: int = strokes - _pars[hole]
	_level.score += 100 * maxi(MOST_OVER_PAR + 1 - over_par, 1)
	_level.hud.announce("Hole in one!" if strokes == 1 else RESULTS.get(over_par, "In the cup"))
	if hole + 1 == _pars.size():
		_level.win("%d holes in %d strokes." % [_pars.size(), _total])
		return false
	hole += 1
	strokes = 0
	_show()
	return true


func _limit() -> int:
	return _pars[hole] + MOST_OVER_PAR


func _show() -> void:
	_level.hud.show_stat("Hole", "%d / %d" % [hole + 1, _pars.size()])
	_level.hud.show_stat("Par", str(_pars[hole]))
	_level.hud.show_stat("Strokes", "%d / %d" % [strokes, _limit()])

extends RefCounted
## One measurement.

## For each `unit`.
var seconds: float
## "frame", "call" or "run".
var unit: String
## The same in wall time, for frames.
var wall := 0.0
## The 99th-percentile frame in seconds of wall time, or 0.
var p99 := 0.0
## The GPU's own seconds for a frame, or 0 if nothing is drawn.
var gpu := 0.0
## What the work computed, to compare with its twin's.
var result: Variant


func _init(seconds_each: float, of_unit: String) -> void:
	seconds = seconds_each
	unit = of_unit


## Makes a row show its wall time, for work that is shared among threads.
func use_wall_time() -> void:
	seconds = wall

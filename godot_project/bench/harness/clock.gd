extends RefCounted
## A stopwatch of the CPU time of all living threads on Linux, and of wall time elsewhere.

const THREADS := "/proc/self/task"

var _reading_cost := INF
var _start := now()


func _init() -> void:
	for attempt in 5:
		var before := _start
		_start = now()
		_reading_cost = minf(_reading_cost, _start - before)


func elapsed() -> float:
	return now() - _start - _reading_cost


static func now() -> float:
	if OS.get_name() != "Linux":
		return Time.get_ticks_usec() * 1e-6
	# The kernel brings a running thread's total up to date only when it is switched out.
	OS.delay_usec(1)
	var nanoseconds := 0
	for thread in DirAccess.get_directories_at(THREADS):
		var file := FileAccess.open("%s/%s/schedstat" % [THREADS, thread], FileAccess.READ)
		if file:
			nanoseconds += file.get_line().get_slice(" ", 0).to_int()
	return nanoseconds * 1e-9

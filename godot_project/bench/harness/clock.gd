extends RefCounted
## A stopwatch of the CPU time of all living threads on Linux, and of wall time elsewhere.
## A drawn run gets wall time too, since it also waits for the GPU.

const THREADS := "/proc/self/task"
## One reading of the threads counts as part of the work, so anything shorter gets wall time too.
const SHORTEST_MICROSECONDS := 5000

var _start := _read()
var _wall_start := Time.get_ticks_usec()


func elapsed() -> float:
	var wall := Time.get_ticks_usec() - _wall_start
	return wall * 1e-6 if wall < SHORTEST_MICROSECONDS else _since_start()


# Thread by thread, so that one which ends takes no time away.
func _since_start() -> float:
	var now := _read()
	var microseconds := 0.0
	for thread in now:
		microseconds += now[thread] - _start.get(thread, 0.0)
	return microseconds * 1e-6


static func _read() -> Dictionary[String, float]:
	if OS.get_name() != "Linux" or DisplayServer.get_name() != "headless":
		return {"all": Time.get_ticks_usec()}
	# The kernel brings a running thread's total up to date only when it is switched out.
	OS.delay_usec(200)
	var microseconds: Dictionary[String, float] = {}
	for thread in DirAccess.get_directories_at(THREADS):
		var file := FileAccess.open("%s/%s/schedstat" % [THREADS, thread], FileAccess.READ)
		if file:
			microseconds[thread] = file.get_line().get_slice(" ", 0).to_int() * 1e-3
	return microseconds

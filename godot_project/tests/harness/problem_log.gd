@tool
extends Logger
## Collects the errors and warnings that any thread logs.

## How many have been handed out. The harness counts the same in Godot's output.
var taken := 0
## A script error ends its function, so whatever awaits that function may wait for ever.
var script_failed := false

var _problems := []
var _mutex := Mutex.new()


func take() -> Array:
	_mutex.lock()
	var problems := _problems
	_problems = []
	taken += problems.size()
	_mutex.unlock()
	return problems


func _log_error(_function, _file, _line, code, rationale, _notify, type, _backtraces) -> void:
	var text = code if rationale.is_empty() else rationale
	_mutex.lock()
	_problems.append({"text": text, "is_warning": type == ERROR_TYPE_WARNING})
	script_failed = script_failed or type == ERROR_TYPE_SCRIPT
	_mutex.unlock()

extends "res://tests/scenario.gd"


# A release export checks little, so a benchmark could rot unseen.
# @source
func test_every_benchmark_compiles():
	_compile_all("res://bench")


func _compile_all(folder):
	for entry in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			_compile_all(folder.path_join(entry))
		elif entry.ends_with(".gd"):
			check(load(folder.path_join(entry)).can_instantiate(), entry)

extends Node2D
## A user's first scene. It also opens every scene and resource that the addon ships.


func _ready():
	await get_tree().process_frame
	var start = $EnemyWave.position.x
	for frame in 60:
		await get_tree().process_frame
	print("flown in a second: ", roundi($EnemyWave.position.x - start))
	await _open_all("res://addons/arcade_motion")
	get_tree().quit()


func _open_all(folder):
	for entry in ResourceLoader.list_directory(folder):
		var path = folder.path_join(entry)
		if entry.ends_with("/"):
			await _open_all(path)
		elif entry.ends_with(".tres"):
			load(path)
		elif entry.ends_with(".tscn"):
			var scene = load(path).instantiate()
			add_child(scene)
			await get_tree().create_timer(1).timeout
			scene.free()

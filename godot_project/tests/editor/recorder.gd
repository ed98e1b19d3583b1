extends SceneTree
## Plays the scene that is named after `--`, and prints where each Node2D is in every frame.

var _paths := {}


func _initialize() -> void:
	Engine.physics_jitter_fix = 0.0
	await process_frame
	var scene: Node = load(OS.get_cmdline_user_args()[0]).instantiate()
	root.add_child(scene)
	for frame in 121:
		await process_frame
		for node in scene.find_children("*", "Node2D", true, false):
			var places = node.get_positions() if node is Swarm2D else node.global_position
			_paths.get_or_add(scene.get_path_to(node), []).append(places)
	print("@paths ", Marshalls.variant_to_base64(_paths))
	quit()

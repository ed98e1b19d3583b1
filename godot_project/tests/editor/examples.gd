extends "res://tests/scenario.gd"
## The addon's presets and example scenes.

const Parts = preload("res://tests/parts.gd")
const Catalogue = preload("res://tests/editor/catalogue.gd")


func test_every_node_has_an_example_that_runs():
	var shown := {}
	for path in Catalogue.files("examples", "tscn"):
		for dependency in ResourceLoader.get_dependencies(path):
			check(Catalogue.ADDON in dependency, "%s needs %s" % [path, dependency])
		var example: Node = load(path).instantiate()
		add_child(example)
		await frames(2)
		for type in Catalogue.inheriting("Node"):
			if path.get_file().get_basename().replace("_", "") == type.to_lower():
				shown[type] = await _acts(example.find_children("*", type)[0])
		example.free()
	for type in Catalogue.inheriting("Node"):
		check(shown.get(type, false), "an example in which a %s does something" % type)


func _acts(node: Node) -> bool:
	var start = node.global_position
	var volleys := []
	if node is SwarmEmitter2D:
		node.fired.connect(func(): volleys.append(true))
	elif node.has_method("launch"):
		node.launch()
	Input.action_press("ui_right")
	await seconds(4.0)
	Input.action_release("ui_right")
	if node is Swarm2D:
		return node.get_count() > 0
	return node.global_position != start or not volleys.is_empty()


func test_every_preset_moves_a_node_off_the_straight():
	var ships := {}
	for path in Catalogue.files("presets", "tres"):
		ships[path] = Parts.marker(self)
		var values := {"velocity": Vector2(100, 0), "target_position": Vector2(200, 300)}
		values.motion = load(path)
		ships[path].add_child(Parts.make("Mover2D", values))
	check(ships.size() >= 10, "the presets are found")
	await seconds(1.5)
	for path in ships:
		check(ships[path].position.distance_to(Vector2(150, 0)) > 1.0, path)
	await seconds(8.0)

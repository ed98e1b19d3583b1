extends "res://tests/scenario.gd"
## The loop calls the engine on its own nodes unchecked, so it must learn of their end unprompted.

const Parts = preload("res://tests/parts.gd")


func test_a_node_freed_with_its_signals_blocked_is_let_go():
	var survivor = Parts.make("EnemyWave")
	add_child(survivor)
	for type in ["EnemyWave", "EnemyOrbital", "SteeredBoat", "Mover2D", "Formation2D"]:
		var parent = Parts.marker(self)
		parent.add_child(Parts.make(type))
		await frames(2)
		parent.get_child(0).set_block_signals(true)
		parent.free()
	var before = survivor.position.x
	await frames(6)
	check_near(survivor.position.x, before - 20, 0.01)

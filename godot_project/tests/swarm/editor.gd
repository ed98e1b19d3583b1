@tool
extends "res://tests/scenario.gd"
## A swarm and its emitter stay as they are in the editor.


# @editor
func test_nothing_moves_or_fires_in_the_editor():
	var swarm := Swarm2D.new()
	swarm.add_child(SwarmEmitter2D.new())
	add_child(swarm)
	swarm.spawn(Vector2.ONE, Vector2(100, 0))
	await frames(10)
	check_eq(Array(swarm.get_positions()), [Vector2.ONE])
	check_eq(swarm.get_child_count(true), 1)

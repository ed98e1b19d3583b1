extends "res://tests/scenario.gd"
## Builds the boats that this folder's scenarios test.

const Parts = preload("res://tests/parts.gd")


func boat(values := {}, parent: Node = self) -> SteeredBoat:
	await ticks(0)
	var node: SteeredBoat = Parts.make("SteeredBoat", values)
	node.add_child(Parts.circle(10))
	parent.add_child(node)
	return node

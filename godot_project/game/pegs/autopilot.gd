extends ShotAutopilot
## Looks for shots that reach a red peg, and takes the one that is certain to hit most of them.

## The radius of a peg plus the ball's, and a little.
const REACH: float = 25.0


func _list_goals() -> Array[Goal]:
	var goals: Array[Goal] = []
	for peg: Node2D in owner.targets():
		goals.append(Goal.new(peg.global_position, REACH))
	goals.shuffle()
	return goals


func _choose(shots: Array) -> Array:
	shots.sort_custom(func(a: Vector2, b: Vector2) -> bool: return _worth(a) > _worth(b))
	return shots


func _worth(shot: Vector2) -> int:
	var path: ShotPath = predictor.predict(shot)
	var hit: Dictionary[Node, bool] = {}
	for contact: Dictionary in path.contacts:
		if contact.tick < path.certain_ticks and contact.collider.is_in_group(&"targets"):
			hit[contact.collider] = true
	return hit.size()

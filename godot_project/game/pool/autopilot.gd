extends ShotPlanner
## Prefers the shot that is certain to pot most balls, and spares the cue ball.

## The radius of a pocket's shape plus a ball's.
const POCKET_REACH: float = 59.0


func _worth(path: ShotPath) -> float:
	var worth: float = -3.0 if _is_potted(path.positions, path.positions.size()) else 0.0
	for ball: Node2D in owner.get_node(^"Balls").get_children():
		var positions: PackedVector2Array = path.get_positions_of(ball)
		if positions.is_empty():
			continue
		if _is_potted(positions, path.certain_ticks):
			worth += 1.0
		# With nothing on, spread the balls out.
		worth += positions[0].distance_to(positions[-1]) * 0.0001
	return worth


## A pocket's damp stops a predicted ball, so it is enough to look at one tick.
func _is_potted(positions: PackedVector2Array, tick: int) -> bool:
	var place: Vector2 = positions[mini(tick, positions.size() - 1)]
	for pocket: Area2D in owner.get_node(^"Pockets").get_children():
		if place.distance_to(pocket.get_node(^"Shape").global_position) < POCKET_REACH:
			return true
	return false

extends ShotPlanner
## Prefers the shot that is certain to pot most balls, and spares the cue ball.

## A ball whose centre leaves this is in a pocket.
const CLOTH: Rect2 = Rect2(184, 138, 912, 464)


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


func _is_potted(positions: PackedVector2Array, ticks: int) -> bool:
	for tick: int in range(0, mini(ticks, positions.size()), 2):
		if not CLOTH.has_point(positions[tick]):
			return true
	return false

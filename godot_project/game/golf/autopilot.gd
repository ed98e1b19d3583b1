extends ShotPlanner
## Prefers a shot that drops, then one that ends far along the hole's route, and never the water.


func _worth(path: ShotPath) -> float:
	var positions: PackedVector2Array = path.positions
	for tick: int in range(1, positions.size()):
		var step: float = positions[tick].distance_to(positions[tick - 1])
		if owner.drops(positions[tick], step * Engine.physics_ticks_per_second):
			return 10000.0 - tick
		if owner.is_in_water(positions[tick]):
			return -10000.0
	var route: Curve2D = owner.hole.get_node(^"Route").curve
	var end: Vector2 = positions[-1]
	return route.get_closest_offset(end) - end.distance_to(route.get_closest_point(end))

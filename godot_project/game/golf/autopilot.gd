extends ShotAutopilot
## Looks for a putt that drops, and failing that for one that stops far along the hole's route.

const LAY_UP_RADIUS: float = 50.0
const LAY_UP_SPEED: float = 30.0


func _list_goals() -> Array[Goal]:
	var cup: Vector2 = owner.hole.get_node(^"Cup").position
	var goals: Array[Goal] = [Goal.new(cup, owner.CUP_RADIUS, owner.DROP_SPEED * 0.9)]
	var route: Curve2D = owner.hole.get_node(^"Route").curve
	var covered: float = route.get_closest_offset(predictor.body.position)
	for share: float in [0.8, 0.55, 0.3]:
		var spot: Vector2 = route.sample_baked(lerpf(covered, route.get_baked_length(), share))
		goals.append(Goal.new(spot, LAY_UP_RADIUS, LAY_UP_SPEED))
	return goals


func _last_resort() -> Variant:
	return Vector2.from_angle(randf() * TAU) * predictor.max_speed * 0.3

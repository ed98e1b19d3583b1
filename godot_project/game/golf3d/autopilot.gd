extends ShotAutopilot
## Looks for a putt that drops, and failing that for one that stops near the cup.

## Slower than this, the ball has all but stopped.
const STOPPING_SPEED: float = 0.4


func _list_goals() -> Array[Goal]:
	var goals: Array[Goal] = []
	for radius: float in [owner.CUP_RADIUS * 0.9, 1.5, 4.0]:
		goals.append(Goal.new(owner.cup_position(), radius, STOPPING_SPEED))
	return goals


func _last_resort() -> Variant:
	return Vector3.RIGHT.rotated(Vector3.UP, randf() * TAU) * predictor.max_speed * 0.4

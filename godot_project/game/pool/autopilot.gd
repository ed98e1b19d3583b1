extends ShotAutopilot
## Looks for a pot that spares the cue ball, trying the straightest first.

## The radius of a pocket's shape plus a ball's.
const POCKET_REACH: float = 59.0
const MOST_GOALS: int = 8

var _has_broken: bool = false


func _list_goals() -> Array[Goal]:
	var goals: Array[Goal] = []
	# Nothing is certain about the break.
	if _has_broken:
		for ball: Node2D in owner.get_node(^"Balls").get_children():
			for pocket: Area2D in owner.get_node(^"Pockets").get_children():
				var mouth: Vector2 = pocket.get_node(^"Shape").global_position
				goals.append(Goal.new(mouth, POCKET_REACH, 0.0, ball))
	goals.sort_custom(func(a: Goal, b: Goal) -> bool: return _difficulty(a) < _difficulty(b))
	return goals.slice(0, MOST_GOALS)


func _choose(shots: Array) -> Array:
	return shots.filter(_spares_cue_ball)


func _last_resort() -> Variant:
	_has_broken = true
	var ball: Node2D = owner.get_node(^"Balls").get_child(0)
	var aim: Vector2 = predictor.body.position.direction_to(ball.position)
	return aim.rotated(randf_range(-0.01, 0.01)) * predictor.max_speed


func _difficulty(goal: Goal) -> float:
	var to_ball: Vector2 = goal.body.position - predictor.body.position
	var to_pocket: Vector2 = goal.point - goal.body.position
	return to_pocket.length() + 600.0 * absf(to_ball.angle_to(to_pocket))


func _spares_cue_ball(shot: Vector2) -> bool:
	var entries: Array[Dictionary] = predictor.predict(shot).areas
	return entries.all(func(entry: Dictionary) -> bool: return entry.body != predictor.body)

extends Dodger
## Lines up on the nearest enemy ahead, fires without pause, and keeps out of harm's way.

const HOME: Vector2 = Vector2(200, 360)


func _plan() -> Vector2:
	var goal: Vector2 = HOME
	var nearest: float = INF
	for enemy: Area2D in get_tree().get_nodes_in_group(&"targets"):
		var offset: Vector2 = enemy.global_position - player.position
		if offset.length() < 400.0:
			avoid(enemy.global_position, enemy.velocity, 75.0)
		if offset.x > 120.0 and offset.length() < nearest:
			nearest = offset.length()
			goal.y = enemy.global_position.y
	for bullets: Swarm2D in get_tree().get_nodes_in_group(&"enemy_bullets"):
		avoid_members(bullets, 30.0)
	player.get_node(^"Gun").emitting = true
	if nearest < INF:
		owner.fire_missiles()
	return goal

extends Dodger
## Keeps to the open middle and backs off from zombies. Under autoplay the level fires by itself.

const MIDDLE: Vector2 = Vector2(640, 365)


func _plan() -> Vector2:
	for zombie: Zombie in owner.get_node(^"Horde").get_children():
		if zombie.position.distance_to(player.position) < 260.0:
			avoid(zombie.position, zombie.velocity, 90.0)
	var heart: Node2D = get_tree().get_first_node_in_group(&"hearts")
	return heart.position if heart and player.lives < player.max_lives else MIDDLE

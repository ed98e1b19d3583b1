extends Area2D
## Gives a life to the player who touches it.


func _on_body_entered(player: Player) -> void:
	player.lives += 1
	Effects.popup(get_parent(), position, "+1 life")
	Sound.play(&"pickup")
	queue_free()

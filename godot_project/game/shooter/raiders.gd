extends Formation2D
## Flies in as a V, circles as a ring, and flees as a snake. Its `Mover2D` has the three motions.


func _on_step_started(index: int) -> void:
	shape = [SHAPE_V, SHAPE_RING, SHAPE_SNAKE][index]
	spin = 2.0 if shape == SHAPE_RING else 0.0
	if shape == SHAPE_RING:
		create_tween().tween_callback(_send_scout).set_delay(2.0)


## One ship flies off by itself for a moment, and then goes back to its slot.
func _send_scout() -> void:
	for scout: EnemyWave in get_members().slice(0, 1):
		release(scout)
		var recall: Callable = func() -> void:
			if not scout.is_dying:
				join(scout)
		scout.create_tween().tween_callback(recall).set_delay(1.5)

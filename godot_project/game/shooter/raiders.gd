extends Formation2D
## Flies in as a V, circles as a ring, and flees as a snake. Its `Mover2D` has the three motions.


func _on_step_started(index: int) -> void:
	shape = [SHAPE_V, SHAPE_RING, SHAPE_SNAKE][index]
	spin = 2.0 if shape == SHAPE_RING else 0.0

@tool
extends MotionScript
## Snow on the wind: each flake sways to its own rhythm as it drifts left.

@export var sway: float = 45.0


func _move(
	_positions: PackedVector2Array,
	velocities: PackedVector2Array,
	_headings: PackedVector2Array,
	ages: PackedFloat32Array,
	_targets: PackedVector2Array,
	seeds: PackedInt64Array,
	_delta: float
) -> PackedVector2Array:
	for i: int in velocities.size():
		velocities[i].y = sway * sin(2.0 * ages[i] + seeds[i])
	return velocities

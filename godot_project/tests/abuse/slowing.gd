extends MotionScript
## A scripted motion in a file of its own, as an inner class would not survive being saved.


func _move(_positions, velocities, _headings, _ages, _targets, _seeds, _delta):
	for index in velocities.size():
		velocities[index] = velocities[index].limit_length(1000) * 0.99
	return velocities

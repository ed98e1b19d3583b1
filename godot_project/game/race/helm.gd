extends Node
## Drives its parent boat round a course through `steer_input`: a rival, or the autopilot.

@export var course: Curve2D
## How far along the course it aims, in pixels. More cuts the corners.
@export var look_ahead: float = 150.0

@onready var _boat: SteeredBoat = get_parent()


func _physics_process(_delta: float) -> void:
	var along: float = course.get_closest_offset(_boat.position) + look_ahead
	var aim: Vector2 = course.sample_baked(fmod(along, course.get_baked_length()))
	_boat.steer_input = _boat.position.direction_to(aim)

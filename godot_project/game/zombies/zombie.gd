class_name Zombie
extends CharacterBody2D
## A zombie's health. Its `Mover2D` child does all the walking.

signal died

@export var hp: int = 3
@export var points: int = 10


func hit() -> void:
	hp -= 1
	Effects.flash(self)
	if hp == 0:
		died.emit()
		queue_free()

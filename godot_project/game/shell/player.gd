class_name Player
extends CharacterBody2D
## A steered character with lives. Its `Mover2D` child moves it and slides it along walls.

signal died

const SAFE_BLINKS: int = 8

@export var speed: float = 300.0
@export var max_lives: int = 3

## Where to go, at most 1 long. It is set from the keys or the stick, or by an autopilot.
var steer: Vector2
var lives: int:
	set(value):
		lives = clampi(value, 0, max_lives)
		_level.hud.show_stat("Lives", str(lives))

var _blink: Tween

@onready var _level: Level = owner
@onready var _mover: Mover2D = $Mover2D


func _ready() -> void:
	lives = max_lives


func _physics_process(_delta: float) -> void:
	if not _level.is_playing():
		steer = Vector2.ZERO
	elif not _level.autoplay:
		steer = Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	_mover.velocity = steer * speed


## Takes a life, unless the player is still blinking from the last hit.
func hurt() -> void:
	if not _level.is_playing() or (_blink and _blink.is_running()):
		return
	lives -= 1
	Sound.play(&"hurt")
	Effects.burst(_level, position, Palette.CORAL, 1.5)
	if lives == 0:
		hide()
		died.emit()
		return
	_blink = create_tween().set_loops(SAFE_BLINKS)
	_blink.tween_property(self, ^"modulate:a", 1.0, 0.2).from(0.2)

class_name Level
extends Node
## What every level has: a HUD, a score, winning and losing, pause, restart and autoplay.
##
## A level's script extends this, sets itself up in `_ready`, and calls [method win] or
## [method lose]. Its root may be a 2D or a 3D node.

signal finished(won: bool)

enum State { PLAYING, WON, LOST }

const HUD_SCENE: PackedScene = preload("res://game/shell/hud.tscn")
const AUTOPLAY_RESTART_DELAY: float = 3.0

@export var title: String
## One sentence, shown as the level starts.
@export var goal: String
## Each as "Key: what it does".
@export var controls: PackedStringArray
## Plays in the player's place. It is processed only under autoplay, until the level ends.
@export var autopilot: Node

var autoplay: bool = false
var state: State = State.PLAYING
var hud: Hud
var score: int = 0:
	set(value):
		if state == State.PLAYING:
			score = value
			hud.show_score(score)


func _enter_tree() -> void:
	hud = HUD_SCENE.instantiate()
	hud.restart_pressed.connect(restart)
	hud.menu_pressed.connect(open_menu)
	hud.ready.connect(hud.introduce.bind(title, goal, controls, autoplay))
	add_child(hud)
	if not autoplay:
		_stop_autopilot()


func is_playing() -> bool:
	return state == State.PLAYING


## True while the level should listen to the keyboard, mouse or stick.
func is_player_in_control() -> bool:
	return is_playing() and not autoplay


func win(message: String) -> void:
	_finish(State.WON, message)


func lose(message: String) -> void:
	_finish(State.LOST, message)


func restart() -> void:
	Screens.swap(self, scene_file_path)


func open_menu() -> void:
	Screens.swap(self, Screens.MENU)


## Calls `action` after `seconds` of unpaused time, unless the level is closed first.
func after(seconds: float, action: Callable) -> void:
	create_tween().tween_callback(action).set_delay(seconds)


func _finish(outcome: State, message: String) -> void:
	if not is_playing():
		return
	state = outcome
	_stop_autopilot()
	hud.show_result(outcome == State.WON, message, score)
	if autoplay:
		after(AUTOPLAY_RESTART_DELAY, restart)
	finished.emit(outcome == State.WON)


func _stop_autopilot() -> void:
	if autopilot:
		autopilot.process_mode = PROCESS_MODE_DISABLED

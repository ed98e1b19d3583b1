class_name Hud
extends CanvasLayer
## The score, a level's own figures, its controls, and the pause and result panels.

signal restart_pressed
signal menu_pressed

const STAT_SCENE: PackedScene = preload("res://game/shell/stat.tscn")
const SHARED_CONTROLS: PackedStringArray = ["P: pause", "R: restart", "M: sound", "Esc: menu"]

var _stats: Dictionary[String, Label] = {}
var _announcement_fade: Tween
var _has_result: bool = false


func _ready() -> void:
	%Restart.pressed.connect(restart_pressed.emit)
	%Menu.pressed.connect(menu_pressed.emit)
	$TouchControls.visibility_changed.connect(_on_touched)
	Sound.add_clicks(self)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		restart_pressed.emit()
	elif event.is_action_pressed(&"menu"):
		menu_pressed.emit()
	elif event.is_action_pressed(&"pause"):
		_toggle_pause()


func introduce(title: String, goal: String, controls: PackedStringArray, autoplay: bool) -> void:
	%Title.text = title + (" · autoplay" if autoplay else "")
	for control: String in controls + SHARED_CONTROLS:
		%Controls.add_item(_label(control.get_slice(": ", 0), &"Key"), 6.0)
		%Controls.add_item(_label(control.get_slice(": ", 1), &"Hint"), 16.0)
	$TouchControls.set_up(controls)
	announce(goal, 2.5)


## For a level that reads touches itself.
func hide_stick() -> void:
	$TouchControls.has_stick = false


## Whether the player has touched the screen, and so has the stick and buttons.
func is_touched() -> bool:
	return $TouchControls.visible


func show_score(score: int) -> void:
	%Score.text = str(score)


## Shows a figure at the top right, such as "Lap" and "2 / 3". A new caption adds one.
func show_stat(caption: String, value: String) -> void:
	if caption not in _stats:
		var stat: Control = STAT_SCENE.instantiate()
		stat.get_node(^"Caption").text = caption
		%Stats.add_item(stat, 0.0)
		_stats[caption] = stat.get_node(^"Figure")
	_stats[caption].text = value


## Shows a line across the screen for a moment.
func announce(text: String, seconds: float = 1.2) -> void:
	%Announcement.text = text
	%Announcement.modulate.a = 1.0
	if _announcement_fade:
		_announcement_fade.kill()
	_announcement_fade = create_tween()
	_announcement_fade.tween_property(%Announcement, ^"modulate:a", 0.0, 0.3).set_delay(seconds)


func show_result(won: bool, message: String, score: int) -> void:
	_has_result = true
	Sound.play(&"win" if won else &"lose")
	%Announcement.hide()
	var heading: String = "You win!" if won else "Game over"
	_fill_panel(heading, Palette.SUN if won else Palette.CORAL, "%s\nScore %d" % [message, score])
	# The delay lets the last moment be seen, and keeps a last shot from pressing a button.
	%Overlay.modulate.a = 0.0
	var fade: Tween = create_tween()
	fade.tween_callback(%Overlay.show).set_delay(0.6)
	fade.tween_property(%Overlay, ^"modulate:a", 1.0, 0.3)
	fade.tween_callback(%Restart.grab_focus)


func _on_touched() -> void:
	%Controls.visible = not is_touched()


func _toggle_pause() -> void:
	if _has_result:
		return
	get_tree().paused = not get_tree().paused
	_fill_panel(
		"Paused", Palette.CREAM, "Press %s to play on." % ("Pause" if is_touched() else "P")
	)
	%Overlay.visible = get_tree().paused


func _fill_panel(heading: String, color: Color, message: String) -> void:
	%Heading.text = heading
	%Heading.add_theme_color_override(&"font_color", color)
	%Message.text = message


func _label(text: String, style: StringName) -> Label:
	var label: Label = Label.new()
	label.text = text
	label.theme_type_variation = style
	return label

class_name TouchControls
extends Node2D
## A stick and buttons that press the input actions. They appear at the first touch.

const STICK_RADIUS: float = 70.0
const BUTTON_RADIUS: float = 52.0
const SMALL_BUTTON_RADIUS: float = 36.0
## Where the stick is drawn until a finger on the left half of the screen takes it.
const STICK_HOME: Vector2 = Vector2(150, 580)
const MIDDLE: float = 640.0
const MOUSE_FROM_TOUCH: int = InputEvent.DEVICE_ID_EMULATION
## The action and caption of the button that stands in for each key.
const BUTTONS: Dictionary[String, Array] = {
	"Space": [&"fire", "Fire"],
	"X": [&"missile", "Missile"],
	"G": [&"guide", "Guide"],
	"Shift": [&"boost", "Boost"]
}

var has_stick: bool = false

var _buttons: Array[TouchButton] = []
var _stick_finger: int = -1
var _stick_centre: Vector2 = STICK_HOME
var _tilt: Vector2 = Vector2.ZERO


class TouchButton:
	var action: StringName
	var caption: String
	var centre: Vector2
	var radius: float
	var finger: int = -1

	func _init(of_action: StringName, text: String, at: Vector2, size: float) -> void:
		action = of_action
		caption = text
		centre = at
		radius = size

	func press(by_finger: int) -> void:
		finger = by_finger
		var event: InputEventAction = InputEventAction.new()
		event.action = action
		event.pressed = finger >= 0
		Input.parse_input_event(event)


## `controls` are a level's, each as "Key: what it does".
func set_up(controls: PackedStringArray) -> void:
	_buttons = [TouchButton.new(&"pause", "Pause", Vector2(1224, 140), SMALL_BUTTON_RADIUS)]
	for control: String in controls:
		var key: String = control.get_slice(": ", 0)
		has_stick = has_stick or key == "Arrows"
		if key in BUTTONS:
			var centre: Vector2 = Vector2(1310 - 130 * _buttons.size(), 630)
			_buttons.append(
				TouchButton.new(BUTTONS[key][0], BUTTONS[key][1], centre, BUTTON_RADIUS)
			)


func _exit_tree() -> void:
	for button: TouchButton in _buttons:
		if button.finger >= 0:
			button.press(-1)
	if _stick_finger >= 0:
		_push_stick(Vector2.ZERO)


func _input(event: InputEvent) -> void:
	if event is InputEventScreenTouch:
		show()
		queue_redraw()
		for button: TouchButton in _buttons:
			if event.pressed and _is_on(button, event.position):
				button.press(event.index)
				get_viewport().set_input_as_handled()
			elif not event.pressed and button.finger == event.index:
				button.press(-1)
		if not event.pressed and event.index == _stick_finger:
			_stick_finger = -1
			_stick_centre = STICK_HOME
			_push_stick(Vector2.ZERO)
	elif event is InputEventScreenDrag and event.index == _stick_finger:
		_push_stick(((event.position - _stick_centre) / STICK_RADIUS).limit_length())
	elif event is InputEventMouseButton and event.device == MOUSE_FROM_TOUCH and event.pressed:
		if _buttons.any(_is_on.bind(event.position)):
			get_viewport().set_input_as_handled()


# Unhandled, so that sliders and dialogs get a touch first.
func _unhandled_input(event: InputEvent) -> void:
	var touch: InputEventScreenTouch = event as InputEventScreenTouch
	if touch and touch.pressed and touch.position.x < MIDDLE and has_stick and _stick_finger < 0:
		_stick_finger = touch.index
		_stick_centre = touch.position


func _draw() -> void:
	if has_stick:
		_draw_disc(_stick_centre, STICK_RADIUS, false)
		draw_circle(_stick_centre + _tilt * STICK_RADIUS, 30.0, Palette.CREAM, true, -1.0, true)
	var font: Font = ThemeDB.fallback_font
	for button: TouchButton in _buttons:
		_draw_disc(button.centre, button.radius, button.finger >= 0)
		var start: Vector2 = button.centre + Vector2(-button.radius, 6.0)
		var width: float = 2.0 * button.radius
		draw_string(
			font, start, button.caption, HORIZONTAL_ALIGNMENT_CENTER, width, 18, Palette.CREAM
		)


func _draw_disc(centre: Vector2, radius: float, is_pressed: bool) -> void:
	draw_circle(centre, radius, Color(Palette.INK, 0.8 if is_pressed else 0.45))
	draw_circle(centre, radius, Palette.CREAM, false, 2.0, true)


func _is_on(button: TouchButton, point: Vector2) -> bool:
	return point.distance_to(button.centre) <= button.radius + 10.0


func _push_stick(tilt: Vector2) -> void:
	_tilt = tilt
	queue_redraw()
	var strengths: Dictionary[StringName, float] = {
		&"move_left": -tilt.x, &"move_right": tilt.x, &"move_up": -tilt.y, &"move_down": tilt.y
	}
	for action: StringName in strengths:
		if strengths[action] > 0.0:
			Input.action_press(action, strengths[action])
		else:
			Input.action_release(action)

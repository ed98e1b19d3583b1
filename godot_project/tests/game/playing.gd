extends "res://tests/scenario.gd"
## What the sample game's scenarios share: opening a screen, and real input events.


## Opens a level, or the menu, as this node's only child.
func open(screen_name: String, autoplay := false) -> Node:
	seed(1)
	var path := Screens.MENU if screen_name == "menu" else Screens.level_path(screen_name)
	add_child(Screens.make(path, autoplay))
	await frames(2)
	return screen()


func screen() -> Node:
	return get_child(0)


## Waits until `condition` holds, and fails if that takes more than `limit` seconds of play.
func until(condition: Callable, limit: float, what: String) -> bool:
	for frame in limit * fps:
		if condition.call():
			break
		await frames()
	return check(condition.call(), "%s within %s s" % [what, limit])


func until_finished(level: Level, limit: float) -> void:
	await until(func(): return not level.is_playing(), limit, "the level ends")


func hold(keycode: Key, duration := 0.05) -> void:
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.keycode = keycode
		event.physical_keycode = keycode
		event.pressed = pressed
		Input.parse_input_event(event)
		await seconds(duration if pressed else 0.05)


## Presses the left button at `from` and lets go at `to`, both in the game's 1280 x 720.
func drag(from: Vector2, to: Vector2, duration := 0.05) -> void:
	await _move_pointer(from, 0)
	await _click(from, true)
	await _move_pointer(to, MOUSE_BUTTON_MASK_LEFT)
	await seconds(duration)
	await _click(to, false)


func click(control: Control) -> void:
	var centre := control.get_global_rect().get_center()
	await drag(centre, centre)


func _move_pointer(to: Vector2, button_mask: int) -> void:
	var event := InputEventMouseMotion.new()
	event.button_mask = button_mask
	await _send_at(event, to)


func _click(at: Vector2, pressed: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = pressed
	await _send_at(event, at)


func _send_at(event: InputEventMouse, at: Vector2) -> void:
	event.position = get_viewport().get_final_transform() * at
	event.global_position = event.position
	Input.parse_input_event(event)
	await frames(2)

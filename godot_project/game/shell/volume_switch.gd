extends Button
## Steps the game's volume through loud, quiet and off. M does the same, even while it is hidden.

const STEPS: Dictionary[String, float] = {"loud": 1.0, "quiet": 0.3, "off": 0.0}

static var _step: int = 0


func _ready() -> void:
	_apply()


func _pressed() -> void:
	_step = (_step + 1) % STEPS.size()
	_apply()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"volume"):
		_pressed()
		Sound.play(&"click")


func _apply() -> void:
	var title: String = STEPS.keys()[_step]
	text = "Sound: " + title
	AudioServer.set_bus_mute(0, STEPS[title] == 0.0)
	AudioServer.set_bus_volume_linear(0, maxf(STEPS[title], 0.001))

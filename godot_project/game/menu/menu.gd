extends Control
## A card for each level, and the autoplay switch.

var autoplay: bool = false


func _ready() -> void:
	for card: LevelCard in %Cards.get_children():
		card.pressed.connect(_open.bind(card.level_name))
	Sound.add_clicks(self)
	%Cards.get_child(0).grab_focus()
	%Quit.pressed.connect(get_tree().quit)
	%Autoplay.toggled.connect(_on_autoplay_toggled)
	%Autoplay.button_pressed = autoplay


func _open(level_name: String) -> void:
	Screens.swap(self, Screens.level_path(level_name))


func _on_autoplay_toggled(on: bool) -> void:
	autoplay = on
	%Autoplay.text = "Autoplay: on" if on else "Autoplay: off"

extends EnemyWave
## The airship. As it weakens it changes from one child of `Phases`, a set of guns, to the next.

@onready var _full_hp: int = hp


func _show_health() -> void:
	var health: float = float(hp) / _full_hp
	$Overlay/Health.value = health
	var phases: Array[Node] = $Phases.get_children()
	var current: int = floori((1.0 - health) * phases.size())
	for index: int in phases.size():
		for gun: SwarmEmitter2D in phases[index].get_children():
			gun.emitting = index == current and is_in_group(&"targets")


func _on_died() -> void:
	$Overlay.hide()
	get_tree().call_group(&"enemy_bullets", &"clear")
	for color: Color in [Palette.VIOLET, Palette.CORAL, Palette.SUN]:
		Effects.burst(get_parent(), position, color, randf_range(2.5, 4.0))

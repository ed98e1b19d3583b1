extends Level
## A plane against waves of enemies. Each wave is a scene in waves/, with its motion set there.

const SCREEN: Rect2 = Rect2(0, 0, 1280, 720)

@export var waves: Array[PackedScene]
@export var missile_scene: PackedScene
@export var heart_scene: PackedScene

var wave_number: int = 0

var _wave: Node2D


func _ready() -> void:
	hud.show_stat("Wave", "1 / %d" % waves.size())
	$Player/Gun.fired.connect(Sound.play.bind(&"shot"))
	after(1.0, _next_wave)


func _physics_process(_delta: float) -> void:
	if not is_playing():
		$Player/Gun.emitting = false
	elif not autoplay:
		$Player/Gun.emitting = Input.is_action_pressed(&"fire")
		if Input.is_action_pressed(&"missile"):
			fire_missiles()
	$Player/Sprite2D.rotation = lerpf($Player/Sprite2D.rotation, $Player.steer.y * 0.25, 0.2)
	hud.show_stat("Missiles", "ready" if $Reload.is_stopped() else str(ceili($Reload.time_left)))
	if _wave:
		_watch_wave()


func fire_missiles() -> void:
	if not $Reload.is_stopped():
		return
	$Reload.start()
	Sound.play(&"boost")
	for angle: float in [-1.2, 1.2]:
		var missile: CharacterBody2D = missile_scene.instantiate()
		missile.position = $Player.position
		missile.get_node(^"Mover2D").angle = angle
		add_child(missile)


func _next_wave() -> void:
	_wave = waves[wave_number].instantiate()
	wave_number += 1
	$Waves.add_child(_wave)
	_wave.create_tween().tween_property(_wave, ^"modulate:a", 1.0, 0.5).from(0.0)
	hud.show_stat("Wave", "%d / %d" % [wave_number, waves.size()])
	if wave_number > 1:
		hud.announce(String(_wave.name).capitalize())
	for squadron: Formation2D in _wave.find_children("*", "Formation2D"):
		squadron.member_lost.connect(_on_member_lost.bind(squadron))
		squadron.dive_started.connect(Sound.play.bind(&"dive").unbind(1))
	for enemy: Area2D in get_tree().get_nodes_in_group(&"enemies"):
		enemy.died.connect(_on_enemy_died.bind(enemy))
		enemy.despawned.connect(enemy.remove_from_group.bind(&"targets"))
	for bullets: Swarm2D in _wave.find_children("*", "Swarm2D"):
		if bullets.is_in_group(&"enemy_bullets"):
			bullets.hit.connect(_on_wave_bullet_hit.unbind(2))


## Arms the enemies that come on screen, and ends an empty wave.
func _watch_wave() -> void:
	var enemies: Array[Node] = get_tree().get_nodes_in_group(&"enemies")
	for enemy: Area2D in enemies:
		if not enemy.is_in_group(&"targets"):
			if SCREEN.has_point(enemy.global_position) and not enemy.is_dying:
				_arm(enemy)
	if enemies.is_empty() and is_playing():
		_wave.queue_free()
		_wave = null
		if wave_number == waves.size():
			score += 500 * $Player.lives
			win("The Clockmaker is down.")
		else:
			_next_wave()


func _arm(enemy: Area2D) -> void:
	enemy.add_to_group(&"targets")
	# A boss's own script starts the guns of its phases.
	for gun: SwarmEmitter2D in enemy.find_children("*", "SwarmEmitter2D", false):
		gun.emitting = true


func _on_enemy_died(enemy: Area2D) -> void:
	var points: int = enemy.get_meta(&"points")
	score += points
	Sound.play(&"explosion")
	enemy.remove_from_group(&"targets")
	Effects.burst(self, enemy.global_position, Palette.SUN, 1.3)
	Effects.popup(self, enemy.global_position, str(points))
	enemy.create_tween().tween_property(enemy, ^"modulate", Color(0.4, 0.4, 0.6, 0.0), 0.9)


## Shooting down the last of a squadron drops a heart.
func _on_member_lost(member: Node2D, squadron: Formation2D) -> void:
	if squadron.get_members().is_empty() and member and member.is_dying:
		var heart: Area2D = heart_scene.instantiate()
		heart.position = member.global_position
		heart.get_node(^"Mover2D").velocity = Vector2(-130, 0)
		add_child.call_deferred(heart)


func _on_player_bullet_hit(_id: int, _enemy: Node, at: Vector2, _normal: Vector2) -> void:
	Effects.burst(self, at, Palette.CREAM, 0.35)
	Sound.play(&"hit")


func _on_wave_bullet_hit(_id: int, collider: Node) -> void:
	if collider == $Player:
		$Player.hurt()


func _on_player_died() -> void:
	lose("Shot down in wave %d." % wave_number)

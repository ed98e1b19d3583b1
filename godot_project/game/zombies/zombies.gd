extends Level
## Hold out until dawn. The horde's chasing and its way round the tombs are set in walker.tscn.

const MOST_ZOMBIES: int = 60
const KILLS_PER_HEART: int = 60

@export var walker_scene: PackedScene
@export var runner_scene: PackedScene
@export var heart_scene: PackedScene

var _kills: int = 0

@onready var _player: Player = $Player
@onready var _gun: SwarmEmitter2D = $Player/Body/Gun


func _ready() -> void:
	_gun.fired.connect(Sound.play.bind(&"shot"))


func _physics_process(_delta: float) -> void:
	if not is_playing():
		_gun.emitting = false
		return
	hud.show_stat("Dawn in", str(ceili($Night.time_left)))
	$Dawn.color.a = 0.25 * _night_gone() ** 6
	if $Player/Hurtbox.has_overlapping_bodies():
		_player.hurt()
	# A finger on the stick counts as a click too.
	if Input.is_action_pressed(&"fire_at_pointer") and not autoplay and not hud.is_touched():
		_aim_at(_player.get_global_mouse_position(), true)
	elif (autoplay or Input.is_action_pressed(&"fire")) and $Horde.get_child_count() > 0:
		_aim_at($Horde.get_children().reduce(_nearer).position, true)
	else:
		_aim_at(_player.position + _player.steer, false)


func _aim_at(point: Vector2, firing: bool) -> void:
	if point != _player.position:
		$Player/Body.look_at(point)
	_gun.emitting = firing


func _nearer(one: Node2D, other: Node2D) -> Node2D:
	var at: Vector2 = _player.position
	return one if at.distance_to(one.position) < at.distance_to(other.position) else other


func _night_gone() -> float:
	return 1.0 - $Night.time_left / $Night.wait_time


func _on_spawn_timeout() -> void:
	$Spawn.wait_time = lerpf(2.2, 1.2, _night_gone())
	for _each: int in mini(7, MOST_ZOMBIES - $Horde.get_child_count()):
		var scene: PackedScene = runner_scene if randf() < 0.4 * _night_gone() else walker_scene
		var zombie: Zombie = scene.instantiate()
		zombie.position = $Outskirts.curve.sample_baked(
			randf() * $Outskirts.curve.get_baked_length()
		)
		zombie.died.connect(_on_zombie_died.bind(zombie))
		$Horde.add_child(zombie)


func _on_bullet_hit(_id: int, collider: Node, at: Vector2, _normal: Vector2) -> void:
	if collider is Zombie:
		collider.hit()
		Sound.play(&"hit")
	else:
		Effects.burst(self, at, Palette.CREAM, 0.3)


func _on_zombie_died(zombie: Zombie) -> void:
	score += zombie.points
	_kills += 1
	Sound.play(&"bump", 0.6)
	Effects.burst(self, zombie.position, Palette.GRASS, 0.8)
	if _kills % KILLS_PER_HEART == 0:
		var heart: Area2D = heart_scene.instantiate()
		heart.position = zombie.position.clamp(Vector2(80, 100), Vector2(1200, 640))
		add_child.call_deferred(heart)


func _on_dawn() -> void:
	if not is_playing():
		return
	score += 200 * _player.lives
	hud.show_stat("Dawn in", "0")
	win("Dawn at last. %d zombies stopped." % _kills)
	for zombie: Zombie in $Horde.get_children():
		Effects.burst(self, zombie.position, Palette.SUN)
		zombie.queue_free()


func _on_player_died() -> void:
	lose("Caught, %d s before dawn." % ceili($Night.time_left))


func _on_finished(_won: bool) -> void:
	$Spawn.stop()

extends "res://bench/bench.gd"
## EnemyWave against the script that it replaces.

var _circle := CircleShape2D.new()
var _texture := ImageTexture.create_from_image(Image.create(32, 32, false, Image.FORMAT_RGB8))


class ScriptedEnemy:
	extends Area2D

	var speed := 200.0
	var wave_amplitude := 100.0
	var wave_frequency := 3.0
	var hp := 3

	var _time := 0.0
	@onready var _start := position

	func _process(delta: float) -> void:
		_time += delta
		position = _start + Vector2(-speed * _time, wave_amplitude * sin(wave_frequency * _time))

	func take_hit(_projectile: Area2D) -> void:
		hp -= 1


func bench_empty_frame() -> void:
	row("An empty scene", await time_frames(func(_stage: Node2D) -> void: pass, 2000))


func bench_shape_and_sprite() -> void:
	for count: int in [1000, 10_000]:
		await _compare("%s wave enemies, shape and sprite", count, true)


func bench_bare() -> void:
	await _compare("%s wave enemies, bare Area2D", 1000, false)


func bench_spawn_and_free() -> void:
	var populate := func(stage: Node2D, is_native: bool) -> void:
		_build(stage, _native if is_native else _wired, 1000, false)
	var title := "Spawning 1,000 wave enemies, a frame, and freeing them"
	await compare_once(title, spawning.bind(populate))


# @drawn
# @setting display/window/size/viewport_width=1920
# @setting display/window/size/viewport_height=1080
func bench_drawn() -> void:
	await _compare("%s wave enemies, drawn", 1000, true)
	if has_gpu():
		await _compare("%s wave enemies, drawn", 10_000, true)


func _compare(title: String, count: int, dressed: bool) -> Row:
	var build := func(stage: Node2D, is_native: bool) -> Callable:
		return _build(stage, _native if is_native else _scripted, count, dressed)
	return await compare_frames(title % with_commas(count), build, 0.01, 30, 10)


func _native() -> Area2D:
	return EnemyWave.new()


func _scripted() -> Area2D:
	return ScriptedEnemy.new()


# The tutorial's enemy listens for projectiles, as ours does. That costs nothing in a frame.
func _wired() -> Area2D:
	var enemy := ScriptedEnemy.new()
	enemy.area_entered.connect(enemy.take_hit)
	return enemy


func _build(stage: Node2D, create: Callable, count: int, dressed: bool) -> Callable:
	for index in count:
		var enemy: Area2D = create.call()
		enemy.position = random_place()
		enemy.collision_layer = 2
		enemy.collision_mask = 4
		if dressed:
			var shape := CollisionShape2D.new()
			shape.shape = _circle
			enemy.add_child(shape)
			var sprite := Sprite2D.new()
			sprite.texture = _texture
			enemy.add_child(sprite)
		stage.add_child(enemy)
	return positions_of(stage)

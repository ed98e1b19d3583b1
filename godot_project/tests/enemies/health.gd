extends "res://tests/scenario.gd"

const Parts = preload("res://tests/parts.gd")
const FLASH_SHADER := """
shader_type canvas_item;
uniform bool flash_active = false;
void fragment() { if (flash_active) { COLOR.rgb = vec3(0.0, 1.0, 0.0); } }
"""


func enemy(type := "EnemyWave", values := {}) -> Area2D:
	var still := {speed = 0, wave_amplitude = 0} if type == "EnemyWave" else {orbit_radius = 0}
	var node: Area2D = Parts.make(type, still.merged(values))
	node.add_child(Parts.circle(20))
	add_child(node)
	return node


func area(group := "projectiles") -> Area2D:
	var node := Area2D.new()
	node.add_child(Parts.circle(4))
	node.add_to_group(group)
	add_child(node)
	return node


func red_enemy(at: Vector2, material: Material) -> Area2D:
	var image := Image.create(40, 40, false, Image.FORMAT_RGB8)
	image.fill(Color.RED)
	var texture := ImageTexture.create_from_image(image)
	var node := enemy("EnemyWave", {position = at, flash_time = 0.2})
	node.add_child(Parts.make("Sprite2D", {texture = texture, material = material}))
	return node


func test_a_projectile_costs_one_hp_and_is_freed():
	for type in ["EnemyWave", "EnemyOrbital"]:
		var node := enemy(type)
		var amounts := []
		node.damaged.connect(amounts.append)
		var bullet := area()
		await ticks(4)
		check_eq(node.hp, 2, type)
		check_eq(amounts, [1], type)
		check(not is_instance_valid(bullet), type)
		node.free()


func test_other_areas_and_enemies_are_left_alone():
	var pair := [enemy(), enemy("EnemyOrbital")]
	var player := area("players")
	await ticks(4)
	check_eq([pair[0].hp, pair[1].hp], [3, 3])
	check(is_instance_valid(player))


func test_with_no_group_any_area_but_an_enemy_hurts():
	var node := enemy("EnemyWave", {projectile_group = ""})
	var other := enemy("EnemyOrbital")
	await ticks(4)
	check_eq(node.hp, 3)
	area("anything")
	await ticks(4)
	check_eq([node.hp, other.hp], [2, 3])


func test_one_bullet_is_spent_on_one_enemy():
	var pair := [enemy(), enemy("EnemyOrbital")]
	area()
	await ticks(4)
	check_eq(pair[0].hp + pair[1].hp, 5)


func test_at_zero_hp_it_stops_colliding_and_is_freed_a_second_later():
	var node := enemy("EnemyWave", {hp = 1, fall_gravity = 0})
	var deaths := []
	node.died.connect(func(): deaths.append(node.is_dying))
	var bullets := [area(), area()]
	await node.died
	await frames(0)
	var sensor := area("sensors")
	node.take_damage(1)
	node.die()
	await seconds(0.9)
	check_eq(deaths, [true])
	check_eq(bullets.filter(func(bullet): return is_instance_valid(bullet)).size(), 1)
	check(node not in sensor.get_overlapping_areas())
	await seconds(0.15)
	check(not is_instance_valid(node))


func test_setting_hp_to_zero_kills_and_a_handler_can_save():
	var doomed := enemy()
	var saved := enemy()
	saved.damaged.connect(func(_amount): saved.hp = 1)
	doomed.hp = 0
	saved.take_damage(10)
	await frames()
	check(doomed.is_dying)
	check(not saved.is_dying)


# @drawn
func test_only_the_one_hit_flashes_with_or_without_the_material():
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = FLASH_SHADER
	var row := []
	for index in 4:
		row.append(red_enemy(Vector2(100 + 100 * index, 100), material if index < 2 else null))
	var colours := func(image): return row.map(func(node): return image.get_pixelv(node.position))
	row[0].take_damage(1)
	row[2].take_damage(1)
	check_eq(
		colours.call(await screenshot("flash")), [Color.GREEN, Color.RED, Color.WHITE, Color.RED]
	)
	await seconds(0.25)
	check_eq(colours.call(await screenshot("flash_over")).count(Color.RED), 4)
	check_eq(row[0].get_child(1).material, material)


func colour_of(node: Node2D) -> Color:
	await RenderingServer.frame_post_draw
	return get_tree().root.get_texture().get_image().get_pixelv(node.global_position)


# @drawn
func test_a_second_hit_starts_the_flash_again():
	var node := red_enemy(Vector2(100, 100), null)
	for hit in 2:
		node.take_damage(1)
		await frames(8)
		check_eq(await colour_of(node), Color.WHITE)
		await frames(0)
	await seconds(0.1)
	check_eq(await colour_of(node), Color.RED)


# @drawn
func test_a_copy_or_a_turret_is_not_left_white():
	var boss := red_enemy(Vector2(100, 100), null)
	var turret := red_enemy(Vector2(200, 100), null)
	turret.reparent(boss)
	boss.take_damage(1)
	await frames(3)
	turret.take_damage(1)
	var copy := boss.duplicate()
	copy.position.y += 100
	add_child(copy)
	check_eq(await colour_of(turret), Color.WHITE)
	check_eq(await colour_of(copy), Color.RED)
	check(boss.material == null and boss.get_child(1).material == null)
	await seconds(0.3)
	for node in [boss, turret, copy]:
		check_eq(await colour_of(node), Color.RED)


# @drawn
func test_a_uniform_set_during_the_flash_shows_and_stays():
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = FLASH_SHADER.replace("0.0); } }", "0.0); } COLOR.b = blue; }").replace(
		"void", "uniform float blue = 0.0;\nvoid"
	)
	var node := red_enemy(Vector2(100, 100), material)
	node.take_damage(1)
	node.get_child(1).material.set_shader_parameter("blue", 1.0)
	await frames(2)
	check_eq(await colour_of(node), Color.CYAN)
	await seconds(0.3)
	check_eq(await colour_of(node), Color.MAGENTA)


# @drawn
func test_under_steady_fire_it_blinks():
	var boss := red_enemy(Vector2(100, 100), null)
	boss.hp = 1000
	boss.flash_time = 0.1
	var colours := []
	for frame in 48:
		boss.take_damage(1)
		colours.append(await colour_of(boss))
	check_near(colours.count(Color.WHITE), 24, 2)


# @drawn
func test_timers_stop_while_paused_but_not_while_inactive():
	var node := red_enemy(Vector2(100, 100), null)
	node.take_damage(3)
	get_tree().paused = true
	await seconds(1.2)
	check_eq(await colour_of(node), Color.WHITE)
	get_tree().paused = false
	node.active = false
	await seconds(0.9)
	check_eq(node.position, Vector2(100, 100))
	await seconds(0.2)
	check(not is_instance_valid(node))


func test_handlers_may_remove_hurt_or_free():
	var holder := Parts.marker(self)
	var node := enemy()
	var neighbour := enemy()
	node.damaged.connect(func(_amount): node.take_damage(1))
	node.died.connect(func(): node.reparent(holder))
	node.died.connect(neighbour.free)
	node.died.connect(node.queue_free)
	node.take_damage(1)
	check(node.is_dying and node.get_parent() == holder)
	await frames(2)
	check(not is_instance_valid(node))


func test_a_handler_may_drop_a_pickup():
	var node := enemy("EnemyWave", {hp = 1})
	node.died.connect(func(): area("pickups"))
	area()
	await ticks(4)
	check_eq(get_tree().get_node_count_in_group("pickups"), 1)

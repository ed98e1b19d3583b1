extends "res://tests/scenario.gd"
## Pooling, the screen, and what projectiles cost.

const Parts = preload("res://tests/parts.gd")

var events := []


func enemy(type: String, values := {}) -> Area2D:
	var node: Area2D = Parts.make(type, values)
	node.add_child(Parts.circle(20))
	node.died.connect(events.append.bind("died"))
	node.despawned.connect(events.append.bind("despawned"))
	add_child(node)
	return node


func projectile(type: String, damage = null) -> CollisionObject2D:
	var node: CollisionObject2D = Parts.make(type)
	node.add_child(Parts.circle(4))
	node.add_to_group("projectiles")
	node.set_meta("damage", damage)
	add_child(node)
	return node


func test_a_pooled_enemy_waits_hidden_and_is_revived_as_new():
	var node := enemy("EnemyWave", {free_on_death = false, hp = 5, collision_layer = 6})
	for life in 2:
		await seconds(0.3)
		node.take_damage(2)
		node.take_damage(3)
		await seconds(1.1)
		var resting := node.position
		await seconds(0.2)
		check_eq([node.position, node.visible, node.collision_layer], [resting, false, 0])
		node.revive()
		node.position = Vector2(900, 300)
		check_eq([node.hp, node.is_dying, node.visible, node.collision_layer], [5, false, true, 6])
		await seconds(1)
		check_near(node.position, Vector2(700, 300 + 100 * sin(3)), 0.01)
	check_eq(events, ["died", "despawned", "died", "despawned"])


func test_hit_points_end_a_fall_without_a_jump():
	var node := enemy("EnemyOrbital")
	await seconds(0.3)
	node.die()
	await seconds(0.5)
	var before := node.position
	node.hp = 2
	await frames()
	check_near(node.position, before, 4.0)
	await seconds(1.5)
	check_near(node.position, before, 200.0)
	check_eq([node.hp, node.collision_mask, events], [2, 1, ["died"]])


func test_a_revived_orbiter_is_never_off_its_circle_and_a_mover_starts_again():
	var orbiter := enemy("EnemyOrbital", {position = Vector2(300, 300)})
	var driven := enemy("EnemyWave")
	driven.add_child(Parts.make("Mover2D", {motion = MotionWave.new(), velocity = Vector2(50, 0)}))
	await seconds(0.7)
	orbiter.revive()
	driven.die()
	driven.revive()
	driven.position = Vector2.ZERO
	await frames()
	check_near(orbiter.position, Vector2(300, 300) + Vector2.from_angle(2.0 / 60) * 100, 0.01)
	await frames(59)
	check_near(driven.position.abs(), Vector2(50, 100 * sin(3)), 0.01)


func test_a_thrown_enemy_flies_the_same_arc_in_each_life():
	var node := enemy("EnemyWave", {free_on_death = false, death_time = 0})
	var fall := Parts.make("MotionAccelerate", {gravity = Vector2(0, 200)})
	node.add_child(Parts.make("Mover2D", {motion = fall, velocity = Vector2(-300, 0)}))
	for life in 3:
		await seconds(1)
		check_near(node.position, Vector2(-300, 100), 0.1)
		node.die()
		await frames(3 * life)
		node.revive()
		node.position = Vector2.ZERO


func test_shots_pass_an_enemy_that_waits_for_the_screen():
	var node := enemy("EnemyWave", {wait_for_screen = true, position = Vector2(3000, 0)})
	var shot := projectile("Area2D")
	shot.position = node.position
	var swarm := Swarm2D.new()
	add_child(swarm)
	swarm.spawn(node.position, Vector2.ZERO)
	await ticks(4)
	check(node.hp == 3 and is_instance_valid(shot))


func test_a_copy_of_a_dead_enemy_can_be_revived_but_a_freed_one_cannot():
	var node := enemy("EnemyWave", {hp = 7})
	node.die()
	var copy := node.duplicate(0)
	add_child(copy)
	copy.revive()
	check_eq([copy.hp, copy.collision_layer], [7, 1])
	node.despawned.connect(node.revive)
	await seconds(1.1)
	expect_error("EnemyWave.revive: it is already being freed")


# @threads
func test_another_thread_may_bring_one_back():
	var pair := [enemy("EnemyWave"), enemy("EnemyWave")]
	pair.map(func(node): node.die())
	var work := func():
		pair[0].revive()
		pair[1].hp = 9
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(work))
	await frames(2)
	check_eq(pair.map(func(node): return [node.hp, node.is_dying]), [[3, false], [9, false]])


func test_it_is_freed_only_after_it_has_crossed_the_screen():
	var values := {free_off_screen = true, speed = 1000, position = Vector2(2000, 0)}
	var node := enemy("EnemyWave", values.merged({wave_amplitude = 200, wave_frequency = 9}))
	var orbiter := enemy("EnemyOrbital", {free_off_screen = true, orbit_radius = 300})
	var pooled := enemy("EnemyWave", values.merged({free_on_death = false}))
	await seconds(2.05)
	check_eq(events, [], "its shape and the margin reach 92 px")
	await seconds(0.15)
	check(not is_instance_valid(node) and not pooled.visible)
	check_eq(events, ["despawned", "despawned"])
	await seconds(1)
	check(is_instance_valid(orbiter), "its orbit brings it back")


func test_it_waits_with_its_mover_and_gun_until_a_zoomed_camera_reaches_it():
	var camera: Camera2D = Parts.make("Camera2D", {zoom = Vector2(2, 2)})
	add_child(camera)
	var values := {wait_for_screen = true, position = Vector2(1000, 0), wave_amplitude = 0}
	var pair := [enemy("EnemyWave", values), enemy("EnemyWave", values)]
	var shots := Swarm2D.new()
	add_child(shots)
	pair[1].add_child(Parts.make("Mover2D", {velocity = Vector2(-200, 0)}))
	pair[1].add_child(Parts.make("SwarmEmitter2D", {swarm = shots, interval = 0.1}))
	camera.position.x = 640
	await seconds(0.5)
	check_eq([pair[0].position.x, pair[1].position.x, shots.get_count()], [1000.0, 1000.0, 0])
	camera.position.x = 670
	await seconds(1)
	for node in pair:
		check_near(node.position.x, 800.0, 7.0)
	check(shots.get_count() > 0)


func test_areas_and_bodies_cost_their_damage():
	var node := enemy("EnemyOrbital", {orbit_radius = 0, hp = 100})
	var scripted := projectile("Area2D")
	var script: GDScript = Parts.make("GDScript", {source_code = "extends Area2D\nvar damage := 7"})
	script.reload()
	scripted.set_script(script)
	var shots := [scripted, projectile("RigidBody2D", 20), projectile("CharacterBody2D")]
	await ticks(4)
	check_eq(node.hp, 72)
	check(not shots.any(func(shot): return is_instance_valid(shot)))
	projectile("Area2D", "lots")
	await ticks(4)
	expect_error("A projectile's damage can't be lots")
	check_eq(node.hp, 71)


func test_with_no_group_a_body_is_not_a_projectile():
	var node := enemy("EnemyOrbital", {orbit_radius = 0, projectile_group = ""})
	var wall := Parts.wall(self, Rect2(-5, -5, 10, 10))
	await ticks(4)
	check(node.hp == 3 and is_instance_valid(wall))

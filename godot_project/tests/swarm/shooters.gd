extends "res://tests/swarm/stage.gd"
## Whose shots hit what, and when a gun stops.

const ONE_SHOT := {count = 1, speed = 3000, interval = 100}


func _add_enemy(at: Vector2, type := "EnemyWave", parent: Node = self) -> Area2D:
	var enemy: Area2D = add_collider(ClassDB.instantiate(type), circle(16), at)
	enemy.active = false
	enemy.reparent(parent)
	return enemy


func _hit_colliders() -> Array:
	return hits.map(func(hit): return hit.collider)


func test_a_shot_never_hits_what_its_gun_is_mounted_on():
	var swarm := add_swarm()
	var target := add_target(Vector2(200, 0))
	for type in ["Area2D", "CharacterBody2D", "RigidBody2D", "StaticBody2D"]:
		hits.clear()
		var shooter := add_collider(ClassDB.instantiate(type), circle(16), Vector2.ZERO)
		add_target(Vector2.ZERO, 40).reparent(shooter)
		var arm := Node2D.new()
		shooter.add_child(arm)
		add_emitter(swarm, ONE_SHOT, arm).fire()
		await frames(6)
		check_eq(_hit_colliders(), [target, target], type)
		shooter.free()


func test_a_shot_that_comes_back_passes_its_shooter_and_hits_another():
	var swarm := add_swarm({on_hit = Swarm2D.HIT_BOUNCE})
	var wall := add_wall(Vector2(100, 0))
	var other := add_collider(CharacterBody2D.new(), circle(16), Vector2(-200, 0))
	add_emitter(swarm, ONE_SHOT, add_collider(CharacterBody2D.new(), circle(16), Vector2.ZERO))
	await frames(9)
	check_eq(_hit_colliders(), [wall, other])


func test_a_player_in_the_same_room_as_the_shooter_is_hit():
	var room := Area2D.new()
	add_child(room)
	var player := add_target(Vector2(200, 0))
	player.reparent(room)
	add_emitter(add_swarm(), ONE_SHOT, _add_enemy(Vector2.ZERO, "EnemyWave", room))
	await frames(6)
	check_eq(_hit_colliders(), [player])


func test_an_enemys_shots_pass_other_enemies_unless_asked_not_to():
	var swarm := add_swarm()
	var shooter := _add_enemy(Vector2.ZERO)
	var ally := _add_enemy(Vector2(100, 0), "EnemyOrbital")
	var player := add_target(Vector2(200, 0))
	var gun := add_emitter(swarm, ONE_SHOT, shooter)
	await frames(6)
	check_eq([_hit_colliders(), shooter.hp, ally.hp], [[player], 3, 3])
	gun.friendly_fire = true
	gun.fire()
	await frames(6)
	check_eq([_hit_colliders(), shooter.hp, ally.hp], [[player, ally], 3, 2])
	add_emitter(swarm, ONE_SHOT, player).rotation = PI
	await frames(6)
	check_eq(ally.hp, 1, "the player's shot, in the same swarm")


func test_a_formations_gun_spares_its_members_and_stops_with_them():
	var formation := Formation2D.new()
	add_child(formation)
	var members := [0, 1, 2].map(func(_i): return _add_enemy(Vector2.ZERO, "EnemyWave", formation))
	var swarm := add_swarm()
	add_emitter(swarm, {interval = 0.1}, formation)
	await seconds(1)
	check_eq(hits, [])
	check(swarm.get_count() > 100)
	for member in members:
		member.die()
	await frames(2)
	swarm.clear()
	await seconds(0.3)
	check_eq(swarm.get_count(), 0)


func test_each_of_a_thousand_short_lived_shooters_is_spared():
	var swarm := add_swarm({lifetime = 0.3})
	var shooters := []
	for i in 1000:
		shooters.append(add_target(Vector2(i * 50, 0)))
		add_emitter(swarm, {count = 1, speed = 0, interval = 0.1}, shooters[-1])
		if i % 10 == 0:
			await frames(1)
		if shooters.size() > 100:
			shooters.pop_front().free()
	check_eq(hits, [])
	check(swarm.get_count() > 200)


func test_a_gun_on_a_dying_enemy_stops():
	var swarm := add_swarm()
	var boss := _add_enemy(Vector2.ZERO)
	var turret := _add_enemy(Vector2(0, 50), "EnemyWave", boss)
	var gun := add_emitter(swarm, {count = 1, interval = 0.05}, boss)
	add_emitter(swarm, {count = 1, interval = 0.05}, turret)
	await seconds(0.2)
	boss.die()
	var before := swarm.get_count()
	await seconds(0.3)
	check_eq([before, swarm.get_count()], [8, 8])
	check_eq(gun.fire().size(), 1, "a last shot, from a script")


func test_a_muzzle_that_reaches_past_a_wall_does_not_fire_through_it():
	var wall := add_wall(Vector2(20, 0), Vector2(4, 400))
	for on_hit in [Swarm2D.HIT_REMOVE, Swarm2D.HIT_PIERCE, Swarm2D.HIT_BOUNCE]:
		for muzzle in [19, 60]:
			hits.clear()
			var swarm := add_swarm({on_hit = on_hit})
			var gun := add_emitter(swarm, {count = 1, interval = 100, muzzle_distance = muzzle})
			check_eq(swarm.get_member_position(gun.fire()[0]), Vector2(muzzle, 0))
			await frames(10)
			check_eq(_hit_colliders(), [wall, wall])
			check(hits.all(func(hit): return hit.position.is_equal_approx(Vector2(18, 0))))
			var sides := Array(swarm.get_positions()).map(func(at): return at.x > 20)
			check_eq(sides, [[], [true, true], [false, false]][on_hit])
			gun.free()
			swarm.free()


func test_a_muzzle_still_takes_a_shot_out_of_what_the_gun_is_in():
	add_wall(Vector2.ZERO, Vector2(40, 40))
	var swarm := add_swarm()
	add_emitter(swarm, {muzzle_distance = 40})
	await frames(5)
	check_eq([hits, swarm.get_count()], [[], 12])


func test_a_gun_beside_its_hurtbox_under_a_plain_node_spares_it():
	var swarm := add_swarm()
	var player := add_target(Vector2(700, 300))
	for case in [["Area2D", 0, 0], ["Area2D", 24, 0], ["Area2D", 0, -16], ["StaticBody2D", 8, 0]]:
		hits.clear()
		var turret := add_marker(Vector2(500, 300))
		var pivot := add_marker(turret.position)
		pivot.reparent(turret)
		var gun := add_emitter(swarm, {speed = 3000, position = Vector2(case[1], 0)}, pivot)
		var at := turret.position + Vector2(0, case[2])
		var holder := turret
		if case[2] != 0:
			holder = add_marker(at)
			holder.reparent(turret)
		add_collider(ClassDB.instantiate(case[0]), circle(16), at).reparent(holder)
		gun.fire()
		await frames(6)
		check_eq(_hit_colliders(), [player, player], str(case))
		turret.free()


func test_a_gun_in_a_level_spares_nothing_that_merely_stands_near_it():
	var swarm := add_swarm()
	var ground := add_wall(Vector2(0, 10), Vector2(400, 20))
	var player := add_target(Vector2(100, -60))
	add_emitter(swarm, ONE_SHOT.merged({position = Vector2(0, -8), rotation = PI / 2}))
	add_emitter(swarm, ONE_SHOT.merged({position = player.position}))
	await frames(3)
	check_eq(_hit_colliders(), [ground, player])
	hits.clear()
	player.position = Vector2.ZERO
	ground.free()
	add_emitter(swarm, ONE_SHOT.merged({position = Vector2(-100, 0)}))
	add_emitter(swarm, ONE_SHOT.merged({position = Vector2(-24, 0), target = player}))
	await frames(6)
	check_eq(_hit_colliders(), [player, player], "a player at the level's origin")


func test_a_characters_shots_hit_the_room_that_is_its_parent():
	var room := add_wall(Vector2(200, 0))
	var hero := add_collider(CharacterBody2D.new(), circle(16), Vector2.ZERO)
	hero.reparent(room)
	add_emitter(add_swarm(), ONE_SHOT, hero)
	await frames(6)
	check_eq(_hit_colliders(), [room])


func test_a_muzzle_does_not_reach_through_tiles_or_past_a_target():
	var tiles := add_tiles([Vector2i(1, 0)])
	var target := add_target(Vector2(20, 100), 4)
	var swarm := add_swarm()
	for y in [8, 100]:
		add_emitter(swarm, ONE_SHOT.merged({muzzle_distance = 80, position = Vector2(0, y)}))
	await frames(3)
	check_eq([_hit_colliders(), swarm.get_count()], [[tiles, target], 0])


func test_a_formation_with_no_enemies_in_it_fights_enemies():
	var swarm := add_swarm()
	var formation: Node2D = assign(Formation2D.new(), {active = false})
	add_child(formation)
	var drones := [0, 60].map(func(x): return add_target(Vector2(x, 0), 8))
	drones.map(func(drone): drone.reparent(formation))
	var enemy := _add_enemy(Vector2(200, 0))
	var gun := add_emitter(swarm, ONE_SHOT, drones[0])
	await frames(6)
	add_emitter(swarm, ONE_SHOT, enemy).rotation = PI
	await frames(6)
	check_eq([_hit_colliders(), enemy.hp], [[enemy, drones[1]], 2])
	_add_enemy(Vector2(0, 100), "EnemyWave", formation)
	gun.fire()
	await frames(6)
	check_eq([hits.size(), enemy.hp], [2, 2], "once it has one")

extends "res://tests/recipes/level.gd"
## The steps and the table of patterns in docs/swarms.md.

const MUZZLE := Vector2(400, 200)


# @source
func test_a_boss_of_any_kind_fires_at_the_player():
	for type in ["EnemyOrbital", "Area2D", "CharacterBody2D", "Sprite2D"]:
		var swarm: Swarm2D = add(self, "Swarm2D", {bounds = Rect2(-50, -50, 1380, 820)})
		var boss := add(self, type, {position = MUZZLE})
		add(boss, "SwarmEmitter2D", {swarm = swarm, target = player})
		var hits := record(swarm.hit)
		await seconds(5)
		check(hits.any(func(hit): return hit[1] == player), type + " hits the player")
		check(hits.all(func(hit): return hit[1] in [player, ground]), type + " misses itself")
		check(swarm.get_count() < 100, "shots that leave are removed")
		swarm.free()
		if is_instance_valid(boss):
			boss.free()


# @source
func test_a_horde_goes_round_a_wall_and_reaches_the_player():
	var motion := load(ADDON + "presets/horde.tres")
	var horde: Swarm2D = add(self, "Swarm2D", {motion = motion, target = player})
	horde.on_hit = Swarm2D.HIT_PIERCE
	Parts.wall(self, Rect2(500, 400, 200, 30))
	for index in 100:
		horde.spawn(Vector2(450 + 3 * index, 200 + index % 7 * 10), Vector2.ZERO)
	var hits := record(horde.hit)
	await seconds(15)
	check(hits.any(func(hit): return hit[1] == player), "they touch the player")
	var near := horde.get_ids_in_circle(player.position, 150)
	check_eq(near.size(), 100, "members round the player")
	horde.remove_many(near)
	check_eq(horde.get_count(), 0)


# @source
func test_patterns():
	var checks := {
		"Ring": _spreads.bind(12, 30.0),
		"Fan": _spreads.bind(5, 10.0),
		"Spiral": _spirals,
		"Aimed shot": _aims.bind(false),
		"Leading shot": _aims.bind(true),
		"A gun on a button": _fires_on_a_button,
	}
	await check_table("patterns", "Pattern", checks)


## An emitter with the numbers that a cell gives, such as "`spread` 40°".
func _gun(cell: String, values := {}) -> SwarmEmitter2D:
	for found in RegEx.create_from_string("`(\\w+)` ([\\d.]+)(°?)").search_all(cell):
		var number := found.get_string(2).to_float()
		values[found.get_string(1)] = deg_to_rad(number) if found.get_string(3) else number
	values.merge({swarm = add(self, "Swarm2D"), position = MUZZLE})
	return add(self, "SwarmEmitter2D", values)


## The direction of each member in degrees, oldest first.
func _bearings(swarm: Swarm2D) -> Array:
	var ids := Array(swarm.get_ids())
	ids.sort()
	return ids.map(func(id): return rad_to_deg(swarm.get_member_velocity(id).angle()))


func _spreads(cells: Array, count: int, gap: float) -> void:
	var gun := _gun(cells[0])
	await frames(5)
	var bearings := _bearings(gun.swarm)
	check_eq(bearings.size(), count)
	for index in bearings.size() - 1:
		check_near(fposmod(bearings[index + 1] - bearings[index], 360), gap, 0.01)
	check(bearings.any(func(bearing): return absf(bearing) < 0.01), "one along its x axis")


func _spirals(cells: Array) -> void:
	var gun := _gun(cells[0])
	await seconds(1)
	var bearings := _bearings(gun.swarm)
	check_eq(bearings.size(), 3 * 34)
	for index in bearings.size() - 3:
		check_near(fposmod(bearings[index + 3] - bearings[index], 360), 3.6, 0.01)


func _aims(_cells: Array, leads: bool) -> void:
	var aimed: String = table("patterns", "Pattern")["Aimed shot"][0]
	for pace in [0.0, -1.0]:
		player.position.x = 640
		var gun := _gun(aimed, {target = player, lead = leads, emitting = false})
		var hits := record(gun.swarm.hit)
		for frame in 4 * fps:
			player.position.x += pace
			await frames()
			if frame == 5:
				check_eq(gun.fire().size(), 1)
		var struck := hits.map(func(hit): return hit[1])
		check_eq(struck, [player if leads or pace == 0 else ground], "at a pace of %s" % pace)


func _fires_on_a_button(_cells: Array) -> void:
	var swarm: Swarm2D = add(self, "Swarm2D")
	var values := {swarm = swarm, count = 1, emitting = false, rotation = -PI / 2}
	var gun: SwarmEmitter2D = add(player, "SwarmEmitter2D", values)
	var enemy := add(self, "EnemyWave", {position = player.position - Vector2(0, 300)})
	enemy.active = false
	for is_held in [false, true, false]:
		gun.emitting = is_held
		await seconds(0.7)
	check_eq(gun.fire().size(), 1)
	var hits := record(swarm.hit)
	await seconds(1.6)
	check(hits.all(func(hit): return hit[1] != player), "the player misses himself")
	check_eq(enemy.hp, 0, "two shots while it was held, and one on a call")
	gun.free()

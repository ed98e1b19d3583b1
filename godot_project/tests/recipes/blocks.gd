extends "res://tests/recipes/level.gd"
## Plays a `gdscript` block of the manual in the level, and checks that it does what its page says.
##
## tests/engine/snippets.rs gives each block to `play`, as a test named docs::PAGE::line_N.

## Each check, by a piece of code that only its block has. It is given the block's node.
var _checks_by_code := {
	"bat.queue_free": _zig_zags_to_the_player,
	"raid.motions": _flies_in_circles_and_flees,
	"ambush.motions": _stops_aims_and_goes,
	"extends MotionScript": _surges,
	"score += 100": _scores_an_enemy,
	"SHAPE_SNAKE": _turns_a_snake_into_a_ring,
	"rival.steer_input": _sails_to_the_buoy,
	"release(scout)": _sends_out_a_scout,
	"pool.pop_back": _pools_enemies,
	"hull -= impact_speed": _dents_a_hull,
	"extends EnemyWave": _tweens_an_enemy,
	"gun.swarm": _fires_at_the_player,
	"horde.spawn": _hunts_as_a_horde,
	"gems.spawn_many": _turns_bullets_into_gems,
	"volley.color": _fires_rainbow_rings,
}


func play():
	var source := OS.get_environment("SCENARIO_INPUT")
	var script: GDScript = Parts.make("GDScript", {source_code = source})
	if not check_eq(script.reload(), OK, "compiling"):
		return
	var node = script.new()
	if node is MotionScript:
		node = Parts.make("Swarm2D", {motion = node})
	if not check(node is Node, "a block is a whole script that extends a node"):
		return
	# The predictors' blocks need levels of their own, and only have to run here.
	if "ShotPredictor" in source:
		ground.free()
		player.free()
		add_child(node)
		return await seconds(3)
	add_child(node)
	var codes := _checks_by_code.keys().filter(func(code): return code in source)
	if check_eq(codes.size(), 1, "checks of this block's result in tests/recipes/blocks.gd"):
		await _checks_by_code[codes[0]].call(node)


# @source
func test_each_check_has_one_block():
	var text := FileAccess.get_file_as_string(checkout_path("README.md"))
	for file in DirAccess.get_files_at(checkout_path("docs")):
		text += page(file.get_basename())
	var blocks := Array(text.split("```gdscript").slice(1))
	blocks = blocks.map(func(rest): return rest.get_slice("```", 0))
	for code in _checks_by_code:
		check_eq(blocks.filter(func(block): return code in block).size(), 1, code)


func _fires_rainbow_rings(gun: SwarmEmitter2D) -> void:
	gun.swarm = add(self, "Swarm2D", {collision_mask = 0})
	await seconds(0.75)
	var ids := gun.swarm.get_ids()
	check_eq(ids.size(), 24)
	check(gun.swarm.get_member_color(ids[0]) != gun.swarm.get_member_color(ids[12]), "colours")
	for i in 24:
		check_near(gun.swarm.get_member_velocity(ids[i]).length(), 100.0 if i % 2 else 200.0, 0.01)


func _zig_zags_to_the_player(root: Node2D) -> void:
	var goal: Vector2 = find(root, "Mover2D").target.global_position
	var path := await follow(find(root, "Sprite2D"), 10)
	var box := bounds_of(path.map(func(point): return point.rotated(-goal.angle())))
	check_near(box.size, Vector2(goal.length(), 60), 4, "along the way, and across it")
	check_near(path.size() / float(fps), goal.length() / 100, 0.1, "seconds until it is freed")


func _flies_in_circles_and_flees(root: Node2D) -> void:
	var mover: Mover2D = find(root, "Mover2D")
	var steps := record(mover.step_started)
	var path := await follow(root, 10)
	var gaps := path.map(func(point): return point.distance_to(mover.target_position))
	var circling := range(path.size()).filter(func(frame): return absf(gaps[frame] - 100) < 2)
	check_eq(steps, [[0], [1], [2]])
	check_near(circling.size() / float(fps), 4.0, 0.5, "seconds on the circle")
	check_near(bounds_of(circling.map(func(frame): return path[frame])).size, Vector2(200, 200), 5)
	check(gaps[-1] > 400, "it has fled")


func _stops_aims_and_goes(root: Node2D) -> void:
	var mover: Mover2D = find(root, "Mover2D")
	await seconds(1.25)
	check_near(root.position, Vector2(150, 0), 0.01, "where it waits")
	await seconds(0.75)
	check_near(root.position, Vector2(150, 0).move_toward(mover.target_position, 200), 0.01)


func _surges(swarm: Swarm2D) -> void:
	var id := swarm.spawn(Vector2(0, -2000), Vector2(0, -1))
	await seconds(0.25)
	check_near(swarm.get_member_velocity(id), Vector2(0, -350), 2)
	await seconds(0.5)
	check_near(swarm.get_member_velocity(id), Vector2(0, -50), 2)


func _scores_an_enemy(root: Node2D) -> void:
	var path := await follow(find(root, "EnemyWave"), 2)
	check_eq(root.score, 100)
	check_near(path.size() / float(fps), 1.0, 0.05, "seconds until it is freed")
	check_near(path[-1] - path[0], Vector2(-100, 250), 10, "its fall")


func _turns_a_snake_into_a_ring(root: Node2D) -> void:
	var squadron: Formation2D = find(root, "Formation2D")
	var members := squadron.get_members()
	var path := await follow(squadron, 1.4)
	check_eq(members.size(), 5)
	check_near(path[-1].x - path[0].x, -150 * 1.4, 0.1)
	for member in members.slice(0, 4):
		check(path.any(func(point): return point.distance_to(member.global_position) < 4), "snake")
	await seconds(1.5)
	var before := members[0].position
	await seconds(0.5)
	check_near(before.angle_to(members[0].position), 1.0, 0.01, "the spin")
	for member in members:
		check_near(member.position.length(), 100.0, 0.1, "the ring")
		member.die()
	check((await follow(members[-1], 2)).size() > 0.95 * fps, "the last one finishes its fall")
	await frames(3)
	check(not is_instance_valid(squadron), "the squadron is freed")


func _sails_to_the_buoy(root: Node2D) -> void:
	var path := await follow(root.rival, 5)
	check_near(path[-1], root.BUOY, 5)
	check(bounds_of(path.slice(4 * fps)).size.length() < 5, "it stays there")


func _sends_out_a_scout(formation: Formation2D) -> void:
	var path := await follow(formation.scout, 4.5)
	check(bounds_of(path).position.x < -270, "it flies off")
	check_near(path[-1], Vector2(120, 0), 0.01, "it is back in the last slot")


func _pools_enemies(root: Node2D) -> void:
	await seconds(20)
	check_eq(root.get_child_count(), 7, "enemies made, for 7 s of flight each")
	check(root.get_children().all(func(one): return one.position.x > -100), "they are reused")


func _dents_a_hull(boat: SteeredBoat) -> void:
	boat.add_child(Parts.circle(16))
	boat.steer_input = Vector2.DOWN
	await boat.collided
	boat.steer_input = Vector2.ZERO
	await seconds(1)
	check_near(boat.hull, 50.0, 0.1)
	check(boat.position.y < 675, "it has bounced off the floor")


func _tweens_an_enemy(enemy: EnemyWave) -> void:
	var path := await follow(enemy, 2.5)
	check_eq(enemy.wave_frequency, 8.0)
	check_near(bounds_of(path).size, Vector2(500, 200), 1)
	var nose := Vector2.LEFT.rotated(enemy.rotation)
	check_near(nose.angle_to(path[-1] - path[-2]), 0.0, 0.2, "it faces its way")


func _fires_at_the_player(root: Node2D) -> void:
	var gun: SwarmEmitter2D = find(root, "SwarmEmitter2D")
	var hits := record(gun.swarm.hit)
	var lives: int = root.lives
	await seconds(8)
	var wounds := hits.filter(func(hit): return hit[1] == gun.target).size()
	check(wounds >= 3, "the player is hit")
	check_eq(lives - root.lives, wounds, "lives lost, for hits on the player alone")
	check(gun.swarm.get_count() < 50, "shots that miss are removed")


func _hunts_as_a_horde(root: Node2D) -> void:
	var horde: Swarm2D = find(root, "Swarm2D")
	var count := horde.get_count()
	var prey := horde.target.global_position
	var near := horde.get_ids_in_circle(prey, 250).size()
	player.position = prey + Vector2(-60, 0)
	await seconds(5)
	check_eq(horde.get_count(), count, "none vanishes on touching something")
	check(horde.get_ids_in_circle(prey, 250).size() > 2 * near, "they close in")


func _turns_bullets_into_gems(root: Node2D) -> void:
	await seconds(0.2)
	var places: PackedVector2Array = root.bullets.get_positions()
	root.bomb()
	await seconds(0.2)
	check_eq([places.size(), root.bullets.get_count(), root.gems.get_count()], [12, 0, 12])
	for index in places.size():
		check_near(root.gems.get_positions()[index], places[index] + Vector2(0, 20), 2.0)

extends "res://tests/formation/stage.gd"
## Joining and releasing from a script.


func hangar(values := {}) -> Formation2D:
	return squadron({member_scene = null, slot_count = 5}.merged(values, true), Vector2.ZERO)


func test_the_first_arrival_glides_whether_it_joins_or_is_reparented():
	var formations := [hangar(), hangar({slot_count = 0})]
	var ships := [Parts.marker(self, Vector2(630, 0)), Parts.marker(self, Vector2(630, 0))]
	await frames(2)
	formations[0].join(ships[0], 3)
	ships[1].reparent(formations[1])
	await frames(2)
	for ship in ships:
		check_near(ship.global_position, Vector2(630, 0), 3.0)
	await seconds(1)
	check_eq([ships[0].position, ships[1].position], [Vector2(60, 0), Vector2.ZERO])


func test_joins_fill_the_slots_in_order_and_the_shape_keeps_its_size():
	var formation := hangar({position = Vector2(0, 50)})
	check_eq(formation.get_slot_position(4), Vector2(120, 50))
	for slot in 3:
		var ship := Node2D.new()
		formation.join(ship)
		check_eq(formation.get_slot(ship), slot)
		check(not formation.is_in_slot(ship))
	await seconds(1.1)
	check_eq(xs(formation), [-120, -60, 0])
	check(formation.get_members().all(formation.is_in_slot))


func test_released_members_fly_by_themselves_and_keep_their_slots():
	var formation := squadron({member_scene = scene_of("EnemyWave"), member_count = 2})
	await frames(2)
	var members := formation.get_members()
	var start := members[0].global_position
	for member in members:
		member.wave_amplitude = 0
		member.direction = Vector2.DOWN
		formation.release(member)
	members[1].reparent(self)
	await seconds(1)
	check_near(members[0].global_position, start + Vector2(0, 200), 0.01, "it is not dragged")
	check_eq([formation.get_members(), lost, wipe_outs], [members, [], 0])
	members[0].position.x += 900
	formation.join(members[1])
	formation.join(members[0])
	await seconds(1.1)
	check_eq(xs(formation), [-30, 30])


func test_a_released_member_is_lost_when_it_is_freed_or_joins_another():
	var formation := squadron({member_count = 2})
	var other := hangar()
	await frames(2)
	var members := formation.get_members()
	for member in members:
		formation.release(member)
		member.reparent(self)
	await frames(2)
	members[0].free()
	other.join(members[1])
	await frames(2)
	check_eq([lost, wipe_outs], [[null, members[1]], 1])


func test_release_starts_a_members_mover_and_join_stops_it():
	var formation := hangar({slot_count = 1})
	var ship := Parts.marker(formation)
	ship.add_child(Parts.make("Mover2D", {velocity = Vector2(0, 100), active = false}))
	await frames(2)
	formation.release(ship)
	await seconds(1)
	check_near(ship.position, Vector2(0, 100), 0.01)
	formation.join(ship)
	await frames()
	check(ship.position.y > 101, "it keeps its velocity")
	await seconds(1)
	check_eq(ship.position, Vector2.ZERO)


func test_a_revived_member_takes_the_empty_slot():
	var formation := squadron({member_count = 3})
	await frames(2)
	var victim := formation.get_members()[1]
	victim.free_on_death = false
	victim.die()
	await seconds(1.2)
	victim.revive()
	await seconds(1.1)
	check_eq(xs(formation), [-60, 0, 60])
	check(victim.visible)


func test_bad_calls_are_one_error_each_and_change_nothing():
	var formation := hangar()
	var ships := [Parts.marker(self), Parts.marker(self)]
	formation.join(ships[0], 2)
	formation.join(ships[1], 2)
	expect_error("Formation2D.join: slot 2 belongs to")
	formation.join(ships[1], 5)
	expect_error("slot can't be 5: it must be from -1 to 4")
	formation.join(self)
	expect_error("a formation that it holds")
	formation.release(ships[1])
	expect_error("is not a living member")
	formation.get_slot_position(5)
	expect_error("there is no slot 5")
	check_eq([formation.get_members(), ships[1].get_parent()], [[ships[0]], self])

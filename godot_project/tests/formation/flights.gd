extends "res://tests/formation/stage.gd"
## Entries and dives.

const HOME := Vector2(640, 150)
const START := Vector2(-60, 600)

var arrivals := []
var dives := []


func path_through(points: Array, parent: Node = self) -> Path2D:
	var path: Path2D = Parts.make("Path2D", {curve = Curve2D.new()})
	for point in points:
		path.curve.add_point(point)
	parent.add_child(path)
	return path


func wave(values := {}) -> Formation2D:
	var grid := {shape = Formation2D.SHAPE_GRID, columns = 3, member_count = 6, position = HOME}
	var formation := squadron(grid.merged(values, true), Vector2.ZERO)
	formation.member_arrived.connect(arrivals.append)
	formation.dive_started.connect(dives.append)
	return formation


func entering_wave(values := {}) -> Formation2D:
	return wave(values.merged({entry_path = path_through([START, Vector2(500, 600)])}))


## Checks that no member that shows goes faster than `limit`, and calls `each` in each frame.
func watch(formation: Formation2D, duration: float, limit: float, each := func(): pass) -> void:
	var last := {}
	for frame in roundi(duration * fps):
		for member in formation.get_members().filter(func(one): return one.visible):
			var at: Vector2 = member.global_position
			check_near(at, last.get(member, at), limit / fps, "a jump")
			last[member] = at
		each.call()
		await frames()


func check_all_home(formation: Formation2D) -> void:
	var members := formation.get_members()
	for slot in members.size():
		check_near(members[slot].global_position, formation.get_slot_position(slot), 0.01)
		check(formation.is_in_slot(members[slot]))


# @fps 30 144
func test_ships_enter_in_turn_and_take_their_slots_in_a_breathing_grid():
	var formation := entering_wave({entry_interval = 0.3, breath_amount = 0.2})
	var members := formation.get_members()
	await seconds(1)
	for index in 4:
		check_near(members[index].global_position, START + Vector2(400 - 120 * index, 0), 0.05)
	check_near(members[1].velocity, Vector2(400, 0), 0.1)
	check(not members[4].visible and not members[4].can_process(), "the rest wait")
	await watch(formation, 4, 425)
	check_eq(arrivals.size(), 6)
	check_all_home(formation)
	check_near(members[2].position, Vector2(60, -30) * (1 + 0.2 * sin(2 * 5)), 0.01, "the breath")
	check(members.all(func(one): return one.visible and one.can_process()))


func test_every_second_ship_mirrors_the_entry_and_all_face_their_way():
	var values := {entry_mirror = Formation2D.MIRROR_HORIZONTAL, entry_interval = 0}
	var formation := entering_wave(values.merged({face_velocity = true, forward_angle = PI / 2}))
	var members := formation.get_members()
	await seconds(0.5)
	check_near(members[0].global_position, Vector2(140, 600), 0.05)
	check_near(members[1].global_position, Vector2(1140, 600), 0.05)
	check_near(Vector2.DOWN.rotated(members[0].rotation), Vector2.RIGHT)
	check_near(Vector2.DOWN.rotated(members[1].rotation), Vector2.LEFT)
	await seconds(4)
	check(members.all(func(one): return one.rotation == 0), "they turn back")


func test_a_flipped_parent_mirrors_the_entry():
	var formation := entering_wave()
	scale.x = -1
	await seconds(1)
	check_near(formation.get_members()[0].global_position, Vector2(-340, 600), 0.05)
	await watch(formation, 3.5, 401)
	check_all_home(formation)


# @fps 30 144
func test_divers_pass_through_the_player_and_return_to_their_own_slots():
	var player := Parts.marker(self, Vector2(500, 650))
	player.add_to_group("players")
	var formation := wave({dive_interval = 0.3, max_divers = 6, dive_target_group = "players"})
	formation.get_child(0).velocity = Vector2(20, 0)
	await frames()
	var gaps := {}
	var measure := func():
		for diver in dives:
			var gap: float = diver.global_position.distance_to(player.position)
			gaps[diver] = minf(gap, gaps.get(diver, INF))
	await watch(formation, 2, 400, measure)
	check_eq(gaps.size(), 6, "all are out at once")
	formation.dive_interval = 0
	await watch(formation, 6, 400, measure)
	check(gaps.values().max() <= 350.0 / fps, "the worst miss is %s px" % gaps.values().max())
	check_all_home(formation)
	check_eq([lost.size(), wipe_outs, arrivals.size()], [0, 0, 6])


func test_dives_wait_for_the_entry_and_keep_to_max_divers():
	var formation := entering_wave({dive_interval = 0.1, max_divers = 2})
	await formation.dive_started
	check_eq(arrivals.size(), 6)
	await frames(0)
	var count := func():
		check(formation.get_members().filter(formation.is_in_slot).size() >= 4, "too many are out")
	await watch(formation, 6, 351, count)
	check(dives.size() >= 4, "others follow")


func test_a_diver_that_is_shot_falls_and_is_lost():
	var formation := wave({member_count = 1})
	await frames(2)
	var diver := formation.dive_random()
	check(not formation.dive(diver) and formation.dive_random() == null, "it is out already")
	await seconds(1.5)
	var velocity: Vector2 = diver.velocity
	check_near(velocity.length(), 350.0, 1.0)
	diver.die()
	check_near(diver.velocity, velocity)
	await frames(2)
	check_eq([lost, wipe_outs], [[diver], 1])


func test_a_members_own_mover_flies_its_dives():
	var formation := wave({member_scene = null})
	var ship := EnemyWave.new()
	var flight: MotionChase = Parts.make("MotionChase", {speed = 200, duration = 1})
	var values := {motion = flight, target_position = HOME + Vector2(0, 900), active = false}
	values.face_velocity = true
	ship.add_child(Parts.make("Mover2D", values))
	formation.add_child(ship)
	await frames(2)
	for turn in 2:
		check(formation.dive(ship))
		await seconds(0.9)
		check_near(ship.global_position, HOME + Vector2(0, 180), 0.1)
		await watch(formation, 3, 351)
		check_all_home(formation)
		check_eq(ship.rotation, 0.0)


func test_an_entry_survives_a_copy_and_the_loss_of_its_path():
	var formation := wave()
	formation.entry_path = path_through([Vector2(-600, 0), Vector2(0, 400)], formation)
	formation.entry_path.name = "Entry"
	await seconds(0.5)
	var copy: Formation2D = formation.duplicate()
	add_child(copy)
	formation.entry_path.free()
	await seconds(5)
	for one in [formation, copy]:
		var members: Array = one.get_members().filter(func(member): return member.visible)
		check_eq(members.size(), 6)
		for member in members:
			check_near(member.global_position, one.get_slot_position(one.get_slot(member)), 0.01)


func test_a_wave_that_is_not_active_shows_nothing_until_it_is():
	var formation := entering_wave({active = false})
	await frames(5)
	check(not formation.get_members().any(func(member): return member.visible))
	formation.active = true
	await seconds(0.5)
	check_near(formation.get_members()[0].global_position, START + Vector2(200, 0), 0.05)


func test_an_empty_path_is_one_warning():
	var formation := wave({entry_path = path_through([])})
	await frames(5)
	expect_warning("The entry path has no curve")
	check_all_home(formation)


func test_it_waits_for_the_camera():
	var camera := Camera2D.new()
	add_child(camera)
	var formation := squadron({position = Vector2(2000, 0), wait_for_screen = true})
	await seconds(0.5)
	check_eq(formation.position, Vector2(2000, 0))
	camera.position.x = 1250
	await seconds(1)
	check_near(formation.position.x, 1850.0, 6.0)
	formation.propagate_call("die")
	await frames(2)
	formation.position.x = 4000
	formation.refill()
	await seconds(0.5)
	check_near(formation.position.x, 4000.0, 3.0, "refilled, it waits again")


func test_refill_brings_another_wave_from_the_pool_and_the_scene():
	var formation := entering_wave({entry_interval = 0})
	formation.wiped_out.connect(formation.refill)
	await seconds(1)
	var pooled := formation.get_members()[0]
	pooled.free_on_death = false
	formation.propagate_call("die")
	await frames(3)
	check_near(pooled.global_position, START, 21.0, "it enters again")
	await seconds(4)
	check_eq([formation.get_members().size(), formation.get_child_count(), wipe_outs], [6, 7, 1])
	check_all_home(formation)

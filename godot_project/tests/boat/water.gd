extends "res://tests/boat/stage.gd"
## Currents and impacts.


func river(current: Variant, values := {}) -> Area2D:
	var area: Area2D = Parts.make("Area2D", values)
	area.add_child(Parts.circle(300))
	area.add_to_group("currents")
	area.set_meta("current", current)
	add_child(area)
	return area


func crate(mass: float, at: Vector2) -> RigidBody2D:
	var values := {mass = mass, position = at, gravity_scale = 0}
	var body: RigidBody2D = Parts.make("RigidBody2D", values)
	body.add_child(Parts.circle(10))
	add_child(body)
	return body


## A boat at full speed along +x, which has reached `at`.
func rammer(at: Vector2, values := {}) -> SteeredBoat:
	var under_way := {position = at, velocity = Vector2(500, 0), steer_input = Vector2.RIGHT}
	return await boat(under_way.merged(values))


# @tick_rate 30 240
func test_a_current_carries_an_idle_boat_and_adds_to_a_steered_one():
	var idle := await boat({current = Vector2(0, 30)})
	var steered := await boat({current = Vector2(0, 30), position = Vector2(100, 0)})
	steered.steer_input = Vector2.RIGHT
	await seconds(1.5)
	check_near(idle.position, Vector2(0, 45), 0.01)
	check_eq([idle.velocity, idle.rotation], [Vector2(0, 30), 0.0])
	check_near(steered.position, Vector2(673.6, 45), 5.0)


func test_areas_carry_it_their_own_way_and_overlaps_do_not_add_up():
	for index in 2:
		river(Vector2(200, 0), {rotation = PI / 2})
	var node := await boat()
	await seconds(1)
	check_near(node.velocity, Vector2(0, 200), 0.01)
	await seconds(1)
	check_near(node.position, Vector2(0, 310), 8.0, "it stops outside")
	check_eq(node.velocity, Vector2.ZERO)


func test_an_area_with_no_current_is_one_warning():
	river(null)
	await boat()
	await ticks(6)
	expect_warning("carries nothing")


func test_a_shore_takes_only_the_part_of_a_current_that_points_into_it():
	Parts.wall(self, Rect2(10.5, -500, 50, 1000))
	var node := await boat({current = Vector2(200, 10)})
	await seconds(1)
	check_near(node.position, Vector2(0.5, 10), 0.3)
	check_near(node.velocity, Vector2(0, 10), 0.1)
	check_near(node.impact_speed, 0.0, 0.1)


func test_a_gentle_steady_push_on_velocity_moves_it():
	var node := await boat()
	for tick in 120:
		node.velocity.x += 100.0 / 60
		await ticks()
	check_near(node.velocity.x, 25.0, 0.5)


func test_a_mover_holds_its_place_against_a_current():
	var node := await boat({current = Vector2(0, 120)})
	var values := {motion = MotionChase.new(), target_position = Vector2(100, 0)}
	node.add_child(Parts.make("Mover2D", values))
	await seconds(4)
	check_near(node.position, Vector2(100, 0), 1.0)


# @tick_rate 30 144
func test_boats_share_their_momentum_by_mass():
	for masses in [[30.0, 1.0], [5.0, 5.0], [1.0, 30.0]]:
		var pair := [await rammer(Vector2(-60, 0), {mass = masses[0]})]
		pair.append(await boat({mass = masses[1]}))
		pair[0].acceleration = 0
		check_eq(await pair[1].shoved, pair[0])
		for one in pair:
			check_near(one.velocity.x, 500 * masses[0] / (masses[0] + masses[1]), 0.5)
			check_near(one.impact_speed, 500.0, 0.5)
		await ticks()
		pair.map(func(one): one.free())


func test_a_heavy_boat_ploughs_on_and_a_light_one_barely_moves_a_heavy_one():
	var heavy := await rammer(Vector2(-60, 0), {mass = 30})
	await boat({mass = 1})
	var light := await rammer(Vector2(-60, 200), {mass = 1})
	var barge := await boat({mass = 30, position = Vector2(0, 200)})
	await seconds(1)
	check(heavy.position.x > 380, "the heavy one reached only %s" % heavy.position)
	check(barge.position.x > 5 and barge.position.x < 40, "the barge is at %s" % barge.position)
	check(light.position.x < barge.position.x)


func test_loose_rigid_bodies_are_shoved_and_frozen_ones_are_not():
	var crates := [crate(1, Vector2.ZERO), crate(45, Vector2(0, 200)), crate(1, Vector2(0, 400))]
	crates[2].freeze = true
	crates.append(crate(1, Vector2(0, 600)))
	var speeds := {}
	for index in 4:
		var node := await rammer(Vector2(-60, 200 * index), {shoves_bodies = index < 3})
		node.collided.connect(func(_hit): speeds.get_or_add(index, node.velocity.x))
	await seconds(0.3)
	for index in 4:
		check_near(speeds[index], [500 * 5.0 / 6, 50.0, 0.0, 0.0][index], 0.5)
	check(crates[0].position.x > 70 and crates[1].position.x > 8, "they move")
	check_eq(crates[2].position.x, 0.0)


func test_it_bounces_off_a_shore_and_then_lies_still_against_it():
	Parts.wall(self, Rect2(0, -500, 50, 1000))
	var node := await rammer(Vector2(-60, 0), {bounce = 0.5})
	await node.collided
	check_near(node.impact_speed, 500.0, 0.5)
	check_near(node.velocity, Vector2(-250, 0), 0.5)
	for tick in 180:
		check_near(node.rotation, 0.0, 0.01, "its nose stays to the shore")
		await ticks()
	for tick in 10:
		check_near(node.position.x, -10.0, 0.2)
		await ticks()


func test_pinning_a_boat_or_a_crate_to_a_shore_is_one_more_crash():
	Parts.wall(self, Rect2(60, -500, 50, 1000))
	await boat({mass = 2})
	crate(1, Vector2(0, 200))
	var barges := []
	var crashes := [0, 0]
	for index in 2:
		barges.append(await rammer(Vector2(-60, 200 * index), {mass = 30}))
		var count := func(_hit): crashes[index] += int(barges[index].impact_speed > 150)
		barges[index].collided.connect(count)
	await seconds(0.6)
	check_eq(crashes, [2, 2])
	for barge in barges:
		check_near(barge.velocity.x, 0.0, 10.0)


func test_a_heavy_crate_sweeps_a_light_boat_along():
	var node := await boat({mass = 1})
	var heavy := crate(30, Vector2(-63, 0))
	heavy.linear_velocity.x = 400
	await seconds(0.5)
	check_near(heavy.linear_velocity.x, 350.0, 20.0)
	check(node.position.x > 120, "the boat is at %s" % node.position)

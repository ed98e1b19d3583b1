extends "res://tests/mover/base.gd"
## Ancestors carry a moved thing, and their flips, turns and scaling leave no trace in its path.

const PARENTS := ["Node2D", "Area2D", "StaticBody2D", "CharacterBody2D", "EnemyWave"]

var hero: Node2D


func _shields(motion: Resource, types := PARENTS, values := {}) -> Array:
	hero = Parts.marker(self, Vector2(300, 200))
	return types.map(
		func(type):
			var parent: Node2D = Parts.make(type)
			return moving(parent, {motion = motion, process_callback = 2}.merged(values), hero)
	)


func _check_all(movers: Array, from_hero: Vector2, tolerance := 0.05) -> void:
	for mover in movers:
		var type: String = mover.get_parent().get_class()
		check_near(mover.global_position - hero.position, from_hero, tolerance, type)


func test_an_orbit_stays_on_a_hero_who_flips_and_walks():
	await ticks(0)
	var movers := _shields(MotionOrbit.new())
	for flip in 11:
		await ticks(20)
		hero.scale.x *= -1
		hero.position.x += 7
	await ticks(20)
	_check_all(movers, Vector2.from_angle(8) * 100)


func test_a_wave_stays_on_a_hero_who_turns():
	await ticks(0)
	var movers := _shields(MotionWave.new())
	for tick in 600:
		hero.rotation += 0.05
		await ticks()
	_check_all(movers, Vector2(0, 100 * sin(30)))


func test_scaled_up_from_zero_it_has_made_the_same_way():
	await ticks(0)
	var movers := _shields(MotionOrbit.new(), PARENTS, {velocity = Vector2(50, 0)})
	hero.scale = Vector2.ZERO
	await ticks(10)
	for tick in 30:
		hero.scale = Vector2.ONE * (tick + 1) / 30.0
		await ticks()
	await ticks(20)
	_check_all(movers, Vector2(50, 0) + Vector2.from_angle(2) * 100, 0.1)


func test_an_orbit_that_is_pooled_while_its_hero_flips_stays_on_him():
	await ticks(0)
	var movers := _shields(MotionOrbit.new())
	await ticks(30)
	remove_child(hero)
	hero.scale.x = -1
	add_child(hero)
	await ticks(30)
	_check_all(movers, Vector2.from_angle(2) * 100)


func test_what_has_come_to_rest_is_carried_by_a_turning_platform():
	var movers := _shields(null, ["Node2D"], {velocity = Vector2(100, 0)})
	await ticks(0)
	await ticks(59)
	movers[0].velocity = Vector2.ZERO
	var place: Vector2 = movers[0].get_parent().position
	hero.rotation = PI / 2
	await ticks(5)
	check(place.x > 90)
	_check_all(movers, place.rotated(PI / 2))


func test_an_animatable_body_orbits_a_walking_hero_and_faces_its_way():
	await ticks(0)
	var movers := _shields(MotionOrbit.new(), ["AnimatableBody2D"], {face_velocity = true})
	for tick in 60:
		hero.position.x += 3
		await ticks()
	await ticks()
	# Its move shows a tick late.
	_check_all(movers, Vector2.from_angle(2) * 100)
	check_near(movers[0].global_transform.x, Vector2.from_angle(2 + PI / 2))

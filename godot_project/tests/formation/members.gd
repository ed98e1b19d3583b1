extends "res://tests/formation/stage.gd"


# @fps 30 144
func test_spawns_a_line_and_flies_it():
	var formation := squadron()
	check_eq(formation.get_members().size(), 5)
	await seconds(2)
	for index in 5:
		var member := formation.get_members()[index]
		check_near(member.global_position, Vector2(-420 + 60 * index, 0), 0.01)
		check_near(member.velocity, Vector2(-150, 0), 0.05)


func test_places_its_own_children_but_not_what_rides_along():
	var formation := squadron({member_scene = null, shape = Formation2D.SHAPE_RING})
	formation.add_child(Camera2D.new())
	formation.add_child(Timer.new())
	for index in 3:
		formation.add_child(Sprite2D.new())
	await frames()
	check_eq(xs(formation), [100, -50, -50])


func test_a_snake_follows_its_leaders_wave():
	var formation := squadron({shape = Formation2D.SHAPE_SNAKE})
	formation.get_child(0).motion = MotionWave.new()
	await frames()
	check(xs(formation)[4] > 200, "the tail starts behind")
	await seconds(3)
	for member in formation.get_members():
		var place := member.global_position
		check_near(place.y, 100 * sin(3 * place.x / -150), 0.5)


func test_a_new_shape_is_reached_in_the_transition_time_with_no_teleport():
	var formation := squadron({spin = 1}, Vector2.ZERO)
	await frames(2)
	formation.shape = Formation2D.SHAPE_RING
	for frame in 60:
		var before := formation.get_members().map(func(member): return member.position)
		await frames()
		for index in 5:
			check_near(formation.get_members()[index].position, before[index], 5.0)
	for member in formation.get_members():
		check_near(member.position.length(), 100.0, 0.01)


func test_a_dying_enemy_leaves_with_its_velocity():
	var formation := squadron()
	await seconds(1)
	var victim := formation.get_members()[2]
	victim.die()
	formation.get_child(0).velocity = Vector2(0, -500)
	await seconds(0.5)
	check_near(victim.global_position, Vector2(-225, 125), 0.05)
	check_eq(lost, [victim])
	check_eq(xs(formation), [-120, -60, 60, 120], "the gap stays")
	await seconds(1)
	check_eq(lost.size(), 1, "being freed is not a second loss")


func test_the_gap_closes_if_asked():
	var formation := squadron({close_gaps = true})
	await frames(2)
	formation.get_members()[1].die()
	await seconds(1.1)
	check_eq(xs(formation), [-90, -30, 30, 90])


func test_members_may_be_added_freed_or_reparented():
	var formation := squadron({member_count = 3, close_gaps = true}, Vector2.ZERO)
	await frames(2)
	var members := formation.get_members()
	var deserter := members[1]
	members[0].free()
	deserter.reparent(self)
	var recruit := Parts.marker(formation, Vector2(-400, 0))
	await frames(2)
	check_eq(lost, [null, deserter])
	check_near(recruit.position, Vector2(-400, 0), 5.0, "it glides in")
	check_near(deserter.position, Vector2.ZERO, 7.0, "it flies on by itself")
	await seconds(1)
	check_eq(xs(formation), [30, -30])


func test_wiped_out_comes_once_and_its_handler_may_free_it():
	var formation := squadron()
	formation.wiped_out.connect(formation.queue_free)
	formation.member_lost.connect(func(_member): formation.propagate_call("die"))
	await frames(2)
	formation.get_members()[0].die()
	await frames(4)
	check_eq([lost.size(), wipe_outs], [5, 1])
	check(not is_instance_valid(formation))


func test_leaving_the_tree_or_being_copied_loses_and_adds_nobody():
	var formation := squadron()
	await frames(2)
	remove_child(formation)
	add_child(formation)
	var copy := formation.duplicate()
	add_child(copy)
	await frames(2)
	check_eq([lost.size(), formation.get_members().size(), copy.get_members().size()], [0, 5, 5])


func test_guns_lights_and_the_like_take_no_slot_and_do_not_outlive_the_wave():
	var formation := squadron({member_count = 3})
	for type in ["Swarm2D", "CPUParticles2D", "PointLight2D", "Marker2D"]:
		formation.add_child(Parts.make(type))
	formation.add_child(Parts.make("SwarmEmitter2D", {emitting = false}))
	await frames(2)
	check_eq(xs(formation), [-60, 0, 60])
	formation.propagate_call("die")
	await frames(2)
	check_eq(wipe_outs, 1)


func test_the_last_enemy_finishes_its_fall_when_wiped_out_frees_the_formation():
	var formation := squadron({member_count = 1})
	formation.wiped_out.connect(formation.queue_free)
	await seconds(1)
	var last := formation.get_members()[0]
	last.die()
	await seconds(0.5)
	check(not is_instance_valid(formation))
	check_near(last.global_position, Vector2(-225, 125), 0.05)
	await seconds(0.6)
	check(not is_instance_valid(last))


func test_movers_on_its_members_are_one_warning():
	var formation := squadron({member_scene = null})
	for index in 3:
		var member := Node2D.new()
		member.add_child(Parts.make("Mover2D", {motion = MotionWave.new()}))
		formation.add_child(member)
	await frames(5)
	expect_warning("The parent is in a Formation2D")


func test_an_animatable_member_takes_its_collider_along():
	var formation := squadron({member_scene = scene_of("AnimatableBody2D"), member_count = 1})
	await seconds(1)
	var member := formation.get_members()[0]
	var pose = PhysicsServer2D.body_get_state(
		member.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM
	)
	check_near(pose.origin, Vector2(-150, 0), 5.1)


func test_a_copy_does_not_replace_the_lost():
	var formation := squadron()
	await frames(2)
	formation.get_members()[4].free()
	var copy := formation.duplicate()
	add_child(copy)
	await frames(2)
	check_eq(copy.get_members().size(), 4)


# @drawn
func test_a_falling_enemy_keeps_the_look_that_its_ancestors_give_it():
	var formation := squadron({member_count = 1, position = Vector2(99, 99)}, Vector2.ZERO)
	formation.modulate = Color.BLUE
	await frames(2)
	var victim := formation.get_members()[0]
	victim.add_child(Parts.make("ColorRect", {position = Vector2(-9, -9), size = Vector2(18, 18)}))
	victim.die()
	await frames(5)
	check_eq((await screenshot("falling")).get_pixelv(victim.global_position), Color.BLUE)


func test_a_snake_that_wraps_round_the_screen_takes_its_tail_along():
	var formation := squadron({shape = Formation2D.SHAPE_SNAKE})
	await seconds(1)
	formation.position.x += 1152
	await frames(3)
	check_eq(xs(formation), [0, 60, 120, 180, 240])

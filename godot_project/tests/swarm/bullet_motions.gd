extends "res://tests/swarm/stage.gd"
## The motions that bullet patterns are made of.


# @fps 20 144
func test_a_ring_stops_and_then_flies_at_the_target():
	var motion := MotionSequence.new()
	motion.motions = [
		assign(MotionSpeed.new(), {duration = 0.5}),
		MotionAim.new(),
		assign(MotionSpeed.new(), {speed = 100}),
	]
	var target := Vector2(300, 200)
	var swarm := add_swarm({motion = motion, target = add_marker(target)})
	var ids := []
	for index in 100:
		ids.append(swarm.spawn(Vector2.ZERO, Vector2.from_angle(index) * 200))
	await seconds(1)
	for index in 100:
		var stop := Vector2.from_angle(index) * 50
		check_near(swarm.get_member_position(ids[index]), stop.move_toward(target, 50), 0.01)


# @fps 20 144
func test_a_member_bursts_into_shots_that_have_their_own_motion():
	var brake := assign(MotionSpeed.new(), {duration = 0.2})
	var values := {delay = 0.33, count = 4, remove_parent = true, motion = brake}
	var swarm := add_swarm({motion = assign(MotionFire.new(), values)})
	swarm.spawn(Vector2.ZERO, Vector2(100, 0))
	await seconds(1)
	check_eq(swarm.get_count(), 4)
	for index in 4:
		var expected := Vector2(33, 0) + Vector2.from_angle(index * PI / 2) * 20
		check_near(swarm.get_positions()[index], expected, 0.01)


func test_each_member_flies_its_own_copy_of_a_path():
	var curve := Curve2D.new()
	curve.add_point(Vector2.ZERO)
	curve.add_point(Vector2(60, 80))
	var swarm := add_swarm(
		{motion = assign(MotionPath.new(), {curve = curve, follow_heading = true})}
	)
	for index in 10:
		swarm.spawn(Vector2.ZERO, Vector2.from_angle(index) * 10)
	await seconds(1)
	for index in 10:
		check_near(swarm.get_positions()[index], Vector2(70, 80).rotated(index), 0.01)

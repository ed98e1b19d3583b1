extends "res://tests/scenario.gd"

const Parts = preload("res://tests/parts.gd")
const START := Vector2(900, 300)


func enemy(type: String, values := {}, parent: Node = self) -> Area2D:
	var node: Area2D = Parts.make(type, {position = START}.merged(values, true))
	parent.add_child(node)
	return node


# @fps 30 60 144
func test_wave_follows_the_formula_whatever_its_own_rotation():
	var node := enemy("EnemyWave", {rotation_degrees = -30})
	await seconds(2)
	check_near(node.position, START + Vector2(-400, 100 * sin(6)), 0.01)
	check_near(node.velocity, Vector2(-200, 300 * cos(6)), 0.01)


func test_no_amplitude_flies_straight_in_any_direction():
	var node := enemy("EnemyWave", {wave_amplitude = 0, direction = Vector2(3, 4)})
	await seconds(1)
	check_near(node.position, START + Vector2(120, 160), 0.01)


func test_wave_with_a_phase_does_not_jump():
	var node := enemy("EnemyWave", {phase = PI / 2})
	await frames()
	check_near(node.position, START, 3.5)


# @fps 30 60 144
func test_orbiter_follows_the_formula():
	var node := enemy("EnemyOrbital", {orbit_radius = 80, phase = 1})
	await seconds(2)
	check_near(node.position, START + Vector2.from_angle(5) * 80, 0.01)


func test_orbiter_has_its_velocity_from_the_start_even_with_time_stopped():
	Engine.time_scale = 0
	var node := enemy("EnemyOrbital")
	check_eq(node.velocity, Vector2(0, 200))
	await frames(3)
	check_eq(node.velocity, Vector2(0, 200))
	check_eq(node.position, START + Vector2(100, 0))


# @drawn
func test_orbiter_spawned_late_in_a_frame_is_never_drawn_at_its_centre():
	await get_tree().create_timer(0.05).timeout
	var node := enemy("EnemyOrbital")
	var drawn_at := []
	RenderingServer.frame_pre_draw.connect(func(): drawn_at.append(node.position), CONNECT_ONE_SHOT)
	await frames(2)
	check_near(drawn_at[0].distance_to(START), 100.0, 0.01)


func test_velocity_is_global_under_a_turned_and_scaled_parent():
	var parent := Parts.marker(self)
	parent.transform = Transform2D(PI / 2, Vector2(2, 2), 0, Vector2.ZERO)
	var node := enemy("EnemyWave", {wave_amplitude = 0}, parent)
	var before := node.global_position
	await seconds(1)
	check_near(node.velocity, Vector2(0, -400), 0.01)
	check_near(node.global_position - before, Vector2(0, -400), 0.01)
	node.die()
	await seconds(0.5)
	check_near(node.velocity.x, 0.0, 0.01, "it falls down the screen")


func test_dying_enemies_drift_and_fall():
	var wave := enemy("EnemyWave")
	var orbiter := enemy("EnemyOrbital")
	await seconds(1)
	var starts := [wave.position, orbiter.position]
	var tangent: Vector2 = orbiter.velocity
	wave.die()
	orbiter.die()
	await seconds(0.5)
	check_near(wave.position - starts[0], Vector2(-50, 62.5), 0.01)
	check_near(orbiter.position - starts[1], tangent * 0.5 + Vector2(0, 125), 0.01)

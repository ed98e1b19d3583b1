extends "res://tests/prediction/rig.gd"
## Bodies that their own scripts move, by the usual loops, in 2D and 3D.

const BOUNCE := """
	velocity += get_gravity() * %s * delta
	var hit := move_and_collide(velocity * delta)
	if hit:
		velocity = velocity.bounce(hit.get_normal()) * %s
"""
const REMAINDER := """
	var hit := move_and_collide(velocity * delta)
	if hit:
		velocity = velocity.bounce(hit.get_normal())
		move_and_collide(hit.get_remainder().bounce(hit.get_normal()))
"""
const SLIDE := """
	if not is_on_floor():
		velocity += get_gravity() * delta
	move_and_slide()
"""
const FLY := """
	position += velocity * delta
var velocity := position * 0
"""


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_the_bounce_loops():
	var loops := [
		[BOUNCE % [0, 1], {character_step = ShotPredictor.STEP_BOUNCE}],
		[REMAINDER, {character_step = ShotPredictor.STEP_REMAINDER}],
		[
			BOUNCE % [0.5, 0.9],
			{
				character_step = ShotPredictor.STEP_BOUNCE,
				step_gravity_scale = 0.5,
				step_bounce = 0.9
			}
		],
	]
	for index in 12:
		is_3d = index % 2 == 1
		var loop: Array = loops[index / 2 % 3]
		_build_room()
		add_field(false, {gravity = length(300), position = at(500, 0)})
		var ball = _scripted("CharacterBody", round_shape(10), at(0, 0), loop[0])
		var predictor = add(new_predictor(loop[1].merged({duration = 2.0})), ball)
		await ticks(4)
		var way := Vector2.from_angle(rng.randf() * TAU) * 800
		var shot := await _follow(predictor, ball, at(way.x, way.y))
		check(shot.path.contacts.size() >= 2, "it bounces")
		check_eq(shot.path.certain_ticks, 121)
		check_near(shot.error, 0.0, 0.2, "case %d" % index)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_a_jump_over_floors_walls_ceilings_and_slopes():
	for index in 12:
		is_3d = index % 2 == 1
		_build_room()
		add(shaped("StaticBody", box_shape(200, 20), at(-250, 150)))
		var slope = add(shaped("StaticBody", box_shape(300, 20), at(250, 260)))
		slope.rotation = Vector3(0, 0, 0.4) if is_3d else -0.4
		if index >= 8:
			add_field(false, {gravity = length(300), position = at(0, -300)})
		var size := {radius = length(15), height = length(60)}
		var hero = _scripted("CharacterBody", make("CapsuleShape", size), at(0, 265), SLIDE)
		var values := {character_step = ShotPredictor.STEP_SLIDE, duration = 2.0}
		var predictor = add(new_predictor(values), hero)
		var landings := []
		predictor.came_to_rest.connect(func(): landings.append(hero.is_on_floor()))
		await ticks(20)
		var jump = at(
			rng.randf_range(150, 450) * [-1, 1][index / 2 % 2], rng.randf_range(-700, -400)
		)
		await frames(1)
		var early = predictor.predict(jump).positions
		var shot := await _follow(predictor, hero, jump)
		check_near(early[60], shot.path.positions[60], length(0.1), "predicted between ticks")
		check_eq(shot.path.certain_ticks, 121)
		check_near(shot.error, 0.0, 0.2, "case %d" % index)
		# The wind may keep it up.
		if index < 8:
			check_eq(landings, [true], "landings in case %d" % index)


func test_with_no_script_the_predictor_makes_the_same_moves():
	for index in 8:
		is_3d = index % 2 == 1
		_build_room()
		var source := "\n\tvar _unused := delta" if index % 4 > 1 else ""
		var ball = _scripted("CharacterBody", round_shape(10), at(0, 0), source)
		var step := ShotPredictor.STEP_SLIDE if index >= 4 else ShotPredictor.STEP_REMAINDER
		var predictor = add(new_predictor({character_step = step}), ball)
		await ticks(2)
		var path = predictor.predict(at(300, 200))
		predictor.launch_velocity = at(300, 200)
		predictor.launch()
		await ticks(70)
		check_near(ball.global_position, path.positions[70], length(0.1), "case %d" % index)


func test_by_default_a_ball_that_moves_itself_is_right_while_certain():
	for index in 2:
		is_3d = index == 1
		_build_room()
		var ball = _scripted("CharacterBody", round_shape(10), at(0, 0), BOUNCE % [0, 1])
		var predictor = add(new_predictor(), ball)
		ball.velocity = at(500, 130)
		expect_warning("Set `character_step`")
		await ticks(index * 10)
		var path = predictor.predict(ball.velocity)
		check_eq(path.certain_ticks, path.contacts[0].tick, "it fades at the first hit")
		check_eq([path.doubt_reason, path.doubt_collider], [ShotPath.DOUBT_SCRIPT, ball])
		await ticks(120)
		check_near(ball.global_position, path.positions[120], length(0.2), "its best guess")
		ball.velocity = at(0, 0)
		await ticks(5)
		path = predictor.predict(at(60, 0))
		check_near(path.positions[5], ball.position + at(5, 0), length(0.1), "the next serve")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_an_area_flies_until_it_overlaps_a_body():
	for index in 6:
		is_3d = index % 2 == 1
		_build_room()
		var ball = _scripted("Area", round_shape(10), at(0, 0), FLY if index >= 2 else "")
		var predictor = add(new_predictor(), ball)
		if index >= 4:
			predictor.character_step = ShotPredictor.STEP_OVERLAP
		var hits := []
		ball.body_entered.connect(hits.append)
		await ticks(3)
		var path = predictor.predict(at(610, 100))
		predictor.launch_velocity = at(610, 100)
		check_eq(predictor.launch(), ball)
		await ticks(path.contacts[0].tick - 1)
		check_eq(hits, [], "before the hit")
		await ticks(1)
		check_near(ball.global_position, path.positions[-1], length(0.1), "case %d" % index)
		await ticks(3)
		check_eq(hits, [path.contacts[0].collider], "case %d" % index)
		check_eq(path.areas, [], "it doesn't enter itself")


func test_an_area_can_bounce_as_a_ball():
	for index in 2:
		is_3d = index == 1
		_build_room()
		var ball = _scripted("Area", round_shape(10), at(0, 0), "")
		var predictor = add_predictor(ball, {character_step = ShotPredictor.STEP_BALL})
		await ticks(2)
		var shot := await fly(predictor, ball, at(700, 300))
		check(shot.path.contacts.size() >= 2, "it bounces")
		check_near(shot.drift, 0.0, 0.01)


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_an_impulse_is_followed_but_a_fall_or_a_knock_is_not():
	for index in 4:
		is_3d = index % 2 == 1
		clear()
		add_floor()
		var ball = add(new_ball(at(0, 300), {linear_damp = 3.0, angular_damp = 3.0}))
		var predictor = add(new_predictor(), ball)
		var rests := []
		predictor.came_to_rest.connect(func(): rests.append(true))
		var striker = add(new_ball(at(-200, 480), {linear_damp = 1.0, angular_damp = 3.0}))
		await seconds(3)
		striker.linear_velocity = at(700, 0)
		await seconds(4)
		check(ball.position.x > length(10), "it was knocked")
		check_eq([predictor.is_flying, rests], [false, []], "case %d" % index)
		if index >= 2:
			await frames(1)
		ball.apply_central_impulse(at(300, -200))
		check(predictor.is_flying, "at once")
		await ticks(5)
		check(predictor.is_flying and predictor.get_drawn_path().positions.is_empty())
		await seconds(5)
		check_eq([predictor.is_flying, rests], [false, [true]], "case %d" % index)


func _build_room():
	clear()
	for side in [-1, 1]:
		add(shaped("StaticBody", box_shape(1000, 100), at(0, side * 350)))
		add(shaped("StaticBody", box_shape(100, 800), at(side * 450, 0)))
	add(shaped("StaticBody", round_shape(50), at(-200, -150)))


## A body whose `_physics_process` is `loop`, if there is one.
func _scripted(type: String, shape, place, loop: String):
	var body = shaped(type, shape, place)
	if loop:
		var source := (
			"extends %s\nfunc _physics_process(delta: float) -> void:%s" % [body.get_class(), loop]
		)
		var script: GDScript = Parts.make("GDScript", {source_code = source})
		script.reload()
		body.set_script(script)
	return add(body)


## Launches at the start of a tick, and measures what the body's script then does.
func _follow(predictor, body, velocity) -> Dictionary:
	await ticks(0)
	var shot := {path = predictor.predict(velocity), error = 0.0}
	predictor.launch_velocity = velocity
	predictor.launch()
	for place in shot.path.positions:
		shot.error = maxf(shot.error, body.global_position.distance_to(place) / length(1))
		await get_tree().physics_frame
	return shot

extends "res://tests/prediction/rig.gd"
## The manual's recipes, in a level with a floor, a player and default layers.

const PAGE := "docs/shot-prediction.md"
const BODIES := "docs/shot-prediction-bodies.md"
const SEARCH := "docs/shot-prediction-search.md"
const PAGE_3D := "docs/shot-prediction-3d.md"

var _player


# @source
func test_the_slingshot_script():
	_build_level()
	var sling = add(_script_under(PAGE, "## A slingshot"))
	var ball: RigidBody2D = sling.get_child(0)
	await ticks(30)
	check_eq(ball.position, Vector2(200, 400), "it waits")
	await _check_drag(ball, ball.get_child(1), Vector2(200, 400), Vector2(120, 500))
	check(ball.position.x > 400, "it flew right")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_adding_a_predictor_and_turning_on_drag_to_aim():
	for index in 4:
		is_3d = index % 2 == 1
		_build_level()
		if is_3d:
			add(Camera3D.new()).look_at_from_position(at(300, 0) + Vector3.BACK * 6, at(300, 480))
		var ball = add(new_ball(at(300, 479), {}, "RigidBody" if index < 2 else "CharacterBody"))
		var predictor = add(new_predictor({drag_to_aim = true}), ball)
		await ticks(60)
		var start = ball.global_position
		await _check_drag(ball, predictor, Vector2(500, 300), Vector2(420, 360))
		check(ball.global_position.x > start.x + length(50), "case %d: it went right" % index)


func test_golf_takes_no_drag_while_the_ball_moves():
	_build_level()
	var ball = add(new_ball(at(300, 479), {}, "CharacterBody"))
	var predictor = add(new_predictor({drag_to_aim = true, friction = 0.5}), ball)
	predictor.launched.connect(func(_velocity): predictor.drag_to_aim = false)
	predictor.came_to_rest.connect(func(): predictor.drag_to_aim = true)
	await ticks(2)
	await _check_drag(ball, predictor, Vector2(500, 300), Vector2(420, 450))
	_press(Vector2(500, 300), true)
	check(predictor.is_flying and not predictor.is_aiming)
	_press(Vector2(500, 300), false)
	await predictor.came_to_rest
	_press(Vector2(500, 300), true)
	check(predictor.is_aiming)


# @source
func test_aiming_at_a_target():
	for type in ["StaticBody", "CharacterBody", "RigidBody"]:
		for cover in [0, 150, 2000]:
			_build_level()
			var cannon = add(_script_under(SEARCH, "## Aiming at a target"), _player)
			var target = add(shaped(type, box_shape(60, 60), at(500, 470)))
			if cover > 0:
				add(shaped("StaticBody", box_shape(30, 2 * cover), at(250, 500)))
			await ticks(40)
			var shell: RigidBody2D = cannon.fire_at(target)
			if (
				not check_eq(shell == null, cover == 2000, "%s behind %d px" % [type, cover])
				or not shell
			):
				continue
			shell.contact_monitor = true
			shell.max_contacts_reported = 1
			check_eq(await shell.body_entered, target, "the first thing hit")
			await get_tree().process_frame


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @source
func test_the_lob_in_3d():
	is_3d = true
	_build_level()
	var thrower = _script_under(PAGE_3D, "## Set it up")
	thrower.position = at(200, 400)
	await ticks(2)
	var ball: RigidBody3D = add(thrower).get_child(0)
	var nearest := INF
	var highest := -INF
	for tick in 200:
		var before := ball.global_position
		await ticks(1)
		var point: Vector3 = thrower.position + Vector3(6, 2, 0)
		var closest := Geometry3D.get_closest_point_to_segment(point, before, ball.global_position)
		nearest = minf(nearest, closest.distance_to(point))
		highest = maxf(highest, before.y - thrower.position.y)
	check_near(nearest, 0.0, 0.002, "it passes through the point")
	check(highest > 4, "a lob")


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
func test_throwing_from_a_player_and_taking_the_ball_back():
	for dimension in 2:
		is_3d = dimension == 1
		_build_level()
		var stand := func(delta):
			_player.velocity += at(0, 980) * delta
			_player.move_and_slide()
		on_each_tick(_player, stand)
		var hand = at(15, -10)
		var ball = add(new_ball(hand, {freeze = true}), _player)
		ball.add_collision_exception_with(_player)
		_player.add_collision_exception_with(ball)
		var predictor = add(new_predictor({duration = 0.5}), ball)
		for turn in 2:
			await ticks(20)
			check_near(_player.position.x, 0.0, length(0.1), "the player is not pushed")
			check_near(ball.global_position, _player.position + hand, length(0.1), "it is held")
			check_followed(await fly(predictor, ball, at(400, -400)))
			predictor.stop()
			ball.freeze = true
			ball.position = hand


# @source
func test_the_grenade():
	_build_level()
	add(shaped("StaticBody", box_shape(40, 400), at(400, 500)))
	var grenade = new_ball(at(0, 0), {physics_material_override = Parts.surface(0.5, 0.5)})
	grenade.get_child(0).owner = grenade
	var hand = _script_under(BODIES, "### Recipe: a grenade")
	hand.projectile = PackedScene.new()
	hand.projectile.pack(grenade)
	grenade.free()
	add(hand, _player)
	await ticks(2)
	_press(Vector2(500, 300), true)
	get_viewport().push_input(Parts.make("InputEventMouseMotion", {position = at(350, 400)}), true)
	await ticks(2)
	var path: ShotPath = hand.get_drawn_path()
	_press(Vector2(350, 400), false)
	check(path.contacts.size() >= 2 and path.doubt_reason == ShotPath.DOUBT_NONE, "it bounces")
	# The timer may end a tick to either side.
	var stride := path.positions[-1].distance_to(path.positions[-2])
	check_near(await hand.exploded, path.positions[-1], stride * 1.1, "it goes off at the marker")


# @source
func test_the_brick_breaker():
	_build_level()
	var brick = add(shaped("StaticBody", box_shape(200, 30), at(300, 100)))
	brick.add_to_group("bricks")
	var ball = _script_under(BODIES, "### Recipe: a brick-breaker")
	ball.add_child(Parts.circle(10))
	ball.position = at(150, 400)
	add(ball)
	await ticks(2)
	var path: ShotPath = ball.predictor.get_drawn_path()
	check_eq(path.contacts[0].collider, brick)
	await _tap("ui_accept")
	await ticks(80)
	check(not is_instance_valid(brick), "the script broke the brick")
	check_near(Array(path.positions).map(ball.position.distance_to).min(), 0.0, 0.1, "on the line")


# @source
func test_the_jump_arc():
	_build_level()
	var ledge = add(shaped("StaticBody", box_shape(200, 120), at(400, 500)))
	var hero = _script_under(BODIES, "### Recipe: a jump arc")
	hero.add_child(make("CollisionShape", {shape = box_shape(30, 50)}))
	hero.position = at(150, 470)
	add(hero)
	await ticks(20)
	var landing: Dictionary = hero.arc.get_drawn_path().contacts[0]
	check_eq(landing.collider, ledge)
	await _tap("ui_accept")
	await ticks(90)
	check_near(hero.position, landing.body_position, 0.2, "it stands where the arc ended")


# @source
func test_the_computer_opponent():
	_build_level()
	for side in [-1, 1]:
		add(shaped("StaticBody", box_shape(100, 1200), at(300 + side * 500, 0)))
	add(shaped("StaticBody", box_shape(40, 300), at(300, 150)))
	var surface := Parts.surface(0.1, 0.8)
	var values := {gravity_scale = 0.0, linear_damp = 0.8, physics_material_override = surface}
	var ball = add(new_ball(at(100, 200), values))
	var opponent = add(_script_under(SEARCH, "### Recipe: a computer opponent"), ball)
	opponent.skill = 1.0
	await ticks(2)
	await opponent.play(at(500, 200))
	var drops := false
	for tick in 300:
		await ticks(1)
		var is_slow: bool = ball.linear_velocity.length() <= 300
		drops = drops or (is_slow and ball.position.distance_to(at(500, 200)) <= 16)
	check(drops, "the putt drops")


func _tap(action: String):
	await ticks(0)
	await frames(0)
	Input.action_press(action)
	await frames(2)
	Input.action_release(action)


func _build_level():
	clear()
	add_floor()
	_player = add(shaped("CharacterBody", box_shape(40, 80), at(0, 460)))


## A node with the first script that follows `heading` in a page of the manual.
func _script_under(page: String, heading: String) -> Node:
	var text := FileAccess.get_file_as_string(checkout_path(page)).get_slice(heading + "\n", 1)
	var recipe := GDScript.new()
	recipe.source_code = text.get_slice("```gdscript\n", 1).get_slice("```", 0)
	recipe.reload()
	return recipe.new()


func _press(place: Vector2, is_down: bool):
	var values := {button_index = MOUSE_BUTTON_LEFT, position = place, pressed = is_down}
	get_viewport().push_input(Parts.make("InputEventMouseButton", values), true)


## Pulls back and lets go, and checks that the ball follows the line that was on show.
func _check_drag(ball, predictor, from: Vector2, to: Vector2):
	await ticks(0)
	_press(from, true)
	get_viewport().push_input(Parts.make("InputEventMouseMotion", {position = to}), true)
	await ticks(2)
	var path = predictor.predict(predictor.launch_velocity)
	_press(to, false)
	await ticks(50)
	check(path.certain_ticks > 50, "certain for %d ticks" % path.certain_ticks)
	check_near(ball.global_position, path.positions[50], length(0.5), "%s" % ball)

extends "res://tests/prediction/stage.gd"
## What is drawn, in pictures.


# @drawn
func test_dots_lie_on_the_path_and_fade_with_doubt():
	RenderingServer.set_default_clear_color(Color(0.1, 0.35, 0.2))
	get_tree().debug_collisions_hint = true
	add_walls()
	var cue := add_pool_ball(Vector2(100, 150))
	var ball := add_pool_ball(Vector2(400, 170))
	var thrown := add_ball(Vector2(100, 500))
	thrown.freeze = true
	put(RigidBody2D.new(), box(Vector2(40, 40)), Vector2(500, 580))
	var predictor := add_predictor(
		cue,
		{
			launch_velocity = Vector2(500, 0),
			position = Vector2(70, 9),
			rotation = 1.0,
			scale = Vector2(2, 3)
		}
	)
	add_predictor(thrown, {launch_velocity = Vector2(500, -400), color = Color.AQUA})
	add_predictor(
		add_pool_ball(Vector2(700, 100)), {mode = 1, style = 1, launch_velocity = Vector2(500, 300)}
	)
	add_pool_ball(Vector2(800, 400))
	await ticks(40)
	var path := predictor.predict(predictor.launch_velocity)
	var image := await screenshot("shot_predictor")
	check(_color_at(image, path.points[5]).r > 0.9, "a white dot")
	check(_color_at(image, path.points[5].lerp(path.points[6], 0.5)).r < 0.2, "a gap")
	check(not path.get_positions_of(ball).is_empty())
	predictor.drag_to_aim = true
	await frames(1)
	image = await screenshot("shot_predictor_waiting")
	check(_color_at(image, path.points[5]).r < 0.2, "nothing before a drag")

	cue.custom_integrator = true
	predictor.show_path = ShotPredictor.SHOW_ALWAYS
	await frames(1)
	image = await screenshot("shot_predictor_doubtful")
	var reds := [2, 5, 10].map(func(index): return _color_at(image, path.points[index]).r)
	check(reds[0] < 0.8 and reds[1] < reds[0] - 0.1 and reds[2] < 0.15, "fading: %s" % [reds])


# @drawn
func test_its_material_and_shader_parameters_are_used():
	var shader := Shader.new()
	shader.code = """
		shader_type canvas_item;
		instance uniform vec3 tint = vec3(0.0, 0.0, 1.0);
		void fragment() { COLOR.rgb = tint; }
	"""
	var predictor := add_predictor(
		add_pool_ball(Vector2(100, 150)), {launch_velocity = Vector2(500, 0), width = 16.0}
	)
	await frames(2)
	predictor.material = Parts.make("ShaderMaterial", {shader = shader})
	var point := predictor.predict(predictor.launch_velocity).points[5]
	for style in 2:
		predictor.style = style
		for tint in [Vector3(1, 0, 0), Vector3(0, 1, 0)]:
			predictor.set_instance_shader_parameter("tint", tint)
			await frames(1)
			var color := _color_at(await screenshot("shot_predictor_material"), point)
			check_near(Vector3(color.r, color.g, color.b), tint, 0.05, "style %d" % style)


func _color_at(image: Image, point: Vector2) -> Color:
	return image.get_pixelv(get_viewport().get_final_transform() * point)

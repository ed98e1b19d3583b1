extends "res://tests/prediction/rig.gd"
## The ways in which a path can be drawn, by the pixels that come out, in 2D and 3D.

var _predictor
var _camera


# @drawn
func test_what_is_drawn_and_where():
	for index in 2:
		_build(index == 1)
		var path = await _show({}, "plain")
		var landing = path.contacts[0]
		var later = path.positions[landing.tick + 15]
		var image := await _picture({})
		check(_lit(image, later) > 0 and _lit(image, path.positions[6]) > 0, "the whole line")
		image = await _picture({drawn_bounces = 0, start_distance = length(120)})
		check_eq([_lit(image, later), _lit(image, path.positions[6])], [0, 0], "cut at both ends")
		check(_lit(image, path.positions[30]) > 0, "the middle")
		check_eq(_predictor.get_drawn_path().positions, path.positions, "the path is still whole")
		var side = landing.position + at(40, 0)
		check_eq(_lit(image, side), 0, "no marker")
		image = await _picture({marker = ShotPredictor.MARKER_LANDING, marker_size = length(80)})
		check(_lit(image, side) > 0, "the marker's ring")
		var gradient := Gradient.new()
		gradient.colors = [Color.RED, Color.BLUE]
		image = await _picture({gradient = gradient, start_distance = 0.0, marker = 0})
		check(_pixel(image, path.positions[6]).r > 0.7, "red at the start")
		check(_pixel(image, path.positions[landing.tick - 3]).b > 0.7, "blue at the end")
		gradient.set_color(0, Color.GREEN)
		check(_pixel(await _picture({}), path.positions[6]).g > 0.7, "it follows the gradient")


func test_a_capsule_gets_a_landing_marker_in_3d():
	is_3d = true
	clear()
	add_floor()
	var shape = make("CapsuleShape", {radius = 0.06, height = 0.25})
	var predictor = add_predictor(add(shaped("RigidBody", shape, at(0, 350), {freeze = true})))
	predictor.duration = 2.0
	var counts := []
	for marker in [ShotPredictor3D.MARKER_NONE, ShotPredictor3D.MARKER_LANDING]:
		predictor.marker = marker
		await frames(3)
		counts.append(predictor.get_child(0, true).multimesh.instance_count)
	check_eq(counts[1] - counts[0], 20, "the ring's cylinders")


# @drawn
func test_textures_and_marching_dots():
	var art := Image.create_empty(8, 8, false, Image.FORMAT_RGBA8)
	art.fill(Color.GREEN)
	var green := ImageTexture.create_from_image(art)
	for index in 2:
		_build(index == 1)
		_predictor.body.gravity_scale = 0.0
		_predictor.launch_velocity = at(400, 0)
		var start = _predictor.body.position
		var path = await _show({texture = green, marker = 2, marker_texture = green}, "ribbon")
		var image := await _picture({})
		check(_pixel(image, start + at(210, 0)).is_equal_approx(Color.GREEN), "a textured line")
		check(_pixel(image, path.positions[-1] + at(10, 0)).g > 0.9, "a textured marker")
		image = await _picture({style = ShotPredictor.STYLE_DOTS, point_spacing = length(60)})
		check_eq([_lit(image, start + at(120, 0)) > 0, _lit(image, start + at(150, 0))], [true, 0])
		_predictor.march_speed = length(60)
		await frames(27)
		image = await _picture({})
		check_eq([_lit(image, start + at(120, 0)), _lit(image, start + at(150, 0)) > 0], [0, true])


# @drawn
func test_a_width_on_screen_holds_as_the_camera_backs_off():
	for index in 2:
		_build(index == 1)
		_predictor.body.gravity_scale = 0.0
		_predictor.launch_velocity = at(400, 0)
		await _show({screen_width = 16.0}, "screen-width")
		var point = _predictor.body.position + at(300, 0)
		var near := _lit(await _picture({}), point, 20)
		if is_3d:
			_camera.position.z *= 3
		else:
			_camera.zoom /= 3
		check_near(_lit(await _picture({}), point, 20), near, 3, "thickness")
		check_near(near, 16 if is_3d else 8, 3)


func _build(in_3d: bool):
	is_3d = in_3d
	clear()
	RenderingServer.set_default_clear_color(Color.BLACK)
	add_floor()
	_camera = add(make("Camera", {position = at(500, 300)}))
	if is_3d:
		_camera.position.z = 5.0
	var values := {freeze = true, physics_material_override = Parts.surface(0, 0.7)}
	_predictor = add_predictor(add(new_ball(at(100, 400), values)))
	_predictor.duration = 2.0
	_predictor.launch_velocity = at(300, -500)
	_predictor.style = ShotPredictor.STYLE_LINE
	_predictor.width = length(12)


## Saves a picture for a person to look at, and returns the path.
func _show(values: Dictionary, title: String):
	await _picture(values)
	await screenshot("looks-%s-%s" % [title, "3d" if is_3d else "2d"])
	return _predictor.get_drawn_path()


func _picture(values: Dictionary) -> Image:
	for property in values:
		_predictor.set(property, values[property])
	await frames(2)
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


func _on_screen(point) -> Vector2i:
	var place = _camera.unproject_position(point) if is_3d else level.get_canvas_transform() * point
	return get_viewport().get_final_transform() * place


func _pixel(image: Image, point) -> Color:
	return image.get_pixelv(_on_screen(point))


## How many pixels are bright in a short upright line through `point`.
func _lit(image: Image, point, reach := 4) -> int:
	var rows := range(-reach, reach + 1)
	var is_lit := func(row): return image.get_pixelv(_on_screen(point) + Vector2i(0, row)).v > 0.5
	return rows.filter(is_lit).size()

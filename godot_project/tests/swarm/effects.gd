extends "res://tests/swarm/stage.gd"
## What effects, local coordinates and the hitbox view put on the screen.


func _ready():
	RenderingServer.set_default_clear_color(Color.BLACK)
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED


func _add_bar(properties: Dictionary, parent: Node = self) -> Swarm2D:
	properties.texture = plain_texture(Vector2i(40, 10), Color.WHITE)
	var swarm := add_swarm(properties, parent)
	swarm.spawn(Vector2(100, 100), Vector2.ZERO)
	return swarm


## Lets this much of the swarm's time pass in one frame, and then holds it.
func _age(swarm: Swarm2D, time: float) -> void:
	swarm.time_scale = time * fps
	await frames(1)
	swarm.time_scale = 0


# @drawn
func test_colour_size_and_spin_follow_age():
	var colors: Gradient = assign(Gradient.new(), {colors = [Color.RED, Color.BLUE]})
	var sizes: Curve = assign(Curve.new(), {max_value = 3})
	sizes.add_point(Vector2(0, 1), 0, 2)
	sizes.add_point(Vector2(1, 3), 2, 0)
	var values := {lifetime = 2, color_over_life = colors, scale_over_life = sizes, spin = PI / 2}
	var swarm := _add_bar(values)
	await _age(swarm, 0)
	check_eq(find_color(await screenshot("swarm_young"), Color.RED), Rect2(80, 95, 40, 10))
	await _age(swarm, 1)
	var turned := Rect2(90, 60, 20, 80)
	check_eq(find_color(await screenshot("swarm_old"), Color(0.5, 0, 0.5)), turned)
	colors.colors = [Color.GREEN, Color.GREEN]
	check_eq(find_color(await screenshot("swarm_edited"), Color.GREEN), turned)


# @drawn
func test_members_fade_in_and_leave_a_fading_picture():
	var swarm := _add_bar({spawn_time = 1, spawn_scale = 3, cancel_time = 0.2, cancel_scale = 2})
	await _age(swarm, 0.5)
	var image := await screenshot("swarm_spawning")
	check_eq(find_color(image, Color(0.625, 0.625, 0.625)), Rect2(60, 90, 80, 20))
	await _age(swarm, 1)
	swarm.clear()
	swarm.active = false
	add_target(Vector2(100, 100))
	check_eq(find_color(await screenshot("swarm_cancel"), Color.WHITE).size.y, 10.0)
	await frames(6)
	image = await screenshot("swarm_cancelling")
	check_near(find_color(image, Color(0.5, 0.5, 0.5)).size, Vector2(60, 15), 1.1)
	swarm.active = true
	await frames(7)
	check_eq((await screenshot("swarm_cancelled")).get_pixel(100, 100), Color.BLACK)
	check_eq([swarm.get_count(), hits], [0, []])


# @drawn
func test_local_members_are_drawn_as_children_are():
	var ship := add_marker(Vector2(100, 0))
	var swarm := _add_bar({}, ship)
	check_eq(find_color(await screenshot("swarm_global"), Color.WHITE), Rect2(80, 95, 40, 10))
	swarm.local_coords = true
	ship.transform = Transform2D(-PI / 2, Vector2(2, 2), 0, Vector2(0, 200))
	check_eq(find_color(await screenshot("swarm_local"), Color.WHITE), Rect2(190, 160, 20, 80))
	swarm.local_coords = false
	check_eq(find_color(await screenshot("swarm_let_go"), Color.WHITE), Rect2(195, 180, 10, 40))


# @drawn
func test_visible_collision_shapes_shows_hitboxes():
	var edge: Color = ProjectSettings.get_setting("debug/shapes/collision/shape_color")
	var swarm := _add_bar({radius = 10, length = 100, time_scale = 0}, add_marker(Vector2(9, 9)))
	var id := swarm.get_ids()[0]
	swarm.set_member_velocity(id, Vector2.DOWN)
	swarm.set_member_scale(id, 1.5)
	get_tree().debug_collisions_hint = true
	var image := await screenshot("swarm_hitboxes")
	if not OS.is_debug_build():
		check_eq(find_color(image, edge), Rect2(), "a release build has no such view")
		return
	check_eq(find_color(image, edge), Rect2(85, 25, 30, 150))
	check(image.get_pixel(100, 100).r < 0.7, "it lies over the picture")
	get_tree().debug_collisions_hint = false
	check_eq(find_color(await screenshot("swarm_no_hitboxes"), edge), Rect2())


# @drawn
func test_a_swarm_of_several_multimeshes_shows_every_member_as_it_grows_and_shrinks():
	var swarm := add_swarm({texture = plain_texture(Vector2i.ONE, Color.WHITE), active = false})
	for rows in [100, 340, 70, 170]:
		swarm.clear()
		var places := PackedVector2Array()
		for index in rows * 300:
			places.append(Vector2(index % 300 + 0.5, floorf(index / 300.0) + 0.5))
		swarm.spawn_many(places, places)
		swarm.face_velocity = false
		var image := await screenshot("swarm_pages")
		image.convert(Image.FORMAT_L8)
		check_eq(image.get_data().count(255), places.size())

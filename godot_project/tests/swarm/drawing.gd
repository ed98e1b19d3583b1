extends "res://tests/swarm/stage.gd"
## What reaches the screen.


func _ready():
	RenderingServer.set_default_clear_color(Color.BLACK)
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED


# @drawn
func test_members_have_their_size_heading_and_colour():
	var plain := add_swarm({radius = 10})
	plain.spawn(Vector2(50, 50), Vector2.ZERO)
	var bars := add_swarm({texture = plain_texture(Vector2i(40, 10), Color.WHITE), active = false})
	var ids := bars.spawn_many(
		[Vector2(150, 50), Vector2(250, 50)], [Vector2.DOWN, Vector2.RIGHT], [Color.RED, Color.BLUE]
	)
	bars.set_member_scale(ids[1], 2)
	var image := await screenshot("swarm_looks")
	check_near(find_color(image, Color.WHITE).get_center(), Vector2(50, 50), 0.6)
	check_near(find_color(image, Color.WHITE).size.x, 19.0, 2.0)
	check_eq(find_color(image, Color.RED), Rect2(145, 30, 10, 40))
	check_eq(find_color(image, Color.BLUE), Rect2(210, 40, 80, 20))
	bars.forward_angle = PI / 2
	check_eq(find_color(await screenshot("swarm_forward"), Color.RED), Rect2(130, 45, 40, 10))
	bars.face_velocity = false
	bars.self_modulate = Color(1, 1, 0)
	image = await screenshot("swarm_upright")
	check_eq(
		[find_color(image, Color.RED), find_color(image, Color.BLUE)],
		[Rect2(130, 45, 40, 10), Rect2()]
	)
	bars.hide()
	plain.clear()
	image = await screenshot("swarm_hidden")
	check_eq([find_color(image, Color.RED), find_color(image, Color.WHITE)], [Rect2(), Rect2()])


# @drawn
func test_sprite_sheets_and_atlases_show_one_frame():
	var sheet := Image.create(60, 10, false, Image.FORMAT_RGBA8)
	var colors := [Color.RED, Color.GREEN, Color.BLUE]
	for i in 3:
		sheet.fill_rect(Rect2i(20 * i, 0, 20, 10), colors[i])
	var texture := ImageTexture.create_from_image(sheet)
	var swarm := add_swarm(
		{texture = texture, hframes = 3, frame_rate = 2, texture_filter = TEXTURE_FILTER_NEAREST}
	)
	swarm.set_member_frame(swarm.spawn(Vector2(50, 50), Vector2(0, 0.001)), 2)
	for frame in [2, 0, 1]:
		await frames(10)
		check_eq(find_color(await screenshot("swarm_sheet"), colors[frame]), Rect2(45, 40, 10, 20))
		await frames(19)
	swarm.hframes = 1
	swarm.texture = assign(AtlasTexture.new(), {atlas = texture, region = Rect2(40, 0, 20, 10)})
	check_eq(find_color(await screenshot("swarm_atlas"), Color.BLUE), Rect2(45, 40, 10, 20))


# @drawn
func test_members_stay_visible_under_a_moving_camera_and_parent():
	var shooter := add_marker(Vector2(70, 30))
	var swarm := add_swarm({texture = plain_texture(Vector2i(10, 10), Color.RED)}, shooter)
	var camera: Camera2D = assign(
		Camera2D.new(), {anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT}
	)
	add_child(camera)
	var id := swarm.spawn(Vector2.ZERO, Vector2(300000, 0))
	for i in 4:
		await frames(1)
		camera.position = swarm.get_member_position(id) - Vector2(100, 200)
		camera.force_update_scroll()
		shooter.rotation += 0.7
		shooter.scale.x *= -1.5
		check_near(
			find_color(await screenshot("swarm_camera"), Color.RED).get_center(),
			Vector2(100, 200),
			1.0
		)


func _physics_process(_delta):
	for carrier in get_tree().get_nodes_in_group("carriers"):
		carrier.position.y += 25


# @drawn
# @tick_rate 15
# @setting physics/common/physics_interpolation=true
func test_members_are_smooth_under_interpolation_through_spawns_and_removals():
	var carrier := add_marker(Vector2.ZERO)
	carrier.add_to_group("carriers")
	var swarm := add_swarm({texture = plain_texture(Vector2i(10, 10), Color.WHITE)}, carrier)
	var others := Array(
		swarm.spawn_many([Vector2(0, 900), Vector2(900, 900)], [Vector2.UP, Vector2.UP])
	)
	var watched := swarm.spawn(Vector2(20, 100), Vector2(600, 0))
	swarm.set_member_color(watched, Color.RED)
	await frames(6)
	var before := find_color(await screenshot("swarm_smooth"), Color.RED).get_center()
	for i in 16:
		await frames(1)
		if i % 5 == 0:
			swarm.remove(others.pop_front())
			others.append(swarm.spawn(Vector2(300, 300), Vector2.ZERO))
		var image := await screenshot("swarm_smooth")
		var now := find_color(image, Color.RED).get_center()
		check_near(now - before, Vector2(10, 0), 1.01, "frame %d" % i)
		check_eq(find_color(image, Color.WHITE), Rect2(295, 295, 10, 10), "a new member slid in")
		before = now
	get_tree().paused = true
	await frames(8)
	before = find_color(await screenshot("swarm_smooth"), Color.RED).get_center()
	for i in 3:
		check_eq(
			find_color(await screenshot("swarm_smooth"), Color.RED).get_center(), before, "paused"
		)

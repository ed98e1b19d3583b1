extends "res://tests/swarm/stage.gd"
## A swarm draws the pixels that a Sprite2D does, under each setting.
##
## Each case is set up twice, in two small viewports: on a sprite, and on a swarm whose one member
## has the sprite's place and heading. The sheet has the sprites' row over the swarms'.

const Parts = preload("res://tests/parts.gd")
const SIZE := 64
const PLACE := Vector2(32, 32)
const TINT := "instance uniform vec4 tint = vec4(1); void fragment() { COLOR *= tint; }"
const WOBBLE := """render_mode unshaded; // void vertex() { is further down
uniform float gain = 1.0; uniform sampler2D mask;
/* } */ void fragment() { if (gain > 0.0) { COLOR.rgb *= gain * texture(mask, UV).rgb; } }
void vertex() { VERTEX.x *= 1.5; }"""
const SCROLL := "void fragment() { COLOR = texture(TEXTURE, UV * 2.0); }"
const BUMP := "void fragment() { NORMAL_MAP = vec3(0.9, 0.3, 0.7); }"
const OWN_FRAME := """void vertex() {
	if (INSTANCE_CUSTOM.z > 0.0) { UV = (UV + vec2(floor(INSTANCE_CUSTOM.z * 4.0) - 2.0, 1.0)) / 2.0; }
}"""
const SWITCHED := """#define WIDE
#ifdef NARROW
void vertex() { VERTEX.x *= 0.5; }
#endif
#ifdef WIDE
void fragment() { COLOR.g = 0.0; }
#else
void fragment() { COLOR.r = 0.0; }
#endif"""

var _art := _checkers(Vector2i(16, 8))


# @drawn
func test_canvas_item_settings():
	var additive: Material = Parts.make("CanvasItemMaterial", {blend_mode = 1})
	var cases := {
		plain = {},
		modulate = {it = {modulate = Color(1, 0.5, 0.5, 0.7)}, parent = {modulate = Color.AQUA}},
		self_modulate =
		{it = {self_modulate = Color.ORANGE}, parent = {self_modulate = Color.BLUE}},
		nearest = {it = {texture_filter = TEXTURE_FILTER_NEAREST}},
		inherited_filter = {parent = {texture_filter = TEXTURE_FILTER_NEAREST}},
		top_level = {it = {top_level = true}, parent = {texture_filter = 1, material = additive}},
		repeat = {it = {texture_repeat = TEXTURE_REPEAT_ENABLED, material = _shaded(SCROLL)}},
		inherited_mirror = {it = {material = _shaded(SCROLL)}, parent = {texture_repeat = 3}},
		parent_material = {it = {use_parent_material = true}, parent = {material = additive}},
		instance_uniform = {it = {material = _shaded(TINT)}, then = _tint},
		parents_instance_uniform =
		{it = {use_parent_material = true}, parent = {material = _shaded(TINT)}, then = _tint},
		turned_art =
		{it = {material = _shaded("void vertex() { VERTEX.x *= 1.5; }")}, forward = 1.0},
		light_mask = {it = {light_mask = 2}, then = _light},
		visibility_layer = {it = {visibility_layer = 2}, then = _cull, is_blank = true},
		z_index = {it = {z_index = 1}, then = func(it): _bar(it.get_parent())},
		behind_parent =
		{it = {show_behind_parent = true}, then = func(it): _draw_on(it.get_parent())},
		own_drawing = {then = _draw_on},
		child_over = {then = _bar},
		child_behind = {then = func(it): _bar(it).show_behind_parent = true},
		y_sorted = {it = {y_sort_enabled = true}, then = func(it): _bar(it).position.y -= 1},
		clips_children = {it = {clip_children = CLIP_CHILDREN_AND_DRAW}, then = _bar},
		only_clips = {it = {clip_children = CLIP_CHILDREN_ONLY}, then = _bar},
		clipped =
		{parent = {clip_children = CLIP_CHILDREN_ONLY}, then = func(it): _draw_on(it.get_parent())},
		in_a_group = {parent_type = "CanvasGroup", parent = {self_modulate = Color(1, 1, 1, 0.5)}},
	}
	await _compare("settings", cases)


# @drawn
func test_textures_sheets_and_normal_maps():
	var big := _checkers(Vector2i(64, 32))
	var cut := _cut(big, Rect2(8, 4, 32, 16))
	var trimmed := _cut(big, Rect2(8, 4, 10, 6), Rect2(5, 1, 6, 2))
	var slope := plain_texture(Vector2i(4, 4), Color(0.9, 0.7, 0.7))
	var bumpy := Parts.make("CanvasTexture", {diffuse_texture = _art, normal_texture = slope})
	var wobble := _shaded(WOBBLE)
	var retune := func(_it):
		wobble.set_shader_parameter("gain", 0.6)
		wobble.set_shader_parameter("mask", slope)
	var sheet := {texture = _checkers(Vector2i(32, 16)), hframes = 2, vframes = 2}
	var subtracts := Parts.make("CanvasItemMaterial", {blend_mode = 2, light_mode = 1})
	var cases := {
		atlas = {it = {texture = _cut(big, Rect2(8, 4, 16, 8))}},
		atlas_margin = {it = {texture = trimmed}},
		nested_atlas = {it = {texture = _cut(cut, Rect2(4, 4, 16, 8))}},
		sheet = {it = sheet, frame = 3},
		row_turned = {it = {texture = cut, hframes = 4}, frame = 1, forward = PI / 2},
		atlas_sheet = {it = sheet.merged({texture = cut}, true), frame = 2},
		sheet_material = {it = sheet.merged({material = subtracts}), frame = 1, then = _light},
		sheet_shader = {it = sheet.merged({material = wobble}), frame = 2, then = retune},
		sheet_tint = {it = sheet.merged({material = _shaded(TINT)}), frame = 1, then = _tint},
		shader_cuts_sheet = {it = sheet.merged({material = _shaded(OWN_FRAME)}), frame = 3},
		sheet_switched = {it = sheet.merged({material = _shaded(SWITCHED)}), frame = 3},
		sheet_includes = {it = sheet.merged({material = _including()}), frame = 1},
		normal_map_switched = {it = {texture = bumpy, material = _shaded(SWITCHED)}, then = _light},
		normal_map_includes = {it = {texture = bumpy, material = _including()}, then = _light},
		lit = {then = _light},
		normal_map = {it = {texture = bumpy}, then = _light},
		normal_map_turned = {it = {texture = bumpy}, then = _light, forward = 2.0},
		normal_map_sheet = {it = {texture = bumpy, hframes = 2}, frame = 1, then = _light},
		normal_map_shader = {it = {texture = bumpy, material = _shaded(TINT)}, then = _light},
		shader_normals = {it = {material = _shaded(BUMP)}, then = _light},
	}
	await _compare("textures", cases)


# @drawn
func test_snapping_and_ancestors():
	await _compare("ancestors", _ancestor_cases())


# @drawn
# @tick_rate 15
# @setting physics/common/physics_interpolation=true
func test_ancestors_under_interpolation():
	await _compare("interpolated", _ancestor_cases())


func _ancestor_cases() -> Dictionary:
	var snapped := {snap_2d_transforms_to_pixel = true}
	var odd := {texture = _checkers(Vector2i(15, 7))}
	var zoom := func(it):
		var view := Transform2D(0, Vector2(1.5, 1.5), 0, Vector2(-16.3, -16.3))
		it.get_viewport().canvas_transform = view
	return {
		snapped = {viewport = snapped, place = Vector2(32.4, 31.6)},
		snapped_odd = {viewport = snapped, it = odd, heading = 0.0},
		snapped_vertices = {viewport = {snap_2d_vertices_to_pixel = true}, heading = 0.0, it = odd},
		moving = {drift = Transform2D(0.6, Vector2(3.3, 1.7))},
		snapped_moving = {viewport = snapped, drift = Transform2D(0, Vector2(0.5, 1.3))},
		snapped_turning =
		{viewport = snapped, drift = Transform2D(0.3, Vector2(1.3, 1.3), 0, PLACE)},
		snapped_zoomed =
		{viewport = snapped, drift = Transform2D(0, Vector2(0.7, 0.7)), then = zoom},
		flipping = {drift = Transform2D.FLIP_X},
		vanishing = {drift = Transform2D(Vector2.ZERO, Vector2.ZERO, Vector2.ZERO)},
	}


func _physics_process(_delta):
	for node in get_tree().get_nodes_in_group("drifting"):
		node.transform *= node.get_meta("drift")


## A case gives properties for `it`, its `parent` and its `viewport`, and may have `then` to call on
## it. `drift` moves a swarm's parent in each tick. Each is compared from its very first frame.
func _compare(title: String, cases: Dictionary) -> void:
	var pairs := {}
	for case in cases:
		pairs[case] = [_stage(cases[case], false), _stage(cases[case], true)]
	var sheet := Image.create(SIZE * cases.size(), SIZE * 2, false, Image.FORMAT_RGBA8)
	var wrong := {}
	for frame in 9:
		await RenderingServer.frame_post_draw
		for case in pairs:
			var images: Array = pairs[case].map(_picture_of)
			if _count_differences(images[0], images[1]) > 3:
				wrong[case] = wrong.get(case, []) + [frame]
			for row in 2:
				var corner := Vector2i(pairs.keys().find(case), row) * SIZE
				sheet.blit_rect(images[row], Rect2i(0, 0, SIZE, SIZE), corner)
		# What is set on a swarm that is being drawn counts too.
		for case in pairs if frame == 2 else {}:
			if cases[case].has("then"):
				pairs[case].map(cases[case].then)
		await frames()
	check_eq(wrong, {}, "the cases that differ, with their frames")
	for case in pairs:
		pairs[case][0].hide()
	var shown: Array = pairs.values().map(func(pair): return _picture_of(pair[0]))
	await RenderingServer.frame_post_draw
	for case in pairs:
		var seen := _count_differences(shown.pop_front(), _picture_of(pairs[case][0]))
		check_eq(seen < 20, cases[case].get("is_blank", false), "whether %s shows nothing" % case)
	DirAccess.make_dir_recursive_absolute(checkout_path("target/screenshots"))
	sheet.save_png(checkout_path("target/screenshots/swarm_like_sprites_%s.png" % title))


func _stage(case: Dictionary, is_swarm: bool) -> Node2D:
	var viewport: SubViewport = Parts.make("SubViewport", case.get("viewport", {}))
	assign(
		viewport, {size = Vector2i(SIZE, SIZE), disable_3d = true, render_target_update_mode = 4}
	)
	add_child(viewport)
	var parent: Node2D = Parts.make(case.get("parent_type", "Node2D"), case.get("parent", {}))
	viewport.add_child(parent)
	var place: Vector2 = case.get("place", PLACE)
	var heading: float = case.get("heading", 0.7)
	var forward: float = case.get("forward", 0.0)
	var values: Dictionary = case.get("it", {}).merged({texture = _art})
	# The node has the sprite's transform too, so that its children and its drawing match.
	values.transform = Transform2D(heading - forward, Vector2(2, 2), 0, place)
	if not is_swarm:
		parent.add_child(Parts.make("Sprite2D", values.merged({frame = case.get("frame", 0)})))
		return parent.get_child(0)
	values.merge({texture_scale = 2, forward_angle = forward, active = false})
	if case.has("drift"):
		values.erase("transform")
		parent.add_to_group("drifting")
		parent.set_meta("drift", case.drift)
	var swarm := add_swarm(values, parent)
	swarm.set_member_frame(swarm.spawn(place, Vector2.from_angle(heading)), case.get("frame", 0))
	return swarm


func _picture_of(node: Node) -> Image:
	var image := node.get_viewport().get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	return image


func _count_differences(one: Image, other: Image) -> int:
	var count := 0
	for index in SIZE * SIZE if one.get_data() != other.get_data() else 0:
		var pixel := Vector2i(index % SIZE, index / SIZE)
		var gap := one.get_pixelv(pixel) - other.get_pixelv(pixel)
		count += int(absf(gap.r) + absf(gap.g) + absf(gap.b) > 0.05)
	return count


func _checkers(size: Vector2i) -> ImageTexture:
	var image := Image.create(size.x, size.y, false, Image.FORMAT_RGBA8)
	for y in size.y:
		for x in size.x:
			var value := 1.0 if (x / 2 + y / 2) % 2 else 0.6
			image.set_pixel(x, y, Color.from_hsv(float(x) / size.x, 1 - 0.7 * y / size.y, value))
	return ImageTexture.create_from_image(image)


func _cut(atlas: Texture2D, region: Rect2, margin := Rect2()) -> AtlasTexture:
	return Parts.make("AtlasTexture", {atlas = atlas, region = region, margin = margin})


func _shaded(code: String) -> ShaderMaterial:
	var shader := Parts.make("Shader", {code = "shader_type canvas_item;\n" + code})
	return Parts.make("ShaderMaterial", {shader = shader})


func _including() -> ShaderMaterial:
	return Parts.make("ShaderMaterial", {shader = load("res://tests/swarm/shaders/wide.gdshader")})


func _tint(it: Node2D) -> void:
	it.set_instance_shader_parameter("tint", Vector4(0.2, 1, 0.5, 1))


func _light(it: Node2D) -> void:
	var glow := plain_texture(Vector2i(200, 200), Color.WHITE)
	it.get_viewport().add_child(Parts.make("CanvasModulate", {color = Color(0.2, 0.2, 0.2)}))
	var light := Parts.make(
		"PointLight2D", {texture = glow, position = Vector2(64, 64), height = 9}
	)
	it.get_viewport().add_child(light)


func _cull(it: Node2D) -> void:
	it.get_viewport().canvas_cull_mask = 1


func _bar(parent: Node2D) -> Node2D:
	var bar: Node2D = Parts.make(
		"Sprite2D", {texture = plain_texture(Vector2i(6, 50), Color.WHITE)}
	)
	parent.add_child(bar)
	bar.global_position = PLACE
	return bar


func _draw_on(node: Node2D) -> void:
	node.draw.connect(func(): node.draw_circle(node.to_local(PLACE), 6, Color.WHITE))
	node.queue_redraw()

@tool
extends "res://tests/scenario.gd"
## The waits and annotations that every other scenario relies on.

var frame_count := 0
var tick_count := 0
var elapsed := 0.0


func _process(delta):
	frame_count += 1
	elapsed += delta


func _physics_process(_delta):
	tick_count += 1


# @fps 30 144
func test_waits_are_exact():
	await seconds(1)
	check_eq(frame_count, fps)
	check_near(elapsed, 1.0)
	tick_count = 0
	await ticks(7)
	check_eq(tick_count, 7)
	frame_count = 0
	await frames(3)
	check_eq(frame_count, 3)


# @tick_rate 120
# @setting physics/common/physics_interpolation=true
func test_settings_apply_from_the_start():
	check(get_tree().physics_interpolation)
	check_eq(Engine.physics_ticks_per_second, 120)


func test_expected_problems_pass():
	expect_error("first")
	push_error("the first")
	push_warning("the second")
	expect_warning("second")


# @drawn
func test_a_screenshot_shows_the_scene():
	var square = ColorRect.new()
	square.color = Color.RED
	square.size = Vector2(50, 50)
	add_child(square)
	var image = await screenshot("harness")
	check_eq(image.get_pixel(10, 10), Color.RED)


# @editor
func test_the_editor_loads_the_extension():
	check(Engine.is_editor_hint())
	var path = "res://addons/arcade_motion/arcade_motion.gdextension"
	check(GDExtensionManager.is_extension_loaded(path))

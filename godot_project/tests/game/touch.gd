extends "res://tests/game/playing.gd"

const Parts = preload("res://tests/parts.gd")
const STICK := Vector2(200, 500)
const FIRST_BUTTON := Vector2(1180, 630)
const PAUSE := Vector2(1224, 140)


func _touch(finger: int, at: Vector2, pressed := true) -> void:
	var place := get_viewport().get_final_transform() * at
	var values := {index = finger, position = place, pressed = pressed}
	Input.parse_input_event(Parts.make("InputEventScreenTouch", values))
	await frames(2)


func _slide(finger: int, to: Vector2) -> void:
	var values := {index = finger, position = get_viewport().get_final_transform() * to}
	Input.parse_input_event(Parts.make("InputEventScreenDrag", values))
	await frames(2)


# @drawn
func test_two_fingers_fly_and_fire_at_once():
	var level = await open("shooter")
	var start: Vector2 = level.get_node("Player").position
	await _touch(0, STICK)
	await _slide(0, STICK + Vector2(90, 0))
	await _touch(1, FIRST_BUTTON)
	await seconds(0.3)
	await screenshot("touch")
	check(level.get_node("Player").position.x > start.x + 80)
	check(level.get_node("PlayerBullets").get_count() > 0)
	await _touch(0, STICK, false)
	check_eq(level.get_node("Player").steer, Vector2.ZERO)


func test_the_boat_follows_a_finger_and_the_stick_does_not_fire_at_zombies():
	var boat = (await open("race")).get_node("Boats/Player")
	var start = boat.position
	await _touch(0, STICK)
	await _slide(0, start + Vector2(400, 0))
	await seconds(5)
	check(boat.position.x > start.x + 100)
	await _touch(0, STICK, false)
	screen().free()
	var level = await open("zombies")
	await _touch(0, STICK)
	await seconds(0.3)
	check_eq(level.get_node("Bullets").get_count(), 0)


func test_a_finger_putts_and_pauses():
	var level = await open("golf")
	var ball: Node2D = level.get_node("Ball")
	await seconds(0.5)
	var start := ball.global_position
	for is_paused in [true, false]:
		await _touch(0, PAUSE)
		await _touch(0, PAUSE, false)
		check_eq(get_tree().paused, is_paused)
	check_eq(ball.global_position, start)
	await _touch(0, start)
	await _slide(0, start - Vector2(80, 0))
	await _touch(0, start - Vector2(80, 0), false)
	await seconds(0.5)
	check(ball.global_position.x > start.x + 30)

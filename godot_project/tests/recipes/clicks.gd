@tool
extends "res://tests/editor/desk.gd"
## The numbered steps of docs/getting-started.md, in the editor, with its handles and its undo.

const AT := Vector2(150, 300)


# @editor
func test_the_steps_to_fly_a_squadron():
	var root := Node2D.new()
	add(root, "Formation2D", "Squadron", {position = AT})
	var squadron := (await open(root)).get_node("Squadron")
	squadron.shape = Formation2D.SHAPE_V
	squadron.member_scene = load("res://addons/arcade_motion/examples/fighter.tscn")
	var mover := add(squadron, "Mover2D", "Mover")
	await select(mover)
	await drag("Velocity", on_screen(AT + Vector2(120, 0)))
	check(mover.velocity.x > 0 and mover.velocity.y == 0, "it flies to the right")

	mover.motion = MotionWave.new()
	await frames(6)
	await drag("Amplitude", on_screen(AT + Vector2(60, -60)))
	await drag("Wavelength", on_screen(AT + Vector2(300, 0)))
	var spacing: float = squadron.spacing
	await drag("Spacing", view().Spacing + Vector2(-20, 20))
	check(squadron.spacing > spacing, "the V widens")
	await undo()
	check_eq(squadron.spacing, spacing)

	var heights := Array(path_of(squadron)).map(func(point): return point.y - AT.y)
	check_near(Vector2(heights.min(), heights.max()), Vector2(-60, 60), 0.5, "the previewed wave")
	check_near(TAU * mover.velocity.x / mover.motion.frequency, 300.0, 0.5, "its length")
	var saved := await saved_text()
	check("MotionWave" in saved and "fighter.tscn" in saved, "the scene is saved whole")

extends "res://tests/scenario.gd"
## What the mover scenarios share.

const Parts = preload("res://tests/parts.gd")

## The names of the signals that the movers sent, in order.
var heard := []


## Adds `parent` to the scene, with a new Mover2D in it.
func moving(parent: Node2D, values := {}, under: Node = self) -> Mover2D:
	var mover: Mover2D = Parts.make("Mover2D", values)
	for name in ["arrived", "finished", "target_lost"]:
		mover.connect(name, heard.append.bind(name))
	mover.step_started.connect(heard.append)
	parent.add_child(mover)
	under.add_child(parent)
	return mover


func body(type: String, at := Vector2.ZERO) -> Node2D:
	var node: Node2D = Parts.make(type, {position = at})
	node.add_child(Parts.circle(10))
	return node


func stack(motions: Array) -> MotionStack:
	return Parts.make("MotionStack", {motions = motions})


func curve_through(points: Array) -> Curve2D:
	var curve := Curve2D.new()
	for point in points:
		curve.add_point(point)
	return curve

extends "res://tests/scenario.gd"
## An ordinary level to try the manual's recipes in: a floor and a player, with every layer at 1.

const Parts = preload("res://tests/parts.gd")
const ADDON := "res://addons/arcade_motion/"

var ground := Parts.wall(self, Rect2(-2000, 700, 5280, 40))
var player := add(self, "CharacterBody2D", {position = Vector2(640, 683)})


## A new child of `parent`, with a shape if it can collide.
func add(parent: Node, type: String, values := {}) -> Node2D:
	var node: Node2D = Parts.make(type, values)
	if node is CollisionObject2D:
		node.add_child(Parts.circle(16))
	parent.add_child(node)
	return node


## The first node of class `type` under `root`.
func find(root: Node, type: String) -> Node:
	return root.find_children("*", type, true, false)[0]


## Where the node is now, and after each frame of the next `duration` seconds.
func follow(node: Node2D, duration: float) -> Array:
	var path := [node.global_position]
	for frame in roundi(duration * fps):
		await frames()
		if not is_instance_valid(node):
			break
		path.append(node.global_position)
	return path


func bounds_of(points: Array) -> Rect2:
	return points.reduce(func(box, point): return box.expand(point), Rect2(points[0], Vector2.ZERO))


## An array that gets the arguments of each emission from now on.
func record(source: Signal) -> Array:
	var emissions := []
	source.connect(func(...arguments): emissions.append(arguments))
	return emissions


func page(title: String) -> String:
	return FileAccess.get_file_as_string(checkout_path("docs/%s.md" % title))


## The table of a page whose first heading is `heading`, as each row's other cells by its first.
func table(title: String, heading: String) -> Dictionary:
	var rows := {}
	var text := page(title).get_slice("\n| %s |" % heading, 1).get_slice("\n\n", 0)
	for line in text.split("\n", false).slice(2):
		var cells := Array(line.split("|", false)).map(func(cell): return cell.strip_edges())
		rows[cells[0]] = cells.slice(1)
	return rows


## Runs the check of each row of a table, with the row's other cells. `checks` are by the first
## cell, so a row with no check fails. What a check adds to the level is freed after it.
func check_table(title: String, heading: String, checks: Dictionary) -> void:
	var rows := table(title, heading)
	check_eq(rows.keys().filter(func(row): return row not in checks), [], "rows with no check")
	for row: String in checks:
		if check(row in rows, "%s.md has no row '%s'" % [title, row]):
			var before := get_children()
			await checks[row].call(rows[row])
			for child in get_children().filter(func(node): return node not in before):
				child.free()

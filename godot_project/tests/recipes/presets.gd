extends "res://tests/recipes/level.gd"
## The table of presets in docs/editor.md. Each is given only what its row says that it needs.

const START := Vector2(300, 300)
const VELOCITY := Vector2(150, 0)


# @source
func test_each_preset_does_what_its_row_says():
	var checks := {}
	for row in [
		["zig_zag", 4, _spans.bind(Vector2(600, 120))],
		["hover", 4, _spans.bind(Vector2(0, 24))],
		["figure_eight", 6, _crosses_its_start],
		["loop_the_loop", 4, _doubles_back],
		["spiral_out", 4, _spirals],
		["patrol", 10, _patrols],
		["lob", 0.5, _spans.bind(Vector2(75, 122.5))],
		["curl", 2, _bends_clockwise],
		["missile", 3, _comes_within.bind(8.0)],
		["weaving_chase", 5, _weaves],
		["fly_in_orbit_flee", 8, _raids],
	]:
		checks["`%s`" % row[0]] = func(cells):
			row[2].call(await follow(_fly(row[0], cells[1], START), row[1]))
	checks["`horde`"] = _horde
	checks["`birds`"] = _birds
	await check_table("editor", "Preset", checks)
	var files := Array(DirAccess.get_files_at(ADDON + "presets"))
	check_eq(files.size(), checks.size(), "each preset has a row")


func _fly(preset: String, needs: String, from: Vector2) -> Node2D:
	var ship := add(self, "Area2D", {position = from})
	var mover := add(ship, "Mover2D", {motion = load(ADDON + "presets/%s.tres" % preset)})
	mover.velocity = VELOCITY if "velocity" in needs else Vector2.ZERO
	mover.target = player if "target" in needs else null
	return ship


func _spans(path: Array, size: Vector2) -> void:
	check_near(bounds_of(path).size, size, 3)


func _crosses_its_start(path: Array) -> void:
	var box := bounds_of(path)
	check_near(box.get_center(), START, 2)
	check(box.size.x > 2 * box.size.y, "it is wide")
	check(
		path.slice(fps, 4 * fps).any(func(point): return point.distance_to(START) < 4), "an eight"
	)


func _doubles_back(path: Array) -> void:
	check(range(2, path.size()).any(func(i): return path[i].x < path[i - 1].x), "it loops")
	check_near(path[-1], START + 4 * VELOCITY, 71)


func _spirals(path: Array) -> void:
	for frame in range(2, path.size()):
		var steps := [path[frame - 1] - START, path[frame] - START]
		check(steps[1].length() > steps[0].length() and steps[0].cross(steps[1]) > 0, "a spiral")


func _patrols(path: Array) -> void:
	_spans(path.slice(5 * fps), Vector2(300, 0))
	check_near(path[-1], START, 1)


func _bends_clockwise(path: Array) -> void:
	var heading := func(frame): return (path[frame + 1] - path[frame]).angle()
	check(heading.call(50) > 0.1, "clockwise")
	check_near(heading.call(100), 2 * heading.call(50), 0.02, "steadily")


func _comes_within(path: Array, gap: float) -> void:
	check(path.any(func(point): return point.distance_to(player.position) < gap), "it gets there")


func _weaves(path: Array) -> void:
	var way := (player.position - START).angle()
	check_near(bounds_of(path.map(func(point): return point.rotated(-way))).size.y, 60.0, 3)
	_comes_within(path, 45)


func _raids(path: Array) -> void:
	var near := path.filter(func(point): return absf(point.distance_to(player.position) - 160) < 5)
	check_near(near.size() / float(fps), 3.0, 0.5, "seconds of circling")
	check(path[-1].distance_to(player.position) > 500, "it leaves")


func _horde(cells: Array) -> void:
	var wall := Rect2(500, 400, 160, 30)
	Parts.wall(self, wall)
	var pack := range(8).map(func(i): return _fly("horde", cells[1], Vector2(520 + 12 * i, 250)))
	var least := INF
	for frame in 9 * fps:
		await frames()
		check(not pack.any(func(one): return wall.has_point(one.position)), "round the wall")
	for one in pack:
		check_near(one.position, player.position, 110)
		for other in pack.filter(func(node): return node != one):
			least = minf(least, one.position.distance_to(other.position))
	check(least > 8, "they don't bunch up, but two are %s px apart" % least)


func _birds(cells: Array) -> void:
	var place := func(index): return START + Vector2(index % 4, index / 4) * 15
	var flock := range(12).map(func(index): return _fly("birds", cells[1], place.call(index)))
	var path := await follow(flock[0], 4)
	check(bounds_of(path).size.length() > 100, "they fly")
	var has_company := func(bird):
		return flock.any(
			func(other): return other != bird and other.position.distance_to(bird.position) < 60
		)
	check(flock.filter(has_company).size() >= 9, "they keep together")

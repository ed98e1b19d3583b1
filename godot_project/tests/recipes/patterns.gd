extends "res://tests/recipes/level.gd"
## The tables of presets and of motions in docs/patterns.md, and its picture.

const BOSS := Vector2(400, 200)
const PICTURED := {
	spiral = 1.2,
	nested_rings = 0.9,
	whip = 0.6,
	shotgun = 0.5,
	wall = 0.9,
	star = 1.0,
	stop_aim_go = 1.0,
	firework = 1.55,
	sprinkler = 1.4,
	burst = 0.55,
}

var swarm: Swarm2D


# @source
func test_each_preset_does_what_its_row_says():
	var checks := {}
	for row in [
		["spiral", 0.5, _winds],
		["nested_rings", 1.0, _has_speeds.bind([120, 150, 180], 24)],
		["whip", 0.5, _has_speeds.bind(range(120, 336, 18), 1)],
		["shotgun", 0.5, _scatters],
		["burst", 2.0, _has_speeds.bind([300], 15)],
		["wall", 0.5, func(): check_near(_box().size.length(), 300.0, 0.1)],
		["star", 1.0, _has_five_points],
		["stop_aim_go", 1.0, _heads_for_the_player.bind(20)],
		["firework", 1.5, _has_speeds.bind([50], 120)],
		["sprinkler", 1.0, _splits],
	]:
		checks["`%s`" % row[0]] = func(_cells):
			_add_gun(_preset(row[0])).target = player
			await seconds(row[1])
			row[2].call()
	await check_table("patterns", "Preset", checks)
	var files := Array(DirAccess.get_files_at(ADDON + "presets/patterns"))
	check_eq(files.filter(func(file): return file.ends_with(".tscn")).size(), checks.size())


# @source
func test_each_motion_does_what_its_row_says():
	var stop = Parts.make("MotionSpeed", {speed = 0.0, duration = 0.5})
	var steps := [stop, MotionAim.new(), Parts.make("MotionSpeed", {speed = 100.0})]
	var curve := Curve2D.new()
	curve.add_point(Vector2.ZERO)
	curve.add_point(Vector2(100, 50))
	var checks := {
		"Stop, aim and go":
		_fires.bind("MotionSequence", {motions = steps}, _heads_for_the_player.bind(1)),
		"Burst into more":
		_fires.bind("MotionFire", {remove_parent = true}, _has_speeds.bind([200], 8)),
		"Leave a trail":
		_fires.bind(
			"MotionFire", {volleys = 0, count = 1, speed = 0.0}, _spans.bind(Vector2(0, 140))
		),
		"Follow a drawn path, whichever way they are fired":
		_fires.bind(
			"MotionPath",
			{curve = curve, follow_heading = true},
			func(): check_near(swarm.get_positions()[0], BOSS + Vector2(-50, 100), 0.1)
		),
	}
	await check_table("patterns", "For bullets that", checks)


# @drawn
# @setting display/window/size/viewport_width=1000
# @setting display/window/size/viewport_height=440
# @source
func test_the_picture_shows_each_preset():
	RenderingServer.set_default_clear_color(Color("1d2147"))
	for title: String in PICTURED:
		var index := PICTURED.keys().find(title)
		var corner := Vector2(index % 5 * 200, floori(index / 5.0) * 220)
		var cell := add(
			self, "Node2D", {position = corner + Vector2(100, 100), scale = Vector2.ONE / 2}
		)
		swarm = add(cell, "Swarm2D", {local_coords = true, collision_mask = 0, radius = 5.0})
		swarm.time_scale = PICTURED[title] * 10
		var gun := _preset(title)
		gun.color = Color.from_hsv(index / 10.0, 0.55, 1.0)
		if title in ["whip", "shotgun", "wall", "burst"]:
			gun.position.x = -120
		gun.target = add(cell, "Node2D", {position = Vector2(900, 0)})
		swarm.add_child(gun)
		var caption := {text = title, position = corner + Vector2(0, 192), horizontal_alignment = 1}
		add_child(Parts.make("Label", caption.merged({size = Vector2(200, 24)})))
	await seconds(0.1)
	get_tree().paused = true
	await screenshot("patterns")
	for each: Swarm2D in find_children("*", "Swarm2D", true, false):
		check(each.get_count() >= 12, each.get_child(0).name)


func _preset(title: String) -> SwarmEmitter2D:
	return load(ADDON + "presets/patterns/%s.tscn" % title).instantiate()


func _add_gun(gun: SwarmEmitter2D) -> SwarmEmitter2D:
	swarm = add(self, "Swarm2D", {lifetime = 5.0, collision_mask = 0})
	gun.swarm = swarm
	add(self, "Area2D", {position = BOSS}).add_child(gun)
	return gun


## One shot, fired down, with a motion of this type.
func _fires(cells: Array, type: String, values: Dictionary, judge: Callable) -> void:
	var settings := {count = 1, volleys = 1, rotation = PI / 2, motion = Parts.make(type, values)}
	settings.speed = 0.0 if "emitter's `speed` to 0" in cells[0] else 200.0
	_add_gun(Parts.make("SwarmEmitter2D", settings))
	swarm.target = player
	await seconds(1.2)
	judge.call()


func _box() -> Rect2:
	return bounds_of(swarm.get_positions())


func _spans(size: Vector2) -> void:
	check_near(_box().size, size, 0.1)


func _speeds() -> Array:
	return Array(swarm.get_velocities()).map(func(velocity): return roundi(velocity.length()))


func _has_speeds(speeds: Array, each: int) -> void:
	check_eq(swarm.get_count(), speeds.size() * each)
	for speed: int in speeds:
		check_eq(_speeds().count(speed), each, "at %d px/s" % speed)


func _winds() -> void:
	var velocities := swarm.get_velocities()
	check_near(velocities[0].angle_to(velocities[1]), PI / 2)
	check(velocities[0].angle_to(velocities[4]) > 0.05, "clockwise")


func _scatters() -> void:
	check(_box().size.x > 50 and _box().size.y > 50, "a cloud")
	check(_speeds().max() > 1.5 * _speeds().min(), "of many speeds")


func _has_five_points() -> void:
	check_eq([_speeds().max(), _speeds().count(150), _speeds().min()], [150, 5, 63])


func _heads_for_the_player(count: int) -> void:
	check_eq(swarm.get_count(), count)
	for i in count:
		var way := player.position - swarm.get_positions()[i]
		check_near(swarm.get_velocities()[i].normalized(), way.normalized(), 0.01)


func _splits() -> void:
	check_eq([_speeds().count(120), _speeds().min(), _speeds().max() > 170], [10, 30, true])

@tool
extends "res://tests/editor/previews.gd"
## Patterns in the editor: their previews, and BulletML files that are dropped in and edited.

const FILE := "res://dropped.xml"
const RING := """<bulletml><action label="top"><repeat><times>%s</times><action>
<fire><direction type="sequence">30</direction><speed>2</speed><bullet/></fire>
</action></repeat></action></bulletml>"""


# @editor
func test_a_dropped_file_is_previewed_and_follows_edits_to_it():
	var files := EditorInterface.get_resource_filesystem()
	FileAccess.open("res://map.xml", FileAccess.WRITE).store_string("<map/>")
	await _save("<not-yet/>")
	# As a file that was in the project before the addon, it is now wrongly listed as text.
	FileAccess.open(FILE, FileAccess.WRITE).store_string(RING % "2+$rank*2")
	check_eq(files.get_file_type(FILE), "TextFile")
	plugin._retype_patterns()
	check_eq(files.get_file_type(FILE), "BulletML")
	check_eq(files.get_file_type("res://map.xml"), "TextFile")
	var root := Node2D.new()
	add(add(root, "Swarm2D", "Swarm"), "SwarmEmitter2D", "Gun", {"pattern": load(FILE)})
	var gun := (await open(root)).get_node("Swarm/Gun")
	check('path="%s"' % FILE in await saved_text(), "the scene refers to the file")
	check_eq(plugin._get_trails_of(gun).size(), 3)
	check_near(plugin._get_trails_of(gun)[0][60], Vector2(0, 120), 0.1)
	check(view().ghosts >= 3, "its bullets have ghosts")
	gun.rank = 1.0
	gun.pattern_scale = 2.0
	await frames(4)
	check_eq(plugin._get_trails_of(gun).size(), 4)
	check_near(plugin._get_trails_of(gun)[0][60], Vector2(0, 240), 0.1)
	await _save(RING % 7)
	check_eq(plugin._get_trails_of(gun).size(), 7, "after an edit to the file")
	take_problems()
	await _save(RING % "7*")
	var problems := take_problems()
	check(problems.size() == 1 and "line 1: <times> ends" in problems[0].text, str(problems))
	check_eq([plugin._get_trails_of(gun).size(), gun.pattern.get_error_line()], [0, 1])


# @editor
func test_a_preview_shows_layers_curves_randomness_and_the_emitters_motion():
	var root := Node2D.new()
	var curve := Curve2D.new()
	curve.add_point(Vector2(10, -40))
	curve.add_point(Vector2(30, 40))
	var values := {"count": 3, "layers": 2, "curve": curve, "aim_offset": 0.4, "volleys": 1}
	values.merge({"speed_random": 0.3, "angle_random": 0.2, "position": Vector2(90, 70)})
	values.merge({"motion": Parts.make("MotionHoming"), "target_group": &"prey"})
	add(root, "Node2D", "Prey", {"position": Vector2(-900, 300)}).add_to_group(&"prey", true)
	add(add(root, "Swarm2D", "Swarm"), "SwarmEmitter2D", "Gun", values)
	var trails: Array = plugin._get_trails_of((await open(root)).get_node("Swarm/Gun"))
	var played: Array = _play()[^"Swarm"]
	check_eq([trails.size(), played[119].size()], [6, 6])
	for shot in 6:
		check_near(trails[shot][120], played[119][shot], 0.1)


## Writes the file as another program would, and has the editor notice.
func _save(text: String) -> void:
	var before := FileAccess.get_modified_time(FILE) if FileAccess.file_exists(FILE) else 0
	# The editor tells an edit by the file's time, in whole seconds.
	while Time.get_unix_time_from_system() < before + 1.1:
		OS.delay_msec(50)
	FileAccess.open(FILE, FileAccess.WRITE).store_string(text)
	var files := EditorInterface.get_resource_filesystem()
	while files.is_scanning():
		await frames()
	files.scan_sources()
	await files.sources_changed
	await frames(10)

extends "res://tests/swarm/stage.gd"
## BulletML as a resource and on an emitter. tests/core/bulletml has the language itself.

const FILE := "res://addons/arcade_motion/presets/patterns/sprinkler.xml"
const SHOT := "<fire><speed>2</speed><bullet/></fire>"
const STREAM := "<repeat><times>9999</times><action>" + SHOT + "<wait>6</wait></action></repeat>"
## It stops in the frame after the tenth, aims in the next, and sets off in the one after that.
const TURNING := """<fire><direction type="absolute">90</direction><speed>5</speed><bullet><action>
<wait>9</wait><changeSpeed><speed>0</speed><term>1</term></changeSpeed><wait>1</wait>
<changeDirection><direction>0</direction><term>1</term></changeDirection><wait>1</wait>
<changeSpeed><speed>$rank*4</speed><term>1</term></changeSpeed></action></bullet></fire>"""

var swarm := add_swarm()


# @fps 24 60 144
func test_a_pattern_plays_alike_at_any_frame_rate():
	swarm.motion = MotionWander.new()
	var settings := {rank = 0.75, pattern_scale = 2.0, position = Vector2(10, 20), volleys = 1}
	_play(TURNING, settings.merged({target = add_marker(Vector2(110, -900))}))
	await seconds(1)
	check_near(swarm.get_positions()[0], Vector2(110, 20 - 48 * 6), 0.01)


func test_a_pattern_aims_at_the_swarms_target_or_else_down_and_turns_with_its_node():
	var emitter := _play(SHOT, {emitting = false, rotation = PI / 2})
	await _check_next_shot(emitter.fire, Vector2(-120, 0))
	await _check_next_shot(emitter.fire_at.bind(Vector2.ZERO, -PI / 2), Vector2(0, -120))
	swarm.target = add_marker(Vector2(300, 400))
	await _check_next_shot(emitter.fire, Vector2(72, 96))


func test_a_pattern_plays_in_a_swarm_with_local_coordinates():
	assign(swarm, {local_coords = true, position = Vector2(70, 0), rotation = 1.0})
	swarm.scale.y = -1
	swarm.target = add_marker(Vector2(50, -900))
	_play(TURNING, {volleys = 1})
	await seconds(1)
	check_near(swarm.get_positions()[0], Vector2(50, -96), 0.05)


func test_runs_repeat_after_the_interval_until_the_limit():
	var emitter := _play(SHOT + "<wait>30</wait>", {volleys = 2, interval = 0.25})
	var events := []
	var start := Engine.get_process_frames()
	var log_event := func(event): events.append([event, Engine.get_process_frames() - start])
	emitter.fired.connect(log_event.bind("fired"))
	emitter.finished.connect(log_event.bind("finished"))
	await seconds(2)
	var first: int = events[0][1]
	check_eq(events, [["fired", first], ["fired", first + 45], ["finished", first + 75]])
	check_eq([swarm.get_count(), emitter.emitting], [2, false])


func test_a_run_holds_while_its_emitter_does_and_ends_when_that_is_turned_off():
	var emitter := _play(STREAM)
	for change in [[emitter, "active"], [swarm, "active"], [emitter, "emitting"]]:
		await seconds(0.5)
		var count := swarm.get_count()
		change[0].set(change[1], false)
		await seconds(0.5)
		check_eq(swarm.get_count(), count)
		change[0].set(change[1], true)
	check_eq(swarm.get_count(), 15)


func test_bullets_outlive_their_emitter_and_hit_like_any_member():
	var target := add_target(Vector2(50, -200))
	var emitter := _play(TURNING, {target = target, color = Color.RED, member_data = 7})
	await frames(2)
	var id := swarm.get_ids()[0]
	check_eq([swarm.get_member_color(id), swarm.get_member_data(id)], [Color.RED, 7])
	emitter.free()
	await seconds(2)
	check_eq(hits.map(func(hit): return hit.collider), [target])


func test_a_fast_bullet_hits_tiles_in_its_first_frame():
	add_tiles([Vector2i(0, 62), Vector2i(-1, 62)])
	_play("<fire><speed>1200</speed><bullet/></fire>", {volleys = 1})
	await frames(2)
	check_eq(hits.size(), 1)


func test_stop_ends_every_run():
	var emitter := _play(STREAM)
	emitter.fire()
	await frames(2)
	emitter.stop()
	await seconds(0.5)
	check_eq([swarm.get_count(), emitter.emitting], [2, false])


func test_clear_ends_the_bullets_actions():
	_play("<fire><bullet><action>%s</action></bullet></fire>" % STREAM, {volleys = 1})
	await seconds(0.5)
	check_eq(swarm.get_count(), 6)
	swarm.clear()
	await seconds(0.5)
	check_eq(swarm.get_count(), 0)


func test_bad_text_gets_one_error_and_changes_nothing():
	var pattern := _play(SHOT).pattern
	var text := pattern.text
	expect_error("line 2: <bulletml> can't hold <wait>")
	check_eq(pattern.parse("<bulletml>\n<wait/></bulletml>"), ERR_PARSE_ERROR)
	check_eq([pattern.text, pattern.get_error_line()], [text, 2])
	await frames(2)
	check_eq(swarm.get_count(), 1)
	check_eq([pattern.parse(text), pattern.get_error_message()], [OK, ""])


func test_a_pattern_with_no_top_action_gets_one_warning():
	var emitter := _play("", {interval = 0.01})
	check_eq(emitter.pattern.parse("<bulletml><action label='main'/></bulletml>"), OK)
	expect_warning('starts with "top"')
	await frames(5)


func test_a_runaway_gets_one_error_however_often_it_runs():
	var forever := "<repeat><times>1e9</times><action/></repeat>"
	expect_error("needs a <wait>")
	_play(forever, {interval = 0.01})
	expect_error("needs a <wait>")
	_play("<fire><bullet><action>%s</action></bullet></fire>" % forever, {interval = 0.01})
	await frames(10)
	check_eq(swarm.get_count(), 10)


func test_a_pattern_that_multiplies_meets_max_members_with_one_error():
	swarm.max_members = 500
	var again := '<fire><bulletRef label="b"/></fire>'
	var bullet := '<bullet label="b"><action><wait>1</wait>%s</action></bullet>' % again.repeat(2)
	expect_error("max_members is 500")
	_play("<fire>%s</fire>" % bullet, {interval = 0.05})
	await seconds(0.5)
	check_eq(swarm.get_count(), 500)


func test_a_file_in_the_project_loads_and_a_scene_keeps_its_own_text():
	var emitter := add_emitter(swarm, {pattern = load(FILE), volleys = 1})
	await seconds(3)
	check_eq(swarm.get_count(), 80)
	emitter.pattern = emitter.pattern.duplicate()
	var scene := PackedScene.new()
	scene.pack(emitter)
	ResourceSaver.save(scene, "user://emitter.tscn")
	var copy: SwarmEmitter2D = load("user://emitter.tscn").instantiate()
	copy.emitting = true
	swarm.add_child(copy)
	await seconds(3)
	check_eq(swarm.get_count(), 160)


func test_only_bulletml_files_are_claimed_and_a_bad_one_names_its_line():
	var text := FileAccess.get_file_as_string(FILE).replace("UTF-8", "UTF-16")
	_write("user://wide.XML", PackedByteArray([0xff, 0xfe]) + text.to_utf16_buffer())
	if OS.has_feature("web"):
		# There only the files that were exported may have had another encoding.
		expect_error("not valid UTF-8")
		text = ""
	check_eq(load("user://wide.XML").text, text)
	_write("user://map.xml", "<map/>".to_utf8_buffer())
	check(not ResourceLoader.exists("user://map.xml"), "other XML is left alone")
	check(not ResourceLoader.exists("user://missing.xml"))
	_write("user://bad.bulletml", "<bulletml>\r\n\r\n<fire/></bulletml>".to_utf8_buffer())
	expect_error("user://bad.bulletml, line 3: <fire> has no <bullet>")
	check_eq(load("user://bad.bulletml").get_error_line(), 3)
	for slip in [["bulletml>", "bulletlm>", "line 2: the root"], [" type=", " tpye=", '"tpye"']]:
		var path := "user://slip%d.xml" % slip[0].length()
		_write(path, FileAccess.get_file_as_string(FILE).replace(slip[0], slip[1]).to_utf8_buffer())
		expect_error(slip[2])
		check(load(path) is BulletML, slip[1])


# @threads
func test_a_file_loads_on_another_thread():
	ResourceLoader.load_threaded_request(FILE)
	check(ResourceLoader.load_threaded_get(FILE) is BulletML)


func _play(actions: String, properties := {}) -> SwarmEmitter2D:
	var pattern := BulletML.new()
	check_eq(pattern.parse('<bulletml><action label="top">%s</action></bulletml>' % actions), OK)
	return add_emitter(swarm, properties.merged({pattern = pattern}))


func _check_next_shot(fire: Callable, velocity: Vector2) -> void:
	swarm.clear()
	fire.call()
	await frames(2)
	check_near(swarm.get_velocities()[0], velocity)


func _write(path: String, bytes: PackedByteArray) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)

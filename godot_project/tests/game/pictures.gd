extends SceneTree
## Saves the manual's pictures of the game in target/pictures. See docs/sample-game.md.

const FOLDER := "res://../target/pictures"
## At 60 fps, for an animation of 15 frames a second.
const FRAMES_PER_IMAGE := 4

var _images := 0


func _initialize() -> void:
	DirAccess.make_dir_recursive_absolute(FOLDER.path_join("frames"))
	await _record("menu", func(_menu): return true, 0.5, 0)
	await _record("shooter", func(level): return level.wave_number == 6, 24.3, 20)
	await _record("golf", _has_aim("ShotPredictor", 2), 0.5, 30)
	await _record("race", func(_level): return true, 8.7, 22)
	await _record("pool", _has_aim("%TrueGuide", 1), 0.5, 26)
	await _record("zombies", func(_level): return true, 52.0, 18)
	await _record("golf3d", func(_level): return true, 2.2, 0)
	await _record("pegs", func(level): return level.balls_left < 10 and level.is_aiming, 0.9, 0)
	await _record("swarm", func(_level): return true, 8.0, 14)
	quit()


## Autoplays until `cue` holds, and `delay` seconds more. Then saves a still and `images` frames.
func _record(screen_name: String, cue: Callable, delay: float, images: int) -> void:
	seed(1)
	var is_menu := screen_name == "menu"
	var path := Screens.MENU if is_menu else Screens.level_path(screen_name)
	var screen := Screens.make(path, not is_menu)
	root.add_child(screen)
	await _skip(1)
	if not is_menu:
		screen.hud.get_node("%Announcement").hide()
	if screen_name == "swarm":
		# Most frames are not drawn here, so their time would mislead.
		screen.get_node("Readout").stop()
	while not cue.call(screen):
		await _skip(1)
	await _skip(roundi(delay * 60.0))
	await _save(screen_name + ".png")
	for index in images:
		await _save("frames/%03d.png" % _images)
		await _skip(FRAMES_PER_IMAGE - 1)
		_images += 1
	screen.free()


## A cue for the moment that the autopilot starts to show its `shot`-th aim.
func _has_aim(predictor_path: String, shot: int) -> Callable:
	var seen := {"shots": 0, "aiming": false}
	return func(level):
		var aiming = level.is_aiming and level.get_node(predictor_path).launch_velocity
		seen.shots += int(aiming and not seen.aiming)
		seen.aiming = aiming
		return seen.shots == shot


func _skip(frames: int) -> void:
	RenderingServer.render_loop_enabled = false
	for frame in frames:
		await process_frame


func _save(file: String) -> void:
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(FOLDER.path_join(file))
	await _skip(1)

extends "res://tests/game/playing.gd"


func test_every_sound_is_audible_and_starts_and_ends_in_silence():
	for sound in Sound.SOUNDS:
		var data: PackedByteArray = Synth.make.callv(Sound.SOUNDS[sound].slice(0, 4)).data
		var samples := range(0, data.size(), 2).map(data.decode_s16)
		check(samples.max() > 10000 and samples.min() < -10000, "%s is too faint" % sound)
		check(absi(samples[0]) < 100 and absi(samples[-1]) < 100, "%s clicks" % sound)


func test_firing_sounds_and_the_volume_switch_outlasts_the_level():
	var level = await open("shooter")
	await hold(KEY_SPACE)
	check(get_tree().root.get_node("Sound/shot").has_stream_playback())
	await hold(KEY_M)
	check_near(AudioServer.get_bus_volume_linear(0), 0.3)
	await hold(KEY_P)
	await click(level.hud.get_node("%Volume"))
	await hold(KEY_R)
	check(AudioServer.is_bus_mute(0))
	check_eq(screen().hud.get_node("%Volume").text, "Sound: off")

class_name Sound
extends Node
## Plays the game's sounds: `Sound.play(&"shot")`. One node under the root outlives the screens.

## For each sound: the arguments of [method Synth.make], and its volume.
const SOUNDS: Dictionary[StringName, Array] = {
	&"shot": [Synth.Wave.SQUARE, [1100], 0.08, 0.35, 0.06],
	&"hit": [Synth.Wave.NOISE, [5000], 0.05, 0.4, 0.12],
	&"explosion": [Synth.Wave.NOISE, [2200], 0.45, 0.1, 0.35],
	&"hurt": [Synth.Wave.SAW, [330, 220], 0.16, 0.5, 0.3],
	&"pickup": [Synth.Wave.SINE, [784, 1175], 0.08, 1.0, 0.25],
	&"bump": [Synth.Wave.SINE, [170], 0.16, 0.4, 0.55],
	&"clack": [Synth.Wave.SINE, [2100], 0.03, 0.7, 0.4],
	&"putt": [Synth.Wave.SINE, [620], 0.06, 0.5, 0.45],
	&"sink": [Synth.Wave.SINE, [520, 390, 260], 0.07, 0.8, 0.35],
	&"beep": [Synth.Wave.SQUARE, [440], 0.18, 1.0, 0.14],
	&"go": [Synth.Wave.SQUARE, [880], 0.45, 1.0, 0.14],
	&"boost": [Synth.Wave.NOISE, [900], 0.6, 6.0, 0.2],
	&"dive": [Synth.Wave.SINE, [1500], 0.6, 0.3, 0.13],
	&"win": [Synth.Wave.SQUARE, [523, 659, 784, 1047, 784, 1047], 0.13, 1.0, 0.16],
	&"lose": [Synth.Wave.SAW, [392, 330, 262, 196], 0.22, 0.94, 0.22],
	&"click": [Synth.Wave.SINE, [900], 0.04, 1.2, 0.25],
}
## Milliseconds. A sound that is asked for again sooner is not played twice.
const SHORTEST_GAP: int = 35
const LONGEST_FADE: int = 500

static var _instance: Sound

var _last_played: Dictionary[StringName, int] = {}


## `strength` is from 0 to 1, for a sound that can be soft or hard.
static func play(sound: StringName, strength: float = 1.0) -> void:
	_play_now.call_deferred(sound, clampf(strength, 0.0, 1.0))


## Has every button under `screen` click when it is pressed.
static func add_clicks(screen: Node) -> void:
	for button: BaseButton in screen.find_children("*", "BaseButton"):
		button.pressed.connect(play.bind(&"click"))


static func _play_now(sound: StringName, strength: float) -> void:
	var tree: SceneTree = Engine.get_main_loop()
	if not tree or not tree.root:
		return
	if not _instance:
		_instance = Sound.new()
		_instance.name = &"Sound"
		_instance.process_mode = PROCESS_MODE_ALWAYS
		tree.root.add_child(_instance)
	_instance._start(sound, strength)


func _start(sound: StringName, strength: float) -> void:
	var now: int = Time.get_ticks_msec()
	if now < _last_played.get(sound, -SHORTEST_GAP) + SHORTEST_GAP:
		return
	_last_played[sound] = now
	var recipe: Array = SOUNDS[sound]
	var player: AudioStreamPlayer = get_node_or_null(NodePath(sound))
	if not player:
		player = AudioStreamPlayer.new()
		player.name = sound
		player.max_polyphony = 3
		player.stream = Synth.make(recipe[0], recipe[1], recipe[2], recipe[3])
		add_child(player)
	player.volume_linear = recipe[4] * strength
	player.play()


# The mixer lets go of a stopped sound only at its next turn, and Godot reports one that it still
# holds at exit as a leak.
func _exit_tree() -> void:
	propagate_call(&"stop")
	var stopped: int = Time.get_ticks_msec()
	while not OS.has_feature("web"):
		OS.delay_msec(5)
		var waited: int = Time.get_ticks_msec() - stopped
		if 1000.0 * AudioServer.get_time_since_last_mix() < waited - 2 or waited > LONGEST_FADE:
			break

extends Level
## A big fish eats its way through a shoal, whose size and motion the sliders set as it runs.

const SEA: Rect2 = Rect2(0, 0, 1280, 720)
const COUNTS: PackedInt32Array = [1000, 2000, 5000, 10000, 20000, 50000, 100000, 200000]
const FRY_SPEED: float = 110.0
const COLORS: PackedColorArray = [Palette.SKY, Palette.TEAL, Palette.CREAM, Palette.SKY]
const BITE_RADIUS: float = 42.0
## The goal, as a multiple of the shoal's size, so that it is as hard at any count.
const SHOALS_TO_EAT: float = 0.7
## Some motions swim into the mouth, which would end the level in a moment.
const MOST_SHOALS_A_SECOND: float = 0.05

## Each is shown by its `resource_name`.
@export var motions: Array[Resource]
## The flock among those motions. Its radii shrink with the fish.
@export var flock: MotionFlock

var _shoals_eaten: float = 0.0
var _frames: int = 0
var _frames_since: int = Time.get_ticks_usec()

@onready var _fry: Swarm2D = $Fry
@onready var _player: Player = $Player


func _ready() -> void:
	%Count.max_value = COUNTS.size() - 1
	%Motion.max_value = motions.size() - 1
	_on_motion_changed(%Motion.value)
	_on_count_changed(%Count.value)


func _process(_delta: float) -> void:
	_frames += 1


func _physics_process(delta: float) -> void:
	_top_up()
	if not is_playing():
		return
	if _player.steer != Vector2.ZERO:
		var sprite: Sprite2D = $Player/Sprite2D
		sprite.rotation = lerp_angle(sprite.rotation, _player.steer.angle(), 0.2)
		sprite.flip_v = absf(angle_difference(sprite.rotation, 0.0)) > PI / 2.0
	var bite: float = float(_fry.remove_in_circle(_player.position, BITE_RADIUS)) / _count()
	_shoals_eaten += minf(bite, MOST_SHOALS_A_SECOND * delta)
	if floori(100.0 * _shoals_eaten) > floori(score / 10.0):
		Sound.play(&"putt", 0.4)
	score = roundi(1000.0 * _shoals_eaten)
	hud.show_stat("Full", "%d%%" % mini(floori(100.0 * _shoals_eaten / SHOALS_TO_EAT), 100))
	hud.show_stat("Time", str(ceili($Clock.time_left)))
	if _shoals_eaten >= SHOALS_TO_EAT:
		score += 50 * ceili($Clock.time_left)
		win("Full, with %d s to spare." % ceili($Clock.time_left))


func _count() -> int:
	return COUNTS[int(%Count.value)]


## Replaces the fry that were eaten or have left, a part of the shoal each tick.
func _top_up() -> void:
	var positions: PackedVector2Array = []
	var velocities: PackedVector2Array = []
	var colors: PackedColorArray = []
	for _each: int in mini(_count() - _fry.get_count(), 4000):
		positions.append(SEA.size * Vector2(randf(), randf()))
		velocities.append(Vector2.from_angle(randf() * TAU) * FRY_SPEED)
		colors.append(COLORS[randi() % COLORS.size()])
	_fry.spawn_many(positions, velocities, colors)


func _on_count_changed(_index: float) -> void:
	%CountLabel.text = "%d,000 fish" % roundi(_count() / 1000.0)
	var elbow_room: float = sqrt(2500.0 / _count())
	_fry.texture_scale = maxf(elbow_room, 0.22)
	flock.separation_radius = 16.0 * elbow_room
	flock.neighbor_radius = 50.0 * elbow_room
	if _fry.get_count() > _count():
		_fry.clear()


func _on_motion_changed(index: float) -> void:
	_fry.motion = motions[int(index)]
	%MotionLabel.text = _fry.motion.resource_name


func _on_readout_timeout() -> void:
	var now: int = Time.get_ticks_usec()
	var milliseconds: float = (now - _frames_since) / 1000.0 / maxi(_frames, 1)
	%FrameTime.text = "%.1f ms" % milliseconds
	_frames = 0
	_frames_since = now


func _on_player_died() -> void:
	lose("Stung once too often.")


func _on_clock_timeout() -> void:
	lose("Out of time, and still hungry.")

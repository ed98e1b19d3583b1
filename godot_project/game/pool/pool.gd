extends Level
## Clear a table of rigid bodies. The true guide is a `ShotPredictor` in physics mode, and the
## textbook one is another in geometric mode.

const STARTING_SHOTS: int = 8
const REST_SPEED: float = 6.0

var shots_left: int = STARTING_SHOTS:
	set(value):
		shots_left = value
		hud.show_stat("Shots left", str(shots_left))
var is_aiming: bool = false:
	set(value):
		is_aiming = value
		$Aim.visible = is_aiming
		%TrueGuide.drag_to_aim = is_aiming and not autoplay

var _potted_this_shot: int = 0
var _is_scratch: bool = false

@onready var _cue_ball: RigidBody2D = $CueBall
@onready var _head_spot: Vector2 = _cue_ball.position


func _ready() -> void:
	shots_left = STARTING_SHOTS
	hud.show_stat("Balls", str($Balls.get_child_count()))
	for pocket: Area2D in $Pockets.get_children():
		pocket.body_entered.connect(_on_pocketed.bind(pocket), CONNECT_DEFERRED)
	for ball: RigidBody2D in $Balls.get_children() + [_cue_ball]:
		ball.body_entered.connect(_on_knock.bind(ball))
	is_aiming = true


func _process(_delta: float) -> void:
	var aim: Vector2 = %TrueGuide.launch_velocity
	%TextbookGuide.launch_velocity = aim
	%Cue.position = _cue_ball.position
	%Cue.rotation = aim.angle()
	%Cue.offset.x = -210.0 - aim.length() * 0.05


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"guide"):
		%TextbookGuide.visible = not %TextbookGuide.visible
		%Legend.visible = %TextbookGuide.visible


func _on_launched(_velocity: Vector2) -> void:
	is_aiming = false
	shots_left -= 1
	_potted_this_shot = 0
	$RestCheck.start()
	Sound.play(&"putt")


func _on_knock(other: Node, ball: RigidBody2D) -> void:
	Sound.play(&"clack" if other is RigidBody2D else &"bump", ball.linear_velocity.length() / 600.0)


func _on_pocketed(ball: RigidBody2D, pocket: Area2D) -> void:
	var image: Sprite2D = ball.get_node(^"Sprite2D").duplicate()
	image.transform = ball.transform
	add_child(image)
	Effects.sink(image, pocket.position).tween_callback(image.queue_free)
	if ball == _cue_ball:
		_is_scratch = true
		ball.hide()
		ball.process_mode = PROCESS_MODE_DISABLED
		hud.announce("Scratch! That costs a shot.")
		return
	ball.free()
	_potted_this_shot += 1
	shots_left += 1
	score += 100 * _potted_this_shot
	Effects.burst(self, pocket.position, Palette.SUN)
	Effects.popup(self, pocket.position, str(100 * _potted_this_shot))
	hud.show_stat("Balls", str($Balls.get_child_count()))


func _on_rest_check() -> void:
	var balls: Array[Node] = $Balls.get_children()
	if not _is_scratch:
		balls.append(_cue_ball)
	for ball: RigidBody2D in balls:
		if ball.linear_velocity.length() > REST_SPEED:
			return
	for ball: RigidBody2D in balls:
		ball.linear_velocity = Vector2.ZERO
	$RestCheck.stop()
	_end_shot()


func _end_shot() -> void:
	if _is_scratch:
		shots_left = maxi(shots_left - 1, 0)
		_respot_cue_ball()
	if $Balls.get_child_count() == 0:
		score += 100 * shots_left
		win("The table is clear.")
	elif shots_left == 0:
		lose("Out of shots, with %d to go." % $Balls.get_child_count())
	else:
		%TrueGuide.launch_velocity = Vector2.ZERO
		is_aiming = true


func _respot_cue_ball() -> void:
	_is_scratch = false
	var spot: Vector2 = _head_spot
	while $Balls.get_children().any(_is_near.bind(spot)):
		spot.x += 10.0
	# A rigid body takes a new place only if its global transform has just been read.
	_cue_ball.global_translate(spot - _cue_ball.global_position)
	_cue_ball.force_update_transform()
	_cue_ball.linear_velocity = Vector2.ZERO
	_cue_ball.process_mode = PROCESS_MODE_INHERIT
	_cue_ball.show()


func _is_near(ball: Node2D, spot: Vector2) -> bool:
	return ball.position.distance_to(spot) < 34.0

extends Level
## Drop balls through a field of pegs. The cannon is a `ShotPredictor` with a `projectile`: it aims
## a ball that doesn't exist yet, by a drag or by keys, and spawns it.

const PEG_SCENE: PackedScene = preload("res://game/pegs/peg.tscn")
const STARTING_BALLS: int = 10
const TARGETS: int = 16
const ROWS: int = 6
const COLUMNS: int = 13
const FIRST_PEG: Vector2 = Vector2(232, 236)
const PEG_GAP: Vector2 = Vector2(68, 62)
## A ball that has been in play for this many seconds is stuck.
const LONGEST_DROP: float = 12.0

var balls_left: int = STARTING_BALLS:
	set(value):
		balls_left = value
		hud.show_stat("Balls", str(balls_left))
var is_aiming: bool = false:
	set(value):
		is_aiming = value
		$Cannon.drag_to_aim = is_aiming and not autoplay
		$Cannon.action_aim = (
			ShotPredictor.AIM_KEYS if $Cannon.drag_to_aim else ShotPredictor.AIM_OFF
		)
		$Cannon.visible = is_aiming

var _ball: RigidBody2D
var _lit: Array[Node2D] = []


func _ready() -> void:
	balls_left = STARTING_BALLS
	_lay_pegs()
	is_aiming = true


func _process(_delta: float) -> void:
	if $Cannon.launch_velocity:
		$Barrel.rotation = $Cannon.launch_velocity.angle()


## The red pegs that are left.
func targets() -> Array[Node]:
	return $Pegs.get_children().filter(func(peg: Node) -> bool: return peg.is_in_group(&"targets"))


func _lay_pegs() -> void:
	for row: int in ROWS:
		for column: int in COLUMNS - row % 2:
			var peg: Node2D = PEG_SCENE.instantiate()
			var place: Vector2 = Vector2(column + 0.5 * (row % 2), row)
			place.y += 0.45 * cos(TAU * place.x / (COLUMNS - 1) * 2.0)
			peg.position = FIRST_PEG + PEG_GAP * place
			peg.modulate = Palette.SKY
			$Pegs.add_child(peg)
	var pegs: Array[Node] = $Pegs.get_children()
	pegs.shuffle()
	for peg: Node2D in pegs.slice(0, TARGETS):
		peg.add_to_group(&"targets")
		peg.modulate = Palette.CORAL
	hud.show_stat("Red pegs", str(TARGETS))


func _on_ball_spawned(ball: RigidBody2D) -> void:
	_ball = ball
	ball.body_entered.connect(_on_hit)
	ball.create_tween().tween_callback(_end_drop).set_delay(LONGEST_DROP)


func _on_launched(_velocity: Vector2) -> void:
	is_aiming = false
	balls_left -= 1
	Sound.play(&"shot")


func _on_hit(peg: Node2D) -> void:
	if peg.get_parent() != $Pegs or peg in _lit:
		return
	_lit.append(peg)
	var points: int = (100 if peg.is_in_group(&"targets") else 10) * _lit.size()
	score += points
	Sound.play(&"pickup" if peg.is_in_group(&"targets") else &"clack")
	peg.modulate = peg.modulate.lightened(0.6)
	Effects.popup(self, peg.position, str(points))


func _on_bucket_entered(body: Node2D) -> void:
	if body == _ball:
		balls_left += 1
		hud.announce("Free ball!")
		_end_drop()


func _on_drain_entered(body: Node2D) -> void:
	if body == _ball:
		_end_drop()


## The pegs stay until now, so that the ball keeps to its line.
func _end_drop() -> void:
	if not _ball:
		return
	_ball.queue_free()
	_ball = null
	for peg: Node2D in _lit:
		Effects.burst(self, peg.position, peg.modulate, 0.5)
		peg.remove_from_group(&"targets")
		peg.queue_free()
	_lit.clear()
	hud.show_stat("Red pegs", str(targets().size()))
	if targets().is_empty():
		score += 1000 * balls_left
		win("Every red peg is gone.")
	elif balls_left == 0:
		lose("Out of balls, with %d to go." % targets().size())
	else:
		is_aiming = true

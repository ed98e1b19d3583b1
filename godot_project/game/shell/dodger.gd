class_name Dodger
extends Node
## The base of an autopilot that steers a [Player] towards a goal and clear of threats.
##
## A few times a second it gives each of nine moves a cost, and takes the cheapest.

const MOVES: PackedVector2Array = [
	Vector2.ZERO,
	Vector2.RIGHT,
	Vector2(0.7, 0.7),
	Vector2.DOWN,
	Vector2(-0.7, 0.7),
	Vector2.LEFT,
	Vector2(-0.7, -0.7),
	Vector2.UP,
	Vector2(0.7, -0.7),
]
const TICKS_PER_DECISION: int = 4
const STEP_TIME: float = 0.1
const LOOK_AHEAD_TIME: float = 0.4
const INTRUSION_COST: float = 20.0

@export var player: Player

var _costs: PackedFloat32Array


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % TICKS_PER_DECISION != 0:
		return
	_costs.resize(MOVES.size())
	_costs.fill(0.0)
	var goal: Vector2 = _plan()
	var best: int = 0
	for index: int in MOVES.size():
		var step: Vector2 = MOVES[index] * player.speed * STEP_TIME
		_costs[index] += goal.distance_to(player.position + step)
		if _costs[index] < _costs[best] and not player.test_move(player.global_transform, step):
			best = index
	player.steer = MOVES[best]


## Override this: call [method avoid] for each threat, and return where the player should be.
func _plan() -> Vector2:
	return player.position


func avoid(threat: Vector2, velocity: Vector2, clearance: float) -> void:
	for index: int in MOVES.size():
		var closing: Vector2 = (velocity - MOVES[index] * player.speed) * LOOK_AHEAD_TIME
		var nearest: Vector2 = Geometry2D.get_closest_point_to_segment(
			player.position, threat + closing * 0.15, threat + closing
		)
		_costs[index] += INTRUSION_COST * maxf(clearance - nearest.distance_to(player.position), 0)


func avoid_members(swarm: Swarm2D, clearance: float) -> void:
	for id: int in swarm.get_ids_in_circle(player.position, clearance + 180.0):
		avoid(swarm.get_member_position(id), swarm.get_member_velocity(id), clearance)

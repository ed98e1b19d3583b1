extends Dodger
## Swims to the thickest part of the shoal that it can find, and keeps clear of the urchins.

const WATER: Rect2 = Rect2(60, 100, 1160, 540)
const SAMPLE_RADIUS: float = 40.0

@export var fry: Swarm2D
@export var urchins: Swarm2D

var _goal: Vector2


func _plan() -> Vector2:
	var spot: Vector2 = WATER.position + WATER.size * Vector2(randf(), randf())
	if _goal.distance_to(player.position) < 50.0 or _worth(spot) > _worth(_goal):
		_goal = spot
	avoid_members(urchins, 65.0)
	return _goal


func _worth(spot: Vector2) -> float:
	var distance: float = spot.distance_to(player.position)
	return fry.get_ids_in_circle(spot, SAMPLE_RADIUS).size() / (200.0 + distance)

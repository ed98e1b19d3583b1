extends RefCounted
## The motions that movers and swarms are timed with. twins/ has a function or class for each.

const NAMES: Array[String] = [
	"straight",
	"wave",
	"orbit",
	"path",
	"accelerate",
	"chase",
	"homing",
	"arrive",
	"flee",
	"wander",
	"avoid",
	"stack",
	"sequence",
]
const GRAVITY := Vector2(0, 100)
## How long the sequence flees before it falls.
const FLIGHT_TIME := 0.5


static func make(title: String) -> Resource:
	if title == "straight":
		return null
	var motion: Resource = ClassDB.instantiate("Motion" + title.capitalize())
	match title:
		"accelerate":
			motion.gravity = GRAVITY
		"path":
			motion.curve = make_curve()
		"stack":
			motion.motions = [make("chase"), make("wave")]
		"sequence":
			motion.motions = [make("flee"), make("accelerate")]
			motion.motions[0].duration = FLIGHT_TIME
	return motion


static func make_curve() -> Curve2D:
	var curve := Curve2D.new()
	for index in 8:
		var point := Vector2(150 * index, 100 * (index % 2))
		curve.add_point(point, Vector2.LEFT * 50, Vector2.RIGHT * 50)
	return curve


## The result under "avoid": the share of `places` that are off the lines that they started on.
static func share_turned(
	places: PackedVector2Array, starts: PackedVector2Array, velocities: PackedVector2Array
) -> float:
	var turned := 0.0
	for index in starts.size():
		var aside := velocities[index].normalized().cross(places[index] - starts[index])
		turned += float(absf(aside) > 0.1)
	return turned / starts.size()

extends Node
## Bullets in BlastBullets2D, which `cargo xtask bench --peer DIR` loads. Its classes are reached by
## name, so that this script also compiles without it.

const TITLE := "BlastBullets2D"
## It is fastest in volleys of this many.
const VOLLEY := 100

var _factory: Node = ClassDB.instantiate("BulletFactory2D")
var _plans: Array[Resource] = []
var _volleys: Array[Node] = []


static func is_loaded() -> bool:
	return ClassDB.class_exists("BulletFactory2D")


## `on_hit` takes the five arguments of the factory's `area_entered`.
func _init(on_hit: Callable) -> void:
	_factory.connect("area_entered", on_hit)
	add_child(_factory)


## Does all that can be done before a spawn: describes each volley, and fills the pool.
func prepare(positions: PackedVector2Array, velocities: PackedVector2Array, width: float) -> void:
	var texture := ImageTexture.create_from_image(Image.create(8, 8, false, Image.FORMAT_RGB8))
	for first in range(0, positions.size(), VOLLEY):
		var plan: Resource = ClassDB.instantiate("DirectionalBulletsData2D")
		var transforms: Array[Transform2D] = []
		var speeds: Array = plan.all_bullet_speed_data
		for index in range(first, first + VOLLEY):
			transforms.append(Transform2D(velocities[index].angle(), positions[index]))
			speeds.append(ClassDB.instantiate("BulletSpeedData2D"))
			speeds[-1].speed = velocities[index].length()
			speeds[-1].max_speed = velocities[index].length()
		plan.transforms = transforms
		plan.all_bullet_speed_data = speeds
		plan.default_texture = texture
		plan.texture_size = Vector2.ONE * width
		plan.collision_shape_size = Vector2.ONE * width
		# On no layer, so that the physics engine pairs no bullet with another.
		plan.collision_layer = 0
		plan.bullet_max_collision_count = 0
		plan.is_life_time_infinite = true
		_plans.append(plan)
	_factory.populate_bullets_pool(_plans[0], _plans.size())


func spawn() -> void:
	for plan in _plans:
		_volleys.append(_factory.spawn_controllable_directional_bullets(plan))


## Sends each volley after the next of `targets`, turning at `turn_rate` radians a second.
func home(targets: Array[Area2D], turn_rate: float) -> void:
	for index in _volleys.size():
		var volley := _volleys[index]
		volley.homing_smoothing = turn_rate
		volley.homing_take_control_of_texture_rotation = true
		volley.shared_homing_deque_push_back_node2d_target(targets[index % targets.size()])


func get_positions() -> PackedVector2Array:
	var positions := PackedVector2Array()
	for volley in _volleys:
		for place: Transform2D in volley.all_bullets_get_transforms():
			positions.append(place.origin)
	return positions

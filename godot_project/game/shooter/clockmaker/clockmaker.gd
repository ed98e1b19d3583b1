extends EnemyWave
## The second boss. Each child of `Cards` is a spell card: guns that fire for a third of its health.

const CANCEL_POINTS: int = 5

var _card: Node2D

@onready var _full_hp: int = hp
@onready var _level: Level = _find_level()
@onready var _swarms: Array[Node] = owner.find_children("*", "Swarm2D")


func _process(delta: float) -> void:
	$Hands.rotation += 0.5 * delta * $Hands.time_scale


func _show_health() -> void:
	var health: float = float(hp) / _full_hp
	$Overlay/Health.value = health
	$Cards/TimeStandsStill/Clockwork.rank = clampf(1.0 - 3.0 * health, 0.0, 1.0)
	var cards: Array[Node] = $Cards.get_children()
	var index: int = floori((1.0 - health) * cards.size())
	if index < cards.size() and cards[index] != _card:
		_play(cards[index])


## Cancels the bullets of the last card, and starts this one. With none, the fight is over.
func _play(card: Node2D) -> void:
	_card = card
	for swarm: Swarm2D in _swarms:
		swarm.clear()
	for other: Node in $Cards.get_children():
		for part: Node in other.get_children():
			if part is SwarmEmitter2D:
				part.emitting = other == card
			elif other == card:
				part.start()
			else:
				part.stop()
	$Overlay/Title.text = String(card.name).capitalize() if card else ""


func _on_died() -> void:
	_play(null)
	$Overlay.hide()
	for color: Color in [Palette.TEAL, Palette.CREAM, Palette.SUN]:
		Effects.burst(get_parent(), position, color, randf_range(2.5, 4.0))


func _on_stars_firing(volley: SwarmVolley) -> void:
	volley.color = Color.from_hsv(0.17 * volley.index, 0.65, 1.0)


## The bullets stop dead for a moment. They still hurt a player who flies into them.
func _stop_time() -> void:
	for swarm: Swarm2D in _swarms:
		var tween: Tween = swarm.create_tween()
		tween.tween_property(swarm, ^"time_scale", 0.0, 0.25)
		tween.tween_property(swarm, ^"time_scale", 1.0, 0.5).set_delay(0.9)


## Each gun gives its bullets the points that a graze is worth, as their data.
func _on_grazed(id: int, player: Node2D, swarm: NodePath) -> void:
	_level.score += get_node(swarm).get_member_data(id)
	Effects.burst(_level, player.global_position, Palette.CREAM, 0.25)


func _on_pearls_removed(
	ids: PackedInt64Array, _places: PackedVector2Array, _velocities: PackedVector2Array, reason: int
) -> void:
	if reason == Swarm2D.REMOVED_BY_CALL:
		_level.score += CANCEL_POINTS * ids.size()


## A gear that has used up its bounces shatters.
func _on_gears_removed(
	_ids: PackedInt64Array, places: PackedVector2Array, velocities: PackedVector2Array, reason: int
) -> void:
	if reason == Swarm2D.REMOVED_BY_HIT and _card:
		for i: int in places.size():
			$Shards/Gun.fire_at(places[i], velocities[i].angle())


func _find_level() -> Level:
	var node: Node = self
	while node is not Level:
		node = node.get_parent()
	return node

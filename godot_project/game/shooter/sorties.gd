extends Node2D
## A pool of enemies. Each child that is shot down or flies past is revived for the next sortie.

## Where the sorties after the children's first begin.
@export var starts: PackedVector2Array

var _flown: int = 0


func _ready() -> void:
	for enemy: EnemyWave in get_children():
		enemy.despawned.connect(_on_despawned.bind(enemy))


func _on_despawned(enemy: EnemyWave) -> void:
	if _flown == starts.size():
		enemy.queue_free()
		return
	enemy.revive()
	enemy.position = starts[_flown]
	enemy.modulate = Color.WHITE
	_flown += 1

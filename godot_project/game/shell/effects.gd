class_name Effects
## Short-lived decoration for the 2D levels.

const BURST_SCENE: PackedScene = preload("res://game/shell/burst.tscn")


static func burst(parent: Node, at: Vector2, color: Color, size: float = 1.0) -> void:
	var sparks: CPUParticles2D = BURST_SCENE.instantiate()
	sparks.position = at
	sparks.scale *= size
	sparks.color = color
	sparks.finished.connect(sparks.queue_free)
	parent.add_child(sparks)
	sparks.emitting = true


## Text, such as the points just scored, that rises and fades.
static func popup(parent: Node, at: Vector2, text: String) -> void:
	var label: Label = Label.new()
	label.text = text
	label.theme_type_variation = &"Points"
	label.z_index = 20
	parent.add_child(label)
	label.position = at - label.size / 2.0
	var tween: Tween = label.create_tween()
	tween.tween_property(label, ^"position:y", -40.0, 0.7).as_relative()
	tween.parallel().tween_property(label, ^"modulate:a", 0.0, 0.25).set_delay(0.45)
	tween.tween_callback(label.queue_free)


static func flash(item: CanvasItem) -> void:
	item.create_tween().tween_property(item, ^"modulate", Color.WHITE, 0.15).from(Color(3, 3, 3))


## Shrinks `item` to nothing as it slides to `to`, like a ball that drops into a hole.
static func sink(item: Node2D, to: Vector2) -> Tween:
	Sound.play(&"sink")
	var tween: Tween = item.create_tween().set_parallel()
	tween.tween_property(item, ^"global_position", to, 0.15)
	tween.tween_property(item, ^"scale", Vector2.ONE * 0.01, 0.3)
	return tween.chain()

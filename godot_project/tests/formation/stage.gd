extends "res://tests/scenario.gd"
## Builds the formations that this folder's scenarios test.

const Parts = preload("res://tests/parts.gd")

var lost := []
var wipe_outs := 0


func scene_of(type: String) -> PackedScene:
	var root: Node = Parts.make(type)
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func squadron(values := {}, velocity := Vector2(-150, 0)) -> Formation2D:
	values = {member_scene = scene_of("EnemyOrbital")}.merged(values, true)
	var formation: Formation2D = Parts.make("Formation2D", values)
	formation.add_child(Parts.make("Mover2D", {velocity = velocity}))
	formation.member_lost.connect(lost.append)
	formation.wiped_out.connect(func(): wipe_outs += 1)
	add_child(formation)
	return formation


func xs(formation: Formation2D) -> Array:
	return formation.get_members().map(func(member): return roundi(member.position.x))

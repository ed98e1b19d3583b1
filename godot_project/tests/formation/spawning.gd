extends "res://tests/formation/stage.gd"


func test_member_count_may_change_while_running():
	var formation := squadron()
	for count in [8, 2]:
		await frames(2)
		formation.member_count = count
		await frames(2)
		check_eq(formation.get_members().size(), count)


func test_an_unusable_scene_is_one_error():
	squadron({member_scene = scene_of("Node3D")})
	squadron({member_scene = PackedScene.new()})
	await frames(3)
	expect_error("a scene whose root is a Node2D")
	expect_error("a scene that is not empty")


func test_a_formation_inside_another_may_spawn_the_same_scene():
	var outer := squadron()
	var inner = Parts.make("Formation2D", {member_scene = outer.member_scene})
	outer.add_child(inner)
	await frames(2)
	check_eq([outer.get_members().size(), inner.get_members().size()], [6, 5])


func test_a_scene_that_spawns_itself_is_one_error():
	var scene := PackedScene.new()
	var root := Node2D.new()
	root.add_child(Parts.make("Formation2D", {member_scene = scene}))
	root.get_child(0).owner = root
	scene.pack(root)
	root.free()
	var formation := squadron({member_scene = scene, member_count = 1})
	await frames(3)
	check_eq(formation.get_members()[0].get_child(0).get_members(), [])
	expect_error("a scene that does not spawn itself")
	# It holds itself, and would leak.
	var blank := Node.new()
	scene.pack(blank)
	blank.free()


func test_a_script_chooses_its_members_on_entering_and_has_them_when_ready():
	var script := GDScript.new()
	script.source_code = """
extends Formation2D
var seen := 0
func _enter_tree() -> void: member_count = 3
func _ready() -> void: seen = get_child_count()
"""
	script.reload()
	var formation = script.new()
	formation.member_scene = scene_of("EnemyOrbital")
	add_child(formation)
	check_eq(formation.seen, 3)

extends "res://tests/crossing/stage.gd"
## Each subject under each condition does what it does without it.

const Reflection = preload("res://tests/reflection.gd")
const SCRIPT := """
extends %s
func _ready() -> void: pass
func _process(_delta: float) -> void: pass
func _physics_process(_delta: float) -> void: pass
"""

var _scripts := {}


func test_a_hold_loses_nothing():
	var conditions := _holds()
	conditions.mover_pooled = {
		once = func(rig): rig.thing.remove_child(rig.mover),
		release = func(rig): rig.thing.add_child(rig.mover),
		only = "mover",
		but = "rigid enemy boat",
	}
	_allow_for_a_lost_step(conditions, ["disabled", "pooled", "no_time", "mover_pooled"])
	await cross(conditions)


func test_moved_from_outside_it_carries_on_from_there():
	var but := "aimed placed solid swarm"
	var late := func(rig):
		if rig.frame == 0:
			_shift(rig)
	var conditions := {}
	conditions.placed_after_add_child = {each = late, but = but}
	conditions.moved = {once = _shift, but = but + " formation boat"}
	# A formation's members have moved with it, and a snake or a dying one follows in its own way.
	conditions.formation_moved = {
		once = _shift, only = "formation", but = "snake dying animatable", compare = ["places"]
	}
	# A mover can't tell how far its boat sailed in the tick of a jump.
	conditions.boat_moved = {
		once = _shift, only = "boat", but = but, compare = ["places"], within = 10.0
	}
	conditions.moved_by_its_script = {
		each = _shift, but = but + " rigid formation boat", within = 0.1
	}
	conditions.moved_by_a_second_mover = {
		before = _split_mover, only = "spiral", but = "swarm boat"
	}
	conditions.moved_by_a_second_mover.compare = ["places"]
	conditions.placed_after_add_child.compare = ["places", "facings", "signals"]
	_allow_for_a_lost_step(conditions, ["moved", "moved_by_a_second_mover"])
	await cross(conditions)


func test_a_target_is_followed_whatever_is_done_to_it():
	var leave := func(rig):
		if rig.frame == 18:
			rig.level.remove_child(rig.player)
		elif rig.frame == 28:
			rig.level.add_child(rig.player)
	var forget := func(rig): _aim(rig, null if rig.frame in range(18, 28) else rig.player)
	var by_group := func(rig):
		rig.player.add_to_group("players")
		rig.nodes()[-1].target_group = "players"
	var conditions := {}
	conditions.hidden = {once = func(rig): rig.player.hide()}
	conditions.disabled = {once = func(rig): rig.player.process_mode = PROCESS_MODE_DISABLED}
	conditions.disabled.but = "gun"
	conditions.reparented = {once = func(rig): rig.player.reparent(rig.holder)}
	conditions.set_in_each_frame = {each = func(rig): _aim(rig, rig.player)}
	conditions.pooled = {each = leave, twin = {each = forget}, compare = ["places"], but = "gun"}
	conditions.in_a_group = {before = by_group, but = "swarm"}
	# It has not been seen to travel, so it is as good as a new target in that place.
	var holds := _holds()
	for title in ["paused", "disabled", "inactive", "pooled", "no_time"]:
		var once := func(rig):
			holds[title].once.call(rig)
			_move_player(rig)
		var condition := {once = once, twin = {once = _replace_player}}
		# An orbiter jumps with its target, but glides to a new one.
		condition.but = "circling rigid animatable boat"
		conditions["moved while " + title] = condition.merged(holds[title])
	for condition in conditions.values():
		condition.only = "aimed"
	await cross(conditions)


func test_the_surroundings_change_nothing():
	var conditions := {}
	conditions.in_the_window = {alone = true}
	conditions.scrolling_camera = {before = _add_camera, each = _scroll}
	conditions.in_a_canvas_layer = {before = _insert.bind("CanvasLayer")}
	conditions.under_a_plain_node = {before = _insert.bind("Node")}
	conditions.under_a_control = {before = _insert.bind("Control")}
	conditions.hidden = {once = func(rig): rig.level.hide()}
	conditions.among_many_colliders = {before = _crowd, only = "solid gun"}
	conditions.far_out = {before = _go_far, but = "placed", within = 0.5}
	conditions.scripted = {before = _extend}
	await cross(conditions)


func test_copying_and_rehousing_change_nothing():
	var conditions := {}
	conditions.a_duplicate = {before = _replace.bind(_duplicate)}
	conditions.a_duplicate_with_the_same_target = {before = _copy_thing, only = "aimed"}
	conditions.an_instance = {before = _replace.bind(_repack)}
	conditions.duplicated = {once = func(rig): _duplicate(rig.level).free()}
	conditions.packed = {once = func(rig): _repack(rig.level).free()}
	conditions.reparented = {once = _rehouse.bind(Transform2D(0, Vector2(70, -20)))}
	conditions.reparented_to_a_turned_node = {
		once = _rehouse.bind(Transform2D(2, Vector2(2, 2), 0, Vector2(70, -20))),
		but = "own_flight",
	}
	conditions.reordered = {once = func(rig): rig.level.move_child(rig.holder, -1)}
	conditions.set_to_the_same_values = {once = _set_again}
	_allow_for_a_lost_step(conditions, ["reparented", "reparented_to_a_turned_node"])
	await cross(conditions)


## A copy has no swarm's members, and does not take over a fall or a change of shape.
func test_a_copy_made_in_mid_flight_carries_on():
	var copy := {once = _swap, compare = ["places"]}
	var conditions := {}
	conditions.with_no_jump = copy.merged(
		{but = "swarm dying regrouping", until = 1, within = 10.0}
	)
	conditions.on_the_same_path = copy.merged({only = "offset steered own_flight", within = 0.1})
	conditions.on_the_same_path.but = "swarm dying placed boat"
	_allow_for_a_lost_step(conditions, ["on_the_same_path"])
	await cross(conditions)


func _holds() -> Dictionary:
	var disable := func(rig): rig.holder.process_mode = PROCESS_MODE_DISABLED
	var enable := func(rig): rig.holder.process_mode = PROCESS_MODE_INHERIT
	return {
		paused = {once = _pause.bind(true), release = _pause.bind(false)},
		disabled = {once = disable, release = enable},
		inactive = {once = _activate.bind(false), release = _activate.bind(true)},
		pooled = {once = _remove, release = _add},
		no_time = {once = _scale_time.bind(0), release = _scale_time.bind(1)},
	}


## A body that the engine moves goes back to where its node is, a step behind, when it leaves the
## physics space or its node is moved. It may be that step out, and no more.
func _allow_for_a_lost_step(conditions: Dictionary, titles: Array) -> void:
	for title in titles:
		var lenient := {also = "rigid animatable", compare = ["places"], within = 10.0}
		conditions[title + ", engine-moved"] = conditions[title].merged(lenient, true)
		conditions[title].but = conditions[title].get("but", "") + " rigid animatable"


func _shift(rig: Rig) -> void:
	rig.thing.global_position += Vector2(-25, -40)
	rig.shift += Vector2(-25, -40)


func _move_player(rig: Rig) -> void:
	rig.player_home += Vector2(30, 70)
	rig.place_player()


func _replace_player(rig: Rig) -> void:
	rig.kept = rig.player
	rig.player = rig.player.duplicate()
	_move_player(rig)
	rig.level.add_child(rig.player)
	_aim(rig, rig.player)
	rig.kept.free()


## The mover keeps the velocity, and a second one takes over the motion.
func _split_mover(rig: Rig) -> void:
	var first: Mover2D = rig.nodes()[-1]
	rig.thing.add_child(Parts.make("Mover2D", {motion = first.motion}))
	first.motion = null


func _copy_thing(rig: Rig) -> void:
	var original := rig.thing
	rig.thing = original.duplicate()
	original.free()


func _swap(rig: Rig) -> void:
	_copy_thing(rig)
	rig.start()


func _aim(rig: Rig, target: Node2D) -> void:
	rig.nodes()[-1].target = target


func _pause(_rig: Rig, is_paused: bool) -> void:
	get_tree().paused = is_paused


func _scale_time(_rig: Rig, factor: float) -> void:
	Engine.time_scale = factor


func _activate(rig: Rig, is_active: bool) -> void:
	for node in rig.nodes():
		node.active = is_active


func _remove(rig: Rig) -> void:
	rig.holder.remove_child(rig.thing)


func _add(rig: Rig) -> void:
	rig.holder.add_child(rig.thing)


func _add_camera(rig: Rig) -> void:
	rig.kept = Parts.make("Camera2D", {zoom = Vector2(2, 2), ignore_rotation = false})
	rig.level.add_child(rig.kept)


func _scroll(rig: Rig) -> void:
	rig.kept.transform = Transform2D(0.02 * rig.frame, Vector2(90, 7) * rig.frame)


func _insert(rig: Rig, type: String) -> void:
	var between: Node = Parts.make(type)
	rig.level.add_child(between)
	rig.holder.reparent(between)


func _crowd(rig: Rig) -> void:
	for index in 120:
		Parts.wall(rig.level, Rect2(index * 30 - 1800, 300 + index % 7 * 40, 10, 10))


func _go_far(rig: Rig) -> void:
	rig.level.position = Vector2(20000, -20000)


func _extend(rig: Rig) -> void:
	for node in [rig.thing] + rig.nodes():
		var type: String = node.get_class()
		if not _scripts.has(type):
			_scripts[type] = Parts.make("GDScript", {source_code = SCRIPT % type})
			_scripts[type].reload()
		node.set_script(_scripts[type])


func _duplicate(level: Node) -> Node:
	return level.duplicate(DUPLICATE_GROUPS | DUPLICATE_SCRIPTS)


func _repack(level: Node) -> Node:
	for node in level.find_children("*", "", true, false):
		node.owner = node.owner if node.owner else level
	var scene := PackedScene.new()
	scene.pack(level)
	return scene.instantiate()


## Puts a copy of the level in its place, so that the thing's target is the copied player.
func _replace(rig: Rig, copy: Callable) -> void:
	var original := rig.level
	var world := original.get_parent()
	world.remove_child(original)
	rig.holder.add_child(rig.thing)
	for node in original.find_children("*", "", true, false):
		node.name = "Node%d" % node.get_index()
	rig.level = copy.call(original)
	for part in ["holder", "player", "thing"]:
		rig[part] = rig.level.get_node(original.get_path_to(rig[part]))
	for node in rig.level.find_children("*", "", true, false):
		node.owner = null
	original.free()
	_remove(rig)
	world.add_child(rig.level)


func _rehouse(rig: Rig, place: Transform2D) -> void:
	var home: Node2D = Parts.make("Node2D", {transform = place})
	rig.holder.add_child(home)
	rig.thing.reparent(home)


## As an animation does. Setting a motion, or a list of them, is meant to restart it.
func _set_again(rig: Rig) -> void:
	var objects := rig.nodes()
	objects += objects.map(func(node): return node.get("motion")).filter(is_instance_valid)
	for object in objects:
		var own := Reflection.properties(object.get_class()).map(func(info): return info.name)
		for info in object.get_property_list():
			var is_shown: bool = info.name in own and info.usage & PROPERTY_USAGE_EDITOR
			if is_shown and not info.name.begins_with("motion"):
				object.set(info.name, object.get(info.name))

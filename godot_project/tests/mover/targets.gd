extends "res://tests/mover/base.gd"


func chaser(values := {}) -> Mover2D:
	return moving(Node2D.new(), {motion = MotionChase.new()}.merged(values))


# @fps 30 240
func test_chase_lands_exactly_and_says_so_once():
	var goal := Parts.marker(self, Vector2(60.1, -80.3))
	var mover := chaser({target = goal})
	check_near(mover.distance_to_target, goal.position.length())
	check_near(mover.angle_to_target, goal.position.angle())
	await seconds(2)
	check_eq(mover.global_position, goal.position)
	check_eq(heard, ["arrived"])
	goal.position.x += 50
	await seconds(1)
	check_eq(heard, ["arrived", "arrived"])


func test_arrive_brakes_by_itself_and_stops():
	var mover := moving(Node2D.new(), {motion = MotionArrive.new(), velocity = Vector2(0, 300)})
	mover.target_position = Vector2(500, 0)
	await seconds(4)
	check_eq(mover.global_position, Vector2(500, 0))
	check_eq(mover.velocity, Vector2.ZERO)


func test_a_target_may_be_set_late():
	var mover := chaser()
	await seconds(0.5)
	check_eq(mover.distance_to_target, INF)
	mover.target = Parts.marker(self, Vector2(500, 0))
	await seconds(1)
	check_near(mover.global_position, Vector2(100, 0), 0.01)
	mover.target = null
	await frames(2)
	check_eq(heard, [], "letting go is not losing")


func test_a_missile_launched_sideways_hits():
	var values := {motion = MotionHoming.new(), velocity = Vector2(400, 0)}
	var mover := moving(Node2D.new(), values.merged({target_position = Vector2(0, 60)}))
	await seconds(3)
	check_eq(heard, ["arrived"])
	check_near(mover.speed, 400.0, 0.1)


func test_when_one_missile_frees_the_target_the_rest_fly_on():
	var goal := Parts.marker(self, Vector2(100, 0))
	var values := {motion = MotionHoming.new(), target = goal}
	var first := moving(Node2D.new(), values.merged({velocity = Vector2(400, 0)}))
	var second := moving(Node2D.new(), values.merged({velocity = Vector2(100, 0)}))
	first.arrived.connect(goal.free)
	await seconds(2)
	check_eq(heard, ["arrived", "target_lost", "target_lost"])
	check_eq(second.target, null)
	check_near(second.global_position, Vector2(200, 0), 0.01)


func test_the_nearest_living_node_of_a_group_is_the_target():
	var near: Node2D = Parts.make("EnemyWave", {active = false, position = Vector2(0, 300)})
	add_child(near)
	var far := Parts.marker(self, Vector2(900, 0))
	var mover := chaser({target_group = &"prey"})
	for node in [far, near, mover.get_parent()]:
		node.add_to_group("prey")
	await seconds(1)
	check_eq(mover.get_current_target(), near)
	check_near(mover.global_position, Vector2(0, 100), 0.01)
	near.die()
	await frames(2)
	check_eq(mover.get_current_target(), far)
	far.free()
	await frames(2)
	check_eq(heard, ["target_lost"])


# @fps 144
func test_lead_holds_its_aim_on_a_target_moved_by_physics():
	var runner := body("CharacterBody2D", Vector2(300, 0))
	moving(runner, {velocity = Vector2(0, 80)})
	var mover := chaser({target = runner})
	mover.motion.lead = true
	await seconds(5.2)
	check("arrived" in heard, "%s px short" % mover.distance_to_target)


func test_each_kind_of_target_survives_saving():
	var root := Node2D.new()
	var goal := Parts.marker(root)
	goal.owner = root
	var kinds := [{target = goal}, {target_position = Vector2.ZERO}, {target_group = &"prey"}]
	for values in kinds:
		var mover: Node = Parts.make(
			"Mover2D", {target_position = Vector2.ONE}.merged(values, true)
		)
		root.add_child(mover)
		mover.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	var copy := scene.instantiate()
	check_eq([1, 2, 3].map(func(index): return copy.get_child(index).target_mode), [0, 1, 2])
	check_eq(copy.get_child(1).target, copy.get_child(0))
	root.free()
	copy.free()


func test_handlers_may_restart_retarget_and_remove():
	var mover := chaser({target_position = Vector2(10, 0)})
	var parent := mover.get_parent()
	var handle := func():
		mover.restart()
		mover.motion = MotionArrive.new()
		mover.target_position += Vector2(10, 0)
		parent.reparent(Parts.marker(self))
		if heard.size() == 3:
			parent.queue_free()
	mover.arrived.connect(handle)
	await seconds(2)
	check_eq(heard.size(), 3)
	check(not is_instance_valid(parent))


func test_each_of_many_movers_finds_the_nearest_of_a_large_group():
	seed(5)
	var anywhere := func(): return Vector2(randf(), randf()) * 2000
	var prey := range(300).map(func(_index): return Parts.marker(self, anywhere.call()))
	prey.map(func(node): node.add_to_group("prey"))
	var movers := []
	for index in 200:
		movers.append(moving(Parts.make("Node2D", {position = anywhere.call()})))
		movers[index].target_group = &"prey"
	await frames(2)
	for mover in movers:
		var gaps := prey.map(func(node): return node.position.distance_to(mover.global_position))
		check_near(mover.distance_to_target, gaps.min())


func test_a_script_sees_its_own_changes_to_the_group_at_once():
	var mover := moving(Node2D.new(), {target_group = &"prey"})
	var far := Parts.marker(self, Vector2(900, 0))
	far.add_to_group("prey")
	await frames(2)
	check_eq(mover.distance_to_target, 900.0)
	far.position.x = 800
	check_eq(mover.distance_to_target, 800.0)
	var near := Parts.marker(self, Vector2(50, 0))
	near.add_to_group("prey")
	check_eq(mover.get_current_target(), near)
	near.queue_free()
	check_eq(mover.get_current_target(), far)


func test_groups_and_flocks_keep_to_their_own_world():
	var flock := MotionFlock.new()
	var chasers := []
	var birds := []
	for index in 2:
		var view := SubViewport.new()
		add_child(view)
		Parts.marker(view, Vector2(500 - 900 * index, 0)).add_to_group("prey")
		chasers.append(
			moving(Node2D.new(), {motion = MotionChase.new(), target_group = &"prey"}, view)
		)
		birds.append(
			moving(Parts.make("Node2D", {position = Vector2(index, 0)}), {motion = flock}, view)
		)
	await seconds(1)
	for index in 2:
		check_near(chasers[index].global_position, Vector2(100 - 200 * index, 0), 0.01)
		check_eq(birds[index].global_position, Vector2(index, 0))

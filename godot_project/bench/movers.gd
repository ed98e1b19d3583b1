extends "res://bench/bench.gd"
## Mover2D with each motion, beside a script on the node itself that does the same.

const Scripted = preload("res://bench/movers/scripted.gd")


func bench_arrive() -> void:
	(await _compare("arrive", 1000)).peer("GDQuest steering", 6.7).target(15)


func bench_motions() -> void:
	for title: String in Scripted.twins():
		for count: int in [10, 10_000]:
			await _compare(title, count)


func bench_without_twins() -> void:
	for title: String in ["wander", "avoid", "flock", "sequence"]:
		for count: int in [10, 10_000]:
			var ours := await time_frames(_build.bind(title, count, true), 30, 10)
			row("%s movers, %s" % [with_commas(count), title], ours)


func bench_nearest_of_group() -> void:
	var build := func(stage: Node2D) -> void:
		_build(stage, "chase", 1000, true)
		for node: Node in stage.get_children().slice(1):
			node.get_child(0).target_group = &"prey"
		for index in 100:
			var prey := Node2D.new()
			prey.position = random_place()
			prey.add_to_group(&"prey")
			stage.add_child(prey)
	row("1,000 movers chasing the nearest of 100", await time_frames(build))


func bench_spawn_and_free() -> void:
	var ours := await time_once(spawning.bind(_build.bind("chase", 10_000, true)))
	var twin := await time_once(spawning.bind(_build.bind("chase", 10_000, false)))
	row("Spawning 10,000 nodes with movers, a frame, and freeing them", ours).twin(twin)


func _compare(title: String, count: int) -> Table.Row:
	var frame_count := 120 if count < 10_000 else 30
	var build := func(stage: Node2D, is_native: bool) -> Callable:
		return _build(stage, title, count, is_native)
	var heading := "%s movers, %s" % [with_commas(count), title]
	return await compare_frames(heading, build, 1.0, frame_count, 10)


func _motion(title: String) -> Resource:
	if title == "straight":
		return null
	var motion: Resource = ClassDB.instantiate("Motion" + title.capitalize())
	match title:
		"accelerate":
			motion.gravity = Scripted.GRAVITY
		"path":
			motion.curve = Scripted.make_curve()
		"stack":
			motion.motions = [MotionChase.new(), MotionAccelerate.new()]
		"sequence":
			motion.motions = [MotionChase.new(), MotionOrbit.new()]
	return motion


func _build(stage: Node2D, title: String, count: int, is_native: bool) -> Callable:
	# Far enough off that none reaches it, where rounding would tip a missile either way.
	var target: Node2D = Scripted.Straight.new()
	target.position = FIELD * 1.5
	target.velocity = Vector2(-60, 0)
	stage.add_child(target)
	var motion := _motion(title)
	var twins := Scripted.twins()
	if not is_native:
		# The loop runs before scripts, so there the target moves last too.
		target.process_priority = 1
	for index in count:
		var node: Node2D = Node2D.new() if is_native else twins[title].new()
		node.position = random_place()
		var steered: Node2D = node
		if is_native:
			steered = Mover2D.new()
			steered.motion = motion
			node.add_child(steered)
		steered.velocity = Vector2.from_angle(rng.randf() * TAU) * 120.0
		steered.target = target
		if node is Scripted.AlongPath:
			node.curve = motion.curve
		stage.add_child(node)
	return positions_of(stage)

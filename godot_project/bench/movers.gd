extends "res://bench/bench.gd"
## Mover2D with each motion, beside a script on the node itself that does the same.

const Motions = preload("res://bench/harness/motions.gd")
const Scenery = preload("res://bench/harness/scenery.gd")
const Twins = preload("res://bench/twins/movers.gd")


func bench_motions() -> void:
	for title in Motions.NAMES:
		await _compare(title, 1000)


func bench_many() -> void:
	await _compare("homing", 10_000)


# A flock is chaotic, so the twin can agree for only a few frames.
func bench_flock() -> void:
	await compare_frames("1,000 movers, flock, first frames", _build_flock.bind(1000), 5.0, 4, 2)


func bench_nearest_of_group() -> void:
	var build := func(stage: Node2D, is_native: bool) -> Callable:
		var chase := MotionChase.new()
		for index in 1000:
			var hunter: Node2D = _with_mover(chase) if is_native else Twins.Hunter.new()
			if is_native:
				hunter.get_child(0).target_group = &"prey"
			hunter.position = random_place()
			stage.add_child(hunter)
		for index in 100:
			var prey := Node2D.new()
			prey.position = random_place()
			prey.add_to_group(&"prey")
			stage.add_child(prey)
		return positions_of(stage)
	await compare_frames("1,000 movers chasing the nearest of 100", build, 1.0, 30, 10)


func bench_spawn_and_free() -> void:
	var title := "Spawning 1,000 nodes with movers, a frame, and freeing them"
	await compare_once(title, spawning.bind(_build.bind("chase", 1000)))


func _compare(title: String, count: int) -> Row:
	var heading := "%s movers, %s" % [with_commas(count), title]
	var tolerance := 0.01 if title == "avoid" else 1.0
	return await compare_frames(heading, _build.bind(title, count), tolerance, 30, 10)


func _with_mover(motion: Resource) -> Node2D:
	var node := Node2D.new()
	var mover := Mover2D.new()
	mover.motion = motion
	node.add_child(mover)
	return node


func _build(stage: Node2D, is_native: bool, title: String, count: int) -> Callable:
	# Far enough off that none reaches it, where rounding would tip a missile either way.
	var target: Node2D = Twins.Straight.new()
	target.position = FIELD * 1.5
	target.velocity = Vector2(-60, 0)
	# The loop runs before scripts, so for the twins the target moves last too.
	target.process_priority = 1
	stage.add_child(target)
	var motion := Motions.make(title)
	var twin: GDScript = (Twins as GDScript).get_script_constant_map()[title.capitalize()]
	var velocities := PackedVector2Array()
	for index in count:
		var node: Node2D = _with_mover(motion) if is_native else twin.new()
		node.position = random_place()
		if title == "avoid":
			node.position = Scenery.clear_of_posts(node.position, FIELD)
		var steered: Node2D = node.get_child(0) if is_native else node
		steered.velocity = Vector2.from_angle(rng.randf() * TAU) * 120.0
		steered.target = target
		velocities.append(steered.velocity)
		if node is Twins.Path:
			node.curve = motion.curve
		stage.add_child(node)
	if title != "avoid":
		return positions_of(stage)
	Scenery.add_posts(stage, FIELD)
	var places := positions_of(stage)
	var starts: Array = places.call().slice(1, count + 1)
	return func() -> float: return Motions.share_turned(places.call().slice(1), starts, velocities)


func _build_flock(stage: Node2D, is_native: bool, count: int) -> Callable:
	var motion := MotionFlock.new()
	var flock: Node2D = Node2D.new() if is_native else Twins.Flock.new()
	for index in count:
		var node := _with_mover(motion) if is_native else Node2D.new()
		node.position = random_place() / FIELD * 30.0 * sqrt(count)
		var velocity := Vector2.from_angle(rng.randf() * TAU) * 120.0
		if is_native:
			node.get_child(0).velocity = velocity
		else:
			flock.positions.append(node.position)
			flock.velocities.append(velocity)
		flock.add_child(node)
	stage.add_child(flock)
	return positions_of(flock)

## What is crossed: each node, and each motion on each kind of parent and in a swarm.
##
## A subject is a dictionary. `build` takes the rig and returns the thing to add to it. `act`, if
## there is one, takes the rig before each frame. `tags` say which oracles apply:
##   local    it flies in its parent's space
##   offset   its motion is a wave, orbit or path on top of a steady velocity
##   steered  its motion only changes its velocity
##   aimed    it uses the player as its target
##   placed   its path depends on where in the world it is
##   solid    it meets or avoids the level's wall or floor
##   swarm    it lives in world space

const Parts = preload("res://tests/parts.gd")
const FIGHTER = preload("res://addons/arcade_motion/examples/fighter.tscn")
const SEED := 11
const PARENTS := {
	node = ["Node2D", {}],
	area = ["Area2D", {}],
	static_body = ["StaticBody2D", {}],
	animatable = ["AnimatableBody2D", {}],
	grounded = ["CharacterBody2D", {}],
	floating = ["CharacterBody2D", {motion_mode = CharacterBody2D.MOTION_MODE_FLOATING}],
	rigid = ["RigidBody2D", {}],
	frozen = ["RigidBody2D", {freeze = true}],
	kinematic = ["RigidBody2D", {freeze = true, freeze_mode = RigidBody2D.FREEZE_MODE_KINEMATIC}],
	enemy = ["EnemyWave", {}],
	boat = ["SteeredBoat", {}],
}


static func all() -> Array:
	var subjects := []
	for motion in motions():
		for parent in PARENTS:
			subjects.append(_mover(parent, motion))
		subjects.append(_members(motion))
	return subjects + _enemies() + _formations() + _bodies() + _guns()


## Each as {name, tags, velocity, resource}, with seeded numbers.
static func motions() -> Array:
	var random := RandomNumberGenerator.new()
	random.seed = SEED
	var about := func(value): return value * random.randf_range(0.8, 1.2)
	var curve := Curve2D.new()
	for point in [Vector2(30, 10), Vector2(90, -50), Vector2(150, 20)]:
		curve.add_point(point, Vector2(-20, 0), Vector2(20, 0))
	var wave := Parts.make("MotionWave", {amplitude = about.call(20), frequency = about.call(7)})
	var chase := Parts.make("MotionChase", {speed = about.call(200)})
	var dash := Parts.make("MotionAccelerate", {thrust = 300, duration = about.call(0.2)})
	var loop := Parts.make("MotionOrbit", {radius = Vector2(30, 30), duration = about.call(0.3)})
	var changes := [
		Parts.make("MotionSpeed", {duration = about.call(0.2)}),
		MotionAim.new(),
		Parts.make("MotionSpeed", {speed = 150, duration = about.call(0.1)}),
	]
	var rows := [
		["straight", "offset steered", 150, "", {}],
		["wave", "offset", 120, "MotionWave", {phase = about.call(1)}],
		["bob", "offset", 0, "MotionWave", {waveform = MotionWave.WAVEFORM_TRIANGLE}],
		["orbit", "offset", 0, "MotionOrbit", {radius = about.call(Vector2(60, 40))}],
		["spiral", "offset spiral", 60, "MotionOrbit", {radius = Vector2.ZERO, radius_growth = 50}],
		["path", "offset mirrored", 0, "MotionPath", {curve = curve, speed = about.call(260)}],
		["track", "placed", 0, "MotionPath", {curve = curve, absolute = true, looping = true}],
		["circling", "aimed circling", 0, "MotionOrbit", {around_target = true}],
		["lob", "steered", 200, "MotionAccelerate", {gravity = Vector2(0, 200), drag = 0.5}],
		["curl", "steered", 100, "MotionAccelerate", {thrust = 90, turn = about.call(2)}],
		["chase", "steered aimed", 0, "MotionChase", {speed = about.call(450), stop_distance = 40}],
		["homing", "steered aimed", 200, "MotionHoming", {lead = true}],
		["arrive", "steered aimed", 50, "MotionArrive", {lead = true}],
		["flee", "steered aimed", 50, "MotionFlee", {}],
		["wander", "steered placed", 100, "MotionWander", {seed = random.randi() % 100}],
		["flock", "steered", 100, "MotionFlock", {}],
		["avoid", "aimed solid", 0, "MotionStack", {motions = [chase, MotionAvoid.new()]}],
		["stop and go", "aimed", 100, "MotionSequence", {motions = changes}],
		["stack", "aimed", 0, "MotionStack", {motions = [chase, wave]}],
		["sequence", "aimed", 80, "MotionSequence", {motions = [dash, loop, chase]}],
	]
	return rows.map(
		func(row):
			return {
				name = row[0],
				tags = row[1],
				velocity = Vector2.from_angle(random.randf_range(-1, 0.5)) * row[2],
				resource = Parts.make(row[3], row[4]) if row[3] else null,
			}
	)


## A node of class `type`, with a shape if it can collide.
static func body(type: String, values := {}, children := []) -> Node2D:
	var node: Node2D = Parts.make(type, values)
	if node is CollisionObject2D:
		node.add_child(Parts.circle(8))
	for child in children:
		node.add_child(child)
	return node


static func _subject(title: String, tags: String, build: Callable, more := {}) -> Dictionary:
	return more.merged({name = title, tags = tags.split(" "), build = build})


static func _own(motion: Dictionary) -> Resource:
	# Movers that share a MotionFlock are one flock.
	return motion.resource.duplicate() if motion.resource is MotionFlock else motion.resource


static func _mover(parent: String, motion: Dictionary) -> Dictionary:
	var build := func(rig):
		var values := {motion = _own(motion), velocity = motion.velocity, target = rig.player}
		var mover := Parts.make("Mover2D", values.merged({face_velocity = true}))
		return body(PARENTS[parent][0], PARENTS[parent][1], [mover])
	var tags := "%s mover %s" % [motion.tags, parent]
	return _subject("%s on %s" % [motion.name, parent], tags, build, {motion = motion})


static func _members(motion: Dictionary) -> Dictionary:
	var build := func(rig):
		return body("Swarm2D", {motion = _own(motion), target = rig.player, on_hit = 1})
	var act := func(rig):
		if rig.frame == 0:
			rig.thing.spawn(rig.level.to_global(rig.START), motion.velocity)
	var more := {motion = motion, act = act}
	return _subject(motion.name + " in a swarm", motion.tags + " swarm", build, more)


static func _enemies() -> Array:
	var hurt := func(rig):
		if rig.frame in [5, 12, 15]:
			rig.thing.take_damage(1)
	var subjects := []
	for type in ["EnemyWave", "EnemyOrbital"]:
		var build := func(_rig): return body(type, {phase = 0.7})
		subjects.append(_subject(type, "local own_flight", build))
		subjects.append(_subject("dying " + type, "dying own_flight", build, {act = hurt}))
	var armed := func(_rig):
		var gun := Parts.make("SwarmEmitter2D", {interval = 0.11, muzzle_distance = 3})
		return body("EnemyWave", {}, [body("Swarm2D", {}, [gun])])
	var shot := func(rig):
		for x in [-5, -75, -105]:
			var bullet := body("Area2D", {position = Vector2(x, rig.START.y)})
			bullet.add_to_group("projectiles", true)
			rig.level.add_child(bullet)
		return body("EnemyWave", {wave_amplitude = 0})
	subjects.append(_subject("armed enemy", "local own_flight", armed))
	subjects.append(_subject("enemy among projectiles", "placed dying own_flight shot", shot))
	return subjects


static func _formations() -> Array:
	var subjects := []
	var regroup := func(rig):
		if rig.frame == 10:
			rig.thing.shape = Formation2D.SHAPE_GRID
	var kill := func(rig):
		if rig.frame == 10:
			rig.thing.get_members()[1].die()
	for row in [
		["ring", "local", {shape = Formation2D.SHAPE_RING, spin = 2}, {}],
		["regrouping", "local regrouping", {shape = Formation2D.SHAPE_V}, {act = regroup}],
		["flying V", "", {shape = Formation2D.SHAPE_V}, {}],
		["flying snake", "snake", {shape = Formation2D.SHAPE_SNAKE, spacing = 25}, {}],
		["flying line, one lost", "dying", {close_gaps = true}, {act = kill}],
	]:
		var build := func(_rig):
			var values := {velocity = Vector2(-150, 0), motion = MotionWave.new()}
			var movers := [] if "local" in row[1] else [Parts.make("Mover2D", values)]
			return body("Formation2D", row[2].merged({member_scene = FIGHTER}), movers)
		subjects.append(_subject(row[0], row[1] + " formation", build, row[3]))
	for parent in ["animatable", "grounded", "frozen"]:
		var build := func(_rig):
			var members := range(3).map(func(_index): return body.callv(PARENTS[parent]))
			return body("Formation2D", {shape = Formation2D.SHAPE_RING, spin = 1}, members)
		subjects.append(_subject("ring of " + parent, "local formation " + parent, build))
		var fly := func(rig):
			var line := body("Formation2D", {}, [body.callv(PARENTS[parent])])
			line.add_child(Parts.make("Mover2D", {velocity = Vector2(0, 100), target = rig.player}))
			return line
		subjects.append(_subject("flying " + parent, "formation " + parent, fly))
	return subjects


static func _bodies() -> Array:
	var steer := func(rig): rig.thing.steer_input = Vector2.from_angle(rig.frame * 0.02)
	var boat := func(_rig): return body("SteeredBoat")
	var walker := func(rig):
		var gravity := Parts.make("MotionAccelerate", {gravity = Vector2(0, 2500)})
		var walk := Parts.make("MotionStack", {motions = [MotionChase.new(), gravity]})
		var mover := Parts.make("Mover2D", {motion = walk, target = rig.player})
		return body("CharacterBody2D", {}, [mover])
	return [
		_subject("boat", "boat", boat, {act = steer}),
		_subject("boat along a shore", "boat solid", boat, {act = steer}),
		_subject("walker", "aimed solid mover grounded", walker),
	]


static func _guns() -> Array:
	var subjects := []
	var lob := Parts.make("MotionAccelerate", {gravity = Vector2(0, 900)})
	var flock := MotionFlock.new()
	for row in [
		["spiral gun", "", {lifetime = 0.4}, {count = 3, spin = 2, muzzle_distance = 12}],
		["leading gun", "aimed", {}, {count = 1, lead = true, speed = 900}],
		["bouncing shots", "solid", {on_hit = 2, motion = lob}, {count = 3, speed = 500}],
		["piercing shots", "solid", {on_hit = 1}, {count = 2, spread = 0.3, speed = 700}],
		["flocking shots", "", {motion = flock, collision_mask = 0}, {count = 2, spread = 0.4}],
	]:
		var build := func(rig):
			var gun := Parts.make("SwarmEmitter2D", row[3].merged({interval = 0.13}))
			gun.target = rig.player if row[1] == "aimed" else null
			return body("Swarm2D", row[2], [gun])
		subjects.append(_subject(row[0], row[1] + " swarm gun", build))
	return subjects

extends "res://tests/recipes/level.gd"
## The steps and the table of docs/getting-started.md. clicks.gd drags the handles.

const START := Vector2(150, 300)

var _squadron: Formation2D
var _mover: Mover2D


# @source
func test_the_squadron_flies_a_wave_in_a_v():
	_build()
	var path := await follow(_squadron, 3)
	check_near(bounds_of(path).size, Vector2(450, 200), 1)
	var places := _squadron.get_members().map(func(member): return member.position)
	check_eq(places.size(), 5)
	check_eq(places[0], Vector2.ZERO, "the leader")
	for pair in [1, 3]:
		check_near(places[pair], places[pair + 1] * Vector2(1, -1))
		check(places[pair].x < places[pair - 1].x and places[pair].y != 0, "a pair behind")


# @source
func test_make_it_yours():
	var checks := {
		"Use your own ships": _own_ships,
		"Follow the leader": _snake,
		"Spin": _spin,
		"Loop the loop": _loop,
		"Fly in, circle the player and flee": _raid,
		"Run motions together, or in turn": _combine,
		"Shoot the fighters down": _shoot_down,
		"Have them shoot": _shoot,
	}
	await check_table("getting-started", "To", checks)


func _build(values := {}) -> void:
	var fighter := _file_named_in(page("getting-started"), "examples/\\w+\\.tscn")
	values = values.merged({position = START, shape = Formation2D.SHAPE_V, member_scene = fighter})
	_squadron = add(self, "Formation2D", values)
	_mover = add(_squadron, "Mover2D", {velocity = Vector2(150, 0), motion = MotionWave.new()})


func _file_named_in(text: String, pattern: String) -> Resource:
	return load(ADDON + RegEx.create_from_string(pattern).search(text).get_string())


func _own_ships(_cells: Array) -> void:
	for type in ["Sprite2D", "Area2D", "CharacterBody2D", "AnimatableBody2D", "RigidBody2D"]:
		var scene := PackedScene.new()
		var ship := add(self, type)
		ship.find_children("*", "", false, false).map(func(shape): shape.owner = ship)
		scene.pack(ship)
		ship.free()
		for is_spawned in [true, false]:
			_build({member_scene = scene if is_spawned else null})
			for index in 0 if is_spawned else 5:
				_squadron.add_child(scene.instantiate())
			await seconds(2)
			var members := _squadron.get_members()
			check_eq(members.size(), 5, type)
			check_near(members[0].global_position, _squadron.position, 8, type)
			_squadron.free()


func _snake(_cells: Array) -> void:
	_build({shape = Formation2D.SHAPE_SNAKE})
	var path := await follow(_squadron, 3)
	for member in _squadron.get_members().slice(1):
		check(member.position.x < -20, "behind the leader")
		check(
			path.any(func(point): return point.distance_to(member.global_position) < 4),
			"on its way"
		)


func _spin(_cells: Array) -> void:
	_build({shape = Formation2D.SHAPE_RING, spin = deg_to_rad(90)})
	await frames()
	var member := _squadron.get_members()[0]
	var before := member.position
	await seconds(1)
	check_near(member.position, before.rotated(PI / 2), 0.1, "a quarter turn in a second")
	check_eq(member.rotation, 0.0)


func _loop(cells: Array) -> void:
	_build()
	_mover.motion = _file_named_in(cells[0], "presets/\\w+\\.tres")
	var path := await follow(_squadron, 4)
	check(range(2, path.size()).any(func(i): return path[i].x < path[i - 1].x), "it doubles back")
	check(path[-1].x > START.x + 500, "and flies on")


func _raid(cells: Array) -> void:
	_build()
	_mover.motion = load(ADDON + "presets/" + cells[0].get_slice("`", 1).get_file())
	_mover.target = player
	var path := await follow(_squadron, 8)
	var near := path.filter(func(point): return absf(point.distance_to(player.position) - 160) < 5)
	check_near(bounds_of(near).get_center(), player.position, 20, "it circles the player")
	check(path[-1].distance_to(player.position) > 500, "it flees")
	check_eq(_squadron.get_members().size(), 5)


func _combine(_cells: Array) -> void:
	var wave := Parts.make("MotionWave", {duration = 2, frequency = TAU})
	var fall := Parts.make("MotionAccelerate", {gravity = Vector2(0, 100)})
	for case in [["MotionStack", 450.0], ["MotionSequence", 50.0]]:
		_build()
		_mover.motion = Parts.make(case[0], {motions = [wave, fall]})
		var path := await follow(_squadron, 3)
		check(bounds_of(path).position.y < START.y - 50, case[0] + " waves")
		check_near(_mover.velocity.y, sqrt(200 * case[1]), 1, case[0] + " falls")


func _shoot_down(cells: Array) -> void:
	_build()
	var wiped_out := record(_squadron.wiped_out)
	await frames()
	for shot in 15:
		var victim := _squadron.get_members()[0]
		var bullet := add(self, "Area2D", {position = victim.global_position})
		bullet.add_to_group(cells[0].get_slice("`", 1))
		await frames(5)
		check(not is_instance_valid(bullet), "the bullet is spent")
	check_eq(wiped_out.size(), 1)


func _shoot(_cells: Array) -> void:
	_build()
	var swarm: Swarm2D = add(self, "Swarm2D", {lifetime = 5})
	add(_squadron, "SwarmEmitter2D", {swarm = swarm, target = player})
	var hits := record(swarm.hit)
	var wiped_out := record(_squadron.wiped_out)
	await seconds(4)
	var members := _squadron.get_members()
	check_eq(members.map(func(member): return member.get("hp")), [3, 3, 3, 3, 3], "unhurt")
	check(hits.any(func(hit): return hit[1] == player), "the player is hit")
	for member in members:
		member.die()
	await frames(3)
	check_eq(wiped_out.size(), 1)

extends "res://tests/scenario.gd"
## A frame that lasts a whole second loses nothing.

const Parts = preload("res://tests/parts.gd")

var hits := []


# One frame, and one physics tick, of a second.
func _hitch():
	Engine.time_scale = fps
	await frames(2)
	Engine.time_scale = 1


func _swarm(values := {}) -> Node:
	var swarm = Parts.make("Swarm2D", values)
	add_child(swarm)
	swarm.hit.connect(func(id, collider, _position, _normal): hits.append([id, collider]))
	return swarm


func _target(at: Vector2) -> Area2D:
	var target = Parts.make("Area2D", {"position": at})
	target.add_child(Parts.circle(8))
	add_child(target)
	return target


# @setting physics/common/physics_interpolation=false | true
func test_a_piercing_bullet_hits_each_thing_on_its_way_once():
	var swarm = _swarm({"on_hit": Swarm2D.HIT_PIERCE})
	var targets = range(1, 10).map(func(i): return _target(Vector2(100 * i, 0)))
	await frames(2)
	var id = swarm.spawn(Vector2.ZERO, Vector2(1000, 0))
	await _hitch()
	await seconds(1)
	check_eq(hits, targets.map(func(target): return [id, target]))


func test_a_bullet_hits_before_its_life_or_its_bounds_end():
	var swarm = _swarm({"lifetime": 0.5, "bounds": Rect2(-10, -10, 400, 20)})
	var target = _target(Vector2(300, 0))
	await frames(2)
	var id = swarm.spawn(Vector2.ZERO, Vector2(1000, 0))
	await _hitch()
	check_eq(hits, [[id, target]])


func test_a_waving_bullet_hits_what_is_at_its_crest():
	var wave = Parts.make("MotionWave", {"amplitude": 100.0, "frequency": TAU})
	var swarm = _swarm({"motion": wave})
	var target = _target(Vector2(100, -100))
	await frames(2)
	var id = swarm.spawn(Vector2.ZERO, Vector2(400, 0))
	await _hitch()
	check_eq(hits, [[id, target]])


func test_homing_bullets_all_hit():
	var target = _target(Vector2(300, 200))
	var swarm = _swarm({"motion": Parts.make("MotionHoming"), "target": target})
	for index in 20:
		swarm.spawn(Vector2.ZERO, Vector2.from_angle(index) * 400)
	for hitch in 5:
		await _hitch()
	check_eq(hits.size(), 20)


func test_an_enemy_that_flies_through_a_bullet_is_hit():
	var swarm = _swarm()
	var enemy = Parts.make("EnemyWave", {"position": Vector2(100, 0), "wave_amplitude": 0.0})
	enemy.add_child(Parts.circle(8))
	add_child(enemy)
	swarm.spawn(Vector2.ZERO, Vector2.ZERO)
	await frames(2)
	await _hitch()
	await frames(2)
	check_eq(hits.size(), 1)
	check_eq(enemy.hp, 2)


func test_bouncing_bullets_stay_between_their_walls():
	var swarm = _swarm({"on_hit": Swarm2D.HIT_BOUNCE})
	for x in [-101, 100]:
		Parts.wall(self, Rect2(x, -1000, 1, 2000))
	await frames(2)
	var id = swarm.spawn(Vector2.ZERO, Vector2(960, 0))
	Engine.time_scale = fps
	await frames(2)
	Engine.time_scale = 0
	await frames(2)
	check(absf(swarm.get_member_position(id).x) <= 96, "it got out")
	check_eq(hits.size(), 10, "two seconds at 192 px a crossing")


func test_an_emitter_fires_the_shots_that_were_due():
	var swarm = _swarm()
	add_child(Parts.make("SwarmEmitter2D", {"swarm": swarm, "count": 1, "interval": 0.1}))
	await frames(2)
	var before = swarm.get_count()
	await _hitch()
	await frames(1)
	check_eq(swarm.get_count() - before, 20)


func test_a_chaser_arrives_once_and_stays():
	var chaser = Parts.marker(self)
	var chase = Parts.make("MotionChase", {"speed": 300.0})
	var mover = Parts.make("Mover2D", {"motion": chase, "target_position": Vector2(100, 50)})
	mover.arrived.connect(func(): hits.append(chaser.position))
	chaser.add_child(mover)
	await _hitch()
	await seconds(1)
	check_eq(hits.size(), 1)
	check_near(chaser.position, Vector2(100, 50))


func test_a_boat_meets_a_thin_shore():
	Parts.wall(self, Rect2(100, -1000, 1, 2000))
	var boat = Parts.make("SteeredBoat", {"steer_input": Vector2.RIGHT})
	boat.add_child(Parts.circle(8))
	boat.collided.connect(hits.append)
	add_child(boat)
	await frames(2)
	await _hitch()
	check(not hits.is_empty(), "no collision was reported")
	check_near(boat.position.x, 92.0, 0.5)

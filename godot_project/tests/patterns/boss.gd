extends "res://tests/scenario.gd"
## The shooter's second boss, in its level.

const WAVE := "res://game/shooter/waves/the_clockmaker.tscn"

var _level: Level
var _boss: EnemyWave


func test_each_spell_card_fires_its_own_bullets_and_the_last_stops_time():
	await _start()
	var busiest := []
	for card in 3:
		var score := _level.score
		await _weaken_to(card)
		check(card == 0 or _level.score > score, "cancelled bullets are worth points")
		var counts := {}
		var slowest := 1.0
		for tenth in 70:
			await seconds(0.1)
			_level.get_node("Player").lives = 5
			for swarm: Swarm2D in _boss.owner.find_children("*", "Swarm2D"):
				slowest = minf(slowest, swarm.time_scale)
				if swarm.get_count() > 0:
					counts[String(swarm.name)] = true
		busiest.append(counts.keys())
		busiest[-1].sort()
		check_eq(slowest, 0.0 if card == 2 else 1.0)
	check_eq(busiest, [["Needles", "Pearls"], ["Gears", "Needles", "Pearls"], ["Hands", "Pearls"]])
	var pearls: Swarm2D = _boss.get_node("../Pearls")
	_boss.take_damage(_boss.hp)
	await seconds(0.5)
	check_eq(pearls.get_count(), 0)


func test_the_autopilot_beats_it():
	await _start(true)
	var start := Engine.get_physics_frames()
	while _level.is_playing():
		await seconds(1)
	check_eq(_level.state, Level.State.WON)
	var lives: int = _level.get_node("Player").lives
	note("%d s, %d lives left" % [(Engine.get_physics_frames() - start) / 60.0, lives])


# @drawn
func test_each_spell_card_shows_its_name():
	RenderingServer.render_loop_enabled = false
	await _start()
	for card in 3:
		await _weaken_to(card)
		await seconds(4.2)
		_level.get_node("Player").lives = 5
		RenderingServer.render_loop_enabled = true
		await screenshot("clockmaker_%d" % card)
		RenderingServer.render_loop_enabled = false
		var title: String = ["Starry Night", "Fireworks", "Time Stands Still"][card]
		check_eq(_boss.get_node("Overlay/Title").text, title)


func _start(autoplay := false) -> void:
	_level = Screens.make(Screens.level_path("shooter"), autoplay)
	_level.waves.assign([load(WAVE)])
	add_child(_level)
	await seconds(1.1)
	_boss = _level.find_child("Clockmaker", true, false)
	await _boss.get_node("Mover2D").arrived


func _weaken_to(card: int) -> void:
	if card > 0:
		_boss.take_damage(_boss.hp - (300 - 110 * card))
	await frames(2)

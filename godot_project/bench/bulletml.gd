extends "res://bench/bench.gd"
## 50,000 bullets that run BulletML actions among 100 still targets, beside libbulletml.
##
## Ours is the whole frame. libbulletml only runs the actions and moves the bullets, in a process of
## its own: BENCH_LIBBULLETML is the path of tests/core/bulletml/reference.cpp's program.

const Scenery = preload("res://bench/harness/scenery.gd")

const COUNT := 50_000
const WARM_UP := 60
const FRAMES := 120
const TARGET := Vector2(137, 310)
const WANTED_RATIO := 3.0
const DOCUMENT := """<bulletml><action label="top"><repeat><times>50</times><action>
<repeat><times>1000</times><action><fire>
<direction type="absolute">$rand*360</direction><speed>1+$rand*4</speed>
<bullet><action>%s</action></bullet>
</fire></action></repeat><wait>1</wait>
</action></repeat></action></bulletml>"""
const WAITING := "<wait>600+$rand*60</wait><vanish/>"
const TURNING := """<changeSpeed><speed>2</speed><term>600</term></changeSpeed>
<changeDirection><direction type="sequence">$rand-0.5</direction><term>600</term>
</changeDirection>"""
const AIMING := """<repeat><times>999</times><action><wait>%s</wait>
<changeDirection><direction>$rand*180-90</direction><term>30</term></changeDirection>
</action></repeat>"""

var _is_headless := DisplayServer.get_name() == "headless"


func _process(_delta: float) -> void:
	if _is_headless:
		RenderingServer.frame_pre_draw.emit()


func bench_bulletml() -> void:
	await _compare("that wait", WAITING)
	await _compare("that turn and change speed", TURNING)
	await _compare("that aim anew twice a second", AIMING % "20+$rand*20")
	await _compare("that aim anew in every frame", AIMING % "1")


func _compare(kind: String, actions: String) -> void:
	var text := DOCUMENT % actions
	var ours := await time_frames(_build.bind(text), FRAMES, WARM_UP)
	var line := row("50,000 BulletML bullets %s, 100 targets" % kind, ours)
	if ours.result != COUNT:
		push_error("There are %s bullets." % ours.result)
	if OS.has_environment("BENCH_LIBBULLETML"):
		var theirs := _time_libbulletml(text)
		var ratio := theirs / ours.seconds
		var verdict := "met" if ratio >= WANTED_RATIO else "**missed**"
		var figures := [theirs * 1000.0, ratio, WANTED_RATIO, verdict]
		line.note("libbulletml: %.2f ms (%.1f×); %d×: %s" % figures)


func _build(stage: Node2D, text: String) -> Callable:
	for target in Scenery.add_targets(stage, FIELD, Vector2i(10, 10), false):
		target.collision_mask = 0
	var swarm := Swarm2D.new()
	swarm.on_hit = Swarm2D.HIT_PIERCE
	swarm.damage = 0
	stage.add_child(swarm)
	var emitter := SwarmEmitter2D.new()
	emitter.position = FIELD / 2.0
	emitter.target = Marker2D.new()
	emitter.target.position = TARGET
	emitter.add_child(emitter.target)
	emitter.pattern = BulletML.new()
	emitter.pattern.parse(text)
	emitter.volleys = 1
	swarm.add_child(emitter)
	return swarm.get_count


## Seconds a frame, in the best of several rounds.
func _time_libbulletml(text: String) -> float:
	var file := FileAccess.create_temp(FileAccess.WRITE, "bench", "xml")
	file.store_string('<?xml version="1.0"?>\n' + text)
	file.flush()
	var arguments := ["time", file.get_path_absolute(), WARM_UP, FRAMES, TARGET.x, TARGET.y]
	var best := INF
	for attempt in 3:
		var output := []
		OS.execute(OS.get_environment("BENCH_LIBBULLETML"), arguments, output)
		var figures := str(output[0]).split_floats(" ")
		if figures.size() != 2 or figures[1] != COUNT:
			push_error("libbulletml's driver printed: %s" % output)
		best = minf(best, figures[0] / FRAMES)
	return best

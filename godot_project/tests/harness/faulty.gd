extends "res://tests/scenario.gd"
## Scenarios that must fail. tests/engine/harness.rs sees that they do.


func a_failed_check():
	check_eq(1, 2)


func a_nan():
	check_near(NAN, 0.0, INF)


func no_check():
	await frames(1)


func a_warning():
	check(true)
	push_warning("look out")


func a_missing_error():
	expect_error("oops")


func a_repeated_error():
	expect_error("oops")
	push_error("oops")
	push_error("oops")


func a_script_error():
	check(true)
	await frames(1)
	var nothing = null
	nothing.explode()


func a_leak():
	check(Node.new() != null)


func an_early_quit():
	check(true)
	get_tree().quit()
	await frames(10)


func a_hang():
	check(true)
	OS.delay_msec(60_000)

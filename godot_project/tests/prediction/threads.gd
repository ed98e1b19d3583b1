extends "res://tests/prediction/rig.gd"
## Predictors in thread groups, and calls from other threads, in 2D and in 3D.


# @setting physics/3d/physics_engine="GodotPhysics3D" | "Jolt Physics"
# @timeout 100
# @threads
func test_a_predictor_in_a_thread_group_is_aimed_drawn_and_launched():
	for dimension in 2:
		is_3d = dimension == 1
		clear()
		var wall = add(shaped("StaticBody", box_shape(50, 2000), at(9000, 0)))
		var ball = add(new_ball(at(0, 0), {freeze = true}))
		var group = add(make("Node", {process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD}))
		var predictor = add(new_predictor({body = ball, launch_velocity = at(0, 0)}), group)
		var orders := []
		var obey := func(_delta):
			if not orders.is_empty():
				check(not Thread.is_main_thread(), "on another thread")
				orders.pop_back().call()
		on_each_tick(group, obey, true)
		var draws := [0]
		if not is_3d:
			predictor.draw.connect(func(): draws[0] += 1, CONNECT_DEFERRED)
		var drawn := func():
			return predictor.get_child(0, true).multimesh.instance_count if is_3d else draws[0]
		await frames(3)
		draws[0] = 0
		orders.append(func(): predictor.launch_velocity = at(600, -600))
		await frames(3)
		var before: int = drawn.call()
		check(before > 0, "it draws the new aim")
		wall.position = at(300, 0)
		await frames(3)
		check(drawn.call() != before, "it draws the wall's effect")

		var path = predictor.predict(at(600, -600))
		orders.append(predictor.launch)
		await predictor.launched
		await get_tree().physics_frame
		await ticks(20)
		check_near(ball.global_position, path.positions[20], length(0.2))


# @timeout 100
# @threads
func test_a_pool_task_that_predicts_or_solves_gets_one_error():
	for dimension in 2:
		is_3d = dimension == 1
		clear()
		var predictor = add_predictor(add(new_ball(at(0, 0))))
		await ticks(2)
		var calls := {
			predict = func(): return predictor.predict(at(300, 0)).positions,
			solve = func(): return predictor.solve(at(300, 0), length(900)),
			solve_moving = func(): return predictor.solve_moving(at(300, 0), at(9, 0), length(900)),
		}
		for method in calls:
			var results := []
			var task := WorkerThreadPool.add_task(func(): results.append(calls[method].call()))
			WorkerThreadPool.wait_for_task_completion(task)
			check(results[0].is_empty() and not calls[method].call().is_empty(), method)
			expect_error("%s.%s was called from another thread" % [predictor.get_class(), method])


# @threads
func test_paths_are_read_and_dropped_on_other_threads():
	clear()
	add_floor(100)
	var predictor = add_predictor(add(new_ball(at(0, 0), {freeze = true})))
	await ticks(2)
	var expected = predictor.predict(at(300, 0))
	for turn in 200:
		# They all share one path with the predictor, and two tasks share each of them.
		var paths := range(4).map(func(_index): return predictor.predict(at(300, 0)))
		var agreed := [false, false, false, false, false, false, false, false]
		var read := func(index: int):
			var path = paths[index % 4]
			agreed[index] = path.points == expected.points and path.contacts == expected.contacts
		WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(read, 8))
		check(false not in agreed)
		WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(paths.clear))

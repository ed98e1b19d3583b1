extends "res://tests/scenario.gd"
## A server and a client in one process, joined by a peer that hands packets straight across.

const Parts = preload("res://tests/parts.gd")
const FIGHTER := "res://addons/arcade_motion/examples/fighter.tscn"


class Wire:
	extends MultiplayerPeerExtension
	var id := 1
	var other: WeakRef
	var packets := []

	func _put_packet_script(packet: PackedByteArray) -> Error:
		other.get_ref().packets.append(packet)
		return OK

	func _get_packet_script() -> PackedByteArray:
		return packets.pop_front()

	func _get_available_packet_count() -> int:
		return packets.size()

	func _get_packet_peer() -> int:
		return other.get_ref().id

	func _get_packet_channel() -> int:
		return 0

	func _get_packet_mode() -> MultiplayerPeer.TransferMode:
		return TRANSFER_MODE_RELIABLE

	func _get_unique_id() -> int:
		return id

	func _get_connection_status() -> MultiplayerPeer.ConnectionStatus:
		return CONNECTION_CONNECTED

	func _set_target_peer(_peer: int) -> void:
		pass

	func _set_transfer_channel(_channel: int) -> void:
		pass

	func _set_transfer_mode(_mode: MultiplayerPeer.TransferMode) -> void:
		pass

	func _poll() -> void:
		pass


func _game(wire: Wire) -> Formation2D:
	var branch := Parts.marker(self)
	var api := SceneMultiplayer.new()
	get_tree().set_multiplayer(api, branch.get_path())
	api.multiplayer_peer = wire
	var formation: Formation2D = Parts.make("Formation2D", {name = "Squad"})
	branch.add_child(formation)
	var spawner: Node = Parts.make(
		"MultiplayerSpawner", {name = "Spawner", spawn_path = "../Squad"}
	)
	spawner.add_spawnable_scene(FIGHTER)
	branch.add_child(spawner)
	return formation


func test_a_client_gets_each_member_once_from_a_spawner():
	var wires := [Wire.new(), Wire.new()]
	wires[1].id = 2
	var formations := wires.map(_game)
	for index in 2:
		wires[index].other = weakref(wires[1 - index])
	for index in 2:
		wires[index].peer_connected.emit(wires[1 - index].id)
		formations[index].member_scene = load(FIGHTER)
	await frames(10)
	var names := formations.map(
		func(one): return one.get_members().map(func(node): return node.name)
	)
	check_eq(names[0].size(), 5)
	check_eq(names[1], names[0])
	formations[0].get_members()[0].free()
	await frames(5)
	check_eq(formations[1].get_members().size(), 4)

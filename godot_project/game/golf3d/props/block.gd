@tool
extends StaticBody3D
## A box of turf or rail. It makes its own mesh and collision shape from `size`.

enum Kind { TURF, SLOPE, RAIL, KICKER }

const SHADER: Shader = preload("res://game/golf3d/props/block.gdshader")
const TOPS: Array[Color] = [Palette.GRASS, Color("a3e36b"), Palette.CREAM, Palette.SUN]
const SIDES: Array[Color] = [Palette.WOOD, Palette.WOOD, Palette.CORAL, Palette.CORAL]

@export var size: Vector3 = Vector3.ONE:
	set(value):
		size = value
		_refresh()
@export var kind: Kind = Kind.TURF:
	set(value):
		kind = value
		_refresh()

var _mesh: BoxMesh = BoxMesh.new()
var _shape: BoxShape3D = BoxShape3D.new()
var _paint: ShaderMaterial = ShaderMaterial.new()


func _init() -> void:
	_paint.shader = SHADER
	_mesh.material = _paint
	var picture: MeshInstance3D = MeshInstance3D.new()
	picture.mesh = _mesh
	add_child(picture)
	var collision: CollisionShape3D = CollisionShape3D.new()
	collision.shape = _shape
	add_child(collision)
	_refresh()


func _refresh() -> void:
	_mesh.size = size
	_shape.size = size
	_paint.set_shader_parameter("half_size", size / 2.0)
	_paint.set_shader_parameter("top_color", TOPS[kind])
	_paint.set_shader_parameter("side_color", SIDES[kind])
	_paint.set_shader_parameter("ink_color", Palette.INK)
	_paint.set_shader_parameter("mowing", 0.0 if kind == Kind.RAIL else 0.09)

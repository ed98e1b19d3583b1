shader_type canvas_item;

#include "stretch.gdshaderinc"
#include "res://tests/swarm/shaders/gain.gdshaderinc"

void fragment() {
	COLOR.rgb /= gain();
}

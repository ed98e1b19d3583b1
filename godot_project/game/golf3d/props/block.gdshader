// A box with inked edges, whose top may be mown in squares.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 top_color : source_color;
uniform vec3 side_color : source_color;
uniform vec3 ink_color : source_color;
uniform vec3 half_size;
uniform float mowing = 0.0;

const float INK_WIDTH = 0.028;

varying vec3 local;
varying vec3 world;
varying float upness;

void vertex() {
	local = VERTEX;
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	upness = NORMAL.y;
}

void fragment() {
	vec3 room = half_size - abs(local);
	float to_edge = max(min(room.x, room.y), min(max(room.x, room.y), room.z));
	float blur = fwidth(to_edge);
	float square = mod(floor(world.x) + floor(world.z), 2.0);
	vec3 top = top_color * (1.0 - mowing * square);
	vec3 color = upness > 0.5 ? top : side_color * (half_size.y - local.y > 0.7 ? 0.85 : 1.0);
	ALBEDO = mix(ink_color, color, smoothstep(INK_WIDTH - blur, INK_WIDTH + blur, to_edge));
}

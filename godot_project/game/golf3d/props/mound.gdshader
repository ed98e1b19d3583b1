// The cap of a buried sphere, mown in rings.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 grass_color : source_color = vec3(0.639, 0.89, 0.42);

varying vec3 local;

void vertex() {
	local = VERTEX;
}

void fragment() {
	if (local.y < 3.6) {
		discard;
	}
	ALBEDO = grass_color * (1.0 - 0.09 * mod(floor(length(local.xz) * 2.5), 2.0));
}

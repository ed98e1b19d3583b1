// Flat water with rows of drifting crests.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 water_color : source_color = vec3(0.165, 0.647, 0.863);
uniform vec3 crest_color : source_color = vec3(0.498, 0.831, 0.969);

varying vec2 world;

void vertex() {
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	float row = floor(world.y / 1.7);
	float along = world.x + row * 1.9 + sin(TIME * 0.6 + row) * 0.3;
	float across = mod(world.y, 1.7) - 0.85 + sin(along * 7.0) * 0.07;
	float beyond = max(abs(mod(along, 4.5) - 2.25) - 0.65, 0.0);
	float crest = 1.0 - smoothstep(0.04, 0.07, length(vec2(beyond, across)));
	ALBEDO = mix(water_color, crest_color, crest);
}

// The ink round a cylinder or cone. Their normals part at the rim, so it grows from the axis.
shader_type spatial;
render_mode unshaded, cull_front, shadows_disabled;

uniform vec3 ink_color : source_color = vec3(0.114, 0.129, 0.278);

void vertex() {
	vec2 outward = VERTEX.xz / max(length(VERTEX.xz), 0.001);
	VERTEX += vec3(outward.x, sign(VERTEX.y), outward.y) * 0.035;
}

void fragment() {
	ALBEDO = ink_color;
}

#include "../shaders/gain.gdshaderinc"

void vertex() {
	VERTEX.x *= gain();
}

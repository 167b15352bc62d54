// Draws a cell of the tile cache, whose texels are already coloured and tinted.
#include "tiles/quad.glsl"

void main() {
    emit_corner();
}

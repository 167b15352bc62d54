// The output of culling: a quad for each visible sprite, and a sort key for each sprite or outline
// to draw.
//
// Quads are stored by slot in a texture, because vertex shaders are not guaranteed storage blocks.
// The first three texels of a quad are its top left corner, its right edge vector and its down edge
// vector, each with one word of the Cell. The fourth holds the tint, colour and state.
//
// A key holds the layer, the root's depth, the root's sequence number, and a word with these fields
// from the high bit down: 0 for an outline, the order, the number of links to the root, and the
// slot.
#include "sprites/layout.h"

const uint KEY_IS_BODY = 1u << 31;

ivec2 get_quad_texel(uint slot, int index) {
    return ivec2(int(slot % THL_QUADS_PER_ROW) * THL_TEXELS_PER_QUAD + index,
                 slot / THL_QUADS_PER_ROW);
}

// Converts between the ground's grid and positions in metres from the lift's origin.
#include "ground.glsl"

vec2 fixed_to_metres(ivec2 fixed_position) {
    return vec2(fixed_position - thl_scene.origin) * thl_scene.metres_per_unit;
}

ThlTilePosition metres_to_tile_position(vec2 position) {
    return thl_offset_tile_position(thl_to_tile_position(thl_scene.origin),
                                    position * thl_scene.tiles_per_metre);
}

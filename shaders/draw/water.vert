// Displaces a vertex of a water patch from its rest position. Short waves fade out with the same
// target spacing that sizes the cells, so morphing causes no visible change.
#include "draw/patch.glsl"
#include "draw/waves.glsl"

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 rest_position_and_height;

void main() {
    PatchVertex vertex = get_patch_vertex();
    vec2 rest_position = get_cell_position(vertex.cell);
    rest_position += vertex.morph * (get_cell_position(vertex.morph_target) - rest_position);
    float footprint = get_target_spacing(rest_position);
    ThlWater water = get_visible_water(footprint);
    vec4 heights = vec4(0);
    world_position.xz = rest_position;
    for (int cascade = 0; cascade < THL_MAX_CASCADES; cascade++) {
        if (water.weights[cascade] > 0.0) {
            vec3 displacement =
                water.weights[cascade] *
                thl_sample_cascade(thl_displacement, water, cascade, rest_position, footprint).xyz;
            world_position.xz += displacement.xz;
            heights[cascade] = displacement.y;
        }
    }
    float level = thl_water_level(water.blend);
    ThlTilePosition tile_position = metres_to_tile_position(world_position.xz);
    float wave_height = dot(
        heights,
        thl_get_shallow_attenuation(
            level - thl_sample_terrain_height(thl_find_chunk(tile_position.tile), tile_position)));
    world_position.y = level + wave_height;
    rest_position_and_height = vec3(rest_position, dot(heights, vec4(1)));
    gl_Position = transform * vec4(world_position, 1);
}

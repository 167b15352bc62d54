// Shared by water.vert and water.frag.
#include "draw/coordinates.glsl"
#include "water.glsl"

// Returns the sea at the frame time, without the cascades whose waves would alias at `spacing`
// metres between samples. Mipmaps filter out short waves, so with mipmaps a cascade is kept until
// it would be flat.
ThlWater get_visible_water(float spacing) {
    bool has_mips = textureQueryLevels(thl_displacement) > 1;
    vec4 relative_spacing = spacing * thl_scene.patches_per_metre * (has_mips ? 0.2 : 1.0);
    return thl_water_at(thl_scene.origin, 1.0 - smoothstep(0.016, 0.06, relative_spacing),
                        thl_scene.frame_blend);
}

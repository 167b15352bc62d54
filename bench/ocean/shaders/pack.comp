// Computes foam, and writes the finished fields to textures in the library's formats. A workgroup
// handles a block of texels in one cascade, one per invocation.
#include "ocean/shaders/grids.glsl"

layout(local_size_x = BASELINE_GROUP_WIDTH, local_size_y = BASELINE_GROUP_HEIGHT) in;

layout(rgba16f, binding = BASELINE_DISPLACEMENT_IMAGE) restrict uniform image2DArray displacement;
layout(rgba16f,
       binding = BASELINE_DERIVATIVES_IMAGE) restrict writeonly uniform image2DArray derivatives;

// The first layer to write, and the first layer of the previous keyframe.
layout(location = BASELINE_PASS_LOCATION) uniform ivec2 layers;
// Foam's threshold, gain, quantization steps, and fade since the previous keyframe.
layout(location = BASELINE_SETTINGS_LOCATION) uniform vec4 foam_settings;

void main() {
    ivec3 id = ivec3(gl_GlobalInvocationID);
    uint index = id.y * SIZE + id.x;
    vec2 shift_x_height = source[get_grid_offset(0u, id.z) + index];
    vec2 shift_z_shear = source[get_grid_offset(1u, id.z) + index];
    vec2 slope = source[get_grid_offset(2u, id.z) + index];
    vec2 stretch = source[get_grid_offset(3u, id.z) + index];

    float jacobian = (1.0 + stretch.x) * (1.0 + stretch.y) - shift_z_shear.y * shift_z_shear.y;
    float new_foam = clamp((foam_settings.x - jacobian) * foam_settings.y, 0.0, 1.0);
    float foam = max(floor(new_foam * foam_settings.z + 0.5) / foam_settings.z,
                     imageLoad(displacement, id + ivec3(0, 0, layers.y)).w - foam_settings.w);
    ivec3 texel = id + ivec3(0, 0, layers.x);
    imageStore(displacement, texel, vec4(shift_x_height, shift_z_shear.x, foam));
    imageStore(derivatives, texel, vec4(slope, stretch));
}

// Transforms a mesh vertex for one visible instance.
#include "draw/view.glsl"

layout(location = THL_TRANSFORM_LOCATION) uniform mat4 transform;

layout(location = 0) in vec3 model_position;
layout(location = 1) in vec3 model_normal;
layout(location = 2) in vec2 model_uv;
layout(location = 3) in vec4 colour_and_tint_mask;
layout(location = 4) in vec3 position;
layout(location = 5) in uint appearance;
layout(location = 6) in vec4 rotation;
layout(location = 7) in vec3 scale;

#ifndef DEPTH_ONLY
layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;
layout(location = 3) out vec3 vertex_colour;
#endif

vec3 rotate_vector(vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

void main() {
    vec3 vertex_position = position + rotate_vector(model_position * scale);
    gl_Position = transform * vec4(vertex_position, 1);
#ifndef DEPTH_ONLY
    world_position = vertex_position;
    normal = rotate_vector(model_normal / scale);
    uv = model_uv;
    float strength = float(bitfieldExtract(appearance, 24, 7)) / 127.0;
    vertex_colour = from_srgb(mix(colour_and_tint_mask.rgb, unpackUnorm4x8(appearance).rgb,
                                  strength * colour_and_tint_mask.a));
#endif
}

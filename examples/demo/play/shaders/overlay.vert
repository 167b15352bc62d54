// Transforms the overlay's line and text vertices.
layout(location = 0) uniform mat4 transform;

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 colour;

layout(location = 0) out vec2 glyph_texel;
layout(location = 1) out vec4 vertex_colour;

out gl_PerVertex {
    vec4 gl_Position;
};

void main() {
    glyph_texel = texel;
    vertex_colour = colour;
    gl_Position = transform * vec4(position, 1);
}

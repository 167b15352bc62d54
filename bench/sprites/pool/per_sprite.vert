// Draws one sprite from uniforms: its centre in pixels from the screen's, its angle and its cell.
layout(location = 0) uniform vec4 sprite;
layout(location = 1) uniform vec4 sizes; // Half the screen size, the sprite's side, the cell count.

layout(location = 0) out vec2 uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    mat2 rotation = mat2(cos(sprite.z), -sin(sprite.z), sin(sprite.z), cos(sprite.z));
    gl_Position =
        vec4((sprite.xy + rotation * (corner - 0.5) * sizes.z) / vec2(sizes.x, -sizes.y), 0, 1);
    uv = vec2((sprite.w + corner.x) / sizes.w, corner.y);
}

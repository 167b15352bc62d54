// A full-screen triangle on the far plane.
#include "draw/view.glsl"

layout(location = 0) out vec2 screen;

void main() {
    screen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(screen, view.far_z, 1);
}

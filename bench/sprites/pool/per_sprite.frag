layout(binding = 0) uniform sampler2D sheet;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 fragment;

void main() {
    fragment = texture(sheet, uv);
}

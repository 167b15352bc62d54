// Shades overlay lines, panels and glyphs, with premultiplied alpha.
layout(binding = 0) uniform sampler2D glyphs;

layout(location = 0) in vec2 glyph_texel; // Negative for a solid colour.
layout(location = 1) in vec4 vertex_colour;
layout(location = 0) out vec4 colour;

void main() {
    float coverage = glyph_texel.x < 0.0 ? 1.0 : texelFetch(glyphs, ivec2(glyph_texel), 0).x;
    colour = vec4(vertex_colour.rgb, 1) * vertex_colour.a * coverage;
}

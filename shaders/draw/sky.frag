// Draws the sky, the sun and the clouds where nothing else was drawn.
#include "draw/light.glsl"

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 colour;

void main() {
    vec3 view_direction = normalize(view.rays * vec3(screen, 1));
    vec3 sun =
        view.sunlight * 12.0 * smoothstep(0.99988, 0.99994, dot(view_direction, view.to_sun));
    vec4 cloud = sample_clouds(view_direction, 0.0);
    // Dithers by half an 8-bit step, to avoid banding in the gradient.
    float dither = (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0;
    colour = vec4(encode_output(mix(get_sky_colour(view_direction) + sun, cloud.rgb, cloud.a)) +
                      dither * (1.0 - view.linear_output),
                  1);
}

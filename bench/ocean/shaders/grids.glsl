// Shared by the baselines' shaders. A buffer of grids holds, for each of the four transforms and
// each cascade in that order, SIZE rows of SIZE complex numbers.
//
// Each transform carries two real fields, as its real and its imaginary part:
//
//     x shift, height;   z shift, shear;   x slope, z slope;   x stretch, z stretch
#include "ocean/shaders/layout.h"

#ifndef SIZE
#define SIZE 256u
#define CASCADES 3u
#endif

layout(std430, binding = BASELINE_SOURCE_BINDING) restrict readonly buffer Source {
    vec2 source[];
};
layout(std430, binding = BASELINE_TARGET_BINDING) restrict writeonly buffer Target {
    vec2 target[];
};

const float PI = 3.141592653589793;

uint get_grid_offset(uint transform, uint cascade) {
    return (transform * CASCADES + cascade) * SIZE * SIZE;
}

vec2 complex_multiply(vec2 a, vec2 b) {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

vec2 complex_from_angle(float angle) {
    return vec2(cos(angle), sin(angle));
}

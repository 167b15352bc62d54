// One radix-2 butterfly of the inverse Stockham FFT, in the stage that combines transforms of
// `span` points. Butterfly j reads points j and j + SIZE / 2. Returns the index of the first
// result; the second is at that index plus `span`.
#include "ocean/shaders/grids.glsl"

uint apply_butterfly(uint j, uint span, inout vec2 first, inout vec2 second) {
    uint offset = j & (span - 1u);
    vec2 twiddled =
        complex_multiply(second, complex_from_angle(float(offset) * (PI / float(span))));
    second = first - twiddled;
    first += twiddled;
    return 2u * j - offset;
}

// Four inverse FFTs of SIZE points side by side, one in each vector lane, run by a whole workgroup
// of SIZE / 4 invocations. Before and after, invocation j holds points j + i * SIZE / 4.
//
// This is the Stockham algorithm, which needs no reordering, in radix 4. Real and imaginary parts
// are separate vectors, so multiplying by i only selects which part to add. Written as a swizzle
// and a negation, that product has been miscompiled by an NVIDIA driver.
#include "sincos.glsl"

const uint QUARTER = SIZE / 4;
const bool IS_ODD_POWER = (SIZE & 0xAAAA) != 0;

struct Complex4 {
    vec4 re, im;
};

// Exactly the guaranteed 32 KiB at the largest size, so it cannot be padded.
shared vec4 shared_re[SIZE];
shared vec4 shared_im[SIZE];

// Permutes `index` so that the strided writes of the early stages avoid bank conflicts.
uint swizzle_index(uint index) {
    return index ^ ((index >> 3) & 3u) ^ ((index >> 2) & 4u);
}

Complex4 add(Complex4 a, Complex4 b) {
    return Complex4(a.re + b.re, a.im + b.im);
}

Complex4 subtract(Complex4 a, Complex4 b) {
    return Complex4(a.re - b.re, a.im - b.im);
}

Complex4 multiply(Complex4 a, float re, float im) {
    return Complex4(a.re * re - a.im * im, a.re * im + a.im * re);
}

void apply_butterfly(inout Complex4 points[4]) {
    Complex4 even_sum = add(points[0], points[2]);
    Complex4 even_delta = subtract(points[0], points[2]);
    Complex4 odd_sum = add(points[1], points[3]);
    Complex4 odd_delta = subtract(points[1], points[3]);
    points[0] = add(even_sum, odd_sum);
    points[1] = Complex4(even_delta.re - odd_delta.im, even_delta.im + odd_delta.re);
    points[2] = subtract(even_sum, odd_sum);
    points[3] = Complex4(even_delta.re + odd_delta.im, even_delta.im - odd_delta.re);
}

// Multiplies point n by exp(i * n * angle).
void apply_twiddles(inout Complex4 points[4], float angle) {
    vec2 sincos = evaluate_sincos(angle);
    float sin1 = sincos.x, cos1 = sincos.y;
    float cos2 = cos1 * cos1 - sin1 * sin1;
    float sin2 = 2.0 * cos1 * sin1;
    points[1] = multiply(points[1], cos1, sin1);
    points[2] = multiply(points[2], cos2, sin2);
    points[3] = multiply(points[3], cos1 * cos2 - sin1 * sin2, cos1 * sin2 + sin1 * cos2);
}

// Writes this invocation's points to the indices `targets`, and reads its next four.
void exchange_points(inout Complex4 points[4], uvec4 targets) {
    for (int i = 0; i < 4; i++) {
        shared_re[swizzle_index(targets[i])] = points[i].re;
        shared_im[swizzle_index(targets[i])] = points[i].im;
    }
    barrier();
    for (uint i = 0u; i < 4u; i++) {
        uint source = swizzle_index(gl_LocalInvocationIndex + i * QUARTER);
        points[i] = Complex4(shared_re[source], shared_im[source]);
    }
}

// Combines transforms of `span` points into transforms of 4 * span.
void run_stage(inout Complex4 points[4], const uint span) {
    uint offset = gl_LocalInvocationIndex & (span - 1u);
    apply_twiddles(points, float(offset) * (1.5707963267948966 / float(span)));
    apply_butterfly(points);
    if (span < QUARTER) {
        barrier(); // Every invocation has read the previous exchange.
        exchange_points(points, 4u * (gl_LocalInvocationIndex - offset) + offset +
                                    span * uvec4(0, 1, 2, 3));
    }
}

void run_inverse_fft(inout Complex4 points[4]) {
    uint j = gl_LocalInvocationIndex;
    // The first stage has no twiddles. It is radix 2 if the size is not a power of 4.
    if (IS_ODD_POWER) {
        points = Complex4[4](add(points[0], points[2]), subtract(points[0], points[2]),
                             add(points[1], points[3]), subtract(points[1], points[3]));
        exchange_points(points, 2u * j + uvec4(0, 1, 2u * QUARTER, 2u * QUARTER + 1u));
    } else {
        apply_butterfly(points);
        exchange_points(points, 4u * j + uvec4(0, 1, 2, 3));
    }
    // Unrolled by hand, since not every compiler unrolls a loop that contains a barrier.
    const uint span = IS_ODD_POWER ? 2u : 4u;
    run_stage(points, span);
    run_stage(points, span * 4u);
    if (span * 16u <= QUARTER) {
        run_stage(points, span * 16u);
    }
    if (span * 64u <= QUARTER) {
        run_stage(points, span * 64u);
    }
}

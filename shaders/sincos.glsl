// Returns the sine and cosine of `angle`, from -pi/2 to pi/2, to about 1e-7 by Taylor series. GLSL
// guarantees no precision for sin and cos, and Direct3D-class hardware may be off by 2^-11.
vec2 evaluate_sincos(float angle) {
    float square = angle * angle;
    vec2 series = vec2(1.0 / 6227020800.0, 1.0 / 479001600.0);
    series = series * square - vec2(1.0 / 39916800.0, 1.0 / 3628800.0);
    series = series * square + vec2(1.0 / 362880.0, 1.0 / 40320.0);
    series = series * square - vec2(1.0 / 5040.0, 1.0 / 720.0);
    series = series * square + vec2(1.0 / 120.0, 1.0 / 24.0);
    series = series * square - vec2(1.0 / 6.0, 1.0 / 2.0);
    series = series * square + 1.0;
    return vec2(angle * series.x, series.y);
}

// Seeded 2D value noise, for procedural terrain.
#ifndef SCENES_NOISE_H
#define SCENES_NOISE_H

#include "examples/scenes/random.h"

#include <math.h>

static inline double smoothstep_unit(double t) {
    return t * t * (3 - 2 * t);
}

/// Equivalent to sample_noise at the integer x coordinate `column`.
static inline double sample_noise_column(uint64_t seed, int64_t column, double z) {
    const int64_t row = (int64_t)floor(z);
    const double v = smoothstep_unit(z - (double)row);
    return 2 * (get_random_at(seed, column, row) * (1 - v) +
                get_random_at(seed, column, row + 1) * v) -
           1;
}

/// Returns value noise from -1 to 1, with a lattice spacing of 1.
static inline double sample_noise(uint64_t seed, double x, double z) {
    const int64_t column = (int64_t)floor(x);
    const double u = smoothstep_unit(x - (double)column);
    return sample_noise_column(seed, column, z) * (1 - u) +
           sample_noise_column(seed, column + 1, z) * u;
}

#endif

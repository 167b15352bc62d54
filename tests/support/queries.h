// Random points and rays for queries, and the expected water surface.
#ifndef TESTS_QUERIES_H
#define TESTS_QUERIES_H

#include <tidehaul/queries.h>

/// Waits for the oldest request's answers, and returns a copy.
thl_answers wait_for_answers(thl_lift *lift);

const thl_point_answer *query_points(thl_lift *lift, const thl_point *points, uint32_t count,
                                     uint32_t asks);

const thl_hit *cast_rays(thl_lift *lift, const thl_ray *rays, uint32_t count);

/// Returns points within `extent` of (0, 0), exact in fixed point. Every tenth is on a tile
/// boundary, and every twentieth also on a chunk and patch boundary.
thl_point *create_random_points(uint64_t seed, double extent, uint32_t count);

/// Returns 150 m rays that start above such points, and point at least 20 degrees downward.
thl_ray *create_random_rays(uint64_t seed, double extent, uint32_t count);

double get_distance_3d(const float a[3], const float b[3]);

/// Sums the cascades' displacements for the water whose rest position is (`x`, `z`).
void sample_displacement(const thl_sea *sea, const thl_wave_texel *texels, double x, double z,
                         double sum[3]);

/// Creates a default sea with no foam.
thl_sea *create_wind_sea(float wind_speed, float fetch);

/// Zeroes all modes but the highest wave, sets its amplitude to 1.5 m, and returns its wave number.
/// `wave_vector` receives (x, z) in the direction of travel.
double isolate_highest_wave(thl_sea *sea, double wave_vector[2]);

#endif

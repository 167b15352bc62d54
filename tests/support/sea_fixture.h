// Seas for tests, and comparison of their wave fields.
#ifndef TESTS_SEA_FIXTURE_H
#define TESTS_SEA_FIXTURE_H

#include <tidehaul/sea.h>

enum {
    WAVE_FIELD_COUNT = sizeof(thl_wave_texel) / sizeof(float)
};

/// Returns a rough sea with a short foam lifetime, which is quick to replay.
thl_sea_desc get_gale_desc(uint32_t size, uint32_t cascade_count);

thl_sea *create_sea(thl_sea_desc desc);

/// Creates a gale of THL_MIN_SEA_SIZE with three cascades.
thl_sea *create_small_sea(void);

/// Creates a small gale with a period of 500 m, which is not a multiple of the chunk size.
thl_sea *create_repeating_sea(void);

/// Returns the total over all cascades.
size_t get_texel_count(const thl_sea *sea);

/// Returns four standard deviations of the height, over all cascades.
double compute_significant_height(const thl_wave_texel *texels, const thl_sea *sea);

/// Expects the relative RMS error of each field to be within `bound`. No field of `expected` may be
/// all zero.
void expect_fields_within(const char *label, const thl_wave_texel *texels,
                          const thl_wave_texel *expected, size_t count, double bound);

#endif

// A lift's copy of a sea, with mode tables for the two weathers of a transition and for the next
// weather. The tables are a cache: missing slices are built on demand, so no result depends on
// their contents.
#ifndef THL_SEA_MODE_CACHE_H
#define THL_SEA_MODE_CACHE_H

#include "sim/sea/sea.h"

/// The modes of one keyframe. Each amplitude is sqrt(mix(from^2, to^2, blend)) over two tables.
typedef struct thl_table_mix {
    uint32_t from, to; ///< Table indices.
    float blend;
} thl_table_mix;

/// The values that sampling needs for a keyframe, besides its wave fields.
typedef struct thl_keyframe_stats {
    float mean_wavelength[THL_MAX_CASCADES];
    float significant_height;
    float max_height; ///< A bound on the vertical displacement, up or down.
    float tide;
} thl_keyframe_stats;

/// Returns a copy with all THL_MODE_TABLE_COUNT tables. Free it with thl_release.
[[nodiscard]] thl_sea *thl_sea_copy(const thl_sea *sea, const thl_allocator *allocator,
                                    thl_error *error);

static inline thl_wave_mode *thl_get_table_modes(thl_sea *sea, uint32_t table) {
    return &sea->modes[(size_t)table * sea->mode_count];
}

/// Completes and returns the tables of `keyframe`. They are valid until a call for another
/// keyframe.
thl_table_mix thl_prepare_mode_tables(thl_sea *copy, int64_t keyframe);

thl_keyframe_stats thl_get_keyframe_stats(thl_sea *copy, int64_t keyframe);

/// Builds one slice of the next weather's table, or more if needed to finish before its transition.
void thl_prebuild_next_mode_table(thl_sea *copy, int64_t keyframe);

#endif

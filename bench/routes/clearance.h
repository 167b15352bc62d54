// A geometric clearance check for routes, independent of the library's own code.
#ifndef BENCH_ROUTES_CLEARANCE_H
#define BENCH_ROUTES_CLEARANCE_H

#include <tidehaul/core.h>

typedef bool tile_predicate(const void *context, int32_t column, int32_t row);

/// Returns whether a square of `side` overlaps only usable tiles as its centre moves straight from
/// `from` to `to`. All units are tiles.
bool is_swept_square_clear(thl_point from, thl_point to, double side, tile_predicate *is_usable,
                           const void *context);

#endif

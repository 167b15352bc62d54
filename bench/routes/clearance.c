#include "bench/routes/clearance.h"

#include <math.h>

bool is_swept_square_clear(thl_point from, thl_point to, double side, tile_predicate *is_usable,
                           const void *context) {
    // Touching a tile's edge does not count as overlap.
    const double half = side / 2 - 1e-7;
    const double low = fmin(from.z, to.z);
    const double high = fmax(from.z, to.z);
    for (int32_t row = (int32_t)floor(low - half); row <= (int32_t)floor(high + half); row++) {
        double entry_x = from.x;
        double exit_x = to.x;
        if (high > low) {
            const double slope = (to.x - from.x) / (to.z - from.z);
            entry_x = from.x + slope * (fmax(row - half, low) - from.z);
            exit_x = from.x + slope * (fmin(row + 1 + half, high) - from.z);
        }
        const int32_t last = (int32_t)floor(fmax(entry_x, exit_x) + half);
        for (int32_t column = (int32_t)floor(fmin(entry_x, exit_x) - half); column <= last;
             column++) {
            if (!is_usable(context, column, row)) {
                return false;
            }
        }
    }
    return true;
}

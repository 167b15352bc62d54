#include "sim/core/error.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void thl_set_error(thl_error *error, thl_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

thl_status thl_check_range(const char *name, double value, double low, double high,
                           thl_error *error) {
    THL_REQUIRE(value >= low && value <= high, error, "%s is %.9g, but must be from %g to %g", name,
                value, low, high);
    return THL_OK;
}

thl_status thl_check_point(const char *name, thl_point point, thl_error *error) {
    THL_REQUIRE(fabs(point.x) <= THL_MAX_COORDINATE && fabs(point.z) <= THL_MAX_COORDINATE, error,
                "%s is (%g, %g), but must be within %d m of (0, 0) along each axis", name, point.x,
                point.z, THL_MAX_COORDINATE);
    return THL_OK;
}

#include "tests/support/assertions.h"

#include <stdlib.h>

thl_error last_error;

void check_ok(thl_status status, const char *file, int line) {
    cr_assert(status == THL_OK, "%s:%d: status %d: %s", file, line, status, last_error.message);
}

void *check_created(void *object, const char *file, int line) {
    cr_assert(object, "%s:%d: %s", file, line, last_error.message);
    return object;
}

void check_rejected(thl_status status, thl_status expected, const char *cause, const char *file,
                    int line) {
    cr_assert(status == expected && last_error.status == expected &&
                  strstr(last_error.message, cause),
              "%s:%d: expected status %d and \"%s\", got %d and \"%s\"", file, line, expected,
              cause, status, last_error.message);
    last_error = (thl_error){};
}

void check_near(const char *label, double value, double expected, double tolerance,
                const char *file, int line) {
    cr_assert(fabs(value - expected) <= tolerance, "%s:%d: %s is %.9g, not %.9g within %g", file,
              line, label, value, expected, tolerance);
}

void expect_within(const char *label, double measured, double bound) {
    cr_log_info("%s: %.3g (bound %.3g)", label, measured, bound);
    cr_expect(measured <= bound, "%s is %g, above %g", label, measured, bound);
}

double max_abs(double maximum, double value) {
    return isnan(maximum) || fabs(value) <= maximum ? maximum : fabs(value);
}

static int compare_doubles(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

double compute_percentile(double *values, size_t count, double fraction) {
    for (size_t i = 0; i < count; i++) {
        cr_assert(!isnan(values[i]), "value %zu is NaN", i);
    }
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(size_t)ceil(fraction * (double)count) - 1];
}

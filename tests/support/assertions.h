// The suite declaration, and assertions on statuses and measured errors. Every test file includes
// this.
#ifndef TESTS_ASSERTIONS_H
#define TESTS_ASSERTIONS_H

#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"
#include "tests/support/cleanup.h"

#include <criterion/criterion.h>
#include <math.h>
#include <tidehaul/core.h>

/// Where CTest runs a suite. tests/RegisterSuites.cmake reads these names from the source text.
enum suite_flags {
    ON_CPU = 1 << 0,       ///< create_lift uses the reference back end.
    ON_GL = 1 << 1,        ///< The default EGL device.
    ON_ZINK = 1 << 2,      ///< Mesa's OpenGL on Vulkan, as a second driver.
    RELEASE_ONLY = 1 << 3, ///< Not in the sanitizer build.
    /// Not on Zink in the sanitizer build, for a suite that spends its time in the driver.
    ZINK_RELEASE_ONLY = 1 << 4,
};

/// Declares the suite of this file, whose base name must be `name`. Any further arguments are
/// Criterion's suite options.
#define SUITE(name, flags, ...)                                                                    \
    static_assert((flags) & (ON_CPU | ON_GL | ON_ZINK), "a suite must name a back end");           \
    TestSuite(name, .fini = tear_down_test __VA_OPT__(, ) __VA_ARGS__)

/// Pass `&last_error` to the call inside any of the assertions below.
extern thl_error last_error;

#define assert_ok(call) check_ok(call, __FILE__, __LINE__)

/// Asserts that `call` returns non-NULL, and evaluates to the new object.
#define assert_created(call) check_created(call, __FILE__, __LINE__)

/// Asserts that `call` fails with `status`, and that the error message contains `cause`.
#define assert_rejected(call, status, cause) check_rejected(call, status, cause, __FILE__, __LINE__)

#define assert_invalid_argument(call, cause) assert_rejected(call, THL_ERROR_ARGUMENT, cause)

#define assert_create_fails(call, expected, cause)                                                 \
    assert_rejected((call) ? THL_OK : last_error.status, expected, cause)

#define assert_near(value, expected, tolerance)                                                    \
    check_near(#value, value, expected, tolerance, __FILE__, __LINE__)

void check_ok(thl_status status, const char *file, int line);
void *check_created(void *object, const char *file, int line);
void check_rejected(thl_status status, thl_status expected, const char *cause, const char *file,
                    int line);
void check_near(const char *label, double value, double expected, double tolerance,
                const char *file, int line);

/// Logs `measured`, and fails the test if it is above `bound` or NaN.
void expect_within(const char *label, double measured, double bound);

/// Returns the larger of `maximum` and |`value`|. Unlike fmax, it propagates NaN.
double max_abs(double maximum, double value);

/// Sorts `values`, and returns the smallest value that at least `fraction` of them do not exceed.
double compute_percentile(double *values, size_t count, double fraction);

#endif

// Error reporting and argument validation.
#ifndef THL_CORE_ERROR_H
#define THL_CORE_ERROR_H

#include <tidehaul/core.h>

// In MinGW's GCC, the plain "printf" format attribute means the pre-C99 dialect of msvcrt.
#if defined(__MINGW32__) && !defined(__clang__)
#define THL_PRINTF_LIKE(format_index, first_argument)                                              \
    __attribute__((format(gnu_printf, format_index, first_argument)))
#else
#define THL_PRINTF_LIKE(format_index, first_argument)                                              \
    __attribute__((format(printf, format_index, first_argument)))
#endif

/// Writes `status` and the formatted message to `error`, unless it is NULL.
void thl_set_error(thl_error *error, thl_status status, const char *format, ...)
    THL_PRINTF_LIKE(3, 4);

/// Calls thl_set_error and evaluates to `status`.
#define THL_FAIL(error, status, ...)                                                               \
    (thl_set_error(error, status, __VA_ARGS__), (thl_status)(status))

#define THL_OUT_OF_MEMORY(error, what) THL_FAIL(error, THL_ERROR_MEMORY, "out of memory for " what)

/// Returns THL_ERROR_ARGUMENT from the calling function unless `condition` holds.
#define THL_REQUIRE(condition, error, ...)                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return THL_FAIL(error, THL_ERROR_ARGUMENT, __VA_ARGS__);                               \
        }                                                                                          \
    } while (0)

#define THL_REQUIRE_POINTER(pointer, error) THL_REQUIRE(pointer, error, #pointer " is NULL")

/// Returns the status of `call` from the calling function unless it is THL_OK.
#define THL_TRY(call)                                                                              \
    do {                                                                                           \
        const thl_status call_status = (call);                                                     \
        if (call_status != THL_OK) {                                                               \
            return call_status;                                                                    \
        }                                                                                          \
    } while (0)

/// Rejects a `value` that is NaN or outside [`low`, `high`], with a message that starts with
/// `name`.
[[nodiscard]] thl_status thl_check_range(const char *name, double value, double low, double high,
                                         thl_error *error);

/// Rejects a `point` that is NaN or beyond THL_MAX_COORDINATE on either axis.
[[nodiscard]] thl_status thl_check_point(const char *name, thl_point point, thl_error *error);

#endif

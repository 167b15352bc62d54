// Fills in a thl_error for failures in the scenes and the demo.
#ifndef SCENES_ERRORS_H
#define SCENES_ERRORS_H

#include <stdio.h>
#include <tidehaul/core.h>

/// Sets `error` to "subject: detail" and returns `status`. `detail` may alias `error->message`.
[[nodiscard]] static inline thl_status set_error(thl_error *error, thl_status status,
                                                 const char *subject, const char *detail) {
    thl_error formatted = {status, ""};
    snprintf(formatted.message, sizeof formatted.message, "%.100s: %.148s", subject, detail);
    *error = formatted;
    return status;
}

[[nodiscard]] static inline thl_status set_memory_error(thl_error *error, const char *subject) {
    error->status = THL_ERROR_MEMORY;
    snprintf(error->message, sizeof error->message, "out of memory for %s", subject);
    return THL_ERROR_MEMORY;
}

#endif

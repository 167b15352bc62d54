// Error handling for the examples: print the message and exit. A game would recover instead.
#ifndef EXAMPLES_ERROR_CHECK_H
#define EXAMPLES_ERROR_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <tidehaul/core.h>

static _Thread_local thl_error error;

/// Exits with the message in `error` unless `status` is THL_OK.
static inline void check_status(thl_status status) {
    if (status != THL_OK) {
        fprintf(stderr, "%s\n", status == THL_NOT_READY ? "not ready" : error.message);
        exit(EXIT_FAILURE);
    }
}

/// Returns `object`, the result of a create call, or exits if it is NULL.
static inline void *check_created(void *object) {
    check_status(object ? THL_OK : THL_ERROR_ARGUMENT);
    return object;
}

#endif

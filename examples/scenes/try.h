// Error propagation for the scenes and the demo.
#ifndef SCENES_TRY_H
#define SCENES_TRY_H

#include <tidehaul/core.h>

/// Returns the status of `call` from the calling function unless it is THL_OK.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const thl_status try_status = (call);                                                      \
        if (try_status != THL_OK) {                                                                \
            return try_status;                                                                     \
        }                                                                                          \
    } while (0)

#endif

// Formatted messages for the host's logger.
#ifndef THL_CORE_LOG_H
#define THL_CORE_LOG_H

#include "sim/core/error.h"

/// Does nothing if `logger` has no callback. Messages are truncated to 255 bytes.
void thl_log(const thl_logger *logger, thl_log_level level, const char *format, ...)
    THL_PRINTF_LIKE(3, 4);

#endif

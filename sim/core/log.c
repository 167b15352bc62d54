#include "sim/core/log.h"

#include <stdarg.h>
#include <stdio.h>

void thl_log(const thl_logger *logger, thl_log_level level, const char *format, ...) {
    if (!logger->write) {
        return;
    }
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    logger->write(logger->user, level, message);
}

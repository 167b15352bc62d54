#include "bench/harness/number_format.h"

#include "sim/core/memory.h"

#include <stdio.h>

formatted_text format_number(double value, const char *suffix) {
    formatted_text formatted;
    snprintf(formatted.text, sizeof formatted.text, "%.*f%s", (value < 99.95) + (value < 9.995),
             value, suffix);
    return formatted;
}

formatted_text format_duration(double microseconds) {
    static const char *const UNITS[] = {" ns", " us", " ms", " s"};
    double value = microseconds * 1000;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < THL_COUNT_OF(UNITS); unit++) {
        value /= 1000;
    }
    return format_number(value, UNITS[unit]);
}

formatted_text format_measurement(double value, bool is_ticks) {
    formatted_text ticks;
    snprintf(ticks.text, sizeof ticks.text, "%g tick%s", value, value == 1 ? "" : "s");
    return is_ticks ? ticks : format_duration(value);
}

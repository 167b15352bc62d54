// Formats numbers and durations for display.
#ifndef BENCH_HARNESS_NUMBER_FORMAT_H
#define BENCH_HARNESS_NUMBER_FORMAT_H

typedef struct formatted_text {
    char text[32];
} formatted_text;

/// Formats `value` with three significant digits, or all its integer digits, followed by `suffix`.
formatted_text format_number(double value, const char *suffix);

/// Formats a duration in ns, us, ms or s.
formatted_text format_duration(double microseconds);

/// Formats `value` as a tick count if `is_ticks`, and otherwise as a duration in microseconds.
formatted_text format_measurement(double value, bool is_ticks);

#endif

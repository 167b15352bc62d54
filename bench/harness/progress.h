// Progress output on stderr: one rewritten line on a terminal, or one line per benchmark in a log.
// It uses no background thread, which would disturb the timings.
#ifndef BENCH_HARNESS_PROGRESS_H
#define BENCH_HARNESS_PROGRESS_H

#include <stdint.h>

typedef struct progress_state {
    bool on_terminal;
    double start_us;
    uint32_t started_count, total_count;
    const char *benchmark;
} progress_state;

progress_state progress_start(uint32_t total);

void progress_begin_benchmark(progress_state *state, const char *benchmark);

/// Shows the current size and variant, on a terminal only.
void progress_show(const progress_state *state, const char *size, uint32_t rows_done);

/// Erases the progress line before other output is printed.
void progress_hide(const progress_state *state);

#endif

#include "bench/harness/progress.h"

#include "bench/harness/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

progress_state progress_start(uint32_t total) {
    const char *terminal = getenv("TERM");
    return (progress_state){.on_terminal = isatty(STDERR_FILENO) &&
                                           !(terminal && strcmp(terminal, "dumb") == 0),
                            .start_us = get_wall_time_us(),
                            .total_count = total};
}

static void print_progress_prefix(const progress_state *state) {
    const int seconds = (int)((get_wall_time_us() - state->start_us) / 1e6);
    fprintf(stderr, "[%u/%u, %d:%02d] %s", state->started_count, state->total_count, seconds / 60,
            seconds % 60, state->benchmark);
}

void progress_begin_benchmark(progress_state *state, const char *benchmark) {
    state->started_count++;
    state->benchmark = benchmark;
    progress_hide(state);
    print_progress_prefix(state);
    fputs(state->on_terminal ? "" : "\n", stderr);
}

void progress_show(const progress_state *state, const char *size, uint32_t rows_done) {
    if (state->on_terminal) {
        progress_hide(state);
        print_progress_prefix(state);
        fprintf(stderr, " %s, variant %u", size, rows_done + 1);
    }
}

void progress_hide(const progress_state *state) {
    fputs(state->on_terminal ? "\r\033[K" : "", stderr);
}

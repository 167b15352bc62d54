#include "bench/harness/clock.h"

#include <time.h>

static double read_clock_us(clockid_t clock_id) {
    struct timespec now;
    clock_gettime(clock_id, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

double get_wall_time_us(void) {
    return read_clock_us(CLOCK_MONOTONIC);
}

double get_thread_time_us(void) {
    return read_clock_us(CLOCK_THREAD_CPUTIME_ID);
}

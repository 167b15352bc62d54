// Wall-clock and thread CPU timers.
#ifndef BENCH_HARNESS_CLOCK_H
#define BENCH_HARNESS_CLOCK_H

/// Returns monotonic wall-clock time in microseconds, from an arbitrary start.
double get_wall_time_us(void);

/// Returns the calling thread's CPU time in microseconds.
double get_thread_time_us(void);

#endif

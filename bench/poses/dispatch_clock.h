// A software driver runs a dispatch synchronously. This loader times those calls, so that they can
// be subtracted to estimate the CPU time that a tick would take with a real GPU.
#ifndef BENCH_POSES_DISPATCH_CLOCK_H
#define BENCH_POSES_DISPATCH_CLOCK_H

#include <tidehaul/gpu.h>

/// Like thl_context_loader, but wraps glDispatchCompute in a timer.
thl_gl_function dispatch_clock_load_function(const char *name);

/// Returns the total time spent in glDispatchCompute, in microseconds.
double dispatch_clock_get_total_us(void);

#endif

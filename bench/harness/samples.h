// Timing samples and their statistics.
#ifndef BENCH_HARNESS_SAMPLES_H
#define BENCH_HARNESS_SAMPLES_H

#include <stdint.h>

static constexpr int MAX_SAMPLES = 4096;

/// A zeroed set is empty.
typedef struct sample_set {
    uint32_t count;
    double values[MAX_SAMPLES];
} sample_set;

typedef struct sample_stats {
    double median, p99, max;
    /// The median's 95% confidence interval. With fewer than 6 samples, it is their range, and the
    /// confidence is lower.
    double low, high;
    uint32_t count;
    float in_order[MAX_SAMPLES]; ///< The samples in measurement order.
} sample_stats;

/// Appends `value`. Aborts if the set is full, since each benchmark chooses its own sample count.
void samples_add(sample_set *samples, double value);

/// Returns the statistics of `samples`, which must not be empty, each divided by `divisor`.
sample_stats samples_summarise(const sample_set *samples, double divisor);

/// Sets every field except `count` and `in_order` from any number of `values`, which it sorts.
void stats_set_quantiles(sample_stats *stats, double *values, uint32_t count);

/// Returns the statistics of a single measurement.
sample_stats stats_from_value(double value);

#endif

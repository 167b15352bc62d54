#include "bench/harness/samples.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void samples_add(sample_set *samples, double value) {
    if (samples->count == MAX_SAMPLES) {
        fprintf(stderr, "a benchmark took more than %d samples\n", MAX_SAMPLES);
        abort();
    }
    samples->values[samples->count++] = value;
}

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/// Returns how many samples at each end lie outside the median's confidence interval. The number of
/// samples below the true median is binomial for any distribution.
static uint32_t count_outside_interval(uint32_t count) {
    double log_probability = count * log(0.5);
    double tail = exp(log_probability);
    for (uint32_t outside = 0;; outside++) {
        log_probability += log((double)(count - outside) / (outside + 1));
        tail += exp(log_probability);
        if (tail > 0.025) {
            return outside;
        }
    }
}

void stats_set_quantiles(sample_stats *stats, double *values, uint32_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    stats->median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    stats->p99 = values[(count * 99 + 99) / 100 - 1];
    stats->max = values[count - 1];
    const uint32_t outside = count_outside_interval(count);
    stats->low = values[outside];
    stats->high = values[count - 1 - outside];
}

sample_stats samples_summarise(const sample_set *samples, double divisor) {
    const uint32_t count = samples->count;
    sample_stats stats = {.count = count};
    double values[MAX_SAMPLES];
    for (uint32_t i = 0; i < count; i++) {
        values[i] = samples->values[i] / divisor;
        stats.in_order[i] = (float)values[i];
    }
    stats_set_quantiles(&stats, values, count);
    return stats;
}

sample_stats stats_from_value(double value) {
    return samples_summarise(&(sample_set){1, {value}}, 1);
}

// An SVG plot of every sample in measurement order, with one chart per benchmark and size.
#ifndef BENCH_HARNESS_PLOT_H
#define BENCH_HARNESS_PLOT_H

#include "bench/harness/report_group.h"

#include <stdio.h>

typedef struct svg_plot {
    FILE *file;
    int height;
} svg_plot;

/// Starts a plot in `file`, which must be seekable.
svg_plot plot_begin(FILE *file);

/// Adds a chart of the rows of `group` that have several time samples, if any. The file is a valid
/// SVG document after each call.
void plot_add_chart(svg_plot *plot, const report_group *group);

#endif

#include "bench/harness/plot.h"

#include "bench/harness/number_format.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The layout, in pixels.
static constexpr int PLOT_WIDTH = 1100;
static constexpr int CHART_LEFT = 76;
static constexpr int CHART_RIGHT = 790;
static constexpr int CHART_TOP = 52;
static constexpr int MIN_CHART_HEIGHT = 200;
static constexpr int MARGIN_BELOW = 36;
static constexpr int LEGEND_SPACING = 36;

static const char CLOSING_TAG[] = "</svg>\n";
static constexpr double FRAME_AT_60_HZ_US = 1e6 / 60;
static constexpr double MIN_US = 1e-3;

/// The Okabe-Ito palette, which is distinguishable with any kind of colour blindness.
static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};

typedef struct chart_layout {
    FILE *file;
    int height;
    double min_us, max_us; ///< The range of the logarithmic axis.
} chart_layout;

static void write_escaped_text(FILE *file, const char *text) {
    for (size_t length = 0; *text; text += length) {
        const unsigned char byte = (unsigned char)*text;
        wchar_t character = 0;
        const int decoded = mbtowc(&character, text, MB_CUR_MAX);
        length = (size_t)THL_MAX(decoded, 1);
        if (decoded == 1 && byte >= ' ' && byte <= '~' && !strchr("<>&", byte)) {
            fputc(byte, file);
        } else {
            // XML cannot represent a control character or an invalid byte, so those become U+FFFD.
            fprintf(file, "&#%d;", decoded > 0 && character >= ' ' ? (int)character : 0xFFFD);
        }
    }
}

static void write_label(FILE *file, int x, double y, const char *style, const char *text) {
    fprintf(file, "<text x='%d' y='%.1f' %s>", x, y, style);
    write_escaped_text(file, text);
    fputs("</text>\n", file);
}

static double get_y_coordinate(const chart_layout *chart, double us) {
    return CHART_TOP + chart->height * log(chart->max_us / fmax(us, MIN_US)) /
                           log(chart->max_us / chart->min_us);
}

static void draw_horizontal_line(const chart_layout *chart, double us, const char *style) {
    fprintf(chart->file, "<path d='M%d %.1fH%d' %s/>\n", CHART_LEFT, get_y_coordinate(chart, us),
            CHART_RIGHT, style);
}

static void draw_axes(const chart_layout *chart) {
    // A grid line is drawn only if the ratio of the axis's ends is below its `span`.
    static const struct {
        double multiple, span;
    } STEPS[] = {{1, INFINITY}, {1.5, 10}, {2, 1000}, {3, 10}, {4, 4}, {5, 1000}, {7, 10}};
    const double span = chart->max_us / chart->min_us;
    for (int decade = (int)floor(log10(chart->min_us)); decade <= log10(chart->max_us); decade++) {
        for (size_t i = 0; i < THL_COUNT_OF(STEPS); i++) {
            const double us = STEPS[i].multiple * pow(10, decade);
            if (span < STEPS[i].span && us >= chart->min_us && us <= chart->max_us) {
                draw_horizontal_line(chart, us, "stroke='#e4e4e4'");
                write_label(chart->file, CHART_LEFT - 8, get_y_coordinate(chart, us) + 4,
                            "text-anchor='end'", format_duration(us).text);
            }
        }
    }
    if (FRAME_AT_60_HZ_US > chart->min_us && FRAME_AT_60_HZ_US < chart->max_us) {
        draw_horizontal_line(chart, FRAME_AT_60_HZ_US, "stroke='#555' stroke-dasharray='5 4'");
        write_label(chart->file, CHART_LEFT + 4, get_y_coordinate(chart, FRAME_AT_60_HZ_US) - 4, "",
                    "60 fps");
    }
    fprintf(chart->file, "<path d='M%d %dv%dH%d' fill='none' stroke='#888'/>\n", CHART_LEFT,
            CHART_TOP, chart->height, CHART_RIGHT);
    write_label(chart->file, (CHART_LEFT + CHART_RIGHT) / 2, CHART_TOP + chart->height + 18,
                "text-anchor='middle'", "each variant's samples, from its first to its last");
}

static void draw_series(const chart_layout *chart, const report_row *row, uint32_t series_index) {
    const sample_stats *stats = &row->stats;
    const char *colour = COLOURS[series_index % THL_COUNT_OF(COLOURS)];
    fprintf(chart->file, "<polyline fill='none' stroke='%s' stroke-linejoin='round' points='",
            colour);
    for (uint32_t i = 0; i < stats->count; i++) {
        fprintf(chart->file, "%.1f,%.1f ",
                CHART_LEFT + (double)(CHART_RIGHT - CHART_LEFT) * i / (stats->count - 1),
                get_y_coordinate(chart, stats->in_order[i]));
    }
    const int top = CHART_TOP + (int)series_index * LEGEND_SPACING;
    fprintf(chart->file, "'/>\n<path d='M%d %dv28' stroke='%s' stroke-width='5'/>\n",
            CHART_RIGHT + 18, top, colour);
    char text[160];
    snprintf(text, sizeof text, "%s, %u samples", row->variant, stats->count);
    write_label(chart->file, CHART_RIGHT + 28, top + 11, "font-weight='bold'", text);
    snprintf(text, sizeof text, "median %s, p99 %s, max %s", format_duration(stats->median).text,
             format_duration(stats->p99).text, format_duration(stats->max).text);
    write_label(chart->file, CHART_RIGHT + 28, top + 26, "font-size='11'", text);
}

/// The height is zero-padded, so that it can be overwritten in place.
static void write_svg_header(const svg_plot *plot) {
    fprintf(plot->file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%07d' "
            "font-family='sans-serif' font-size='12' fill='#222'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            PLOT_WIDTH, plot->height);
}

svg_plot plot_begin(FILE *file) {
    const svg_plot plot = {file, 1};
    write_svg_header(&plot);
    fputs(CLOSING_TAG, file);
    return plot;
}

void plot_add_chart(svg_plot *plot, const report_group *group) {
    const report_row *rows[MAX_GROUP_ROWS];
    uint32_t count = 0;
    double min_us = INFINITY;
    double max_us = MIN_US;
    for (const report_row *row = group->rows; row < group->rows + group->row_count; row++) {
        if (row->kind != ROW_TICKS && row->stats.count > 1) {
            rows[count++] = row;
            for (uint32_t i = 0; i < row->stats.count; i++) {
                min_us = fmin(min_us, fmax(row->stats.in_order[i], MIN_US));
                max_us = fmax(max_us, row->stats.in_order[i]);
            }
        }
    }
    if (count == 0) {
        return;
    }
    const chart_layout chart = {plot->file, THL_MAX((int)count * LEGEND_SPACING, MIN_CHART_HEIGHT),
                                min_us / 1.25, max_us * 1.25};
    fseek(chart.file, -(long)strlen(CLOSING_TAG), SEEK_END);
    fprintf(chart.file, "<g transform='translate(0 %d)'>\n", plot->height);
    char title[128];
    snprintf(title, sizeof title, "%s %s", group->benchmark, group->size);
    write_label(chart.file, CHART_LEFT, 24, "font-size='16' font-weight='bold'", title);
    write_label(chart.file, CHART_LEFT, 41, "font-size='11' fill='#666'", group->setup);
    draw_axes(&chart);
    // Draw in reverse order, so that the library's line is on top.
    for (uint32_t i = count; i-- > 0;) {
        draw_series(&chart, rows[i], i);
    }
    fprintf(chart.file, "</g>\n%s", CLOSING_TAG);
    plot->height += CHART_TOP + chart.height + MARGIN_BELOW;
    fseek(chart.file, 0, SEEK_SET);
    write_svg_header(plot);
}

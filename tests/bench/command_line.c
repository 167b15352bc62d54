#include "bench/harness/plot.h"
#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/subprocess.h"

SUITE(command_line, ON_CPU);

/// A scenario name that needs escaping in CSV and SVG. It appears in the size column of the
/// results.
#define SPECIAL_NAME "=a,\"<\xC3\xA9\xFF&"

static size_t count_occurrences(const char *needle, const char *haystack) {
    size_t count = 0;
    for (const char *cursor = haystack; (cursor = strstr(cursor, needle)); cursor++) {
        count++;
    }
    return count;
}

static const char *prepare_small_run(const char *options) {
    static const char MAP[] = "type octile\nheight 2\nwidth 4\nmap\n....\n....\n";
    static const char SCEN[] = "version 1\n0\tm\t4\t2\t0\t0\t3\t0\t3\n0\tm\t4\t2\t0\t1\t2\t1\t2\n";
    write_file(get_temporary_path("m.map"), MAP, strlen(MAP));
    write_file(get_temporary_path(SPECIAL_NAME ".scen"), SCEN, strlen(SCEN));
    return format_text(BENCH " routes --map m.map --scen *.scen %s", options);
}

Test(command_line, a_run_shows_progress_and_writes_comparable_results) {
    const command_result result = run_command(prepare_small_run("--repeat 2 --csv out.csv"));
    cr_assert(result.exit_code == 0, "%s", result.errors);
    cr_assert(count_occurrences("[1/2, ", result.errors) == 1 &&
              count_occurrences("[2/2, ", result.errors) == 1);
    cr_assert(count_occurrences("] routes\n", result.errors) == 2 && !strchr(result.errors, '\r'));
    cr_assert(count_occurrences(" 1.00x", result.output) == 2 &&
              count_occurrences(" astar ", result.output) == 2);

    const char *csv = read_file(get_temporary_path("out.csv"), nullptr);
    cr_assert(strstr(csv, "name,size,variant,median_us,p99_us,max_us,") == csv);
    cr_assert(count_occurrences("\nroutes,\"'=a,\"\"<\xC3\xA9\xFF&\",tidehaul,", csv) == 2, "%s",
              csv);
    const char *changes = get_command_output(BENCH " --compare out.csv out.csv");
    cr_assert(count_occurrences(" " SPECIAL_NAME " ", changes) == 2 &&
              strstr(changes, " 2 within noise."));
}

Test(command_line, a_terminal_gets_one_progress_line_that_is_erased) {
    const char *screen = get_command_output(
        format_text("TERM=xterm script -qec \"%s >table\" /dev/null", prepare_small_run("")));
    cr_assert(strstr(screen, "] routes " SPECIAL_NAME ", variant 2") && !strchr(screen, '\n'), "%s",
              screen);
    cr_assert_str_eq(strrchr(screen, '\r'), "\r\033[K");
}

Test(command_line, a_plot_escapes_file_names) {
    get_command_output(prepare_small_run("--plot out.SVG"));
    const char *svg = read_file(get_temporary_path("out.SVG"), nullptr);
    cr_assert(strstr(svg, ">routes =a,\"&#60;&#233;&#65533;&#38;</text>"), "%s", svg);
    cr_assert(count_occurrences("<polyline", svg) == 2);
}

Test(command_line, a_plot_is_valid_after_each_chart_and_uses_a_log_scale) {
    report_group *group = allocate_scratch(1, sizeof *group);
    group->benchmark = "frame";
    group->rows[0] = (report_row){.variant = "ours",
                                  .stats = samples_summarise(&(sample_set){3, {1e3, 1e5, 1e4}}, 1)};
    group->rows[1] = (report_row){.variant = "single", .stats = stats_from_value(5)};
    group->row_count = 2;
    FILE *file = fopen(get_temporary_path("out.svg"), "w");
    svg_plot chart_file = plot_begin(file);
    for (size_t charts = 1; charts <= 2; charts++) {
        plot_add_chart(&chart_file, group);
        fflush(file);
        const char *svg = read_file(get_temporary_path("out.svg"), nullptr);
        cr_assert(count_occurrences("<polyline", svg) == charts &&
                  count_occurrences(">60 fps<", svg) == charts);
        cr_assert_str_eq(strstr(svg, "</svg>"), "</svg>\n");
        cr_assert(strtol(strstr(svg, "height='") + strlen("height='"), nullptr, 10) ==
                  chart_file.height);
        double y[3];
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the values are checked
        cr_assert(sscanf(strstr(svg, "points="), "points='%*f,%lf %*f,%lf %*f,%lf", &y[0], &y[1],
                         &y[2]) == 3);
        cr_assert(y[1] < y[0]);
        assert_near(y[2], (y[0] + y[1]) / 2, 0.1);
    }
    fclose(file);
}

Test(command_line, bad_options_are_reported_before_anything_runs) {
    static const char *const CASES[][2] = {
        {"nothing", "no benchmark is called \"nothing\""},
        {"edit --map m", "--map is not an option of the chosen"},
        {"--map m edit", "--map is not an option of the chosen"},
        {"edit --rep 2", "--rep is not an option"},
        {"edit --quick=yes", "--quick takes no value"},
        {"-x", "-x is not an option"},
        {"-- --quick", "no benchmark is called \"--quick\""},
        {"--csv", "--csv needs a value"},
        {"--repeat 0", "--repeat needs a whole number from 1"},
        {"--plot frames.png", "ends in .svg"},
        {"--compare a.csv", "--compare needs two files"},
        {"edit --compare a.csv b.csv", "--compare runs nothing"},
        {"--noise 3", "--noise needs --compare"},
        {"--csv none/out.csv", "none/out.csv: No such file"},
        {"--plot none/out.svg", "none/out.svg: No such file"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(CASES); i++) {
        const command_result result = run_command(format_text(BENCH " %s", CASES[i][0]));
        cr_assert(result.exit_code != 0 && !*result.output && strstr(result.errors, CASES[i][1]),
                  "%s: %s", CASES[i][0], result.errors);
    }
}

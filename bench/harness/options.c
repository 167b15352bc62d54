#include "bench/harness/options.h"

#include "examples/command_line/command_line.h"
#include "sim/core/memory.h"

#include <string.h>
#include <strings.h>

static constexpr uint32_t MAX_REPEATS = 100;
static constexpr uint32_t DEFAULT_NOISE_PERCENT = 5;

enum : int {
    OPTION_QUICK = ARGUMENT_FIRST_CODE,
    OPTION_REPEAT,
    OPTION_CSV,
    OPTION_PLOT,
    OPTION_COMPARE,
    OPTION_NOISE,
    OPTION_OF_BENCHMARK, ///< Any option that a benchmark declares.
};

static const struct option COMMON_OPTIONS[] = {
    {"help", no_argument, nullptr, ARGUMENT_HELP},
    {"quick", no_argument, nullptr, OPTION_QUICK},
    {"repeat", required_argument, nullptr, OPTION_REPEAT},
    {"csv", required_argument, nullptr, OPTION_CSV},
    {"plot", required_argument, nullptr, OPTION_PLOT},
    {"compare", required_argument, nullptr, OPTION_COMPARE},
    {"noise", required_argument, nullptr, OPTION_NOISE},
};

/// Fills `table` with the common options, every benchmark's options and getopt_long's terminator.
static void fill_option_table(const bench_options *options, struct option *table) {
    memcpy(table, COMMON_OPTIONS, sizeof COMMON_OPTIONS);
    table += THL_COUNT_OF(COMMON_OPTIONS);
    for (size_t i = 0; i < options->selection_count; i++) {
        const bench_option *declared = options->selections[i].benchmark->options;
        for (int j = 0; j < BENCH_MAX_OPTIONS && declared[j].name; j++) {
            *table++ = (struct option){declared[j].name + strlen("--"), required_argument, nullptr,
                                       OPTION_OF_BENCHMARK};
        }
    }
    *table = (struct option){};
}

static thl_status select_benchmark(bench_options *options, const char *name, thl_error *error) {
    char known_names[sizeof error->message] = "";
    for (size_t i = 0; i < options->selection_count; i++) {
        bench_selection *selection = &options->selections[i];
        if (strcmp(selection->benchmark->name, name) == 0) {
            selection->selected = true;
            return THL_OK;
        }
        const size_t used = strlen(known_names);
        snprintf(known_names + used, sizeof known_names - used, "%s%s", i ? ", " : "",
                 selection->benchmark->name);
    }
    return THL_FAIL(error, THL_ERROR_ARGUMENT, "no benchmark is called \"%.60s\"; there are: %s",
                    name, known_names);
}

/// Returns the index of option `name` among those that `declarer` declares, or -1.
static int find_benchmark_option(const benchmark *declarer, const char *name) {
    for (int i = 0; i < BENCH_MAX_OPTIONS && declarer->options[i].name; i++) {
        if (strcmp(declarer->options[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

/// Sets option `name` of every benchmark that declares it, selected or not.
static void set_benchmark_option(bench_options *options, const char *name, const char *value) {
    for (size_t i = 0; i < options->selection_count; i++) {
        const int index = find_benchmark_option(options->selections[i].benchmark, name);
        if (index >= 0) {
            options->selections[i].option_values[index] = value;
        }
    }
}

static bool is_option_of_selected_benchmark(const bench_options *options, const char *name) {
    for (size_t i = 0; i < options->selection_count; i++) {
        const bench_selection *selection = &options->selections[i];
        if (selection->selected && find_benchmark_option(selection->benchmark, name) >= 0) {
            return true;
        }
    }
    return false;
}

static thl_status parse_count(const char *name, const char *text, uint32_t max, uint32_t *count,
                              thl_error *error) {
    uint64_t value = 0;
    THL_TRY(parse_integer_option(name, text, 1, max, &value, error));
    *count = (uint32_t)value;
    return THL_OK;
}

static thl_status apply_argument(bench_options *options, command_line *line,
                                 const command_line_argument *argument, thl_error *error) {
    const char *value = argument->value;
    switch (argument->code) {
    case ARGUMENT_OPERAND:
        return select_benchmark(options, value, error);
    case ARGUMENT_HELP:
        options->help = true;
        break;
    case OPTION_QUICK:
        options->quick = true;
        break;
    case OPTION_REPEAT:
        return parse_count(argument->name, value, MAX_REPEATS, &options->repeats, error);
    case OPTION_CSV:
        options->csv_path = value;
        break;
    case OPTION_PLOT:
        const char *extension = strrchr(value, '.');
        options->plot_path = value;
        return extension && strcasecmp(extension, ".svg") == 0
                   ? THL_OK
                   : reject_option_value(argument->name, value, "a file that ends in .svg", error);
    case OPTION_COMPARE:
        options->compare_paths[0] = value;
        options->compare_paths[1] = command_line_read_value(line);
        THL_REQUIRE(options->compare_paths[1], error, "--compare needs two files");
        break;
    case OPTION_NOISE:
        return parse_count(argument->name, value, 100, &options->noise_percent, error);
    default:
        set_benchmark_option(options, argument->name, value);
        break;
    }
    return THL_OK;
}

static void select_all_if_none(bench_options *options) {
    for (size_t i = 0; i < options->selection_count; i++) {
        if (options->selections[i].selected) {
            return;
        }
    }
    for (size_t i = 0; i < options->selection_count; i++) {
        options->selections[i].selected = true;
    }
}

/// Rejects an option that only unselected benchmarks declare. A name may follow its options, so
/// this must wait until all arguments are read.
static thl_status check_benchmark_options(const bench_options *options, thl_error *error) {
    for (size_t i = 0; i < options->selection_count; i++) {
        const bench_selection *selection = &options->selections[i];
        for (int j = 0; j < BENCH_MAX_OPTIONS; j++) {
            const char *name = selection->benchmark->options[j].name;
            THL_REQUIRE(!selection->option_values[j] ||
                            is_option_of_selected_benchmark(options, name),
                        error, "%s is not an option of the chosen benchmarks; see --help", name);
        }
    }
    return THL_OK;
}

thl_status options_parse(bench_options *options, int argc, char **argv, thl_error *error) {
    struct option
        table[THL_COUNT_OF(COMMON_OPTIONS) + options->selection_count * BENCH_MAX_OPTIONS + 1];
    fill_option_table(options, table);
    command_line line = {.argc = argc, .argv = argv, .options = table};
    options->repeats = 1;
    options->noise_percent = DEFAULT_NOISE_PERCENT;
    bool has_noise = false;
    bool has_run_arguments = false;
    for (;;) {
        command_line_argument argument;
        THL_TRY(command_line_read_argument(&line, &argument, error));
        if (argument.code == ARGUMENT_END) {
            break;
        }
        THL_TRY(apply_argument(options, &line, &argument, error));
        has_noise |= argument.code == OPTION_NOISE;
        has_run_arguments |= argument.code != OPTION_NOISE && argument.code != OPTION_COMPARE;
    }
    select_all_if_none(options);
    THL_TRY(check_benchmark_options(options, error));
    THL_REQUIRE(options->compare_paths[0] || !has_noise, error, "--noise needs --compare");
    THL_REQUIRE(!options->compare_paths[0] || !has_run_arguments, error,
                "--compare runs nothing, and accepts only --noise");
    return THL_OK;
}

void options_print_help(const bench_options *options) {
    printf(
        "Usage: tidehaul-bench [NAME...] [--quick] [--repeat N] [--csv FILE] [--plot FILE.svg]\n"
        "       tidehaul-bench --compare BEFORE.csv AFTER.csv [--noise PERCENT]\n"
        "Times the library beside its baselines, and checks every output. With no name, runs all.\n"
        "A ratio is a variant's median over the library's; +/- is the median's 95%% confidence "
        "interval.\n"
        "\n"
        "  --quick            take few samples\n"
        "  --repeat N         run N times, so that a comparison can estimate run-to-run noise\n"
        "  --csv FILE         also write name,size,variant,median_us,p99_us,max_us and the noise\n"
        "  --plot FILE.svg    also draw the time of every frame, tick or query\n"
        "  --compare A B      compare two CSV files that --csv wrote\n"
        "  --noise PERCENT    the minimum change that --compare reports (default %u)\n"
        "\n"
        "Benchmarks:\n",
        DEFAULT_NOISE_PERCENT);
    for (size_t i = 0; i < options->selection_count; i++) {
        const benchmark *listed = options->selections[i].benchmark;
        printf("  %-12s %s\n", listed->name, listed->summary);
        for (int j = 0; j < BENCH_MAX_OPTIONS && listed->options[j].name; j++) {
            const bench_option *option = &listed->options[j];
            printf("%17s%s %s: %s\n", "", option->name, option->value_name, option->help);
        }
    }
}

thl_status options_read_count(const bench_run *run, int index, uint32_t max, uint32_t *count,
                              thl_error *error) {
    const char *text = run->option_values[index];
    return text ? parse_count(run->options[index].name, text, max, count, error) : THL_OK;
}

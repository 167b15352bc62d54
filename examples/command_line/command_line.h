// Command-line parsing that the demo and the benchmarks share, on top of getopt_long.
#ifndef EXAMPLES_COMMAND_LINE_H
#define EXAMPLES_COMMAND_LINE_H

#include <getopt.h>
#include <tidehaul/core.h>

/// Values of `command_line_argument.code`, besides the `val` of a program's own options.
enum : int {
    ARGUMENT_END = -1,
    ARGUMENT_OPERAND = 1,      ///< Not an option; its text is in `value`.
    ARGUMENT_HELP = 'h',       ///< -h, and any long option with this `val`.
    ARGUMENT_FIRST_CODE = 256, ///< A program numbers its own options from here.
};

/// The exit status for a mistake on the command line.
static constexpr int EXIT_USAGE = 2;

/// Set the first three fields, and zero the rest. A process can parse only one command line,
/// because getopt_long keeps its position in `optind`.
typedef struct command_line {
    int argc;
    char **argv;
    const struct option *options; ///< As for getopt_long.
    bool options_ended;           ///< "--" or the last argument has been read.
} command_line;

typedef struct command_line_argument {
    int code;
    char name[32];     ///< A long option's name, with its dashes; otherwise empty.
    const char *value; ///< nullptr for an option that takes no value.
} command_line_argument;

/// Reads the next option or operand, in the order given. Fails on an unknown option, on a missing
/// or unexpected value, and on an abbreviated name: `--wave 3` must not write a file called "3".
[[nodiscard]] thl_status
command_line_read_argument(command_line *line, command_line_argument *argument, thl_error *error);

/// Reads the second value of an option that takes two. Returns nullptr if no argument is left.
const char *command_line_read_value(command_line *line);

/// Sets `error` to a printf-formatted message, and returns THL_ERROR_ARGUMENT.
[[nodiscard, gnu::format(printf, 2, 3)]] thl_status set_usage_error(thl_error *error,
                                                                    const char *format, ...);

/// Reports that `text`, the value of option `name`, is not what `expected` describes.
[[nodiscard]] thl_status reject_option_value(const char *name, const char *text,
                                             const char *expected, thl_error *error);

/// Parses `text`, the value of option `name`, as a decimal integer from `min` to `max`.
[[nodiscard]] thl_status parse_integer_option(const char *name, const char *text, uint64_t min,
                                              uint64_t max, uint64_t *value, thl_error *error);

typedef struct number_range {
    double min, max;
} number_range;

/// Parses `text`, the value of option `name`, as one number within `range`.
[[nodiscard]] thl_status parse_number_option(const char *name, const char *text, number_range range,
                                             double *value, thl_error *error);

/// Parses `text` as exactly `count` numbers between `separator` characters. Returns whether it is
/// well formed and each of `values` is within its entry of `ranges`.
[[nodiscard]] bool parse_number_list(const char *text, char separator, size_t count,
                                     const number_range *ranges, double *values);

#endif

#include "examples/command_line/command_line.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// "-" returns operands in order instead of permuting them; ":" silences getopt_long's messages.
static constexpr char SHORT_OPTIONS[] = "-:h";

thl_status set_usage_error(thl_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return error->status = THL_ERROR_ARGUMENT;
}

/// Returns the option that `text`, of the form --name or --name=value, names in full, or nullptr.
static const struct option *find_exact_option(const struct option *options, const char *text) {
    const size_t length = strcspn(text + 2, "=");
    for (; options->name; options++) {
        if (strlen(options->name) == length && strncmp(options->name, text + 2, length) == 0) {
            return options;
        }
    }
    return nullptr;
}

const char *command_line_read_value(command_line *line) {
    return optind < line->argc ? line->argv[optind++] : nullptr;
}

thl_status command_line_read_argument(command_line *line, command_line_argument *argument,
                                      thl_error *error) {
    const char *text = line->argv[optind];
    const int code = line->options_ended ? ARGUMENT_END
                                         : getopt_long(line->argc, line->argv, SHORT_OPTIONS,
                                                       line->options, nullptr);
    if (code == ARGUMENT_END) {
        line->options_ended = true;
        const char *operand = command_line_read_value(line);
        *argument = (command_line_argument){.code = operand ? ARGUMENT_OPERAND : ARGUMENT_END,
                                            .value = operand};
        return THL_OK;
    }
    const bool is_long = strncmp(text, "--", 2) == 0;
    const struct option *option = is_long ? find_exact_option(line->options, text) : nullptr;
    if (is_long ? !option : code == '?') {
        return set_usage_error(error, "%s is not an option; see --help", text);
    }
    *argument = (command_line_argument){.code = code, .value = optarg};
    if (option) {
        snprintf(argument->name, sizeof argument->name, "--%s", option->name);
    }
    if (code == ':' || code == '?') {
        return set_usage_error(error, "%s %s", argument->name,
                               code == ':' ? "needs a value" : "takes no value");
    }
    return THL_OK;
}

thl_status reject_option_value(const char *name, const char *text, const char *expected,
                               thl_error *error) {
    return set_usage_error(error, "%s needs %s, not \"%s\"", name, expected, text);
}

thl_status parse_integer_option(const char *name, const char *text, uint64_t min, uint64_t max,
                                uint64_t *value, thl_error *error) {
    char *end = nullptr;
    errno = 0;
    *value = strtoull(text, &end, 10);
    // strtoull also accepts leading spaces and a minus sign.
    if (isdigit((unsigned char)*text) && !*end && errno == 0 && *value >= min && *value <= max) {
        return THL_OK;
    }
    char expected[80];
    snprintf(expected, sizeof expected, "a whole number from %" PRIu64 " to %" PRIu64, min, max);
    return reject_option_value(name, text, expected, error);
}

bool parse_number_list(const char *text, char separator, size_t count, const number_range *ranges,
                       double *values) {
    for (size_t i = 0; i < count; i++) {
        char *end = nullptr;
        values[i] = strtod(text, &end);
        if (end == text || *end != (i + 1 < count ? separator : '\0') ||
            !(values[i] >= ranges[i].min && values[i] <= ranges[i].max)) {
            return false;
        }
        text = end + 1;
    }
    return true;
}

thl_status parse_number_option(const char *name, const char *text, number_range range,
                               double *value, thl_error *error) {
    if (parse_number_list(text, '\0', 1, &range, value)) {
        return THL_OK;
    }
    char expected[80];
    snprintf(expected, sizeof expected, "a number from %g to %g", range.min, range.max);
    return reject_option_value(name, text, expected, error);
}

#ifndef TESTS_SUBPROCESS_H
#define TESTS_SUBPROCESS_H

typedef struct command_result {
    int exit_code;
    char *output;
    char *errors;
} command_result;

/// Runs a shell command in the test's temporary directory, with no display.
command_result run_command(const char *command);

/// Like run_command, but asserts exit code 0 and returns the standard output.
char *get_command_output(const char *command);

/// Runs the demo, which must succeed, and returns the world hash at the end of its summary.
const char *get_demo_hash(const char *options);

/// Returns the world hash at the end of the demo's `summary`.
const char *parse_summary_hash(const char *summary);

#endif

#include "tests/support/subprocess.h"

#include "tests/support/assertions.h"
#include "tests/support/files.h"

#include <stdlib.h>
#include <sys/wait.h>

command_result run_command(const char *command) {
    const int status =
        // NOLINTNEXTLINE(bugprone-command-processor): `command` is a test's own shell command line
        system(format_text("cd '%s' && unset DISPLAY WAYLAND_DISPLAY && %s >stdout 2>stderr",
                           get_temporary_path(""), command));
    cr_assert(WIFEXITED(status), "%s was killed", command);
    return (command_result){WEXITSTATUS(status), read_file(get_temporary_path("stdout"), nullptr),
                            read_file(get_temporary_path("stderr"), nullptr)};
}

char *get_command_output(const char *command) {
    const command_result result = run_command(command);
    cr_assert(result.exit_code == 0, "%s exited with %d: %s", command, result.exit_code,
              result.errors);
    return result.output;
}

const char *get_demo_hash(const char *options) {
    return parse_summary_hash(get_command_output(format_text("'%s' %s", DEMO, options)));
}

const char *parse_summary_hash(const char *summary) {
    const char *line = strstr(summary, "hash: ");
    const char *digits = line ? line + strlen("hash: ") : "";
    const size_t count = strspn(digits, "0123456789abcdef");
    cr_assert(count > 0 && strcmp(digits + count, "\n") == 0,
              "the summary does not end in a hash: %s", summary);
    return digits;
}

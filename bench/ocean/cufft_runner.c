#include "bench/ocean/cufft_runner.h"

#include <string.h>
#include <sys/wait.h>

/// From the shell, or from the loader if a library is missing.
static constexpr int EXIT_NOT_STARTED = 127;

static thl_status report_missing(bench_report *report, const char *reason) {
    report_add_row(report, "cufft", ROW_MISSING, (sample_stats){});
    report_set_note(report, "%s", reason);
    return THL_OK;
}

thl_status cufft_run_and_report(bench_report *report, uint32_t size, thl_error *error) {
    if (!HAVE_CUFFT) {
        return report_missing(report, "the CUDA toolkit was not found when this was built");
    }
    // The program is beside this one. The shell expands the path, so no character of it is parsed.
    char command[64];
    snprintf(command, sizeof command, "\"$(readlink /proc/$PPID/exe)-cufft\" %u 2>&1", size);
    FILE *output = popen(command, "r"); // NOLINT(bugprone-command-processor): no user input
    if (!output) {
        return THL_FAIL(error, THL_ERROR_FILE, "cannot start tidehaul-bench-cufft");
    }
    sample_set times = {};
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the child prints them with %f
    for (double us = 0; times.count < MAX_SAMPLES && fscanf(output, "%lf", &us) == 1;) {
        samples_add(&times, us);
    }
    // Any output after the times is an error message.
    char line[256] = "";
    line[fread(line, 1, sizeof line - 1, output)] = '\0';
    line[strcspn(line, "\n")] = '\0';
    const int wait_status = pclose(output);
    const int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
    if (status == CUFFT_EXIT_UNAVAILABLE || status == EXIT_NOT_STARTED) {
        return report_missing(report, line);
    }
    if (status != 0 || times.count == 0) {
        return THL_FAIL(error, THL_ERROR_DEVICE, "cufft failed: %s", line);
    }
    report_add_row(report, "cufft", ROW_COMPARED, samples_summarise(&times, 1));
    report_set_note(report, "only the transforms, without the evolve and pack passes");
    return THL_OK;
}

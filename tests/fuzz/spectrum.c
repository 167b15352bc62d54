// Fuzzes spectrum files. Each input must be rejected with a message, or give a table that a sea
// accepts.
#include "tests/fuzz/support/target.h"

#include <stdio.h>
#include <string.h>
#include <tidehaul/assets.h>

static void add_long_seed(void) {
    char rows[(THL_MAX_SPECTRUM_ROWS + 9) * 16];
    size_t length = 0;
    for (int row = 0; row < THL_MAX_SPECTRUM_ROWS + 9; row++) {
        length += (size_t)snprintf(rows + length, sizeof rows - length, "%de-3,%d\n", row, row % 7);
    }
    fuzz_add_seed(rows, length);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
    (void)argc, (void)argv;
    static const char *const SEEDS[] = {
        "\357\273\277frequency (Hz),density\r\n0.05,0\r\n0.1,1.25\r\n0.2,0.5,,\r\n",
        "\"Density\";\"Frequency\"\r0,5;0,2\r1,25;0,1\r",
        "# omega, period, rad/s\n  5e-2   0.0E+00\n  .2\t+1e9\n",
    };
    for (size_t i = 0; i < sizeof SEEDS / sizeof *SEEDS; i++) {
        fuzz_add_seed(SEEDS[i], strlen(SEEDS[i]));
    }
    add_long_seed();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const thl_spectrum_desc desc = {.path = "input.csv"};
    fuzz_write_file(desc.path, data, size);
    thl_error error = {};
    thl_spectrum_table table = {};
    if (thl_spectrum_load(&desc, &table, &error) != THL_OK) {
        FUZZ_CHECK(error.message[0] && table.count == 0);
        return 0;
    }
    FUZZ_CHECK(table.count >= 2 && table.count <= THL_MAX_SPECTRUM_ROWS);
    for (uint32_t i = 0; i < table.count; i++) {
        const thl_spectrum_row row = table.rows[i];
        FUZZ_CHECK(row.frequency >= 0 && row.frequency <= THL_MAX_SPECTRUM_FREQUENCY);
        FUZZ_CHECK(row.density >= 0 && row.density <= THL_MAX_SPECTRUM_DENSITY);
        FUZZ_CHECK(i == 0 || row.frequency > table.rows[i - 1].frequency);
    }
    return 0;
}

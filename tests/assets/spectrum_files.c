#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/subprocess.h"
#include "tests/support/tracking_allocator.h"

#include <stdio.h>
#include <tidehaul/assets.h>
#include <unistd.h>

SUITE(spectrum_files, ON_CPU);

static thl_status load_spectrum_text(const char *contents, thl_spectrum_table *table) {
    const thl_spectrum_desc desc = {.path = get_temporary_path("spectrum.csv")};
    write_file(desc.path, contents, strlen(contents));
    return thl_spectrum_load(&desc, table, &last_error);
}

Test(spectrum_files, every_common_csv_dialect_gives_the_same_table) {
    const char *const files[] = {
        "0.05,0\n0.1,1.25\n0.2,0.5\n",
        "\357\273\2770.05,0\r\n0.1,1.25\r\n0.2,0.5",
        "Buoy 46042, May\n\nfrequency (Hz),density (m^2/Hz)\n0.05, 0\n0.1 ,1.25\n0.2,0.5,,\n,,\n",
        "f;S\r0,05;0\r0,1;1,25\r0,2;0,5\r",
        "f\tS\n0.05\t0\n0.1\t1.25\n0.2\t0.5\n",
        "# by a script\n  5e-2   0.0E+00\n  1e-1   1.25 # the peak\n  .2   +0.5\n",
        "0,05 0\n0,1 1,25\n0,2 0,5\n",
        "\"f\",\"S\"\n\"0,05\",\"0\"\n\"0,1\",\"1,25\"\n\"0,2\",\"0,5\"\n",
        "Density,Frequency\n0,0.05\n1.25,0.1\n0.5,0.2\n",
        "0.2,0.5\n0.1,1.25\n0.05,0\n",
    };
    const thl_spectrum_row expected[] = {{0.05F, 0}, {0.1F, 1.25F}, {0.2F, 0.5F}};
    for (size_t i = 0; i < THL_COUNT_OF(files); i++) {
        thl_spectrum_table table = {};
        assert_ok(load_spectrum_text(files[i], &table));
        cr_assert(table.count == 3, "file %zu", i);
        for (int row = 0; row < 3; row++) {
            assert_near(table.rows[row].frequency, expected[row].frequency, 0);
            assert_near(table.rows[row].density, expected[row].density, 0);
        }
    }
}

Test(spectrum_files, an_ambiguous_file_is_rejected_with_its_line_and_cause) {
    const char *const cases[][3] = {
        {"0,05,0\n0,1,1,25\n", "line 1", "semicolons"},
        {"f,S\r\n0.1,1\r\n0.2\r\n", "line 3", "1 field"},
        {"0.1;2\n0.2;1,234\n", "line 2", "ambiguous"},
        {"0.1,1\n0.2,NaN\n", "line 2", "NaN"},
        {"f,S\nn/a,1\n0.2,1\n0.3,1\n", "line 2", "neither"},
        {"0.1,-1\n0.2,1\n", "line 1", "density"},
        {"0.1x,1\n0.2,1\n0.3,1\n", "line 1", "0.1x"},
        {"0.1,1\n0.1,2\n", "line 2", "repeated"},
        {"0,0.05\n1.25,0.1\n0.5,0.2\n", "line 3", "out of order"},
        {"0.1,1\n0.2,1\ntotal,2\n", "line 3", "total"},
        {"Period (s),S\n10,1\n5,1\n", "line 1", "Hz"},
        {"w [rad/s],S\n0.5,1\n1,1\n", "line 1", "Hz"},
        {"f,S\n0.1,1\n", "two or more rows", "spectrum.csv"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        thl_spectrum_table table = {};
        assert_rejected(load_spectrum_text(cases[i][0], &table), THL_ERROR_FILE, cases[i][1]);
        assert_rejected(load_spectrum_text(cases[i][0], &table), THL_ERROR_FILE, cases[i][2]);
        cr_assert(table.count == 0);
    }
    thl_spectrum_table table;
    const thl_spectrum_desc desc = {.path = get_temporary_path("wide.txt")};
    assert_rejected(thl_spectrum_load(&desc, &table, &last_error), THL_ERROR_FILE, "wide.txt");
    write_file(desc.path, "\xFF\xFE\x66\0", 4);
    assert_rejected(thl_spectrum_load(&desc, &table, &last_error), THL_ERROR_FILE, "UTF-8");
}

/// Writes 3,000 rows that are zero except for a spike of 1 m^2, which is narrower than a row of the
/// resampled table.
static const char *write_long_table(void) {
    const char *path = get_temporary_path("long.csv");
    FILE *file = fopen(path, "w");
    cr_assert(file);
    for (int row = 0; row < 3000; row++) {
        fprintf(file, "%.4f,%d\n", row * 0.0005, row == 203 ? 2000 : 0);
    }
    fclose(file);
    return path;
}

Test(spectrum_files, the_demo_preserves_the_energy_of_a_long_table) {
    const char *summary = get_command_output(
        format_text("'%s' --headless --backend cpu --vehicles 4 --ticks 1 --spectrum '%s'", DEMO,
                    write_long_table()));
    const char *label = "significant height ";
    assert_near(strtod(strstr(summary, label) + strlen(label), nullptr), 4, 0.03 * 4);
}

static int load_long_table(thl_allocator allocator) {
    thl_spectrum_table table;
    int failures = 0;
    const thl_spectrum_desc desc = {write_long_table(), allocator};
    check_out_of_memory(thl_spectrum_load(&desc, &table, &last_error) == THL_OK, &failures);
    return failures;
}

Test(spectrum_files, running_out_of_memory_leaks_nothing) {
    fail_each_allocation(load_long_table);
}

Test(spectrum_files, a_file_past_a_limit_is_rejected) {
    thl_spectrum_table table = {};
    const thl_spectrum_desc desc = {.path = get_temporary_path("endless.csv")};
    FILE *file = fopen(desc.path, "w");
    cr_assert(file);
    for (int row = 0; row <= THL_MAX_SPECTRUM_FILE_ROWS; row++) {
        fprintf(file, "%de-6,1\n", row);
    }
    fclose(file);
    assert_rejected(thl_spectrum_load(&desc, &table, &last_error), THL_ERROR_LIMIT, "rows");

    cr_assert(truncate(desc.path, THL_MAX_SPECTRUM_FILE_BYTES + 1) == 0);
    assert_rejected(thl_spectrum_load(&desc, &table, &last_error), THL_ERROR_LIMIT, "bytes");
}

#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/subprocess.h"

SUITE(comparisons, ON_CPU);

#define OLD_HEADER "name,size,variant,median_us,p99_us,max_us"
#define HEADER OLD_HEADER ",low_us,high_us,samples,unit,setup\n"

static const char CLEAN_CSV[] =
    HEADER "edit,512,tidehaul,1234.5,2000,3000,1200,1250.25,50,us,\"a, b\"\n"
           "edit,512,rebuild,6.25,7,8,6,6.5,50,us,\"a, b\"\n";

static command_result run_compare(const char *before, const char *after, const char *options) {
    write_file(get_temporary_path("a.csv"), before, strlen(before));
    write_file(get_temporary_path("b.csv"), after, strlen(after));
    return run_command(format_text(BENCH " --compare a.csv b.csv %s", options));
}

/// Compares CSV rows that share a name, size and variant, and asserts the `verdict`.
static void assert_verdict(const char *before, const char *after, const char *options,
                           const char *verdict) {
    const command_result result =
        run_compare(format_text(HEADER "%s", before), format_text(HEADER "%s", after), options);
    cr_assert(result.exit_code == 0 && strstr(result.output, format_text("  %s\n", verdict)),
              "not %s: %s%s", verdict, result.output, result.errors);
}

static const char *format_row(double median, double low, double high, int count) {
    return format_text("b,1,v,%g,200,200,%g,%g,%d,us,\n", median, low, high, count);
}

Test(comparisons, a_change_counts_only_if_the_intervals_do_not_overlap) {
    assert_verdict(format_row(100, 98, 110, 50), format_row(120, 111, 125, 50), "", "SLOWER");
    assert_verdict(format_row(120, 111, 125, 50), format_row(100, 98, 110, 50), "", "faster");
    assert_verdict(format_row(100, 98, 110, 50), format_row(120, 109, 125, 50), "", "within noise");
    assert_verdict(format_row(120, 109, 125, 50), format_row(100, 98, 110, 50), "", "within noise");
    assert_verdict(format_row(0, 0, 0, 50), format_row(1, 1, 1, 50), "", "SLOWER");
}

Test(comparisons, a_change_below_the_noise_threshold_is_ignored) {
    assert_verdict(format_row(100, 100, 100, 50), format_row(104, 104, 104, 50), "",
                   "within noise");
    assert_verdict(format_row(100, 100, 100, 50), format_row(104, 104, 104, 50), "--noise 3",
                   "SLOWER");
}

Test(comparisons, repeated_runs_pool_their_samples_and_widen_the_noise) {
    const char *single_sample = format_row(100, 100, 100, 1);
    assert_verdict(single_sample, format_row(120, 119, 121, 50), "", "too few samples");
    assert_verdict(
        format_text("%s%s%s%s", single_sample, single_sample, single_sample, single_sample),
        format_row(120, 119, 121, 50), "", "SLOWER");
    assert_verdict(format_text("%s%s%s\xEF\xBB\xBF" HEADER "%s", single_sample, single_sample,
                               single_sample, format_row(125, 125, 125, 1)),
                   format_row(120, 119, 121, 50), "", "within noise");
}

Test(comparisons, four_consistent_runs_override_the_spread_within_each) {
    const char *wide = format_row(100, 50, 150, 30);
    const char *three_runs = format_text("%s%s%s", wide, wide, wide);
    assert_verdict(three_runs, format_row(120, 119, 121, 50), "", "within noise");
    assert_verdict(format_text("%s%s", three_runs, wide), format_row(120, 119, 121, 50), "",
                   "SLOWER");
}

Test(comparisons, the_table_shows_units_changes_unmatched_rows_and_setup_differences) {
    const command_result result =
        run_compare(CLEAN_CSV,
                    HEADER "latency,1,tidehaul,1,2,3,1,1,50,ticks,c\n"
                           "edit,512,tidehaul,2469,3000,3000,2400,2500,50,us,c\n",
                    "");
    cr_assert_str_eq(result.output,
                     "name        size            variant          before     after   change   "
                     "noise      p99  verdict\n"
                     "edit        512             tidehaul        1.23 ms   2.47 ms  +100.0%    "
                     "6.9%   +50.0%  SLOWER\n"
                     "edit        512             rebuild         6.25 us                          "
                     "            only before\n"
                     "latency     1               tidehaul                   1 tick                "
                     "            only after\n"
                     "\n1 slower, 0 faster, 1 only before, 1 only after.\n"
                     "The set-ups differ, as in edit:\n  before: a, b\n  after:  c\n");
}

Test(comparisons, a_six_column_file_has_too_few_samples_for_a_verdict) {
    const command_result result =
        run_compare(OLD_HEADER "\nedit,512,rebuild,3.125,4,5\n", CLEAN_CSV, "");
    cr_assert(strstr(result.output, "+100.0%") && strstr(result.output, "1 with too few samples"));
}

Test(comparisons, spreadsheet_exports_parse_like_the_clean_file) {
    static const char *const EXPORTED[] = {
        "\xEF\xBB\xBFname;size;variant;median_us;p99_us;max_us;low_us;high_us;samples;unit;"
        "setup\r\n"
        "edit;512;tidehaul;1234,5;2000;3000;1200;1250,25;50;us;a, b\r\n"
        "edit;512;rebuild;6,250;7;8;6;6,5;50;us;a, b\r\n;;;;;;;;;;\r\n",
        "My laptop, Monday\n\n" HEADER
        "\"edit\", \"512\" ,tidehaul ,\"1234,5\",2E+03,3000,1200,\"1250,25\",50,us,\"a, b\",,\r"
        "edit,512,rebuild,\"6,25\",7,8,6,\"6,5\",50,us,\"a, b\"",
        "\tMedian_us\tName\tSize\tVariant\tp99_us\tmax_us\tlow_us\thigh_us\tsamples\tremark\n"
        "0\t1234.5\tedit\t512\ttidehaul\t2000\t3000\t1200\t1250.25\t50\t\"two\n\"\"lines\"\"\"\n"
        "1\t6.25\tedit\t512\trebuild\t7\t8\t6\t6.5\t50\n",
    };
    const char *expected = run_compare(CLEAN_CSV, CLEAN_CSV, "").output;
    cr_assert(strstr(expected, "2 within noise"));
    for (size_t i = 0; i < THL_COUNT_OF(EXPORTED); i++) {
        const command_result result = run_compare(EXPORTED[i], CLEAN_CSV, "");
        cr_assert_str_eq(result.output, expected, "%zu: %s%s", i, result.output, result.errors);
    }
}

static void assert_error_output(command_result result, const char *cause) {
    cr_assert(result.exit_code == 1 && !*result.output && strstr(result.errors, cause),
              "not \"%s\": %s", cause, result.errors);
}

Test(comparisons, an_ambiguous_file_is_rejected_with_its_line_number) {
    static const char *const CASES[][2] = {
        {"", "b.csv: no column is called median_us"},
        {HEADER, "no results"},
        {"name|median_us\n", "line 1 has no comma, semicolon or tab"},
        {"title\nname,size,median_us\n", "line 2 has no column called variant"},
        {OLD_HEADER "\na,1,v,1,5,2,5,3,5\n", "line 2 has 9 columns, and the header 6"},
        {OLD_HEADER "\na,1,v,\"1,234\",2,3\n", "line 2 has \"1,234\", which may be thousands"},
        {"name;size;variant;median_us;p99_us;max_us\na;1;v;1.234;2;3\n", "may be thousands"},
        {OLD_HEADER "\na,1,v,1.5,\"1,234\",3\n", "use one decimal mark"},
        {OLD_HEADER "\na,1,v,\"1,234.5\",2,3\n", "thousands mark"},
        {OLD_HEADER "\r\n\r\na,1,v,12 ms,2,3\r\n", "line 3 has \"12 ms\" for median_us"},
        {OLD_HEADER "\na,1,v,nan,2,3\n", "\"nan\" for median_us"},
        {OLD_HEADER "\na,1,v,1\n", "\"\" for p99_us"},
        {OLD_HEADER "\n,1,v,1,2,3\n", "lacks its name"},
        {OLD_HEADER "\na,\"1,v,1,2,3\n", "line 2 opens a quote"},
        {HEADER "a,1,v,5,6,7,1,2,9,us,\n", "not between"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(CASES); i++) {
        assert_error_output(run_compare(CLEAN_CSV, CASES[i][0], ""), CASES[i][1]);
    }
    write_file(get_temporary_path("b.csv"), "\xFF\xFEn\0a\0", 6);
    assert_error_output(run_command(BENCH " --compare a.csv b.csv"), "b.csv: it is UTF-16");
    assert_error_output(run_command(BENCH " --compare none.csv a.csv"), "none.csv: No such file");
}

#include "bench/harness/number_format.h"
#include "bench/harness/samples.h"
#include "tests/support/assertions.h"

SUITE(statistics, ON_CPU);

static sample_stats summarise_countdown(uint32_t count, double divisor) {
    sample_set values = {};
    while (values.count < count) {
        samples_add(&values, count - values.count);
    }
    return samples_summarise(&values, divisor);
}

Test(statistics, a_summary_has_percentiles_and_keeps_the_sample_order) {
    const sample_stats stats = summarise_countdown(200, 2);
    cr_assert(stats.median == 50.25 && stats.p99 == 99 && stats.max == 100);
    cr_assert(stats.count == 200 && stats.in_order[0] == 100 && stats.in_order[199] == 0.5F);
}

Test(statistics, the_confidence_interval_of_the_median_matches_the_sign_test) {
    // The sample count, and the greatest k for which P(Binomial(count, 1/2) < k) is at most 2.5%.
    static const uint32_t RANKS[][2] = {{1, 1},  {5, 1},    {8, 1},      {9, 2},
                                        {20, 6}, {100, 40}, {4096, 1985}};
    for (size_t i = 0; i < THL_COUNT_OF(RANKS); i++) {
        const sample_stats stats = summarise_countdown(RANKS[i][0], 1);
        assert_near(stats.low, RANKS[i][1], 0);
        assert_near(stats.high, RANKS[i][0] + 1 - RANKS[i][1], 0);
    }
}

Test(statistics, times_are_formatted_with_three_significant_digits) {
    static const struct {
        double us;
        const char *text;
    } CASES[] = {{0, "0.00 ns"},        {0.0312, "31.2 ns"}, {0.9996, "1.00 us"},
                 {9.996, "10.0 us"},    {999.4, "999 us"},   {113163.11, "113 ms"},
                 {7012345.6, "7.01 s"}, {4e9, "4000 s"}};
    for (size_t i = 0; i < THL_COUNT_OF(CASES); i++) {
        const formatted_text actual = format_duration(CASES[i].us);
        cr_assert_str_eq(actual.text, CASES[i].text);
    }
}

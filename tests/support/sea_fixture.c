#include "tests/support/sea_fixture.h"

#include "tests/support/assertions.h"

thl_sea_desc get_gale_desc(uint32_t size, uint32_t cascade_count) {
    thl_sea_desc desc = thl_sea_defaults();
    desc.seed = 7;
    desc.size = size;
    desc.cascade_count = cascade_count;
    desc.foam_seconds = 0.3F;
    desc.weather = (thl_weather){.wind_speed = 19, .wind_heading = 0.7F, .fetch = 50000};
    return desc;
}

static void destroy_sea(void *sea) {
    thl_sea_destroy(sea);
}

thl_sea *create_sea(thl_sea_desc desc) {
    return register_cleanup(assert_created(thl_sea_create(&desc, &last_error)), destroy_sea);
}

thl_sea *create_small_sea(void) {
    return create_sea(get_gale_desc(THL_MIN_SEA_SIZE, 3));
}

thl_sea *create_repeating_sea(void) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    memcpy(desc.cascade_lengths, (double[]){500, 100, 20}, sizeof(double[3]));
    return create_sea(desc);
}

size_t get_texel_count(const thl_sea *sea) {
    const thl_sea_info info = thl_sea_get_info(sea);
    return (size_t)info.size * info.size * info.cascade_count;
}

double compute_significant_height(const thl_wave_texel *texels, const thl_sea *sea) {
    double sum = 0;
    for (size_t i = 0; i < get_texel_count(sea); i++) {
        sum += (double)texels[i].displacement[1] * texels[i].displacement[1];
    }
    return 4 * sqrt(sum) / thl_sea_get_info(sea).size;
}

void expect_fields_within(const char *label, const thl_wave_texel *texels,
                          const thl_wave_texel *expected, size_t count, double bound) {
    static const char *const NAMES[WAVE_FIELD_COUNT] = {
        "x shift", "height", "z shift", "foam", "x slope", "z slope", "x stretch", "z stretch"};
    double error[WAVE_FIELD_COUNT] = {};
    double signal[WAVE_FIELD_COUNT] = {};
    for (size_t i = 0; i < count; i++) {
        float actual_fields[WAVE_FIELD_COUNT];
        float expected_fields[WAVE_FIELD_COUNT];
        memcpy(actual_fields, &texels[i], sizeof actual_fields);
        memcpy(expected_fields, &expected[i], sizeof expected_fields);
        for (int field = 0; field < WAVE_FIELD_COUNT; field++) {
            const double difference = (double)actual_fields[field] - expected_fields[field];
            error[field] += difference * difference;
            signal[field] += (double)expected_fields[field] * expected_fields[field];
        }
    }
    for (int field = 0; field < WAVE_FIELD_COUNT; field++) {
        expect_within(format_text("%s, %s", label, NAMES[field]),
                      sqrt(error[field] / signal[field]), bound);
    }
}

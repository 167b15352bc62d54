#include "tests/support/queries.h"

#include "examples/scenes/random.h"
#include "sim/sea/sea.h"
#include "tests/support/assertions.h"
#include "tests/support/sea_fixture.h"

static constexpr int TIMEOUT_SECONDS = 300;

static const void *copy_array(const void *items, size_t count, size_t item_size) {
    return count ? memcpy(allocate_scratch(count, item_size), items, count * item_size) : nullptr;
}

thl_answers wait_for_answers(thl_lift *lift) {
    thl_answers answers;
    assert_ok(thl_lift_take_answers(lift, TIMEOUT_SECONDS, &answers, &last_error));
    answers.points = copy_array(answers.points, answers.point_count, sizeof *answers.points);
    answers.hits = copy_array(answers.hits, answers.hit_count, sizeof *answers.hits);
    return answers;
}

static thl_answers run_query(thl_lift *lift, thl_request request) {
    assert_ok(thl_lift_query(lift, &request, &last_error));
    const thl_answers answers = wait_for_answers(lift);
    cr_assert(answers.point_count == request.point_count && answers.hit_count == request.ray_count);
    cr_assert(thl_lift_take_answers(lift, 0, &(thl_answers){}, nullptr) == THL_NOT_READY);
    return answers;
}

const thl_point_answer *query_points(thl_lift *lift, const thl_point *points, uint32_t count,
                                     uint32_t asks) {
    return run_query(lift, (thl_request){.points = points, .point_count = count, .asks = asks})
        .points;
}

const thl_hit *cast_rays(thl_lift *lift, const thl_ray *rays, uint32_t count) {
    return run_query(lift, (thl_request){.rays = rays, .ray_count = count}).hits;
}

thl_point *create_random_points(uint64_t seed, double extent, uint32_t count) {
    random_stream random = {.seed = seed};
    thl_point *points = allocate_scratch(count, sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        const double spacing = i % 10 ? 1.0 / 64 : 2;
        points[i].x =
            i % 20 ? trunc(next_random_double(&random, -extent, extent) / spacing) * spacing : 0;
        points[i].z = trunc(next_random_double(&random, -extent, extent) / spacing) * spacing;
    }
    return points;
}

thl_ray *create_random_rays(uint64_t seed, double extent, uint32_t count) {
    random_stream random = {.seed = ~seed};
    const thl_point *starts = create_random_points(seed, extent, count);
    thl_ray *rays = allocate_scratch(count, sizeof *rays);
    for (uint32_t i = 0; i < count; i++) {
        const double heading = next_random_double(&random, -THL_PI, THL_PI);
        const double depression_angle = next_random_double(&random, THL_PI / 9, THL_PI / 2);
        rays[i] = (thl_ray){
            .x = starts[i].x,
            .z = starts[i].z,
            .y = (float)next_random_double(&random, 9, 20),
            .direction = {(float)(sin(heading) * cos(depression_angle)),
                          (float)-sin(depression_angle),
                          (float)(cos(heading) * cos(depression_angle))},
            .length = 150,
        };
    }
    return rays;
}

double get_distance_3d(const float a[3], const float b[3]) {
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

void sample_displacement(const thl_sea *sea, const thl_wave_texel *texels, double x, double z,
                         double sum[3]) {
    const int64_t size = sea->desc.size;
    sum[0] = sum[1] = sum[2] = 0;
    for (int64_t cascade = 0; cascade < sea->desc.cascade_count; cascade++) {
        const double u = x / sea->cascades[cascade].length * (double)size;
        const double v = z / sea->cascades[cascade].length * (double)size;
        for (int corner = 0; corner < 4; corner++) {
            const int64_t column = (int64_t)floor(u) + (corner & 1);
            const int64_t row = (int64_t)floor(v) + (corner >> 1);
            const double weight = (1 - fabs(u - (double)column)) * (1 - fabs(v - (double)row));
            const thl_wave_texel *texel =
                &texels[(cascade * size + (row & (size - 1))) * size + (column & (size - 1))];
            for (int axis = 0; axis < 3; axis++) {
                sum[axis] += weight * texel->displacement[axis];
            }
        }
    }
}

thl_sea *create_wind_sea(float wind_speed, float fetch) {
    thl_sea_desc desc = thl_sea_defaults();
    desc.foam_seconds = 0;
    desc.weather = (thl_weather){.wind_speed = wind_speed, .wind_heading = 2, .fetch = fetch};
    return create_sea(desc);
}

double isolate_highest_wave(thl_sea *sea, double wave_vector[2]) {
    uint32_t highest = 0;
    float amplitude = 0;
    for (uint32_t i = 0; i < sea->mode_count; i++) {
        const float larger =
            fmaxf(sea->modes[i].forward_amplitude, sea->modes[i].backward_amplitude);
        highest = larger > amplitude ? i : highest;
        amplitude = fmaxf(amplitude, larger);
    }
    const thl_cascade *cascade = &sea->cascades[0];
    const int32_t nx = (int32_t)(highest % cascade->mode_extent);
    const int32_t nz = (int32_t)(highest / cascade->mode_extent) - (int32_t)cascade->mode_extent;
    for (uint32_t i = 0; i < sea->mode_count; i++) {
        // On the line nx = 0 the wave has two entries.
        const bool is_kept = i == highest || (nx == 0 && i == thl_get_mode_index(cascade, 0, -nz));
        sea->modes[i].forward_amplitude =
            is_kept && sea->modes[i].forward_amplitude == amplitude ? 0.75F : 0;
        sea->modes[i].backward_amplitude =
            is_kept && sea->modes[i].backward_amplitude == amplitude ? 0.75F : 0;
    }
    const double step = thl_get_wave_number_step(cascade);
    const double signed_step = sea->modes[highest].forward_amplitude > 0 ? step : -step;
    wave_vector[0] = nx * signed_step;
    wave_vector[1] = nz * signed_step;
    return hypot(nx, nz) * step;
}

#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

SUITE(rays, ON_CPU | ON_GL | ON_ZINK);

static constexpr int RAY_COUNT = 1000;

static thl_lift *create_updated_lift(const thl_ground *ground, const thl_sea *sea) {
    thl_lift *lift = create_lift(ground, sea);
    step_lift_to(lift, (thl_hand_over){}, 4);
    return lift;
}

static thl_point get_ray_point(const thl_ray *ray, double distance) {
    return (thl_point){ray->x + ray->direction[0] * distance,
                       ray->z + ray->direction[2] * distance};
}

Test(rays, a_tilted_plane_is_hit_at_the_closed_form_intersection) {
    const plane slope = {-3, 0.04, -0.02};
    thl_ground *ground = create_ground(1.7);
    set_plane(ground, (thl_rect){-192, -192, 385, 385}, slope);
    thl_ray *rays = create_random_rays(1, 100, RAY_COUNT);
    for (int n = 0; n < RAY_COUNT; n++) {
        rays[n].ignores = THL_HIT_WATER;
    }
    const thl_hit *hits = cast_rays(create_updated_lift(ground, nullptr), rays, RAY_COUNT);
    const double norm = hypot(1, hypot(slope.slope_x, slope.slope_z));
    const float normal[3] = {(float)(-slope.slope_x / norm), (float)(1 / norm),
                             (float)(-slope.slope_z / norm)};
    for (int n = 0; n < RAY_COUNT; n++) {
        const float *direction = rays[n].direction;
        const double distance =
            (rays[n].y - get_plane_height(slope, rays[n].x, rays[n].z)) /
            (slope.slope_x * direction[0] + slope.slope_z * direction[2] - direction[1]);
        const thl_point point = get_ray_point(&rays[n], distance);
        const float position[3] = {(float)point.x, (float)get_plane_height(slope, point.x, point.z),
                                   (float)point.z};
        cr_assert(hits[n].kind == THL_HIT_TERRAIN);
        assert_near(hits[n].distance, distance, 0.001);
        assert_near(get_distance_3d(hits[n].position, position), 0, 0.001);
        assert_near(get_distance_3d(hits[n].normal, normal), 0, 1e-4);
    }
}

Test(rays, each_part_of_the_harbour_is_hit_from_each_side) {
    const uint32_t solids = THL_HIT_TERRAIN | THL_HIT_DECK;
    const struct {
        thl_ray ray;
        thl_hit_kind kind;
        float distance, normal[3];
    } cases[] = {
        {{20, 1, 20, {0, -5, 0}, 99, 0}, THL_HIT_DECK, 12, {0, 1, 0}},
        {{20, 1, 5, {0, 1, 0}, 99, 0}, THL_HIT_DECK, 3, {0, -1, 0}},
        {{20, 1, 5, {0, -1, 0}, 99, 0}, THL_HIT_WATER, 5, {0, 1, 0}},
        {{20, 1, 20, {0, -1, 0}, 99, THL_HIT_DECK}, THL_HIT_WATER, 20, {0, 1, 0}},
        {{20, 1, -1, {0, 1, 0}, 99, 0}, THL_HIT_WATER, 1, {0, 1, 0}},
        {{20, 1, 20, {0, -1, 0}, 11.9F, 0}, THL_HIT_NOTHING, 0, {0}},
        // Under the bridge to the quay's side, then to the quay's end.
        {{21, -20, 1, {0, 0, 1}, 99, 0}, THL_HIT_DECK, 60, {0, 0, -1}},
        {{70, 45, 1, {-1, 0, 0}, 99, 0}, THL_HIT_DECK, 10, {1, 0, 0}},
        {{-60, 20, 1, {1, 0, 0}, 99, 0}, THL_HIT_TERRAIN, 0, {0, 1, 0}},
        // Dry land has no water under it.
        {{-60, 20, 9, {0, -1, 0}, 99, solids}, THL_HIT_NOTHING, 0, {0}},
        {{900, 0, 9, {0, -1, 0}, 200, THL_HIT_WATER}, THL_HIT_TERRAIN, 109, {0, 1, 0}},
        {{900, 0, 9, {1, 1, 0}, THL_MAX_RAY_METRES, 0}, THL_HIT_NOTHING, 0, {0}},
    };
    thl_lift *lift = create_updated_lift(create_harbour(0, 0), nullptr);
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        const thl_hit *hit = cast_rays(lift, &cases[i].ray, 1);
        cr_assert(hit->kind == cases[i].kind, "case %zu hit %u", i, hit->kind);
        assert_near(hit->distance, cases[i].distance, 1e-4);
        assert_near(get_distance_3d(hit->normal, cases[i].normal), 0, 1e-5);
    }
}

Test(rays, no_ray_passes_between_the_tiles_of_a_ramp) {
    thl_ray *rays = create_random_rays(1, 1, RAY_COUNT);
    for (int n = 0; n < RAY_COUNT; n++) {
        // Each is aimed at a corner that four of the ramp's tiles share.
        const int tiles = 1 + n % 14;
        const thl_point corner = {HARBOUR_RAMP_FOOT + 2 * tiles, 2 * (n % 3 - 1)};
        rays[n].direction[0] = (float)-rays[n].x * 8;
        rays[n].direction[1] = HARBOUR_LAND_HEIGHT + 0.4F * (float)tiles - rays[n].y;
        rays[n].direction[2] = (float)-rays[n].z * 8;
        rays[n].x = corner.x + rays[n].x * 8;
        rays[n].z = corner.z + rays[n].z * 8;
    }
    const thl_hit *hits =
        cast_rays(create_updated_lift(create_harbour(0, 0), nullptr), rays, RAY_COUNT);
    for (int n = 0; n < RAY_COUNT; n++) {
        cr_assert(hits[n].kind == THL_HIT_DECK, "ray %d", n);
    }
}

/// Steps along `ray` until it is inside a solid or has crossed an open deck.
static thl_hit march_ray(const thl_ground *ground, const thl_ray *ray, double step) {
    int last_side = 0;
    for (int i = 0; i * step <= ray->length; i++) {
        const double distance = i * step;
        const double y = ray->y + ray->direction[1] * distance;
        thl_ground_sample low;
        thl_ground_sample high;
        (void)thl_ground_sample_at(ground, get_ray_point(ray, distance), THL_LEVEL_GROUND, &low,
                                   nullptr);
        (void)thl_ground_sample_at(ground, get_ray_point(ray, distance), THL_LEVEL_DECK, &high,
                                   nullptr);
        const int side = high.on_deck * (y > high.height ? 1 : -1);
        if (y <= low.height || side * last_side < 0) {
            return (thl_hit){.distance = (float)distance, .kind = THL_HIT_TERRAIN};
        }
        last_side = side;
    }
    return (thl_hit){};
}

Test(rays, hits_on_hills_and_decks_match_ray_marching) {
    const double step = 0.01;
    const thl_ground *ground = create_harbour(0, 0);
    thl_ray *rays = create_random_rays(2, 110, RAY_COUNT);
    for (int n = 0; n < RAY_COUNT; n++) {
        rays[n].ignores = THL_HIT_WATER;
        rays[n].length = 40;
    }
    const thl_hit *hits = cast_rays(create_updated_lift(ground, nullptr), rays, RAY_COUNT);
    int counts[THL_HIT_INVALID + 1] = {};
    for (int n = 0; n < RAY_COUNT; n++) {
        const thl_hit expected = march_ray(ground, &rays[n], step);
        assert_near(hits[n].distance, expected.distance - (expected.kind ? step / 2 : 0),
                    step / 2 + 0.001);
        counts[hits[n].kind]++;
    }
    cr_assert(counts[THL_HIT_NOTHING] > 10 && counts[THL_HIT_TERRAIN] > 10 &&
              counts[THL_HIT_DECK] > 10);
}

Test(rays, a_single_peak_is_hit_from_far_away_even_on_a_chunk_boundary_until_removed) {
    static const int32_t PEAKS[][2] = {{3, 5}, {8, 16}, {-8, 7}, {64, 0}, {-64, -64}, {63, -1}};
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-128, -128, 257, 257}, (plane){.height = 1});
    thl_lift *lift = create_lift(ground, nullptr);
    for (size_t i = 0; i < 2 * THL_COUNT_OF(PEAKS); i++) {
        const int32_t *peak = PEAKS[i / 2];
        const bool has_peak = i % 2 == 0;
        set_plane(ground, (thl_rect){peak[0], peak[1], 1, 1}, (plane){.height = has_peak ? 11 : 1});
        step_lift_to(lift, (thl_hand_over){}, (int64_t)i);
        thl_ray rays[24];
        for (size_t n = 0; n < THL_COUNT_OF(rays); n++) {
            const double heading = THL_PI * (double)n / 12;
            rays[n] = (thl_ray){2 * peak[0] - 900 * sin(heading),
                                2 * peak[1] - 900 * cos(heading),
                                10,
                                {(float)sin(heading), 0, (float)cos(heading)},
                                2000,
                                0};
        }
        const thl_hit *hits = cast_rays(lift, rays, THL_COUNT_OF(rays));
        for (size_t n = 0; n < THL_COUNT_OF(rays); n++) {
            // A metre below its top, the peak is 0.14 to 0.2 m in radius.
            assert_near(hits[n].distance, has_peak ? 899.83 : 0, 0.04);
        }
    }
}

Test(rays, rays_hit_the_first_intersection_with_the_queried_water_surface) {
    constexpr int SAMPLES = 200;
    thl_lift *lift = create_updated_lift(nullptr, create_small_sea());
    thl_ray *rays = create_random_rays(3, 500, RAY_COUNT);
    for (int n = 0; n < RAY_COUNT; n += 2) {
        // Half of the rays are shallow enough to pass over several crests.
        const float horizontal_length =
            hypotf(rays[n].direction[0], rays[n].direction[2]) / sqrtf(0.99F);
        rays[n] = (thl_ray){rays[n].x,
                            rays[n].z,
                            8,
                            {rays[n].direction[0] / horizontal_length, -0.1F,
                             rays[n].direction[2] / horizontal_length},
                            150,
                            0};
    }
    const thl_hit *hits = cast_rays(lift, rays, RAY_COUNT);
    thl_point *points = allocate_scratch((size_t)RAY_COUNT * SAMPLES, sizeof *points);
    for (int i = 0; i < RAY_COUNT * SAMPLES; i++) {
        const int n = i / SAMPLES;
        points[i] =
            get_ray_point(&rays[n], hits[n].distance * (1 - (double)(i % SAMPLES) / SAMPLES));
    }
    const thl_point_answer *water = query_points(lift, points, RAY_COUNT * SAMPLES,
                                                 THL_ASK_WATER_HEIGHT | THL_ASK_WATER_NORMAL);
    double max_depth = 0;
    for (int i = 0; i < RAY_COUNT * SAMPLES; i++) {
        const int n = i / SAMPLES;
        const double distance = hits[n].distance * (1 - (double)(i % SAMPLES) / SAMPLES);
        max_depth =
            fmax(max_depth, water[i].water_height - (rays[n].y + rays[n].direction[1] * distance));
        if (i % SAMPLES == 0) {
            cr_assert(hits[n].kind == THL_HIT_WATER);
            assert_near(hits[n].position[1], water[i].water_height, 0.002);
            assert_near(get_distance_3d(hits[n].normal, water[i].water_normal), 0, 0.01);
        }
    }
    expect_within("under water before the hit", max_depth, 0.01);
}

Test(rays, the_longest_ray_reaches_its_end_over_a_rough_sea) {
    thl_ground *ground = create_ground(2);
    const int32_t far_chunk = 45;
    set_plane(ground, get_chunk_samples(far_chunk, far_chunk), (plane){.height = 50});
    const thl_sea *sea = create_small_sea();
    // Above every crest, but low enough that the water must be searched all the way.
    const float y = 1.3F * (float)thl_sea_get_info(sea).significant_height;
    const thl_ray ray = {0, 1, y, {1, 0, 1}, THL_MAX_RAY_METRES, 0};
    const thl_hit *hit = cast_rays(create_updated_lift(ground, sea), &ray, 1);
    cr_assert(hit->kind == THL_HIT_TERRAIN);
    assert_near(hit->position[0], 2 * THL_CHUNK_TILES * far_chunk, 2);
}

// Each culling stage must change no pixel, and remove nearly all instances in the scenes that it is
// meant for.
#include "examples/scenes/noise.h"
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/render_fixture.h"
#include "tests/support/sea_fixture.h"

SUITE(culling, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static constexpr int WIDTH = 120;
static constexpr int HEIGHT = 75;
static constexpr int ROOMS_PER_SIDE = 6;
static constexpr int ROOM_METRES = 24;
static constexpr int ROOM_HEIGHT = 8;
static constexpr int DOOR_METRES = 4;

static constexpr float WALL_HALF_THICKNESS = 0.4F;
static constexpr float BUILDING_HEADING = 0.5F;

typedef struct culling_fixture {
    thl_renderer *renderer;
    thl_culler *culler;
    uint32_t instance_count;
    random_stream random;
} culling_fixture;

static float get_random_float(culling_fixture *fixture, double low, double high) {
    return (float)next_random_double(&fixture->random, low, high);
}

static void add_prop(culling_fixture *fixture, thl_prop_desc desc) {
    desc.look = (thl_look){
        {(uint8_t)(37 * fixture->instance_count), (uint8_t)(101 * fixture->instance_count), 60},
        255,
        false};
    assert_ok(thl_renderer_add_prop(fixture->renderer, &desc, nullptr, &last_error));
    fixture->instance_count++;
}

/// Creates a grid of vehicles within `extent`, and a randomly rotated prop between each four. None
/// intersect, since the result of z-fighting would depend on the draw order.
static culling_fixture create_culling_fixture(thl_ground *ground, const thl_sea *sea,
                                              int32_t count_per_side, double extent,
                                              uint32_t layers) {
    const uint32_t count = (uint32_t)(count_per_side * count_per_side);
    const double step = 2 * extent / count_per_side;
    thl_pose2 *poses = allocate_scratch(count, sizeof *poses);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / (uint32_t)count_per_side;
        poses[i] = (thl_pose2){.x = step * (i % (uint32_t)count_per_side + 0.25) - extent,
                               .z = step * (row + 0.25) - extent,
                               .heading = (float)i,
                               .type = AMPHIBIAN};
    }
    thl_lift *lift = create_renderable_lift(ground, sea);
    step_lift_to(lift, get_full_hand_over(poses, count), 5);
    thl_renderer_desc desc = thl_renderer_defaults(lift);
    desc.layers = layers;
    desc.shadow_size = 256;
    culling_fixture fixture = {
        .renderer = create_renderer(desc), .instance_count = count, .random = {1, 0}};
    fixture.culler = thl_renderer_culler(fixture.renderer);
    const float size = (float)fmin(step / 8, 3);
    const uint32_t mesh = add_mesh(
        fixture.renderer, create_box_mesh(size, 1.2F * size, 2 * size, (pixel){255, 0, 0, 255}));
    assert_ok(thl_renderer_set_type_mesh(fixture.renderer, AMPHIBIAN, mesh, &last_error));
    for (uint32_t i = 0; i < count; i++) {
        thl_prop_desc prop = thl_prop_defaults(mesh);
        thl_ground_sample sample;
        prop.x = poses[i].x + step / 2;
        prop.z = poses[i].z + step / 2;
        assert_ok(thl_ground_sample_at(ground, (thl_point){prop.x, prop.z}, THL_LEVEL_GROUND,
                                       &sample, &last_error));
        prop.y = fmaxf(sample.height, 0) + 1;
        for (int axis = 0; axis < 3; axis++) {
            prop.rotation[axis] = get_random_float(&fixture, -1, 1);
            prop.scale[axis] = get_random_float(&fixture, 0.3, 1.1);
        }
        add_prop(&fixture, prop);
    }
    return fixture;
}

static thl_ground *create_hills(void) {
    constexpr int SAMPLES = 257;
    float *heights = allocate_scratch((size_t)SAMPLES * SAMPLES, sizeof *heights);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        const int row = i / SAMPLES;
        heights[i] = (float)(6 + 22 * sample_noise(1, i % SAMPLES / 22.0, row / 22.0));
    }
    thl_ground *ground = create_ground(2);
    assert_ok(thl_ground_set_heights(ground, (thl_rect){-128, -128, SAMPLES, SAMPLES}, heights,
                                     &last_error));
    build_deck(ground, (thl_rect){-70, -3, 140, 6}, THL_DECK_OPEN, 30, 34);
    return ground;
}

static thl_ground *create_flat_ground(void) {
    thl_ground *ground = create_ground(8);
    set_plane(ground, (thl_rect){-128, -128, 257, 257}, (plane){.height = 0.5});
    return ground;
}

static const pixel *render_with_stages(culling_fixture *fixture, const render_fixture *target,
                                       test_view view, uint32_t stages,
                                       thl_cull_counters *counters) {
    assert_ok(thl_culler_set_stages(fixture->culler, stages, &last_error));
    const pixel *pixels = render_view(target, fixture->renderer, view);
    const thl_cull_counters result = *counters = thl_culler_get_counters(fixture->culler, true);
    cr_assert(result.removed_by_cells + result.removed_by_frustum + result.removed_by_portals +
                  result.removed_by_occlusion + result.visible ==
              fixture->instance_count);
    return pixels;
}

/// Renders unrelated random cameras with and without `stage`. Returns the mean fraction of
/// instances that it removed.
static double expect_same_images(culling_fixture *fixture, uint32_t stage, uint32_t base_stages,
                                 int camera_count, double extent, double max_eye_height) {
    const render_fixture *targets[CONVENTION_COUNT];
    for (int i = 0; i < CONVENTION_COUNT; i++) {
        targets[i] = create_render_fixture(get_convention_desc(i, WIDTH, HEIGHT));
    }
    double removed = 0;
    for (int trial = 0; trial < camera_count; trial++) {
        test_view view = {.ortho_half_height =
                              trial % 4 == 3 ? get_random_float(fixture, 5, 40) : 0};
        view.far = get_random_float(fixture, 60, view.ortho_half_height > 0 ? 200 : 1500);
        view.near = get_random_float(fixture, 0.1, 3);
        for (int axis = 0; axis < 3; axis++) {
            view.eye[axis] = axis == 1 ? get_random_float(fixture, 1, max_eye_height)
                                       : get_random_float(fixture, -extent, extent);
            view.target[axis] = axis == 1 ? get_random_float(fixture, 0, 10)
                                          : get_random_float(fixture, -extent, extent);
        }
        const render_fixture *target = targets[trial % CONVENTION_COUNT];
        thl_cull_counters with_stage;
        thl_cull_counters without_stage;
        const pixel *culled =
            render_with_stages(fixture, target, view, stage | base_stages, &with_stage);
        const size_t changed = count_different_pixels(
            target, culled, render_with_stages(fixture, target, view, base_stages, &without_stage));
        cr_expect(changed == 0, "camera %d: %zu pixels differ", trial, changed);
        removed += (double)(without_stage.visible - with_stage.visible) / without_stage.visible /
                   camera_count;
    }
    cr_log_info("the stage removed %.0f%% on average", 100 * removed);
    return removed;
}

static thl_cull_counters cull_view(culling_fixture *fixture, test_view view, uint32_t stages) {
    const render_fixture *target = create_render_fixture(get_convention_desc(0, WIDTH, HEIGHT));
    thl_cull_counters counters;
    const pixel *unculled = render_with_stages(fixture, target, view, 0, &counters);
    cr_assert(counters.visible == fixture->instance_count);
    cr_expect(
        count_different_pixels(target, unculled,
                               render_with_stages(fixture, target, view, stages, &counters)) == 0);
    cr_assert(counters.visible > 0);
    return counters;
}

Test(culling, frustum_culling_changes_no_pixel) {
    culling_fixture fixture =
        create_culling_fixture(create_hills(), create_small_sea(), 24, 250, THL_DRAW_ALL);
    cr_assert(expect_same_images(&fixture, THL_CULL_FRUSTUM, 0, 20, 250, 70) > 0.5);
}

Test(culling, frustum_culling_removes_90_percent_of_a_wide_map_mostly_by_cell) {
    culling_fixture fixture =
        create_culling_fixture(create_flat_ground(), nullptr, 100, 1000, THL_DRAW_MESHES);
    const thl_cull_counters result = cull_view(
        &fixture, (test_view){.eye = {100, 120, 100}, .target = {0, 0, 0}}, THL_CULL_FRUSTUM);
    expect_within("fraction of instances remaining",
                  (double)result.visible / fixture.instance_count, 0.1);
    cr_expect(result.removed_by_cells > 0.4 * fixture.instance_count);
}

static void add_wall(culling_fixture *fixture, uint32_t mesh, thl_bounds wall) {
    thl_prop_desc desc = {mesh, wall.x, wall.z, wall.y - wall.half_size[1],
                          .rotation = {0, sinf(wall.heading / 2), 0, cosf(wall.heading / 2)}};
    memcpy(desc.scale, wall.half_size, sizeof desc.scale);
    // All walls have one colour, since they intersect.
    assert_ok(thl_renderer_add_prop(fixture->renderer, &desc, nullptr, &last_error));
    fixture->instance_count++;
}

static uint32_t add_wall_mesh(culling_fixture *fixture, bool occludes) {
    thl_mesh_desc mesh = create_box_mesh(2, 2, 2, (pixel){200, 200, 200, 255});
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        memcpy(((thl_vertex *)mesh.vertices)[i].normal, (float[]){0, -1, 0}, sizeof(float[3]));
    }
    mesh.occludes = occludes;
    return add_mesh(fixture->renderer, mesh);
}

Test(culling, occlusion_culling_changes_no_pixel) {
    culling_fixture fixture = create_culling_fixture(create_hills(), nullptr, 40, 250,
                                                     THL_DRAW_ALL & ~(uint32_t)THL_DRAW_WATER);
    const uint32_t mesh = add_wall_mesh(&fixture, true);
    for (int i = -2; i <= 2; i++) {
        add_wall(&fixture, mesh, (thl_bounds){90.0 * i, 50.0 * i, 20, {25, 25, 2}, (float)i});
    }
    cr_assert(expect_same_images(&fixture, THL_CULL_OCCLUSION, THL_CULL_FRUSTUM, 40, 250, 45) >
              0.25);
}

Test(culling, occlusion_culling_removes_90_percent_of_a_fleet_behind_a_ridge) {
    thl_ground *ground = create_flat_ground();
    set_plane(ground, (thl_rect){-128, -33, 257, 2}, (plane){.height = 25});
    culling_fixture fixture =
        create_culling_fixture(ground, nullptr, 60, 300, THL_DRAW_MESHES | THL_DRAW_TERRAIN);
    const thl_cull_counters result =
        cull_view(&fixture, (test_view){.eye = {0, 12, -700}, .target = {0, 12, 0}}, THL_CULL_ALL);
    expect_within("fraction of instances remaining",
                  1 - (double)result.removed_by_occlusion / fixture.instance_count, 0.1);
}

/// Converts a box from the building's frame, whose origin is its centre, to world space.
static thl_bounds get_building_bounds(float x, float y, float z, float half_x, float half_y,
                                      float half_z) {
    const float sine = sinf(BUILDING_HEADING);
    const float cosine = cosf(BUILDING_HEADING);
    return (thl_bounds){x * cosine + z * sine,
                        z * cosine - x * sine,
                        y,
                        {half_x, half_y, half_z},
                        BUILDING_HEADING};
}

static thl_bounds get_wall_bounds(bool along_x, float line, float centre, float half_length,
                                  float thickness) {
    return along_x ? get_building_bounds(centre, ROOM_HEIGHT / 2.F - 1, line, half_length,
                                         ROOM_HEIGHT / 2.F + 1, thickness)
                   : get_building_bounds(line, ROOM_HEIGHT / 2.F - 1, centre, thickness,
                                         ROOM_HEIGHT / 2.F + 1, half_length);
}

static uint32_t get_room_index(bool along_x, int line, int step) {
    return line < 0 || line == ROOMS_PER_SIDE
               ? THL_OUTSIDE
               : (uint32_t)(along_x ? line * ROOMS_PER_SIDE + step : step * ROOMS_PER_SIDE + line);
}

/// Adds a grid of rooms under one roof. Each wall has a doorway at a random position, and a third
/// of the doors are closed.
static void add_building(culling_fixture *fixture) {
    const float half = ROOM_METRES / 2.F;
    const float start = -ROOMS_PER_SIDE * half;
    const uint32_t mesh = add_wall_mesh(fixture, false);
    thl_room rooms[ROOMS_PER_SIDE * ROOMS_PER_SIDE];
    thl_portal portals[2 * ROOMS_PER_SIDE * (ROOMS_PER_SIDE + 1)];
    for (int i = 0; i < ROOMS_PER_SIDE * ROOMS_PER_SIDE; i++) {
        const int row = i / ROOMS_PER_SIDE;
        rooms[i] = (thl_room){
            get_building_bounds(start + half * (float)(2 * (i % ROOMS_PER_SIDE) + 1),
                                ROOM_HEIGHT / 2.F - 1, start + half * (float)(2 * row + 1), half,
                                ROOM_HEIGHT / 2.F + 1, half),
            WALL_HALF_THICKNESS};
    }
    add_wall(fixture, mesh,
             get_building_bounds(0, ROOM_HEIGHT, 0, -start, WALL_HALF_THICKNESS, -start));
    // The building needs a floor, since terrain is invisible from below.
    add_wall(fixture, mesh, get_building_bounds(0, -2, 0, -start, WALL_HALF_THICKNESS, -start));
    for (int i = 0; i < (int)THL_COUNT_OF(portals); i++) {
        const bool along_x = i % 2;
        const int line = i / 2 / ROOMS_PER_SIDE;
        const int step = i / 2 % ROOMS_PER_SIDE;
        const float line_position = start + ROOM_METRES * (float)line;
        const float wall_start = start + ROOM_METRES * (float)step;
        const float first_length = get_random_float(fixture, 1, ROOM_METRES - DOOR_METRES - 1);
        const float second_length = ROOM_METRES - DOOR_METRES - first_length;
        const float door = wall_start + first_length + DOOR_METRES / 2.F;
        add_wall(fixture, mesh,
                 get_wall_bounds(along_x, line_position, wall_start + first_length / 2,
                                 first_length / 2 + 0.01F, WALL_HALF_THICKNESS));
        add_wall(fixture, mesh,
                 get_wall_bounds(along_x, line_position,
                                 wall_start + ROOM_METRES - second_length / 2,
                                 second_length / 2 + 0.01F, WALL_HALF_THICKNESS));
        portals[i] = (thl_portal){
            get_wall_bounds(along_x, line_position, door, DOOR_METRES / 2.F, 0),
            {get_room_index(along_x, line - 1, step), get_room_index(along_x, line, step)},
            i % 3 == 0};
        if (portals[i].closed) {
            add_wall(fixture, mesh,
                     get_wall_bounds(along_x, line_position, door, DOOR_METRES / 2.F,
                                     WALL_HALF_THICKNESS / 2));
        }
    }
    assert_ok(thl_culler_set_rooms(fixture->culler, rooms, THL_COUNT_OF(rooms), portals,
                                   THL_COUNT_OF(portals), &last_error));
}

static culling_fixture create_building_fixture(int32_t count_per_side, double extent) {
    culling_fixture fixture = create_culling_fixture(create_flat_ground(), nullptr, count_per_side,
                                                     extent, THL_DRAW_MESHES | THL_DRAW_TERRAIN);
    add_building(&fixture);
    return fixture;
}

Test(culling, portal_culling_changes_no_pixel) {
    culling_fixture fixture = create_building_fixture(36, 110);
    cr_assert(expect_same_images(&fixture, THL_CULL_PORTALS, THL_CULL_FRUSTUM, 80, 90, 11) > 0.25);
}

Test(culling, portal_culling_removes_90_percent_of_instances_in_other_rooms) {
    culling_fixture fixture = create_building_fixture(110, 50);
    const thl_bounds corner = get_building_bounds(-70, 0, -70, 0, 0, 0);
    const thl_cull_counters result = cull_view(
        &fixture, (test_view){.eye = {(float)corner.x, 3, (float)corner.z}, .target = {0, 2, 0}},
        THL_CULL_PORTALS);
    expect_within("fraction of instances remaining",
                  1 - (double)result.removed_by_portals / fixture.instance_count, 0.1);
}

Test(culling, all_stages_together_change_no_pixel) {
    culling_fixture fixture = create_building_fixture(30, 110);
    cr_assert(expect_same_images(&fixture, THL_CULL_ALL, 0, 20, 90, 14) > 0.7);
}

#include "tests/support/full_scene.h"

#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

static constexpr int VEHICLE_COUNT = 9;

static void create_3d_objects(full_scene *scene, thl_gpu_desc gpu) {
    gpu.check_driver = false;
    gpu.wave_mips = true;
    const thl_lift_desc lift_desc = {.ground = create_harbour(0, 0), .sea = create_small_sea()};
    scene->lift = assert_created(thl_lift_create_gpu(&lift_desc, &gpu, &last_error));
    thl_renderer_desc desc = thl_renderer_defaults(scene->lift);
    desc.shadow_size = 256;
    scene->renderer = assert_created(thl_renderer_create(&desc, &last_error));
    const uint32_t mesh =
        add_mesh(scene->renderer, create_box_mesh(9, 9, 9, (pixel){255, 0, 0, 255}));
    assert_ok(thl_renderer_set_type_mesh(scene->renderer, TRUCK, mesh, &last_error));
    assert_ok(thl_renderer_set_look(scene->renderer, 0, (thl_look){.selected = true}, &last_error));
    scene->culler =
        assert_created(thl_culler_create(&(thl_culler_desc){.lift = scene->lift}, &last_error));
    scene->bounds_set = assert_created(thl_bounds_set_create(scene->culler, &last_error));
    assert_ok(thl_bounds_set_put(scene->bounds_set, 0, &(thl_bounds){.y = 30}, &last_error));
}

static void create_2d_objects(full_scene *scene, thl_gpu_desc gpu) {
    thl_atlas_desc atlas_desc = thl_atlas_defaults(gpu.loader);
    atlas_desc.page_size = 64;
    atlas_desc.restore_state = gpu.restore_state;
    scene->atlas = assert_created(thl_atlas_create(&atlas_desc, &last_error));
    const thl_image_desc image_desc = {
        .pixels = (const uint8_t[]){0, 255, 0, 128}, .width = 1, .height = 1};
    assert_ok(thl_atlas_add(scene->atlas, &image_desc, &scene->image, &last_error));

    thl_sprites_desc sprites_desc = thl_sprites_defaults(scene->atlas);
    sprites_desc.capacity = 16;
    scene->sprites = assert_created(thl_sprites_create(&sprites_desc, &last_error));
    const thl_sprite_look look = thl_sprite_look_defaults(scene->image, 8, 8);
    assert_ok(thl_sprites_take(scene->sprites, &look, &(thl_sprite_place){}, &scene->sprite,
                               &last_error));

    thl_tile_map_desc map_desc = thl_tile_map_defaults(scene->atlas, 4, 4);
    map_desc.cache_bytes = 4 << 20;
    scene->tile_map = assert_created(thl_tile_map_create(&map_desc, &last_error));
    const thl_tile_frame frame = {.image = scene->image, .size = {4, 4}};
    assert_ok(thl_tile_map_set_kind(scene->tile_map, 1, &frame, 1, &last_error));
}

full_scene create_full_scene(thl_gpu_desc gpu) {
    full_scene scene = {};
    create_3d_objects(&scene, gpu);
    create_2d_objects(&scene, gpu);
    return scene;
}

static void step_and_query_lift(full_scene *scene) {
    step_lift_to(
        scene->lift,
        get_full_hand_over(create_random_poses(1, TRUCK, 90, VEHICLE_COUNT), VEHICLE_COUNT),
        ++scene->tick);
    query_points(scene->lift, &(thl_point){}, 1, THL_ASK_ALL);
    cast_rays(scene->lift, create_random_rays(1, 10, 1), 1);
}

static void draw_2d_objects(const full_scene *scene, const thl_shot *shot,
                            const thl_culler *culler) {
    assert_ok(thl_tile_map_draw(scene->tile_map, shot, &last_error));
    assert_ok(thl_sprites_draw(scene->sprites, shot, culler, &last_error));
}

void draw_full_scene(full_scene *scene, const render_fixture *target) {
    step_and_query_lift(scene);
    // The sprite and the tile move in every frame, so a cached cell is redrawn.
    const int32_t column = (int32_t)(scene->tick % 4);
    assert_ok(thl_sprites_move(scene->sprites, &scene->sprite,
                               &(thl_sprite_place){.x = -8 - column, .y = 40}, 1, &last_error));
    uint32_t tiles[4] = {};
    tiles[column] = 1;
    assert_ok(thl_tile_map_set(scene->tile_map, 0, (thl_rect){0, 0, 4, 1}, tiles, &last_error));

    const thl_camera camera = create_camera(target, (test_view){.eye = {60, 70, 160}});
    assert_ok(thl_renderer_draw(scene->renderer, &camera, target->framebuffer, &last_error));
    assert_ok(thl_culler_look(scene->culler, &camera, &last_error));
    assert_ok(thl_culler_take_depth(scene->culler, target->framebuffer, &last_error));
    assert_ok(thl_bounds_set_cull(scene->bounds_set, &last_error));

    thl_shot shot = thl_shot_in_world(&camera, scene->lift);
    shot.framebuffer = target->framebuffer;
    draw_2d_objects(scene, &shot, scene->culler);
    shot = thl_shot_flat((thl_point){}, 1, target->desc.width, target->desc.height);
    shot.framebuffer = target->framebuffer;
    draw_2d_objects(scene, &shot, nullptr);
    cr_assert(thl_tile_map_get_counters(scene->tile_map).redrawn_cells > 0);
    (void)thl_culler_get_counters(scene->culler, false);
}

void destroy_full_scene(const full_scene *scene) {
    thl_tile_map_destroy(scene->tile_map);
    thl_sprites_destroy(scene->sprites);
    thl_atlas_destroy(scene->atlas);
    thl_bounds_set_destroy(scene->bounds_set);
    thl_culler_destroy(scene->culler);
    thl_renderer_destroy(scene->renderer);
    thl_lift_destroy(scene->lift);
}

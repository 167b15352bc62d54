#include "examples/demo/game.h"

#include "examples/demo/save_file.h"
#include "examples/scenes/errors.h"
#include "examples/scenes/island.h"
#include "examples/scenes/weather_scenery.h"

#include <cglm/cglm.h>
#include <math.h>
#include <stdlib.h>
#include <tidehaul/assets.h>
#include <tidehaul/reference.h>
#include <time.h>

static constexpr int TREE_UPDATES_PER_FRAME = 256;
static constexpr int VEGETATION_CELLS_PER_FRAME = 4;
static constexpr int CELLS_LOADED_PER_TICK = 8;
/// Metres from the origin to the view that trigger a rebase.
static constexpr int MAX_ORIGIN_DISTANCE = 2000;

static thl_status load_terrain(game_state *game, thl_error *error) {
    const demo_options *options = game->options;
    const thl_heightmap_desc desc = {.path = options->terrain_path,
                                     .low = (float)options->min_height,
                                     .high = (float)options->max_height};
    thl_heightmap *map = thl_heightmap_load(&desc, error);
    if (!map) {
        return error->status;
    }
    game->fleet.area = (thl_rect){0, 0, map->columns - 1, map->rows - 1};
    const thl_status status =
        thl_ground_set_heights(thl_world_ground(game->world),
                               (thl_rect){0, 0, map->columns, map->rows}, map->heights, error);
    thl_heightmap_destroy(map);
    return status;
}

static thl_status generate_island(game_state *game, thl_error *error) {
    const demo_options *options = game->options;
    const int32_t tiles = island_choose_size(options->vehicle_count, options->tile_size);
    game->fleet.area = (thl_rect){0, 0, tiles, tiles};
    if (options->endless) {
        return endless_load_island(game->world, &game->fleet, error);
    }
    TRY(island_generate(thl_world_ground(game->world), tiles, options->seed, error));
    return island_block_forest_tiles(thl_world_ground(game->world), tiles, options->seed, error);
}

thl_weather game_get_weather(const game_state *game, float wind_speed) {
    return (thl_weather){.wind_speed = wind_speed,
                         .wind_heading = 0.6F,
                         .fetch = (float)(game->options->fetch_km * 1000)};
}

static thl_status create_world(game_state *game, thl_error *error) {
    const demo_options *options = game->options;
    thl_world_desc desc = thl_world_defaults();
    desc.ground.tile_size = options->tile_size;
    desc.sea.seed = options->seed;
    desc.sea.tick_seconds = TICK_SECONDS;
    desc.sea.weather = game_get_weather(game, (float)options->wind_speed);

    if (options->spectrum_path) {
        desc.sea.weather.spectrum = THL_SPECTRUM_TABLE;
        TRY(thl_spectrum_load(&(thl_spectrum_desc){.path = options->spectrum_path},
                              &desc.sea.weather.table, error));
    }
    game->fleet = (fleet_state){.seed = options->seed,
                                .digs_per_minute = options->digs_per_minute,
                                .is_endless = options->endless};
    if (options->endless) {
        desc.streaming.source = endless_get_cell_source(&game->fleet);
        desc.streaming.cells_per_tick = CELLS_LOADED_PER_TICK;
        desc.streaming.rebuilds_untouched = true;
    }
    game->world = thl_world_create(&desc, error);
    if (!game->world) {
        return error->status;
    }
    TRY(options->terrain_path ? load_terrain(game, error) : generate_island(game, error));
    return fleet_populate_world(&game->fleet, game->world, options->vehicle_count, error);
}

thl_status game_build(game_state *game, const demo_options *options, thl_error *error) {
    *game = (game_state){.options = options};
    TRY(options->load_path ? save_file_read(options->load_path, &game->fleet, &game->world, error)
                           : create_world(game, error));
    const camera_option camera = options->has_camera
                                     ? options->camera
                                     : (camera_option){.target = game->fleet.viewpoint,
                                                       .heading_degrees = -132,
                                                       .pitch_degrees = 17,
                                                       .distance = 110};
    thl_ground_sample target_sample;
    game->origin = camera.target;
    // A loaded world keeps its saved view focus, so that it continues deterministically.
    if (game->fleet.is_endless && (!options->load_path || options->has_camera)) {
        TRY(endless_set_view_focus(game->world, game->origin, error));
        TRY(thl_world_load_needed(game->world, error));
    }
    TRY(thl_ground_sample_at(thl_world_ground(game->world), game->origin, THL_LEVEL_DECK,
                             &target_sample, error));
    game->view = (orbit_view){{0, target_sample.height + target_sample.water_depth, 0},
                              .heading = glm_rad((float)camera.heading_degrees),
                              .pitch = glm_rad((float)camera.pitch_degrees),
                              .distance = (float)camera.distance};
    return THL_OK;
}

static thl_lift *create_gpu_lift(const game_state *game, const thl_lift_desc *desc,
                                 thl_error *error) {
    thl_gpu_desc gpu = thl_gpu_defaults(game->loader);
    gpu.wave_mips = true;
    gpu.time_passes = !game->options->headless;
    return thl_lift_create_gpu(desc, &gpu, error);
}

thl_lift *game_create_lift(const game_state *game, const thl_lift_desc *desc, thl_error *error) {
    return game->options->use_cpu ? thl_lift_create_reference(desc, error)
                                  : create_gpu_lift(game, desc, error);
}

thl_status game_start(game_state *game, thl_gl_loader loader, thl_error *error) {
    const thl_lift_desc desc = thl_world_lift_desc(game->world);
    game->loader = loader;
    game->lift = game_create_lift(game, &desc, error);
    return game->lift ? thl_world_hand_over(game->world, game->lift, error) : error->status;
}

thl_status game_set_vehicle_look(game_state *game, thl_vehicle vehicle, bool selected,
                                 thl_error *error) {
    static const uint32_t TRUCK_COLOURS[] = {0x2466B0, 0x2E8B57, 0xEAEAE4};
    thl_vehicle_state state;
    TRY(thl_world_get_vehicle(game->world, vehicle, &state, error));
    const uint32_t colour_index = vehicle.slot % 6;
    thl_look look = state.type == THL_VEHICLE_TRUCK && colour_index < 3
                        ? get_tinted_look(TRUCK_COLOURS[colour_index])
                        : (thl_look){};
    look.selected = selected;
    return thl_renderer_set_look(game->target.renderer, vehicle.slot, look, error);
}

thl_status game_list_vehicles(const game_state *game, thl_found *vehicles, thl_error *error) {
    const uint32_t count = thl_world_get_counters(game->world).vehicles;
    *vehicles = (thl_found){.vehicles = calloc(count + 1, sizeof(thl_vehicle)), .capacity = count};
    return vehicles->vehicles ? thl_world_find_all(game->world, vehicles, error)
                              : set_memory_error(error, "the list of vehicles");
}

static thl_status init_vehicle_visuals(game_state *game, thl_error *error) {
    thl_found vehicles;
    thl_status status = game_list_vehicles(game, &vehicles, error);
    for (uint32_t i = 0; status == THL_OK && i < vehicles.count; i++) {
        status = game_set_vehicle_look(game, vehicles.vehicles[i], false, error);
    }
    if (status == THL_OK) {
        status = cargo_init(&game->cargo, game->world, &vehicles, game->render_lift, game->loader,
                            error);
    }
    free(vehicles.vehicles);
    return status;
}

thl_point game_get_view_target(const game_state *game) {
    return (thl_point){game->origin.x + game->view.target[0],
                       game->origin.z + game->view.target[2]};
}

thl_status game_start_drawing(game_state *game, int samples, thl_error *error) {
    const thl_lift_desc desc = thl_world_lift_desc(game->world);
    game->render_lift = game->options->use_cpu ? create_gpu_lift(game, &desc, error) : game->lift;
    if (!game->render_lift) {
        return error->status;
    }
    TRY(thl_world_hand_over(game->world, game->render_lift, error));
    const thl_renderer_desc renderer_desc = thl_renderer_defaults(game->render_lift);
    TRY(render_target_init(&game->target, &renderer_desc, game->loader, samples, error));
    TRY(init_vehicle_visuals(game, error));
    if (game->fleet.is_endless) {
        return endless_update_vegetation(&game->endless_trees, &game->target, game->world,
                                         game_get_view_target(game), UINT32_MAX, error);
    }
    return vegetation_create(&game->trees, &game->target, thl_world_ground(game->world),
                             game->world, game->fleet.area, error);
}

void game_release(game_state *game) {
    cargo_release(&game->cargo);
    vegetation_release(&game->trees);
    endless_release_vegetation(&game->endless_trees);
    track_props_release(&game->track);
    render_target_release(&game->target);
    if (game->render_lift != game->lift) {
        thl_lift_destroy(game->render_lift);
    }
    thl_lift_destroy(game->lift);
    thl_world_destroy(game->world);
}

static double get_thread_cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

thl_status game_step(game_state *game, thl_error *error) {
    if (game->fleet.is_endless && !game->options->headless) {
        TRY(endless_set_view_focus(game->world, game_get_view_target(game), error));
    }
    const double start = get_thread_cpu_seconds();
    TRY(fleet_step(&game->fleet, game->world, error));
    const double elapsed = get_thread_cpu_seconds() - start;
    game->ticks_run++;
    game->total_tick_seconds += elapsed;
    game->max_tick_seconds = fmax(game->max_tick_seconds, elapsed);
    TRY(cargo_handle_events(&game->cargo, game->world, error));
    return game_hand_over(game, error);
}

thl_status game_hand_over(game_state *game, thl_error *error) {
    if (game->render_lift && game->render_lift != game->lift) {
        TRY(thl_world_hand_over(game->world, game->render_lift, error));
    }
    return thl_world_hand_over(game->world, game->lift, error);
}

static thl_status update_origin(game_state *game, thl_error *error) {
    float *target = game->view.target;
    if (hypotf(target[0], target[2]) > MAX_ORIGIN_DISTANCE) {
        game->origin = game_get_view_target(game);
        target[0] = target[2] = 0;
    }
    return thl_lift_set_origin(game->render_lift, game->origin, error);
}

thl_status game_update_lifts(game_state *game, float fraction, thl_error *error) {
    const thl_time time = {thl_world_get_tick(game->world) - 1, fraction};
    if (game->render_lift) {
        TRY(update_origin(game, error));
    }
    if (game->render_lift && game->render_lift != game->lift) {
        TRY(thl_lift_update(game->render_lift, time, error));
    }
    return thl_lift_update(game->lift, time, error);
}

thl_status game_draw(game_state *game, int width, int height, thl_error *error) {
    thl_renderer *renderer = game->target.renderer;
    const thl_sea *sea = thl_world_lift_desc(game->world).sea;
    thl_scenery scenery = get_scenery_for_wind(
        thl_sea_get_conditions(sea, thl_world_get_tick(game->world)).wind_speed);
    scenery.shadow_distance = 120 + 3 * game->view.distance;
    scenery.visibility += 4 * game->view.distance;
    if (game->fleet.is_endless) {
        // Fog hides the edge of the loaded terrain.
        const double loaded_radius = ENDLESS_VIEW_CELLS * THL_CHUNK_TILES *
                                     thl_ground_tile_size(thl_world_ground(game->world));
        scenery.visibility =
            fminf(scenery.visibility, 1.5F * ((float)loaded_radius + game->view.distance));
        TRY(endless_update_vegetation(&game->endless_trees, &game->target, game->world,
                                      game_get_view_target(game), VEGETATION_CELLS_PER_FRAME,
                                      error));
    }
    TRY(thl_renderer_set_scenery(renderer, &scenery, error));
    TRY(vegetation_update_heights(&game->trees, renderer, thl_world_ground(game->world),
                                  TREE_UPDATES_PER_FRAME, error));
    TRY(track_props_update(&game->track, &game->target, game->world, error));
    TRY(render_target_draw(&game->target, width, height, &game->view, error));
    return cargo_draw(&game->cargo, &game->target, &game->view, game->render_lift, error);
}

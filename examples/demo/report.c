#include "examples/demo/report.h"

#include "examples/demo/save_file.h"
#include "examples/demo/screenshot.h"
#include "examples/scenes/errors.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tidehaul/queries.h>

static constexpr int WAVE_SAMPLES = 256;
static constexpr int WAVE_SPACING = 4;
static constexpr int GPU_TIMEOUT_SECONDS = 600;

typedef enum surface_kind {
    SURFACE_GROUND,
    SURFACE_DECK,
    SURFACE_RAIL,
    SURFACE_WATER,
    SURFACE_COUNT
} surface_kind;

static const char *const SURFACE_NAMES[SURFACE_COUNT] = {"ground", "deck", "rail", "water"};

static thl_status close_file(FILE *file, const char *path, thl_error *error) {
    const bool written = file && !ferror(file);
    return file && fclose(file) == 0 && written
               ? THL_OK
               : set_error(error, THL_ERROR_FILE, path, strerror(errno));
}

static thl_status borrow_latest_batch(thl_lift *lift, thl_batch *batch, thl_error *error) {
    const thl_status status = thl_lift_collect(lift, GPU_TIMEOUT_SECONDS, error);
    if (status == THL_NOT_READY) {
        return set_error(error, THL_ERROR_TIMEOUT, "the GPU", "timed out on the last tick");
    }
    return status == THL_OK ? thl_lift_borrow(lift, batch) : status;
}

static thl_vehicle_state get_vehicle_state(const game_state *game, thl_vehicle handle) {
    thl_vehicle_state vehicle = {};
    (void)thl_world_get_vehicle(game->world, handle, &vehicle, nullptr);
    return vehicle;
}

static surface_kind get_surface(const game_state *game, const thl_vehicle_state *vehicle) {
    if (vehicle->type == FLEET_LOCOMOTIVE || vehicle->type == FLEET_WAGON) {
        return SURFACE_RAIL;
    }
    thl_ground_sample sample = {};
    (void)thl_ground_sample_at(thl_world_ground(game->world), vehicle->placement.position,
                               vehicle->placement.level, &sample, nullptr);
    const bool floats = fleet_get_kind_type(vehicle->type).pose.floats;
    return sample.on_deck ? SURFACE_DECK : floats && sample.wet ? SURFACE_WATER : SURFACE_GROUND;
}

static thl_status write_poses(const game_state *game, const thl_found *vehicles, const char *path,
                              thl_error *error) {
    thl_batch batch;
    TRY(borrow_latest_batch(game->lift, &batch, error));
    FILE *file = fopen(path, "w");
    if (file) {
        fputs("id,kind,surface,x,z,heading,length,width,y,qx,qy,qz,qw\n", file);
    }
    for (uint32_t i = 0; file && i < vehicles->count; i++) {
        const thl_vehicle_state vehicle = get_vehicle_state(game, vehicles->vehicles[i]);
        const thl_placement placement = vehicle.placement;
        const thl_pose3 *pose = thl_batch_find_vehicle(&batch, vehicles->vehicles[i]);
        float length = 0;
        float width = 0;
        fleet_get_kind_size(vehicle.type, &length, &width);
        fprintf(file, "%u,%s,%s,%.5f,%.5f,%.7f,%g,%g,%.5f,%.7f,%.7f,%.7f,%.7f\n", i,
                fleet_get_kind_name(vehicle.type), SURFACE_NAMES[get_surface(game, &vehicle)],
                placement.position.x, placement.position.z, placement.heading, length, width,
                pose->position[1], pose->rotation[0], pose->rotation[1], pose->rotation[2],
                pose->rotation[3]);
    }
    thl_lift_return(game->lift, &batch);
    return close_file(file, path, error);
}

static thl_status query_wave_heights(const game_state *game, thl_lift *lift, thl_answers *answers,
                                     thl_error *error) {
    static thl_point points[WAVE_SAMPLES * WAVE_SAMPLES];
    for (int row = 0; row < WAVE_SAMPLES; row++) {
        for (int column = 0; column < WAVE_SAMPLES; column++) {
            points[row * WAVE_SAMPLES + column] =
                (thl_point){column * WAVE_SPACING, row * WAVE_SPACING};
        }
    }
    const thl_hand_over hand_over = {.tick = thl_world_get_tick(game->world)};
    const thl_request request = {
        .points = points, .point_count = WAVE_SAMPLES * WAVE_SAMPLES, .asks = THL_ASK_WATER_HEIGHT};
    TRY(thl_lift_hand_over(lift, &hand_over, error));
    TRY(thl_lift_update(lift, (thl_time){hand_over.tick, 0}, error));
    TRY(thl_lift_query(lift, &request, error));
    const thl_status status = thl_lift_take_answers(lift, GPU_TIMEOUT_SECONDS, answers, error);
    return status == THL_NOT_READY
               ? set_error(error, THL_ERROR_TIMEOUT, "the GPU", "timed out on the wave queries")
               : status;
}

static thl_status write_waves(const game_state *game, const char *path, thl_error *error) {
    const thl_lift_desc open_sea = {.sea = thl_world_lift_desc(game->world).sea};
    thl_lift *lift = game_create_lift(game, &open_sea, error);
    if (!lift) {
        return error->status;
    }
    thl_answers answers = {};
    thl_status status = query_wave_heights(game, lift, &answers, error);
    if (status == THL_OK) {
        FILE *file = fopen(path, "w");
        for (uint32_t i = 0; file && i < answers.point_count; i++) {
            fprintf(file, "%.5f%c", answers.points[i].water_height,
                    (i + 1) % WAVE_SAMPLES ? ',' : '\n');
        }
        status = close_file(file, path, error);
    }
    thl_lift_destroy(lift);
    return status;
}

static const char *get_device_name(const game_state *game) {
    if (game->options->use_cpu) {
        return "the CPU reference";
    }
    return (const char *)((PFNGLGETSTRINGPROC)game->loader("glGetString"))(GL_RENDERER);
}

static void print_summary(const game_state *game, const thl_found *vehicles) {
    uint32_t surface_counts[SURFACE_COUNT] = {};
    for (uint32_t i = 0; i < vehicles->count; i++) {
        const thl_vehicle_state vehicle = get_vehicle_state(game, vehicles->vehicles[i]);
        surface_counts[get_surface(game, &vehicle)]++;
    }
    const thl_sea_info sea = thl_sea_get_info(thl_world_lift_desc(game->world).sea);
    printf("lifted by: %s\n", get_device_name(game));
    const fleet_state *fleet = &game->fleet;
    printf("ground: %d by %d tiles of %g m, %u bridges, %u railways\n", fleet->area.columns,
           fleet->area.rows, thl_ground_tile_size(thl_world_ground(game->world)),
           fleet->bridge_count, fleet->railway_count);
    printf("sea: significant height %.3f m, peak period %.2f s\n", sea.significant_height,
           sea.peak_period);
    printf("vehicles: %u (%u on ground, %u on decks, %u on rails, %u on water)\n", vehicles->count,
           surface_counts[SURFACE_GROUND], surface_counts[SURFACE_DECK],
           surface_counts[SURFACE_RAIL], surface_counts[SURFACE_WATER]);
    printf("orders: %" PRIu64 " arrived, %" PRIu64 " unreachable, %" PRIu64 " stuck, %" PRIu64
           " trapped\n",
           fleet->arrived, fleet->unreachable, fleet->stuck, fleet->trapped);
    printf("trains: %u, with %" PRIu64 " arrivals\n", thl_world_get_counters(game->world).trains,
           fleet->train_arrivals);
    printf("ticks: %" PRId64 "\n", thl_world_get_tick(game->world));
    if (game->ticks_run > 0) {
        printf("simulation: %.2f ms a tick, %.2f ms at worst\n",
               1e3 * game->total_tick_seconds / (double)game->ticks_run,
               1e3 * game->max_tick_seconds);
    }
    if (game->options->screenshot_path) {
        printf("picture: %s\n", game->options->screenshot_path);
    }
    printf("hash: %016" PRIx64 "\n", thl_world_hash(game->world));
}

static thl_status write_requested_outputs(game_state *game, const thl_found *vehicles,
                                          thl_error *error) {
    const demo_options *options = game->options;
    // Save first, so that a failure to write another file cannot lose the game.
    if (options->save_path) {
        TRY(save_file_write(options->save_path, &game->fleet, game->world, error));
    }
    TRY(game_update_lifts(game, 1, error));
    if (options->poses_path) {
        TRY(write_poses(game, vehicles, options->poses_path, error));
    }
    if (options->waves_path) {
        TRY(write_waves(game, options->waves_path, error));
    }
    if (options->screenshot_path) {
        TRY(screenshot_write_game(game, options->screenshot_path, error));
    }
    print_summary(game, vehicles);
    return THL_OK;
}

thl_status write_results(game_state *game, thl_error *error) {
    thl_found vehicles;
    thl_status status = game_list_vehicles(game, &vehicles, error);
    if (status == THL_OK) {
        status = write_requested_outputs(game, &vehicles, error);
    }
    free(vehicles.vehicles);
    return status;
}

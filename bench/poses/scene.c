#include "bench/poses/scene.h"

#include "examples/scenes/island.h"
#include "examples/scenes/random.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/error.h"

#include <stdlib.h>

static constexpr int SEED = 1;
static constexpr int TICKS_PER_LAP = 128;

static constexpr double LAP_RADIUS = 4;
static constexpr float MIN_DRY_HEIGHT = 1.5F;
static constexpr float MIN_WATER_DEPTH = 8;

/// Land and floating kinds alternate.
static const uint16_t KINDS[FLEET_BASIC_KIND_COUNT] = {THL_VEHICLE_TRUCK, THL_VEHICLE_SHIP,
                                                       THL_VEHICLE_TRACKED, THL_VEHICLE_AMPHIBIAN};

/// Each vehicle drives around a circle.
typedef struct circular_path {
    thl_point centre;
    thl_angle first_heading;
    uint16_t type;
} circular_path;

thl_status pose_scene_init(pose_scene *scene, int32_t tiles, thl_error *error) {
    const thl_ground_desc ground_desc = thl_ground_defaults();
    thl_sea_desc sea_desc = thl_sea_defaults();
    sea_desc.weather.wind_speed = 10;
    *scene = (pose_scene){
        .ground = thl_ground_create(&ground_desc, error),
        .sea = thl_sea_create(&sea_desc, error),
        .side = tiles * ground_desc.tile_size,
    };
    for (int kind = 0; kind < FLEET_BASIC_KIND_COUNT; kind++) {
        scene->types[kind] = thl_vehicle_type_defaults((thl_vehicle_kind)kind).pose;
    }
    return scene->ground && scene->sea ? island_generate(scene->ground, tiles, SEED, error)
                                       : error->status;
}

static void release_fleet(pose_scene *scene) {
    free(scene->paths);
    free(scene->poses);
}

void pose_scene_release(pose_scene *scene) {
    release_fleet(scene);
    thl_sea_destroy(scene->sea);
    thl_ground_destroy(scene->ground);
}

static thl_status pick_position(const pose_scene *scene, bool afloat, random_stream *random,
                                thl_point *position, thl_error *error) {
    thl_ground_sample sample;
    do {
        position->x = next_random_double(random, 0, scene->side);
        position->z = next_random_double(random, 0, scene->side);
        THL_TRY(thl_ground_sample_at(scene->ground, *position, THL_LEVEL_GROUND, &sample, error));
    } while (afloat ? sample.water_depth < MIN_WATER_DEPTH : sample.height < MIN_DRY_HEIGHT);
    return THL_OK;
}

thl_status pose_scene_create_fleet(pose_scene *scene, uint32_t count, bool all_dry,
                                   thl_error *error) {
    release_fleet(scene);
    scene->count = count;
    scene->afloat_count = 0;
    scene->paths = calloc(count, sizeof *scene->paths);
    scene->poses = calloc(count, sizeof *scene->poses);
    if (!scene->paths || !scene->poses) {
        return THL_OUT_OF_MEMORY(error, "the fleet");
    }
    random_stream random = {.seed = SEED};
    for (uint32_t i = 0; i < count; i++) {
        circular_path path = {.type = KINDS[(all_dry ? 2 * i : i) % FLEET_BASIC_KIND_COUNT]};
        const bool afloat = scene->types[path.type].floats;
        scene->afloat_count += afloat;
        THL_TRY(pick_position(scene, afloat, &random, &path.centre, error));
        path.first_heading = thl_angle_from_radians(next_random_double(&random, -THL_PI, THL_PI));
        // Shuffle, so that the branch predictor cannot learn the order of kinds.
        circular_path *displaced = &scene->paths[next_random_int(&random, (int32_t)i + 1)];
        scene->paths[i] = *displaced;
        *displaced = path;
    }
    return THL_OK;
}

void pose_scene_set_tick(pose_scene *scene, int64_t tick) {
    const thl_angle rotation =
        (uint32_t)tick * (uint32_t)(THL_ANGLE_UNITS_PER_TURN / TICKS_PER_LAP);
    for (uint32_t i = 0; i < scene->count; i++) {
        const circular_path *path = &scene->paths[i];
        const thl_angle heading = path->first_heading + rotation;
        const thl_sincos forward = thl_angle_sincos(heading);
        scene->poses[i] = (thl_pose2){
            .x = path->centre.x - LAP_RADIUS * forward.cos,
            .z = path->centre.z + LAP_RADIUS * forward.sin,
            .heading = thl_angle_to_radians(heading),
            .type = path->type,
        };
    }
    scene->hand_over = (thl_hand_over){.tick = tick,
                                       .types = scene->types,
                                       .type_count = FLEET_BASIC_KIND_COUNT,
                                       .poses = scene->poses,
                                       .pose_count = scene->count};
}

thl_lift_desc pose_scene_get_lift_desc(const pose_scene *scene) {
    return (thl_lift_desc){.ground = scene->ground, .sea = scene->sea};
}

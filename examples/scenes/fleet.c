#include "examples/scenes/fleet.h"

#include "examples/scenes/haul_jobs.h"
#include "examples/scenes/railway.h"
#include "examples/scenes/random.h"
#include "examples/scenes/try.h"

static constexpr int DIG_SAMPLES = 5;
static constexpr int TICKS_PER_MINUTE = 600;

static const char *const KIND_NAMES[FLEET_KIND_COUNT] = {
    [THL_VEHICLE_TRUCK] = "truck",         [THL_VEHICLE_TRACKED] = "tracked",
    [THL_VEHICLE_AMPHIBIAN] = "amphibian", [THL_VEHICLE_SHIP] = "ship",
    [FLEET_LOCOMOTIVE] = "locomotive",     [FLEET_WAGON] = "wagon",
    [FLEET_TRAILER] = "trailer",           [FLEET_TRACTOR] = "tractor",
};

/// Returns whether `samples` is clear of bridges, track and vehicles.
static bool can_dig(thl_world *world, thl_rect samples) {
    const thl_ground *ground = thl_world_ground(world);
    for (int32_t row = samples.row - 1; row < samples.row + DIG_SAMPLES; row++) {
        for (int32_t column = samples.column - 1; column < samples.column + DIG_SAMPLES; column++) {
            const thl_tile tile = thl_ground_get_tile(ground, column, row);
            if (!tile.exists || tile.deck.kind != THL_DECK_NONE) {
                return false;
            }
        }
    }
    const double tile_size = thl_ground_tile_size(ground);
    const thl_point min = {(samples.column - 1) * tile_size, (samples.row - 1) * tile_size};
    const thl_point max = {min.x + (DIG_SAMPLES + 1) * tile_size,
                           min.z + (DIG_SAMPLES + 1) * tile_size};
    thl_found found = {};
    uint32_t piece_count = 0;
    return thl_world_find_in_box(world, min, max, &found, nullptr) == THL_OK && found.total == 0 &&
           thl_world_find_track(world, min, max, nullptr, 0, &piece_count, nullptr) == THL_OK &&
           piece_count == 0;
}

/// Adds a pit or a mound whose sides are too steep for a truck.
static thl_status dig_random_site(const fleet_state *fleet, thl_world *world, int64_t dig_index,
                                  thl_error *error) {
    static const float PROFILE[DIG_SAMPLES] = {0.2F, 0.9F, 1, 0.9F, 0.2F};
    thl_ground *ground = thl_world_ground(world);
    const thl_rect samples = {
        (int32_t)(get_random_at(fleet->seed, dig_index, -1) * (fleet->area.columns - DIG_SAMPLES)),
        (int32_t)(get_random_at(fleet->seed, dig_index, -2) * (fleet->area.rows - DIG_SAMPLES)),
        DIG_SAMPLES, DIG_SAMPLES};
    if (!can_dig(world, samples)) {
        return THL_OK;
    }
    const float depth = (dig_index % 2 ? 1.F : -1.F) * (float)thl_ground_tile_size(ground);
    float heights[DIG_SAMPLES * DIG_SAMPLES];
    TRY(thl_ground_get_heights(ground, samples, heights, error));
    for (int i = 0; i < DIG_SAMPLES * DIG_SAMPLES; i++) {
        heights[i] += depth * PROFILE[i % DIG_SAMPLES] * PROFILE[i / DIG_SAMPLES];
    }
    return thl_ground_set_heights(ground, samples, heights, error);
}

static int64_t count_digs_before(const fleet_state *fleet, int64_t tick) {
    return (int64_t)((double)tick * fleet->digs_per_minute / TICKS_PER_MINUTE);
}

thl_status fleet_step(fleet_state *fleet, thl_world *world, thl_error *error) {
    const int64_t tick = thl_world_get_tick(world);
    for (int64_t dig_index = count_digs_before(fleet, tick);
         dig_index < count_digs_before(fleet, tick + 1); dig_index++) {
        TRY(dig_random_site(fleet, world, dig_index, error));
    }
    TRY(thl_world_step(world, error));
    uint32_t count = 0;
    const thl_event *events = thl_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        fleet->arrived += events[i].kind == THL_EVENT_ARRIVED;
        fleet->unreachable += events[i].kind == THL_EVENT_UNREACHABLE;
        fleet->stuck += events[i].kind == THL_EVENT_STUCK;
        fleet->trapped += events[i].kind == THL_EVENT_TRAPPED;
        TRY(job_handle_event(world, &events[i], error));
    }
    const thl_train_event *train_events = thl_world_train_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        fleet->train_arrivals += train_events[i].kind == THL_TRAIN_EVENT_ARRIVED;
        TRY(railway_handle_event(world, &train_events[i], error));
    }
    return THL_OK;
}

static bool is_section(uint16_t kind) {
    return kind == FLEET_LOCOMOTIVE || kind == FLEET_WAGON;
}

static thl_section_type get_section_type(uint16_t kind) {
    return thl_section_type_defaults(kind == FLEET_WAGON ? THL_SECTION_WAGON
                                                         : THL_SECTION_LOCOMOTIVE);
}

thl_vehicle_type fleet_get_kind_type(uint16_t kind) {
    if (is_section(kind)) {
        const thl_section_type section = get_section_type(kind);
        return (thl_vehicle_type){.pose = thl_pose_type_box(section.bogie_spacing, section.width),
                                  .height = kind == FLEET_WAGON ? 4 : THL_TRACK_HEADROOM};
    }
    const thl_trailer_type trailer = thl_trailer_type_defaults();
    if (kind == FLEET_TRAILER) {
        return (thl_vehicle_type){.pose = trailer.pose, .height = trailer.height};
    }
    if (kind != FLEET_TRACTOR) {
        return thl_vehicle_type_defaults((thl_vehicle_kind)kind);
    }
    thl_vehicle_type tractor = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    tractor.towing = (thl_towing){1, FLEET_TRAILER, trailer.hitch};
    tractor.turn_radius = 8;
    tractor.acceleration = 1.4F;
    return tractor;
}

const char *fleet_get_kind_name(uint16_t kind) {
    return KIND_NAMES[kind];
}

void fleet_get_kind_size(uint16_t kind, float *length, float *width) {
    const thl_pose_type type = fleet_get_kind_type(kind).pose;
    *width = type.contacts[3][0] - type.contacts[0][0];
    *length = type.contacts[3][1] - type.contacts[0][1];
}

fleet_body_size fleet_get_kind_body(uint16_t kind) {
    fleet_body_size body = {.height = 0.8F * fleet_get_kind_type(kind).height};
    fleet_get_kind_size(kind, &body.length, &(float){});
    if (is_section(kind)) {
        body.length = get_section_type(kind).length - get_section_type(kind).coupler;
    }
    return body;
}

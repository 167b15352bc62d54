#include "examples/scenes/streaming_scene.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/try.h"

#include <stdio.h>
#include <tidehaul/orders.h>

static constexpr float PIT_HEIGHT = -77;

/// In metres. Large, because either end of the route may be on an island.
static constexpr float ARRIVAL_RANGE = 500;

static thl_status set_error_at(thl_error *error, const char *detail, thl_point position) {
    char location[64];
    snprintf(location, sizeof location, "at (%.0f, %.0f)", position.x, position.z);
    return set_error(error, THL_ERROR_ARGUMENT, location, detail);
}

static thl_status spawn_boat(streaming_scene *scene, thl_error *error) {
    thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_AMPHIBIAN);
    type.land_speed = 0;
    type.water_speed = 30;
    type.acceleration = type.braking = 6;
    TRY(thl_world_add_type(scene->world, &type, nullptr, error));
    thl_focus focus = {.active_radius = 150, .slow_radius = 350, .loaded_radius = 500};
    TRY(thl_world_set_focus(scene->world, 0, &focus, error));
    TRY(thl_world_load_needed(scene->world, error));
    thl_placement start = {.position = {0, -400}};
    thl_ground_sample ground_sample = {};
    while (ground_sample.water_depth < 20 && (start.position.z += 10) < 400) {
        TRY(thl_ground_sample_at(thl_world_ground(scene->world), start.position, THL_LEVEL_GROUND,
                                 &ground_sample, error));
    }
    TRY(thl_world_spawn(scene->world, 0, &start, &scene->boat, error));
    focus.follows = scene->boat;
    TRY(thl_world_set_focus(scene->world, 0, &focus, error));
    thl_order order = {THL_ORDER_APPROACH, .place.position.x = scene->distance + ARRIVAL_RANGE,
                       .range = ARRIVAL_RANGE};
    TRY(thl_world_order(scene->world, scene->boat, &order, error));
    order.place.position.x = -ARRIVAL_RANGE;
    return thl_world_order(scene->world, scene->boat, &order, error);
}

thl_status streaming_scene_init(streaming_scene *scene, thl_world_desc desc, uint64_t seed,
                                double distance, thl_error *error) {
    *scene = (streaming_scene){.islands = {.seed = seed, .herd_size = 12},
                               .store = {.build = archipelago_build_cell, .user = &scene->islands},
                               .distance = distance};
    desc.streaming.source = cell_store_get_source(&scene->store);
    scene->world = thl_world_create(&desc, error);
    return scene->world ? spawn_boat(scene, error) : error->status;
}

static thl_status place_marker(streaming_scene *scene, thl_point position, thl_error *error) {
    thl_ground *ground = thl_world_ground(scene->world);
    const double tile_size = thl_ground_tile_size(ground);
    route_marker *marker = &scene->markers[scene->markers_placed++];
    *marker = (route_marker){.column = (int32_t)(position.x / tile_size),
                             .row = (int32_t)(position.z / tile_size)};
    thl_object_desc buoy = thl_object_defaults();
    buoy.position = position;
    buoy.user_value = scene->markers_placed;
    TRY(thl_world_add_object(scene->world, &buoy, &marker->buoy, error));
    return thl_ground_set_heights(ground, (thl_rect){marker->column, marker->row, 1, 1},
                                  &PIT_HEIGHT, error);
}

/// The return route may differ, so a second focus loads each marker's cell as the boat nears its x
/// coordinate.
static thl_status verify_next_marker(streaming_scene *scene, thl_point boat_position,
                                     thl_error *error) {
    const uint32_t marker_number = scene->markers_placed - scene->markers_found;
    const route_marker *marker = &scene->markers[marker_number - 1];
    const thl_ground *ground = thl_world_ground(scene->world);
    const thl_point position = {(marker->column + 0.5) * thl_ground_tile_size(ground),
                                (marker->row + 0.5) * thl_ground_tile_size(ground)};
    if (boat_position.x > position.x + 2 * ARRIVAL_RANGE) {
        return THL_OK;
    }
    TRY(thl_world_set_focus(scene->world, 1, &(thl_focus){.position = position, .loaded_radius = 4},
                            error));
    thl_object_desc buoy;
    if (thl_ground_get_tile(ground, marker->column, marker->row).unloaded ||
        thl_world_get_object(scene->world, marker->buoy, &buoy, nullptr) != THL_OK) {
        return THL_OK;
    }
    float height = 0;
    TRY(thl_ground_get_heights(ground, (thl_rect){marker->column, marker->row, 1, 1}, &height,
                               error));
    scene->markers_found++;
    return height == PIT_HEIGHT && buoy.user_value == marker_number
               ? thl_world_set_focus(scene->world, 1, nullptr, error)
               : set_error_at(error, "a marker has changed", position);
}

thl_status streaming_scene_update(streaming_scene *scene, thl_error *error) {
    thl_vehicle_state boat;
    TRY(thl_world_get_vehicle(scene->world, scene->boat, &boat, error));
    const thl_point position = boat.placement.position;
    uint32_t count = 0;
    const thl_event *events = thl_world_events(scene->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].kind != THL_EVENT_ARRIVED) {
            return set_error_at(error,
                                events[i].kind == THL_EVENT_UNREACHABLE
                                    ? "the boat's goal is unreachable"
                                    : "the boat's order failed",
                                position);
        }
        scene->legs_done++;
    }
    if (scene->legs_done == 0) {
        const bool is_due = scene->markers_placed < STREAMING_SCENE_MAX_MARKERS &&
                            position.x > (scene->markers_placed + 1) * scene->distance /
                                             (STREAMING_SCENE_MAX_MARKERS + 1);
        return is_due ? place_marker(scene, position, error) : THL_OK;
    }
    TRY(scene->markers_found < scene->markers_placed ? verify_next_marker(scene, position, error)
                                                     : THL_OK);
    return scene->legs_done < 2 || scene->markers_found == scene->markers_placed
               ? THL_OK
               : set_error_at(error, "the boat has returned, but a marker is missing", position);
}

void streaming_scene_release(streaming_scene *scene) {
    thl_world_destroy(scene->world);
    cell_store_release(&scene->store);
}

// The public calls that add, move, remove and read vehicles.
#include "sim/core/error.h"
#include "sim/ground/streaming.h"
#include "sim/rail/sections.h"
#include "sim/traffic/order_execution.h"
#include "sim/traffic/trailers.h"
#include "sim/vehicles/footprint.h"
#include "sim/world/world.h"

thl_status thl_world_check_vehicle(const thl_world *world, thl_vehicle vehicle, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    return thl_check_handle(&world->vehicles.handles, "vehicle", vehicle.slot, vehicle.generation,
                            error);
}

static bool locate_vehicle(const void *user, thl_vehicle vehicle, thl_fixed_point *position) {
    const thl_world *world = user;
    if (!thl_is_vehicle_live(&world->vehicles, vehicle)) {
        return false;
    }
    *position = thl_get_vehicle_role(&world->vehicles, vehicle.slot) == THL_ROLE_SECTION
                    ? thl_get_section(&world->rail, vehicle.slot)->position
                    : thl_get_body(&world->vehicles, vehicle.slot)->position;
    return true;
}

thl_vehicle_locator thl_world_get_locator(const thl_world *world) {
    return (thl_vehicle_locator){locate_vehicle, world};
}

static bool is_busy(const void *traffic, uint32_t slot) {
    return thl_is_vehicle_busy(traffic, slot);
}

thl_busy_vehicles thl_world_get_busy_vehicles(const thl_world *world) {
    const thl_traffic *traffic = &world->traffic;
    return (thl_busy_vehicles){&world->vehicles, traffic->active.items, traffic->active_count,
                               is_busy, traffic};
}

thl_status thl_world_resolve_attachment(const thl_world *world, thl_vehicle vehicle,
                                        thl_fixed_point *position, thl_error *error) {
    const bool is_null = vehicle.slot == 0 && vehicle.generation == 0;
    return is_null || locate_vehicle(world, vehicle, position)
               ? THL_OK
               : thl_world_check_vehicle(world, vehicle, error);
}

thl_status thl_world_check_role(const thl_world *world, thl_vehicle vehicle, thl_vehicle_role role,
                                thl_error *error) {
    THL_TRY(thl_world_check_vehicle(world, vehicle, error));
    const thl_vehicle_role actual = thl_get_vehicle_role(&world->vehicles, vehicle.slot);
    THL_REQUIRE(actual == role, error, "the vehicle in slot %u is a %s, not a %s", vehicle.slot,
                thl_get_role_name(actual), thl_get_role_name(role));
    return THL_OK;
}

thl_status thl_world_check_position(const thl_world *world, thl_place place,
                                    thl_fixed_point *position, thl_error *error) {
    THL_REQUIRE((uint32_t)place.level <= THL_LEVEL_DECK, error, "level (%u) is not a thl_level",
                (uint32_t)place.level);
    THL_TRY(thl_check_point("position", place.position, error));
    *position = thl_to_fixed(&world->sim.scale, place.position);
    return THL_OK;
}

thl_place thl_world_waypoint_to_place(const thl_world *world,
                                      const thl_vehicle_type_data *type_data, thl_waypoint point) {
    const bool on_deck =
        point.layer == THL_LAYER_DECK &&
        thl_sample_surface_info(&world->vehicles, type_data, point.position, point.layer).on_deck;
    return (thl_place){thl_from_fixed(&world->sim.scale, point.position),
                       on_deck ? THL_LEVEL_DECK : THL_LEVEL_GROUND};
}

/// Creates a stationary body of `type` at `place`. Fails if the ground there is impassable.
static thl_status create_body(thl_world *world, uint16_t type, thl_place place, thl_body *body,
                              thl_error *error) {
    THL_TRY(thl_world_check_type(world, type, THL_ROLE_DRIVEN, error));
    const thl_vehicle_type_data *type_data = &world->vehicles.types.items[type];
    *body = (thl_body){.type = type, .priority = THL_NO_PRIORITY};
    THL_TRY(thl_world_check_position(world, place, &body->position, error));
    THL_TRY(thl_route_sync(world->navigator, error));
    thl_clearance_query query =
        thl_create_clearance_query(&world->vehicles, type_data, body->position);
    const thl_layer layer =
        thl_find_layer_for_level(&query, &world->ground->heightfield, place.level);
    if (layer == THL_LAYER_COUNT) {
        const thl_oriented_box square =
            thl_oriented_box_from_aabb(body->position, type_data->radius, type_data->radius);
        THL_TRY(thl_ground_check_loaded(
            world->ground, thl_get_box_tile_bounds(&world->sim.scale, &square), error));
    }
    THL_REQUIRE(layer != THL_LAYER_COUNT, error,
                "type %u cannot be at (%g, %g): within %g m of there is a tile that it cannot use",
                type, place.position.x, place.position.z, (double)type_data->radius);
    const thl_surface_info surface =
        thl_sample_surface_info(&world->vehicles, type_data, body->position, layer);
    body->layer = (uint8_t)layer;
    body->top_speed = surface.top_speed;
    body->collision_layers = surface.collision_layers;
    body->afloat = surface.afloat;
    return THL_OK;
}

thl_status thl_world_check_place(thl_world *world, uint16_t type, thl_place place,
                                 thl_error *error) {
    return create_body(world, type, place, &(thl_body){}, error);
}

/// Rejects a body that overlaps a closed level crossing, or a vehicle other than the one in
/// `vehicle_slot`.
static thl_status check_no_overlap(const thl_world *world, const thl_body *body,
                                   uint32_t vehicle_slot, thl_error *error) {
    const thl_point position = thl_from_fixed(&world->sim.scale, body->position);
    const float radius = thl_get_type_data(&world->vehicles, body)->radius;
    for (thl_grid_scan scan = thl_grid_scan_box(&world->vehicles.grid, &world->sim.scale,
                                                body->position, radius, radius);
         thl_grid_scan_next(&scan);) {
        const float distance =
            thl_length(thl_get_offset(&world->sim.scale, body->position, scan.disc->centre));
        const thl_body *other = thl_get_body(&world->vehicles, scan.slot);
        THL_REQUIRE(distance >= radius + scan.disc->radius || other->tractor == vehicle_slot ||
                        !(other->collision_layers & body->collision_layers),
                    error, "another vehicle is in the way at (%g, %g)", position.x, position.z);
    }
    const thl_crossing_set *crossing_set = &world->rail.network.crossing_set;
    for (thl_grid_scan scan = thl_scan_crossings(crossing_set, &world->vehicles, body, 0);
         thl_grid_scan_next(&scan);) {
        const thl_level_crossing *crossing = &crossing_set->crossings.items[scan.slot];
        THL_REQUIRE(!thl_body_overlaps_box(&world->vehicles, body, &crossing->box) ||
                        thl_query_crossing_state(crossing_set, crossing) != THL_CROSSING_CLOSED,
                    error, "the level crossing at (%g, %g) is closed", position.x, position.z);
    }
    return THL_OK;
}

/// A vehicle, followed by its trailers.
typedef struct vehicle_parts {
    thl_body bodies[1 + THL_MAX_TRAILERS];
    uint32_t count;
} vehicle_parts;

static thl_status create_parts(thl_world *world, uint16_t type, const thl_placement *placement,
                               uint32_t vehicle_slot, vehicle_parts *parts, thl_error *error) {
    THL_REQUIRE_POINTER(placement, error);
    thl_body *body = parts->bodies;
    THL_TRY(
        create_body(world, type, (thl_place){placement->position, placement->level}, body, error));
    THL_TRY(
        thl_check_range("heading", placement->heading, -THL_MAX_RADIANS, THL_MAX_RADIANS, error));
    body->heading = thl_angle_from_radians(placement->heading);
    body->forward = thl_heading_to_direction(body->heading);
    body->tractor = vehicle_slot;
    const thl_vehicle_type_data *type_data = thl_get_type_data(&world->vehicles, body);
    parts->count = 1U + type_data->type.towing.trailer_count;
    for (uint32_t i = 0; i < parts->count; i++) {
        THL_REQUIRE(
            i == 0 || thl_align_trailer_behind(&world->traffic, type_data, &body[i - 1], &body[i]),
            error, "the ground behind (%g, %g) does not suit trailer %u", placement->position.x,
            placement->position.z, i);
        THL_TRY(check_no_overlap(world, &body[i], vehicle_slot, error));
    }
    return THL_OK;
}

thl_status thl_world_spawn(thl_world *world, uint16_t type, const thl_placement *placement,
                           thl_vehicle *vehicle, thl_error *error) {
    THL_REQUIRE_POINTER(vehicle, error);
    vehicle_parts parts;
    THL_TRY(create_parts(world, type, placement, THL_NO_SLOT, &parts, error));
    thl_vehicle_store *vehicles = &world->vehicles;
    THL_TRY(thl_reserve_vehicles(vehicles, parts.count, error));
    // The new vehicles can take any free slot.
    const uint32_t slot_count =
        THL_MAX(vehicles->handles.slot_count, vehicles->handles.live_count + parts.count);
    if (!thl_traffic_reserve_slots(&world->traffic, slot_count)) {
        return THL_OUT_OF_MEMORY(error, "a vehicle");
    }
    uint32_t slot = THL_NO_SLOT;
    for (uint32_t i = 0; i < parts.count; i++) {
        slot = thl_add_vehicle(vehicles, &parts.bodies[i], slot);
        thl_world_mark_pose_dirty(world, slot, false);
    }
    const uint32_t tractor = thl_get_body(vehicles, slot)->tractor;
    thl_traffic_add_controller(&world->traffic, tractor);
    *vehicle = thl_get_vehicle_handle(vehicles, tractor);
    return THL_OK;
}

thl_status thl_world_remove(thl_world *world, thl_vehicle vehicle, thl_error *error) {
    THL_TRY(thl_world_check_role(world, vehicle, THL_ROLE_DRIVEN, error));
    thl_traffic_remove_controller(&world->traffic, vehicle.slot);
    for (uint32_t slot = vehicle.slot; slot != THL_NO_SLOT;) {
        const uint32_t trailer = thl_get_trailer_slot(&world->vehicles, slot);
        thl_remove_vehicle(&world->vehicles, slot);
        thl_world_mark_pose_dirty(world, slot, false);
        slot = trailer;
    }
    return THL_OK;
}

thl_status thl_world_teleport(thl_world *world, thl_vehicle vehicle, const thl_placement *placement,
                              thl_error *error) {
    THL_TRY(thl_world_check_role(world, vehicle, THL_ROLE_DRIVEN, error));
    const thl_body *body = thl_get_body(&world->vehicles, vehicle.slot);
    vehicle_parts parts;
    THL_TRY(create_parts(world, body->type, placement, vehicle.slot, &parts, error));
    // The next tick detects and reports a change between land and water.
    parts.bodies[0].afloat = body->afloat;
    uint32_t slot = vehicle.slot;
    for (uint32_t i = 0; i < parts.count;
         i++, slot = thl_get_trailer_slot(&world->vehicles, slot)) {
        thl_set_body(&world->vehicles, slot, &parts.bodies[i]);
        thl_world_mark_pose_dirty(world, slot, true);
    }
    thl_restart_order(&world->traffic, vehicle.slot);
    return THL_OK;
}

thl_status thl_world_set_user_value(thl_world *world, thl_vehicle vehicle, uint64_t value,
                                    thl_error *error) {
    THL_TRY(thl_world_check_vehicle(world, vehicle, error));
    thl_set_user_value(&world->vehicles, vehicle.slot, value);
    return THL_OK;
}

thl_status thl_world_set_speed_scale(thl_world *world, thl_vehicle vehicle, float scale,
                                     thl_error *error) {
    THL_TRY(thl_world_check_role(world, vehicle, THL_ROLE_DRIVEN, error));
    THL_TRY(thl_check_range("scale", scale, 0.05F, 4, error));
    thl_traffic_set_speed_scale(&world->traffic, vehicle.slot, scale);
    return THL_OK;
}

static void fill_controller_state(const thl_controller_state *controller,
                                  thl_vehicle_state *state) {
    state->speed_scale = controller->speed_scale;
    for (uint32_t i = 0; i < controller->order_entry_count;
         i += controller->orders.items[i].entry_count) {
        state->order_count++;
    }
}

static void fill_section_state(const thl_rail *rail, uint32_t slot, thl_vehicle_state *state) {
    const thl_section *section = thl_get_section(rail, slot);
    const thl_pose2 pose = thl_get_section_pose(rail, section);
    const float speed = rail->trains.items[rail->section_refs.items[slot].train].speed;
    state->placement = (thl_placement){{pose.x, pose.z}, pose.heading, THL_LEVEL_GROUND};
    state->speed = section->turned ? 0 - speed : speed;
}

thl_status thl_world_get_vehicle(const thl_world *world, thl_vehicle vehicle,
                                 thl_vehicle_state *state, thl_error *error) {
    THL_TRY(thl_world_check_vehicle(world, vehicle, error));
    THL_REQUIRE_POINTER(state, error);
    const thl_body *body = thl_get_body(&world->vehicles, vehicle.slot);
    const thl_vehicle_type_data *type_data = thl_get_type_data(&world->vehicles, body);
    const thl_place place =
        thl_world_waypoint_to_place(world, type_data, (thl_waypoint){body->position, body->layer});
    *state = (thl_vehicle_state){
        .placement = {place.position, thl_angle_to_radians(body->heading), place.level},
        .speed = body->speed,
        .radius = type_data->radius,
        .speed_scale = 1,
        .route_length = body->remaining_distance,
        .user_value = world->vehicles.user_values.items[vehicle.slot],
        .activity = type_data->role == THL_ROLE_DRIVEN ? body->activity : THL_ACTIVITY_TOWED,
        .trailer = thl_get_vehicle_handle(&world->vehicles,
                                          thl_get_trailer_slot(&world->vehicles, vehicle.slot)),
        .tractor = thl_get_vehicle_handle(
            &world->vehicles, type_data->role == THL_ROLE_TRAILER ? body->tractor : THL_NO_SLOT),
        .type = body->type,
        .afloat = body->afloat,
    };
    if (type_data->role == THL_ROLE_DRIVEN) {
        fill_controller_state(&world->traffic.controllers.items[vehicle.slot], state);
    } else if (type_data->role == THL_ROLE_SECTION) {
        fill_section_state(&world->rail, vehicle.slot, state);
    }
    return THL_OK;
}

// The public calls of <tidehaul/orders.h>.
#include "sim/core/error.h"
#include "sim/traffic/order_execution.h"
#include "sim/world/world.h"

static constexpr float MAX_RANGE = 1000;

static thl_status read_docks(const thl_world *world, const thl_order *order,
                             thl_order_entry *entries, thl_error *error) {
    THL_REQUIRE(order->docks, error, "docks is NULL");
    THL_TRY(thl_check_range("dock_count", order->dock_count, 1, THL_MAX_GOALS, error));
    for (uint32_t i = 0; i < order->dock_count; i++) {
        const thl_placement *dock = &order->docks[i].placement;
        entries[i] = (thl_order_entry){.kind = THL_ORDER_DOCK,
                                       .entry_count = (uint8_t)(order->dock_count - i),
                                       .level = (uint8_t)dock->level,
                                       .any_heading = order->docks[i].any_heading};
        THL_TRY(thl_world_check_position(world, (thl_place){dock->position, dock->level},
                                         &entries[i].position, error));
        THL_TRY(thl_check_range("a dock's heading", dock->heading, -THL_MAX_RADIANS,
                                THL_MAX_RADIANS, error));
        entries[i].heading = thl_angle_from_radians(dock->heading);
    }
    return THL_OK;
}

static thl_status read_order(const thl_world *world, thl_vehicle vehicle, const thl_order *order,
                             thl_order_entry *entries, thl_error *error) {
    THL_REQUIRE_POINTER(order, error);
    THL_TRY(thl_check_range("range", order->range, 0, MAX_RANGE, error));
    *entries = (thl_order_entry){.kind = (uint8_t)order->kind,
                                 .entry_count = 1,
                                 .range = THL_MAX(order->range, THL_MIN_ARRIVAL_RANGE)};
    switch (order->kind) {
    case THL_ORDER_DOCK:
        return read_docks(world, order, entries, error);
    case THL_ORDER_APPROACH:
        entries->level = (uint8_t)order->place.level;
        return thl_world_check_position(world, order->place, &entries->position, error);
    case THL_ORDER_MEET:
    case THL_ORDER_FOLLOW:
        THL_TRY(thl_world_check_role(world, order->target, THL_ROLE_DRIVEN, error));
        THL_REQUIRE(order->target.slot != vehicle.slot, error,
                    "a vehicle cannot be its own target");
        entries->target = order->target;
        return THL_OK;
    case THL_ORDER_WAIT:
        entries->ticks = order->ticks;
        return THL_OK;
    }
    return THL_FAIL(error, THL_ERROR_ARGUMENT, "kind (%u) is not a thl_order_kind",
                    (uint32_t)order->kind);
}

thl_status thl_world_order(thl_world *world, thl_vehicle vehicle, const thl_order *order,
                           thl_error *error) {
    THL_TRY(thl_world_check_role(world, vehicle, THL_ROLE_DRIVEN, error));
    thl_order_entry entries[THL_MAX_GOALS];
    THL_TRY(read_order(world, vehicle, order, entries, error));
    return thl_append_order(&world->traffic, vehicle.slot, entries, error);
}

thl_status thl_world_stop(thl_world *world, thl_vehicle vehicle, thl_error *error) {
    THL_TRY(thl_world_check_role(world, vehicle, THL_ROLE_DRIVEN, error));
    thl_stop_vehicle(&world->traffic, vehicle.slot);
    return THL_OK;
}

thl_status thl_world_control(thl_world *world, thl_vehicle vehicle, float throttle, float steering,
                             thl_error *error) {
    THL_TRY(thl_check_range("throttle", throttle, -1, 1, error));
    THL_TRY(thl_check_range("steering", steering, -1, 1, error));
    THL_TRY(thl_world_check_role(world, vehicle, THL_ROLE_DRIVEN, error));
    thl_set_manual_controls(&world->traffic, vehicle.slot, throttle, steering);
    return THL_OK;
}

const thl_event *thl_world_events(const thl_world *world, uint32_t *count) {
    *count = world->traffic.event_count;
    return world->traffic.events.items;
}

thl_status thl_world_get_route(const thl_world *world, thl_vehicle vehicle, thl_place *waypoints,
                               uint32_t capacity, uint32_t *count, thl_error *error) {
    THL_TRY(thl_world_check_role(world, vehicle, THL_ROLE_DRIVEN, error));
    THL_REQUIRE(waypoints || capacity == 0, error, "waypoints is NULL");
    THL_REQUIRE_POINTER(count, error);
    const thl_controller_state *controller = &world->traffic.controllers.items[vehicle.slot];
    const thl_vehicle_type_data *type_data =
        thl_get_type_data(&world->vehicles, thl_get_body(&world->vehicles, vehicle.slot));
    *count = controller->waypoint_count - controller->next_waypoint;
    for (uint32_t i = 0; i < THL_MIN(*count, capacity); i++) {
        waypoints[i] = thl_world_waypoint_to_place(
            world, type_data, controller->route.items[controller->next_waypoint + i].point);
    }
    return THL_OK;
}

thl_status thl_world_get_arrival_time(const thl_world *world, thl_vehicle vehicle, float *seconds,
                                      thl_error *error) {
    THL_TRY(thl_world_check_role(world, vehicle, THL_ROLE_DRIVEN, error));
    THL_REQUIRE_POINTER(seconds, error);
    return thl_estimate_arrival_time(&world->traffic, vehicle.slot, seconds) ? THL_OK
                                                                             : THL_NOT_READY;
}

// Estimates the time that a vehicle needs for the rest of its route.
#include "sim/traffic/order_execution.h"
#include "sim/vehicles/clearance.h"

bool thl_estimate_arrival_time(const thl_traffic *traffic, uint32_t slot, float *seconds) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const thl_controller_state *controller = &traffic->controllers.items[slot];
    const thl_vehicle_type_data *type_data = thl_get_type_data(traffic->vehicles, body);
    if (controller->waypoint_count == 0) {
        return false;
    }
    float cruise_seconds = 0;
    float speed = 0;
    thl_fixed_point from = body->position;
    for (uint32_t i = controller->next_waypoint; i < controller->waypoint_count; i++) {
        const thl_waypoint to = controller->route.items[i].point;
        const thl_vector segment = thl_get_offset(&traffic->sim->scale, from, to.position);
        const int32_t sample_count =
            (int32_t)(thl_length(segment) * traffic->sim->scale.tiles_per_metre / 2) + 1;
        for (int32_t sample = 0; sample < sample_count; sample++) {
            const thl_fixed_point midpoint =
                thl_add_offset(&traffic->sim->scale, from,
                               thl_multiply(segment, ((float)sample + 0.5F) / (float)sample_count));
            speed = thl_sample_surface_info(traffic->vehicles, type_data, midpoint, to.layer)
                        .top_speed *
                    controller->speed_scale;
            cruise_seconds += thl_length(segment) / ((float)sample_count * speed);
        }
        from = to.position;
    }
    // The time that accelerating and braking add to driving at top speed throughout.
    const float cruise_speed =
        thl_sample_surface_info(traffic->vehicles, type_data, body->position, body->layer)
            .top_speed *
        controller->speed_scale;
    const float speed_deficit = THL_MAX(cruise_speed - body->speed, 0);
    const float extra_seconds =
        speed_deficit * speed_deficit / (2 * type_data->type.acceleration * cruise_speed) +
        speed / (2 * type_data->type.braking);
    // On a short trip, the vehicle never reaches top speed.
    const float short_trip_seconds =
        sqrtf(2 * body->remaining_distance *
              (1 / type_data->type.acceleration + 1 / type_data->type.braking));
    *seconds = cruise_seconds < extra_seconds ? THL_MIN(cruise_seconds + extra_seconds,
                                                        THL_MAX(short_trip_seconds, cruise_seconds))
                                              : cruise_seconds + extra_seconds;
    return true;
}

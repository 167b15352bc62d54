#include "sim/vehicles/serialization.h"

#include "sim/core/serialize_values.h"

static constexpr size_t MIN_TYPE_BYTES = 1;

static void serialize_pose_type(thl_pose_type *pose, thl_serializer *serializer) {
    THL_SERIALIZE(serializer, pose->contacts);
    thl_serialize_bool(serializer, &pose->floats);
    THL_SERIALIZE(serializer, pose->draft);
}

static void serialize_driven_type(thl_vehicle_store *vehicles, uint32_t index,
                                  thl_serializer *serializer) {
    thl_vehicle_type_data *type_data = &vehicles->types.items[index];
    thl_vehicle_type type = type_data->type;
    serialize_pose_type(&type.pose, serializer);
    float *const values[] = {&type.width,        &type.height,      &type.max_slope,
                             &type.wade_depth,   &type.land_speed,  &type.water_speed,
                             &type.acceleration, &type.braking,     &type.turn_radius,
                             &type.turn_rate,    &type.towing.hitch};
    thl_serialize_floats(values, THL_COUNT_OF(values), serializer);
    THL_SERIALIZE(serializer, type.towing.trailer_count);
    THL_SERIALIZE(serializer, type.towing.trailer_type);
    if (thl_is_loading_ok(serializer)) {
        (void)thl_init_driven_type_data(vehicles->navigator, vehicles->types.items, &type, index,
                                        type_data, &serializer->error);
    }
}

static void serialize_trailer_type(thl_vehicle_type_data *type_data, uint32_t index,
                                   thl_serializer *serializer) {
    thl_trailer_type type = thl_get_trailer_type(type_data);
    serialize_pose_type(&type.pose, serializer);
    float *const values[] = {&type.width, &type.height, &type.eye, &type.axle, &type.hitch};
    thl_serialize_floats(values, THL_COUNT_OF(values), serializer);
    if (thl_is_loading_ok(serializer)) {
        (void)thl_init_trailer_type_data(&type, index, type_data, &serializer->error);
    }
}

static void serialize_types(thl_vehicle_store *vehicles, thl_serializer *serializer) {
    const uint32_t count =
        thl_serialize_count(serializer, vehicles->type_count, THL_MAX_POSE_TYPES, MIN_TYPE_BYTES);
    (void)thl_serializer_check_allocation(
        serializer, THL_RESERVE(&vehicles->sim->allocator, vehicles->types, count));
    for (uint32_t i = 0; i < count && serializer->error.status == THL_OK; i++) {
        thl_vehicle_type_data *type_data = &vehicles->types.items[i];
        thl_serialize_enum(&type_data->role, THL_ROLE_SECTION + 1, serializer);
        if (type_data->role == THL_ROLE_DRIVEN) {
            serialize_driven_type(vehicles, i, serializer);
        } else if (type_data->role == THL_ROLE_TRAILER) {
            serialize_trailer_type(type_data, i, serializer);
        }
        vehicles->type_count += thl_is_loading_ok(serializer);
    }
}

static void serialize_body(const thl_vehicle_store *vehicles, thl_body *body,
                           thl_serializer *serializer) {
    thl_serialize_position(vehicles->sim, &body->position, serializer);
    THL_SERIALIZE(serializer, body->heading);
    thl_serialize_float(serializer, &body->speed, 4000);
    thl_serialize_float(serializer, &body->intended_path.x, THL_MAX_SAVED_DISTANCE);
    thl_serialize_float(serializer, &body->intended_path.z, THL_MAX_SAVED_DISTANCE);
    thl_serialize_float(serializer, &body->route_direction.x, 2);
    thl_serialize_float(serializer, &body->route_direction.z, 2);
    thl_serialize_float(serializer, &body->top_speed, 1000);
    (void)thl_serializer_expect(serializer, body->top_speed > 0, "top speed");
    thl_serialize_float(serializer, &body->remaining_distance, THL_MAX_SAVED_DISTANCE);
    THL_SERIALIZE(serializer, body->priority);
    THL_SERIALIZE(serializer, body->dock_key);
    thl_serialize_enum(&body->layer, THL_LAYER_DECK + 1, serializer);
    thl_serialize_enum(&body->collision_layers,
                       (THL_COLLISION_LAYER_GROUND | THL_COLLISION_LAYER_DECK) + 1, serializer);
    thl_serialize_enum(&body->activity, THL_ACTIVITY_TRAPPED + 1, serializer);
    thl_serialize_bool(serializer, &body->obstructed);
    thl_serialize_bool(serializer, &body->waiting_for_dock);
    thl_serialize_bool(serializer, &body->afloat);
}

void thl_serialize_types_and_handles(thl_vehicle_store *vehicles, thl_serializer *serializer) {
    serialize_types(vehicles, serializer);
    thl_serialize_handle_pool(&vehicles->handles, &vehicles->sim->allocator, THL_MAX_POSES,
                              serializer);
    if (thl_is_loading_ok(serializer)) {
        (void)thl_serializer_check_allocation(
            serializer, thl_reserve_vehicle_slots(vehicles, vehicles->handles.slot_count));
    }
}

void thl_serialize_vehicle(thl_vehicle_store *vehicles, uint32_t slot, thl_serializer *serializer) {
    thl_body *body = &vehicles->bodies.items[slot];
    THL_SERIALIZE(serializer, body->type);
    THL_SERIALIZE(serializer, vehicles->user_values.items[slot]);
    if (!thl_serializer_expect(serializer, body->type < vehicles->type_count, "type")) {
        return;
    }
    if (thl_get_vehicle_role(vehicles, slot) == THL_ROLE_SECTION) {
        vehicles->trailers.items[slot] = THL_NO_SLOT;
        return;
    }
    serialize_body(vehicles, body, serializer);
    THL_SERIALIZE(serializer, vehicles->trailers.items[slot]);
    if (thl_is_loading_ok(serializer)) {
        body->forward = thl_heading_to_direction(body->heading);
        body->tractor = slot;
        thl_grid_insert(&vehicles->grid, slot, body->position,
                        thl_get_type_data(vehicles, body)->radius);
    }
}

/// A trailer that is not yet linked has its own slot in `tractor`.
static bool link_tractor(thl_vehicle_store *vehicles, uint32_t tractor) {
    const thl_towing towing =
        thl_get_type_data(vehicles, thl_get_body(vehicles, tractor))->type.towing;
    uint32_t slot = thl_get_trailer_slot(vehicles, tractor);
    for (uint32_t i = 0; i < towing.trailer_count; i++) {
        if (slot >= vehicles->handles.slot_count ||
            !thl_handle_is_slot_used(&vehicles->handles, slot) ||
            thl_get_body(vehicles, slot)->type != towing.trailer_type ||
            thl_get_body(vehicles, slot)->tractor != slot) {
            return false;
        }
        vehicles->bodies.items[slot].tractor = tractor;
        slot = thl_get_trailer_slot(vehicles, slot);
    }
    return slot == THL_NO_SLOT;
}

bool thl_link_trailers(thl_vehicle_store *vehicles) {
    int64_t unlinked_count = 0;
    for (uint32_t slot = 0; slot < vehicles->handles.slot_count; slot++) {
        if (!thl_handle_is_slot_used(&vehicles->handles, slot)) {
            continue;
        }
        const thl_vehicle_type_data *type_data =
            thl_get_type_data(vehicles, thl_get_body(vehicles, slot));
        if (type_data->role == THL_ROLE_DRIVEN && !link_tractor(vehicles, slot)) {
            return false;
        }
        unlinked_count +=
            (type_data->role == THL_ROLE_TRAILER) - type_data->type.towing.trailer_count;
    }
    return unlinked_count == 0;
}

#include "sim/vehicles/store.h"

#include "sim/core/error.h"

void thl_vehicle_store_release(thl_vehicle_store *vehicles) {
    const thl_allocator *allocator = &vehicles->sim->allocator;
    thl_release(allocator, vehicles->types.items);
    thl_handle_pool_release(&vehicles->handles, allocator);
    thl_release(allocator, vehicles->bodies.items);
    thl_release(allocator, vehicles->trailers.items);
    thl_release(allocator, vehicles->user_values.items);
    thl_grid_release(&vehicles->grid, allocator);
}

thl_status thl_reserve_type(thl_vehicle_store *vehicles, thl_error *error) {
    if (vehicles->type_count == THL_MAX_POSE_TYPES) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "the world has %u types, which is the limit",
                        vehicles->type_count);
    }
    return THL_RESERVE(&vehicles->sim->allocator, vehicles->types, vehicles->type_count + 1)
               ? THL_OK
               : THL_OUT_OF_MEMORY(error, "a type");
}

void thl_add_type_data(thl_vehicle_store *vehicles, const thl_vehicle_type_data *type_data,
                       uint16_t *index) {
    if (index) {
        *index = (uint16_t)vehicles->type_count;
    }
    vehicles->types.items[vehicles->type_count++] = *type_data;
}

void thl_restore_section_type(thl_vehicle_store *vehicles, uint32_t index,
                              const thl_vehicle_type_data *type_data) {
    vehicles->types.items[index] = *type_data;
}

thl_status thl_replace_driven_type(thl_vehicle_store *vehicles, uint16_t index,
                                   const thl_vehicle_type *type, thl_error *error) {
    THL_REQUIRE_POINTER(type, error);
    thl_vehicle_type_data *current = &vehicles->types.items[index];
    const thl_towing towing = current->type.towing;
    THL_REQUIRE(type->towing.trailer_count == towing.trailer_count &&
                    type->towing.trailer_type == towing.trailer_type &&
                    type->towing.hitch == towing.hitch,
                error, "the towing of type %u cannot change", index);
    thl_vehicle_type_data replacement;
    THL_TRY(thl_init_driven_type_data(vehicles->navigator, vehicles->types.items, type, index,
                                      &replacement, error));
    (void)thl_navigator_remove_class(vehicles->navigator, current->class_index, nullptr);
    *current = replacement;
    for (uint32_t slot = 0; slot < vehicles->handles.slot_count; slot++) {
        const thl_body *body = thl_get_body(vehicles, slot);
        if (thl_handle_is_slot_used(&vehicles->handles, slot) && body->type == index) {
            thl_grid_remove(&vehicles->grid, slot);
            thl_grid_insert(&vehicles->grid, slot, body->position, current->radius);
        }
    }
    return THL_OK;
}

bool thl_reserve_vehicle_slots(thl_vehicle_store *vehicles, uint32_t slot_count) {
    const thl_allocator *allocator = &vehicles->sim->allocator;
    return THL_RESERVE(allocator, vehicles->handles.slots, slot_count) &&
           THL_RESERVE(allocator, vehicles->bodies, slot_count) &&
           THL_RESERVE(allocator, vehicles->trailers, slot_count) &&
           THL_RESERVE(allocator, vehicles->user_values, slot_count) &&
           thl_grid_reserve(&vehicles->grid, allocator, slot_count);
}

thl_status thl_reserve_vehicles(thl_vehicle_store *vehicles, uint32_t count, thl_error *error) {
    const uint32_t total = vehicles->handles.live_count + count;
    if (total > THL_MAX_POSES) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "the world would have %u vehicles; the limit is %d",
                        total, THL_MAX_POSES);
    }
    return thl_reserve_vehicle_slots(vehicles, total) ? THL_OK
                                                      : THL_OUT_OF_MEMORY(error, "a vehicle");
}

uint32_t thl_add_vehicle(thl_vehicle_store *vehicles, const thl_body *body, uint32_t leader) {
    const uint32_t slot = thl_handle_acquire_reserved(&vehicles->handles);
    vehicles->bodies.items[slot] = *body;
    vehicles->bodies.items[slot].tractor =
        leader == THL_NO_SLOT ? slot : thl_get_body(vehicles, leader)->tractor;
    vehicles->trailers.items[slot] = THL_NO_SLOT;
    vehicles->user_values.items[slot] = 0;
    if (leader != THL_NO_SLOT) {
        vehicles->trailers.items[leader] = slot;
    }
    const thl_vehicle_type_data *type_data = thl_get_type_data(vehicles, body);
    if (type_data->role != THL_ROLE_SECTION) {
        thl_grid_insert(&vehicles->grid, slot, body->position, type_data->radius);
    }
    return slot;
}

void thl_remove_vehicle(thl_vehicle_store *vehicles, uint32_t slot) {
    if (thl_get_vehicle_role(vehicles, slot) != THL_ROLE_SECTION) {
        thl_grid_remove(&vehicles->grid, slot);
    }
    thl_handle_free(&vehicles->handles, slot);
}

// The vehicle store: the types, handles and bodies of every road vehicle, ship, trailer and train
// section of a world. Any module may read the fields, but only the functions of sim/vehicles write
// them, which keeps the grid consistent with the bodies.
#ifndef THL_VEHICLES_STORE_H
#define THL_VEHICLES_STORE_H

#include "sim/core/handle_pool.h"
#include "sim/core/sim_context.h"
#include "sim/spatial/grid.h"
#include "sim/vehicles/body.h"
#include "sim/vehicles/vehicle_type.h"

/// A store with only its three pointers set is empty.
typedef struct thl_vehicle_store {
    const thl_sim_context *sim;
    const thl_ground *ground;
    thl_navigator *navigator; ///< Has a class for each driven type.

    THL_ARRAY(thl_vehicle_type_data) types;
    uint32_t type_count;
    thl_handle_pool handles;
    THL_ARRAY(thl_body) bodies;
    THL_ARRAY(uint32_t) trailers; ///< The slot of the trailer on each hitch, or THL_NO_SLOT.
    THL_ARRAY(uint64_t) user_values;

    thl_grid grid; ///< The broad phase of all bodies except train sections. Not serialized.
} thl_vehicle_store;

/// Looks up the position of a vehicle of any role. The store cannot, because the rail system keeps
/// the positions of train sections.
typedef struct thl_vehicle_locator {
    /// Returns false, and does not write `position`, if `vehicle` does not exist.
    bool (*get_position)(const void *user, thl_vehicle vehicle, thl_fixed_point *position);
    const void *user;
} thl_vehicle_locator;

static inline const thl_body *thl_get_body(const thl_vehicle_store *vehicles, uint32_t slot) {
    return &vehicles->bodies.items[slot];
}

static inline const thl_vehicle_type_data *thl_get_type_data(const thl_vehicle_store *vehicles,
                                                             const thl_body *body) {
    return &vehicles->types.items[body->type];
}

static inline thl_vehicle_role thl_get_vehicle_role(const thl_vehicle_store *vehicles,
                                                    uint32_t slot) {
    return thl_get_type_data(vehicles, thl_get_body(vehicles, slot))->role;
}

/// Returns the null handle for THL_NO_SLOT.
static inline thl_vehicle thl_get_vehicle_handle(const thl_vehicle_store *vehicles, uint32_t slot) {
    return slot == THL_NO_SLOT
               ? (thl_vehicle){}
               : (thl_vehicle){slot, vehicles->handles.slots.items[slot].generation};
}

static inline bool thl_is_vehicle_live(const thl_vehicle_store *vehicles, thl_vehicle vehicle) {
    return thl_handle_is_live(&vehicles->handles, vehicle.slot, vehicle.generation);
}

/// Returns the slot of the trailer on the hitch of `slot`, or THL_NO_SLOT.
static inline uint32_t thl_get_trailer_slot(const thl_vehicle_store *vehicles, uint32_t slot) {
    return vehicles->trailers.items[slot];
}

/// Replaces the body of a driven vehicle or a trailer. Its type and tractor must stay the same.
static inline void thl_set_body(thl_vehicle_store *vehicles, uint32_t slot, const thl_body *body) {
    vehicles->bodies.items[slot] = *body;
    thl_grid_move(&vehicles->grid, slot, body->position);
}

static inline void thl_set_body_layer(thl_vehicle_store *vehicles, uint32_t slot, thl_layer layer) {
    vehicles->bodies.items[slot].layer = (uint8_t)layer;
}

static inline void thl_set_remaining_distance(thl_vehicle_store *vehicles, uint32_t slot,
                                              float distance) {
    vehicles->bodies.items[slot].remaining_distance = distance;
}

static inline void thl_set_dock_key(thl_vehicle_store *vehicles, uint32_t slot, uint32_t key) {
    vehicles->bodies.items[slot].dock_key = key;
}

static inline void thl_set_user_value(thl_vehicle_store *vehicles, uint32_t slot, uint64_t value) {
    vehicles->user_values.items[slot] = value;
}

void thl_vehicle_store_release(thl_vehicle_store *vehicles);

/// Reserves capacity for one more type, so that thl_add_type_data cannot fail.
[[nodiscard]] thl_status thl_reserve_type(thl_vehicle_store *vehicles, thl_error *error);

/// Appends a type, and writes its index to `index` unless that is NULL.
void thl_add_type_data(thl_vehicle_store *vehicles, const thl_vehicle_type_data *type_data,
                       uint16_t *index);

/// Sets the dimensions of a section type, of which the store has only the role after a load.
void thl_restore_section_type(thl_vehicle_store *vehicles, uint32_t index,
                              const thl_vehicle_type_data *type_data);

/// Validates `type` and makes it the driven type `index`, which resizes that type's vehicles. A
/// failure changes nothing.
[[nodiscard]] thl_status thl_replace_driven_type(thl_vehicle_store *vehicles, uint16_t index,
                                                 const thl_vehicle_type *type, thl_error *error);

/// Reserves capacity for the slots below `slot_count`. Returns false if out of memory.
[[nodiscard]] bool thl_reserve_vehicle_slots(thl_vehicle_store *vehicles, uint32_t slot_count);

/// Reserves capacity for `count` more vehicles, so that thl_add_vehicle cannot fail.
[[nodiscard]] thl_status thl_reserve_vehicles(thl_vehicle_store *vehicles, uint32_t count,
                                              thl_error *error);

/// Adds `body` and returns its slot. A trailer is hitched to the slot `leader`, which is
/// THL_NO_SLOT for the other roles.
uint32_t thl_add_vehicle(thl_vehicle_store *vehicles, const thl_body *body, uint32_t leader);

/// Frees `slot`. The caller also removes its tractor and trailers.
void thl_remove_vehicle(thl_vehicle_store *vehicles, uint32_t slot);

#endif

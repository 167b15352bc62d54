// Vehicle types: their validation, and the values derived from them.
#ifndef THL_VEHICLES_VEHICLE_TYPE_H
#define THL_VEHICLES_VEHICLE_TYPE_H

#include "sim/navigation/route.h"

#include <tidehaul/vehicles.h>

/// Trailers and train sections share slots and type indices with driven vehicles.
typedef enum thl_vehicle_role : uint8_t {
    THL_ROLE_DRIVEN,
    THL_ROLE_TRAILER,
    THL_ROLE_SECTION, ///< Of a train. The vehicle store has only its type and user value.
} thl_vehicle_role;

/// A vehicle type and the values derived from it.
typedef struct thl_vehicle_type_data {
    thl_vehicle_type type; ///< Only pose, width and height are set unless the role is driven.
    float radius;          ///< The radius of the footprint.
    uint32_t class_index;  ///< In the navigator.
    float height;          ///< The maximum over the vehicle and its trailers.
    float trailer_length;  ///< From the vehicle's centre to its last trailer's.
    float eye, axle;       ///< Trailers only. The hitch is in `type.towing`.
    thl_vehicle_role role;
} thl_vehicle_type_data;

/// Returns the noun for `role` in error messages.
const char *thl_get_role_name(thl_vehicle_role role);

/// Validates `type`, which will have `index` and can tow any of the `types` below that index, and
/// adds a class for it to `navigator`. A caller that discards `*type_data` must remove that class.
[[nodiscard]] thl_status thl_init_driven_type_data(thl_navigator *navigator,
                                                   const thl_vehicle_type_data *types,
                                                   const thl_vehicle_type *type, uint32_t index,
                                                   thl_vehicle_type_data *type_data,
                                                   thl_error *error);

[[nodiscard]] thl_status thl_init_trailer_type_data(const thl_trailer_type *type, uint32_t index,
                                                    thl_vehicle_type_data *type_data,
                                                    thl_error *error);

thl_trailer_type thl_get_trailer_type(const thl_vehicle_type_data *type_data);

#endif

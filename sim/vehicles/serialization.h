// Serializes the vehicle store for hashing, saving and loading. docs/saves.md describes the format.
#ifndef THL_VEHICLES_SERIALIZATION_H
#define THL_VEHICLES_SERIALIZATION_H

#include "sim/vehicles/store.h"

/// An upper bound on every distance in a save, in metres.
static constexpr float THL_MAX_SAVED_DISTANCE = 2e9F;

/// Serializes the types and the handle pool. The rail system serializes the parameters of section
/// types.
void thl_serialize_types_and_handles(thl_vehicle_store *vehicles, thl_serializer *serializer);

/// Serializes the vehicle in a used `slot`.
void thl_serialize_vehicle(thl_vehicle_store *vehicles, uint32_t slot, thl_serializer *serializer);

/// Sets each trailer's `tractor` after a load. Returns false unless each trailer has exactly one
/// tractor, and each tractor has the trailers of its type.
bool thl_link_trailers(thl_vehicle_store *vehicles);

#endif

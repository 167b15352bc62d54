// Serializes colliders and contacts for hashing, saving and loading.
#ifndef THL_COLLISION_SERIALIZATION_H
#define THL_COLLISION_SERIALIZATION_H

#include "sim/collision/colliders.h"

// A world save calls the next three functions in this order, the second once for each cell.

/// Serializes the last object id and the pool of dynamic slots.
void thl_serialize_collider_slots(thl_collision *collision, thl_serializer *serializer);

void thl_serialize_cell_colliders_with_slots(thl_collision *collision, thl_cell_record *record,
                                             thl_serializer *serializer);

/// Serializes the colliders that are attached to vehicles, the pending events and the contacts.
void thl_serialize_attached_and_contacts(thl_collision *collision, thl_serializer *serializer);

/// Serializes one cell's colliders for a stored cell. A load adds them to `record`.
void thl_serialize_cell_colliders(thl_collision *collision, thl_cell_record *record,
                                  thl_serializer *serializer);

#endif

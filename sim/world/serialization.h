// Serializes a whole world for hashing, saving and loading. docs/saves.md describes the format.
#ifndef THL_WORLD_SERIALIZATION_H
#define THL_WORLD_SERIALIZATION_H

#include "sim/world/world.h"

/// Serializes the settings that a world is created from. For a load, the callbacks in `desc` must
/// be set.
void thl_world_serialize_desc(thl_world_desc *desc, thl_serializer *serializer);

/// Serializes everything except the settings.
void thl_world_serialize_state(thl_world *world, thl_serializer *serializer);

/// Serializes the settings and the state. `object` is a thl_world.
void thl_world_serialize(void *object, thl_serializer *serializer);

#endif

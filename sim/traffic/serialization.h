// Serializes the traffic system for hashing, saving and loading. docs/saves.md describes the
// format.
#ifndef THL_TRAFFIC_SERIALIZATION_H
#define THL_TRAFFIC_SERIALIZATION_H

#include "sim/traffic/traffic.h"

/// Serializes how many ground changes the vehicles have not yet processed. A load must have
/// restored the ground.
void thl_serialize_processed_revision(thl_traffic *traffic, thl_serializer *serializer);

/// Serializes the controller of the driven vehicle in `slot`, which must have been reserved.
void thl_serialize_controller(thl_traffic *traffic, uint32_t slot, thl_serializer *serializer);

void thl_serialize_route_requests(thl_traffic *traffic, thl_serializer *serializer);

#endif

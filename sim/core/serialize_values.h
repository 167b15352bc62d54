// Serialization helpers that the systems of a world share.
#ifndef THL_CORE_SERIALIZE_VALUES_H
#define THL_CORE_SERIALIZE_VALUES_H

#include "sim/core/serializer.h"
#include "sim/core/sim_context.h"

/// Serializes one byte. A load fails unless it is below `count`.
static inline void thl_serialize_enum(uint8_t *value, uint32_t count, thl_serializer *serializer) {
    THL_SERIALIZE(serializer, *value);
    *value = thl_serializer_expect(serializer, *value < count, "enum value") ? *value : 0;
}

/// Serializes floats with no range check. The caller validates them.
static inline void thl_serialize_floats(float *const *values, size_t count,
                                        thl_serializer *serializer) {
    for (size_t i = 0; i < count; i++) {
        THL_SERIALIZE(serializer, *values[i]);
    }
}

static inline void thl_serialize_position(const thl_sim_context *sim, thl_fixed_point *position,
                                          thl_serializer *serializer) {
    THL_SERIALIZE(serializer, position->x);
    THL_SERIALIZE(serializer, position->z);
    const thl_point point = thl_from_fixed(&sim->scale, *position);
    // The outermost chunk, and so a vehicle, can extend slightly past THL_MAX_COORDINATE.
    (void)thl_serializer_expect(
        serializer, THL_MAX(fabs(point.x), fabs(point.z)) <= 1.04 * THL_MAX_COORDINATE, "position");
}

#endif

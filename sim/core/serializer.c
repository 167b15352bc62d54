#include "sim/core/serializer.h"

#include "sim/core/error.h"
#include "sim/core/hash.h"

#include <math.h>
#include <stdckdint.h>
#include <tidehaul/save.h>

void thl_serialize_bytes(thl_serializer *serializer, void *data, size_t size) {
    switch (serializer->mode) {
    case THL_SERIALIZER_HASH:
        (void)XXH3_64bits_update(serializer->hash_state, data, size);
        return;
    case THL_SERIALIZER_SAVE:
        if (serializer->output) {
            memcpy(serializer->output + serializer->position, data, size);
        }
        break;
    case THL_SERIALIZER_LOAD:
        if (!thl_serializer_expect(serializer, size <= serializer->size - serializer->position,
                                   "length")) {
            memset(data, 0, size);
            return;
        }
        memcpy(data, serializer->input + serializer->position, size);
    }
    serializer->position += size;
}

void thl_serialize_bool(thl_serializer *serializer, bool *value) {
    uint8_t byte = *value;
    THL_SERIALIZE(serializer, byte);
    *value = thl_serializer_expect(serializer, byte <= 1, "flag") && byte;
}

void thl_serialize_float(thl_serializer *serializer, float *value, float max_magnitude) {
    thl_serialize_bytes(serializer, value, sizeof *value);
    (void)thl_serializer_expect(serializer, fabsf(*value) <= max_magnitude, "number");
}

uint32_t thl_serialize_count(thl_serializer *serializer, uint32_t count, uint32_t max_count,
                             size_t min_item_bytes) {
    THL_SERIALIZE(serializer, count);
    size_t min_bytes = 0;
    const bool is_valid = count <= max_count && !ckd_mul(&min_bytes, count, min_item_bytes) &&
                          min_bytes <= serializer->size - serializer->position;
    return thl_serializer_expect(serializer, is_valid, "count") ? count : 0;
}

bool thl_serializer_expect(thl_serializer *serializer, bool condition, const char *value_name) {
    if (!condition && thl_is_loading_ok(serializer)) {
        thl_set_error(&serializer->error, THL_ERROR_FILE,
                      "the save has an impossible %s before byte %zu", value_name,
                      serializer->position);
    }
    return serializer->error.status == THL_OK;
}

bool thl_serializer_check_allocation(thl_serializer *serializer, bool allocated) {
    if (!allocated && serializer->error.status == THL_OK) {
        (void)THL_OUT_OF_MEMORY(&serializer->error, "the loaded world");
    }
    return serializer->error.status == THL_OK;
}

uint64_t thl_hash_state(thl_serialize_fn *serialize, void *object) {
    XXH3_state_t state;
    (void)XXH3_64bits_reset(&state);
    thl_serializer serializer = {
        .mode = THL_SERIALIZER_HASH, .version = THL_SAVE_VERSION, .hash_state = &state};
    serialize(object, &serializer);
    return XXH3_64bits_digest(&state);
}

// Each module lists its state once, in a function that takes a serializer, which hashes, saves or
// loads it. Values are serialized as fixed-width little-endian numbers, never as structs, so the
// bytes do not depend on layout or padding.
#ifndef THL_CORE_SERIALIZER_H
#define THL_CORE_SERIALIZER_H

#include <tidehaul/core.h>

typedef enum thl_serializer_mode {
    THL_SERIALIZER_HASH,
    THL_SERIALIZER_SAVE,
    THL_SERIALIZER_LOAD,
} thl_serializer_mode;

typedef struct thl_serializer {
    thl_serializer_mode mode;
    /// The format version: that of the input in a load, and otherwise THL_SAVE_VERSION. A field
    /// that format n adds is serialized only if `version >= n`, and otherwise gets its default.
    uint32_t version;
    void *hash_state;
    uint8_t *output;      ///< NULL to compute the size of a save without writing it.
    const uint8_t *input; ///< After an error, every value loads as zero.
    size_t position, size;
    thl_error error; ///< The first error of a load.
} thl_serializer;

void thl_serialize_bytes(thl_serializer *serializer, void *data, size_t size);

/// Serializes one number, or one array of numbers.
#define THL_SERIALIZE(serializer, data) thl_serialize_bytes(serializer, &(data), sizeof(data))

void thl_serialize_bool(thl_serializer *serializer, bool *value);

/// A load fails unless the magnitude of `*value` is at most `max_magnitude`.
void thl_serialize_float(thl_serializer *serializer, float *value, float max_magnitude);

/// Serializes and returns the length of a list. A load fails, and returns 0, if the count exceeds
/// `max_count` or the remaining input cannot hold `min_item_bytes` for each item. A corrupt count
/// therefore cannot allocate much more than the size of the save.
uint32_t thl_serialize_count(thl_serializer *serializer, uint32_t count, uint32_t max_count,
                             size_t min_item_bytes);

static inline bool thl_is_loading(const thl_serializer *serializer) {
    return serializer->mode == THL_SERIALIZER_LOAD;
}

/// Returns whether this is a load that has had no error so far.
static inline bool thl_is_loading_ok(const thl_serializer *serializer) {
    return thl_is_loading(serializer) && serializer->error.status == THL_OK;
}

/// Fails a load unless `condition` is true, naming `value_name` in the message. Returns whether
/// there has been no error so far.
bool thl_serializer_expect(thl_serializer *serializer, bool condition, const char *value_name);

/// Fails with THL_ERROR_MEMORY unless `allocated`. Returns whether there has been no error so far.
bool thl_serializer_check_allocation(thl_serializer *serializer, bool allocated);

typedef void thl_serialize_fn(void *object, thl_serializer *serializer);

/// Returns a hash of everything that `serialize` lists of `object`.
uint64_t thl_hash_state(thl_serialize_fn *serialize, void *object);

#endif

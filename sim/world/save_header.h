// The header of a save or a stored cell. docs/saves.md describes the format.
#ifndef THL_WORLD_SAVE_HEADER_H
#define THL_WORLD_SAVE_HEADER_H

#include "sim/core/serializer.h"

typedef struct thl_save_kind {
    uint8_t magic[8];
    const char *name; ///< For error messages.
} thl_save_kind;

/// Returns the size in bytes of `object` as written by `serialize`, including the header.
size_t thl_get_save_size(thl_serialize_fn *serialize, void *object);

/// Writes the header and `object` to `bytes`, which must hold thl_get_save_size bytes.
void thl_write_save(const thl_save_kind *kind, thl_serialize_fn *serialize, void *object,
                    void *bytes);

/// Validates the header, and initialises `*serializer` to load the data after it.
[[nodiscard]] thl_status thl_begin_loading(const thl_save_kind *kind, const void *bytes,
                                           size_t size, thl_serializer *serializer,
                                           thl_error *error);

/// Checks that a load succeeded and consumed all bytes. Returns THL_OK, THL_ERROR_MEMORY or
/// THL_ERROR_FILE.
[[nodiscard]] thl_status thl_finish_loading(thl_serializer *serializer, thl_error *error);

#endif

// The state of one map load. The first error is retained and all later allocations fail, so readers
// only check for nullptr and otherwise continue with default values.
#ifndef THL_TILED_LOADER_H
#define THL_TILED_LOADER_H

#include "assets/tiled/arena.h"
#include "sim/core/error.h"

#include <tidehaul/tiled.h>

/// A thl_tiled_map followed by its private data.
typedef struct thl_map_storage {
    thl_tiled_map map;
    thl_arena arena;
    uint32_t max_collision_count; ///< Over all tiles.
    uint64_t max_point_count; ///< Over all objects, and over each tile's collision shapes combined.
} thl_map_storage;

static constexpr int THL_FILE_CACHE_BUCKET_COUNT = 256;

typedef struct thl_loader {
    const thl_tiled_desc *desc;
    thl_map_storage storage;
    thl_arena scratch;
    thl_error error;
    uint64_t used_bytes, max_bytes;
    uint64_t cell_count;
    uint32_t file_count;

    const thl_tiled_tile **tiles; ///< A writable alias of the map's tile array.
    uint32_t tile_capacity;
    struct thl_file_cache_entry *file_cache[THL_FILE_CACHE_BUCKET_COUNT];
    struct libdeflate_decompressor *deflate;
    struct ZSTD_DCtx_s *zstd;
} thl_loader;

/// The location of an error. `line` is 0 for JSON values.
typedef struct thl_file_location {
    const char *path;
    uint32_t line;
} thl_file_location;

static inline bool thl_loader_is_ok(const thl_loader *loader) {
    return loader->error.status == THL_OK;
}

/// Records an error at `location`, unless one is already recorded.
void thl_loader_fail(thl_loader *loader, thl_status status, thl_file_location location,
                     const char *format, ...) THL_PRINTF_LIKE(4, 5);

#define THL_REJECT_NODE(loader, node, ...)                                                         \
    thl_loader_fail(loader, THL_ERROR_FILE, (node)->location, __VA_ARGS__)

void thl_loader_fail_out_of_memory(thl_loader *loader);

/// Adds `bytes` to `used_bytes`, and fails the load above `max_bytes`. The count never decreases,
/// so the budget also bounds the load's time.
bool thl_loader_consume_budget(thl_loader *loader, uint64_t bytes);

/// Returns uninitialised memory with the lifetime of the map, or nullptr.
void *thl_loader_allocate(thl_loader *loader, uint64_t count, size_t item_size);

/// Returns uninitialised memory that is released when the load ends, or nullptr.
void *thl_loader_allocate_scratch(thl_loader *loader, uint64_t count, size_t item_size);

// These copy a string into the map's or the scratch arena. They return "" after a failure.

const char *thl_loader_copy_text(thl_loader *loader, const char *text);
const char *thl_loader_copy_scratch_text(thl_loader *loader, const char *text);

#endif

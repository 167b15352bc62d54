// The ground's internal state: its chunks and their change log.
#ifndef THL_GROUND_GROUND_H
#define THL_GROUND_GROUND_H

#include "sim/core/serializer.h"
#include "sim/ground/heightfield.h"

/// A change log entry: the latest change to one chunk. It outlives the chunk, so that readers see
/// removals.
typedef struct thl_chunk_change {
    thl_chunk_key key;
    uint64_t revision;
    uint64_t hash; ///< This chunk's term in the sum thl_ground::hash.
    struct thl_chunk_change *older, *newer;
    bool is_unloaded; ///< The chunk was unloaded, as opposed to removed.
} thl_chunk_change;

typedef struct thl_chunk {
    /// The first member, so that the heightfield's map can point to whole chunks.
    thl_heightfield_chunk heightfield;
    thl_chunk_change *change;
    bool is_new;    ///< Created by the edit in progress, and not yet flood-filled.
    bool has_costs; ///< A cost may differ from THL_PLAIN_COST. Saves a cache miss; not serialized.
    thl_tile_bits blocked;
    uint8_t costs[THL_CHUNK_AREA];
    /// Scratch state of flood_fill.c; zero between calls.
    struct {
        thl_tile_bits reached;
        struct thl_chunk *next_pending, *next_visited;
        bool is_pending, is_visited;
    } flood_fill;
} thl_chunk;

struct thl_ground {
    thl_allocator allocator;
    thl_heightfield heightfield;
    float high_water;
    thl_chunk_map changes; ///< Values are thl_chunk_change.
    /// Head of the change log. A reader stores `revision`, and later follows `older` from here
    /// until it reaches that revision.
    thl_chunk_change *newest_change;
    uint64_t revision;
    uint64_t hash; ///< Sum of the chunks' hashes at `hashed_revision`.
    uint64_t hashed_revision;
    bool is_streaming;
    uint32_t unloaded_count; ///< The number of changes with `is_unloaded` set.
    /// A reader whose revision is older than this has missed removals, and must check each chunk
    /// that it holds.
    uint64_t pruned_revision;
};

/// A rectangle of tiles or samples, with inclusive bounds.
typedef struct thl_tile_bounds {
    int32_t min_column, min_row, max_column, max_row;
} thl_tile_bounds;

static inline thl_tile_bounds thl_rect_to_bounds(thl_rect rect) {
    return (thl_tile_bounds){rect.column, rect.row, rect.column + rect.columns - 1,
                             rect.row + rect.rows - 1};
}

static inline thl_tile_bounds thl_get_chunk_bounds(thl_chunk_key key) {
    return thl_rect_to_bounds((thl_rect){key.x * THL_CHUNK_TILES, key.z * THL_CHUNK_TILES,
                                         THL_CHUNK_TILES, THL_CHUNK_TILES});
}

/// Adds one tile on every side.
static inline thl_tile_bounds thl_expand_bounds(thl_tile_bounds bounds) {
    return (thl_tile_bounds){bounds.min_column - 1, bounds.min_row - 1, bounds.max_column + 1,
                             bounds.max_row + 1};
}

static inline thl_chunk *thl_ground_find_chunk(const thl_ground *ground, thl_chunk_key key) {
    return thl_chunk_map_find(&ground->heightfield.chunks, key);
}

/// Rejects a `rect` that is empty, out of range, or covers more than THL_MAX_CHUNKS chunks.
[[nodiscard]] thl_status thl_ground_check_rect(const thl_ground *ground, const char *name,
                                               thl_rect rect, thl_error *error);

/// As thl_ground_check_rect, and also rejects `tiles` that include open sea.
[[nodiscard]] thl_status thl_ground_check_tiles(const thl_ground *ground, thl_rect tiles,
                                                thl_error *error);

/// Sets `chunk_count` to the number of chunks after adding those under `tiles`. Fails if that
/// exceeds THL_MAX_CHUNKS.
[[nodiscard]] thl_status thl_ground_check_chunk_limit(const thl_ground *ground,
                                                      thl_tile_bounds tiles, uint32_t *chunk_count,
                                                      thl_error *error);

/// Creates the missing chunks under `tiles`, all or none. They are dry, at the depth of the open
/// sea. `chunk_count` is from thl_ground_check_chunk_limit.
[[nodiscard]] thl_status thl_ground_add_chunks(thl_ground *ground, thl_tile_bounds tiles,
                                               uint32_t chunk_count, thl_error *error);

void thl_ground_release_chunk(thl_ground *ground, thl_chunk *chunk);

/// Validates `heights`, which has one value for each of `samples`.
[[nodiscard]] thl_status thl_check_heights(thl_rect samples, const float *heights,
                                           thl_error *error);

/// Copies `samples` into `heights`, leaving unchanged the values that no chunk stores.
void thl_ground_copy_samples(const thl_ground *ground, thl_rect samples, float *heights);

/// As thl_ground_copy_samples, but writes the open sea's floor where no chunk stores a sample.
void thl_ground_read_samples(const thl_ground *ground, thl_rect samples, float *heights);

/// Gives `change` a new revision and moves it to the head of the change log.
void thl_ground_mark_changed(thl_ground *ground, thl_chunk_change *change);

/// Returns the change log entry for `key`, creating it if needed, or NULL if out of memory. Readers
/// do not see a new entry until thl_ground_mark_changed links it.
[[nodiscard]] thl_chunk_change *thl_ground_find_or_add_change(thl_ground *ground,
                                                              thl_chunk_key key);

void thl_serialize_ground_desc(thl_ground_desc *desc, thl_serializer *serializer);

/// Serializes one chunk, or NULL for open sea. A load allocates `*chunk` without adding it to the
/// ground; the caller owns it even if the load fails.
void thl_serialize_ground_chunk(thl_ground *ground, thl_chunk **chunk, thl_serializer *serializer);

/// Serializes all chunks. A hash sees a single value for them, which is updated incrementally. A
/// save stores them in change log order, and a load adds them to an empty ground in that order.
void thl_serialize_ground_chunks(thl_ground *ground, thl_serializer *serializer);

#endif

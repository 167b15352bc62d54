// A hash map from chunk coordinates to pointers, with open addressing and linear probing. The GPU's
// page table mirrors this layout entry for entry (shaders/ground.glsl).
#ifndef THL_CORE_CHUNK_MAP_H
#define THL_CORE_CHUNK_MAP_H

#include <tidehaul/core.h>

typedef struct thl_chunk_key {
    int32_t x, z;
} thl_chunk_key;

typedef struct thl_chunk_entry {
    thl_chunk_key key;
    void *value; ///< NULL in a free entry.
} thl_chunk_entry;

/// A zero-initialised map is empty. To iterate, scan all `capacity` entries and skip the free ones.
typedef struct thl_chunk_map {
    thl_chunk_entry *entries;
    uint32_t capacity; ///< 0 or a power of two.
    uint32_t count;
    uint32_t hash_shift;
} thl_chunk_map;

/// Returns the index at which probing for `key` starts. The multipliers distribute a rectangle of
/// chunks evenly over the table.
static inline uint32_t thl_chunk_map_hash_key(const thl_chunk_map *map, thl_chunk_key key) {
    return ((uint32_t)key.x * 0xC13FA9A9U + (uint32_t)key.z * 0x91E10DA5U) >> map->hash_shift;
}

/// Returns the index of the entry for `key`, or of the free entry where it would be inserted.
/// `capacity` must be nonzero.
static inline uint32_t thl_chunk_map_probe(const thl_chunk_map *map, thl_chunk_key key) {
    uint32_t index = thl_chunk_map_hash_key(map, key);
    while (map->entries[index].value &&
           (map->entries[index].key.x != key.x || map->entries[index].key.z != key.z)) {
        index = (index + 1) & (map->capacity - 1);
    }
    return index;
}

static inline void *thl_chunk_map_find(const thl_chunk_map *map, thl_chunk_key key) {
    return map->count ? map->entries[thl_chunk_map_probe(map, key)].value : nullptr;
}

/// Reserves capacity for `count` entries in total. Returns false if out of memory.
[[nodiscard]] bool thl_chunk_map_reserve(thl_chunk_map *map, const thl_allocator *allocator,
                                         uint32_t count);

/// Inserts or replaces an entry. Capacity must have been reserved.
void thl_chunk_map_put(thl_chunk_map *map, thl_chunk_key key, void *value);

/// Returns the removed value, or NULL. Only the entries from the key's hash index to the next free
/// entry move.
void *thl_chunk_map_remove(thl_chunk_map *map, thl_chunk_key key);

/// Frees the table but not the values, and leaves the map empty.
void thl_chunk_map_release(thl_chunk_map *map, const thl_allocator *allocator);

/// Frees the table and every value. Each value must be a single allocation from `allocator`.
void thl_chunk_map_release_with_values(thl_chunk_map *map, const thl_allocator *allocator);

#endif

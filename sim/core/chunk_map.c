#include "sim/core/chunk_map.h"

#include "sim/core/memory.h"

bool thl_chunk_map_reserve(thl_chunk_map *map, const thl_allocator *allocator, uint32_t count) {
    if (count <= map->capacity / 2) {
        return true;
    }
    thl_chunk_map resized = {.capacity = 16, .hash_shift = 28};
    while (count > resized.capacity / 2) {
        resized.capacity *= 2;
        resized.hash_shift--;
    }
    resized.entries = thl_allocate_zeroed(allocator, resized.capacity, sizeof *resized.entries);
    if (!resized.entries) {
        return false;
    }
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value) {
            thl_chunk_map_put(&resized, map->entries[i].key, map->entries[i].value);
        }
    }
    thl_release(allocator, map->entries);
    *map = resized;
    return true;
}

void thl_chunk_map_put(thl_chunk_map *map, thl_chunk_key key, void *value) {
    thl_chunk_entry *entry = &map->entries[thl_chunk_map_probe(map, key)];
    map->count += !entry->value;
    *entry = (thl_chunk_entry){key, value};
}

void *thl_chunk_map_remove(thl_chunk_map *map, thl_chunk_key key) {
    void *removed = thl_chunk_map_find(map, key);
    if (!removed) {
        return nullptr;
    }
    // Backward-shift deletion: a hole would end the probe sequences of later entries early, so
    // entries that probed past it move into it.
    const uint32_t mask = map->capacity - 1;
    uint32_t hole = thl_chunk_map_probe(map, key);
    for (uint32_t i = (hole + 1) & mask; map->entries[i].value; i = (i + 1) & mask) {
        const uint32_t hash_index = thl_chunk_map_hash_key(map, map->entries[i].key);
        if (((i - hash_index) & mask) >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole] = (thl_chunk_entry){};
    map->count--;
    return removed;
}

void thl_chunk_map_release(thl_chunk_map *map, const thl_allocator *allocator) {
    thl_release(allocator, map->entries);
    *map = (thl_chunk_map){};
}

void thl_chunk_map_release_with_values(thl_chunk_map *map, const thl_allocator *allocator) {
    for (uint32_t i = 0; i < map->capacity; i++) {
        thl_release(allocator, map->entries[i].value);
    }
    thl_chunk_map_release(map, allocator);
}

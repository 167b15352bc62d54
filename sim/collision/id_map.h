// A paged map from object id to collider. Consecutive ids tend to be added and removed together, so
// they share pages, and the page table is small enough to rehash within a tick.
#ifndef THL_COLLISION_ID_MAP_H
#define THL_COLLISION_ID_MAP_H

#include "sim/core/chunk_map.h"
#include "sim/spatial/grid.h"

/// An index into the static colliders or, with THL_DYNAMIC_BIT, into the dynamic ones.
typedef uint32_t thl_collider_ref;
static constexpr thl_collider_ref THL_DYNAMIC_BIT = 0x80000000U;
static constexpr thl_collider_ref THL_NO_COLLIDER = THL_NO_SLOT;

/// All zero is an empty map.
typedef struct thl_id_map {
    thl_chunk_map pages;
    struct thl_id_map_page *free_page;
    uint32_t count;
} thl_id_map;

/// Returns THL_NO_COLLIDER if `id` is absent.
thl_collider_ref thl_id_map_find(const thl_id_map *map, uint64_t id);

/// Reserves capacity for any one new id.
[[nodiscard]] bool thl_id_map_reserve(thl_id_map *map, const thl_allocator *allocator);

/// Adds or replaces an entry. Capacity must have been reserved.
void thl_id_map_put(thl_id_map *map, uint64_t id, thl_collider_ref ref);

/// `id` must be present.
void thl_id_map_remove(thl_id_map *map, const thl_allocator *allocator, uint64_t id);

void thl_id_map_release(thl_id_map *map, const thl_allocator *allocator);

#endif

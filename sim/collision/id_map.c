#include "sim/collision/id_map.h"

#include "sim/core/memory.h"

#include <string.h>

static constexpr uint32_t IDS_PER_PAGE = 32;

typedef struct thl_id_map_page {
    uint32_t count;
    thl_collider_ref refs[IDS_PER_PAGE];
} id_page;

static thl_chunk_key get_page_key(uint64_t id) {
    return (thl_chunk_key){(int32_t)(id / IDS_PER_PAGE & INT32_MAX),
                           (int32_t)(id / IDS_PER_PAGE >> 31)};
}

thl_collider_ref thl_id_map_find(const thl_id_map *map, uint64_t id) {
    const id_page *page = thl_chunk_map_find(&map->pages, get_page_key(id));
    return page ? page->refs[id % IDS_PER_PAGE] : THL_NO_COLLIDER;
}

bool thl_id_map_reserve(thl_id_map *map, const thl_allocator *allocator) {
    map->free_page = map->free_page ? map->free_page : thl_allocate(allocator, 1, sizeof(id_page));
    return map->free_page && thl_chunk_map_reserve(&map->pages, allocator, map->pages.count + 1);
}

void thl_id_map_put(thl_id_map *map, uint64_t id, thl_collider_ref ref) {
    id_page *page = thl_chunk_map_find(&map->pages, get_page_key(id));
    if (!page) {
        page = map->free_page;
        map->free_page = nullptr;
        page->count = 0;
        memset(page->refs, 0xFF, sizeof page->refs);
        thl_chunk_map_put(&map->pages, get_page_key(id), page);
    }
    const bool is_new = page->refs[id % IDS_PER_PAGE] == THL_NO_COLLIDER;
    page->count += is_new;
    map->count += is_new;
    page->refs[id % IDS_PER_PAGE] = ref;
}

void thl_id_map_remove(thl_id_map *map, const thl_allocator *allocator, uint64_t id) {
    id_page *page = thl_chunk_map_find(&map->pages, get_page_key(id));
    page->refs[id % IDS_PER_PAGE] = THL_NO_COLLIDER;
    map->count--;
    if (--page->count == 0) {
        thl_release(allocator, map->free_page);
        map->free_page = thl_chunk_map_remove(&map->pages, get_page_key(id));
    }
}

void thl_id_map_release(thl_id_map *map, const thl_allocator *allocator) {
    thl_release(allocator, map->free_page);
    thl_chunk_map_release_with_values(&map->pages, allocator);
}

#include "sim/ground/ground.h"

#include "sim/core/error.h"
#include "sim/core/memory.h"
#include "sim/ground/chunk_iterator.h"
#include "sim/ground/residency.h"

thl_ground_desc thl_ground_defaults(void) {
    return (thl_ground_desc){.tile_size = 2};
}

static thl_status check_desc(const thl_ground_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_TRY(thl_check_range("tile_size", desc->tile_size, 0.25, 256, error));
    THL_TRY(thl_check_range("sea_level", desc->sea_level, THL_OPEN_SEA_DEPTH - THL_MAX_HEIGHT,
                            THL_MAX_HEIGHT, error));
    return thl_check_range("high_water_margin", desc->high_water_margin, 0, 100, error);
}

thl_ground *thl_ground_create(const thl_ground_desc *desc, thl_error *error) {
    if (check_desc(desc, error) != THL_OK) {
        return nullptr;
    }
    thl_ground *ground = thl_allocate_object(&desc->allocator, sizeof *ground, error);
    if (ground) {
        ground->allocator = desc->allocator;
        ground->heightfield.scale = thl_scale_from_tile_size(desc->tile_size);
        ground->heightfield.sea_level = desc->sea_level;
        ground->high_water = desc->sea_level + desc->high_water_margin;
    }
    return ground;
}

void thl_ground_destroy(thl_ground *ground) {
    if (!ground) {
        return;
    }
    for (uint32_t i = 0; i < ground->heightfield.chunks.capacity; i++) {
        thl_ground_release_chunk(ground, ground->heightfield.chunks.entries[i].value);
    }
    thl_chunk_map_release(&ground->heightfield.chunks, &ground->allocator);
    thl_chunk_map_release_with_values(&ground->changes, &ground->allocator);
    thl_release(&ground->allocator, ground);
}

double thl_ground_tile_size(const thl_ground *ground) {
    return ground->heightfield.scale.tile_size;
}

thl_status thl_ground_check_rect(const thl_ground *ground, const char *name, thl_rect rect,
                                 thl_error *error) {
    THL_REQUIRE_POINTER(ground, error);
    THL_REQUIRE(rect.columns > 0 && rect.rows > 0, error, "%s is %d by %d, but must not be empty",
                name, rect.columns, rect.rows);
    const int64_t limit = (int64_t)(THL_MAX_COORDINATE / ground->heightfield.scale.tile_size);
    THL_REQUIRE(rect.column >= -limit && (int64_t)rect.column + rect.columns - 1 <= limit &&
                    rect.row >= -limit && (int64_t)rect.row + rect.rows - 1 <= limit,
                error, "%s extends farther than %d m from (0, 0)", name, THL_MAX_COORDINATE);
    const int64_t chunk_count = (int64_t)((rect.columns - 2) / THL_CHUNK_TILES + 1) *
                                ((rect.rows - 2) / THL_CHUNK_TILES + 1);
    if (chunk_count > THL_MAX_CHUNKS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "%s is %d by %d, which covers more than %d chunks",
                        name, rect.columns, rect.rows, THL_MAX_CHUNKS);
    }
    return THL_OK;
}

thl_status thl_ground_check_tiles(const thl_ground *ground, thl_rect tiles, thl_error *error) {
    THL_TRY(thl_ground_check_rect(ground, "tiles", tiles, error));
    THL_TRY(thl_ground_check_loaded(ground, thl_rect_to_bounds(tiles), error));
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, thl_rect_to_bounds(tiles));
         thl_chunk_iterator_next(&iterator);) {
        THL_REQUIRE(iterator.chunk, error, "tile (%d, %d) is open sea: set heights there first",
                    iterator.tiles.min_column, iterator.tiles.min_row);
    }
    return THL_OK;
}

thl_chunk_change *thl_ground_find_or_add_change(thl_ground *ground, thl_chunk_key key) {
    thl_chunk_change *change = thl_chunk_map_find(&ground->changes, key);
    if (!change &&
        thl_chunk_map_reserve(&ground->changes, &ground->allocator, ground->changes.count + 1)) {
        change = thl_allocate_zeroed(&ground->allocator, 1, sizeof *change);
        if (change) {
            change->key = key;
            thl_chunk_map_put(&ground->changes, key, change);
        }
    }
    return change;
}

static thl_chunk *create_open_sea_chunk(thl_ground *ground, thl_chunk_key key) {
    thl_chunk_change *change = thl_ground_find_or_add_change(ground, key);
    thl_chunk *chunk = change ? thl_allocate_zeroed(&ground->allocator, 1, sizeof *chunk) : nullptr;
    if (chunk) {
        chunk->change = change;
        memset(chunk->costs, THL_PLAIN_COST, sizeof chunk->costs);
        // Reads the open sea's floor, except for border samples that neighbours already store.
        const thl_tile_bounds tiles = thl_get_chunk_bounds(key);
        thl_ground_read_samples(
            ground,
            (thl_rect){tiles.min_column, tiles.min_row, THL_CHUNK_SAMPLES, THL_CHUNK_SAMPLES},
            chunk->heightfield.heights);
    }
    return chunk;
}

thl_status thl_ground_check_chunk_limit(const thl_ground *ground, thl_tile_bounds tiles,
                                        uint32_t *chunk_count, thl_error *error) {
    *chunk_count = ground->heightfield.chunks.count;
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, tiles);
         thl_chunk_iterator_next(&iterator);) {
        *chunk_count += !iterator.chunk;
    }
    if (*chunk_count > THL_MAX_CHUNKS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "the ground would have %u chunks; the limit is %d",
                        *chunk_count, THL_MAX_CHUNKS);
    }
    return THL_OK;
}

thl_status thl_ground_add_chunks(thl_ground *ground, thl_tile_bounds tiles, uint32_t chunk_count,
                                 thl_error *error) {
    bool succeeded =
        thl_chunk_map_reserve(&ground->heightfield.chunks, &ground->allocator, chunk_count);
    thl_chunk *new_chunks = nullptr;
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, tiles);
         succeeded && thl_chunk_iterator_next(&iterator);) {
        if (iterator.chunk) {
            continue;
        }
        thl_chunk *chunk = create_open_sea_chunk(ground, iterator.key);
        succeeded = chunk;
        if (chunk) {
            chunk->flood_fill.next_pending = new_chunks;
            new_chunks = chunk;
        }
    }
    while (new_chunks) {
        thl_chunk *chunk = new_chunks;
        new_chunks = chunk->flood_fill.next_pending;
        chunk->flood_fill.next_pending = nullptr;
        if (succeeded) {
            chunk->is_new = true;
            thl_chunk_map_put(&ground->heightfield.chunks, chunk->change->key, chunk);
            thl_ground_mark_changed(ground, chunk->change);
        } else {
            thl_ground_release_chunk(ground, chunk);
        }
    }
    return succeeded ? THL_OK : THL_OUT_OF_MEMORY(error, "new chunks");
}

void thl_ground_release_chunk(thl_ground *ground, thl_chunk *chunk) {
    if (chunk) {
        thl_release(&ground->allocator, chunk->heightfield.decks);
        thl_release(&ground->allocator, chunk);
    }
}

void thl_ground_read_samples(const thl_ground *ground, thl_rect samples, float *heights) {
    const float sea_floor = thl_get_open_sea_floor(&ground->heightfield);
    for (size_t i = 0; i < (size_t)samples.columns * (size_t)samples.rows; i++) {
        heights[i] = sea_floor;
    }
    thl_ground_copy_samples(ground, samples, heights);
}

void thl_ground_copy_samples(const thl_ground *ground, thl_rect samples, float *heights) {
    const size_t stride = (size_t)samples.columns;
    for (thl_chunk_iterator iterator = thl_iterate_sample_chunks(ground, samples);
         thl_chunk_iterator_next(&iterator);) {
        if (!iterator.chunk) {
            continue;
        }
        const thl_sample_block block = thl_chunk_iterator_get_samples(&iterator, samples);
        for (size_t row = 0; row < block.row_count; row++) {
            memcpy(&heights[block.rect_index + row * stride],
                   &block.chunk_heights[row * THL_CHUNK_SAMPLES],
                   block.column_count * sizeof *heights);
        }
    }
}

void thl_ground_mark_changed(thl_ground *ground, thl_chunk_change *change) {
    change->revision = ++ground->revision;
    if (change == ground->newest_change) {
        return;
    }
    if (change->newer) {
        change->newer->older = change->older;
    }
    if (change->older) {
        change->older->newer = change->newer;
    }
    change->older = ground->newest_change;
    change->newer = nullptr;
    if (change->older) {
        change->older->newer = change;
    }
    ground->newest_change = change;
}

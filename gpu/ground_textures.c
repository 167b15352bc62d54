#include "gpu/ground_textures.h"

#include "shaders/bindings.h"
#include "sim/core/error.h"

typedef struct resident_chunk {
    thl_chunk_summary summary;
    int32_t page, deck_page;
} resident_chunk;

enum {
    HEIGHTS_TEXTURE,
    FLAGS_TEXTURE
};

static const thl_page_format TERRAIN_FORMATS[THL_CHUNK_ATLAS_TEXTURE_COUNT] = {
    [HEIGHTS_TEXTURE] = {THL_CHUNK_SAMPLES, GL_R32F, GL_RED, GL_FLOAT, "tidehaul: terrain heights"},
    [FLAGS_TEXTURE] = {THL_CHUNK_TILES, GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT,
                       "tidehaul: tile flags"},
};

static const thl_page_format DECK_FORMATS[THL_CHUNK_ATLAS_TEXTURE_COUNT] = {
    {THL_CHUNK_TILES, GL_RGBA32F, GL_RGBA, GL_FLOAT, "tidehaul: deck heights"},
};

static void upload_table_row(const thl_ground_textures *ground, const thl_gl *gl, uint32_t row) {
    GLint texels[THL_PAGE_TABLE_COLUMNS][4];
    for (uint32_t i = 0; i < THL_PAGE_TABLE_COLUMNS; i++) {
        const thl_chunk_entry entry = ground->chunks.map.entries[row * THL_PAGE_TABLE_COLUMNS + i];
        const resident_chunk *chunk = entry.value;
        texels[i][0] = entry.key.x;
        texels[i][1] = entry.key.z;
        texels[i][2] = chunk ? chunk->page : THL_NO_PAGE;
        texels[i][3] = chunk ? chunk->deck_page : THL_NO_PAGE;
    }
    gl->TextureSubImage2D(ground->page_table, 0, 0, (GLint)row, THL_PAGE_TABLE_COLUMNS, 1,
                          GL_RGBA_INTEGER, GL_INT, texels);
}

/// Uploads every page table entry that inserting or removing `key` can have changed.
static void upload_probe_sequence(const thl_ground_textures *ground, const thl_gl *gl,
                                  thl_chunk_key key) {
    const thl_chunk_map *map = &ground->chunks.map;
    const uint32_t last_row = thl_chunk_map_probe(map, key) / THL_PAGE_TABLE_COLUMNS;
    uint32_t row = thl_chunk_map_hash_key(map, key) / THL_PAGE_TABLE_COLUMNS;
    for (; row != last_row; row = (row + 1) % (map->capacity / THL_PAGE_TABLE_COLUMNS)) {
        upload_table_row(ground, gl, row);
    }
    upload_table_row(ground, gl, last_row);
}

static thl_status reserve_pages(thl_ground_textures *ground, const thl_gl *gl,
                                uint32_t extra_chunks, uint32_t extra_decks, thl_error *error) {
    THL_TRY(thl_chunk_atlas_reserve(&ground->terrain, gl, ground->allocator, extra_chunks, error));
    THL_TRY(thl_chunk_atlas_reserve(&ground->decks, gl, ground->allocator, extra_decks, error));
    thl_chunk_map *map = &ground->chunks.map;
    if (!thl_chunk_map_reserve(map, ground->allocator, THL_MAX(map->count + extra_chunks, 1))) {
        return THL_OUT_OF_MEMORY(error, "the page table");
    }
    if (map->hash_shift != ground->page_table_shift) {
        const GLuint old = ground->page_table;
        const uint32_t rows = map->capacity / THL_PAGE_TABLE_COLUMNS;
        THL_TRY(thl_gl_create_texture(gl, "tidehaul: ground pages", GL_RGBA32I,
                                      THL_PAGE_TABLE_COLUMNS, rows, 0, &ground->page_table, error));
        gl->DeleteTextures(1, &old);
        ground->page_table_shift = map->hash_shift;
        for (uint32_t row = 0; row < rows; row++) {
            upload_table_row(ground, gl, row);
        }
    }
    return THL_OK;
}

thl_status thl_ground_textures_init(thl_ground_textures *ground, thl_state_guard *guard,
                                    const thl_allocator *allocator, thl_error *error) {
    *ground = (thl_ground_textures){
        .allocator = allocator, .terrain.formats = TERRAIN_FORMATS, .decks.formats = DECK_FORMATS};
    thl_guard_reset_unpack_state(guard);
    return reserve_pages(ground, guard->gl, 0, 0, error);
}

void thl_ground_textures_release(thl_ground_textures *ground, const thl_gl *gl) {
    if (!ground->allocator) {
        return;
    }
    thl_chunk_map_release_with_values(&ground->chunks.map, ground->allocator);
    thl_chunk_atlas_release(&ground->terrain, gl, ground->allocator);
    thl_chunk_atlas_release(&ground->decks, gl, ground->allocator);
    gl->DeleteTextures(1, &ground->page_table);
}

static void log_change(thl_ground_textures *ground, thl_chunk_key key) {
    ground->chunks.change_log[ground->chunks.change_count++ % THL_CHUNK_CHANGE_LOG_SIZE] = key;
}

static void remove_chunk(thl_ground_textures *ground, const thl_gl *gl, thl_chunk_key key) {
    resident_chunk *chunk = thl_chunk_map_remove(&ground->chunks.map, key);
    if (chunk) {
        thl_chunk_atlas_free_page(&ground->terrain, chunk->page);
        thl_chunk_atlas_free_page(&ground->decks, chunk->deck_page);
        thl_release(ground->allocator, chunk);
        upload_probe_sequence(ground, gl, key);
        log_change(ground, key);
    }
}

static void expand_height_range(thl_chunk_summary *summary, const float *heights, size_t count) {
    float min_height = summary->min_height;
    float max_height = summary->max_height;
    for (size_t i = 0; i < count; i++) {
        min_height = THL_MIN(min_height, heights[i]);
        max_height = THL_MAX(max_height, heights[i]);
    }
    summary->min_height = min_height;
    summary->max_height = max_height;
}

static void summarise_chunk(thl_chunk_summary *summary, const thl_heightfield_chunk *source) {
    const uint32_t all_edges_joined = 15U << THL_JOINS_DECK_SHIFT;
    *summary = (thl_chunk_summary){.min_height = source->heights[0],
                                   .max_height = source->heights[0],
                                   .has_decks = source->decks};
    expand_height_range(summary, source->heights, THL_COUNT_OF(source->heights));
    for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
        summary->has_water |= source->wet[row] != 0;
        for (int32_t column = 0; source->decks && column < THL_CHUNK_TILES; column++) {
            const uint32_t flags = thl_get_deck_flags(source, column, row);
            if (flags & THL_DECK_PRESENT) {
                summary->decks[row] |= UINT64_C(1) << column;
                summary->deck_borders[row] |=
                    (uint64_t)((flags & all_edges_joined) != all_edges_joined) << column;
                expand_height_range(summary,
                                    source->decks->corners[thl_get_tile_index(column, row)], 4);
            }
        }
    }
}

static void upload_pages(const thl_ground_textures *ground, const thl_gl *gl,
                         const resident_chunk *chunk, const thl_heightfield_chunk *source) {
    uint16_t flags[THL_CHUNK_AREA];
    for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
        for (int32_t column = 0; column < THL_CHUNK_TILES; column++) {
            flags[thl_get_tile_index(column, row)] =
                (uint16_t)(thl_get_deck_flags(source, column, row) |
                           (thl_test_tile_bit(source->wet, column, row) ? THL_TILE_WET : 0));
        }
    }
    thl_chunk_atlas_upload_page(&ground->terrain, gl, HEIGHTS_TEXTURE, chunk->page,
                                source->heights);
    thl_chunk_atlas_upload_page(&ground->terrain, gl, FLAGS_TEXTURE, chunk->page, flags);
    if (source->decks) {
        thl_chunk_atlas_upload_page(&ground->decks, gl, 0, chunk->deck_page,
                                    source->decks->corners);
    }
}

static bool upload_chunk(thl_ground_textures *ground, const thl_gl *gl,
                         const thl_chunk_copy *copy) {
    resident_chunk *chunk = thl_chunk_map_find(&ground->chunks.map, copy->key);
    bool entry_changed = !chunk;
    if (!chunk) {
        chunk = thl_allocate(ground->allocator, 1, sizeof *chunk);
        if (!chunk) {
            return false;
        }
        *chunk = (resident_chunk){.page = thl_chunk_atlas_acquire_page(&ground->terrain),
                                  .deck_page = THL_NO_PAGE};
        thl_chunk_map_put(&ground->chunks.map, copy->key, chunk);
    }
    if (!copy->heightfield.decks != (chunk->deck_page == THL_NO_PAGE)) {
        thl_chunk_atlas_free_page(&ground->decks, chunk->deck_page);
        chunk->deck_page =
            copy->heightfield.decks ? thl_chunk_atlas_acquire_page(&ground->decks) : THL_NO_PAGE;
        entry_changed = true;
    }
    if (entry_changed) {
        upload_probe_sequence(ground, gl, copy->key);
    }
    upload_pages(ground, gl, chunk, &copy->heightfield);
    summarise_chunk(&chunk->summary, &copy->heightfield);
    log_change(ground, copy->key);
    return true;
}

thl_status thl_ground_textures_apply_changes(thl_ground_textures *ground, thl_state_guard *guard,
                                             thl_chunk_changes *changes, thl_error *error) {
    if (!changes->first) {
        return THL_OK;
    }
    const thl_gl *gl = guard->gl;
    thl_guard_reset_unpack_state(guard);
    // Removals come first, so that the chunk count never exceeds the limit of a thl_ground.
    uint32_t extra_chunks = 0;
    uint32_t extra_decks = 0;
    for (const thl_chunk_copy *copy = changes->first; copy; copy = copy->next) {
        const resident_chunk *chunk = thl_chunk_map_find(&ground->chunks.map, copy->key);
        if (copy->removed) {
            remove_chunk(ground, gl, copy->key);
        } else {
            extra_chunks += !chunk;
            extra_decks += copy->heightfield.decks && (!chunk || chunk->deck_page == THL_NO_PAGE);
        }
    }
    THL_TRY(reserve_pages(ground, gl, extra_chunks, extra_decks, error));
    while (changes->first) {
        if (!changes->first->removed && !upload_chunk(ground, gl, changes->first)) {
            return THL_OUT_OF_MEMORY(error, "the GPU's list of chunks");
        }
        thl_chunk_changes_recycle(changes, ground->allocator, thl_chunk_changes_pop(changes));
    }
    return THL_OK;
}

void thl_ground_textures_get_names(const thl_ground_textures *ground,
                                   GLuint textures[THL_SAMPLING_UNITS]) {
    textures[THL_PAGES_UNIT] = ground->page_table;
    textures[THL_HEIGHTS_UNIT] = ground->terrain.textures[HEIGHTS_TEXTURE];
    textures[THL_TILE_FLAGS_UNIT] = ground->terrain.textures[FLAGS_TEXTURE];
    textures[THL_DECKS_UNIT] = ground->decks.textures[0];
}

#include "render/tiles/quads.h"

#include "render/tiles/map.h"
#include "shaders/draw/layout.h"
#include "sim/core/bits.h"

#include <tiles/tile.frag.h>
#include <tiles/tile.vert.h>

static constexpr int32_t RING_QUADS = 16 * THL_QUADS_PER_BATCH;

/// The state of one thl_tile_layer_draw call.
typedef struct layer_batcher {
    thl_tile_map *map;
    const thl_layer_data *layer;
    const thl_tile_view *view;
    thl_tile_filter filter;
    uint64_t quad_count;
} layer_batcher;

thl_status thl_tile_quads_init(thl_tile_quads *quads, const thl_atlas *atlas, thl_error *error) {
    static const thl_vertex_attribute ATTRIBUTES[] = {
        {THL_PER_INSTANCE, 2, GL_FLOAT, THL_AS_FLOAT, offsetof(thl_tile_quad, corner)},
        {THL_PER_INSTANCE, 4, GL_FLOAT, THL_AS_FLOAT, offsetof(thl_tile_quad, across)},
        {THL_PER_INSTANCE, 3, GL_UNSIGNED_INT, THL_AS_INTEGER, offsetof(thl_tile_quad, cell)},
        {THL_PER_INSTANCE, 4, GL_UNSIGNED_BYTE, THL_AS_NORMALISED, offsetof(thl_tile_quad, colour)},
        {THL_PER_INSTANCE, 4, GL_UNSIGNED_BYTE, THL_AS_NORMALISED, offsetof(thl_tile_quad, tint)},
    };
    const thl_gl *gl = &atlas->gl;
    quads->ring.label = "tidehaul: tile quads";
    THL_TRY(thl_gl_grow_buffer(gl, &quads->ring, RING_QUADS * sizeof(thl_tile_quad), 0,
                               GL_DYNAMIC_STORAGE_BIT, error));
    quads->vertex_array =
        thl_create_vertex_array(gl, "tidehaul: tiles", ATTRIBUTES, THL_COUNT_OF(ATTRIBUTES));
    gl->VertexArrayVertexBuffer(quads->vertex_array, THL_PER_INSTANCE, quads->ring.name, 0,
                                sizeof(thl_tile_quad));
    THL_TRY(thl_create_draw_program(&atlas->context, "tidehaul's tile shader", TILE_VERT, TILE_FRAG,
                                    &quads->program, error));
    thl_atlas_set_sampling(atlas, quads->program);
    thl_atlas_set_tint_base(atlas, quads->program);
    return THL_OK;
}

void thl_tile_quads_release(thl_tile_quads *quads, const thl_gl *gl) {
    gl->DeleteProgram(quads->program);
    gl->DeleteVertexArrays(1, &quads->vertex_array);
    gl->DeleteBuffers(1, &quads->ring.name);
}

void thl_tile_quads_begin(const thl_tile_quads *quads, thl_state_guard *guard, GLuint program,
                          const thl_tile_view *view) {
    mat4 transform = {};
    memcpy(transform, view->axes, sizeof view->axes);
    memcpy(transform[3], view->origin, sizeof view->origin);
    guard->gl->ProgramUniformMatrix4fv(program, THL_TRANSFORM_LOCATION, 1, GL_FALSE, transform[0]);
    thl_guard_use_program(guard, program);
    thl_guard_set_state(guard, GL_VERTEX_ARRAY_BINDING, (GLint)quads->vertex_array);
}

void thl_tile_quads_flush(thl_tile_map *map) {
    const thl_gl *gl = map->context->gl;
    thl_tile_quads *quads = &map->quads;
    if (quads->count == 0) {
        return;
    }
    // Each batch uses a separate range of the buffer, so that an upload need not wait for an
    // earlier draw.
    if (quads->ring_used + quads->count > RING_QUADS) {
        gl->InvalidateBufferData(quads->ring.name);
        quads->ring_used = 0;
    }
    gl->NamedBufferSubData(quads->ring.name, (GLintptr)(quads->ring_used * sizeof(thl_tile_quad)),
                           (GLsizeiptr)(quads->count * sizeof(thl_tile_quad)), quads->batch);
    gl->DrawArraysInstancedBaseInstance(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)quads->count,
                                        quads->ring_used);
    quads->ring_used += quads->count;
    quads->count = 0;
    map->counters.draw_calls++;
}

thl_tile_quad *thl_tile_quads_add(thl_tile_map *map) {
    if (map->quads.count == THL_QUADS_PER_BATCH) {
        thl_tile_quads_flush(map);
    }
    return &map->quads.batch[map->quads.count++];
}

/// Adds the quad of a tile whose top left corner is at (x, z). Returns NULL if its image was
/// removed.
static inline thl_tile_quad *add_tile(layer_batcher *batcher, uint32_t tile, float x, float z) {
    thl_tile_map *map = batcher->map;
    thl_tile_kind *kind = thl_get_tile_kind(&map->kinds, tile);
    if (kind->current.draw_index != map->kinds.draw_index) {
        thl_kind_update_current_frame(&map->kinds, map->desc.atlas, kind);
    }
    if (!kind->current.cell.size) {
        return nullptr;
    }
    // Branchless, because flips are often unpredictable.
    const uint32_t flips = tile >> THL_FLIP_SHIFT;
    const thl_tile_shape *shape = &kind->current.shapes[thl_get_tile_orientation(tile)];
    const float transposed = (float)(flips & THL_FLIP_DIAGONAL);
    const float from_right = shape->size[0] * (float)(flips / THL_FLIP_HORIZONTAL & 1);
    const float from_bottom = shape->size[1] * (float)(flips / THL_FLIP_VERTICAL & 1);
    const float width = shape->size[0] - 2 * from_right;
    const float height = shape->size[1] - 2 * from_bottom;
    thl_tile_quad *quad = thl_tile_quads_add(map);
    *quad = (thl_tile_quad){{x + shape->corner[0] + from_right, z + shape->corner[1] + from_bottom},
                            {width * (1 - transposed), height * transposed},
                            {width * transposed, height * (1 - transposed)},
                            kind->current.cell,
                            UINT32_MAX,
                            0};
    batcher->quad_count++;
    return quad;
}

static void add_row(layer_batcher *batcher, const thl_tile_chunk *chunk, thl_tile_range range,
                    int32_t row) {
    const thl_tile_range part = thl_clip_range_to_chunk(range, chunk->key);
    const uint32_t filter_mask = (batcher->filter & THL_STATIC_TILES ? ~chunk->animated[row] : 0) |
                                 (batcher->filter & THL_ANIMATED_TILES ? chunk->animated[row] : 0);
    const float x = (float)((double)chunk->key.x * THL_TILE_CHUNK_SIZE - batcher->view->centre[0]);
    const float z =
        (float)((double)chunk->key.z * THL_TILE_CHUNK_SIZE + row - batcher->view->centre[1]);
    const bool from_right = batcher->layer->settings.from_right;
    for (uint64_t remaining =
             chunk->filled[row] & filter_mask & thl_get_range_mask(part.first[0], part.last[0]);
         remaining;) {
        const int32_t column =
            from_right ? thl_find_highest_bit(remaining) : thl_find_lowest_bit(remaining);
        remaining ^= UINT64_C(1) << column;
        add_tile(batcher, chunk->tiles[row][column], x + (float)column, z);
    }
}

/// Draws each row across all chunks before the next row, because an oversized tile can overlap
/// tiles in the next chunk.
static void add_tiles(layer_batcher *batcher) {
    thl_tile_range range;
    if (!thl_layer_get_range(
            batcher->layer,
            thl_tile_box_get_sources(batcher->view->box, batcher->layer->tile_overhang), &range)) {
        return;
    }
    thl_sort_entry *found = batcher->map->found_chunks.items;
    const uint32_t count = thl_layer_find_chunks(batcher->layer, range, found);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        const thl_chunk_key key = ((const thl_tile_chunk *)found[start].item)->key;
        while (end < count && ((const thl_tile_chunk *)found[end].item)->key.z == key.z) {
            end++;
        }
        const thl_tile_range part = thl_clip_range_to_chunk(range, key);
        for (int32_t step = 0; step <= part.last[1] - part.first[1]; step++) {
            const int32_t row =
                batcher->layer->settings.from_bottom ? part.last[1] - step : part.first[1] + step;
            for (uint32_t i = start; i < end; i++) {
                add_row(batcher, found[i].item, range, row);
            }
        }
    }
}

static void add_stamp(layer_batcher *batcher, const thl_stamp_desc *stamp) {
    thl_tile_quad *quad = add_tile(batcher, stamp->tile, 0, -1);
    if (!quad) {
        return;
    }
    const double *size = batcher->map->desc.tile_size;
    const float aspect = (float)(size[1] / size[0]);
    const float sine = sinf(stamp->angle);
    const float cosine = cosf(stamp->angle);
    float *const vectors[] = {quad->corner, quad->across, quad->down};
    for (size_t i = 0; i < THL_COUNT_OF(vectors); i++) {
        const float x = vectors[i][0] * stamp->scale[0];
        const float z = vectors[i][1] * stamp->scale[1];
        vectors[i][0] = x * cosine + z * sine * aspect;
        vectors[i][1] = z * cosine - x * sine / aspect;
    }
    quad->corner[0] += (float)(stamp->position.x / size[0] - batcher->view->centre[0]);
    quad->corner[1] += (float)(stamp->position.z / size[1] - batcher->view->centre[1]);
    quad->colour = thl_pack_colour(stamp->colour, stamp->colour[3]);
    quad->tint = thl_pack_colour(stamp->tint.colour, stamp->tint.applies);
}

static void add_stamps(layer_batcher *batcher) {
    thl_tile_map *map = batcher->map;
    const thl_tile_box box =
        thl_tile_box_get_sources(batcher->view->box, batcher->layer->stamp_overhang);
    thl_tile_range range;
    if (batcher->layer->stamp_count == 0 || !thl_layer_get_range(batcher->layer, box, &range)) {
        return;
    }
    const uint32_t chunk_count =
        thl_layer_find_chunks(batcher->layer, range, map->found_chunks.items);
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk_count; i++) {
        const thl_tile_chunk *chunk = map->found_chunks.items[i].item;
        for (uint32_t next = chunk->first_stamp; next;) {
            thl_stamp_record *stamp = &map->stamps.items[next - 1];
            const double x = stamp->desc.position.x / map->desc.tile_size[0];
            const double z = stamp->desc.position.z / map->desc.tile_size[1];
            if (x >= box.min[0] && x <= box.max[0] && z >= box.min[1] && z <= box.max[1]) {
                map->found_stamps.items[count++] = (thl_sort_entry){stamp->sequence, &stamp->desc};
            }
            next = stamp->next;
        }
    }
    thl_radix_sort_entries(map->found_stamps.items, count);
    for (uint32_t i = 0; i < count; i++) {
        add_stamp(batcher, map->found_stamps.items[i].item);
    }
}

uint64_t thl_tile_layer_draw(thl_tile_map *map, thl_state_guard *guard, uint8_t layer,
                             const thl_tile_view *view, thl_tile_filter filter) {
    layer_batcher batcher = {map, &map->layers[layer], view, filter, 0};
    const uint8_t *colour = batcher.layer->settings.colour;
    thl_tile_quads_begin(&map->quads, guard, map->quads.program, view);
    guard->gl->ProgramUniform4f(map->quads.program, THL_FRAME_LOCATION, (float)colour[0] / 255,
                                (float)colour[1] / 255, (float)colour[2] / 255,
                                (float)colour[3] / 255);
    add_tiles(&batcher);
    if (filter & THL_STATIC_TILES) {
        add_stamps(&batcher);
    }
    thl_tile_quads_flush(map);
    return batcher.quad_count;
}

#include "render/terrain/decks.h"

#include "shaders/draw/layout.h"
#include "sim/core/bits.h"

#include <draw/decks.frag.h>
#include <draw/decks.vert.h>

static constexpr int32_t FACE_INDICES = 6;
static constexpr int32_t TILE_FACES = THL_BOXES_PER_DECK_TILE * 6;
static constexpr int32_t BORDER_INDICES = TILE_FACES * FACE_INDICES;
static constexpr int32_t INNER_INDICES = 2 * FACE_INDICES; ///< The slab's top and bottom.
static constexpr int32_t ROW_INDICES = THL_CHUNK_TILES * INNER_INDICES;
/// The distance in metres by which kerbs and piers can exceed a chunk's height range.
static constexpr int32_t BOUNDS_MARGIN = 1;

typedef enum instance_kind : uint8_t {
    INNER_ROW, ///< A row of inner tiles across a whole chunk.
    INNER_TILE,
    BORDER_TILE,
    INSTANCE_KIND_COUNT,
} instance_kind;

thl_status thl_decks_init(thl_decks *decks, const thl_render_context *context, thl_error *error) {
    static const char NAME[] = "tidehaul's deck shader";
    static const uint16_t FACE[FACE_INDICES] = {0, 1, 3, 0, 3, 2};
    // The indices of a border tile, then those of a row. An inner tile uses the start of the row's.
    uint16_t indices[BORDER_INDICES + ROW_INDICES];
    for (int i = 0; i < BORDER_INDICES + ROW_INDICES; i++) {
        const int in_row = i / FACE_INDICES - TILE_FACES;
        const int face = in_row < 0 ? i / FACE_INDICES : in_row / 2 * TILE_FACES + in_row % 2;
        indices[i] = (uint16_t)(face * 4 + FACE[i % FACE_INDICES]);
    }
    const thl_gl *gl = context->gl;
    decks->instance_buffer.label = "tidehaul: deck tiles";
    THL_TRY(thl_gl_create_buffer(gl, "tidehaul: deck indices", sizeof indices, indices, 0,
                                 &decks->indices, error));
    decks->vertex_array = thl_create_vertex_array(
        gl, "tidehaul: decks",
        &(thl_vertex_attribute){THL_PER_INSTANCE, 2, GL_INT, THL_AS_INTEGER, 0}, 1);
    gl->VertexArrayElementBuffer(decks->vertex_array, decks->indices.name);
    THL_TRY(
        thl_create_draw_program(context, NAME, DECKS_VERT, DECKS_FRAG, &decks->lit_program, error));
    return thl_create_draw_program(context, NAME, DECKS_VERT, nullptr, &decks->depth_program,
                                   error);
}

void thl_decks_release(thl_decks *decks, const thl_render_context *context) {
    const thl_gl *gl = context->gl;
    thl_release(&context->allocator, decks->tiles.items);
    gl->DeleteBuffers(2, (GLuint[]){decks->instance_buffer.name, decks->indices.name});
    gl->DeleteVertexArrays(1, &decks->vertex_array);
    gl->DeleteProgram(decks->lit_program);
    gl->DeleteProgram(decks->depth_program);
}

/// Returns a bit for each column of `row` at which an instance of `kind` starts.
static uint64_t get_start_columns(const thl_chunk_summary *chunk, int32_t row, instance_kind kind) {
    const uint64_t inner = chunk->decks[row] ^ chunk->deck_borders[row];
    const bool is_full = inner == UINT64_MAX;
    return kind == BORDER_TILE ? chunk->deck_borders[row]
           : kind == INNER_ROW ? is_full
           : is_full           ? 0
                               : inner;
}

/// Appends the instances of `kind` at index `*count`, and advances it. Returns false if out of
/// memory.
static bool collect_instances(thl_decks *decks, const thl_allocator *allocator,
                              const thl_terrain_bounds *bounds, const thl_camera_view *camera_view,
                              instance_kind kind, uint32_t *count) {
    thl_camera_view padded_view = *camera_view;
    for (int i = 0; i < THL_PLANE_COUNT; i++) {
        padded_view.planes[i][3] += BOUNDS_MARGIN;
    }
    thl_quadtree_iterator iterator;
    thl_quadtree_begin_iteration(&iterator, &bounds->deck_chunks, &padded_view);
    while (thl_quadtree_next_leaf(&iterator)) {
        const thl_chunk_summary *chunk = thl_scene_find_chunk(bounds->scene, iterator.key);
        if (!THL_RESERVE(allocator, decks->tiles, *count + THL_CHUNK_AREA)) {
            return false;
        }
        for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
            for (uint64_t starts = get_start_columns(chunk, row, kind); starts;
                 starts &= starts - 1) {
                decks->tiles.items[(*count)++] =
                    (thl_deck_tile){iterator.key.x * THL_CHUNK_TILES + thl_find_lowest_bit(starts),
                                    iterator.key.z * THL_CHUNK_TILES + row};
            }
        }
    }
    return true;
}

static void draw_instances(const thl_gl *gl, instance_kind kind, uint32_t first, uint32_t count) {
    static const GLsizei INDICES[INSTANCE_KIND_COUNT] = {ROW_INDICES, INNER_INDICES,
                                                         BORDER_INDICES};
    const size_t offset = kind == BORDER_TILE ? 0 : BORDER_INDICES * sizeof(uint16_t);
    gl->DrawElementsInstancedBaseInstance(GL_TRIANGLES, INDICES[kind], GL_UNSIGNED_SHORT,
                                          (const void *)offset, // NOLINT(performance-no-int-to-ptr)
                                          (GLsizei)count, first);
}

thl_status thl_decks_draw(thl_decks *decks, const thl_render_context *context,
                          thl_state_guard *guard, const thl_terrain_bounds *bounds,
                          const thl_camera_view *camera_view, GLuint program, uint32_t *draw_count,
                          thl_error *error) {
    const thl_gl *gl = context->gl;
    uint32_t offsets[INSTANCE_KIND_COUNT + 1] = {};
    for (instance_kind kind = 0; kind < INSTANCE_KIND_COUNT; kind++) {
        offsets[kind + 1] = offsets[kind];
        if (!collect_instances(decks, &context->allocator, bounds, camera_view, kind,
                               &offsets[kind + 1])) {
            return THL_OUT_OF_MEMORY(error, "the decks in view");
        }
    }
    const uint32_t row_count = offsets[INNER_TILE];
    decks->tile_count = offsets[INSTANCE_KIND_COUNT] + row_count * (THL_CHUNK_TILES - 1);
    if (decks->tile_count == 0) {
        return THL_OK;
    }
    THL_TRY(thl_gl_grow_buffer(gl, &decks->instance_buffer,
                               decks->tiles.capacity * sizeof(thl_deck_tile), 0,
                               GL_DYNAMIC_STORAGE_BIT, error));
    THL_TRY(thl_upload_buffer(context, &decks->instance_buffer, decks->tiles.items,
                              offsets[INSTANCE_KIND_COUNT] * sizeof(thl_deck_tile), error));
    gl->VertexArrayVertexBuffer(decks->vertex_array, THL_PER_INSTANCE, decks->instance_buffer.name,
                                0, sizeof(thl_deck_tile));
    thl_camera_view_use_program(camera_view, guard, program, decks->vertex_array);
    for (instance_kind kind = 0; kind < INSTANCE_KIND_COUNT; kind++) {
        if (offsets[kind + 1] > offsets[kind]) {
            draw_instances(gl, kind, offsets[kind], offsets[kind + 1] - offsets[kind]);
            ++*draw_count;
        }
    }
    return THL_OK;
}

#include "render/tiles/cache.h"

#include "render/tiles/map.h"

#include <tiles/cached.frag.h>
#include <tiles/cached.vert.h>

static constexpr int32_t PAGE_BYTES = 4 * THL_CACHE_PAGE_SIZE * THL_CACHE_PAGE_SIZE;
/// A page used within this many draws is not evicted. This prevents thrashing between draws
/// that do not fit in the cache together: one of them bypasses it.
static constexpr int32_t PROTECTED_DRAWS = 16;
static constexpr int32_t MAX_LEVEL = 24; ///< Levels range from -MAX_LEVEL to MAX_LEVEL.

/// A level is used while its texel size is from this many pixels to twice as many.
static constexpr double MIN_TEXEL_PIXELS = 0.55;

/// The visible cells of one layer run.
typedef struct cell_grid {
    thl_layer_run run;
    int32_t level;
    double tiles_per_cell[2];
    int64_t first[2];
    uint32_t columns, count;
    bool uses_nearest_filter; ///< For pixel art at or above its native size.
} cell_grid;

thl_status thl_tile_cache_init(thl_tile_cache *cache, const thl_atlas *atlas, size_t bytes,
                               thl_error *error) {
    const thl_gl *gl = &atlas->gl;
    cache->page_count = (uint32_t)(bytes / PAGE_BYTES);
    if (cache->page_count == 0) {
        return THL_OK;
    }
    cache->pages =
        thl_allocate_zeroed(&atlas->context.allocator, cache->page_count, sizeof *cache->pages);
    cache->cell_pages =
        thl_allocate(&atlas->context.allocator, cache->page_count, sizeof *cache->cell_pages);
    if (!cache->pages || !cache->cell_pages) {
        return THL_OUT_OF_MEMORY(error, "the tile cache");
    }
    THL_TRY(thl_gl_create_texture(gl, "tidehaul: cached tiles", GL_RGBA8, THL_CACHE_PAGE_SIZE,
                                  THL_CACHE_PAGE_SIZE, cache->page_count, &cache->texture, error));
    gl->CreateFramebuffers(1, &cache->framebuffer);
    thl_gl_set_label(gl, GL_FRAMEBUFFER, cache->framebuffer, "tidehaul: cached tiles");
    return thl_create_draw_program(&atlas->context, "tidehaul's cached tile shader", CACHED_VERT,
                                   CACHED_FRAG, &cache->program, error);
}

void thl_tile_cache_release(thl_tile_cache *cache, const thl_render_context *context) {
    thl_release(&context->allocator, cache->pages);
    thl_release(&context->allocator, cache->cell_pages);
    context->gl->DeleteProgram(cache->program);
    context->gl->DeleteFramebuffers(1, &cache->framebuffer);
    context->gl->DeleteTextures(1, &cache->texture);
}

void thl_tile_cache_invalidate(thl_tile_cache *cache, uint8_t layer, thl_tile_box box) {
    for (uint32_t i = 0; i < cache->used_page_limit; i++) {
        thl_cache_page *page = &cache->pages[i];
        if (layer >= page->run.first && layer <= page->run.last &&
            !thl_tile_box_is_empty(thl_tile_box_intersect(box, page->box))) {
            page->last_used = 0;
        }
    }
}

void thl_tile_cache_invalidate_all(thl_tile_cache *cache) {
    for (; cache->used_page_limit > 0; cache->used_page_limit--) {
        cache->pages[cache->used_page_limit - 1].last_used = 0;
    }
}

/// Returns false if the view needs more cells than the cache has pages.
static bool compute_grid(const thl_tile_map *map, const thl_camera *camera,
                         const thl_tile_view *view, cell_grid *grid) {
    const double *texels_per_tile = map->kinds.texels_per_tile;
    double texel_pixels = 0;
    for (int i = 0; i < 2; i++) {
        const double tile_pixels = hypot((double)view->axes[i][0] * camera->viewport[2],
                                         (double)view->axes[i][1] * camera->viewport[3]) /
                                   2;
        texel_pixels = fmax(texel_pixels, tile_pixels / texels_per_tile[i]);
    }
    const double level = ceil(log2(MIN_TEXEL_PIXELS / texel_pixels));
    if (!(fabs(level) <= MAX_LEVEL)) {
        return false;
    }
    grid->level = (int32_t)level;
    grid->uses_nearest_filter = !map->desc.atlas->desc.smooth && texel_pixels > 0.99;
    double counts[2];
    for (int i = 0; i < 2; i++) {
        grid->tiles_per_cell[i] = ldexp(THL_CACHE_CELL_SIZE / texels_per_tile[i], grid->level);
        const double first = floor(view->box.min[i] / grid->tiles_per_cell[i]);
        counts[i] = ceil(view->box.max[i] / grid->tiles_per_cell[i]) - first;
        if (fabs(first) > 0x1p50 || counts[i] < 1) {
            return false;
        }
        grid->first[i] = (int64_t)first;
    }
    if (counts[0] * counts[1] > map->cache.page_count) {
        return false;
    }
    grid->columns = (uint32_t)counts[0];
    grid->count = grid->columns * (uint32_t)counts[1];
    return true;
}

static bool is_evictable(const thl_cache_page *page, uint64_t draw_index) {
    return page->last_used == 0 || page->last_used + PROTECTED_DRAWS < draw_index;
}

/// Fills `cell_pages`. Returns false if too few pages are evictable for the missing cells.
static bool find_pages(thl_tile_cache *cache, const cell_grid *grid, uint64_t draw_index) {
    memset(cache->cell_pages, 0, grid->count * sizeof *cache->cell_pages);
    uint32_t available_count = cache->page_count - cache->used_page_limit;
    for (uint32_t i = 0; i < cache->used_page_limit; i++) {
        const thl_cache_page *page = &cache->pages[i];
        const int64_t column = page->cell[0] - grid->first[0];
        const int64_t row = page->cell[1] - grid->first[1];
        const bool is_visible =
            page->last_used && page->level == grid->level && page->run.first == grid->run.first &&
            page->run.last == grid->run.last && column >= 0 && column < grid->columns && row >= 0 &&
            row < grid->count / grid->columns;
        if (is_visible) {
            cache->cell_pages[row * grid->columns + column] = i + 1;
        }
        available_count += is_visible || is_evictable(page, draw_index);
    }
    return available_count >= grid->count;
}

/// Returns the least recently used page.
static uint32_t acquire_page(thl_tile_cache *cache) {
    uint32_t oldest = 0;
    for (uint32_t i = 1; i < cache->page_count && cache->pages[oldest].last_used > 0; i++) {
        oldest = cache->pages[i].last_used < cache->pages[oldest].last_used ? i : oldest;
    }
    cache->used_page_limit = THL_MAX(cache->used_page_limit, oldest + 1);
    return oldest;
}

static void render_cell(thl_tile_map *map, thl_state_guard *guard, const cell_grid *grid,
                        uint32_t cell) {
    thl_tile_cache *cache = &map->cache;
    const uint32_t index = acquire_page(cache);
    cache->cell_pages[cell] = index + 1;
    thl_cache_page *page = &cache->pages[index];
    *page = (thl_cache_page){
        .cell = {grid->first[0] + cell % grid->columns, grid->first[1] + cell / grid->columns},
        .last_used = map->kinds.draw_index,
        .level = grid->level,
        .run = grid->run};
    thl_tile_view view = {.origin[3] = 1};
    for (int i = 0; i < 2; i++) {
        const double centre = ((double)page->cell[i] + 0.5) * grid->tiles_per_cell[i];
        const double half =
            grid->tiles_per_cell[i] * THL_CACHE_PAGE_SIZE / (2 * THL_CACHE_CELL_SIZE);
        page->box.min[i] = centre - half;
        page->box.max[i] = centre + half;
        view.centre[i] = round(centre);
        view.origin[i] = (float)((view.centre[i] - centre) / half);
        view.axes[i][i] = (float)(1 / half);
    }
    view.box = page->box;
    guard->gl->NamedFramebufferTextureLayer(cache->framebuffer, GL_COLOR_ATTACHMENT0,
                                            cache->texture, 0, (GLint)index);
    guard->gl->ClearBufferfv(GL_COLOR, 0, (float[4]){});
    uint64_t quad_count = 0;
    for (uint32_t layer = grid->run.first; layer <= grid->run.last; layer++) {
        if (thl_layer_is_visible(&map->layers[layer])) {
            quad_count += thl_tile_layer_draw(map, guard, (uint8_t)layer, &view, THL_STATIC_TILES);
        }
    }
    page->is_blank = quad_count == 0;
    map->counters.redrawn_tiles += quad_count;
    map->counters.redrawn_cells++;
}

static void render_missing_cells(thl_tile_map *map, thl_state_guard *guard, const cell_grid *grid) {
    thl_guard_set_render_target(guard, map->cache.framebuffer,
                                (int32_t[]){0, 0, THL_CACHE_PAGE_SIZE, THL_CACHE_PAGE_SIZE});
    thl_guard_set_clip_control(guard, GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    thl_shot_set_output_uniform(&(thl_shot){.light = {1, 1, 1}}, guard->gl, map->quads.program,
                                THL_OUTPUT_LOCATION);
    for (uint32_t cell = 0; cell < grid->count; cell++) {
        if (!map->cache.cell_pages[cell]) {
            render_cell(map, guard, grid, cell);
        }
    }
}

/// Marks the pages in `cell_pages` as used, and returns the number of cells without a page.
static uint32_t mark_pages_used(thl_tile_cache *cache, const cell_grid *grid, uint64_t draw_index) {
    uint32_t missing = 0;
    for (uint32_t cell = 0; cell < grid->count; cell++) {
        if (cache->cell_pages[cell]) {
            cache->pages[cache->cell_pages[cell] - 1].last_used = draw_index;
        } else {
            missing++;
        }
    }
    return missing;
}

static void draw_cells(thl_tile_map *map, thl_state_guard *guard, const cell_grid *grid,
                       thl_tile_view view) {
    const thl_tile_cache *cache = &map->cache;
    for (int i = 0; i < 2; i++) {
        const double tiles = (double)grid->first[i] * grid->tiles_per_cell[i] - view.centre[i];
        glm_vec4_muladds(view.axes[i], (float)tiles, view.origin);
        glm_vec4_scale(view.axes[i], (float)grid->tiles_per_cell[i], view.axes[i]);
    }
    thl_tile_quads_begin(&map->quads, guard, cache->program, &view);
    thl_guard_bind_texture(guard, THL_CACHE_UNIT, GL_TEXTURE_2D_ARRAY, cache->texture);
    for (uint32_t cell = 0; cell < grid->count; cell++) {
        const uint32_t page = cache->cell_pages[cell] - 1;
        const uint32_t row = cell / grid->columns;
        if (!cache->pages[page].is_blank) {
            *thl_tile_quads_add(map) =
                (thl_tile_quad){{(float)(cell % grid->columns), (float)row},
                                {1, 0},
                                {0, 1},
                                .cell = {page, grid->uses_nearest_filter, 0}};
            map->counters.cached_cells++;
        }
    }
    thl_tile_quads_flush(map);
}

bool thl_tile_cache_draw(thl_tile_map *map, thl_state_guard *guard, const thl_shot *shot,
                         const thl_camera_view *camera_view, thl_layer_run run,
                         const thl_tile_view *view) {
    cell_grid grid = {.run = run};
    if (!compute_grid(map, &shot->camera, view, &grid) ||
        !find_pages(&map->cache, &grid, map->kinds.draw_index)) {
        return false;
    }
    if (mark_pages_used(&map->cache, &grid, map->kinds.draw_index) > 0) {
        render_missing_cells(map, guard, &grid);
        thl_camera_view_set_target(camera_view, guard, shot->framebuffer);
        thl_shot_set_output_uniform(shot, guard->gl, map->quads.program, THL_OUTPUT_LOCATION);
    }
    thl_shot_set_output_uniform(shot, guard->gl, map->cache.program, THL_CACHED_OUTPUT_LOCATION);
    draw_cells(map, guard, &grid, *view);
    return true;
}

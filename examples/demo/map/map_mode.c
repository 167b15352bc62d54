#include "examples/demo/map/map_mode.h"

#include "examples/demo/map/map_window.h"
#include "examples/demo/screenshot.h"

#include <GLFW/glfw3.h>
#include <inttypes.h>
#include <stdio.h>
#include <tidehaul/context.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/// The hash covers only the cells, so it is the same for every format and encoding of a map.
static void print_summary(const thl_tiled_map *map) {
    uint64_t hash = 0;
    printf("map: %d by %d cells of %u by %u pixels\n", map->area.columns, map->area.rows,
           map->cell_width, map->cell_height);
    for (uint32_t i = 0; i < map->layer_count; i++) {
        const thl_tiled_layer *layer = &map->layers[i];
        size_t tile_count = 0;
        for (uint32_t j = 0; j < layer->chunk_count; j++) {
            const thl_tiled_chunk *chunk = &layer->chunks[j];
            const size_t count = (size_t)chunk->area.columns * (size_t)chunk->area.rows;
            hash = XXH3_64bits_withSeed(chunk->cells, count * sizeof *chunk->cells, hash);
            for (size_t k = 0; k < count; k++) {
                tile_count += (chunk->cells[k] & THL_TILED_ID_MASK) != 0;
            }
        }
        if (layer->kind == THL_TILED_TILE_LAYER) {
            printf("layer \"%s\": %zu tiles\n", layer->name, tile_count);
        } else if (layer->kind == THL_TILED_OBJECT_LAYER) {
            printf("layer \"%s\": %u objects\n", layer->name, layer->object_count);
        }
    }
    printf("hash: %016" PRIx64 "\n", hash);
}

/// `window` may be nullptr.
static thl_status draw_map(const thl_tiled_map *map, const demo_options *options,
                           GLFWwindow *window, const char *screenshot_path, thl_error *error) {
    const double seconds = options->ticks < 0 ? -1 : (double)options->ticks * TICK_SECONDS;
    map_view view;
    thl_status status = map_view_init(
        &view, map, options, window ? glfwGetProcAddress : thl_context_loader, window, error);
    if (status == THL_OK) {
        status = window ? map_window_run(&view, window, seconds, error)
                        : map_view_draw(&view, options->size, seconds < 0 ? 0 : seconds, error);
    }
    if (status == THL_OK && screenshot_path) {
        status = screenshot_write_target(&view.target, screenshot_path, error);
        if (status == THL_OK) {
            printf("picture: %s\n", screenshot_path);
        }
    }
    map_view_release(&view);
    return status;
}

thl_status map_mode_run(const demo_options *options, thl_error *error) {
    thl_tiled_map *map = thl_tiled_load(&(thl_tiled_desc){.path = options->map_path}, error);
    if (!map) {
        return error->status;
    }
    const char *screenshot_path = options->screenshot_path;
    GLFWwindow *window = options->headless ? nullptr : window_open(options);
    if (!window && !options->headless && !screenshot_path) {
        screenshot_path = FALLBACK_SCREENSHOT;
    }
    thl_status status = THL_OK;
    if (window || screenshot_path) {
        thl_context *context = window ? nullptr : thl_context_create(&(thl_context_desc){}, error);
        status = window || context ? draw_map(map, options, window, screenshot_path, error)
                                   : error->status;
        thl_context_destroy(context);
    }
    if (status == THL_OK) {
        print_summary(map);
    }
    window_close(window);
    thl_tiled_destroy(map);
    return status;
}

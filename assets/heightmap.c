#include "assets/decode_png.h"
#include "assets/file.h"
#include "assets/text.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/error.h"
#include "sim/core/memory.h"

#include <math.h>

static constexpr int MAX_SAMPLE = UINT16_MAX; ///< The decoder scales every bit depth to 16 bits.
/// Dithering can make the channels of a grey pixel differ by up to two 8-bit steps.
static constexpr int GREY_TOLERANCE = 2 * 257;

static float convert_sample_to_height(const thl_heightmap_desc *desc, double sample) {
    return (float)(desc->low + ((double)desc->high - desc->low) * (sample / MAX_SAMPLE));
}

static thl_png_decode_desc get_decode_desc(const thl_heightmap_desc *desc) {
    return (thl_png_decode_desc){desc->path, "heightmap",     2, THL_MAX_HEIGHTMAP_SIDE,
                                 true,       &desc->allocator};
}

static thl_status allocate_heights(thl_heightmap *map, uint32_t columns, uint32_t rows,
                                   thl_error *error) {
    map->columns = (int32_t)columns;
    map->rows = (int32_t)rows;
    map->heights = thl_allocate(&map->allocator, (size_t)columns * rows, sizeof *map->heights);
    return map->heights ? THL_OK : THL_OUT_OF_MEMORY(error, "the heightmap");
}

static thl_status read_raw(thl_heightmap *map, const thl_heightmap_desc *desc, FILE *file,
                           thl_error *error) {
    const long file_size = thl_get_file_size(file);
    const long side = file_size > 0 ? lround(sqrt((double)file_size / 2)) : 0;
    if (side * side * 2 != file_size) {
        return THL_FAIL(error, THL_ERROR_FILE, "%ld bytes are not a square of 16-bit heights in %s",
                        file_size, thl_get_path_tail(desc->path));
    }
    const thl_png_decode_desc decode_desc = get_decode_desc(desc);
    THL_TRY(thl_check_image_size(&decode_desc, (uint32_t)side, (uint32_t)side, error));
    THL_TRY(allocate_heights(map, (uint32_t)side, (uint32_t)side, error));
    for (long row = 0; row < side; row++) {
        uint16_t samples[THL_MAX_HEIGHTMAP_SIDE];
        if (fread(samples, sizeof *samples, (size_t)side, file) != (size_t)side) {
            return THL_FAIL(error, THL_ERROR_FILE, "cannot read row %ld of %s", row,
                            thl_get_path_tail(desc->path));
        }
        for (long column = 0; column < side; column++) {
            map->heights[row * side + column] = convert_sample_to_height(desc, samples[column]);
        }
    }
    return THL_OK;
}

static thl_status convert_pixels(thl_heightmap *map, const thl_heightmap_desc *desc,
                                 const thl_picture *picture, thl_error *error) {
    THL_TRY(allocate_heights(map, picture->width, picture->height, error));
    const uint16_t *rgba = (const void *)picture->pixels;
    const size_t columns = (size_t)map->columns;
    for (size_t i = 0; i < columns * (size_t)map->rows; i++, rgba += 4) {
        const int min_channel = THL_MIN(rgba[0], THL_MIN(rgba[1], rgba[2]));
        const int max_channel = THL_MAX(rgba[0], THL_MAX(rgba[1], rgba[2]));
        if (max_channel - min_channel > GREY_TOLERANCE) {
            return THL_FAIL(error, THL_ERROR_FILE,
                            "a heightmap must be grey, but pixel (%zu, %zu) is coloured in %s",
                            i % columns, i / columns, thl_get_path_tail(desc->path));
        }
        map->heights[i] = convert_sample_to_height(desc, (rgba[0] + rgba[1] + rgba[2]) / 3.0);
    }
    return THL_OK;
}

static thl_status read_png(thl_heightmap *map, const thl_heightmap_desc *desc, FILE *file,
                           thl_error *error) {
    const thl_png_decode_desc decode_desc = get_decode_desc(desc);
    thl_picture picture = {};
    thl_status status = thl_decode_png(&decode_desc, file, &picture, error);
    if (status == THL_OK) {
        status = convert_pixels(map, desc, &picture, error);
    }
    thl_release(&desc->allocator, picture.pixels);
    return status;
}

static thl_status read_file(thl_heightmap *map, const thl_heightmap_desc *desc, thl_error *error) {
    FILE *file = nullptr;
    THL_TRY(thl_open_file(desc->path, "heightmap", &file, error));
    const bool is_raw = thl_ends_with_ignoring_case(desc->path, ".raw") ||
                        thl_ends_with_ignoring_case(desc->path, ".r16");
    const thl_status status = (is_raw ? read_raw : read_png)(map, desc, file, error);
    (void)fclose(file);
    return status;
}

static thl_status check_desc(const thl_heightmap_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE(desc->path, error, "path is NULL");
    THL_TRY(thl_check_range("low", desc->low, -THL_MAX_HEIGHT, THL_MAX_HEIGHT, error));
    return thl_check_range("high", desc->high, -THL_MAX_HEIGHT, THL_MAX_HEIGHT, error);
}

thl_heightmap *thl_heightmap_load(const thl_heightmap_desc *desc, thl_error *error) {
    if (check_desc(desc, error) != THL_OK) {
        return nullptr;
    }
    thl_heightmap *map = thl_allocate_object(&desc->allocator, sizeof *map, error);
    if (!map) {
        return nullptr;
    }
    map->allocator = desc->allocator;
    if (read_file(map, desc, error) != THL_OK) {
        thl_heightmap_destroy(map);
        return nullptr;
    }
    return map;
}

void thl_heightmap_destroy(thl_heightmap *heightmap) {
    if (heightmap) {
        thl_release(&heightmap->allocator, heightmap->heights);
        thl_release(&heightmap->allocator, heightmap);
    }
}

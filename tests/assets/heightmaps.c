#include "examples/scenes/random.h"
#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/tracking_allocator.h"

#include <spng.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <tidehaul/assets.h>
#include <unistd.h>

SUITE(heightmaps, ON_CPU);

static constexpr int COLUMNS = 13;
static constexpr int ROWS = 9;
static constexpr int LOW = -40;
static constexpr int HIGH = 80;

typedef struct png_format {
    uint8_t colour_type, depth, channels;
} png_format;

static const png_format GREY_16 = {SPNG_COLOR_TYPE_GRAYSCALE, 16, 1};

static void destroy_heightmap(void *map) {
    thl_heightmap_destroy(map);
}

static thl_heightmap *try_load_heightmap(const char *path) {
    const thl_heightmap_desc desc = {.path = path, .low = LOW, .high = HIGH};
    return register_cleanup(thl_heightmap_load(&desc, &last_error), destroy_heightmap);
}

static void assert_code(const thl_heightmap *map, int32_t column, int32_t row, double fraction) {
    assert_near(map->heights[row * map->columns + column], LOW + (HIGH - LOW) * fraction, 1e-5);
}

/// Returns a random sample value. Indices 0 and 1 give 0 and `max_code`.
static uint32_t get_test_code(int32_t index, uint32_t max_code) {
    return index < 2 ? (uint32_t)index * max_code
                     : (uint32_t)(get_random_at(1, index, 0) * max_code);
}

static void put_sample(uint8_t *row, size_t index, uint32_t depth, uint32_t code) {
    if (depth == 16) {
        memcpy(&row[2 * index], &(uint16_t){(uint16_t)code}, sizeof(uint16_t));
    } else {
        row[index * depth / 8] |= (uint8_t)(code << (8 - depth - index * depth % 8));
    }
}

static const char *write_png(png_format format, bool interlaced) {
    const uint32_t max_code = (1U << format.depth) - 1;
    const bool indexed = format.colour_type == SPNG_COLOR_TYPE_INDEXED;
    const size_t row_bytes = ((size_t)COLUMNS * format.channels * format.depth + 7) / 8;
    uint8_t *pixels = allocate_scratch(ROWS, row_bytes);
    for (int32_t i = 0; i < COLUMNS * ROWS * format.channels; i++) {
        // Alpha values and palette indices are inverted, so that using either as a height is
        // detected.
        const bool is_alpha = format.channels % 2 == 0 && (i + 1) % format.channels == 0;
        const uint32_t code = get_test_code(i / format.channels, max_code);
        put_sample(&pixels[(size_t)(i / (COLUMNS * format.channels)) * row_bytes],
                   (size_t)(i % (COLUMNS * format.channels)), format.depth,
                   is_alpha || indexed ? max_code - code : code);
    }
    struct spng_plte palette = {.n_entries = max_code + 1};
    for (uint32_t i = 0; indexed && i <= max_code; i++) {
        const uint8_t grey = (uint8_t)((max_code - i) * UINT8_MAX / max_code);
        palette.entries[i] = (struct spng_plte_entry){grey, grey, grey, UINT8_MAX};
    }
    struct spng_ihdr header = {COLUMNS, ROWS, format.depth, format.colour_type,
                               .interlace_method = interlaced};
    const char *path = get_temporary_path("map.png");
    FILE *file = fopen(path, "wb");
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    cr_assert(!spng_set_png_file(png, file) && !spng_set_ihdr(png, &header) &&
              !spng_set_gama(png, 0.45) && !(indexed && spng_set_plte(png, &palette)));
    // Image editors mark one shade as transparent, which must not change its height.
    struct spng_trns transparency = {.n_type3_entries = 1};
    cr_assert(format.channels % 2 == 0 || !spng_set_trns(png, &transparency));
    cr_assert(
        !spng_encode_image(png, pixels, ROWS * row_bytes, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
    spng_ctx_free(png);
    cr_assert(fclose(file) == 0);
    return path;
}

Test(heightmaps, every_greyscale_png_format_gives_its_sample_values) {
    const png_format formats[] = {
        {SPNG_COLOR_TYPE_GRAYSCALE, 1, 1},
        {SPNG_COLOR_TYPE_GRAYSCALE, 2, 1},
        {SPNG_COLOR_TYPE_GRAYSCALE, 4, 1},
        {SPNG_COLOR_TYPE_GRAYSCALE, 8, 1},
        GREY_16,
        {SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, 8, 2},
        {SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, 16, 2},
        {SPNG_COLOR_TYPE_TRUECOLOR, 8, 3},
        {SPNG_COLOR_TYPE_TRUECOLOR, 16, 3},
        {SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 8, 4},
        {SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 16, 4},
        {SPNG_COLOR_TYPE_INDEXED, 4, 1},
        {SPNG_COLOR_TYPE_INDEXED, 8, 1},
    };
    for (size_t i = 0; i < 2 * THL_COUNT_OF(formats); i++) {
        const png_format format = formats[i / 2];

        const thl_heightmap *map = assert_created(try_load_heightmap(write_png(format, i % 2)));
        cr_assert(map->columns == COLUMNS && map->rows == ROWS);
        const uint32_t max_code = (1U << format.depth) - 1;
        for (int32_t index = 0; index < COLUMNS * ROWS; index++) {
            assert_code(map, index % COLUMNS, index / COLUMNS,
                        (double)get_test_code(index, max_code) / max_code);
        }
    }
}

Test(heightmaps, a_path_with_spaces_accents_and_capitals_gives_the_same_heights) {
    const char *clean_path = write_png(GREY_16, false);
    const thl_heightmap *clean = assert_created(try_load_heightmap(clean_path));
    cr_assert(mkdir(get_temporary_path("Mes \xC3\xAEles.raw"), S_IRWXU) == 0);
    const char *path = get_temporary_path("Mes \xC3\xAEles.raw/R\xC3\xA9union (1).PNG");
    cr_assert(rename(clean_path, path) == 0);
    const thl_heightmap *map = assert_created(try_load_heightmap(path));
    cr_assert_arr_eq(map->heights, clean->heights, sizeof(float) * COLUMNS * ROWS);
}

Test(heightmaps, an_oversized_heightmap_is_rejected_before_its_memory_is_allocated) {
    const uint32_t side = THL_MAX_HEIGHTMAP_SIDE + 1;
    const char *const paths[] = {get_temporary_path("long.png"), get_temporary_path("huge.raw")};
    assert_ok(thl_png_write(paths[0], side, 2, allocate_scratch(side, 6), &last_error));
    write_file(paths[1], "", 0);
    cr_assert(truncate(paths[1], 2L * side * side) == 0);
    for (size_t i = 0; i < THL_COUNT_OF(paths); i++) {
        tracking_allocator tracker = {};
        const thl_heightmap_desc desc = {.path = paths[i],
                                         .allocator = get_allocator_callbacks(&tracker)};
        assert_create_fails(thl_heightmap_load(&desc, &last_error), THL_ERROR_LIMIT, "are 8194 by");
        cr_assert(tracker.request_count == 1 && tracker.live_blocks == 0);
    }
}

Test(heightmaps, a_raw_file_is_a_square_of_little_endian_codes) {
    uint8_t bytes[ROWS * ROWS][2];
    for (int32_t i = 0; i < ROWS * ROWS; i++) {
        bytes[i][0] = (uint8_t)get_test_code(i, UINT16_MAX);
        bytes[i][1] = (uint8_t)(get_test_code(i, UINT16_MAX) >> 8);
    }
    const char *const paths[] = {get_temporary_path("map.raw"), get_temporary_path("MAP.R16")};
    for (size_t i = 0; i < THL_COUNT_OF(paths); i++) {
        write_file(paths[i], bytes, sizeof bytes);
        const thl_heightmap *map = assert_created(try_load_heightmap(paths[i]));
        cr_assert(map->columns == ROWS && map->rows == ROWS);
        for (int32_t index = 0; index < ROWS * ROWS; index++) {
            assert_code(map, index % ROWS, index / ROWS,
                        (double)get_test_code(index, UINT16_MAX) / UINT16_MAX);
        }
    }
    write_file(paths[0], bytes, sizeof bytes - 2);
    assert_create_fails(try_load_heightmap(paths[0]), THL_ERROR_FILE, "not a square");
    write_file(paths[0], bytes, 2);
    assert_create_fails(try_load_heightmap(paths[0]), THL_ERROR_LIMIT, "1 by 1");
}

Test(heightmaps, a_truncated_or_corrupt_png_is_rejected) {
    const char *path = write_png(GREY_16, false);
    size_t size = 0;
    char *bytes = read_file(path, &size);
    // The last 20 bytes are checksums and the end marker, which come after all the heights.
    for (size_t length = 0; length < size - 20; length++) {
        write_file(path, bytes, length);
        assert_create_fails(try_load_heightmap(path), THL_ERROR_FILE, "not a readable PNG");
    }
    bytes[size / 2] ^= 1;
    write_file(path, bytes, size);
    assert_create_fails(try_load_heightmap(path), THL_ERROR_FILE, "not a readable PNG");
}

Test(heightmaps, a_coloured_image_is_rejected_at_its_first_coloured_pixel) {
    const uint8_t pixels[2][2][3] = {{{9, 9, 9}, {9, 10, 9}}, {{200, 40, 40}, {9, 9, 9}}};
    const char *path = get_temporary_path("coloured.png");
    assert_ok(thl_png_write(path, 2, 2, pixels[0][0], &last_error));
    assert_create_fails(try_load_heightmap(path), THL_ERROR_FILE, "(0, 1) is coloured");
}

Test(heightmaps, an_unreadable_path_is_rejected_with_its_name) {
    assert_create_fails(try_load_heightmap(get_temporary_path("absent.png")), THL_ERROR_FILE,
                        "absent.png");
    const char *const directories[] = {get_temporary_path("directory.png"),
                                       get_temporary_path("directory.raw")};
    for (size_t i = 0; i < THL_COUNT_OF(directories); i++) {
        cr_assert(mkdir(directories[i], S_IRWXU) == 0);
        assert_create_fails(try_load_heightmap(directories[i]), THL_ERROR_FILE, "directory");
    }
    assert_create_fails(try_load_heightmap(nullptr), THL_ERROR_ARGUMENT, "path");
    const thl_heightmap_desc desc = {.path = "map.png", .high = NAN};
    assert_create_fails(thl_heightmap_load(&desc, &last_error), THL_ERROR_ARGUMENT, "high");
}

static int load_png_and_raw(thl_allocator allocator) {
    const char *const paths[] = {write_png(GREY_16, false), get_temporary_path("map.raw")};
    write_file(paths[1], (uint16_t[4]){0}, 8);
    int failures = 0;
    for (size_t i = 0; i < THL_COUNT_OF(paths); i++) {
        const thl_heightmap_desc desc = {.path = paths[i], .allocator = allocator};
        thl_heightmap *map = thl_heightmap_load(&desc, &last_error);
        check_out_of_memory(map, &failures);
        thl_heightmap_destroy(map);
    }
    return failures;
}

Test(heightmaps, running_out_of_memory_leaks_nothing) {
    fail_each_allocation(load_png_and_raw);
}

Test(heightmaps, a_real_16_bit_map_has_its_known_codes) {
    const thl_heightmap *map =
        assert_created(try_load_heightmap(get_data_path("heightmaps/alps-montblanc.png")));
    cr_assert(map->columns == 647 && map->rows == 647);
    assert_code(map, 0, 0, 13952.0 / UINT16_MAX);
    assert_code(map, 646, 0, 23167.0 / UINT16_MAX);
    assert_code(map, 0, 646, 3008.0 / UINT16_MAX);
    assert_code(map, 323, 323, 64439.0 / UINT16_MAX);
}

Test(heightmaps, a_real_grey_map_stored_as_rgb_has_its_known_codes) {
    const thl_heightmap *map =
        assert_created(try_load_heightmap(get_data_path("heightmaps/raylib-heightmap.png")));
    cr_assert(map->columns == 128 && map->rows == 128);
    assert_code(map, 0, 0, 5.0 / UINT8_MAX);
    assert_code(map, 64, 64, 196.0 / UINT8_MAX);
    assert_code(map, 32, 96, 135.0 / UINT8_MAX);
}

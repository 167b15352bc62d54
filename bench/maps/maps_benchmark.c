// `maps`: loading a one-layer Tiled map from memory in each encoding, and placing its cells.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "examples/scenes/random.h"
#include "sim/core/memory.h"

#include <libdeflate.h>
#include <modp_b64.h>
#include <stdlib.h>
#include <string.h>
#include <tidehaul/tiled.h>
#include <zstd.h>

typedef enum map_encoding {
    CSV,
    JSON,
    BASE64,
    ZLIB,
    ZSTD,
    ENCODING_COUNT
} map_encoding;

static const char *const VARIANT_NAMES[ENCODING_COUNT] = {LIBRARY_VARIANT, "json", "base64", "zlib",
                                                          "zstd"};

typedef struct map_fixture {
    int side;
    size_t cell_count, filled_count;
    uint32_t *cells;
    void *compressed;
    char *text;
    size_t capacity, length; ///< `capacity` applies to both buffers.
} map_fixture;

static char *write_base64(const map_fixture *fixture, map_encoding encoding, char *end) {
    size_t size = fixture->cell_count * sizeof *fixture->cells;
    if (encoding == ZLIB) {
        struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(3);
        size = compressor ? libdeflate_zlib_compress(compressor, fixture->cells, size,
                                                     fixture->compressed, fixture->capacity)
                          : 0;
        libdeflate_free_compressor(compressor);
    } else if (encoding == ZSTD) {
        size = ZSTD_compress(fixture->compressed, fixture->capacity, fixture->cells, size, 3);
    }
    const void *bytes = encoding == BASE64 ? fixture->cells : fixture->compressed;
    return end + modp_b64_encode(end, bytes, size);
}

static void write_map(map_fixture *fixture, map_encoding encoding) {
    char *end = fixture->text;
    if (encoding == JSON) {
        end += sprintf(
            end,
            "{\"width\":%d,\"height\":%d,\"tilewidth\":8,\"tileheight\":8,\"tilesets\":[{"
            "\"firstgid\":1,\"tilewidth\":8,\"tileheight\":8,\"columns\":16,\"tilecount\":256,"
            "\"image\":\"a.png\"}],\"layers\":[{\"data\":[",
            fixture->side, fixture->side);
    } else {
        end += sprintf(
            end,
            "<map width='%d' height='%d' tilewidth='8' tileheight='8'><tileset firstgid='1' "
            "tilewidth='8' tileheight='8' columns='16' tilecount='256'><image source='a.png'/>"
            "</tileset><layer><data encoding='%s' compression='%s'>",
            fixture->side, fixture->side, encoding == CSV ? "csv" : "base64",
            encoding >= ZLIB ? VARIANT_NAMES[encoding] : "");
    }
    for (size_t i = 0; encoding < BASE64 && i < fixture->cell_count; i++) {
        end += sprintf(end, "%s%u", i ? "," : "", fixture->cells[i]);
    }
    end = encoding < BASE64 ? end : write_base64(fixture, encoding, end);
    end = stpcpy(end, encoding == JSON ? "]}]}" : "</data></layer></map>");
    fixture->length = (size_t)(end - fixture->text);
}

static const void *read_map_text(void *user, const char *path, size_t *size) {
    (void)path;
    const map_fixture *fixture = user;
    *size = fixture->length;
    return fixture->text;
}

static thl_status count_item(void *user, const thl_tiled_item *item, thl_error *error) {
    (void)item, (void)error;
    ++*(size_t *)user;
    return THL_OK;
}

static thl_status measure_placement(const map_fixture *fixture, const thl_tiled_map *map,
                                    sample_set *times, thl_error *error) {
    size_t placed_count = 0;
    thl_tiled_placement placement = thl_tiled_placement_defaults();
    placement.otherwise = count_item;
    placement.user = &placed_count;
    const double start = get_wall_time_us();
    THL_TRY(thl_tiled_place(map, &placement, error));
    samples_add(times, get_wall_time_us() - start);
    BENCH_CHECK(placed_count == fixture->filled_count &&
                    !memcmp(map->layers->chunks->cells, fixture->cells,
                            fixture->cell_count * sizeof *fixture->cells),
                error, "the map does not have the cells that were written");
    return THL_OK;
}

static thl_status measure_encodings(const bench_run *run, map_fixture *fixture, thl_error *error) {
    for (size_t i = 0; i < fixture->cell_count; i++) {
        // A quarter of the cells are empty, and half have the same tile.
        const uint32_t random_value = (uint32_t)(get_random_at(1, (int64_t)i, 0) * 1024);
        fixture->cells[i] = random_value < 512 ? 7 : (random_value < 768) * (random_value - 511);
        fixture->filled_count += fixture->cells[i] != 0;
    }
    report_begin_size(run->report, "%d", fixture->side);
    sample_set place_times = {};
    for (map_encoding encoding = CSV; encoding < ENCODING_COUNT; encoding++) {
        write_map(fixture, encoding);
        const thl_tiled_desc desc = {encoding == JSON ? "a.tmj" : "a.tmx",
                                     .files = {read_map_text, fixture}};
        sample_set load_times = {};
        for (int i = 0; i < (run->quick ? 1 : 5); i++) {
            const double start = get_wall_time_us();
            thl_tiled_map *map = thl_tiled_load(&desc, error);
            samples_add(&load_times, get_wall_time_us() - start);
            const thl_status status =
                map ? measure_placement(fixture, map, &place_times, error) : error->status;
            thl_tiled_destroy(map);
            THL_TRY(status);
        }
        report_add_row(run->report, VARIANT_NAMES[encoding], ROW_AUXILIARY,
                       samples_summarise(&load_times, 1));
        report_set_note(run->report, "%.2f MB%s", (double)fixture->length / 1e6,
                        encoding == CSV ? " of CSV" : "");
    }
    report_add_row(run->report, "place", ROW_AUXILIARY, samples_summarise(&place_times, 1));
    return THL_OK;
}

static thl_status run_maps(const bench_run *run, thl_error *error) {
    static const int SIDES[] = {64, 1024, 4096};
    for (size_t i = 0; i < (run->quick ? 1 : THL_COUNT_OF(SIDES)); i++) {
        map_fixture fixture = {.side = SIDES[i], .cell_count = (size_t)SIDES[i] * (size_t)SIDES[i]};
        fixture.capacity = 6 * fixture.cell_count + 1024;
        fixture.cells = malloc(fixture.cell_count * sizeof *fixture.cells);
        fixture.compressed = malloc(fixture.capacity);
        fixture.text = malloc(fixture.capacity);
        const thl_status status = fixture.cells && fixture.compressed && fixture.text
                                      ? measure_encodings(run, &fixture, error)
                                      : THL_OUT_OF_MEMORY(error, "the map");
        free(fixture.cells);
        free(fixture.compressed);
        free(fixture.text);
        THL_TRY(status);
    }
    return THL_OK;
}

const benchmark MAPS_BENCHMARK = {
    .name = "maps",
    .summary = "loading a Tiled map of one layer in each encoding, and placing its cells",
    .run = run_maps,
};

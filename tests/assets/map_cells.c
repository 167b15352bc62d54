#include "examples/scenes/random.h"
#include "tests/assets/tiled_fixture.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>

SUITE(map_cells, ON_CPU);

static const char *format_csv_cells(random_stream *random, const uint32_t *cells, int count) {
    static const char *const SEPARATORS[] = {",", ", ", ",\n", " ,\r\n\t"};
    char *list = allocate_scratch((size_t)count, 16);
    for (int i = 0, length = 0; i < count; i++) {
        length += sprintf(list + length, "%s%u", i ? SEPARATORS[next_random_int(random, 4)] : "",
                          cells[i]);
    }
    return list;
}

Test(map_cells, random_layers_read_back_from_every_encoding) {
    const char *const compressions[] = {"", "zlib", "gzip", "zstd"};
    random_stream random = {.seed = 9};
    for (int trial = 0; trial < 200; trial++) {
        const int columns = 1 + next_random_int(&random, 40);
        const int rows = 1 + next_random_int(&random, 40);
        const int count = columns * rows;
        uint32_t *cells = allocate_scratch((size_t)count, sizeof *cells);
        for (int i = 0; i < count; i++) {
            cells[i] = (uint32_t)next_random_int(&random, 5);
            cells[i] |= (uint32_t)next_random_int(&random, 16) << 28;
        }
        const bool is_csv = trial / 2 % 5 == 4;
        const char *encoding = is_csv ? "csv" : "base64";
        const char *compression = compressions[trial / 2 % 5 % 4];
        const char *data = is_csv ? format_csv_cells(&random, cells, count)
                                  : encode_cells(cells, (size_t)count, compression);
        const char *file =
            trial % 2
                ? format_text(JSON_START
                              "{\"width\":%d,\"height\":%d,\"encoding\":\"%s\",\"compression\":"
                              "\"%s\",\"data\" : %c%s%c}]}",
                              columns, rows, encoding, compression, is_csv ? '[' : '"', data,
                              is_csv ? ']' : '"')
                : format_text(TMX_START TMX_TILESET
                              "<layer width='%d' height='%d'><data encoding='%s' "
                              "compression='%s'>\n %s\n</data></layer></map>",
                              columns, rows, encoding, compression, data);
        const thl_tiled_map *map = assert_created(try_load_map_text(file));
        for (int i = 0; i < count; i++) {
            cells[i] &= ~(1U << 28); // Bit 28 only rotates hexagonal tiles.
        }
        const thl_tiled_chunk *chunk = map->layers->chunks;
        cr_assert(chunk->area.columns == columns && chunk->area.rows == rows);
        cr_assert_arr_eq(chunk->cells, cells, (size_t)count * sizeof *cells, "trial %d", trial);
    }
}

static thl_tiled_map *try_load_base64_row(int columns, const char *data) {
    return try_load_map_text(format_text(TMX_START TMX_TILESET
                                         "<layer width='%d' height='1'><data encoding='base64'>%s"
                                         "</data></layer></map>",
                                         columns, data));
}

Test(map_cells, base64_may_have_whitespace_between_any_two_characters) {
    constexpr int COLUMNS = 1000;
    random_stream random = {.seed = 4};
    uint32_t cells[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        cells[i] = (uint32_t)next_random_int(&random, 5);
    }
    const char *encoded = encode_cells(cells, COLUMNS, "");
    char *spaced = allocate_scratch(2 * strlen(encoded) + 1, 1);
    char *end = spaced;
    for (; *encoded; encoded++) {
        *end++ = *encoded;
        if (*encoded == '=' || next_random_int(&random, 3) == 0) {
            *end++ = " \t\r\n"[next_random_int(&random, 4)];
        }
    }
    *end = '\0';
    const thl_tiled_map *map = assert_created(try_load_base64_row(COLUMNS, spaced));
    cr_assert_arr_eq(map->layers->chunks->cells, cells, sizeof cells);
}

Test(map_cells, base64_with_a_wrong_character_or_length_is_rejected) {
    constexpr int COLUMNS = 193;
    const uint32_t cells[COLUMNS] = {};
    const char *encoded = encode_cells(cells, COLUMNS, "");
    const int length = (int)strlen(encoded);
    assert_created(try_load_base64_row(COLUMNS, encoded));
    // The start, and the end, which spans two of the decoder's blocks and the padding.
    const int offsets[] = {0, 1, 2, 3, 1022, 1023, 1024, length - 3, length - 1};
    const char *const replacements[] = {"*", "-", "_", "=", "", "AA"};
    for (size_t i = 0; i < THL_COUNT_OF(offsets); i++) {
        for (size_t j = 0; j < THL_COUNT_OF(replacements); j++) {
            const char *damaged = format_text("%.*s%s%s", offsets[i], encoded, replacements[j],
                                              encoded + offsets[i] + 1);
            cr_assert(strcmp(damaged, encoded) == 0 ||
                          (!try_load_base64_row(COLUMNS, damaged) &&
                           strstr(last_error.message, "damaged base64")),
                      "\"%s\" at %d", replacements[j], offsets[i]);
        }
    }
}

Test(map_cells, a_string_that_looks_like_cells_stays_a_string) {
    const thl_tiled_map *map = assert_created(try_load_map_text(
        JSON_START "{\"name\":\"\\\"data\\\":[3,4]\",\"class\":\"data\",\"data\":[1,2]}]}"));
    cr_assert_str_eq(map->layers->name, "\"data\":[3,4]");
    cr_assert(map->layers->chunks->cells[1] == 2);
}

/// Formats the last four columns of EXPECTED.tsv.
static const char *summarise_layer(const thl_tiled_layer *layer) {
    uint32_t cells = 0;
    uint32_t filled = 0;
    uint32_t flipped = 0;
    uint32_t crc = 0;
    for (uint32_t i = 0; i < layer->chunk_count; i++) {
        const thl_tiled_chunk *chunk = &layer->chunks[i];
        const uint32_t count = (uint32_t)(chunk->area.columns * chunk->area.rows);
        for (uint32_t j = 0; j < count; j++) {
            filled += chunk->cells[j] != 0;
            flipped += chunk->cells[j] >> THL_TILED_FLIP_SHIFT != 0;
        }
        cells += count;
        crc = libdeflate_crc32(crc, chunk->cells, count * sizeof *chunk->cells);
    }
    return format_text("%u\t%u\t%u\t%08x", cells, filled, flipped, crc);
}

Test(map_cells, real_maps_have_their_known_cells) {
    char *table = read_file(get_data_path("tiled/EXPECTED.tsv"), nullptr);
    char *rest = nullptr;
    int checked_count = 0;
    strtok_r(table, "\r\n", &rest);
    for (char *row = nullptr; (row = strtok_r(nullptr, "\r\n", &rest));) {
        const char *fields[6];
        for (int i = 0; i < 6; i++) {
            fields[i] = strtok_r(i ? nullptr : row, "\t", &row);
        }
        const char *path = get_data_path(format_text("tiled/%s", fields[0]));
        if (strcmp(fields[1], "orthogonal") != 0) {
            assert_create_fails(try_load_map(path), THL_ERROR_FILE,
                                format_text("this one is %s", fields[1]));
            continue;
        }
        const thl_tiled_map *map = assert_created(try_load_map(path));
        const thl_tiled_layer *layer = thl_tiled_find_layer(map, fields[2]);
        cr_assert(layer, "%s", path);
        cr_expect_str_eq(summarise_layer(layer), row, "%s", path);
        cr_expect_str_eq(format_text("%u", map->infinite ? layer->chunk_count : 0), fields[5], "%s",
                         path);
        cr_expect(map->infinite ||
                  !strcmp(format_text("%dx%d", map->area.columns, map->area.rows), fields[3]));
        checked_count++;
    }
    cr_assert(checked_count > 0);
    cr_log_info("%d layers match", checked_count);
}

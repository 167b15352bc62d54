#include "tests/assets/tiled_fixture.h"

#include <libdeflate.h>
#include <modp_b64.h>
#include <zstd.h>

const char *const SAMPLE_MAPS[2] = {TEST_MAPS "/yard.tmx", TEST_MAPS "/yard.tmj"};

static void destroy_map(void *map) {
    thl_tiled_destroy(map);
}

thl_tiled_map *try_load_map_desc(thl_tiled_desc desc) {
    return register_cleanup(thl_tiled_load(&desc, &last_error), destroy_map);
}

thl_tiled_map *try_load_map(const char *path) {
    return try_load_map_desc((thl_tiled_desc){.path = path});
}

const char *write_temporary_text(const char *name, const char *contents) {
    const char *path = get_temporary_path(name);
    write_file(path, contents, strlen(contents));
    return path;
}

thl_tiled_map *try_load_map_text(const char *contents) {
    return try_load_map(write_temporary_text(*contents == '{' ? "map.tmj" : "map.tmx", contents));
}

const char *encode_cells(const uint32_t *cells, size_t count, const char *compression) {
    size_t size = count * sizeof *cells;
    const size_t capacity = size + size / 8 + 1024;
    char *packed = allocate_scratch(capacity, 1);
    if (strcmp(compression, "zstd") == 0) {
        size = ZSTD_compress(packed, capacity, cells, size, 1);
    } else if (*compression) {
        struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
        size = (*compression == 'z' ? libdeflate_zlib_compress : libdeflate_gzip_compress)(
            compressor, cells, size, packed, capacity);
        libdeflate_free_compressor(compressor);
    } else {
        memcpy(packed, cells, size);
    }
    char *encoded = allocate_scratch(modp_b64_encode_len(size), 1);
    modp_b64_encode(encoded, packed, size);
    return encoded;
}

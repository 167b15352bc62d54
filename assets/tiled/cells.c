// Decodes the cells of a tile layer from XML elements, CSV or base64, with optional compression.
#include "assets/tiled/read.h"

// Skips modp_stdint.h, which on Windows defines `bool`, a keyword in C23.
#define MODP_STDINT_H_

#include <libdeflate.h>
#include <modp_b64.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

typedef enum encoding {
    ELEMENTS,
    CSV,
    BASE64
} encoding;
typedef enum compression {
    NONE,
    ZLIB,
    GZIP,
    ZSTD
} compression;

/// Tiled leaves this bit set in maps converted from hexagonal orientation.
static constexpr int HEXAGONAL_ROTATION_FLAG = 1 << 28;

static const char *const ENCODINGS[] = {"", "csv", "base64", nullptr};
static const char *const COMPRESSIONS[] = {"", "zlib", "gzip", "zstd", nullptr};

/// Error values that a decoder returns instead of a byte count.
static constexpr size_t OUTPUT_OVERFLOW = SIZE_MAX;
static constexpr size_t CORRUPT_INPUT = SIZE_MAX - 1;

static const char *skip_whitespace(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\r' || *text == '\t') {
        text++;
    }
    return text;
}

static size_t decode_csv(const char *text, uint32_t *cells, size_t capacity) {
    size_t count = 0;
    for (text = skip_whitespace(text); *text; count++) {
        const char *start = text;
        uint64_t value = 0;
        for (; *text >= '0' && *text <= '9'; text++) {
            value = value * 10 + (uint64_t)(*text - '0');
        }
        if (text == start || text - start > 10 || value > UINT32_MAX) {
            return CORRUPT_INPUT;
        }
        if (count == capacity) {
            return OUTPUT_OVERFLOW;
        }
        cells[count] = (uint32_t)value;
        text = skip_whitespace(text);
        if (*text && *text++ != ',') {
            return CORRUPT_INPUT;
        }
        text = skip_whitespace(text);
    }
    return count * sizeof *cells;
}

static size_t decode_elements(thl_loader *loader, const thl_node *data, uint32_t *cells,
                              size_t capacity) {
    size_t count = 0;
    for (const thl_node *node = thl_node_find_child(data, "tile"); node;
         node = thl_node_find_next(node)) {
        if (count == capacity) {
            return OUTPUT_OVERFLOW;
        }
        cells[count++] = thl_node_read_uint(loader, node, "gid", 0, 0, UINT32_MAX);
    }
    return count * sizeof *cells;
}

static size_t decompress_zstd(thl_loader *loader, const void *compressed, size_t size, void *cells,
                              size_t capacity_bytes) {
    loader->zstd = loader->zstd ? loader->zstd : ZSTD_createDCtx();
    if (!loader->zstd) {
        thl_loader_fail_out_of_memory(loader);
        return CORRUPT_INPUT;
    }
    const size_t result =
        ZSTD_decompressDCtx(loader->zstd, cells, capacity_bytes, compressed, size);
    if (ZSTD_isError(result)) {
        return ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall ? OUTPUT_OVERFLOW
                                                                        : CORRUPT_INPUT;
    }
    return result;
}

static size_t decompress_deflate(thl_loader *loader, compression method, const void *compressed,
                                 size_t size, void *cells, size_t capacity_bytes) {
    loader->deflate = loader->deflate ? loader->deflate : libdeflate_alloc_decompressor();
    if (!loader->deflate) {
        thl_loader_fail_out_of_memory(loader);
        return CORRUPT_INPUT;
    }
    size_t written = 0;
    const enum libdeflate_result result =
        (method == ZLIB ? libdeflate_zlib_decompress : libdeflate_gzip_decompress)(
            loader->deflate, compressed, size, cells, capacity_bytes, &written);
    if (result != LIBDEFLATE_SUCCESS) {
        return result == LIBDEFLATE_INSUFFICIENT_SPACE ? OUTPUT_OVERFLOW : CORRUPT_INPUT;
    }
    return written;
}

/// modp_b64_decode rejects whitespace, which a map may have anywhere, so the other characters are
/// passed to it in blocks. Returns the number of `bytes` written, or CORRUPT_INPUT.
static size_t decode_base64_text(const char *text, char *bytes) {
    size_t size = 0;
    for (text = skip_whitespace(text); *text;) {
        alignas(uint32_t) char block[1024];
        size_t length = 0;
        for (; *text && length < sizeof block; text = skip_whitespace(text + 1)) {
            block[length++] = *text;
        }
        const size_t decoded_size = modp_b64_decode(bytes + size, block, length);
        const bool is_padded_before_end = *text && block[length - 1] == '=';
        if (decoded_size == SIZE_MAX || is_padded_before_end) {
            return CORRUPT_INPUT;
        }
        size += decoded_size;
    }
    return size;
}

/// Every decompressor stops at `capacity_bytes`, so a decompression bomb costs no more than the
/// layer's declared size.
static size_t decode_base64(thl_loader *loader, const char *text, compression method,
                            uint32_t *cells, size_t capacity_bytes) {
    char *bytes = thl_loader_allocate_scratch(loader, modp_b64_decode_len(strlen(text)), 1);
    const size_t size = bytes ? decode_base64_text(text, bytes) : CORRUPT_INPUT;
    if (size == CORRUPT_INPUT) {
        return CORRUPT_INPUT;
    }
    if (method != NONE) {
        return method == ZSTD
                   ? decompress_zstd(loader, bytes, size, cells, capacity_bytes)
                   : decompress_deflate(loader, method, bytes, size, cells, capacity_bytes);
    }
    if (size > capacity_bytes) {
        return OUTPUT_OVERFLOW;
    }
    memcpy(cells, bytes, size);
    return size;
}

void thl_release_decompressors(thl_loader *loader) {
    libdeflate_free_decompressor(loader->deflate);
    (void)ZSTD_freeDCtx(loader->zstd);
}

typedef struct layer_format {
    const char *name;
    encoding encoding;
    compression compression;
} layer_format;

static void decode_cells(thl_loader *loader, const layer_format *format, const thl_node *data,
                         uint32_t *cells, size_t count) {
    const size_t capacity_bytes = count * sizeof *cells;
    size_t size = 0;
    const char *method = COMPRESSIONS[format->compression];
    if (format->encoding == BASE64) {
        size = decode_base64(loader, data->text, format->compression, cells, capacity_bytes);
    } else if (thl_node_find_child(data, "tile")) {
        size = decode_elements(loader, data, cells, count);
    } else {
        size = decode_csv(data->text, cells, count);
    }
    if (size == CORRUPT_INPUT) {
        THL_REJECT_NODE(loader, data, "the layer \"%.24s\" has damaged %s%s%s data", format->name,
                        format->encoding == BASE64 ? "base64" : "CSV", *method ? " or " : "",
                        method);
    } else if (size == OUTPUT_OVERFLOW) {
        THL_REJECT_NODE(loader, data,
                        "the layer \"%.24s\" %s more than the %zu cells that it declares",
                        format->name, *method ? "decompresses to" : "has", count);
    } else if (size != capacity_bytes) {
        THL_REJECT_NODE(loader, data,
                        "the layer \"%.24s\" has only %zu of the %zu cells that it declares",
                        format->name, size / sizeof *cells, count);
    }
}

static void check_tile_ids(thl_loader *loader, const char *name, const thl_node *data,
                           thl_tiled_area area, uint32_t *cells, size_t count) {
    const thl_tiled_map *map = &loader->storage.map;
    for (size_t i = 0; i < count; i++) {
        cells[i] &= ~(uint32_t)HEXAGONAL_ROTATION_FLAG;
        const uint32_t id = cells[i] & THL_TILED_ID_MASK;
        // Avoids a branch on empty cells, which would be mispredicted.
        if (id >= map->id_count || (!map->tiles[id] & (id != 0))) {
            THL_REJECT_NODE(
                loader, data,
                "cell (%d, %d) of the layer \"%.24s\" references tile %u, which is in no tileset",
                area.column + (int32_t)i % area.columns, area.row + (int32_t)i / area.columns, name,
                id);
            return;
        }
    }
}

/// `node` is a chunk, or the layer itself if it has no chunks.
static thl_tiled_chunk read_chunk(thl_loader *loader, const layer_format *format,
                                  const thl_node *node, thl_tiled_area area) {
    area.columns = (int32_t)thl_node_read_uint(loader, node, "width", (uint32_t)area.columns, 1,
                                               THL_MAX_TILED_CELLS);
    area.rows = (int32_t)thl_node_read_uint(loader, node, "height", (uint32_t)area.rows, 1,
                                            THL_MAX_TILED_CELLS);
    const uint64_t count = (uint64_t)area.columns * (uint64_t)area.rows;
    loader->cell_count += count;
    if (loader->cell_count > THL_MAX_TILED_CELLS) {
        thl_loader_fail(loader, THL_ERROR_LIMIT, node->location,
                        "with %d by %d more in the layer \"%.24s\", the map has over %d cells",
                        area.columns, area.rows, format->name, THL_MAX_TILED_CELLS);
    }
    uint32_t *cells = thl_loader_allocate(loader, count, sizeof *cells);
    const thl_node *data = thl_node_find_child(node, "data");
    data = data ? data : node;
    if (cells) {
        decode_cells(loader, format, data, cells, (size_t)count);
    }
    if (cells && thl_loader_is_ok(loader)) {
        check_tile_ids(loader, format->name, data, area, cells, (size_t)count);
    }
    return (thl_tiled_chunk){area, cells};
}

static int32_t read_cell_coordinate(thl_loader *loader, const thl_node *node, const char *name) {
    return (int32_t)thl_node_read_number(loader, node, name, 0, -THL_MAX_TILED_CELLS,
                                         THL_MAX_TILED_CELLS);
}

void thl_read_chunks(thl_loader *loader, const thl_node *node, thl_tiled_layer *layer) {
    // TMX stores these attributes on the data element; JSON stores them on the layer.
    const thl_node *data = thl_node_find_child(node, "data");
    const thl_node *attribute_owner = data && data->first_child ? data : node;
    layer_format format = {
        layer->name, thl_node_read_enum(loader, attribute_owner, "encoding", ENCODINGS), NONE};
    if (format.encoding == BASE64) {
        format.compression =
            thl_node_read_enum(loader, attribute_owner, "compression", COMPRESSIONS);
    }

    const thl_tiled_map *map = &loader->storage.map;
    const uint32_t chunk_count = thl_node_count_children(attribute_owner, "chunk");
    const bool has_inline_cells =
        data && (*skip_whitespace(data->text) || thl_node_find_child(data, "tile"));
    const bool is_single_chunk = chunk_count == 0 && (!map->infinite || has_inline_cells);
    thl_tiled_chunk *chunks =
        thl_loader_allocate(loader, chunk_count + is_single_chunk, sizeof *chunks);
    if (!chunks) {
        return;
    }
    if (is_single_chunk) {
        chunks[layer->chunk_count++] = read_chunk(loader, &format, node, map->area);
    }
    for (const thl_node *chunk = thl_node_find_child(attribute_owner, "chunk");
         chunk && thl_loader_is_ok(loader); chunk = thl_node_find_next(chunk)) {
        thl_tiled_area area = {.column = read_cell_coordinate(loader, chunk, "x")};
        area.row = read_cell_coordinate(loader, chunk, "y");
        chunks[layer->chunk_count++] = read_chunk(loader, &format, chunk, area);
    }
    layer->chunks = chunks;
}

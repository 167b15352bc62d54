#include "sim/world/save_header.h"

#include "sim/core/deterministic_math.h"
#include "sim/core/error.h"
#include "sim/core/hash.h"

#include <tidehaul/save.h>

static constexpr size_t HEADER_BYTES = 28;

/// The layout is the same in every format version.
typedef struct save_header {
    uint8_t magic[8];
    uint32_t version;
    uint64_t size;     ///< Including the header.
    uint64_t checksum; ///< The checksum of all that follows the header, seeded with the version.
} save_header;

static void serialize_header(save_header *header, thl_serializer *serializer) {
    THL_SERIALIZE(serializer, header->magic);
    THL_SERIALIZE(serializer, header->version);
    THL_SERIALIZE(serializer, header->size);
    THL_SERIALIZE(serializer, header->checksum);
}

static uint64_t compute_checksum(const uint8_t *bytes, size_t size, uint32_t version) {
    return XXH3_64bits_withSeed(bytes + HEADER_BYTES, size - HEADER_BYTES, version);
}

/// Returns the size including the header. If `target` is NULL, nothing is written.
static size_t write_contents(thl_serialize_fn *serialize, void *object, void *target) {
    thl_serializer serializer = {.mode = THL_SERIALIZER_SAVE,
                                 .version = THL_SAVE_VERSION,
                                 .output = target,
                                 .position = HEADER_BYTES};
    serialize(object, &serializer);
    return serializer.position;
}

size_t thl_get_save_size(thl_serialize_fn *serialize, void *object) {
    return write_contents(serialize, object, nullptr);
}

void thl_write_save(const thl_save_kind *kind, thl_serialize_fn *serialize, void *object,
                    void *bytes) {
    const size_t size = write_contents(serialize, object, bytes);
    save_header header = {.version = THL_SAVE_VERSION,
                          .size = size,
                          .checksum = compute_checksum(bytes, size, THL_SAVE_VERSION)};
    memcpy(header.magic, kind->magic, sizeof header.magic);
    serialize_header(&header, &(thl_serializer){.mode = THL_SERIALIZER_SAVE, .output = bytes});
}

thl_status thl_begin_loading(const thl_save_kind *kind, const void *bytes, size_t size,
                             thl_serializer *serializer, thl_error *error) {
    const char *name = kind->name;
    *serializer = (thl_serializer){.mode = THL_SERIALIZER_LOAD, .input = bytes, .size = size};
    if (memcmp(bytes, kind->magic, THL_MIN(size, sizeof kind->magic)) != 0) {
        return THL_FAIL(error, THL_ERROR_FILE, "this is not a tidehaul %s", name);
    }
    save_header header;
    serialize_header(&header, serializer);
    if (size < HEADER_BYTES || size < header.size) {
        return THL_FAIL(error, THL_ERROR_FILE, "the %s is truncated: it ends after %zu bytes", name,
                        size);
    }
    if (header.version > THL_SAVE_VERSION) {
        return THL_FAIL(error, THL_ERROR_FILE,
                        "the %s is of version %u, which is newer than this library's %d", name,
                        header.version, THL_SAVE_VERSION);
    }
    if (header.version == 0 || size != header.size ||
        compute_checksum(bytes, size, header.version) != header.checksum) {
        return THL_FAIL(error, THL_ERROR_FILE, "the %s is damaged: its length or checksum is wrong",
                        name);
    }
    serializer->version = header.version;
    return THL_OK;
}

thl_status thl_finish_loading(thl_serializer *serializer, thl_error *error) {
    if (thl_serializer_expect(serializer, serializer->position == serializer->size, "length")) {
        return THL_OK;
    }
    const thl_status status =
        serializer->error.status == THL_ERROR_MEMORY ? THL_ERROR_MEMORY : THL_ERROR_FILE;
    return THL_FAIL(error, status, "%s", serializer->error.message);
}

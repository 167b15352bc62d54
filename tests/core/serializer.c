#include "sim/core/serializer.h"

#include "sim/world/save_header.h"
#include "tests/support/assertions.h"

#include <tidehaul/save.h>

SUITE(serializer, ON_CPU);

static void record_version(void *version, thl_serializer *serializer) {
    *(uint32_t *)version = serializer->version;
}

Test(serializer, carries_the_format_version_in_every_mode) {
    static const thl_save_kind KIND = {{'T', 'E', 'S', 'T'}, "test save"};
    uint32_t hashed_version = 0;
    (void)thl_hash_state(record_version, &hashed_version);
    cr_assert(hashed_version == THL_SAVE_VERSION);

    uint8_t bytes[64];
    uint32_t measured_version = 0;
    const size_t size = thl_get_save_size(record_version, &measured_version);
    cr_assert(measured_version == THL_SAVE_VERSION && size <= sizeof bytes);

    uint32_t saved_version = 0;
    thl_write_save(&KIND, record_version, &saved_version, bytes);
    cr_assert(saved_version == THL_SAVE_VERSION);

    thl_serializer loader;
    assert_ok(thl_begin_loading(&KIND, bytes, size, &loader, &last_error));
    cr_assert(loader.version == THL_SAVE_VERSION);
}

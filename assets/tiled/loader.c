#include "assets/tiled/loader.h"

#include "assets/text.h"

#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>
#include <string.h>

void thl_loader_fail(thl_loader *loader, thl_status status, thl_file_location location,
                     const char *format, ...) {
    if (!thl_loader_is_ok(loader)) {
        return;
    }
    char cause[160];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *path = thl_get_path_tail(location.path);
    if (location.line) {
        thl_set_error(&loader->error, status, "%s, on line %u of %s", cause, location.line, path);
    } else {
        thl_set_error(&loader->error, status, "%s, in %s", cause, path);
    }
}

void thl_loader_fail_out_of_memory(thl_loader *loader) {
    thl_loader_fail(loader, THL_ERROR_MEMORY, (thl_file_location){loader->desc->path, 0},
                    "out of memory for the map");
}

bool thl_loader_consume_budget(thl_loader *loader, uint64_t bytes) {
    if (bytes > loader->max_bytes - loader->used_bytes) {
        thl_loader_fail(loader, THL_ERROR_LIMIT, (thl_file_location){loader->desc->path, 0},
                        "the map needs more memory than max_bytes (%llu)",
                        (unsigned long long)loader->max_bytes);
    } else {
        loader->used_bytes += bytes;
    }
    return thl_loader_is_ok(loader);
}

static void *allocate_from_arena(thl_loader *loader, thl_arena *arena, uint64_t count,
                                 size_t item_size) {
    // The extra 8 bytes cover alignment padding and the unused end of a block.
    uint64_t bytes = 0;
    uint64_t padded_bytes = 0;
    const bool overflows = ckd_mul(&bytes, count, item_size) || ckd_add(&padded_bytes, bytes, 8);
    void *memory = thl_loader_consume_budget(loader, overflows ? UINT64_MAX : padded_bytes)
                       ? thl_arena_allocate(arena, (size_t)bytes)
                       : nullptr;
    if (!memory) {
        thl_loader_fail_out_of_memory(loader);
    }
    return memory;
}

void *thl_loader_allocate(thl_loader *loader, uint64_t count, size_t item_size) {
    return allocate_from_arena(loader, &loader->storage.arena, count, item_size);
}

void *thl_loader_allocate_scratch(thl_loader *loader, uint64_t count, size_t item_size) {
    return allocate_from_arena(loader, &loader->scratch, count, item_size);
}

static const char *copy_text(thl_loader *loader, thl_arena *arena, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = size > 1 ? allocate_from_arena(loader, arena, size, 1) : nullptr;
    return copy ? memcpy(copy, text, size) : "";
}

const char *thl_loader_copy_text(thl_loader *loader, const char *text) {
    return copy_text(loader, &loader->storage.arena, text);
}

const char *thl_loader_copy_scratch_text(thl_loader *loader, const char *text) {
    return copy_text(loader, &loader->scratch, text);
}

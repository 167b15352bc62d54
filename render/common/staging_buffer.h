// A CPU array with a copy in a GPU buffer. Only the dirty pages are uploaded.
#ifndef THL_RENDER_STAGING_BUFFER_H
#define THL_RENDER_STAGING_BUFFER_H

#include "render/common/render_context.h"
#include "sim/core/bitset.h"

/// Zero-initialise it.
typedef struct thl_staging_buffer {
    THL_ARRAY(uint8_t) bytes;
    thl_bitset dirty_pages;
    bool is_dirty;
    thl_gl_buffer buffer;
} thl_staging_buffer;

/// Grows the array to at least `size` bytes, and zeroes the new ones. Returns false if out of
/// memory.
[[nodiscard]] bool thl_staging_reserve(thl_staging_buffer *staging,
                                       const thl_render_context *context, size_t size);

/// Marks item `index` dirty and returns its address. The item must be within the reserved size.
void *thl_staging_edit_item(thl_staging_buffer *staging, uint32_t index, size_t item_size);

/// Uploads the dirty pages. On success `buffer` exists, even if the array is empty.
[[nodiscard]] thl_status thl_staging_upload(thl_staging_buffer *staging,
                                            const thl_render_context *context, thl_error *error);

void thl_staging_release(thl_staging_buffer *staging, const thl_render_context *context);

#endif

#include "render/common/staging_buffer.h"

static constexpr uint32_t PAGE_BYTES = 1024;

static uint32_t get_page_count(uint32_t byte_count) {
    return (byte_count + PAGE_BYTES - 1) / PAGE_BYTES;
}

bool thl_staging_reserve(thl_staging_buffer *staging, const thl_render_context *context,
                         size_t size) {
    // Reserves whole pages, and the dirty bits first, so that every byte has a bit even after a
    // failure.
    const uint32_t bytes = get_page_count((uint32_t)size) * PAGE_BYTES;
    const uint32_t page_count =
        get_page_count(thl_get_grown_capacity(staging->bytes.capacity, bytes));
    return bytes <= staging->bytes.capacity ||
           (thl_bitset_reserve(&staging->dirty_pages, &context->allocator, page_count) &&
            THL_RESERVE(&context->allocator, staging->bytes, bytes));
}

void *thl_staging_edit_item(thl_staging_buffer *staging, uint32_t index, size_t item_size) {
    const size_t start = index * item_size;
    for (size_t page = start / PAGE_BYTES; page * PAGE_BYTES < start + item_size; page++) {
        thl_bitset_set(&staging->dirty_pages, (uint32_t)page);
    }
    staging->is_dirty = true;
    return staging->bytes.items + start;
}

/// Uploads each run of adjacent dirty pages with one call.
static void upload_dirty_pages(const thl_staging_buffer *staging, const thl_gl *gl) {
    const thl_bitset *pages = &staging->dirty_pages;
    const uint32_t page_count = get_page_count(staging->bytes.capacity);
    for (uint32_t first_dirty = thl_bitset_find(pages, true, 0, page_count);
         first_dirty < page_count;) {
        const uint32_t first_clean = thl_bitset_find(pages, false, first_dirty, page_count);
        const size_t start = (size_t)first_dirty * PAGE_BYTES;
        const size_t size =
            THL_MIN((size_t)first_clean * PAGE_BYTES, staging->bytes.capacity) - start;
        gl->NamedBufferSubData(staging->buffer.name, (GLintptr)start, (GLsizeiptr)size,
                               staging->bytes.items + start);
        first_dirty = thl_bitset_find(pages, true, first_clean, page_count);
    }
}

thl_status thl_staging_upload(thl_staging_buffer *staging, const thl_render_context *context,
                              thl_error *error) {
    // The buffer has exactly the array's size, because shaders read its length.
    const size_t size = staging->bytes.capacity;
    const bool is_full_upload = !staging->buffer.name || (size > 0 && size != staging->buffer.size);
    if (is_full_upload) {
        static const uint8_t zeros[16];
        const thl_gl_buffer old = staging->buffer;
        THL_TRY(thl_gl_create_buffer(context->gl, old.label, size ? size : sizeof zeros,
                                     size ? staging->bytes.items : zeros, GL_DYNAMIC_STORAGE_BIT,
                                     &staging->buffer, error));
        context->gl->DeleteBuffers(1, &old.name);
    } else if (staging->is_dirty) {
        upload_dirty_pages(staging, context->gl);
    }
    if (staging->is_dirty) {
        thl_bitset_clear_all(&staging->dirty_pages);
        staging->is_dirty = false;
    }
    return THL_OK;
}

void thl_staging_release(thl_staging_buffer *staging, const thl_render_context *context) {
    thl_release(&context->allocator, staging->bytes.items);
    thl_bitset_release(&staging->dirty_pages, &context->allocator);
    context->gl->DeleteBuffers(1, &staging->buffer.name);
}

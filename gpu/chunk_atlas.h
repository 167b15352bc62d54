// Allocates square pages in one or two textures that grow together. Pages are numbered in L-shaped
// shells around the origin, so no page moves when the textures grow.
#ifndef THL_GPU_CHUNK_ATLAS_H
#define THL_GPU_CHUNK_ATLAS_H

#include "gpu/gl/gl.h"
#include "sim/core/handle_pool.h"

static constexpr int32_t THL_CHUNK_ATLAS_TEXTURE_COUNT = 2;
static constexpr int32_t THL_NO_PAGE = -1;

typedef struct thl_page_format {
    uint32_t page_size; ///< In texels, or 0 for an unused texture.
    GLenum internal_format, pixel_format, pixel_type;
    const char *label;
} thl_page_format;

typedef struct thl_chunk_atlas {
    const thl_page_format *formats;
    GLuint textures[THL_CHUNK_ATLAS_TEXTURE_COUNT];
    uint32_t pages_per_side;
    thl_handle_pool pages;
} thl_chunk_atlas;

/// Reserves `extra_count` more pages. Creates the textures on the first call.
[[nodiscard]] thl_status thl_chunk_atlas_reserve(thl_chunk_atlas *atlas, const thl_gl *gl,
                                                 const thl_allocator *allocator,
                                                 uint32_t extra_count, thl_error *error);

/// Acquires a reserved page, and returns it as column | row << 16.
int32_t thl_chunk_atlas_acquire_page(thl_chunk_atlas *atlas);

/// Does nothing if `page` is THL_NO_PAGE.
void thl_chunk_atlas_free_page(thl_chunk_atlas *atlas, int32_t page);

/// Requires the default pixel unpack state.
void thl_chunk_atlas_upload_page(const thl_chunk_atlas *atlas, const thl_gl *gl,
                                 uint32_t texture_index, int32_t page, const void *texels);

void thl_chunk_atlas_release(thl_chunk_atlas *atlas, const thl_gl *gl,
                             const thl_allocator *allocator);

#endif

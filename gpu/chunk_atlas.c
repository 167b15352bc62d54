#include "gpu/chunk_atlas.h"

#include "sim/core/deterministic_math.h"
#include "sim/core/error.h"

#include <math.h>

static constexpr int32_t GUARANTEED_TEXTURE_SIZE = 16384;

static thl_status grow_textures(thl_chunk_atlas *atlas, const thl_gl *gl, uint32_t side,
                                thl_error *error) {
    GLuint textures[THL_CHUNK_ATLAS_TEXTURE_COUNT] = {};
    for (uint32_t i = 0; i < THL_CHUNK_ATLAS_TEXTURE_COUNT && atlas->formats[i].page_size; i++) {
        const thl_page_format format = atlas->formats[i];
        const uint32_t size = side * format.page_size;
        const thl_status status = thl_gl_create_texture(gl, format.label, format.internal_format,
                                                        size, size, 0, &textures[i], error);
        if (status != THL_OK) {
            gl->DeleteTextures(THL_CHUNK_ATLAS_TEXTURE_COUNT, textures);
            return status;
        }
        const GLsizei old_size = (GLsizei)(atlas->pages_per_side * format.page_size);
        if (atlas->pages.live_count > 0) {
            gl->CopyImageSubData(atlas->textures[i], GL_TEXTURE_2D, 0, 0, 0, 0, textures[i],
                                 GL_TEXTURE_2D, 0, 0, 0, 0, old_size, old_size, 1);
        }
    }
    gl->DeleteTextures(THL_CHUNK_ATLAS_TEXTURE_COUNT, atlas->textures);
    memcpy(atlas->textures, textures, sizeof textures);
    atlas->pages_per_side = side;
    return THL_OK;
}

thl_status thl_chunk_atlas_reserve(thl_chunk_atlas *atlas, const thl_gl *gl,
                                   const thl_allocator *allocator, uint32_t extra_count,
                                   thl_error *error) {
    const uint32_t required_count = THL_MAX(atlas->pages.live_count + extra_count, 1);
    if (!THL_RESERVE(allocator, atlas->pages.slots, required_count)) {
        return THL_OUT_OF_MEMORY(error, "the list of ground pages");
    }
    if (required_count <= atlas->pages_per_side * atlas->pages_per_side) {
        return THL_OK;
    }
    const uint32_t grown_side = THL_MIN(atlas->pages_per_side + atlas->pages_per_side / 8 + 1,
                                        GUARANTEED_TEXTURE_SIZE / atlas->formats[0].page_size);
    return grow_textures(atlas, gl, THL_MAX((uint32_t)ceil(sqrt(required_count)), grown_side),
                         error);
}

int32_t thl_chunk_atlas_acquire_page(thl_chunk_atlas *atlas) {
    const uint32_t page_index = thl_handle_acquire_reserved(&atlas->pages);
    const uint32_t shell = (uint32_t)sqrt(page_index);
    const uint32_t index_in_shell = page_index - shell * shell;
    return (int32_t)(index_in_shell <= shell ? shell | index_in_shell << 16
                                             : (index_in_shell - shell - 1) | shell << 16);
}

void thl_chunk_atlas_free_page(thl_chunk_atlas *atlas, int32_t page) {
    if (page != THL_NO_PAGE) {
        const uint32_t column = (uint32_t)page & 0xFFFFU;
        const uint32_t row = (uint32_t)page >> 16;
        thl_handle_free(&atlas->pages,
                        row <= column ? column * column + row : row * row + row + 1 + column);
    }
}

void thl_chunk_atlas_upload_page(const thl_chunk_atlas *atlas, const thl_gl *gl,
                                 uint32_t texture_index, int32_t page, const void *texels) {
    const thl_page_format format = atlas->formats[texture_index];
    const GLsizei size = (GLsizei)format.page_size;
    gl->TextureSubImage2D(atlas->textures[texture_index], 0, (page & 0xFFFF) * size,
                          (page >> 16) * size, size, size, format.pixel_format, format.pixel_type,
                          texels);
}

void thl_chunk_atlas_release(thl_chunk_atlas *atlas, const thl_gl *gl,
                             const thl_allocator *allocator) {
    gl->DeleteTextures(THL_CHUNK_ATLAS_TEXTURE_COUNT, atlas->textures);
    thl_handle_pool_release(&atlas->pages, allocator);
}

// Allocates space on the atlas's pages. The atlas grows one page at a time and, at its limit, is
// defragmented by repacking.
#include "render/atlas/atlas.h"

#include <stdlib.h>

/// Repacking copies every image, so it is attempted only up to MAX_REPACK_OCCUPANCY. After a
/// failure, an image of the same or larger area triggers no new attempt until RETRY_FREED_FRACTION
/// of the total area has been freed.
static constexpr double MAX_REPACK_OCCUPANCY = 0.95;
static constexpr double RETRY_FREED_FRACTION = 0.005;

typedef struct repack_entry {
    uint32_t slot; ///< 0 for the image that is being added.
    thl_image_allocation allocation;
} repack_entry;

static thl_status create_page_texture(const thl_atlas *atlas, uint32_t count, GLuint *texture,
                                      thl_error *error) {
    const thl_gl *gl = &atlas->gl;
    THL_TRY(thl_gl_create_mipmapped_array(gl, "tidehaul: atlas", GL_RGBA8, atlas->desc.page_size,
                                          count, atlas->desc.mip_levels, texture, error));
    // The shaders interpolate between mip levels themselves, because each level is clamped to
    // different bounds.
    gl->TextureParameteri(*texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    // glCopyImageSubData then reads texels that shaders wrote, and the specification defines no
    // barrier bit for that.
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    return THL_OK;
}

static void copy_allocation(const thl_atlas *atlas, thl_page_position from, GLuint texture,
                            thl_page_position to, const thl_image_allocation *allocation) {
    for (uint32_t level = 0; level <= atlas->last_level; level++) {
        const uint32_t shift = atlas->last_level - level;
        atlas->gl.CopyImageSubData(
            atlas->texture, GL_TEXTURE_2D_ARRAY, (GLint)level, (GLint)(from.x << shift),
            (GLint)(from.y << shift), (GLint)from.page, texture, GL_TEXTURE_2D_ARRAY, (GLint)level,
            (GLint)(to.x << shift), (GLint)(to.y << shift), (GLint)to.page,
            (GLsizei)(allocation->width << shift), (GLsizei)(allocation->height << shift), 1);
    }
}

static void replace_texture(thl_atlas *atlas, GLuint texture) {
    atlas->gl.DeleteTextures(1, &atlas->texture);
    atlas->texture = texture;
}

static thl_status add_page(thl_atlas *atlas, thl_error *error) {
    const thl_image_allocation full_page = {.width = atlas->packer.side,
                                            .height = atlas->packer.side};
    GLuint texture = 0;
    THL_TRY(create_page_texture(atlas, atlas->counters.pages + 1, &texture, error));
    for (thl_page_position position = {}; position.page < atlas->counters.pages; position.page++) {
        copy_allocation(atlas, position, texture, position, &full_page);
    }
    replace_texture(atlas, texture);
    thl_packer_add_page(&atlas->packer);
    atlas->counters.pages++;
    return THL_OK;
}

static int compare_tallest_first(const void *first, const void *second) {
    const repack_entry *a = first;
    const repack_entry *b = second;
    if (a->allocation.height != b->allocation.height) {
        return a->allocation.height > b->allocation.height ? -1 : 1;
    }
    if (a->allocation.width != b->allocation.width) {
        return a->allocation.width > b->allocation.width ? -1 : 1;
    }
    return a->slot < b->slot ? -1 : 1;
}

/// Returns THL_NOT_READY if the images do not fit.
static thl_status pack_images(const thl_atlas *atlas, thl_packer *packer, repack_entry *images,
                              uint32_t count, thl_error *error) {
    qsort(images, count, sizeof *images, compare_tallest_first);
    for (uint32_t i = 0; i < count || packer->page_count < atlas->counters.pages;) {
        if (!thl_packer_reserve(packer, &atlas->context.allocator)) {
            return THL_OUT_OF_MEMORY(error, "repacking the atlas");
        }
        if (packer->page_count < atlas->counters.pages) {
            thl_packer_add_page(packer);
            continue;
        }
        thl_image_allocation *allocation = &images[i++].allocation;
        allocation->span = thl_packer_allocate(packer, allocation->width, allocation->height, true);
        if (!allocation->span) {
            return THL_NOT_READY;
        }
    }
    return THL_OK;
}

/// Copies the images to their new positions, and swaps `packer` with the atlas's.
static thl_status move_images(thl_atlas *atlas, thl_packer *packer, const repack_entry *images,
                              uint32_t count, thl_image_allocation *added, thl_error *error) {
    GLuint texture = 0;
    THL_TRY(create_page_texture(atlas, atlas->counters.pages, &texture, error));
    const thl_packer old = atlas->packer;
    atlas->packer = *packer;
    *packer = old;
    for (const repack_entry *image = images; image < images + count; image++) {
        if (!image->slot) {
            *added = image->allocation;
            continue;
        }
        thl_image_allocation *allocation = &atlas->allocations.items[image->slot];
        copy_allocation(atlas, thl_packer_get_position(&old, allocation->span), texture,
                        thl_packer_get_position(&atlas->packer, image->allocation.span),
                        allocation);
        *allocation = image->allocation;
        thl_atlas_update_location(atlas, image->slot);
    }
    replace_texture(atlas, texture);
    atlas->counters.repacks++;
    return THL_OK;
}

/// Returns THL_NOT_READY if repacking does not make enough space for `added`.
static thl_status repack_atlas(thl_atlas *atlas, thl_image_allocation *added, thl_error *error) {
    const thl_allocator *allocator = &atlas->context.allocator;
    const double area = (double)atlas->packer.side * atlas->packer.side * atlas->counters.pages;
    const uint32_t required_area = added->width * added->height;
    if ((double)(atlas->packer.used_area + required_area) > MAX_REPACK_OCCUPANCY * area ||
        (required_area >= atlas->failed_repack_area &&
         atlas->packer.freed_area < atlas->retry_freed_area)) {
        return THL_NOT_READY;
    }
    repack_entry *images = thl_allocate(allocator, atlas->counters.images + 1, sizeof *images);
    if (!images) {
        return THL_OUT_OF_MEMORY(error, "repacking the atlas");
    }
    uint32_t count = 0;
    images[count++] = (repack_entry){0, *added};
    for (uint32_t slot = 0; slot < atlas->slots.slot_count; slot++) {
        if (atlas->allocations.items[slot].span) {
            images[count++] = (repack_entry){slot, atlas->allocations.items[slot]};
        }
    }
    thl_packer packer = {.side = atlas->packer.side};
    thl_status status = pack_images(atlas, &packer, images, count, error);
    if (status == THL_OK) {
        status = move_images(atlas, &packer, images, count, added, error);
    }
    atlas->failed_repack_area = required_area;
    atlas->retry_freed_area =
        status == THL_NOT_READY
            ? atlas->packer.freed_area + (uint64_t)(RETRY_FREED_FRACTION * area) + 1
            : 0;
    thl_packer_release(&packer, allocator);
    thl_release(allocator, images);
    return status;
}

thl_status thl_atlas_allocate_image(thl_atlas *atlas, thl_image_allocation *allocation,
                                    thl_error *error) {
    if (!thl_packer_reserve(&atlas->packer, &atlas->context.allocator)) {
        return THL_OUT_OF_MEMORY(error, "the atlas's free space");
    }
    allocation->span =
        thl_packer_allocate(&atlas->packer, allocation->width, allocation->height, false);
    if (allocation->span) {
        return THL_OK;
    }
    if (atlas->counters.pages < atlas->desc.max_pages) {
        THL_TRY(add_page(atlas, error));
        allocation->span =
            thl_packer_allocate(&atlas->packer, allocation->width, allocation->height, false);
        return THL_OK;
    }
    const thl_status status = repack_atlas(atlas, allocation, error);
    return status != THL_NOT_READY
               ? status
               : THL_FAIL(
                     error, THL_ERROR_LIMIT,
                     "the atlas is full: max_pages is %u, and no page has %u by %u texels free",
                     atlas->desc.max_pages, allocation->width << atlas->last_level,
                     allocation->height << atlas->last_level);
}

void thl_atlas_update_location(thl_atlas *atlas, uint32_t slot) {
    const thl_page_position position =
        thl_packer_get_position(&atlas->packer, atlas->allocations.items[slot].span);
    thl_atlas_entry *entry = thl_atlas_edit_entry(atlas, slot);
    entry->corner =
        thl_pack_halves(position.x << atlas->last_level, position.y << atlas->last_level);
    entry->page_and_flags = (entry->page_and_flags & ~THL_ENTRY_PAGE_MASK) | position.page;
}

// The internal interface of the texture atlas, which sprites and tiles draw from.
#ifndef THL_RENDER_ATLAS_H
#define THL_RENDER_ATLAS_H

#include "render/atlas/packer.h"
#include "render/common/framebuffers.h"
#include "render/common/staging_buffer.h"
#include "shaders/sprites/layout.h"

#include <tidehaul/atlas.h>

static constexpr double THL_MAX_IMAGE_UV = 64;

typedef struct thl_atlas_entry thl_atlas_entry;

/// The location of a cell's texels. The fields have the same format as in thl_atlas_entry.
typedef struct thl_atlas_cell {
    uint32_t corner, size, page_and_flags;
} thl_atlas_cell;

/// The CPU-only data of an image. All zero for a socket.
typedef struct thl_image_allocation {
    uint32_t span; ///< Its span in the packer.
    /// The size of all its cells together, in blocks (texels of the last mip level).
    uint32_t width, height;
    uint64_t revision; ///< The atlas revision at the image's last change.
} thl_image_allocation;

typedef struct thl_socket_name {
    char text[THL_MAX_SOCKET_NAME + 1];
} thl_socket_name;

struct thl_atlas {
    thl_render_context context;
    thl_atlas_desc desc;
    thl_gl gl;
    thl_context_sentinel sentinel;
    thl_framebuffer_cache framebuffers; ///< The targets of its pools and tile maps.
    uint32_t last_level;
    thl_atlas_counters counters;
    uint64_t revision; ///< Incremented whenever an image is written or removed.

    thl_handle_pool slots;
    thl_staging_buffer entries; ///< One thl_atlas_entry per slot.
    THL_ARRAY(thl_image_allocation) allocations;
    THL_ARRAY(thl_socket_name) socket_names;
    uint32_t socket_name_count;

    thl_packer packer;
    // No repack is attempted for an image of at least `failed_repack_area` until the packer's
    // `freed_area` reaches `retry_freed_area`.
    uint32_t failed_repack_area;
    uint64_t retry_freed_area;
    GLuint texture; ///< Has `counters.pages` layers, and is replaced when it grows.

    GLuint upload_program, bake_program;
    thl_gl_buffer input;
};

static inline uint32_t thl_pack_halves(uint32_t low, uint32_t high) {
    return low | high << 16;
}

static inline uint32_t thl_get_low_half(uint32_t word) {
    return word & UINT16_MAX;
}

static inline uint32_t thl_get_high_half(uint32_t word) {
    return word >> 16;
}

static inline const thl_atlas_entry *thl_atlas_get_entry(const thl_atlas *atlas, uint32_t slot) {
    return (const thl_atlas_entry *)atlas->entries.bytes.items + slot;
}

static inline thl_atlas_entry *thl_atlas_edit_entry(thl_atlas *atlas, uint32_t slot) {
    return thl_staging_edit_item(&atlas->entries, slot, sizeof(thl_atlas_entry));
}

/// Converts level 0 texels to blocks (texels of the last mip level), rounding up.
static inline uint32_t thl_atlas_to_blocks(const thl_atlas *atlas, uint32_t texels) {
    return ((texels - 1) >> atlas->last_level) + 1;
}

// entries.c

/// Reserves memory for one more slot. The entry of the next slot to be acquired is all zero.
[[nodiscard]] thl_status thl_atlas_reserve_entry(thl_atlas *atlas, thl_error *error);

bool thl_atlas_has_cell(const thl_atlas *atlas, thl_image image, uint32_t cell);

/// Its GLSL counterpart is find_cell in shaders/sprites/entries.glsl.
thl_atlas_cell thl_atlas_find_cell(const thl_atlas *atlas, uint32_t image, uint32_t cell);

/// Rejects a NULL `atlas`, a stale `image`, and a `cell` that is out of range.
[[nodiscard]] thl_status thl_atlas_check_cell(const thl_atlas *atlas, thl_image image,
                                              uint32_t cell, thl_error *error);

// bindings.c

/// These set the uniforms of shaders/sprites/atlas.glsl and of tint.glsl in `program`.
void thl_atlas_set_sampling(const thl_atlas *atlas, GLuint program);
void thl_atlas_set_tint_base(const thl_atlas *atlas, GLuint program);

/// Uploads the changed entries, and binds the entry buffer and the texture.
[[nodiscard]] thl_status thl_atlas_bind(thl_atlas *atlas, thl_state_guard *guard, thl_error *error);

// pages.c

/// Sets `allocation->span`. If no page has space, adds a page or, at `max_pages`, repacks all
/// images.
[[nodiscard]] thl_status
thl_atlas_allocate_image(thl_atlas *atlas, thl_image_allocation *allocation, thl_error *error);

/// Copies the page and position of an image's allocation to its entry.
void thl_atlas_update_location(thl_atlas *atlas, uint32_t slot);

// atlas_upload.c

[[nodiscard]] thl_status thl_atlas_create_programs(thl_atlas *atlas, thl_error *error);

/// Writes an image's texels from `atlas->input`, or clears them if `desc->pixels` is NULL.
void thl_atlas_upload_image(thl_atlas *atlas, uint32_t slot, const thl_image_desc *desc,
                            uint32_t sheet_columns);

// sockets.c

/// Sets `*name_index` to the index of the name `text`. Returns false if no cell of `image` has a
/// socket with that name.
bool thl_atlas_find_socket_name(const thl_atlas *atlas, uint32_t image, const char *text,
                                uint32_t *name_index);

#endif

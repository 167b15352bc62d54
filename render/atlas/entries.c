// The atlas's table of images and sockets: reserving entries, and looking up cells.
#include "render/atlas/atlas.h"

thl_status thl_atlas_reserve_entry(thl_atlas *atlas, thl_error *error) {
    const thl_allocator *allocator = &atlas->context.allocator;
    const uint32_t count = atlas->slots.live_count + 1;
    if (count > THL_MAX_ATLAS_ENTRIES + 1) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "an atlas holds at most %d images and sockets",
                        THL_MAX_ATLAS_ENTRIES);
    }
    return THL_RESERVE(allocator, atlas->slots.slots, count) &&
                   THL_RESERVE(allocator, atlas->allocations, count) &&
                   thl_staging_reserve(&atlas->entries, &atlas->context,
                                       count * sizeof(thl_atlas_entry))
               ? THL_OK
               : THL_OUT_OF_MEMORY(error, "the atlas's entries");
}

bool thl_atlas_has_cell(const thl_atlas *atlas, thl_image image, uint32_t cell) {
    return thl_handle_is_live(&atlas->slots, image.slot, image.generation) &&
           atlas->allocations.items[image.slot].span &&
           cell < thl_get_low_half(thl_atlas_get_entry(atlas, image.slot)->grid);
}

thl_atlas_cell thl_atlas_find_cell(const thl_atlas *atlas, uint32_t image, uint32_t cell) {
    const thl_atlas_entry *entry = thl_atlas_get_entry(atlas, image);
    const uint32_t columns = thl_get_high_half(entry->grid);
    const uint32_t x =
        cell % columns * thl_atlas_to_blocks(atlas, thl_get_low_half(entry->cell_size));
    const uint32_t y =
        cell / columns * thl_atlas_to_blocks(atlas, thl_get_high_half(entry->cell_size));
    return (thl_atlas_cell){entry->corner + (thl_pack_halves(x, y) << atlas->last_level),
                            entry->cell_size, entry->page_and_flags};
}

thl_status thl_atlas_check_cell(const thl_atlas *atlas, thl_image image, uint32_t cell,
                                thl_error *error) {
    THL_REQUIRE_POINTER(atlas, error);
    if (!thl_atlas_has_cell(atlas, image, 0)) {
        return thl_reject_stale_handle("image", image.slot, image.generation, error);
    }
    const uint32_t count = thl_get_low_half(thl_atlas_get_entry(atlas, image.slot)->grid);
    THL_REQUIRE(cell < count, error, "there is no cell %u: the image has %u", cell, count);
    return THL_OK;
}

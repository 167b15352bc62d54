// Creation of an atlas, and adding, replacing and removing its images.
#include "render/atlas/atlas.h"

/// How a sprite sheet is sliced into cells, and how those are arranged on a page.
typedef struct sheet_layout {
    thl_image_desc desc; ///< With defaults substituted for sizes of 0.
    uint32_t columns, cell_count;
    uint32_t packed_columns;
    thl_image_allocation allocation;
} sheet_layout;

thl_atlas_desc thl_atlas_defaults(thl_gl_loader loader) {
    return (thl_atlas_desc){.loader = loader,
                            .page_size = 2048,
                            .max_pages = 16,
                            .mip_levels = 4,
                            .smooth = true,
                            .tint_base = {192, 64, 64},
                            .restore_state = true};
}

uint8_t thl_atlas_pack_alpha(uint8_t coverage, bool tints, bool glints) {
    return (uint8_t)((coverage & ~3) | tints << 1 | glints);
}

static thl_status check_desc(const thl_atlas_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_TRY(thl_check_range("page_size", desc->page_size, 64, 8192, error));
    THL_REQUIRE(!(desc->page_size & (desc->page_size - 1)), error,
                "page_size must be a power of two");
    THL_TRY(thl_check_range("max_pages", desc->max_pages, 1, THL_ENTRY_PAGE_MASK + 1, error));
    const uint8_t *base = desc->tint_base;
    THL_REQUIRE(base[0] != base[1] || base[1] != base[2], error,
                "tint_base is grey, so it has no hue to shift");
    return thl_check_range("mip_levels", desc->mip_levels, 1, 5, error);
}

static thl_status init_atlas(thl_atlas *atlas, const thl_atlas_desc *desc, thl_error *error) {
    atlas->desc = *desc;
    atlas->last_level = desc->mip_levels - 1;
    atlas->packer.side = desc->page_size >> atlas->last_level;
    atlas->entries.buffer.label = "tidehaul: atlas entries";
    atlas->input.label = "tidehaul: atlas input";
    THL_TRY(thl_atlas_reserve_entry(atlas, error));
    (void)thl_handle_acquire_reserved(&atlas->slots);
    return thl_atlas_create_programs(atlas, error);
}

thl_atlas *thl_atlas_create(const thl_atlas_desc *desc, thl_error *error) {
    thl_gl gl;
    if (check_desc(desc, error) != THL_OK ||
        thl_gl_load_functions(&gl, desc->loader, error) != THL_OK) {
        return nullptr;
    }
    thl_atlas *atlas = thl_allocate_object(&desc->allocator, sizeof *atlas, error);
    if (!atlas) {
        return nullptr;
    }
    atlas->gl = gl;
    thl_sentinel_init(&atlas->sentinel, &gl, desc->loader);
    atlas->context = (thl_render_context){nullptr, &atlas->gl, &atlas->sentinel,
                                          desc->restore_state, desc->allocator};
    if (init_atlas(atlas, desc, error) != THL_OK) {
        thl_atlas_destroy(atlas);
        return nullptr;
    }
    return atlas;
}

void thl_atlas_destroy(thl_atlas *atlas) {
    if (!atlas) {
        return;
    }
    thl_gl gl;
    const thl_render_context context = thl_render_begin_deletion(&atlas->context, &gl);
    const thl_allocator *allocator = &context.allocator;
    gl.DeleteProgram(atlas->upload_program);
    gl.DeleteProgram(atlas->bake_program);
    gl.DeleteBuffers(1, &atlas->input.name);
    gl.DeleteTextures(1, &atlas->texture);
    thl_staging_release(&atlas->entries, &context);
    thl_sentinel_release(&atlas->sentinel, &gl);
    thl_packer_release(&atlas->packer, allocator);
    thl_handle_pool_release(&atlas->slots, allocator);
    thl_release(allocator, atlas->allocations.items);
    thl_release(allocator, atlas->socket_names.items);
    thl_release(allocator, atlas);
}

/// Returns the number of whole cells along one axis.
static uint32_t count_cells(const thl_image_desc *desc, uint32_t image_size, uint32_t cell_size) {
    return (uint64_t)desc->margin + cell_size > image_size
               ? 0
               : (uint32_t)((image_size - desc->margin - cell_size) /
                            ((uint64_t)cell_size + desc->spacing)) +
                     1;
}

static thl_status slice_sheet(const thl_image_desc *source, sheet_layout *layout,
                              thl_error *error) {
    *layout = (sheet_layout){.desc = *source};
    thl_image_desc *desc = &layout->desc;
    THL_REQUIRE(desc->width > 0 && desc->height > 0, error, "width and height must be above 0");
    THL_REQUIRE(!desc->cell_width == !desc->cell_height, error,
                "give both cell_width and cell_height, or neither");
    desc->row_pixels = desc->row_pixels ? desc->row_pixels : desc->width;
    desc->cell_width = desc->cell_width ? desc->cell_width : desc->width;
    desc->cell_height = desc->cell_height ? desc->cell_height : desc->height;
    THL_REQUIRE(desc->row_pixels >= desc->width, error, "row_pixels is less than width");
    if ((uint64_t)desc->row_pixels * desc->height > THL_MAX_IMAGE_PIXELS) {
        return THL_FAIL(error, THL_ERROR_LIMIT,
                        "an image of %u by %u is too large: the maximum is %d pixels",
                        desc->row_pixels, desc->height, THL_MAX_IMAGE_PIXELS);
    }
    layout->columns = count_cells(desc, desc->width, desc->cell_width);
    layout->cell_count = layout->columns * count_cells(desc, desc->height, desc->cell_height);
    THL_REQUIRE(layout->cell_count > 0, error, "the image has no whole cell within its margin");
    return layout->cell_count <= THL_MAX_IMAGE_CELLS
               ? THL_OK
               : THL_FAIL(error, THL_ERROR_LIMIT, "the sheet has %u cells, but the maximum is %d",
                          layout->cell_count, THL_MAX_IMAGE_CELLS);
}

/// Keeps the sheet's column count if that fits on a page, and otherwise uses as many columns as
/// fit.
static thl_status arrange_cells(const thl_atlas *atlas, sheet_layout *layout, thl_error *error) {
    const uint32_t side = atlas->packer.side;
    const uint32_t width = thl_atlas_to_blocks(atlas, layout->desc.cell_width);
    const uint32_t height = thl_atlas_to_blocks(atlas, layout->desc.cell_height);
    if (layout->cell_count > (side / width) * (side / height)) {
        return THL_FAIL(error, THL_ERROR_LIMIT,
                        "the image is too large: a page of %u by %u holds %u cells of %u by %u, "
                        "and it has %u",
                        atlas->desc.page_size, atlas->desc.page_size,
                        (side / width) * (side / height), layout->desc.cell_width,
                        layout->desc.cell_height, layout->cell_count);
    }
    const bool fits =
        layout->columns * width <= side && layout->cell_count / layout->columns * height <= side;
    layout->packed_columns = fits ? layout->columns : THL_MIN(side / width, layout->cell_count);
    layout->allocation.width = layout->packed_columns * width;
    layout->allocation.height = ((layout->cell_count - 1) / layout->packed_columns + 1) * height;
    return THL_OK;
}

/// Runs every step that can fail before the image changes, except allocating its space.
static thl_status prepare_image(thl_atlas *atlas, const thl_image_desc *desc, sheet_layout *layout,
                                thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_TRY(slice_sheet(desc, layout, error));
    THL_TRY(arrange_cells(atlas, layout, error));
    const size_t pixels = (size_t)layout->desc.row_pixels * (desc->height - 1) + desc->width;
    return desc->pixels
               ? thl_upload_buffer(&atlas->context, &atlas->input, desc->pixels, 4 * pixels, error)
               : THL_OK;
}

static uint64_t count_pixels(const thl_atlas_entry *entry) {
    return (uint64_t)thl_get_low_half(entry->cell_size) * thl_get_high_half(entry->cell_size) *
           thl_get_low_half(entry->grid);
}

static void store_image(thl_atlas *atlas, uint32_t slot, const sheet_layout *layout) {
    thl_atlas_entry *entry = thl_atlas_edit_entry(atlas, slot);
    atlas->counters.pixels -= count_pixels(entry);
    entry->generation = atlas->slots.slots.items[slot].generation;
    entry->cell_size = thl_pack_halves(layout->desc.cell_width, layout->desc.cell_height);
    entry->grid = thl_pack_halves(layout->cell_count, layout->packed_columns);
    entry->page_and_flags = layout->desc.has_masks ? THL_ENTRY_HAS_MASKS : 0;
    atlas->counters.pixels += count_pixels(entry);
    atlas->allocations.items[slot] = layout->allocation;
    thl_atlas_update_location(atlas, slot);
    thl_atlas_upload_image(atlas, slot, &layout->desc, layout->columns);
}

thl_status thl_atlas_add(thl_atlas *atlas, const thl_image_desc *desc, thl_image *image,
                         thl_error *error) {
    THL_REQUIRE_POINTER(atlas, error);
    THL_REQUIRE_POINTER(image, error);
    sheet_layout layout;
    THL_TRY(prepare_image(atlas, desc, &layout, error));
    THL_TRY(thl_atlas_reserve_entry(atlas, error));
    THL_TRY(thl_atlas_allocate_image(atlas, &layout.allocation, error));
    const uint32_t slot = thl_handle_acquire_reserved(&atlas->slots);
    store_image(atlas, slot, &layout);
    atlas->counters.images++;
    *image = (thl_image){slot, thl_atlas_get_entry(atlas, slot)->generation};
    return THL_OK;
}

thl_status thl_atlas_replace(thl_atlas *atlas, thl_image image, const thl_image_desc *desc,
                             thl_error *error) {
    THL_TRY(thl_atlas_check_cell(atlas, image, 0, error));
    sheet_layout layout;
    THL_TRY(prepare_image(atlas, desc, &layout, error));
    const thl_image_allocation *old = &atlas->allocations.items[image.slot];
    if (old->width == layout.allocation.width && old->height == layout.allocation.height) {
        layout.allocation = *old;
    } else {
        THL_TRY(thl_atlas_allocate_image(atlas, &layout.allocation, error));
        thl_packer_free(&atlas->packer, old->span, old->height);
    }
    store_image(atlas, image.slot, &layout);
    return THL_OK;
}

thl_status thl_atlas_remove(thl_atlas *atlas, thl_image image, thl_error *error) {
    THL_TRY(thl_atlas_check_cell(atlas, image, 0, error));
    atlas->counters.images--;
    atlas->counters.pixels -= count_pixels(thl_atlas_get_entry(atlas, image.slot));
    atlas->revision++;
    thl_image_allocation *allocation = &atlas->allocations.items[image.slot];
    thl_packer_free(&atlas->packer, allocation->span, allocation->height);
    *allocation = (thl_image_allocation){};
    for (uint32_t slot = image.slot; slot;) {
        thl_atlas_entry *entry = thl_atlas_edit_entry(atlas, slot);
        thl_handle_free(&atlas->slots, slot);
        slot = entry->next_socket;
        *entry = (thl_atlas_entry){};
    }
    return THL_OK;
}

thl_status thl_atlas_get_image(const thl_atlas *atlas, thl_image image, thl_image_info *info,
                               thl_error *error) {
    THL_TRY(thl_atlas_check_cell(atlas, image, 0, error));
    THL_REQUIRE_POINTER(info, error);
    const thl_atlas_entry *entry = thl_atlas_get_entry(atlas, image.slot);
    *info = (thl_image_info){
        thl_get_low_half(entry->cell_size), thl_get_high_half(entry->cell_size),
        thl_get_low_half(entry->grid),      entry->page_and_flags & THL_ENTRY_PAGE_MASK,
        thl_get_low_half(entry->corner),    thl_get_high_half(entry->corner)};
    return THL_OK;
}

thl_atlas_counters thl_atlas_get_counters(const thl_atlas *atlas) {
    return atlas->counters;
}

#include "render/tiles/kinds.h"

#include "render/common/shot.h"
#include "render/tiles/map.h"

static thl_status check_frame(const thl_tile_map *map, const thl_tile_frame *frame,
                              uint32_t cell_count, thl_error *error) {
    THL_REQUIRE_POINTER(frame, error);
    THL_TRY(thl_atlas_check_cell(map->desc.atlas, frame->image, frame->cell, error));
    THL_TRY(
        thl_atlas_check_cell(map->desc.atlas, frame->image, frame->cell + cell_count - 1, error));
    const double max_size =
        THL_MAX_TILE_REACH * fmin(map->desc.tile_size[0], map->desc.tile_size[1]);
    for (int i = 0; i < 2; i++) {
        THL_TRY(
            thl_check_range("a frame's size", frame->size[i], 1e-6 * max_size, max_size, error));
        THL_TRY(thl_check_range("a frame's offset", frame->offset[i], -max_size, max_size, error));
    }
    return thl_check_range("a frame's seconds", frame->seconds, 0, 3600, error);
}

static thl_status reserve_kinds(thl_tile_map *map, uint32_t last_kind, uint32_t frames,
                                thl_error *error) {
    thl_tile_kinds *kinds = &map->kinds;
    return kinds->frame_count < UINT32_MAX / 2 &&
                   THL_RESERVE(&map->context->allocator, kinds->definitions, last_kind + 1) &&
                   THL_RESERVE(&map->context->allocator, kinds->frames, kinds->frame_count + frames)
               ? THL_OK
               : THL_OUT_OF_MEMORY(error, "the tile kinds");
}

/// Returns how many frames must be appended for `kind` to hold `count`: 0 if its capacity suffices.
static uint32_t count_frames_to_append(const thl_tile_kinds *kinds, uint32_t kind, uint32_t count) {
    return kind < kinds->definitions.capacity &&
                   kinds->definitions.items[kind].frame_capacity >= count
               ? 0
               : count;
}

static thl_tile_shape get_frame_shape(const thl_tile_map *map, const thl_tile_frame *frame,
                                      int orientation) {
    // In single precision, so that an image of the grid's size gives exactly 1.
    const float grid[2] = {(float)map->desc.tile_size[0], (float)map->desc.tile_size[1]};
    const float height = frame->size[!orientation] / grid[1];
    return (thl_tile_shape){{frame->offset[0] / grid[0], frame->offset[1] / grid[1] + (1 - height)},
                            {frame->size[orientation] / grid[0], height}};
}

static thl_tile_box get_shape_overhang(thl_tile_shape shape) {
    return (thl_tile_box){
        {shape.corner[0], shape.corner[1]},
        {shape.corner[0] + shape.size[0] - 1, shape.corner[1] + shape.size[1] - 1}};
}

/// The frames must be validated, and their memory reserved.
static void define_kind(thl_tile_map *map, uint32_t kind_index, const thl_tile_frame *frames,
                        uint32_t count) {
    thl_tile_kinds *kinds = &map->kinds;
    thl_tile_kind *kind = &kinds->definitions.items[kind_index];
    const thl_tile_kind old = *kind;
    if (count_frames_to_append(kinds, kind_index, count)) {
        kind->first_frame = kinds->frame_count;
        kind->frame_capacity = count;
        kinds->frame_count += count;
    }
    thl_animation_frame *stored = &kinds->frames.items[kind->first_frame];
    memset(stored, 0, kind->frame_capacity * sizeof *stored);
    uint64_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        end += thl_to_milliseconds(frames[i].seconds);
        stored[i] = (thl_animation_frame){
            frames[i].image,
            frames[i].cell,
            end,
            {get_frame_shape(map, &frames[i], 0), get_frame_shape(map, &frames[i], 1)}};
    }
    kind->frame_count = count;
    kind->is_animated = count > 1 && end > 0;
    bool differs = kind->is_animated != old.is_animated;
    for (int orientation = 0; orientation < 2; orientation++) {
        thl_tile_box overhang = {};
        for (uint32_t i = 0; i < count; i++) {
            overhang =
                thl_tile_box_union(overhang, get_shape_overhang(stored[i].shapes[orientation]));
        }
        kind->overhangs[orientation] = overhang;
        kind->has_overhang[orientation] = !thl_tile_boxes_equal(overhang, (thl_tile_box){});
        differs |= !thl_tile_boxes_equal(overhang, old.overhangs[orientation]);
    }
    map->needs_rescan |= old.frame_count > 0 && differs;
    kinds->have_changed = true;
}

thl_status thl_tile_map_set_kind(thl_tile_map *map, uint32_t kind, const thl_tile_frame *frames,
                                 uint32_t frame_count, thl_error *error) {
    THL_REQUIRE_POINTER(map, error);
    THL_REQUIRE_POINTER(frames, error);
    THL_TRY(thl_check_range("kind", kind, 1, THL_MAX_TILE_KIND, error));
    THL_TRY(thl_check_range("frame_count", frame_count, 1, THL_MAX_TILE_FRAMES, error));
    for (uint32_t i = 0; i < frame_count; i++) {
        THL_TRY(check_frame(map, &frames[i], 1, error));
    }
    THL_TRY(
        reserve_kinds(map, kind, count_frames_to_append(&map->kinds, kind, frame_count), error));
    define_kind(map, kind, frames, frame_count);
    return THL_OK;
}

thl_status thl_tile_map_set_kinds(thl_tile_map *map, uint32_t first_kind, uint32_t count,
                                  const thl_tile_frame *frame, thl_error *error) {
    THL_REQUIRE_POINTER(map, error);
    THL_TRY(thl_check_range("count", count, 1, THL_MAX_IMAGE_CELLS, error));
    THL_TRY(thl_check_range("first_kind", first_kind, 1, THL_MAX_TILE_KIND - count + 1, error));
    THL_TRY(check_frame(map, frame, count, error));
    THL_TRY(reserve_kinds(map, first_kind + count - 1, count, error));
    thl_tile_frame next = *frame;
    for (uint32_t i = 0; i < count; i++, next.cell++) {
        define_kind(map, first_kind + i, &next, 1);
    }
    return THL_OK;
}

void thl_kind_update_current_frame(const thl_tile_kinds *kinds, const thl_atlas *atlas,
                                   thl_tile_kind *kind) {
    const thl_animation_frame *frame = &kinds->frames.items[kind->first_frame];
    if (kind->is_animated) {
        const uint64_t time = kinds->milliseconds % frame[kind->frame_count - 1].end_milliseconds;
        while (frame->end_milliseconds <= time) {
            frame++;
        }
    }
    kind->current = (thl_current_frame){.draw_index = kinds->draw_index,
                                        .shapes = {frame->shapes[0], frame->shapes[1]}};
    if (thl_atlas_has_cell(atlas, frame->image, frame->cell)) {
        kind->current.cell = thl_atlas_find_cell(atlas, frame->image.slot, frame->cell);
    }
}

bool thl_kinds_poll_changes(thl_tile_kinds *kinds, const thl_atlas *atlas) {
    bool changed = kinds->have_changed;
    if (!changed && kinds->atlas_revision == atlas->revision) {
        return false;
    }
    uint32_t valid_count = 0;
    kinds->texels_per_tile[0] = kinds->texels_per_tile[1] = 1;
    for (uint32_t i = 0; i < kinds->frame_count; i++) {
        const thl_animation_frame *frame = &kinds->frames.items[i];
        if (thl_atlas_has_cell(atlas, frame->image, frame->cell)) {
            const uint32_t size = thl_atlas_get_entry(atlas, frame->image.slot)->cell_size;
            const float *tiles = frame->shapes[0].size;
            double *max_density = kinds->texels_per_tile;
            max_density[0] = fmax(max_density[0], round(thl_get_low_half(size) / (double)tiles[0]));
            max_density[1] =
                fmax(max_density[1], round(thl_get_high_half(size) / (double)tiles[1]));
            changed |= atlas->allocations.items[frame->image.slot].revision > kinds->atlas_revision;
            valid_count++;
        }
    }
    changed |= valid_count != kinds->frames_in_atlas;
    kinds->frames_in_atlas = valid_count;
    kinds->atlas_revision = atlas->revision;
    kinds->have_changed = false;
    return changed;
}

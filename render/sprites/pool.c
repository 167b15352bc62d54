#include "render/sprites/pool.h"

#include "render/common/shot.h"

#include <math.h>

static constexpr int32_t PREFETCH_DISTANCE = 48;

static constexpr float MAX_SPRITE_SIZE = 10000;
static constexpr float MAX_SCALE = 1000;
/// Rounds an angle to the 16 bits that the GPU stores.
static constexpr thl_angle ANGLE_ROUNDING = 1 << 15;

thl_sprites_desc thl_sprites_defaults(thl_atlas *atlas) {
    return (thl_sprites_desc){
        .atlas = atlas, .capacity = 65536, .outline_colour = {255, 255, 255}, .outline_pixels = 2};
}

thl_sprite_look thl_sprite_look_defaults(thl_image image, float width, float height) {
    return (thl_sprite_look){.image = image,
                             .frame_count = 1,
                             .frame_seconds = 0.1F,
                             .size = {width, height},
                             .anchor = {0.5F, 0.5F},
                             .scale = 1,
                             .colour = {255, 255, 255, 255},
                             .glint = 192};
}

static thl_status check_desc(const thl_sprites_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE(desc->atlas, error, "atlas is NULL");
    THL_TRY(desc->lift ? thl_check_frame_poses(desc->lift, error) : THL_OK);
    THL_TRY(thl_check_range("capacity", desc->capacity, 1, THL_MAX_SPRITES, error));
    THL_TRY(thl_check_range("sorting", desc->sorting, 0, THL_SORT_DOWN_SCREEN, error));
    return thl_check_range("outline_pixels", desc->outline_pixels, 1, 8, error);
}

static thl_status init_pool(thl_sprites *sprites, thl_error *error) {
    const thl_allocator *allocator = &sprites->desc.atlas->context.allocator;
    const uint32_t capacity = sprites->desc.capacity;
    sprites->records = thl_allocate(allocator, capacity, sizeof *sprites->records);
    sprites->moves = thl_allocate(allocator, capacity, sizeof *sprites->moves);
    sprites->dirty_slots = thl_allocate(allocator, capacity, sizeof *sprites->dirty_slots);
    return THL_RESERVE(allocator, sprites->handles.slots, capacity) && sprites->records &&
                   sprites->moves && sprites->dirty_slots
               ? thl_sprite_resources_init(&sprites->resources, &sprites->desc, error)
               : THL_OUT_OF_MEMORY(error, "a pool of sprites");
}

thl_sprites *thl_sprites_create(const thl_sprites_desc *desc, thl_error *error) {
    if (check_desc(desc, error) != THL_OK) {
        return nullptr;
    }
    thl_sprites *sprites =
        thl_allocate_object(&desc->atlas->context.allocator, sizeof *sprites, error);
    if (!sprites) {
        return nullptr;
    }
    sprites->desc = *desc;
    if (init_pool(sprites, error) != THL_OK) {
        thl_sprites_destroy(sprites);
        return nullptr;
    }
    return sprites;
}

void thl_sprites_destroy(thl_sprites *sprites) {
    if (!sprites) {
        return;
    }
    thl_gl gl;
    const thl_render_context context =
        thl_render_begin_deletion(&sprites->desc.atlas->context, &gl);
    thl_sprite_resources_release(&sprites->resources, &gl);
    thl_handle_pool_release(&sprites->handles, &context.allocator);
    thl_release(&context.allocator, sprites->records);
    thl_release(&context.allocator, sprites->moves);
    thl_release(&context.allocator, sprites->dirty_slots);
    thl_release(&context.allocator, sprites);
}

thl_status thl_check_sprite(const thl_sprites *sprites, thl_sprite sprite, thl_error *error) {
    THL_REQUIRE_POINTER(sprites, error);
    return thl_check_handle(&sprites->handles, "sprite", sprite.slot, sprite.generation, error);
}

static bool is_in_range(const thl_sprite_place *placement) {
    return fabs(placement->x) <= THL_MAX_COORDINATE && fabs(placement->z) <= THL_MAX_COORDINATE &&
           fabsf(placement->y) <= THL_MAX_HEIGHT &&
           fabsf(placement->angle) <= (float)THL_MAX_RADIANS;
}

static thl_status check_placement(const thl_sprite_place *place, thl_error *error) {
    THL_REQUIRE_POINTER(place, error);
    THL_TRY(thl_check_point("place", (thl_point){place->x, place->z}, error));
    THL_TRY(thl_check_range("place.y", place->y, -THL_MAX_HEIGHT, THL_MAX_HEIGHT, error));
    return thl_check_range("place.angle", place->angle, -THL_MAX_RADIANS, THL_MAX_RADIANS, error);
}

static thl_status check_appearance(const thl_atlas *atlas, const thl_sprite_look *look,
                                   thl_error *error) {
    THL_REQUIRE_POINTER(look, error);
    THL_REQUIRE(look->frame_count > 0, error, "frame_count is 0");
    THL_TRY(thl_atlas_check_cell(atlas, look->image, look->cell + look->frame_count - 1U, error));
    THL_TRY(thl_check_range("frame_seconds", look->frame_seconds, 0.001, 60, error));
    THL_TRY(thl_check_range("start_seconds", look->start_seconds, 0, THL_MAX_SECONDS, error));
    for (int i = 0; i < 2; i++) {
        THL_TRY(thl_check_range("size", look->size[i], 0, MAX_SPRITE_SIZE, error));
        THL_TRY(
            thl_check_range("anchor", look->anchor[i], -THL_MAX_IMAGE_UV, THL_MAX_IMAGE_UV, error));
    }
    THL_TRY(thl_check_range("scale", look->scale, 0, MAX_SCALE, error));
    return thl_check_range("facing", look->facing, 0, THL_FACING_FORWARD, error);
}

static bool is_valid_move(const thl_sprites *sprites, thl_sprite sprite,
                          const thl_sprite_place *placement) {
    return thl_handle_is_live(&sprites->handles, sprite.slot, sprite.generation) &&
           is_in_range(placement);
}

static thl_status check_moves(const thl_sprites *sprites, const thl_sprite *moved,
                              const thl_sprite_place *placements, uint32_t count,
                              thl_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (!is_valid_move(sprites, moved[i], &placements[i])) {
            THL_TRY(thl_check_sprite(sprites, moved[i], error));
            return check_placement(&placements[i], error);
        }
    }
    return THL_OK;
}

// A single pass, because the loop is memory bound. For atomicity, appended entries are committed
// only after all moves are validated, and the remaining moves are validated before an existing
// entry is overwritten.
thl_status thl_sprites_move(thl_sprites *sprites, const thl_sprite *handles,
                            const thl_sprite_place *places, uint32_t count, thl_error *error) {
    THL_REQUIRE_POINTER(sprites, error);
    THL_REQUIRE((handles && places) || count == 0, error, "handles or places is NULL");
    thl_handle_slot *slots = sprites->handles.slots.items;
    thl_packed_move *moves = sprites->moves;
    const uint32_t first = sprites->first_move;
    uint32_t move_count = sprites->move_count;
    bool all_checked = false;
    for (uint32_t i = 0; i < count; i++) {
        if ((size_t)i + PREFETCH_DISTANCE < count) {
            thl_prefetch(
                &slots[THL_MIN(handles[i + PREFETCH_DISTANCE].slot, sprites->handles.slot_count)],
                1);
        }
        if (!is_valid_move(sprites, handles[i], &places[i])) {
            return check_moves(sprites, &handles[i], &places[i], 1, error);
        }
        const uint32_t slot = handles[i].slot;
        uint32_t entry = slots[slot].user_value - first;
        // Sequence numbers wrap, so a stale one can also fall within the list.
        if (entry >= move_count || moves[entry].slot != slot) {
            entry = move_count++;
            slots[slot].user_value = first + entry;
        } else if (!all_checked) {
            THL_TRY(check_moves(sprites, &handles[i], &places[i], count - i, error));
            all_checked = true;
        }
        moves[entry] = (thl_packed_move){
            slot, thl_round_wrapping(places[i].x * THL_SPRITE_UNITS_PER_METRE),
            thl_round_wrapping(places[i].z * THL_SPRITE_UNITS_PER_METRE), places[i].y,
            thl_angle_from_radians(places[i].angle) + ANGLE_ROUNDING};
    }
    sprites->move_count = move_count;
    return THL_OK;
}

thl_sprite_record *thl_sprite_edit_record(thl_sprites *sprites, uint32_t slot) {
    thl_sprite_record *record = &sprites->records[slot];
    if (!record->is_dirty) {
        record->is_dirty = true;
        sprites->dirty_slots[sprites->dirty_count++] = slot;
    }
    return record;
}

void thl_sprite_unlink(thl_sprites *sprites, uint32_t slot) {
    thl_sprite_record *records = sprites->records;
    thl_sprite_record *record = thl_sprite_edit_record(sprites, slot);
    if (record->parent_kind == THL_STATE_ON_SPRITE) {
        *(record->previous_sibling != THL_NO_SPRITE
              ? &records[record->previous_sibling].next_sibling
              : &records[record->parent].first_child) = record->next_sibling;
        if (record->next_sibling != THL_NO_SPRITE) {
            records[record->next_sibling].previous_sibling = record->previous_sibling;
        }
    }
    record->parent_kind = 0;
}

static void store_appearance(thl_sprites *sprites, uint32_t slot,
                             const thl_sprite_look *appearance) {
    thl_sprite_record *record = thl_sprite_edit_record(sprites, slot);
    sprites->selected_count += (uint32_t)(appearance->selected - record->appearance.selected);
    record->appearance = *appearance;
}

static uint32_t acquire_slot(thl_sprites *sprites) {
    thl_handle_pool *handles = &sprites->handles;
    if (handles->live_count == handles->slot_count) {
        sprites->records[handles->slot_count] = (thl_sprite_record){.first_child = THL_NO_SPRITE};
    }
    const uint32_t slot = thl_handle_acquire_reserved(handles);
    // The slot may still have a move in the list, which the new sprite's must overwrite.
    handles->slots.items[slot].user_value = sprites->records[slot].last_move;
    return slot;
}

thl_status thl_sprites_take(thl_sprites *sprites, const thl_sprite_look *look,
                            const thl_sprite_place *place, thl_sprite *sprite, thl_error *error) {
    THL_REQUIRE_POINTER(sprites, error);
    THL_TRY(check_appearance(sprites->desc.atlas, look, error));
    THL_TRY(check_placement(place, error));
    if (sprites->handles.live_count == sprites->desc.capacity) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "the pool is full: its capacity is %u",
                        sprites->desc.capacity);
    }
    const uint32_t slot = acquire_slot(sprites);
    const thl_sprite handle = {slot, sprites->handles.slots.items[slot].generation};
    sprites->records[slot].sequence = sprites->next_sequence++;
    store_appearance(sprites, slot, look);
    if (sprite) {
        *sprite = handle;
    }
    return thl_sprites_move(sprites, &handle, place, 1, error);
}

static void free_slot(thl_sprites *sprites, uint32_t slot) {
    thl_sprite_unlink(sprites, slot);
    store_appearance(sprites, slot, &(thl_sprite_look){.hidden = true});
    sprites->records[slot].last_move = sprites->handles.slots.items[slot].user_value;
    thl_handle_free(&sprites->handles, slot);
}

thl_status thl_sprites_release(thl_sprites *sprites, thl_sprite sprite, thl_error *error) {
    THL_TRY(thl_check_sprite(sprites, sprite, error));
    for (uint32_t leaf = THL_NO_SPRITE; leaf != sprite.slot; free_slot(sprites, leaf)) {
        leaf = sprite.slot;
        while (sprites->records[leaf].first_child != THL_NO_SPRITE) {
            leaf = sprites->records[leaf].first_child;
        }
    }
    return THL_OK;
}

thl_status thl_sprites_set_look(thl_sprites *sprites, thl_sprite sprite,
                                const thl_sprite_look *look, thl_error *error) {
    THL_TRY(thl_check_sprite(sprites, sprite, error));
    THL_TRY(check_appearance(sprites->desc.atlas, look, error));
    store_appearance(sprites, sprite.slot, look);
    return THL_OK;
}

thl_status thl_sprites_get_look(const thl_sprites *sprites, thl_sprite sprite,
                                thl_sprite_look *look, thl_error *error) {
    THL_TRY(thl_check_sprite(sprites, sprite, error));
    THL_REQUIRE_POINTER(look, error);
    *look = sprites->records[sprite.slot].appearance;
    return THL_OK;
}

uint32_t thl_sprites_count(const thl_sprites *sprites) {
    return sprites->handles.live_count;
}

thl_packed_appearance thl_sprite_pack_appearance(const thl_sprites *sprites, uint32_t slot) {
    const thl_sprite_record *record = &sprites->records[slot];
    const thl_sprite_look *appearance = &record->appearance;
    const uint32_t bits =
        appearance->facing | record->parent_kind | (appearance->hidden ? 0 : THL_STATE_VISIBLE) |
        appearance->mirrored * THL_STATE_MIRRORED | appearance->selected * THL_STATE_SELECTED |
        appearance->tint.applies * THL_STATE_TINTED | appearance->plays_once * THL_STATE_PLAYS_ONCE;
    return (thl_packed_appearance){
        .slot = slot,
        .state = thl_pack_halves(bits, appearance->layer | (uint32_t)(appearance->order - INT8_MIN)
                                                               << 8),
        .parent = record->parent,
        .sequence = record->sequence,
        .image = appearance->image.slot,
        .generation = appearance->image.generation,
        .cells = thl_pack_halves(appearance->cell, appearance->frame_count),
        .timing = thl_pack_halves((uint32_t)thl_to_milliseconds(appearance->frame_seconds),
                                  record->socket),
        .start = (uint32_t)thl_to_milliseconds(appearance->start_seconds),
        .tint = thl_pack_colour(appearance->tint.colour, appearance->glint),
        .colour = thl_pack_colour(appearance->colour, appearance->colour[3]),
        .size = {appearance->size[0], appearance->size[1]},
        .anchor = {appearance->anchor[0], appearance->anchor[1]},
        .scale = appearance->scale,
    };
}

// The sprite attachment hierarchy. The GPU resolves the links; the CPU only limits their depth and
// rejects cycles.
#include "render/sprites/pool.h"

/// Returns the number of sprites in the longest chain from `root` down to a leaf.
static uint32_t get_subtree_height(const thl_sprite_record *records, uint32_t root) {
    uint32_t max_length = 1;
    uint32_t length = 1;
    for (uint32_t slot = root;;) {
        if (records[slot].first_child != THL_NO_SPRITE) {
            slot = records[slot].first_child;
            length++;
            max_length = THL_MAX(max_length, length);
            continue;
        }
        for (; slot != root && records[slot].next_sibling == THL_NO_SPRITE; length--) {
            slot = records[slot].parent;
        }
        if (slot == root) {
            return max_length;
        }
        slot = records[slot].next_sibling;
    }
}

static thl_status check_chain(const thl_sprite_record *records, uint32_t child, uint32_t parent,
                              thl_error *error) {
    uint32_t length = get_subtree_height(records, child) + 1;
    uint32_t ancestor = parent;
    for (; ancestor != child && records[ancestor].parent_kind == THL_STATE_ON_SPRITE; length++) {
        ancestor = records[ancestor].parent;
    }
    THL_REQUIRE(ancestor != child, error,
                "attaching sprite %u to sprite %u would create a cycle of attachments", child,
                parent);
    return length <= THL_MAX_SPRITE_CHAIN
               ? THL_OK
               : THL_FAIL(
                     error, THL_ERROR_LIMIT,
                     "the attachment would create a chain of %u sprites, but the maximum is %d",
                     length, THL_MAX_SPRITE_CHAIN);
}

thl_status thl_sprites_attach(thl_sprites *sprites, thl_sprite sprite, thl_sprite parent,
                              const char *socket, thl_error *error) {
    THL_TRY(thl_check_sprite(sprites, sprite, error));
    THL_TRY(thl_check_sprite(sprites, parent, error));
    thl_sprite_record *records = sprites->records;
    THL_TRY(check_chain(records, sprite.slot, parent.slot, error));
    const thl_atlas *atlas = sprites->desc.atlas;
    const thl_image image = records[parent.slot].appearance.image;
    uint32_t name_index = THL_NO_SOCKET;
    THL_REQUIRE(!socket || (thl_atlas_has_cell(atlas, image, 0) &&
                            thl_atlas_find_socket_name(atlas, image.slot, socket, &name_index)),
                error, "the parent's image has no socket \"%s\"", socket);

    thl_sprite_unlink(sprites, sprite.slot);
    thl_sprite_record *record = &records[sprite.slot];
    record->parent_kind = THL_STATE_ON_SPRITE;
    record->parent = parent.slot;
    record->socket = (uint16_t)name_index;
    record->previous_sibling = THL_NO_SPRITE;
    record->next_sibling = records[parent.slot].first_child;
    if (record->next_sibling != THL_NO_SPRITE) {
        records[record->next_sibling].previous_sibling = sprite.slot;
    }
    records[parent.slot].first_child = sprite.slot;
    return THL_OK;
}

thl_status thl_sprites_attach_to_pose(thl_sprites *sprites, thl_sprite sprite, uint32_t slot,
                                      thl_error *error) {
    THL_TRY(thl_check_sprite(sprites, sprite, error));
    THL_REQUIRE(sprites->desc.lift, error, "the pool was created with no lift");
    THL_TRY(thl_check_range("slot", slot, 0, THL_MAX_POSES - 1, error));
    thl_sprite_unlink(sprites, sprite.slot);
    sprites->records[sprite.slot].parent_kind = THL_STATE_ON_POSE;
    sprites->records[sprite.slot].parent = slot;
    return THL_OK;
}

thl_status thl_sprites_detach(thl_sprites *sprites, thl_sprite sprite, thl_error *error) {
    THL_TRY(thl_check_sprite(sprites, sprite, error));
    thl_sprite_unlink(sprites, sprite.slot);
    return THL_OK;
}

// The CPU side of a sprite pool: handles, appearances, attachments, and the changes since the last
// draw. Positions are stored only on the GPU.
#ifndef THL_RENDER_POOL_H
#define THL_RENDER_POOL_H

#include "render/sprites/resources.h"
#include "sim/core/handle_pool.h"

#include <tidehaul/sprites.h>

typedef struct thl_packed_move thl_packed_move;
typedef struct thl_packed_appearance thl_packed_appearance;

typedef struct thl_sprite_record {
    thl_sprite_look appearance;
    uint32_t sequence;
    union {
        uint32_t parent;    ///< A sprite slot or a pose slot.
        uint32_t last_move; ///< Keeps the handle slot's `user_value` while the slot is free.
    };
    uint32_t first_child, previous_sibling, next_sibling; ///< THL_NO_SPRITE for none.
    uint16_t parent_kind; ///< THL_STATE_ON_SPRITE, THL_STATE_ON_POSE or 0.
    uint16_t socket;      ///< The index of the socket's name.
    bool is_dirty;
} thl_sprite_record;

static constexpr uint32_t THL_NO_SPRITE = UINT32_MAX;

/// Each array has `desc.capacity` elements.
struct thl_sprites {
    thl_sprites_desc desc;
    /// A slot's `user_value` is the sequence number of its last move, counted over the pool's
    /// lifetime, so that a move reads no record.
    thl_handle_pool handles;
    thl_sprite_record *records;
    uint32_t selected_count;
    uint32_t next_sequence;

    thl_packed_move *moves;
    uint32_t move_count;
    uint32_t first_move; ///< The sequence number of moves[0].
    uint32_t *dirty_slots;
    uint32_t dirty_count;

    thl_sprite_resources resources;
};

[[nodiscard]] thl_status thl_check_sprite(const thl_sprites *sprites, thl_sprite sprite,
                                          thl_error *error);

/// Marks a sprite's record for upload, and returns it.
thl_sprite_record *thl_sprite_edit_record(thl_sprites *sprites, uint32_t slot);

/// Detaches a sprite from its parent sprite or pose.
void thl_sprite_unlink(thl_sprites *sprites, uint32_t slot);

thl_packed_appearance thl_sprite_pack_appearance(const thl_sprites *sprites, uint32_t slot);

#endif

// Binding points, uniform locations and buffer layouts for the atlas, sprites and tiles. Both C and
// GLSL include this file.
#ifndef THL_SHADERS_SPRITES_LAYOUT_H
#define THL_SHADERS_SPRITES_LAYOUT_H

// In C, include <stdint.h> first. GLSL rejects that directive even in a skipped branch.
#ifdef GL_core_profile
#define uint32_t uint
#endif

// Storage buffer bindings. The culler uses bindings 0 to 2.
#define THL_INPUT_BINDING 0
#define THL_SORTED_BINDING 1
#define THL_KEYS_BINDING 3
#define THL_PLACEMENTS_BINDING 4
#define THL_APPEARANCES_BINDING 5
#define THL_ENTRIES_BINDING 6
#define THL_FRAME_POSES_BINDING 7

#define THL_ATLAS_UNIT 0
#define THL_QUADS_UNIT 1
#define THL_CACHE_UNIT 1
#define THL_QUADS_IMAGE 0

// Uniforms. Each program's active locations run from 0 without a gap: see gpu/gl/gl.h.
#define THL_JOB_LOCATION 0   // Compute programs. In a drawing program, 0 is the transform.
#define THL_FRAME_LOCATION 1 // sprite.vert and tile.vert.
#define THL_TINT_BASE_LOCATION 2
#define THL_SAMPLING_LOCATION 3
#define THL_OUTPUT_LOCATION 4
#define THL_OUTLINE_LOCATION 5
#define THL_CACHED_OUTPUT_LOCATION 1 // cached.frag.

// coarse_cull.comp and resolve.comp.
#define THL_ORIGIN_REMAINDER_LOCATION 1
#define THL_COARSE_CULL_PLANES_LOCATION 2
#define THL_RESOLVE_PARAMETERS_LOCATION 2
#define THL_RESOLVE_FRAME_LOCATION 4
#define THL_RESOLVE_PLANES_LOCATION 8

// An image or a socket. Entry 0 is unused, so that index 0 means none.
struct thl_atlas_entry {
    uint32_t generation;
    uint32_t corner;         // x and y in texels, 16 bits each. For a socket, its x as a float.
    uint32_t cell_size;      // Width and height, 16 bits each. For a socket, its y as a float.
    uint32_t page_and_flags; // THL_ENTRY_PAGE_MASK and THL_ENTRY_HAS_MASKS.
    // The cell count and the column count. For a socket, its key: the cell and the name index.
    uint32_t grid;
    // An image's sockets form a digital search tree, in which each bit of the key's hash selects a
    // child. For an image, children[0] is the root.
    uint32_t children[2];
    uint32_t next_socket; // They also form a linked list that starts at the image.
};

#define THL_ENTRY_PAGE_MASK 0xFFU
#define THL_ENTRY_HAS_MASKS 0x100U
#define THL_SOCKET_HASH 0x9E3779B1U
#define THL_ANY_CELL 0xFFFFU
#define THL_NO_SOCKET 0xFFFFU

// A workgroup also covers at least one texel of the last mip level.
#define THL_ATLAS_MIN_GROUP_SIZE 8U

struct thl_packed_part {
    uint32_t image, cell, tint;
    float centre[2];
    // The matrix rows that map texels of the baked cell to the part's UV coordinates.
    float across[2], down[2];
};

struct thl_packed_appearance {
    uint32_t slot;
    // 16 THL_STATE_ bits, then one byte each for the layer and for the order plus 128.
    uint32_t state;
    uint32_t parent; // A sprite slot or a pose slot.
    uint32_t sequence;
    uint32_t image, generation;
    uint32_t cells; // The first cell and the frame count, 16 bits each.
    // The frame duration in milliseconds and the name index of the parent's socket, 16 bits each.
    uint32_t timing;
    uint32_t start; // In milliseconds, modulo 2^32.
    uint32_t tint;  // An RGB colour, then the glint strength.
    uint32_t colour;
    float size[2], anchor[2], scale;
};

#define THL_STATE_FACING 3U // A thl_facing.
#define THL_STATE_VISIBLE 4U
#define THL_STATE_MIRRORED 8U
#define THL_STATE_SELECTED 16U
#define THL_STATE_TINTED 32U
#define THL_STATE_PLAYS_ONCE 64U
#define THL_STATE_ON_SPRITE 128U
#define THL_STATE_ON_POSE 256U

struct thl_packed_move {
    uint32_t slot;
    uint32_t x, z; // Signed fixed point; see THL_SPRITE_UNITS_PER_METRE.
    float y;
    uint32_t angle; // In the top 16 bits, as a fraction of a turn.
};

#define THL_SPRITE_UNITS_PER_METRE 2048
#define THL_SPRITE_GROUP_SIZE 64U
#define THL_COARSE_CULL_GROUP_SIZE 256U
#define THL_SLOT_BITS 20
#define THL_TEXELS_PER_QUAD 4
#define THL_QUADS_PER_ROW 512U

// Byte offsets in the buffer of keys.glsl.
#define THL_KEY_GROUPS_OFFSET 16
#define THL_CANDIDATE_GROUPS_OFFSET 32

// The first pass of the merge sort produces runs of THL_FIRST_RUN_LENGTH keys. Each later pass
// merges THL_MERGE_WAYS runs.
#define THL_FIRST_RUN_LENGTH 8U
#define THL_MERGE_WAYS 4U

// The width in texels of a tile cache page, and of the cell inside its border.
#define THL_CACHE_PAGE_SIZE 256
#define THL_CACHE_CELL_SIZE 254

#endif

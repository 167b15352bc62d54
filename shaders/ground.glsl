// Samples the GPU copy of the ground. Its C counterpart is sim/ground/heightfield.h.
//
// Each chunk is a page in three atlas textures. The page table is a hash table with the layout of
// sim/core/chunk_map.h. An entry holds the chunk's x and z, then its page in the terrain atlases
// and its page in the deck atlas, each as column | row << 16, or -1 for none.
#include "scene.glsl"

layout(binding = THL_PAGES_UNIT) uniform isampler2D thl_pages;
layout(binding = THL_HEIGHTS_UNIT) uniform sampler2D thl_heights;
layout(binding = THL_TILE_FLAGS_UNIT) uniform usampler2D thl_tile_flags;
layout(binding = THL_DECKS_UNIT) uniform sampler2D thl_decks;

const int THL_CHUNK_SHIFT = 6;
const int THL_CHUNK_TILES = 64;
const float THL_OPEN_SEA_DEPTH = 100.0;

const uint THL_DECK_PRESENT = 1u;
const uint THL_DECK_IS_SOLID = 2u;
const uint THL_JOINS_TERRAIN_SHIFT = 2u;
const uint THL_JOINS_DECK_SHIFT = 6u;

struct ThlChunk {
    int page; // Negative where there is no chunk (open sea).
    int deck_page;
};

// A tile, and an offset in tiles from its (-x, -z) corner.
struct ThlTilePosition {
    ivec2 tile;
    vec2 fraction;
};

ThlTilePosition thl_to_tile_position(ivec2 position) {
    ivec2 fraction = position & ((1 << thl_scene.tile_shift) - 1);
    return ThlTilePosition(position >> thl_scene.tile_shift,
                           vec2(fraction) * thl_scene.tiles_per_unit);
}

ThlTilePosition thl_offset_tile_position(ThlTilePosition tile_position, vec2 tiles) {
    vec2 sum = tile_position.fraction + tiles;
    return ThlTilePosition(tile_position.tile + ivec2(floor(sum)), sum - floor(sum));
}

ivec4 thl_get_page_entry(uint index) {
    const uint columns = THL_PAGE_TABLE_COLUMNS;
    return texelFetch(thl_pages, ivec2(index % columns, index / columns), 0);
}

ThlChunk thl_find_chunk(ivec2 tile) {
    ivec2 key = tile >> THL_CHUNK_SHIFT;
    uint index =
        (uint(key.x) * 0xC13FA9A9u + uint(key.y) * 0x91E10DA5u) >> thl_scene.page_hash_shift;
    // Not a do-while loop: in that form, llvmpipe 22 overwrites `entry` in an invocation that has
    // left the loop while its neighbours still probe.
    ivec4 entry = thl_get_page_entry(index);
    while (entry.z >= 0 && entry.xy != key) {
        index = (index + 1u) & (0xFFFFFFFFu >> thl_scene.page_hash_shift);
        entry = thl_get_page_entry(index);
    }
    return ThlChunk(entry.z, entry.w);
}

ivec2 thl_get_page_origin(int page, int page_size) {
    return ivec2(page & 0xFFFF, page >> 16) * page_size;
}

ivec2 thl_get_atlas_texel(int page, int page_size, ivec2 tile) {
    return thl_get_page_origin(page, page_size) + (tile & (THL_CHUNK_TILES - 1));
}

// Corners are in the order (-x, -z), (+x, -z), (-x, +z), (+x, +z).
float thl_bilinear(vec4 corners, vec2 fraction) {
    vec2 edges = corners.xz + (corners.yw - corners.xz) * fraction.x;
    return edges.x + (edges.y - edges.x) * fraction.y;
}

// Hardware filter weights have about 8 bits, so the heights are gathered here and interpolated in
// the shader.
vec4 thl_get_terrain_corners(ThlChunk chunk, ivec2 tile) {
    if (chunk.page < 0) {
        return vec4(thl_scene.sea_level - THL_OPEN_SEA_DEPTH);
    }
    vec2 gather_centre = vec2(thl_get_atlas_texel(chunk.page, THL_CHUNK_TILES + 1, tile) + 1);
    return textureGather(thl_heights, gather_centre / vec2(textureSize(thl_heights, 0))).wzxy;
}

float thl_sample_terrain_height(ThlChunk chunk, ThlTilePosition tile_position) {
    return thl_bilinear(thl_get_terrain_corners(chunk, tile_position.tile), tile_position.fraction);
}

uint thl_get_tile_flags(ThlChunk chunk, ivec2 tile) {
    if (chunk.page < 0) {
        return THL_TILE_WET;
    }
    return texelFetch(thl_tile_flags, thl_get_atlas_texel(chunk.page, THL_CHUNK_TILES, tile), 0).x;
}

// `tile` must have a deck.
vec4 thl_get_deck_corners(ThlChunk chunk, ivec2 tile) {
    return texelFetch(thl_decks, thl_get_atlas_texel(chunk.deck_page, THL_CHUNK_TILES, tile), 0);
}

// Moves `tile` by one along x or z. Returns false, without moving, if that would leave a deck over
// an open edge.
bool thl_cross_edge(inout ivec2 tile, inout bool on_deck, bool along_x, bvec2 forwards) {
    bool forward = along_x ? forwards.x : forwards.y;
    uint exit_edge = (along_x ? 0u : 2u) + uint(forward);
    ivec2 next = tile + (along_x ? ivec2(1, 0) : ivec2(0, 1)) * (forward ? 1 : -1);
    ivec2 flags_tile = on_deck ? tile : next;
    uint flags = thl_get_tile_flags(thl_find_chunk(flags_tile), flags_tile);
    if (on_deck) {
        bool deck_continues = (flags >> (THL_JOINS_DECK_SHIFT + exit_edge) & 1u) != 0u;
        if (!deck_continues && (flags >> (THL_JOINS_TERRAIN_SHIFT + exit_edge) & 1u) == 0u) {
            return false;
        }
        on_deck = deck_continues;
    } else {
        on_deck = (flags >> (THL_JOINS_TERRAIN_SHIFT + (exit_edge ^ 1u)) & 1u) != 0u;
    }
    tile = next;
    return true;
}

// Traces tile by tile from `start` along the offset `tiles`, and changes level only across edges
// that join. At an open deck edge it stays on the deck and gets as close as possible. Returns the
// goal relative to the last tile reached, from which another trace can continue.
ThlTilePosition thl_trace_surface(ThlTilePosition start, inout bool on_deck, vec2 tiles) {
    ThlTilePosition goal = thl_offset_tile_position(start, tiles);
    ivec2 tile = start.tile;
    bool is_first_axis_blocked = false;
    while (tile != goal.tile) {
        bvec2 differs = notEqual(tile, goal.tile);
        bvec2 forwards = lessThan(tile, goal.tile);
        vec2 to_edges = vec2(tile - start.tile + ivec2(forwards)) - start.fraction;
        bool x_first =
            differs.x && (!differs.y || abs(to_edges.x * tiles.y) < abs(to_edges.y * tiles.x));
        bool crossed = thl_cross_edge(tile, on_deck, x_first != is_first_axis_blocked, forwards);
        if (!crossed && (is_first_axis_blocked || !all(differs))) {
            break;
        }
        is_first_axis_blocked = !crossed;
    }
    return ThlTilePosition(tile, goal.fraction + vec2(goal.tile - tile));
}

// The public queries of the ground.
#include "sim/core/error.h"
#include "sim/ground/residency.h"

static constexpr int32_t ALL_EDGES =
    THL_EDGE_MIN_X | THL_EDGE_MAX_X | THL_EDGE_MIN_Z | THL_EDGE_MAX_Z;

thl_status thl_ground_get_heights(const thl_ground *ground, thl_rect samples, float *heights,
                                  thl_error *error) {
    THL_TRY(thl_ground_check_rect(ground, "samples", samples, error));
    THL_REQUIRE_POINTER(heights, error);
    thl_ground_read_samples(ground, samples, heights);
    return THL_OK;
}

thl_tile thl_ground_get_tile(const thl_ground *ground, int32_t column, int32_t row) {
    const thl_chunk *chunk = thl_ground_find_chunk(ground, thl_get_chunk_key(column, row));
    if (!chunk) {
        return (thl_tile){.unloaded = !thl_ground_is_loaded(ground, thl_get_chunk_key(column, row)),
                          .wet = true,
                          .cost = THL_PLAIN_COST};
    }
    const int32_t index = thl_get_tile_index(column, row);
    const uint32_t flags = thl_get_deck_flags(&chunk->heightfield, column, row);
    thl_tile tile = {
        .exists = true,
        .wet = thl_test_tile_bit(chunk->heightfield.wet, column, row),
        .blocked = thl_test_tile_bit(chunk->blocked, column, row),
        .cost = chunk->costs[index],
        .joins_terrain = (flags >> THL_JOINS_TERRAIN_SHIFT) & ALL_EDGES,
        .joins_deck = (flags >> THL_JOINS_DECK_SHIFT) & ALL_EDGES,
    };
    if (flags) {
        tile.deck.kind = flags & THL_DECK_IS_SOLID ? THL_DECK_SOLID : THL_DECK_OPEN;
        memcpy(tile.deck.heights, chunk->heightfield.decks->corners[index],
               sizeof tile.deck.heights);
    }
    return tile;
}

thl_status thl_ground_sample_at(const thl_ground *ground, thl_point point, thl_level level,
                                thl_ground_sample *sample, thl_error *error) {
    THL_REQUIRE_POINTER(ground, error);
    THL_REQUIRE_POINTER(sample, error);
    THL_REQUIRE((uint32_t)level <= THL_LEVEL_DECK, error, "level is %u, which is not a thl_level",
                (uint32_t)level);
    THL_TRY(thl_check_point("point", point, error));
    const thl_scale *scale = &ground->heightfield.scale;
    const thl_tile_position position = thl_to_tile_position(scale, thl_to_fixed(scale, point));
    *sample = thl_heightfield_sample(&ground->heightfield, position, level);
    sample->unloaded =
        !thl_ground_is_loaded(ground, thl_get_chunk_key(position.column, position.row));
    return THL_OK;
}

#include "examples/scenes/bridges.h"

#include <math.h>

static constexpr double DECK_WIDTH = 13; ///< Metres; enough for two trucks to pass.
static constexpr double RAMP_LENGTH = 28;
static constexpr float HEADROOM = 5.5F;
static constexpr float MAX_RAMP_GRADE = 0.27F;

/// Converts a rectangle of tiles or samples from the bridge's frame to the ground's.
static thl_rect get_ground_rect(const bridge_desc *bridge, int32_t along, int32_t across,
                                int32_t length, int32_t width) {
    return bridge->along_x
               ? (thl_rect){bridge->column + along, bridge->row + across, length, width}
               : (thl_rect){bridge->column + across, bridge->row + along, width, length};
}

static float get_terrain_height(const thl_ground *ground, const bridge_desc *bridge, int32_t along,
                                int32_t across) {
    float height = -THL_MAX_HEIGHT;
    (void)thl_ground_get_heights(ground, get_ground_rect(bridge, along, across, 1, 1), &height,
                                 nullptr);
    return height;
}

static float get_deck_height(const thl_ground *ground, const bridge_desc *bridge, int32_t along,
                             int32_t across) {
    const int32_t ramp_end = along < bridge->length / 2 ? 0 : bridge->length;
    const float ramp_fraction =
        fminf(fabsf((float)(along - ramp_end)) / (float)bridge->ramp_length, 1);
    return get_terrain_height(ground, bridge, ramp_end, across) * (1 - ramp_fraction) +
           bridge->span_height * ramp_fraction;
}

thl_point bridge_get_point(const thl_ground *ground, const bridge_desc *bridge, double along,
                           double across) {
    const double tile_size = thl_ground_tile_size(ground);
    const double lateral_offset = bridge->width * tile_size / 2 + across;
    return (thl_point){bridge->column * tile_size + (bridge->along_x ? along : lateral_offset),
                       bridge->row * tile_size + (bridge->along_x ? lateral_offset : along)};
}

static bool has_valid_ramp_ends(const thl_ground *ground, const bridge_desc *bridge) {
    const float max_rise =
        MAX_RAMP_GRADE * (float)(bridge->ramp_length * thl_ground_tile_size(ground));
    for (int32_t ramp_end = 0; ramp_end <= bridge->length; ramp_end += bridge->length) {
        for (int32_t across = 0; across <= bridge->width; across++) {
            const float height = get_terrain_height(ground, bridge, ramp_end, across);
            if (height < 0.5F || fabsf(bridge->span_height - height) > max_rise) {
                return false;
            }
        }
    }
    return true;
}

/// Returns whether the deck is above the terrain and away from other decks.
static bool has_clearance(const thl_ground *ground, const bridge_desc *bridge, bool over_water) {
    bool crosses_water = false;
    for (int32_t along = -bridge->ramp_length; along < bridge->length + bridge->ramp_length;
         along++) {
        for (int32_t across = -bridge->width; across < 2 * bridge->width; across++) {
            const thl_rect rect = get_ground_rect(bridge, along, across, 1, 1);
            const thl_tile tile = thl_ground_get_tile(ground, rect.column, rect.row);
            const bool is_under_deck =
                along > 0 && along < bridge->length && across >= 0 && across <= bridge->width;
            if (!tile.exists || tile.deck.kind != THL_DECK_NONE ||
                (is_under_deck && get_deck_height(ground, bridge, along, across) <
                                      get_terrain_height(ground, bridge, along, across) + 0.05F)) {
                return false;
            }
            crosses_water |=
                is_under_deck && get_terrain_height(ground, bridge, along, across) < -2;
        }
    }
    return crosses_water || !over_water;
}

bool bridge_try_random_site(const thl_ground *ground, thl_rect area, bool over_water,
                            random_stream *random, bridge_desc *bridge) {
    const double tile_size = thl_ground_tile_size(ground);
    bridge->column = area.column + next_random_int(random, area.columns);
    bridge->row = area.row + next_random_int(random, area.rows);
    bridge->along_x = next_random_int(random, 2);
    bridge->width = (int32_t)ceil(DECK_WIDTH / tile_size);
    bridge->ramp_length = (int32_t)ceil(RAMP_LENGTH / tile_size);
    bridge->length =
        2 * bridge->ramp_length + (int32_t)ceil(next_random_double(random, 20, 90) / tile_size);
    bridge->span_height = HEADROOM + fmaxf(get_terrain_height(ground, bridge, 0, 0),
                                           get_terrain_height(ground, bridge, bridge->length, 0));
    return has_valid_ramp_ends(ground, bridge) && has_clearance(ground, bridge, over_water);
}

thl_status bridge_build(thl_ground *ground, const bridge_desc *bridge, thl_error *error) {
    // Each one-tile strip has its own ramps, so that its ends match uneven terrain exactly.
    const int32_t piece_starts[4] = {0, bridge->ramp_length, bridge->length - bridge->ramp_length,
                                     bridge->length};
    thl_status status = THL_OK;
    for (int32_t across = 0; across < bridge->width; across++) {
        for (int piece = 0; piece < 3 && status == THL_OK; piece++) {
            thl_deck deck = {.kind = THL_DECK_OPEN};
            for (int corner = 0; corner < 4; corner++) {
                const int far_end = bridge->along_x ? corner & 1 : corner >> 1;
                const int far_side = bridge->along_x ? corner >> 1 : corner & 1;
                deck.heights[corner] = get_deck_height(
                    ground, bridge, piece_starts[piece + far_end], across + far_side);
            }
            const thl_rect tiles =
                get_ground_rect(bridge, piece_starts[piece], across,
                                piece_starts[piece + 1] - piece_starts[piece], 1);
            status = thl_ground_set_deck(ground, tiles, &deck, error);
        }
    }
    return status;
}

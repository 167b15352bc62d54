#include "reference/point_queries.h"

static thl_point_answer query_ground(const thl_query_scene *scene, thl_tile_position tile_position,
                                     uint32_t requested_fields) {
    const thl_heightfield_chunk *chunk =
        thl_heightfield_get_chunk_at(scene->heightfield, tile_position.column, tile_position.row);
    const bool wet =
        !chunk || thl_test_tile_bit(chunk->wet, tile_position.column, tile_position.row);
    const bool has_deck =
        thl_get_deck_flags(chunk, tile_position.column, tile_position.row) & THL_DECK_PRESENT;
    thl_point_answer answer = {.flags = (wet ? THL_POINT_WET : 0U) |
                                        (has_deck ? THL_POINT_HAS_DECK : 0U)};
    if (requested_fields & THL_ASK_SOLID_HEIGHT) {
        const float ground_height =
            thl_heightfield_sample(scene->heightfield, tile_position, THL_LEVEL_GROUND).height;
        answer.solid_height[THL_LEVEL_GROUND] = ground_height;
        answer.solid_height[THL_LEVEL_DECK] =
            has_deck
                ? thl_heightfield_sample(scene->heightfield, tile_position, THL_LEVEL_DECK).height
                : ground_height;
    }
    return answer;
}

static void query_water(const thl_anchor *anchor, const thl_water_sample *sample,
                        uint32_t requested_fields, thl_point_answer *answer) {
    answer->water_height = requested_fields & THL_ASK_WATER_HEIGHT ? sample->height : 0;
    if (requested_fields & THL_ASK_WATER_NORMAL) {
        thl_get_water_normal(anchor, sample, answer->water_normal);
    }
    if (requested_fields & THL_ASK_WATER_VELOCITY) {
        thl_get_water_velocity(anchor, sample, answer->water_velocity);
    }
}

void thl_query_points(const thl_query_scene *scene, const thl_point *points, uint32_t count,
                      uint32_t requested_fields, thl_point_answer *answers) {
    thl_anchor anchors[THL_WATER_SAMPLE_BLOCK_SIZE];
    thl_point_answer *pending[THL_WATER_SAMPLE_BLOCK_SIZE];
    uint32_t pending_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const thl_fixed_point position = thl_pack_point(&scene->heightfield->scale, points[i]);
        if (position.x == THL_INVALID_QUERY) {
            answers[i] = (thl_point_answer){.flags = THL_POINT_INVALID};
            continue;
        }
        thl_anchor_init(scene, position, &anchors[pending_count]);
        answers[i] = query_ground(scene, anchors[pending_count].tile_position, requested_fields);
        pending[pending_count++] = &answers[i];
    }
    if (requested_fields != THL_ASK_SOLID_HEIGHT) {
        thl_water_sample samples[THL_WATER_SAMPLE_BLOCK_SIZE];
        thl_sample_water(anchors, pending_count, (thl_vector){0, 0}, samples);
        for (uint32_t i = 0; i < pending_count; i++) {
            query_water(&anchors[i], &samples[i], requested_fields, pending[i]);
        }
    }
}

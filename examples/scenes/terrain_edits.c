#include "examples/scenes/terrain_edits.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/try.h"

#include <math.h>

static constexpr int MOUND_RADIUS = 4; ///< In tiles, as are the ramp's width and length.
static constexpr int MOUND_SAMPLES = 2 * MOUND_RADIUS + 1;
static constexpr int RAMP_WIDTH = 4;
static constexpr int MAX_RAMP_LENGTH = 128;
static constexpr int RAISED_END_METRES = 4;

/// Rise over run. A truck's limit is 0.6.
static constexpr float MAX_GRADE = 0.5F;
/// Metres between a deck and the terrain cut away below it: enough that the two do not connect.
static constexpr float CLEARANCE = 0.1F;

static int32_t find_nearest_sample(const thl_ground *ground, double metres) {
    return (int32_t)lround(metres / thl_ground_tile_size(ground));
}

thl_status add_terrain_mound(thl_ground *ground, thl_point centre, float height, thl_error *error) {
    const thl_rect samples = {find_nearest_sample(ground, centre.x) - MOUND_RADIUS,
                              find_nearest_sample(ground, centre.z) - MOUND_RADIUS, MOUND_SAMPLES,
                              MOUND_SAMPLES};
    float heights[MOUND_SAMPLES * MOUND_SAMPLES];
    TRY(thl_ground_get_heights(ground, samples, heights, error));
    for (int i = 0; i < MOUND_SAMPLES * MOUND_SAMPLES; i++) {
        const int row = i / MOUND_SAMPLES - MOUND_RADIUS;
        const float normalized_distance =
            hypotf((float)(i % MOUND_SAMPLES - MOUND_RADIUS), (float)row) / MOUND_RADIUS;
        heights[i] += height * fminf(fmaxf(2 - 2 * normalized_distance, 0), 1);
    }
    return thl_ground_set_heights(ground, samples, heights, error);
}

/// A ramp's local frame, with coordinates along and across it in tiles or samples.
typedef struct ramp_frame {
    thl_ground *ground;
    bool along_x;
    int32_t first_across; ///< The across coordinate of its first tile.
} ramp_frame;

typedef struct ramp_end {
    int32_t along; ///< The coordinate of its row of samples.
    float height;
    bool on_ground; ///< The terrain at this end is levelled to connect with the deck.
} ramp_end;

static thl_rect get_ground_rect(const ramp_frame *frame, int32_t along, int32_t length,
                                int32_t width) {
    return frame->along_x ? (thl_rect){along, frame->first_across, length, width}
                          : (thl_rect){frame->first_across, along, width, length};
}

static thl_deck get_deck(const ramp_frame *frame, int32_t along, int32_t across) {
    return thl_ground_get_tile(frame->ground, frame->along_x ? along : across,
                               frame->along_x ? across : along)
        .deck;
}

static int32_t get_tile_coordinate(const ramp_frame *frame, thl_point point, bool along) {
    return (int32_t)floor((along == frame->along_x ? point.x : point.z) /
                          thl_ground_tile_size(frame->ground));
}

/// Centres the ramp on `place`, shifted if needed to stay within a deck that it continues.
static void align_ramp(ramp_frame *frame, thl_place place) {
    const int32_t along = get_tile_coordinate(frame, place.position, true);
    const int32_t across = get_tile_coordinate(frame, place.position, false);
    frame->first_across =
        find_nearest_sample(frame->ground, frame->along_x ? place.position.z : place.position.x) -
        RAMP_WIDTH / 2;
    if (place.level == THL_LEVEL_DECK) {
        while (frame->first_across < across && !get_deck(frame, along, frame->first_across).kind) {
            frame->first_across++;
        }
        while (frame->first_across + RAMP_WIDTH - 1 > across &&
               !get_deck(frame, along, frame->first_across + RAMP_WIDTH - 1).kind) {
            frame->first_across--;
        }
    }
}

static thl_status find_ramp_end(const ramp_frame *frame, thl_place place, bool faces_forward,
                                ramp_end *end, thl_error *error) {
    thl_ground_sample sample;
    TRY(thl_ground_sample_at(frame->ground, place.position, place.level, &sample, error));
    int32_t along = get_tile_coordinate(frame, place.position, true);
    *end = (ramp_end){along, sample.height + sample.water_depth,
                      !sample.on_deck && sample.water_depth == 0};
    // On a deck, continue from the deck's far edge.
    for (int step = 0; sample.on_deck && step < MAX_RAMP_LENGTH;
         step++, along += faces_forward ? 1 : -1) {
        const thl_deck deck =
            get_deck(frame, along, get_tile_coordinate(frame, place.position, false));
        if (deck.kind == THL_DECK_NONE) {
            break;
        }
        *end = (ramp_end){along + faces_forward, deck.heights[faces_forward ? 3 : 0], false};
    }
    return THL_OK;
}

/// Levels the terrain under each grounded end, and lowers terrain that would intersect the deck.
static thl_status grade_terrain(const ramp_frame *frame, const ramp_end ends[2], thl_error *error) {
    const int32_t length = ends[1].along - ends[0].along;
    for (int32_t step = 0; step <= length; step++) {
        const float deck_height =
            ends[0].height + (ends[1].height - ends[0].height) * (float)step / (float)length;
        const bool is_grounded_end =
            (step == 0 && ends[0].on_ground) || (step == length && ends[1].on_ground);
        const thl_rect sample_row = get_ground_rect(frame, ends[0].along + step, 1, RAMP_WIDTH + 1);
        float heights[RAMP_WIDTH + 1];
        TRY(thl_ground_get_heights(frame->ground, sample_row, heights, error));
        for (int i = 0; i <= RAMP_WIDTH; i++) {
            heights[i] = is_grounded_end ? deck_height : fminf(heights[i], deck_height - CLEARANCE);
        }
        TRY(thl_ground_set_heights(frame->ground, sample_row, heights, error));
    }
    return THL_OK;
}

thl_status add_terrain_ramp(thl_ground *ground, thl_place from, thl_place to, thl_error *error) {
    const double dx = to.position.x - from.position.x;
    const double dz = to.position.z - from.position.z;
    const bool along_x = fabs(dx) > fabs(dz);
    const bool forward = (along_x ? dx : dz) > 0;
    *(along_x ? &to.position.z : &to.position.x) = along_x ? from.position.z : from.position.x;
    ramp_frame frame = {.ground = ground, .along_x = along_x};
    align_ramp(&frame, from.level == THL_LEVEL_DECK ? from : to);
    ramp_end ends[2];
    TRY(find_ramp_end(&frame, from, forward, &ends[!forward], error));
    TRY(find_ramp_end(&frame, to, !forward, &ends[forward], error));
    const ramp_end *start = &ends[!forward];
    ramp_end *end = &ends[forward];
    const int32_t length = ends[1].along - ends[0].along;
    if (length < 2 || length > MAX_RAMP_LENGTH) {
        return set_error(error, THL_ERROR_ARGUMENT, "cannot build the ramp",
                         "its length must be from 2 to 128 tiles");
    }
    const float max_rise = MAX_GRADE * (float)(length * thl_ground_tile_size(ground));
    if (fabsf(end->height - start->height) > max_rise) {
        return set_error(error, THL_ERROR_ARGUMENT, "cannot build the ramp",
                         "its grade is too steep for a truck");
    }
    if (to.level != THL_LEVEL_DECK &&
        (!end->on_ground || (start->on_ground && fabsf(end->height - start->height) < 1))) {
        *end = (ramp_end){end->along,
                          fminf(end->height + RAISED_END_METRES, start->height + max_rise), false};
    }
    const float low = ends[0].height;
    const float high = ends[1].height;
    TRY(thl_ground_set_deck(
        ground, get_ground_rect(&frame, ends[0].along, length, RAMP_WIDTH),
        &(thl_deck){THL_DECK_OPEN, {low, along_x ? high : low, along_x ? low : high, high}},
        error));
    return grade_terrain(&frame, ends, error);
}

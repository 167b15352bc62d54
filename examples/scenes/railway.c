#include "examples/scenes/railway.h"

#include "examples/scenes/fleet.h"
#include "examples/scenes/try.h"

#include <math.h>

// Each half of the ring is a long straight, a curve, a short straight and a curve.
static constexpr int LONG_STRAIGHT_PIECES = 10;
static constexpr int CURVE_PIECES = 4;
static constexpr int SHORT_STRAIGHT_PIECES = 2;
static constexpr int HALF_RING = RAILWAY_PIECES / 2;
/// A passing loop beside the first straight has the mine's second platform.
static constexpr int MINE_PIECE = 7;
static constexpr int PORT_PIECE = HALF_RING + LONG_STRAIGHT_PIECES - 1;
static constexpr int OVERPASS_PIECE = 35;
static constexpr int SAMPLES_PER_PIECE = 4; ///< Terrain samples along a piece, excluding its start.

enum {
    MINE_STOP,
    PORT_STOP,
    OVERPASS_STOP,
    STOP_COUNT,
};

static constexpr int LOADING_TICKS = 80;
static constexpr int LOCOMOTIVE_COUNT = 2;

// In metres.
static constexpr float STRAIGHT_LENGTH = 20;
static constexpr float CURVE_LENGTH = 18;
static constexpr float BED_HALF_WIDTH = 1.5F;
static constexpr float LOOP_OFFSET = 6;
static constexpr float TERRAIN_CLEARANCE = 0.1F;
static constexpr float WATER_CLEARANCE = 3;
static constexpr float OVERPASS_HEIGHT = 6;
static constexpr float MAX_VIADUCT_HEIGHT = 25;
static constexpr float MAX_CROSSING_HEIGHT = 0.6F;

/// Radians per curved piece.
static constexpr float CURVE_TURN = 0.39269908F;
static constexpr float MAX_GRADE = 0.06F;
static constexpr float PAYLOAD_MASS = 50e3F;

static bool is_curve(int piece) {
    const int past_straight = piece % HALF_RING - LONG_STRAIGHT_PIECES;
    return past_straight >= 0 &&
           past_straight % (CURVE_PIECES + SHORT_STRAIGHT_PIECES) < CURVE_PIECES;
}

static thl_track_point sample_piece(const thl_track_shape *shape, float fraction) {
    thl_track_point point = shape->start;
    (void)thl_track_sample(shape, fraction * shape->length, &point, nullptr);
    return point;
}

/// Returns a point `across` metres beside `shape`; positive is outside the ring.
static thl_point get_offset_point(const thl_track_shape *shape, float fraction, double across) {
    thl_track_shape perpendicular = {.start = sample_piece(shape, fraction), .length = 1};
    perpendicular.start.heading -= CURVE_PIECES * CURVE_TURN;
    const thl_point from = perpendicular.start.position;
    const thl_point to = sample_piece(&perpendicular, 1).position;
    return (thl_point){from.x + (to.x - from.x) * across, from.z + (to.z - from.z) * across};
}

thl_point railway_get_crossing_point(const railway_desc *railway, double across) {
    return get_offset_point(&railway->ring[railway->crossing_piece], 0.5F, across);
}

/// Returns the passing loop's distance from the ring at the start of `piece`.
static float get_loop_offset(int piece) {
    const int from_switch = piece < LONG_STRAIGHT_PIECES / 2 ? piece : LONG_STRAIGHT_PIECES - piece;
    return from_switch <= 0 ? 0 : from_switch == 1 ? LOOP_OFFSET / 2 : LOOP_OFFSET;
}

/// Returns the minimum rail height at `point`.
static float get_min_rail_height(const thl_ground *ground, thl_point point) {
    thl_ground_sample sample = {.height = THL_MAX_HEIGHT};
    (void)thl_ground_sample_at(ground, point, THL_LEVEL_GROUND, &sample, nullptr);
    return sample.height + (sample.wet ? sample.water_depth + WATER_CLEARANCE : TERRAIN_CLEARANCE);
}

/// Minimum rail heights along each piece, covering its track bed and the passing loop.
typedef float height_profile[RAILWAY_PIECES][SAMPLES_PER_PIECE + 1];

static void sample_min_heights(const thl_ground *ground, const railway_desc *railway,
                               height_profile min_heights) {
    for (int piece = 0; piece < RAILWAY_PIECES; piece++) {
        const thl_track_shape *shape = &railway->ring[piece];
        const float outer = BED_HALF_WIDTH + (piece < LONG_STRAIGHT_PIECES ? LOOP_OFFSET : 0);
        for (int i = 0; i <= SAMPLES_PER_PIECE; i++) {
            const float fraction = (float)i / SAMPLES_PER_PIECE;
            min_heights[piece][i] = fmaxf(
                get_min_rail_height(ground, get_offset_point(shape, fraction, -BED_HALF_WIDTH)),
                get_min_rail_height(ground, get_offset_point(shape, fraction, outer)));
        }
    }
}

/// Chooses the lowest start height for each piece that satisfies `min_heights` and MAX_GRADE.
static void choose_heights(const railway_desc *railway, height_profile min_heights,
                           float heights[RAILWAY_PIECES]) {
    for (int piece = 0; piece < RAILWAY_PIECES; piece++) {
        heights[piece] = min_heights[piece][0] + (piece == OVERPASS_PIECE ? OVERPASS_HEIGHT : 0);
    }
    for (int piece = 0; piece < RAILWAY_PIECES; piece++) {
        float *start = &heights[piece];
        float *end = &heights[(piece + 1) % RAILWAY_PIECES];
        for (int i = 1; i <= SAMPLES_PER_PIECE; i++) {
            const float deficit = fmaxf(
                min_heights[piece][i] - (*start + (*end - *start) * (float)i / SAMPLES_PER_PIECE),
                0);
            *start += deficit;
            *end += deficit;
        }
    }
    for (int i = 0; i < 4 * RAILWAY_PIECES; i++) {
        // Enforce MAX_GRADE in two forward passes, then two backward passes.
        const int piece = (i < 2 * RAILWAY_PIECES ? i : 4 * RAILWAY_PIECES - i) % RAILWAY_PIECES;
        const float rise = MAX_GRADE * railway->ring[piece].length;
        float *end = &heights[(piece + 1) % RAILWAY_PIECES];
        *end = fmaxf(*end, heights[piece] - rise);
        heights[piece] = fmaxf(heights[piece], *end - rise);
    }
}

static bool can_be_crossing(thl_world *world, const railway_desc *railway, int piece,
                            float max_elevation) {
    bool is_valid = !is_curve(piece) && piece >= LONG_STRAIGHT_PIECES &&
                    max_elevation <= MAX_CROSSING_HEIGHT &&
                    // A train stopped at the port would block a crossing here.
                    (piece < HALF_RING + 3 || piece > PORT_PIECE);
    for (int across = -15; is_valid && across <= 15; across += 5) {
        const thl_place place = {get_offset_point(&railway->ring[piece], 0.5F, across),
                                 THL_LEVEL_GROUND};
        is_valid = thl_world_check_place(world, THL_VEHICLE_TRUCK, place, nullptr) == THL_OK;
    }
    return is_valid;
}

bool railway_try_site(thl_world *world, thl_point start, float heading, railway_desc *railway) {
    *railway = (railway_desc){.crossing_piece = -1};
    thl_track_point next = {start, 0, heading};
    for (int piece = 0; piece < RAILWAY_PIECES; piece++) {
        railway->ring[piece] = is_curve(piece)
                                   ? (thl_track_shape){next, CURVE_LENGTH, CURVE_TURN, 0}
                                   : (thl_track_shape){next, STRAIGHT_LENGTH, 0, 0};
        next = sample_piece(&railway->ring[piece], 1);
    }
    height_profile min_heights;
    float heights[RAILWAY_PIECES];
    sample_min_heights(thl_world_ground(world), railway, min_heights);
    choose_heights(railway, min_heights, heights);
    for (int piece = 0; piece < RAILWAY_PIECES; piece++) {
        thl_track_shape *shape = &railway->ring[piece];
        shape->start.height = heights[piece];
        shape->rise = heights[(piece + 1) % RAILWAY_PIECES] - heights[piece];
        float max_elevation = 0;
        for (int i = 0; i <= SAMPLES_PER_PIECE; i++) {
            max_elevation =
                fmaxf(max_elevation, heights[piece] + shape->rise * (float)i / SAMPLES_PER_PIECE -
                                         min_heights[piece][i]);
        }
        if (max_elevation > MAX_VIADUCT_HEIGHT) {
            return false;
        }
        railway->mean_height += max_elevation / RAILWAY_PIECES;
        if (railway->crossing_piece < 0 && can_be_crossing(world, railway, piece, max_elevation)) {
            railway->crossing_piece = piece;
        }
    }
    return railway->crossing_piece >= 0;
}

static thl_status build_piece(thl_world *world, thl_track_shape shape, int piece_index,
                              bool is_crossing, thl_piece *piece, thl_error *error) {
    const bool has_signal = piece_index == MINE_PIECE || piece_index == PORT_PIECE ||
                            piece_index % HALF_RING == HALF_RING - 1;
    const thl_piece_desc desc = {shape, {THL_FORWARD, .signal_at_end = has_signal}, is_crossing};
    return thl_world_build_track(world, &desc, piece, error);
}

static thl_status build_passing_loop(thl_world *world, const railway_desc *railway,
                                     thl_piece *platform, thl_error *error) {
    thl_track_point start = railway->ring[0].start;
    for (int piece = 0; piece < LONG_STRAIGHT_PIECES; piece++) {
        const thl_track_shape *next_piece = &railway->ring[piece + 1];
        thl_track_shape shape;
        TRY(thl_track_fit(start, get_offset_point(next_piece, 0, get_loop_offset(piece + 1)),
                          next_piece->start.height, &shape, error));
        TRY(build_piece(world, shape, piece, false, piece == MINE_PIECE ? platform : nullptr,
                        error));
        start = sample_piece(&shape, 1);
    }
    return THL_OK;
}

/// Returns a position a few metres before the end of `piece`, where a signal may stand.
static thl_track_place get_stop_position(thl_piece piece) {
    return (thl_track_place){piece, CURVE_LENGTH - 2, THL_FORWARD};
}

static thl_status add_train(thl_world *world, thl_piece piece, const thl_stop stops[STOP_COUNT],
                            uint32_t first_stop, thl_error *error) {
    thl_section_desc sections[RAILWAY_TRAIN_SECTIONS];
    for (int i = 0; i < RAILWAY_TRAIN_SECTIONS; i++) {
        sections[i] = (thl_section_desc){i < LOCOMOTIVE_COUNT ? FLEET_LOCOMOTIVE : FLEET_WAGON,
                                         .turned = i == LOCOMOTIVE_COUNT - 1};
    }
    const thl_train_desc desc = {get_stop_position(piece), sections,
                                 .section_count = RAILWAY_TRAIN_SECTIONS};
    thl_train train;
    TRY(thl_world_spawn_train(world, &desc, &train, error));
    return thl_world_set_schedule(world, train,
                                  &(thl_schedule){stops, STOP_COUNT, first_stop, true}, error);
}

thl_status railway_build(thl_world *world, const railway_desc *railway, thl_error *error) {
    thl_piece ring[RAILWAY_PIECES];
    for (int i = 0; i < RAILWAY_PIECES; i++) {
        TRY(build_piece(world, railway->ring[i], i, i == railway->crossing_piece, &ring[i], error));
    }
    thl_piece loop = {};
    TRY(build_passing_loop(world, railway, &loop, error));
    const thl_track_place platforms[] = {
        get_stop_position(ring[MINE_PIECE]), get_stop_position(loop),
        get_stop_position(ring[PORT_PIECE]), get_stop_position(ring[OVERPASS_PIECE])};
    thl_stop stops[STOP_COUNT] = {[MINE_STOP] = {.ticks = LOADING_TICKS},
                                  [PORT_STOP] = {.ticks = LOADING_TICKS},
                                  [OVERPASS_STOP] = {.kind = THL_STOP_PASS}};
    TRY(thl_world_add_station(world, &platforms[0], 2, &stops[MINE_STOP].station, error));
    TRY(thl_world_add_station(world, &platforms[2], 1, &stops[PORT_STOP].station, error));
    TRY(thl_world_add_station(world, &platforms[3], 1, &stops[OVERPASS_STOP].station, error));
    TRY(add_train(world, ring[MINE_PIECE], stops, MINE_STOP, error));
    TRY(add_train(world, ring[PORT_PIECE], stops, OVERPASS_STOP, error));
    return add_train(world, ring[RAILWAY_PIECES - 1], stops, MINE_STOP, error);
}

thl_status railway_handle_event(thl_world *world, const thl_train_event *event, thl_error *error) {
    if (event->kind != THL_TRAIN_EVENT_ARRIVED) {
        return THL_OK;
    }
    thl_vehicle sections[RAILWAY_TRAIN_SECTIONS];
    uint32_t count = 0;
    TRY(thl_world_list_sections(world, event->train, sections, RAILWAY_TRAIN_SECTIONS, &count,
                                error));
    const float mass = thl_section_type_defaults(THL_SECTION_WAGON).mass +
                       (event->stop == MINE_STOP ? PAYLOAD_MASS : 0);
    for (uint32_t i = LOCOMOTIVE_COUNT; i < count && i < RAILWAY_TRAIN_SECTIONS; i++) {
        TRY(thl_world_set_section(world, sections[i], mass, 0, error));
    }
    return THL_OK;
}

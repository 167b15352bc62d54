#include "examples/scenes/rail_grid.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/random.h"
#include "examples/scenes/try.h"

#include <stdlib.h>

static constexpr int LOCOMOTIVE_SECTIONS = 3;
static constexpr int STOP_COUNT = 4;
static constexpr int DWELL_TICKS = 100;
static constexpr int LINE_METRES = 1000;
static constexpr int JUNCTION_METRES = 60; ///< From a junction's centre to the start of a line.
static constexpr int TRACK_SPACING = 6;    ///< Metres between the two tracks.

static constexpr float QUARTER_TURN = 1.57079633F;
static constexpr float RAIL_HEIGHT = 10;
static constexpr float LOADED_WAGON_MASS = 70e3F;

/// The end of one piece of a line, in metres from the junction at the line's start.
typedef struct control_point {
    double along, lateral;
    float rise;
    float separation; ///< Fraction of TRACK_SPACING between the tracks; 0 for single track.
} control_point;

static const control_point CONTROL_POINTS[] = {
    {60, 0, 0, 0},    {140, 0, 0, 0}, {160, 0, 0, 0},    {190, 0, 0, 0.5F}, {220, 0, 0, 1},
    {265, 4, 1, 1},   {310, 8, 2, 1}, {355, 4, 1, 1},    {400, 0, 0, 1},    {450, 0, 0, 1},
    {500, 0, 0, 1},   {550, 0, 0, 1}, {600, 0, 0, 1},    {645, -4, -1, 1},  {690, -8, -2, 1},
    {735, -4, -1, 1}, {780, 0, 0, 1}, {810, 0, 0, 0.5F}, {840, 0, 0, 0},    {890, 0, 0, 0},
    {940, 0, 0, 0},
};

// A piece has the index of its starting control point. The backward track mirrors the forward one,
// counted from the other end.
static constexpr int PIECE_COUNT = sizeof CONTROL_POINTS / sizeof *CONTROL_POINTS - 1;
static constexpr int CROSSING_PIECE = 1;
static constexpr int FIRST_SIGNAL_PIECE = 7;
static constexpr int PLATFORM_PIECE = 11;
static constexpr int LAST_SIGNAL_PIECE = 15;
static constexpr int PLATFORM_METRES = 45;

typedef struct rail_line {
    thl_station station;
    thl_track_place platforms[2];
} rail_line;

typedef struct grid_builder {
    thl_world *world;
    int32_t junctions_per_side;
    rail_line *lines; ///< Two per junction, toward +z and +x; unused on the far edges.
    uint16_t locomotive_type, wagon_type;
} grid_builder;

static rail_line *get_line(const grid_builder *grid, int32_t column, int32_t row, int along_x) {
    return &grid->lines[2 * (row * grid->junctions_per_side + column) + along_x];
}

static bool has_line(const grid_builder *grid, int32_t column, int32_t row, int along_x) {
    return column >= 0 && row >= 0 && column + along_x < grid->junctions_per_side &&
           row + !along_x < grid->junctions_per_side;
}

static thl_point get_line_point(int32_t column, int32_t row, int along_x, double along,
                                double lateral) {
    return (thl_point){column * LINE_METRES + (along_x ? along : lateral),
                       row * LINE_METRES + (along_x ? lateral : along)};
}

static thl_track_rules get_piece_rules(int piece, int backward) {
    const int directed_index = backward ? PIECE_COUNT - 1 - piece : piece;
    const bool has_signal = directed_index == FIRST_SIGNAL_PIECE ||
                            directed_index == PLATFORM_PIECE || directed_index == LAST_SIGNAL_PIECE;
    return (thl_track_rules){backward ? THL_BACKWARD : THL_FORWARD, has_signal && backward,
                             has_signal && !backward, 0};
}

/// Builds one line's forward track, including the single-track parts, or its backward track.
static thl_status build_track(const grid_builder *grid, int32_t column, int32_t row, int along_x,
                              int backward, thl_error *error) {
    thl_track_point start = {get_line_point(column, row, along_x, CONTROL_POINTS->along, 0),
                             RAIL_HEIGHT, (float)along_x * QUARTER_TURN};
    for (int i = 0; i < PIECE_COUNT; i++) {
        const control_point end = CONTROL_POINTS[i + 1];
        const bool is_single = end.separation == 0 && CONTROL_POINTS[i].separation == 0;
        const double lateral = end.lateral + (double)(backward * TRACK_SPACING) * end.separation;
        thl_piece_desc desc = {.rules =
                                   is_single ? (thl_track_rules){} : get_piece_rules(i, backward),
                               .level_crossing = i == CROSSING_PIECE};
        thl_piece piece = {};
        TRY(thl_track_fit(start, get_line_point(column, row, along_x, end.along, lateral),
                          RAIL_HEIGHT + end.rise, &desc.shape, error));
        TRY(is_single && backward ? THL_OK
                                  : thl_world_build_track(grid->world, &desc, &piece, error));
        TRY(thl_track_sample(&desc.shape, desc.shape.length, &start, error));
        if (i == (backward ? PIECE_COUNT - 1 - PLATFORM_PIECE : PLATFORM_PIECE)) {
            get_line(grid, column, row, along_x)->platforms[backward] = (thl_track_place){
                piece, backward ? desc.shape.length - PLATFORM_METRES : PLATFORM_METRES,
                desc.rules.direction};
        }
    }
    return THL_OK;
}

/// Builds a piece between each pair of lines that meet at a junction.
static thl_status build_junction(const grid_builder *grid, int32_t column, int32_t row,
                                 thl_error *error) {
    const bool has_arm[4] = {has_line(grid, column, row, 0), has_line(grid, column, row, 1),
                             has_line(grid, column, row - 1, 0),
                             has_line(grid, column - 1, row, 1)};
    thl_point ends[4];
    for (int arm = 0; arm < 4; arm++) {
        ends[arm] =
            get_line_point(column, row, arm % 2, arm < 2 ? JUNCTION_METRES : -JUNCTION_METRES, 0);
    }
    for (int from = 0; from < 4; from++) {
        const thl_track_point start = {ends[from], RAIL_HEIGHT, (float)(from - 2) * QUARTER_TURN};
        for (int to = from + 1; has_arm[from] && to < 4; to++) {
            thl_piece_desc desc = {};
            TRY(thl_track_fit(start, ends[to], RAIL_HEIGHT, &desc.shape, error));
            TRY(has_arm[to] ? thl_world_build_track(grid->world, &desc, nullptr, error) : THL_OK);
        }
    }
    return THL_OK;
}

static thl_status build_lines(const grid_builder *grid, thl_error *error) {
    for (int32_t i = 0; i < 2 * grid->junctions_per_side * grid->junctions_per_side; i++) {
        const int32_t column = i / 2 % grid->junctions_per_side;
        const int32_t row = i / 2 / grid->junctions_per_side;
        TRY(i % 2 ? THL_OK : build_junction(grid, column, row, error));
        if (has_line(grid, column, row, i % 2)) {
            TRY(build_track(grid, column, row, i % 2, 0, error));
            TRY(build_track(grid, column, row, i % 2, 1, error));
            TRY(thl_world_add_station(grid->world, grid->lines[i].platforms, 2,
                                      &grid->lines[i].station, error));
        }
    }
    return THL_OK;
}

static thl_station pick_station_near(const grid_builder *grid, int32_t home_line, int32_t radius,
                                     random_stream *random) {
    for (;;) {
        const int32_t column = home_line / 2 % grid->junctions_per_side +
                               next_random_int(random, 2 * radius + 1) - radius;
        const int32_t row = home_line / 2 / grid->junctions_per_side +
                            next_random_int(random, 2 * radius + 1) - radius;
        const int along_x = next_random_int(random, 2);
        if (has_line(grid, column, row, along_x)) {
            return get_line(grid, column, row, along_x)->station;
        }
    }
}

static thl_status add_train(const grid_builder *grid, int32_t home_line, int32_t radius,
                            random_stream *random, thl_error *error) {
    thl_section_desc sections[RAIL_GRID_SECTIONS];
    for (int i = 0; i < RAIL_GRID_SECTIONS; i++) {
        sections[i] =
            (thl_section_desc){i < LOCOMOTIVE_SECTIONS ? grid->locomotive_type : grid->wagon_type,
                               .turned = i == LOCOMOTIVE_SECTIONS - 1};
    }
    const thl_train_desc desc = {grid->lines[home_line].platforms[next_random_int(random, 2)],
                                 sections, .section_count = RAIL_GRID_SECTIONS};
    thl_train train;
    TRY(thl_world_spawn_train(grid->world, &desc, &train, error));
    thl_stop stops[STOP_COUNT];
    for (int i = 0; i < STOP_COUNT; i++) {
        stops[i] = (thl_stop){pick_station_near(grid, home_line, radius, random),
                              i == 1 ? THL_STOP_PASS : THL_STOP_WAIT, DWELL_TICKS, false};
    }
    return thl_world_set_schedule(grid->world, train, &(thl_schedule){stops, STOP_COUNT, 0, true},
                                  error);
}

static thl_status build_grid(grid_builder *grid, rail_grid_desc desc, thl_error *error) {
    const thl_section_type locomotive = thl_section_type_defaults(THL_SECTION_LOCOMOTIVE);
    thl_section_type wagon = thl_section_type_defaults(THL_SECTION_WAGON);
    wagon.mass = LOADED_WAGON_MASS;
    TRY(thl_world_add_section_type(grid->world, &locomotive, &grid->locomotive_type, error));
    TRY(thl_world_add_section_type(grid->world, &wagon, &grid->wagon_type, error));
    TRY(build_lines(grid, error));
    random_stream random = {desc.seed, 0};
    for (int32_t home_line = 0; desc.train_count > 0; home_line++) {
        if (grid->lines[home_line].station.generation) {
            TRY(add_train(grid, home_line, desc.schedule_radius, &random, error));
            desc.train_count--;
        }
    }
    return THL_OK;
}

thl_status rail_grid_build(thl_world *world, rail_grid_desc desc, thl_error *error) {
    grid_builder grid = {.world = world, .junctions_per_side = 3};
    while ((uint32_t)(2 * grid.junctions_per_side * (grid.junctions_per_side - 1)) <
           desc.train_count) {
        grid.junctions_per_side++;
    }
    grid.lines = calloc(2 * (size_t)grid.junctions_per_side * (size_t)grid.junctions_per_side,
                        sizeof *grid.lines);
    if (!grid.lines) {
        return set_memory_error(error, "the grid's lines");
    }
    const thl_status status = build_grid(&grid, desc, error);
    free(grid.lines);
    return status;
}

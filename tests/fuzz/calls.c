// Runs any sequence of calls on a ground, a sea, a navigator and a reference lift, with extreme
// arguments and failing allocations. Each call must succeed or report a cause, and nothing may
// leak. Afterwards, the navigator and the lift must give exactly the same results as newly created
// ones.
#include "sim/core/memory.h"
#include "tests/fuzz/support/input_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tidehaul/queries.h>
#include <tidehaul/reference.h>
#include <tidehaul/routes.h>

static constexpr int MAX_CALLS = 48;
static constexpr int MAX_RECT_SIDE = 96; ///< In tiles.
static constexpr int SLOT_COUNT = 8;
static constexpr int TYPE_COUNT = 2;
static constexpr int CLASS_COUNT = 2;
static constexpr int PROBE_COUNT = 4;
static constexpr int MAX_ROUTE_POINTS = 64;

typedef struct fuzz_state {
    input_reader reader;
    thl_allocator allocator;
    double tile_size;
    thl_point centre; ///< In tiles. Most coordinates are near it.
    thl_ground *ground;
    thl_sea *sea;
    thl_navigator *navigator;
    thl_lift *lift;
    thl_vehicle_class classes[CLASS_COUNT];
    uint32_t class_indices[CLASS_COUNT];
    bool has_class[CLASS_COUNT];
    thl_pose_type types[TYPE_COUNT];
    thl_pose2 slots[SLOT_COUNT];
    uint32_t slot_count;
    int64_t tick;
    thl_point origin;
    thl_batch borrowed_batches[4];
} fuzz_state;

static thl_point read_point(fuzz_state *state) {
    const double x = read_double(&state->reader, -20, 100);
    return (thl_point){(state->centre.x + x) * state->tile_size,
                       (state->centre.z + read_double(&state->reader, -20, 100)) *
                           state->tile_size};
}

static thl_place read_place(fuzz_state *state) {
    const thl_point point = read_point(state);
    return (thl_place){point, (thl_level)read_int(&state->reader, 0, 2)};
}

static thl_rect read_rect(fuzz_state *state) {
    thl_rect rect;
    rect.column = read_int(&state->reader, (int32_t)state->centre.x - 20, 120);
    rect.row = read_int(&state->reader, (int32_t)state->centre.z - 20, 120);
    rect.columns = read_int(&state->reader, 1, MAX_RECT_SIDE);
    rect.rows = read_int(&state->reader, 1, MAX_RECT_SIDE);
    return rect;
}

/// Returns a rectangle that either fits the arrays in this file or is invalid.
static thl_rect read_small_rect(fuzz_state *state) {
    thl_rect rect = read_rect(state);
    rect.columns = rect.columns > MAX_RECT_SIDE ? INT32_MAX : rect.columns;
    rect.rows = rect.rows > MAX_RECT_SIDE ? INT32_MAX : rect.rows;
    return rect;
}

static thl_weather read_weather(fuzz_state *state) {
    thl_weather weather = {.spectrum = (thl_spectrum_kind)read_int(&state->reader, 0, 4)};
    weather.wind_speed = read_float(&state->reader, 0, 30);
    weather.wind_heading = read_float(&state->reader, 0, 7);
    weather.fetch = read_float(&state->reader, 1, 1e5F);
    weather.wave_height = read_float(&state->reader, 0, 8);
    weather.peak_period = read_float(&state->reader, 0, 12);
    weather.alignment = read_float(&state->reader, -1, 1);
    weather.swell.height = read_float(&state->reader, 0, 3);
    weather.swell.period = read_float(&state->reader, 0, 12);
    weather.table.count = weather.spectrum == THL_SPECTRUM_TABLE ? 3 : 0;
    for (uint32_t i = 0; i < weather.table.count; i++) {
        weather.table.rows[i].frequency = read_float(&state->reader, 0.1F * (float)(i + 1), 1);
        weather.table.rows[i].density = read_float(&state->reader, 0, 9);
    }
    return weather;
}

static thl_pose2 read_pose(fuzz_state *state) {
    const thl_point point = read_point(state);
    thl_pose2 pose = {.x = point.x, .z = point.z, .heading = read_float(&state->reader, 0, 7)};
    pose.front_height = read_float(&state->reader, 0, 9);
    const uint8_t bits = read_byte(&state->reader);
    pose.type = bits % (TYPE_COUNT + 1);
    pose.carrier = (uint8_t)(bits / 8 % 5);
    pose.teleported = bits & 4;
    return pose;
}

static void set_heights(fuzz_state *state) {
    float heights[MAX_RECT_SIDE * MAX_RECT_SIDE];
    const thl_rect rect = read_small_rect(state);
    const float base = read_float(&state->reader, -6, 6);
    const float bump = read_float(&state->reader, 0, 9);
    const size_t period = 1U + read_byte(&state->reader);
    for (size_t i = 0; i < MAX_RECT_SIDE; i++) {
        heights[i] = base;
    }
    // memcpy is much faster than a loop with coverage instrumentation.
    for (size_t row = 1; row < MAX_RECT_SIDE; row++) {
        memcpy(&heights[row * MAX_RECT_SIDE], heights, MAX_RECT_SIDE * sizeof *heights);
    }
    for (size_t i = 0; i < THL_COUNT_OF(heights); i += period) {
        heights[i] += bump;
    }
    check_status(&state->reader,
                 thl_ground_set_heights(state->ground, rect, heights, &state->reader.error));
}

static void set_deck(fuzz_state *state) {
    const thl_rect rect = read_rect(state);
    thl_deck deck = {.kind = (thl_deck_kind)read_int(&state->reader, 0, 3)};
    deck.heights[0] = deck.heights[2] = read_float(&state->reader, -6, 6);
    deck.heights[1] = deck.heights[3] = read_float(&state->reader, -6, 6);
    check_status(&state->reader,
                 thl_ground_set_deck(state->ground, rect, &deck, &state->reader.error));
}

static void set_tile_attributes(fuzz_state *state) {
    const thl_rect rect = read_rect(state);
    const uint8_t value = read_byte(&state->reader);
    switch (read_byte(&state->reader) % 6) {
    case 0:
        check_status(&state->reader,
                     thl_ground_set_cost(state->ground, rect, value, &state->reader.error));
        break;
    case 1:
        check_status(&state->reader,
                     thl_ground_set_blocked(state->ground, rect, value & 1, &state->reader.error));
        break;
    case 2:
        check_status(&state->reader,
                     thl_ground_set_wet(state->ground, rect, value & 1, &state->reader.error));
        break;
    case 3:
        check_status(&state->reader,
                     thl_ground_drain(state->ground, rect.column, rect.row, &state->reader.error));
        break;
    case 4:
        check_status(&state->reader, thl_ground_remove_chunk(state->ground, rect.column >> 6,
                                                             rect.row >> 6, &state->reader.error));
        break;
    default:
        thl_ground_reset_water(state->ground);
    }
}

static void query_ground(fuzz_state *state) {
    const thl_rect rect = read_small_rect(state);
    float heights[MAX_RECT_SIDE * MAX_RECT_SIDE];
    check_status(&state->reader,
                 thl_ground_get_heights(state->ground, rect, heights, &state->reader.error));
    (void)thl_ground_get_tile(state->ground, rect.column, rect.row);
    const thl_place place = read_place(state);
    thl_ground_sample sample = {};
    check_status(&state->reader, thl_ground_sample_at(state->ground, place.position, place.level,
                                                      &sample, &state->reader.error));
    const thl_pose2 pose = read_pose(state);
    thl_pose3 solved = {};
    check_status(&state->reader, thl_pose_lift_still(state->ground, &state->types[1], &pose,
                                                     &solved, &state->reader.error));
    FUZZ_CHECK(isfinite(sample.height + sample.water_depth + solved.position[1]));
}

static void change_sea(fuzz_state *state) {
    const double seconds = read_double(&state->reader, 0, 3);
    const int64_t tick = state->tick + read_int(&state->reader, -2, 8);
    if (read_byte(&state->reader) & 1) {
        check_status(&state->reader,
                     thl_sea_change_tide(state->sea, tick, read_float(&state->reader, -2, 2),
                                         seconds, &state->reader.error));
    } else {
        const thl_weather weather = read_weather(state);
        check_status(&state->reader, thl_sea_change_weather(state->sea, tick, &weather, seconds,
                                                            &state->reader.error));
    }
    if (state->sea) {
        const thl_sea_conditions conditions = thl_sea_get_conditions(state->sea, state->tick);
        FUZZ_CHECK(
            isfinite(conditions.significant_height + conditions.tide + conditions.wind_speed));
    }
}

static void replace_class(fuzz_state *state) {
    const uint32_t i = read_byte(&state->reader) % CLASS_COUNT;
    FUZZ_CHECK(!state->has_class[i] ||
               thl_navigator_remove_class(state->navigator, state->class_indices[i], nullptr) ==
                   THL_OK);
    thl_vehicle_class *vehicle_class = &state->classes[i];
    vehicle_class->width = read_float(&state->reader, 0.5F, 12) * (float)state->tile_size;
    vehicle_class->height = read_float(&state->reader, 1, 5);
    vehicle_class->max_slope = read_float(&state->reader, 0.5F, 3);
    vehicle_class->wade_depth = read_float(&state->reader, 0.5F, -1);
    vehicle_class->float_depth = read_float(&state->reader, 2, -1);
    vehicle_class->water_cost = read_float(&state->reader, 1, 4);
    state->has_class[i] = check_status(
        &state->reader, thl_navigator_add_class(state->navigator, vehicle_class,
                                                &state->class_indices[i], &state->reader.error));
}

typedef struct navigation_results {
    thl_route route;
    thl_place points[MAX_ROUTE_POINTS];
    float costs[PROBE_COUNT];
    thl_place nearest;
} navigation_results;

static navigation_results run_navigation_queries(fuzz_state *state, thl_navigator *navigator,
                                                 uint32_t index) {
    navigation_results results = {};
    thl_place goals[PROBE_COUNT];
    for (int i = 0; i < PROBE_COUNT; i++) {
        goals[i] = read_place(state);
    }
    thl_route_request request = {.class_index = index, .start = read_place(state), .goals = goals};
    request.turn_radius = read_float(&state->reader, 0, 20);
    request.goal_count = 1U + read_byte(&state->reader) % PROBE_COUNT;
    bool reachable = false;
    if (check_status(&state->reader,
                     thl_navigator_find_route(navigator, &request, results.points, MAX_ROUTE_POINTS,
                                              &results.route, &state->reader.error)) &&
        check_status(&state->reader, thl_navigator_can_reach(navigator, index, request.start,
                                                             goals[results.route.goal], &reachable,
                                                             &state->reader.error))) {
        FUZZ_CHECK(results.route.found == reachable && isfinite(results.route.length));
    }
    if (check_status(&state->reader, thl_navigator_get_costs(navigator, index, request.start, goals,
                                                             request.goal_count, results.costs,
                                                             &state->reader.error))) {
        FUZZ_CHECK(!reachable || isfinite(results.costs[results.route.goal]));
    }
    check_status(&state->reader,
                 thl_navigator_find_nearest(navigator, index,
                                            request.goal_count % 2 ? &request.start : nullptr,
                                            goals[0].position, read_float(&state->reader, 0, 200),
                                            &results.nearest, &reachable, &state->reader.error));
    return results;
}

static void query_navigator(fuzz_state *state) {
    const uint32_t index = (uint32_t)read_int(&state->reader, 0, CLASS_COUNT);
    run_navigation_queries(state, state->navigator, index);
    bool passable[MAX_RECT_SIDE * MAX_RECT_SIDE];
    const thl_rect rect = read_small_rect(state);
    check_status(&state->reader,
                 thl_navigator_get_passable(state->navigator, index, rect,
                                            (thl_level)read_int(&state->reader, 0, 2), passable,
                                            &state->reader.error));
}

static void repair_navigator(fuzz_state *state) {
    check_status(&state->reader,
                 thl_navigator_repair_some(state->navigator, read_byte(&state->reader),
                                           &state->reader.error));
}

static void hand_over(fuzz_state *state) {
    thl_pose_type types[TYPE_COUNT] = {state->types[0], state->types[1]};
    const uint8_t bits = read_byte(&state->reader);
    if (bits & 1) {
        types[1].contacts[0][0] = read_float(&state->reader, -30, 30);
        types[1].contacts[3][1] = read_float(&state->reader, -30, 30);
        types[1].draft = read_float(&state->reader, 0, 3);
    }
    thl_pose2 poses[SLOT_COUNT];
    uint32_t slots[SLOT_COUNT];
    const thl_hand_over submission = {state->tick + read_int(&state->reader, -2, 20),
                                      types,
                                      TYPE_COUNT,
                                      poses,
                                      bits / 4U % (SLOT_COUNT + 1),
                                      bits & 2,
                                      slots};
    for (uint32_t i = 0; i < submission.pose_count; i++) {
        poses[i] = read_pose(state);
        slots[i] = submission.patch ? read_byte(&state->reader) % SLOT_COUNT : i;
    }
    if (!check_status(&state->reader,
                      thl_lift_hand_over(state->lift, &submission, &state->reader.error))) {
        return;
    }
    state->tick = submission.tick;
    state->types[1] = types[1];
    state->slot_count = submission.patch ? state->slot_count : 0;
    for (uint32_t i = 0; i < submission.pose_count; i++) {
        while (state->slot_count <= slots[i]) {
            state->slots[state->slot_count++] = (thl_pose2){.carrier = THL_CARRIER_NONE};
        }
        state->slots[slots[i]] = poses[i];
    }
}

static void update_frame(fuzz_state *state) {
    const thl_point origin = read_point(state);
    state->origin =
        check_status(&state->reader, thl_lift_set_origin(state->lift, origin, &state->reader.error))
            ? origin
            : state->origin;
    check_status(&state->reader,
                 thl_lift_update(state->lift,
                                 (thl_time){state->tick - 1, read_float(&state->reader, 0, 1)},
                                 &state->reader.error));
    thl_frame_pose frame[SLOT_COUNT] = {};
    check_status(&state->reader,
                 thl_lift_read_frame(state->lift, frame, thl_lift_slot_count(state->lift),
                                     &state->reader.error));
    for (int i = 0; i < SLOT_COUNT; i++) {
        FUZZ_CHECK(isfinite(frame[i].position[1] + frame[i].rotation[3]));
    }
    FUZZ_CHECK(isfinite(thl_lift_get_water_bounds(state->lift).vertical));
}

static void borrow_or_return_batch(fuzz_state *state) {
    thl_batch *batch =
        &state->borrowed_batches[read_byte(&state->reader) % THL_COUNT_OF(state->borrowed_batches)];
    if (batch->loan) {
        thl_lift_return(state->lift, batch);
    } else {
        (void)thl_lift_borrow(state->lift, batch);
    }
}

static void submit_query(fuzz_state *state, thl_lift *lift) {
    thl_point points[PROBE_COUNT];
    thl_ray rays[PROBE_COUNT];
    for (int i = 0; i < PROBE_COUNT; i++) {
        points[i] = read_point(state);
        rays[i] =
            (thl_ray){.x = points[i].x, .z = points[i].z, .y = read_float(&state->reader, 9, -6)};
        for (int axis = 0; axis < 3; axis++) {
            rays[i].direction[axis] = read_float(&state->reader, -1, 1);
        }
        rays[i].length = read_float(&state->reader, 200, 0);
        rays[i].ignores = (uint32_t)read_int(&state->reader, 0, 8);
    }
    const uint32_t asks = (uint32_t)read_int(&state->reader, 1, THL_ASK_ALL);
    check_status(&state->reader,
                 thl_lift_query(lift,
                                &(thl_request){points, PROBE_COUNT, asks, rays, PROBE_COUNT, 0},
                                &state->reader.error));
}

static thl_answers collect_answers(fuzz_state *state, thl_lift *lift) {
    thl_answers answers;
    check_status(&state->reader, thl_lift_take_answers(lift, 0, &answers, &state->reader.error));
    for (uint32_t i = 0; i < answers.hit_count; i++) {
        const thl_point_answer *point = &answers.points[i];
        FUZZ_CHECK(
            isfinite(point->water_height + point->water_normal[1] + point->water_velocity[1]));
        FUZZ_CHECK(isfinite(answers.hits[i].distance + answers.hits[i].normal[1]));
    }
    return answers;
}

static void submit_or_collect_query(fuzz_state *state) {
    if (read_byte(&state->reader) & 1) {
        collect_answers(state, state->lift);
    } else {
        submit_query(state, state->lift);
    }
}

static void fail_next_allocation(fuzz_state *state) {
    state->reader.requests_until_failure = read_byte(&state->reader) % 32;
}

static bool are_bytes_equal(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

static void compare_navigators(fuzz_state *state, const uint8_t *query_input) {
    thl_navigator *new_navigator =
        thl_navigator_create(&(thl_navigator_desc){.ground = state->ground}, nullptr);
    for (int i = 0; i < CLASS_COUNT; i++) {
        uint32_t index = 0;
        if (state->has_class[i]) {
            FUZZ_CHECK(thl_navigator_add_class(new_navigator, &state->classes[i], &index,
                                               nullptr) == THL_OK);
            state->reader.input = query_input;
            const navigation_results incremental =
                run_navigation_queries(state, state->navigator, state->class_indices[i]);
            state->reader.input = query_input;
            const navigation_results rebuilt = run_navigation_queries(state, new_navigator, index);
            FUZZ_CHECK(incremental.route.length == rebuilt.route.length &&
                       incremental.route.nodes == rebuilt.route.nodes);
            FUZZ_CHECK(are_bytes_equal(incremental.costs, rebuilt.costs, sizeof incremental.costs));
            FUZZ_CHECK(are_bytes_equal(&incremental.nearest.position, &rebuilt.nearest.position,
                                       sizeof(thl_point)));
        }
    }
    thl_navigator_destroy(new_navigator);
}

static void compare_lifts(fuzz_state *state, const uint8_t *query_input) {
    thl_lift *lifts[2] = {
        state->lift, thl_lift_create_reference(
                         &(thl_lift_desc){.ground = state->ground, .sea = state->sea}, nullptr)};
    for (size_t i = 0; i < THL_COUNT_OF(state->borrowed_batches); i++) {
        thl_lift_return(state->lift, &state->borrowed_batches[i]);
        collect_answers(state, state->lift);
    }
    thl_batch batches[2];
    thl_answers answers[2];
    for (int i = 0; i < 2; i++) {
        // The existing lift gets an empty patch, so it must have kept its slots.
        const thl_hand_over submission = {
            state->tick, state->types, TYPE_COUNT, state->slots, i ? state->slot_count : 0,
            !i,          nullptr};
        FUZZ_CHECK(thl_lift_set_origin(lifts[i], state->origin, nullptr) == THL_OK);
        FUZZ_CHECK(thl_lift_hand_over(lifts[i], &submission, nullptr) == THL_OK);
        FUZZ_CHECK(thl_lift_update(lifts[i], (thl_time){state->tick - 1, 0.5F}, nullptr) == THL_OK);
        FUZZ_CHECK(thl_lift_borrow(lifts[i], &batches[i]) == THL_OK);
        state->reader.input = query_input;
        submit_query(state, lifts[i]);
        answers[i] = collect_answers(state, lifts[i]);
    }
    const uint32_t count = answers[0].hit_count;
    FUZZ_CHECK(batches[0].count == state->slot_count && answers[1].hit_count == count);
    FUZZ_CHECK(
        are_bytes_equal(batches[0].poses, batches[1].poses, state->slot_count * sizeof(thl_pose3)));
    FUZZ_CHECK(
        are_bytes_equal(answers[0].points, answers[1].points, count * sizeof(thl_point_answer)));
    FUZZ_CHECK(are_bytes_equal(answers[0].hits, answers[1].hits, count * sizeof(thl_hit)));
    thl_lift_return(lifts[0], &batches[0]);
    thl_lift_return(lifts[1], &batches[1]);
    thl_lift_destroy(lifts[1]);
}

/// Returns false if the ground descriptor was rejected. The sea may be NULL in either case.
static bool set_up(fuzz_state *state) {
    thl_ground_desc ground = {.allocator = state->allocator};
    state->tile_size = ground.tile_size = read_double(&state->reader, 2, 0.25);
    ground.sea_level = read_float(&state->reader, 0, 3);
    ground.high_water_margin = read_float(&state->reader, 0, 2);
    state->ground = thl_ground_create(&ground, nullptr);
    if (!state->ground) {
        return false;
    }
    const double edge = THL_MAX_COORDINATE / state->tile_size;
    const thl_point centres[] = {{0, 0}, {-40, -70}, {edge - 90, 10 - edge}};
    state->centre = centres[read_byte(&state->reader) % THL_COUNT_OF(centres)];

    thl_sea_desc sea = thl_sea_defaults();
    sea.allocator = state->allocator;
    sea.size = THL_MIN_SEA_SIZE;
    // The ocean dominates the run time, so most inputs get an invalid cascade count and therefore
    // no sea.
    sea.cascade_count = read_byte(&state->reader) % 64U;
    sea.depth = read_float(&state->reader, 0, 30);
    sea.choppiness = read_float(&state->reader, 1, 2);
    sea.keyframe_ticks = read_byte(&state->reader) % 4U;
    sea.weather = read_weather(state);
    state->sea = thl_sea_create(&sea, nullptr);
    state->navigator =
        thl_navigator_create(&(thl_navigator_desc){state->ground, state->allocator}, nullptr);
    state->lift = thl_lift_create_reference(
        &(thl_lift_desc){state->ground, state->sea, state->allocator}, nullptr);
    state->types[0] = state->types[1] = thl_pose_type_box(5, 2);
    state->types[1].floats = true;
    FUZZ_CHECK(state->navigator && state->lift);
    return true;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
    (void)argc, (void)argv;
    // Each seed avoids extreme values. Its first bytes create a ground, and in two seeds also a
    // sea.
    uint8_t seed[600] = {};
    for (uint32_t step = 1; step < 32; step++) {
        for (uint32_t i = 0; i < sizeof seed; i++) {
            seed[i] = (uint8_t)(i < 9 ? i == 4 && step < 3 : (i * i * step + i) % 239);
        }
        fuzz_add_seed(seed, sizeof seed);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const CALLS[])(fuzz_state *) = {
        set_heights,         set_deck,      set_tile_attributes,    query_ground,
        change_sea,          replace_class, query_navigator,        repair_navigator,
        hand_over,           update_frame,  borrow_or_return_batch, submit_or_collect_query,
        fail_next_allocation};
    fuzz_state state = {.reader = {.input = data, .end = data + size}};
    state.allocator = get_failing_allocator(&state.reader);
    if (set_up(&state)) {
        const uint8_t *query_input = state.reader.input;
        for (int i = 0; i < MAX_CALLS && state.reader.input < state.reader.end; i++) {
            CALLS[read_byte(&state.reader) % THL_COUNT_OF(CALLS)](&state);
        }
        state.reader.requests_until_failure = 0;
        compare_navigators(&state, query_input);
        compare_lifts(&state, query_input);
    }
    thl_lift_destroy(state.lift);
    thl_navigator_destroy(state.navigator);
    thl_sea_destroy(state.sea);
    thl_ground_destroy(state.ground);
    FUZZ_CHECK(state.reader.live_blocks == 0);
    return 0;
}

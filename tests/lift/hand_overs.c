// Compares random hand-overs with a model that keeps two complete ticks and merges nothing.
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"

SUITE(hand_overs, ON_CPU | ON_GL | ON_ZINK);

static constexpr int MAX_SLOTS = 150;
static constexpr int TYPE_COUNT = 3;

typedef struct slot_model {
    thl_pose2 previous, current;
    bool skips_interpolation;
} slot_model;

typedef struct lift_model {
    random_stream random;
    const thl_ground *ground;
    thl_lift *lift;
    slot_model slots[MAX_SLOTS];
    uint32_t count;
    thl_pose_type types[TYPE_COUNT];
    uint32_t type_count;
    int64_t tick, tick_step;
} lift_model;

static bool is_one_in(lift_model *state, int32_t odds) {
    return next_random_int(&state->random, odds) == 0;
}

static bool has_valid_position(const thl_pose2 *pose) {
    return pose->carrier != THL_CARRIER_NONE && !isnan(pose->x);
}

static thl_pose2 get_next_pose(lift_model *state, uint32_t slot) {
    const thl_pose2 *old = &state->slots[slot].current;
    thl_pose2 pose = get_random_pose(&state->random, TRUCK, 50);
    pose.type = (uint16_t)next_random_int(&state->random, TYPE_COUNT);
    pose.generation = (uint16_t)(old->generation + is_one_in(state, 8));
    pose.front_height = (float)next_random_double(&state->random, 0, 2);
    pose.rear_height = (float)next_random_double(&state->random, 0, 2);
    pose.carrier = is_one_in(state, 3) ? (uint8_t)next_random_int(&state->random, 4) : old->carrier;
    pose.x = is_one_in(state, 30) ? NAN : pose.x;
    pose.teleported = has_valid_position(&pose) && is_one_in(state, 8);
    return pose;
}

static void choose_tick(lift_model *state) {
    static const int64_t STEPS[] = {0, 0, 1, 1, 1, 1, 1, 3, -2};
    const int64_t step = STEPS[next_random_int(&state->random, THL_COUNT_OF(STEPS))];
    if (step != 0) {
        state->tick += step;
        state->tick_step = step;
        for (uint32_t i = 0; i < state->count; i++) {
            state->slots[i] = (slot_model){state->slots[i].current, state->slots[i].current, false};
        }
    }
}

static void choose_types(lift_model *state) {
    state->type_count = is_one_in(state, 4) ? TYPE_COUNT - 1 : TYPE_COUNT;
    for (int i = 0; i < TYPE_COUNT; i++) {
        state->types[i] = thl_pose_type_box((float)next_random_double(&state->random, 3, 9), 2);
    }
}

static void grow_slots(lift_model *state, uint32_t count) {
    for (; state->count < count; state->count++) {
        state->slots[state->count] =
            (slot_model){.current.carrier = THL_CARRIER_NONE, .skips_interpolation = true};
    }
}

static void submit_random_hand_over(lift_model *state) {
    thl_pose2 poses[MAX_SLOTS];
    uint32_t slots[MAX_SLOTS];
    thl_hand_over hand_over = {.poses = poses, .patch = !is_one_in(state, 3)};
    choose_tick(state);
    const bool new_types = state->type_count == 0 || is_one_in(state, 10);
    if (new_types) {
        choose_types(state);
    }
    if (new_types || is_one_in(state, 2)) {
        hand_over.types = state->types;
        hand_over.type_count = state->type_count;
    }
    // Small counts are as likely as large ones, so that empty hand-overs and repeated slots occur.
    const int32_t limit = is_one_in(state, 2) ? 4 : MAX_SLOTS;
    hand_over.pose_count = (uint32_t)next_random_int(&state->random, limit);
    if (hand_over.patch) {
        hand_over.slots = slots;
    } else {
        state->count = THL_MIN(state->count, hand_over.pose_count);
    }
    const int32_t slot_limit = 1 + next_random_int(&state->random, MAX_SLOTS);
    for (uint32_t i = 0; i < hand_over.pose_count; i++) {
        slots[i] = hand_over.patch ? (uint32_t)next_random_int(&state->random, slot_limit) : i;
        grow_slots(state, slots[i] + 1);
        slot_model *slot = &state->slots[slots[i]];
        slot->current = poses[i] = get_next_pose(state, slots[i]);
        slot->skips_interpolation |= poses[i].teleported;
    }
    hand_over_at_tick(state->lift, hand_over, state->tick);
}

static thl_pose2 interpolate_pose(const slot_model *slot, double lag) {
    const thl_pose2 *from = &slot->previous;
    thl_pose2 pose = slot->current;
    if (!slot->skips_interpolation && has_valid_position(from) && has_valid_position(&pose) &&
        from->generation == pose.generation &&
        (from->carrier == THL_CARRIER_GIVEN) == (pose.carrier == THL_CARRIER_GIVEN)) {
        pose.x += (from->x - pose.x) * lag;
        pose.z += (from->z - pose.z) * lag;
        pose.heading += (float)(remainder((double)from->heading - pose.heading, 2 * THL_PI) * lag);
        pose.front_height += (from->front_height - pose.front_height) * (float)lag;
        pose.rear_height += (from->rear_height - pose.rear_height) * (float)lag;
    }
    return pose;
}

static void assert_pose(const lift_model *state, const thl_pose2 *pose, const thl_pose3 *solved,
                        uint16_t label) {
    if (pose->carrier == THL_CARRIER_NONE) {
        cr_assert(solved->flags == 0);
    } else if (!has_valid_position(pose) || pose->type >= state->type_count) {
        cr_assert(solved->flags == THL_POSE_INVALID);
    } else {
        const thl_pose3 expected =
            compute_still_pose(state->ground, &state->types[pose->type], pose);
        pose_error error = {};
        accumulate_pose_error(&error, solved, &expected);
        cr_assert(solved->flags == THL_POSE_LIVE && solved->generation == label);
        // An interpolated position is rounded to the fixed-point grid.
        cr_assert(error.metres < 0.002 && error.degrees < 0.02, "tick %ld: %g m and %g degrees off",
                  (long)state->tick, error.metres, error.degrees);
    }
}

static void update_and_check(lift_model *state) {
    const float fraction = (float)next_random_int(&state->random, 9) / 8;
    update_lift(state->lift, state->tick, fraction);
    const thl_batch batch = wait_for_batch(state->lift);
    const thl_pose3 *frame = read_frame_poses(state->lift);
    cr_assert(batch.tick == state->tick && batch.count == state->count);
    cr_assert(thl_lift_slot_count(state->lift) == state->count);
    const double lag = state->tick_step > 0 ? (1.0 - fraction) / (double)state->tick_step : 0;
    for (uint32_t i = 0; i < state->count; i++) {
        const thl_pose2 *current = &state->slots[i].current;
        const thl_pose2 interpolated = interpolate_pose(&state->slots[i], lag);
        assert_pose(state, current, &batch.poses[i], current->generation);
        assert_pose(state, &interpolated, &frame[i], current->type);
    }
}

Test(hand_overs, random_hand_overs_give_the_same_batches_and_frames_as_the_model) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-64, -64, 129, 129}, (plane){40, 0.1, -0.2});
    for (uint64_t seed = 1; seed <= 3; seed++) {
        lift_model state = {
            .random.seed = seed, .ground = ground, .lift = create_lift(ground, nullptr)};
        for (int round = 0; round < 1200; round++) {
            submit_random_hand_over(&state);
            // Zero, one or several frames. Later seeds merge more hand-overs between frames.
            while (is_one_in(&state, 2 * (int32_t)seed)) {
                update_and_check(&state);
            }
        }
    }
}

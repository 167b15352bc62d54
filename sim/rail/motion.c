// Train dynamics: speed from power, brakes, grade and the limits ahead.
#include "sim/rail/sections.h"

static constexpr float GRAVITY = 9.81F;

/// As a fraction of the train's weight.
static constexpr float ROLLING_RESISTANCE = 0.002F;

/// The fraction of the brake force that planning uses. The rest covers the time discretisation.
static constexpr float SERVICE_BRAKING = 0.95F;

/// The deceleration in m/s^2 that is available at any mass and grade.
static constexpr float MIN_BRAKING = 0.1F;

void thl_update_speed_limits(const thl_rail *rail, thl_train_data *train) {
    const thl_path_segment *segments = train->segments.items;
    float min_grade = 0;
    for (uint32_t i = train->first_segment; i <= train->authority_segment; i++) {
        min_grade = THL_MIN(min_grade, thl_get_segment_edge(rail, &segments[i])->arc.grade);
    }
    const float braking = train->brake_force / train->mass + GRAVITY * min_grade;
    thl_speed_limits limits = {.braking = SERVICE_BRAKING * THL_MAX(braking, MIN_BRAKING),
                               .speed_limit = train->top_speed,
                               .braking_target = INFINITY,
                               .front_expiry = INFINITY,
                               .rear_expiry = thl_get_segment_end(&segments[train->first_segment]) +
                                              THL_TRAIN_MARGIN};
    for (uint32_t i = train->first_segment; i <= train->authority_segment; i++) {
        const float limit = thl_get_segment_edge(rail, &segments[i])->speed_limit;
        if (segments[i].start <= train->front) {
            limits.speed_limit = THL_MIN(limits.speed_limit, limit);
        } else if (limit < train->top_speed) {
            const double position = segments[i].start + 0.5F * limit * limit / limits.braking;
            limits.braking_target = THL_MIN(limits.braking_target, position);
            limits.front_expiry = THL_MIN(limits.front_expiry, segments[i].start);
        }
    }
    train->limits = limits;
}

double thl_get_stopping_position(const thl_train_data *train) {
    const float distance = 0.5F * train->speed * train->speed / train->limits.braking;
    return THL_MIN(train->front + distance, train->authority);
}

float thl_get_max_acceleration(const thl_train_data *train) {
    const float force = THL_MIN(train->tractive_force, train->power / THL_MAX(train->speed, 1));
    return (force - GRAVITY * train->slope_mass) / train->mass - GRAVITY * ROLLING_RESISTANCE;
}

/// Returns the maximum speed that obeys the limits under the train and allows braking for those
/// ahead.
static float get_allowed_speed(const thl_rail *rail, const thl_train_data *train) {
    const thl_speed_limits *limits = &train->limits;
    const float available_distance =
        (float)(THL_MIN(train->authority, limits->braking_target) - train->front);
    const float speed = thl_get_max_speed_to_stop(rail->sim, limits->braking, available_distance);
    return THL_MIN(speed, limits->speed_limit);
}

void thl_move_train(const thl_rail *rail, thl_train_data *train) {
    const float tick_seconds = rail->sim->tick_seconds;
    const double available_distance = train->authority - train->front;
    const float braking = (train->brake_force + GRAVITY * train->slope_mass) / train->mass;
    const float min_speed = train->speed - THL_MAX(braking, MIN_BRAKING) * tick_seconds;
    const float max_speed = train->speed + thl_get_max_acceleration(train) * tick_seconds;
    const float allowed = train->phase == THL_PHASE_RUNNING ? get_allowed_speed(rail, train) : 0;
    const float speed = THL_MAX(THL_MIN(THL_MAX(allowed, min_speed), max_speed), 0);
    // A train never exceeds its authority, even if its brakes are too weak, as after a mass
    // increase.
    const bool reaches_authority =
        speed * tick_seconds >= available_distance || available_distance < 1e-3;
    const bool was_moving = train->speed > 0;
    train->speed = reaches_authority ? (float)(available_distance / tick_seconds) : speed;
    train->front = reaches_authority ? train->authority : train->front + speed * tick_seconds;
    if (was_moving || train->speed > 0) {
        thl_update_section_poses(rail, train);
    }
}

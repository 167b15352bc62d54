#include "bench/traffic/agent_field.h"

#include "examples/scenes/random.h"

#include <math.h>
#include <stdlib.h>

static constexpr int PLOT_METRES = 10;
static constexpr int START_SEED = 1;
static constexpr int GOAL_SEED = 2;

bool field_init(agent_field *field, uint32_t count) {
    const uint32_t plots_per_side = (uint32_t)ceil(sqrt(count));
    *field = (agent_field){count, plots_per_side * PLOT_METRES, calloc(count, sizeof(field_agent))};
    if (!field->agents) {
        return false;
    }
    random_stream random = {START_SEED, 0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / plots_per_side;
        const double x = (i % plots_per_side + next_random_double(&random, 0.2, 0.8)) * PLOT_METRES;
        const double z = (row + next_random_double(&random, 0.2, 0.8)) * PLOT_METRES;
        // Shuffle, since in a running game spatial neighbours are not neighbours in memory.
        field_agent *swapped = &field->agents[next_random_int(&random, (int32_t)i + 1)];
        field->agents[i] = *swapped;
        swapped->position = (thl_point){x, z};
    }
    for (uint32_t i = 0; i < count; i++) {
        (void)field_assign_next_goal(field, i);
    }
    return true;
}

void field_release(agent_field *field) {
    free(field->agents);
}

thl_point field_assign_next_goal(agent_field *field, uint32_t agent) {
    field_agent *state = &field->agents[agent];
    const int64_t goal_index = state->goal_count++;
    const double span = field->side - PLOT_METRES;
    state->goal =
        (thl_point){PLOT_METRES / 2.0 + span * get_random_at(GOAL_SEED, agent, 2 * goal_index),
                    PLOT_METRES / 2.0 + span * get_random_at(GOAL_SEED, agent, 2 * goal_index + 1)};
    return state->goal;
}

// Distributes a tick's move selection over tasks. The order affects no result, so it is chosen for
// cache locality: nearby vehicles run together and read the same neighbours.
#include "sim/core/tasks.h"
#include "sim/traffic/steering_context.h"

static constexpr uint32_t VEHICLES_PER_TASK = 256;
static constexpr int BUCKET_SHIFT = THL_GRID_CELL_SHIFT + 3;
static constexpr uint32_t BUCKETS_PER_SIDE = 64; ///< Bucket coordinates wrap, like the grid's.
static constexpr uint32_t BUCKET_COUNT = BUCKETS_PER_SIDE * BUCKETS_PER_SIDE;
static constexpr uint32_t MIN_SORTED_COUNT = 2048;
static constexpr uint32_t PREFETCH_DISTANCE = 4; ///< In vehicles.
/// Neighbours read a body well before its own turn.
static constexpr uint32_t BODY_PREFETCH_DISTANCE = 96;

static uint32_t get_spatial_bucket(const thl_traffic *traffic, uint32_t index) {
    const thl_fixed_point centre =
        traffic->vehicles->grid.discs.items[traffic->active.items[index]].centre;
    return (uint32_t)(centre.z >> BUCKET_SHIFT) % BUCKETS_PER_SIDE * BUCKETS_PER_SIDE +
           (uint32_t)(centre.x >> BUCKET_SHIFT) % BUCKETS_PER_SIDE;
}

static void sort_spatially(thl_traffic *traffic) {
    if (traffic->active_count < MIN_SORTED_COUNT) {
        for (uint32_t i = 0; i < traffic->active_count; i++) {
            traffic->spatial_order.items[i] = i;
        }
        return;
    }
    uint32_t starts[BUCKET_COUNT + 1] = {};
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        starts[get_spatial_bucket(traffic, i) + 1]++;
    }
    for (uint32_t bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        starts[bucket + 1] += starts[bucket];
    }
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        traffic->spatial_order.items[starts[get_spatial_bucket(traffic, i)]++] = i;
    }
}

static void select_moves_task(void *job, uint32_t task) {
    const thl_traffic *traffic = job;
    const uint32_t *order = traffic->spatial_order.items;
    const uint32_t *active = traffic->active.items;
    const uint32_t end = THL_MIN((task + 1) * VEHICLES_PER_TASK, traffic->active_count);
    for (uint32_t i = task * VEHICLES_PER_TASK; i < end; i++) {
        if (i + BODY_PREFETCH_DISTANCE < traffic->active_count) {
            const uint32_t slot = active[order[i + BODY_PREFETCH_DISTANCE]];
            thl_prefetch(thl_get_body(traffic->vehicles, slot), sizeof(thl_body));
            thl_prefetch(&traffic->vehicles->grid.discs.items[slot], 1);
            thl_prefetch(&traffic->vehicles->trailers.items[slot], 1);
        }
        if (i + 2 * PREFETCH_DISTANCE < end) {
            const uint32_t far_index = order[i + 2 * PREFETCH_DISTANCE];
            thl_prefetch(&traffic->controllers.items[active[far_index]],
                         sizeof(thl_controller_state));

            thl_prefetch(&traffic->moves.items[far_index], sizeof(thl_move));
            const thl_controller_state *near_controller =
                &traffic->controllers.items[active[order[i + PREFETCH_DISTANCE]]];
            if (near_controller->order_state.cruise_ticks == 0 &&
                near_controller->waypoint_count > 0) {
                thl_prefetch(near_controller->orders.items, sizeof(thl_order_entry));
                thl_prefetch(&near_controller->route.items[near_controller->next_waypoint - 1],
                             3 * sizeof(thl_route_waypoint));
            }
        }
        thl_select_move(traffic, active[order[i]], &traffic->moves.items[order[i]]);
    }
}

void thl_select_all_moves(thl_traffic *traffic) {
    sort_spatially(traffic);
    thl_run_tasks(&traffic->sim->tasks, select_moves_task, traffic,
                  (traffic->active_count + VEHICLES_PER_TASK - 1) / VEHICLES_PER_TASK);
}

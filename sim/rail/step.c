// One tick of the rail system.
#include "sim/core/error.h"
#include "sim/core/tasks.h"
#include "sim/rail/dispatch.h"
#include "sim/rail/path.h"
#include "sim/rail/sections.h"

static constexpr uint32_t TRAINS_PER_TASK = 256;
static constexpr int SLOT_BITS = 24;
static constexpr size_t HOT_BYTES =
    offsetof(thl_train_data, planned_stops) + sizeof(thl_planned_stop);
static constexpr uint32_t PREFETCHED_SECTIONS = 16;
static constexpr uint32_t PREFETCHED_SEGMENTS = 5;
/// In trains, per level of indirection from a train to its track.
static constexpr uint32_t PREFETCH_DISTANCE = 3;

/// The oldest request is processed first, so the lines at a busy junction alternate.
static void enqueue_request(thl_rail *rail, const thl_train_data *train) {
    const int64_t waited_ticks =
        train->phase == THL_PHASE_NO_ROUTE ? 0 : rail->sim->tick - train->timestamp;
    const uint64_t priority = UINT32_MAX - (uint64_t)THL_MIN(waited_ticks, UINT32_MAX);
    (void)thl_heap_push(&rail->request_queue, &rail->sim->allocator,
                        priority << SLOT_BITS | thl_get_train_slot(rail, train));
}

/// Section poses are recomputed after every path change, so that a load reproduces them.
static void refresh_expired_limits(thl_rail *rail, thl_train_data *train) {
    if (train->front >= train->limits.front_expiry || train->rear > train->limits.rear_expiry) {
        if (thl_release_passed_segments(rail, train) && train->speed == 0) {
            thl_update_section_poses(rail, train);
        }
        thl_update_speed_limits(rail, train);
    }
}

static void update_train(thl_rail *rail, thl_train_data *train) {
    refresh_expired_limits(rail, train);
    if (thl_update_schedule(rail, train) ||
        (train->phase == THL_PHASE_RUNNING && thl_extend_authority(rail, train))) {
        enqueue_request(rail, train);
    }
    if (thl_is_deadlock_check_due(rail, train)) {
        rail->deadlock_checks.items[rail->deadlock_check_count++] = thl_get_train_slot(rail, train);
    }
    rail->moving_section_count += train->speed > 0 ? train->section_count : 0;
}

static void process_request(thl_rail *rail, thl_train_data *train) {
    if (train->phase == THL_PHASE_PLANNING || train->phase == THL_PHASE_NO_ROUTE) {
        if (!thl_has_rail_route_budget(rail)) {
            return;
        }
        thl_process_train_route_request(rail, train);
    }
    while (train->phase == THL_PHASE_RUNNING && thl_extend_authority(rail, train) &&
           thl_reserve_block(rail, train)) {
    }
}

/// Returns NULL for a train that was merged into another in this tick.
static thl_train_data *get_live_train(const thl_rail *rail, uint32_t slot) {
    return thl_handle_is_slot_used(&rail->handles, slot) ? &rail->trains.items[slot] : nullptr;
}

/// Returns the active train `depth` prefetch distances after `index`, or else the last before
/// `end`.
static const thl_train_data *get_prefetch_train(const thl_rail *rail, uint32_t index,
                                                uint32_t depth, uint32_t end) {
    const uint32_t prefetch_index = THL_MIN(index + depth * PREFETCH_DISTANCE, end - 1);
    return &rail->trains.items[rail->active.items[prefetch_index]];
}

// The two prefetch functions also return the current train, because GCC removes a call that only
// prefetches.

/// In most ticks, update_train does not read the train's path.
static thl_train_data *prefetch_for_update(const thl_rail *rail, uint32_t index) {
    const thl_piece_occupancy *occupancy = rail->network.occupancy.items;
    thl_prefetch(get_prefetch_train(rail, index, 4, rail->active_count), HOT_BYTES);
    const thl_train_data *train = get_prefetch_train(rail, index, 2, rail->active_count);
    thl_prefetch(&occupancy[train->blocked_segment == THL_NO_SLOT ? 0 : train->blocking_piece], 1);
    if (train->rear > train->limits.rear_expiry) {
        thl_prefetch(&train->segments.items[train->first_segment],
                     PREFETCHED_SEGMENTS * sizeof(thl_path_segment));
    }
    train = get_prefetch_train(rail, index, 1, rail->active_count);
    if (train->rear > train->limits.rear_expiry) {
        const thl_path_segment *passed = &train->segments.items[train->first_segment];
        thl_prefetch(&occupancy[thl_get_edge_piece(passed->edge)], 1);
        thl_prefetch(thl_get_segment_edge(rail, passed), sizeof(thl_directed_edge));
    }
    return get_live_train(rail, rail->active.items[index]);
}

thl_status thl_rail_prepare_step(thl_rail *rail, thl_error *error) {
    rail->event_count = rail->route_nodes = rail->deadlock_check_count =
        rail->moving_section_count = 0;
    rail->out_of_memory = false;
    rail->active_count =
        thl_bitset_list(&rail->awake, rail->handles.slot_count, rail->active.items);
    for (uint32_t i = 0; i < rail->active_count; i++) {
        thl_train_data *train = prefetch_for_update(rail, i);
        if (train && thl_reserve_train_events(rail, THL_MAX_EVENTS_PER_TRAIN)) {
            update_train(rail, train);
        }
    }
    while (rail->request_queue.count > 0) {
        const uint64_t key = thl_heap_pop(&rail->request_queue);
        thl_train_data *train = get_live_train(rail, key & ((1U << SLOT_BITS) - 1));
        if (train && thl_reserve_train_events(rail, 1)) {
            process_request(rail, train);
        }
    }
    for (uint32_t i = 0; i < rail->deadlock_check_count; i++) {
        thl_check_for_deadlock(rail, &rail->trains.items[rail->deadlock_checks.items[i]]);
    }
    return rail->out_of_memory ? THL_OUT_OF_MEMORY(error, "the trains") : THL_OK;
}

/// Reads no train from `end` on, because another task may be moving it.
static thl_train_data *prefetch_for_move(const thl_rail *rail, uint32_t index, uint32_t end) {
    thl_prefetch(get_prefetch_train(rail, index, 3, end), HOT_BYTES);
    const thl_train_data *train = get_prefetch_train(rail, index, 2, end);
    if (train->speed > 0) {
        thl_prefetch(train->sections.items,
                     THL_MIN(train->section_count, PREFETCHED_SECTIONS) * sizeof(thl_section));
        thl_prefetch(&train->segments.items[train->first_segment],
                     PREFETCHED_SEGMENTS * sizeof(thl_path_segment));
    }
    train = get_prefetch_train(rail, index, 1, end);
    for (uint32_t i = 0; train->speed > 0 && i < PREFETCHED_SEGMENTS; i++) {
        const thl_path_segment *segment =
            &train->segments.items[THL_MIN(train->first_segment + i, train->authority_segment)];
        thl_prefetch(thl_get_segment_edge(rail, segment), sizeof(thl_arc));
    }
    return &rail->trains.items[rail->active.items[index]];
}

static void move_trains_task(void *job, uint32_t task) {
    const thl_rail *rail = job;
    const uint32_t end = THL_MIN((task + 1) * TRAINS_PER_TASK, rail->active_count);
    for (uint32_t i = task * TRAINS_PER_TASK; i < end; i++) {
        thl_train_data *train = prefetch_for_move(rail, i, end);
        if (train->speed > 0 || train->front < train->authority) {
            thl_move_train(rail, train);
        }
    }
}

void thl_rail_move_trains(thl_rail *rail) {
    thl_run_tasks(&rail->sim->tasks, move_trains_task, rail,
                  (rail->active_count + TRAINS_PER_TASK - 1) / TRAINS_PER_TASK);
}

const thl_train_data *thl_rail_pop_moved_train(thl_rail *rail, uint32_t *cursor) {
    while (*cursor < rail->active_count) {
        thl_train_data *train = &rail->trains.items[rail->active.items[(*cursor)++]];
        if (train->poses_dirty) {
            train->poses_dirty = false;
            return train;
        }
    }
    return nullptr;
}

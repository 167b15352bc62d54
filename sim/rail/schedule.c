// Schedule execution: departing, passing, arriving and waiting.
#include "sim/rail/coupling.h"
#include "sim/rail/dispatch.h"
#include "sim/rail/path.h"
#include "sim/rail/route_planning.h"
#include "sim/rail/sections.h"

bool thl_reserve_train_events(thl_rail *rail, uint32_t extra_count) {
    return thl_rail_record_allocation(
        rail, THL_RESERVE(&rail->sim->allocator, rail->events, rail->event_count + extra_count));
}

void thl_emit_train_event(thl_rail *rail, const thl_train_data *train, thl_train_event_kind kind,
                          thl_train other) {
    const bool has_platform = kind == THL_TRAIN_EVENT_ARRIVED || kind == THL_TRAIN_EVENT_PASSED;
    rail->events.items[rail->event_count++] = (thl_train_event){
        .kind = kind,
        .train = thl_get_train_handle(rail, thl_get_train_slot(rail, train)),
        .other = other,
        .station = train->stop < train->stop_count ? train->stops.items[train->stop].station
                                                   : (thl_station){},
        .stop = train->stop,
        .platform = has_platform ? train->planned_stops[0].platform : 0,
        .user_value = train->user_value,
    };
}

static void enter_phase(thl_train_data *train, thl_train_phase phase, int64_t timestamp) {
    train->phase = phase;
    train->timestamp = timestamp;
    train->blocked_segment = train->blocker = THL_NO_SLOT;
    train->stalled = train->deadlocked = train->authority_reaches_stop = false;
    train->planned_stop_count = phase == THL_PHASE_RUNNING ? train->planned_stop_count : 0;
}

void thl_restart_train(thl_rail *rail, thl_train_data *train) {
    const bool has_destination = train->target.generation || train->stop < train->stop_count;
    enter_phase(train, has_destination ? THL_PHASE_PLANNING : THL_PHASE_IDLE,
                has_destination ? rail->sim->tick : THL_NO_TIMESTAMP);
    thl_truncate_path(rail, train, train->reserved_end);
    thl_wake_train(rail, thl_get_train_slot(rail, train));
}

void thl_divert_train(thl_rail *rail, thl_train_data *train, uint32_t end) {
    thl_truncate_path(rail, train, THL_MIN(end, train->segment_count));
    if (train->phase == THL_PHASE_RUNNING) {
        thl_restart_train(rail, train);
    }
}

void thl_advance_schedule(thl_train_data *train) {
    const uint32_t next = thl_get_stop_index(train, 1);
    train->must_reverse = train->stops.items[train->stop].reverses;
    train->stop = next == THL_NO_SLOT ? train->stop_count : next;
}

static void leave_stop(thl_rail *rail, thl_train_data *train, thl_train_event_kind kind) {
    thl_emit_train_event(rail, train, kind, (thl_train){});
    thl_advance_schedule(train);
    thl_restart_train(rail, train);
}

static void end_coupling(thl_rail *rail, thl_train_data *train, bool coupled) {
    thl_emit_train_event(rail, train,
                         coupled ? THL_TRAIN_EVENT_COUPLED : THL_TRAIN_EVENT_UNREACHABLE,
                         train->target);
    train->target = (thl_train){};
    thl_restart_train(rail, train);
}

static void handle_arrival(thl_rail *rail, thl_train_data *train) {
    thl_trim_path_to_train(rail, train);
    train->planned_stops[0].position = train->front;
    if (train->target.generation) {
        const bool coupled =
            thl_is_touching_target(rail, train) && thl_couple_to_target(rail, train);
        if (coupled || !rail->out_of_memory) {
            end_coupling(rail, train, coupled);
        }
        return;
    }
    const thl_stop *stop = &train->stops.items[train->stop];
    if (stop->kind == THL_STOP_PASS) {
        leave_stop(rail, train, THL_TRAIN_EVENT_PASSED);
        return;
    }
    thl_emit_train_event(rail, train, THL_TRAIN_EVENT_ARRIVED, (thl_train){});
    enter_phase(train, THL_PHASE_WAITING,
                stop->ticks > 0 ? rail->sim->tick + stop->ticks : THL_NO_TIMESTAMP);
}

static void update_running_train(thl_rail *rail, thl_train_data *train) {
    while (train->planned_stop_count > 1 && train->front >= train->planned_stops[0].position) {
        thl_emit_train_event(rail, train, THL_TRAIN_EVENT_PASSED, (thl_train){});
        thl_advance_schedule(train);
        memmove(train->planned_stops, train->planned_stops + 1,
                --train->planned_stop_count * sizeof(thl_planned_stop));
    }
    if (train->speed > 0) {
        train->stalled = train->deadlocked = false;
    } else if (train->front >= train->planned_stops[0].position ||
               thl_is_touching_target(rail, train)) {
        handle_arrival(rail, train);
    } else if (!train->stalled && train->front < train->authority &&
               thl_get_max_acceleration(train) <= 0) {
        train->stalled = true;
        thl_emit_train_event(rail, train, THL_TRAIN_EVENT_STALLED, (thl_train){});
    }
}

/// A train that has stopped with no route releases the track ahead.
static void update_stopped_train(thl_rail *rail, thl_train_data *train) {
    thl_trim_path_to_train(rail, train);
    if (train->phase == THL_PHASE_STOPPING) {
        thl_restart_train(rail, train);
    }
}

bool thl_update_schedule(thl_rail *rail, thl_train_data *train) {
    if (train->phase == THL_PHASE_RUNNING) {
        update_running_train(rail, train);
    } else if (train->phase == THL_PHASE_WAITING && rail->sim->tick >= train->timestamp) {
        leave_stop(rail, train, THL_TRAIN_EVENT_DEPARTED);
    } else if (train->speed == 0) {
        update_stopped_train(rail, train);
    }
    if (train->speed == 0 && train->timestamp == THL_NO_TIMESTAMP &&
        train->phase != THL_PHASE_RUNNING) {
        thl_put_train_to_sleep(rail, thl_get_train_slot(rail, train));
    }
    return train->phase == THL_PHASE_PLANNING ||
           (train->phase == THL_PHASE_NO_ROUTE &&
            train->timestamp != (int64_t)rail->network.revision);
}

void thl_process_train_route_request(thl_rail *rail, thl_train_data *train) {
    if (thl_plan_first_stop(rail, train)) {
        train->must_reverse = false;
        enter_phase(train, THL_PHASE_RUNNING, THL_NO_TIMESTAMP);
    } else if (rail->out_of_memory) {
        return;
    } else if (train->speed > 0) {
        enter_phase(train, THL_PHASE_STOPPING, THL_NO_TIMESTAMP);
    } else if (train->target.generation) {
        end_coupling(rail, train, false);
    } else {
        if (train->phase != THL_PHASE_NO_ROUTE) {
            thl_emit_train_event(rail, train, THL_TRAIN_EVENT_UNREACHABLE, (thl_train){});
        }
        enter_phase(train, THL_PHASE_NO_ROUTE, (int64_t)rail->network.revision);
    }
}

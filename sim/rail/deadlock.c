// Deadlock detection: finds cycles in the wait-for graph of trains.
#include "sim/rail/dispatch.h"

static constexpr float CHECK_INTERVAL_SECONDS = 10;

/// Returns the train that `train` has stopped for, or NULL.
static thl_train_data *get_blocking_train(const thl_rail *rail, const thl_train_data *train) {
    return thl_is_train_blocked(train) && train->blocker != THL_NO_SLOT
               ? &rail->trains.items[train->blocker]
               : nullptr;
}

/// Returns a train in the cycle that the wait-for chain from `train` ends in, or NULL. Brent's
/// algorithm needs no visited flags.
static thl_train_data *find_cycle(const thl_rail *rail, thl_train_data *train) {
    const thl_train_data *anchor = train;
    for (uint32_t steps = 1; (train = get_blocking_train(rail, train)) && train != anchor;
         steps++) {
        anchor = steps & (steps - 1) ? anchor : train;
    }
    return train;
}

/// Returns the train after `member` in the cycle that starts at `first`, or NULL after the last.
static thl_train_data *get_next_in_cycle(const thl_rail *rail, const thl_train_data *member,
                                         const thl_train_data *first) {
    thl_train_data *next = get_blocking_train(rail, member);
    return next == first ? nullptr : next;
}

/// Tries a detour for each member. Once a cycle has been reported, each tries only at its own
/// checks.
static bool try_break_cycle(thl_rail *rail, thl_train_data *first,
                            const thl_train_data *checked_train) {
    for (thl_train_data *member = first; member; member = get_next_in_cycle(rail, member, first)) {
        const uint32_t blocker = member->blocker;
        if ((member == checked_train || !member->deadlocked) &&
            thl_try_detour(rail, member, true)) {
            return true;
        }
        // A detour that is blocked further on leaves the train in the cycle.
        member->blocker = blocker;
    }
    return rail->out_of_memory;
}

bool thl_is_deadlock_check_due(const thl_rail *rail, const thl_train_data *train) {
    return thl_is_train_blocked(train) && train->timestamp != rail->sim->tick &&
           thl_is_retry_due(rail, train, CHECK_INTERVAL_SECONDS);
}

void thl_check_for_deadlock(thl_rail *rail, thl_train_data *train) {
    if (!thl_is_deadlock_check_due(rail, train)) {
        return;
    }
    thl_train_data *first = find_cycle(rail, train);
    const bool is_deadlocked = first && !try_break_cycle(rail, first, train);
    bool is_member = false;
    for (thl_train_data *member = first;
         is_deadlocked && member && thl_reserve_train_events(rail, 1);
         member = get_next_in_cycle(rail, member, first)) {
        is_member |= member == train;
        if (!member->deadlocked) {
            member->deadlocked = true;
            thl_emit_train_event(rail, member, THL_TRAIN_EVENT_DEADLOCKED,
                                 thl_get_train_handle(rail, member->blocker));
        }
    }
    train->deadlocked &= is_member || rail->out_of_memory;
}

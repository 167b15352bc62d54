// One tick of the collision system: the due colliders move, and then update their contacts.
#include "sim/collision/contact_cache.h"
#include "sim/collision/contacts.h"
#include "sim/collision/queries.h"

static void mark_due(thl_collision *collision, const thl_collider_list *list, uint32_t ticks) {
    for (thl_collider_ref ref = list->first; ref != THL_NO_COLLIDER;
         ref = thl_get_collider(collision, ref)->next) {
        const uint32_t slot = ref & ~THL_DYNAMIC_BIT;
        thl_bitset_set(&collision->due_bits, slot);
        collision->dynamic.items[slot].due_ticks = ticks;
    }
}

/// Fills `due`, in slot order.
static void list_due_colliders(thl_collision *collision, const thl_due_cells *due_cells) {
    for (uint32_t i = 0; i < due_cells->count; i++) {
        const thl_due_cell cell = due_cells->cells.items[i];
        mark_due(collision, &thl_find_cell_record(collision->cells, cell.key)->colliders.moving,
                 cell.ticks);
    }
    mark_due(collision, &collision->attached, 1);
    // After a load, the pool can have free slots for which no capacity is reserved.
    const uint32_t end =
        THL_MIN(collision->dynamic_slots.slot_count, 64 * collision->due_bits.words.capacity);
    collision->due_count = thl_bitset_list(
        due_cells->all ? &collision->moving_bits : &collision->due_bits, end, collision->due.items);
    thl_bitset_clear_all(&collision->due_bits);
}

static int32_t integrate_coordinate(int32_t coordinate, int32_t velocity, uint32_t ticks,
                                    int32_t limit) {
    return (int32_t)THL_MIN(THL_MAX(coordinate + (int64_t)velocity * ticks, -limit), limit);
}

static bool advance_collider(thl_collision *collision, const thl_due_cells *due_cells,
                             uint32_t slot, int32_t limit) {
    thl_dynamic_collider *mover = &collision->dynamic.items[slot];
    // Slow cells are due in different ticks, so a collider that changed cells advances by the time
    // actually elapsed. One that was suspended does not catch up.
    const uint64_t elapsed_ticks = (uint64_t)(collision->sim->tick - mover->moved_tick);
    mover->due_ticks = elapsed_ticks < 2 * (uint64_t)due_cells->slow_ticks ? (uint32_t)elapsed_ticks
                       : due_cells->all                                    ? 1
                                                                           : mover->due_ticks;
    mover->moved_tick = collision->sim->tick;
    thl_fixed_point position = mover->collider.shape.centre;
    if (!mover->vehicle.generation) {
        position.x = integrate_coordinate(position.x, mover->velocity.x, mover->due_ticks, limit);
        position.z = integrate_coordinate(position.z, mover->velocity.z, mover->due_ticks, limit);
    } else if (!collision->locator.get_position(collision->locator.user, mover->vehicle,
                                                &position)) {
        thl_remove_collider(collision, slot | THL_DYNAMIC_BIT);
        return true;
    }
    const thl_fixed_point from = mover->collider.shape.centre;
    return (position.x == from.x && position.z == from.z) ||
           thl_move_collider(collision, slot, position) != THL_ERROR_MEMORY;
}

typedef struct contact_query {
    thl_collision *collision;
    thl_collider_ref ref;
    thl_dynamic_collider *mover;
    bool complete;
} contact_query;

static void begin_contact_if_new(contact_query *query, thl_collider_ref other) {
    thl_collision *collision = query->collision;
    if (thl_layers_match(&query->mover->collider, thl_get_collider(collision, other)) &&
        !thl_has_contact(collision, query->ref, other)) {
        query->complete &= thl_begin_contact(collision, query->ref, other, true);
    }
}

static inline void test_candidate(void *context, thl_collider_ref other, const thl_shape *shape) {
    contact_query *query = context;
    if (other != query->ref && thl_shapes_overlap(&query->mover->collider.shape, shape)) {
        begin_contact_if_new(query, other);
    }
}

static bool update_dynamic_contacts(thl_collision *collision, uint32_t slot) {
    contact_query query = {collision, slot | THL_DYNAMIC_BIT, &collision->dynamic.items[slot],
                           true};
    const uint32_t first_event = collision->event_count;
    if (query.mover->dynamic_contact_count > 0) {
        thl_end_contacts(collision, query.ref, THL_END_SEPARATED_DYNAMIC);
    }
    thl_query_dynamic_colliders(collision, thl_get_shape_aabb(&query.mover->collider.shape),
                                test_candidate, &query);
    thl_sort_contact_events(collision, first_event);
    return query.complete;
}

static bool update_static_contacts(thl_collision *collision, uint32_t slot) {
    contact_query query = {collision, slot | THL_DYNAMIC_BIT, &collision->dynamic.items[slot],
                           true};
    const thl_collider *collider = &query.mover->collider;
    const uint32_t first_event = collision->event_count;
    if (collider->contact_count > query.mover->dynamic_contact_count) {
        thl_end_contacts(collision, query.ref, THL_END_SEPARATED_STATIC);
    }
    const bool succeeded = thl_query_static_colliders(
        collision, thl_get_shape_aabb(&collider->shape), collider->mask, test_candidate, &query);
    thl_sort_contact_events(collision, first_event);
    if (!succeeded || !query.complete) {
        query.mover->cache_bounds = THL_EMPTY_FIXED_AABB;
    }
    return succeeded && query.complete;
}

static bool process_cache_misses(thl_collision *collision, const uint32_t *slots, uint32_t count) {
    bool complete = true;
    uint32_t changed_slots[THL_CONTACT_CACHE_BATCH];
    const uint32_t changed_count =
        thl_update_cache_bounds(collision, slots, count, changed_slots, &complete);
    for (uint32_t i = 0; i < changed_count; i++) {
        complete &= update_static_contacts(collision, changed_slots[i]);
    }
    return complete;
}

void thl_clear_reported_contacts(thl_collision *collision) {
    collision->event_count -= collision->reported_count;
    if (collision->event_count > 0) {
        memmove(collision->events.items, collision->events.items + collision->reported_count,
                collision->event_count * sizeof(thl_contact_event));
    }
    collision->reported_count = 0;
}

bool thl_collision_step(thl_collision *collision, const thl_due_cells *due_cells) {
    bool complete = true;
    list_due_colliders(collision, due_cells);
    const int32_t limit =
        thl_to_fixed(&collision->sim->scale, (thl_point){THL_MAX_COORDINATE, 0}).x;
    for (uint32_t i = 0; i < collision->due_count; i++) {
        complete &= advance_collider(collision, due_cells, collision->due.items[i], limit);
    }
    uint32_t miss_count = 0;
    for (uint32_t i = 0; i < collision->due_count; i++) {
        const uint32_t slot = collision->due.items[i];
        const thl_dynamic_collider *mover = &collision->dynamic.items[slot];
        if (mover->collider.id) {
            complete &= update_dynamic_contacts(collision, slot);
            collision->cache_misses.items[miss_count] = slot;
            miss_count += mover->cache_bounds.min.x == INT32_MAX;
        }
    }
    for (uint32_t i = 0; collision->static_count > 0 && i < miss_count;
         i += THL_CONTACT_CACHE_BATCH) {
        complete &= process_cache_misses(collision, collision->cache_misses.items + i,
                                         THL_MIN(miss_count - i, THL_CONTACT_CACHE_BATCH));
    }
    collision->reported_count = collision->event_count;
    return complete;
}

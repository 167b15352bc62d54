// Adds, moves and removes colliders.
#include "sim/collision/contacts.h"
#include "sim/collision/queries.h"
#include "sim/core/error.h"

/// The base-2 logarithm of the maximum half extent in size class 0.
static constexpr int SMALLEST_CLASS_SHIFT = THL_GRID_CELL_SHIFT - 1;

void thl_collision_init(thl_collision *collision, thl_cell_table *cells,
                        thl_vehicle_locator locator) {
    *collision = (thl_collision){.sim = cells->sim,
                                 .cells = cells,
                                 .locator = locator,
                                 .first_free_static = THL_NO_COLLIDER,
                                 .attached = THL_EMPTY_COLLIDER_LIST};
    for (int size_class = 0; size_class < THL_SIZE_CLASSES; size_class++) {
        collision->grids[size_class].extra_cell_shift = 2 * size_class;
    }
}

void thl_collision_release(thl_collision *collision) {
    const thl_allocator *allocator = &collision->sim->allocator;
    for (uint32_t i = 0; i < collision->block_count; i++) {
        thl_release(allocator, collision->static_blocks.items[i]);
    }
    void *const arrays[] = {(void *)collision->static_blocks.items,
                            collision->dynamic.items,
                            collision->contacts.items,
                            collision->events.items,
                            collision->due.items,
                            collision->cache_misses.items};
    for (size_t i = 0; i < THL_COUNT_OF(arrays); i++) {
        thl_release(allocator, arrays[i]);
    }
    thl_id_map_release(&collision->id_map, allocator);
    thl_handle_pool_release(&collision->dynamic_slots, allocator);
    thl_handle_pool_release(&collision->contact_slots, allocator);
    thl_bitset_release(&collision->moving_bits, allocator);
    thl_bitset_release(&collision->due_bits, allocator);
    for (int size_class = 0; size_class < THL_SIZE_CLASSES; size_class++) {
        thl_grid_release(&collision->grids[size_class], allocator);
    }
}

thl_object_state thl_get_collider_state(const thl_collision *collision, thl_collider_ref ref) {
    const thl_collider *collider = thl_get_collider(collision, ref);
    thl_object_state state = {.id = collider->id,
                              .user_value = collider->user_value,
                              .shape = collider->shape,
                              .layers = collider->layers,
                              .mask = collider->mask};
    if (ref & THL_DYNAMIC_BIT) {
        const thl_dynamic_collider *dynamic = thl_get_dynamic_collider(collision, ref);
        state.moving = dynamic->moving;
        state.velocity = dynamic->velocity;
        state.moved_tick = dynamic->moved_tick;
        state.vehicle = dynamic->vehicle;
    }
    return state;
}

bool thl_needs_dynamic_collider(const thl_scale *scale, const thl_object_state *state) {
    return state->moving ||
           thl_get_shape_extent(&state->shape) > 1 << (scale->tile_shift + THL_BIN_SHIFT - 1);
}

static uint8_t get_size_class(const thl_shape *shape) {
    uint8_t size_class = 0;
    while (thl_get_shape_extent(shape) > 1 << (SMALLEST_CLASS_SHIFT + 2 * size_class)) {
        size_class++;
    }
    return size_class;
}

static void append_to_list(thl_collision *collision, thl_collider_list *list,
                           thl_collider_ref ref) {
    thl_collider *collider = thl_get_collider(collision, ref);
    collider->previous = list->last;
    collider->next = THL_NO_COLLIDER;
    *(list->count++ ? &thl_get_collider(collision, list->last)->next : &list->first) = ref;
    list->last = ref;
}

static void remove_from_list(thl_collision *collision, thl_collider_list *list,
                             thl_collider_ref ref) {
    const thl_collider *collider = thl_get_collider(collision, ref);
    *(ref == list->first ? &list->first : &thl_get_collider(collision, collider->previous)->next) =
        collider->next;
    *(ref == list->last ? &list->last : &thl_get_collider(collision, collider->next)->previous) =
        collider->previous;
    list->count--;
}

/// Returns NULL for a collider that is attached to a vehicle.
static thl_cell_record *find_owner_cell(const thl_collision *collision, thl_collider_ref ref) {
    return ref & THL_DYNAMIC_BIT && thl_get_dynamic_collider(collision, ref)->vehicle.generation
               ? nullptr
               : thl_find_cell_record(
                     collision->cells,
                     thl_get_cell_key(&collision->sim->scale,
                                      thl_get_collider(collision, ref)->shape.centre));
}

static void remove_cell_if_empty(thl_collision *collision, thl_cell_record *record) {
    if (record && !collision->cells->is_streaming &&
        record->colliders.resting.count + record->colliders.moving.count == 0) {
        thl_remove_cell_record(collision->cells, record);
    }
}

static void invalidate_contact_cache(void *context, thl_collider_ref ref, const thl_shape *shape) {
    (void)shape;
    thl_get_dynamic_collider(context, ref)->cache_bounds = THL_EMPTY_FIXED_AABB;
}

/// Returns the list that `ref` belongs in, and invalidates the caches that depend on that list.
static thl_collider_list *get_list_for_update(thl_collision *collision, thl_cell_record *cell,
                                              thl_collider_ref ref) {
    if (!cell) {
        return &collision->attached;
    }
    if (ref & THL_DYNAMIC_BIT && thl_get_dynamic_collider(collision, ref)->moving) {
        return &cell->colliders.moving;
    }
    cell->colliders.resting_hash = 0;
    if (!(ref & THL_DYNAMIC_BIT)) {
        const int32_t margin = thl_get_max_cache_extent(&collision->sim->scale);
        thl_query_dynamic_colliders(
            collision,
            thl_expand_aabb(thl_get_shape_aabb(&thl_get_collider(collision, ref)->shape), margin,
                            margin),
            invalidate_contact_cache, collision);
    }
    return &cell->colliders.resting;
}

static bool reserve_static(thl_collision *collision) {
    if (collision->first_free_static != THL_NO_COLLIDER) {
        return true;
    }
    const thl_allocator *allocator = &collision->sim->allocator;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): its items are pointers.
    if (!THL_RESERVE(allocator, collision->static_blocks, collision->block_count + 1)) {
        return false;
    }
    thl_collider *block = thl_allocate(allocator, THL_COLLIDERS_PER_BLOCK, sizeof *block);
    if (!block) {
        return false;
    }
    for (uint32_t i = THL_COLLIDERS_PER_BLOCK; i-- > 0;) {
        block[i].next = collision->first_free_static;
        collision->first_free_static = collision->block_count * THL_COLLIDERS_PER_BLOCK + i;
    }
    collision->static_blocks.items[collision->block_count++] = block;
    return true;
}

static bool reserve_dynamic(thl_collision *collision, const thl_shape *shape, uint32_t slot_count) {
    const thl_allocator *allocator = &collision->sim->allocator;
    return THL_RESERVE(allocator, collision->dynamic, slot_count) &&
           THL_RESERVE(allocator, collision->dynamic_slots.slots, slot_count) &&
           thl_bitset_reserve(&collision->moving_bits, allocator, slot_count) &&
           thl_bitset_reserve(&collision->due_bits, allocator, slot_count) &&
           THL_RESERVE(allocator, collision->due, slot_count) &&
           THL_RESERVE(allocator, collision->cache_misses, slot_count) &&
           thl_grid_reserve(&collision->grids[get_size_class(shape)], allocator, slot_count);
}

static bool reserve_collider(thl_collision *collision, const thl_object_state *state,
                             uint32_t dynamic_slot_count) {
    return thl_id_map_reserve(&collision->id_map, &collision->sim->allocator) &&
           (thl_needs_dynamic_collider(&collision->sim->scale, state)
                ? reserve_dynamic(collision, &state->shape, dynamic_slot_count)
                : reserve_static(collision)) &&
           (state->vehicle.generation ||
            thl_find_or_add_cell_record(
                collision->cells, thl_get_cell_key(&collision->sim->scale, state->shape.centre)));
}

static void init_dynamic_collider(thl_collision *collision, uint32_t slot,
                                  const thl_object_state *state) {
    const uint8_t size_class = get_size_class(&state->shape);
    const int32_t extent = thl_get_shape_extent(&state->shape);
    collision->dynamic.items[slot] = (thl_dynamic_collider){.cache_bounds = THL_EMPTY_FIXED_AABB,
                                                            .velocity = state->velocity,
                                                            .moved_tick = state->moved_tick,
                                                            .vehicle = state->vehicle,
                                                            .size_class = size_class,
                                                            .moving = state->moving};
    if (state->moving) {
        thl_bitset_set(&collision->moving_bits, slot);
    }
    collision->class_counts[size_class]++;
    collision->class_extents[size_class] = THL_MAX(collision->class_extents[size_class], extent);
    // Two extra units, because the conversion to float may round down.
    thl_grid_insert(&collision->grids[size_class], slot, state->shape.centre,
                    (float)((extent + 2) * collision->sim->scale.metres_per_unit));
}

/// `ref` is an allocated dynamic slot or the first free static one. Capacity must have been
/// reserved.
static void insert_collider(thl_collision *collision, thl_collider_ref ref,
                            const thl_object_state *state) {
    if (ref & THL_DYNAMIC_BIT) {
        init_dynamic_collider(collision, ref & ~THL_DYNAMIC_BIT, state);
    } else {
        collision->first_free_static = thl_get_collider(collision, ref)->next;
        collision->static_count++;
        collision->static_extent =
            THL_MAX(collision->static_extent, thl_get_shape_extent(&state->shape));
    }
    *thl_get_collider(collision, ref) = (thl_collider){.shape = state->shape,
                                                       .layers = state->layers,
                                                       .mask = state->mask,
                                                       .first_contact = THL_NO_SLOT,
                                                       .id = state->id,
                                                       .user_value = state->user_value};
    thl_cell_record *cell = find_owner_cell(collision, ref);
    append_to_list(collision, get_list_for_update(collision, cell, ref), ref);
    if (!(ref & THL_DYNAMIC_BIT)) {
        thl_add_to_broad_phase(collision, cell, ref);
    }
    thl_id_map_put(&collision->id_map, state->id, ref);
}

/// Removes `ref` from its list and its broad phase. Returns its cell, which may now be empty.
static thl_cell_record *unlink_collider(thl_collision *collision, thl_collider_ref ref) {
    thl_cell_record *cell = find_owner_cell(collision, ref);
    remove_from_list(collision, get_list_for_update(collision, cell, ref), ref);
    if (ref & THL_DYNAMIC_BIT) {
        const uint32_t slot = ref & ~THL_DYNAMIC_BIT;
        thl_dynamic_collider *dynamic = thl_get_dynamic_collider(collision, ref);
        dynamic->due_ticks = 0;
        thl_bitset_clear(&collision->moving_bits, slot);
        collision->class_counts[dynamic->size_class]--;
        thl_grid_remove(&collision->grids[dynamic->size_class], slot);
    } else {
        thl_remove_from_broad_phase(collision, cell, ref);
    }
    return cell;
}

/// The collider must have no contacts, or have transferred them.
static void free_collider(thl_collision *collision, thl_collider_ref ref) {
    thl_collider *collider = thl_get_collider(collision, ref);
    remove_cell_if_empty(collision, unlink_collider(collision, ref));
    collider->id = 0;
    if (ref & THL_DYNAMIC_BIT) {
        thl_handle_free(&collision->dynamic_slots, ref & ~THL_DYNAMIC_BIT);
    } else {
        collider->next = collision->first_free_static;
        collision->first_free_static = ref;
        collision->static_count--;
    }
}

static void end_contacts_sorted(thl_collision *collision, thl_collider_ref ref,
                                thl_contact_filter filter) {
    const uint32_t first = collision->event_count;
    thl_end_contacts(collision, ref, filter);
    thl_sort_contact_events(collision, first);
}

/// Keeps the slot, because the last step's list of due colliders refers to it.
static void replace_dynamic_collider(thl_collision *collision, thl_collider_ref ref,
                                     const thl_object_state *state) {
    thl_dynamic_collider *dynamic = thl_get_dynamic_collider(collision, ref);
    const thl_dynamic_collider old = *dynamic;
    thl_cell_record *old_cell = unlink_collider(collision, ref);
    insert_collider(collision, ref, state);
    remove_cell_if_empty(collision, old_cell);
    dynamic->collider.first_contact = old.collider.first_contact;
    dynamic->collider.contact_count = old.collider.contact_count;
    dynamic->dynamic_contact_count = old.dynamic_contact_count;
    dynamic->due_ticks = state->moving ? old.due_ticks : 0;
}

bool thl_put_collider(thl_collision *collision, thl_collider_ref old,
                      const thl_object_state *state) {
    const bool is_dynamic = thl_needs_dynamic_collider(&collision->sim->scale, state);
    const bool keeps_slot = is_dynamic && old != THL_NO_COLLIDER && old & THL_DYNAMIC_BIT;
    thl_handle_pool *pool = &collision->dynamic_slots;
    if (!reserve_collider(collision, state, THL_MAX(pool->slot_count, pool->live_count + 1))) {
        return false;
    }
    const uint32_t slot =
        is_dynamic && !keeps_slot ? thl_handle_acquire_reserved(pool) : old & ~THL_DYNAMIC_BIT;
    const thl_collider_ref ref = is_dynamic ? slot | THL_DYNAMIC_BIT : collision->first_free_static;
    (keeps_slot ? replace_dynamic_collider : insert_collider)(collision, ref, state);
    if (old != THL_NO_COLLIDER && !keeps_slot) {
        thl_transfer_contacts(collision, old, ref);
        free_collider(collision, old);
    }
    if (old != THL_NO_COLLIDER) {
        // A resting collider runs no query, so nothing else would end its contacts with other
        // resting ones.
        end_contacts_sorted(collision, ref,
                            state->moving ? THL_END_SEPARATED_STATIC : THL_END_RESTING);
        end_contacts_sorted(collision, ref, THL_END_SEPARATED_DYNAMIC);
    }
    return true;
}

bool thl_restore_dynamic_collider(thl_collision *collision, uint32_t slot,
                                  const thl_object_state *state) {
    if (!reserve_collider(collision, state, collision->dynamic_slots.slot_count)) {
        return false;
    }
    insert_collider(collision, slot | THL_DYNAMIC_BIT, state);
    return true;
}

void thl_remove_collider(thl_collision *collision, thl_collider_ref ref) {
    end_contacts_sorted(collision, ref, THL_END_ALL);
    thl_id_map_remove(&collision->id_map, &collision->sim->allocator,
                      thl_get_collider(collision, ref)->id);
    free_collider(collision, ref);
}

void thl_remove_cell_colliders(thl_collision *collision, thl_cell_record *record) {
    record->colliders.broad_phase_dirty = true;
    while (record->colliders.moving.count + record->colliders.resting.count > 0) {
        thl_remove_collider(collision, record->colliders.moving.count
                                           ? record->colliders.moving.first
                                           : record->colliders.resting.first);
    }
}

static thl_status change_cell(thl_collision *collision, thl_collider_ref ref, thl_chunk_key key) {
    thl_cell_table *cells = collision->cells;
    thl_cell_record *new_cell = cells->is_streaming ? thl_find_cell_record(cells, key)
                                                    : thl_find_or_add_cell_record(cells, key);
    if (!new_cell || !new_cell->loaded) {
        return cells->is_streaming ? THL_NOT_READY : THL_ERROR_MEMORY;
    }
    thl_cell_record *cell = find_owner_cell(collision, ref);
    remove_from_list(collision, &cell->colliders.moving, ref);
    remove_cell_if_empty(collision, cell);
    append_to_list(collision, &new_cell->colliders.moving, ref);
    return THL_OK;
}

thl_status thl_move_collider(thl_collision *collision, uint32_t slot, thl_fixed_point position) {
    thl_dynamic_collider *mover = &collision->dynamic.items[slot];
    const thl_fixed_point from = mover->collider.shape.centre;
    const int32_t shift = collision->sim->scale.tile_shift + THL_CHUNK_SHIFT;
    if (((from.x ^ position.x) | (from.z ^ position.z)) >> shift != 0 &&
        !mover->vehicle.generation) {
        THL_TRY(change_cell(collision, slot | THL_DYNAMIC_BIT,
                            thl_get_cell_key(&collision->sim->scale, position)));
    }
    mover->collider.shape.centre = position;
    mover->displacement = (thl_fixed_point){position.x - from.x, position.z - from.z};
    // Emptied immediately, because a change to a static collider invalidates only the caches of
    // colliders that are near it at that time.
    mover->cache_bounds.min.x =
        thl_aabb_contains(mover->cache_bounds, position) ? mover->cache_bounds.min.x : INT32_MAX;
    thl_grid_move(&collision->grids[mover->size_class], slot, position);
    return THL_OK;
}

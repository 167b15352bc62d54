#include "sim/collision/queries.h"

/// Removal searches a bin linearly, which would be O(n²) to clear a bin of n colliders. A
/// larger bin is rebuilt instead.
static constexpr uint32_t MAX_INCREMENTAL_BIN_SIZE = 4096;

static void add_entry(thl_static_broad_phase *broad_phase, thl_bin *bin,
                      const thl_collider *collider, uint32_t slot) {
    const thl_fixed_aabb box = thl_get_shape_aabb(&collider->shape);
    thl_fixed_aabb *bounds = &bin->bounds;
    *bounds =
        (thl_fixed_aabb){{THL_MIN(bounds->min.x, box.min.x), THL_MIN(bounds->min.z, box.min.z)},
                         {THL_MAX(bounds->max.x, box.max.x), THL_MAX(bounds->max.z, box.max.z)}};
    bin->layers |= collider->layers;
    broad_phase->entries[bin->first + bin->count++] = (thl_bin_entry){collider->shape, slot};
}

bool thl_rebuild_broad_phase(thl_collision *collision, thl_cell_record *record) {
    if (!record->colliders.broad_phase ||
        record->colliders.broad_phase->capacity < record->colliders.resting.count) {
        const uint32_t capacity =
            record->colliders.resting.count + record->colliders.resting.count / 4;
        thl_static_broad_phase *grown = thl_allocate(
            &collision->sim->allocator, 1, sizeof *grown + capacity * sizeof(thl_bin_entry));
        if (!grown) {
            return false;
        }
        grown->capacity = capacity;
        thl_release(&collision->sim->allocator, record->colliders.broad_phase);
        record->colliders.broad_phase = grown;
    }
    thl_static_broad_phase *broad_phase = record->colliders.broad_phase;
    memset(broad_phase->bins, 0, sizeof broad_phase->bins);
    for (thl_collider_ref ref = record->colliders.resting.first; ref != THL_NO_COLLIDER;
         ref = thl_get_collider(collision, ref)->next) {
        thl_get_bin(&collision->sim->scale, broad_phase,
                    thl_get_collider(collision, ref)->shape.centre)
            ->count += !(ref & THL_DYNAMIC_BIT);
    }
    uint32_t first = 0;
    for (thl_bin *bin = broad_phase->bins; bin < broad_phase->bins + THL_BINS_PER_CELL; bin++) {
        const uint32_t count = bin->count;
        *bin = (thl_bin){.bounds = THL_EMPTY_FIXED_AABB, .first = first};
        first += count;
    }
    for (thl_collider_ref ref = record->colliders.resting.first; ref != THL_NO_COLLIDER;
         ref = thl_get_collider(collision, ref)->next) {
        const thl_collider *collider = thl_get_collider(collision, ref);
        if (!(ref & THL_DYNAMIC_BIT)) {
            add_entry(broad_phase,
                      thl_get_bin(&collision->sim->scale, broad_phase, collider->shape.centre),
                      collider, ref);
        }
    }
    record->colliders.broad_phase_dirty = false;
    return true;
}

void thl_add_to_broad_phase(thl_collision *collision, thl_cell_record *record,
                            thl_collider_ref ref) {
    thl_static_broad_phase *broad_phase = record->colliders.broad_phase;
    record->colliders.broad_phase_dirty |=
        !broad_phase || broad_phase->capacity < record->colliders.resting.count;
    if (!broad_phase || record->colliders.broad_phase_dirty) {
        return;
    }
    const thl_collider *collider = thl_get_collider(collision, ref);
    thl_bin *target_bin = thl_get_bin(&collision->sim->scale, broad_phase, collider->shape.centre);
    // Each following bin shifts by one, by moving its first entry to its end.
    for (thl_bin *bin = &broad_phase->bins[THL_BINS_PER_CELL - 1]; bin > target_bin; bin--) {
        broad_phase->entries[bin->first + bin->count] = broad_phase->entries[bin->first];
        bin->first++;
    }
    add_entry(broad_phase, target_bin, collider, ref);
}

void thl_remove_from_broad_phase(thl_collision *collision, thl_cell_record *record,
                                 thl_collider_ref ref) {
    if (record->colliders.broad_phase_dirty) {
        return;
    }
    thl_static_broad_phase *broad_phase = record->colliders.broad_phase;
    thl_bin *target_bin = thl_get_bin(&collision->sim->scale, broad_phase,
                                      thl_get_collider(collision, ref)->shape.centre);
    if (target_bin->count > MAX_INCREMENTAL_BIN_SIZE) {
        record->colliders.broad_phase_dirty = true;
        return;
    }
    thl_bin_entry *entry = &broad_phase->entries[target_bin->first];
    while (entry->slot != ref) {
        entry++;
    }
    *entry = broad_phase->entries[target_bin->first + --target_bin->count];
    for (thl_bin *bin = target_bin + 1; bin < broad_phase->bins + THL_BINS_PER_CELL; bin++) {
        bin->first--;
        broad_phase->entries[bin->first] = broad_phase->entries[bin->first + bin->count];
    }
}

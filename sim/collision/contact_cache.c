#include "sim/collision/contact_cache.h"

#include "sim/collision/contacts.h"
#include "sim/collision/queries.h"

/// The cache bounds extend ahead by this many times the last displacement.
static constexpr int LOOKAHEAD_MOVES = 48;

/// Returns a value proportional to the time until `position`, moving by `displacement`, enters the
/// interval from `min` to `max`. Returns -1 if it is already inside, so that this axis cannot
/// separate the two.
static int64_t get_entry_time(int32_t position, int32_t min, int32_t max, int32_t displacement,
                              int32_t other_displacement) {
    if (position >= min && position <= max) {
        return -1;
    }
    const bool approaches = position < min ? displacement > 0 : displacement < 0;
    const int64_t gap = position < min ? (int64_t)min - position : (int64_t)position - max;
    return approaches ? gap * THL_MAX(other_displacement, -(int64_t)other_displacement) : INT64_MAX;
}

static void exclude_interval(int32_t position, int32_t min, int32_t max, int32_t *bounds_min,
                             int32_t *bounds_max) {
    *bounds_min = position > max ? THL_MAX(*bounds_min, max + 1) : *bounds_min;
    *bounds_max = position < min ? THL_MIN(*bounds_max, min - 1) : *bounds_max;
}

static void intersect_bounds(thl_fixed_aabb *bounds, thl_fixed_aabb other) {
    *bounds = (thl_fixed_aabb){
        {THL_MAX(bounds->min.x, other.min.x), THL_MAX(bounds->min.z, other.min.z)},
        {THL_MIN(bounds->max.x, other.max.x), THL_MIN(bounds->max.z, other.max.z)}};
}

/// Returns a box in which the centre of `mover_shape` can move without changing whether it overlaps
/// `other`. The centre is inside `contact_box`, the AABB of their Minkowski sum, so only the
/// rounded corners matter. The result has one corner on such an arc, and lies inside or outside it.
static thl_fixed_aabb get_near_contact_bounds(const thl_shape *mover_shape, const thl_shape *other,
                                              thl_fixed_aabb contact_box) {
    const thl_fixed_point position = mover_shape->centre;
    const int32_t radius_sum = mover_shape->radius + other->radius;
    const double dx =
        (double)thl_get_axis_gap(position.x, other->centre.x, mover_shape->half_x + other->half_x);
    const double dz =
        (double)thl_get_axis_gap(position.z, other->centre.z, mover_shape->half_z + other->half_z);
    // Deep inside, the largest box has its corner at 45 degrees. Elsewhere use the arc's nearest
    // point.
    const bool is_deep = THL_MAX(dx, dz) <= 0.7 * radius_sum;
    const double scale = is_deep ? 0 : radius_sum / sqrt(dx * dx + dz * dz);
    const int32_t arc_x = (int32_t)(is_deep ? 0.7 * radius_sum : dx * scale);
    const int32_t arc_z = (int32_t)(is_deep ? 0.7 * radius_sum : dz * scale);
    // The margin covers rounding.
    const bool overlaps = thl_shapes_overlap(mover_shape, other);
    const int32_t margin = overlaps ? -!is_deep : 2;
    const thl_fixed_aabb inner =
        thl_expand_aabb(contact_box, arc_x - radius_sum + margin, arc_z - radius_sum + margin);
    const thl_fixed_aabb outer = {{position.x > other->centre.x ? inner.max.x : INT32_MIN,
                                   position.z > other->centre.z ? inner.max.z : INT32_MIN},
                                  {position.x > other->centre.x ? INT32_MAX : inner.min.x,
                                   position.z > other->centre.z ? INT32_MAX : inner.min.z}};
    const thl_fixed_aabb bounds = overlaps ? inner : outer;
    return thl_aabb_contains(bounds, position) ? bounds : (thl_fixed_aabb){position, position};
}

typedef struct cache_query {
    const thl_collision *collision;
    thl_dynamic_collider *mover;
    bool has_overlap;
} cache_query;

/// Clips the mover's cache bounds to where its contact with one static collider cannot change.
static inline void clip_cache_bounds(void *context, thl_collider_ref other,
                                     const thl_shape *shape) {
    cache_query *query = context;
    const thl_shape *mover_shape = &query->mover->collider.shape;
    const thl_fixed_point position = mover_shape->centre;
    const thl_fixed_point displacement = query->mover->displacement;
    thl_fixed_aabb *bounds = &query->mover->cache_bounds;
    const thl_fixed_aabb contact_box = thl_get_swept_aabb(thl_get_shape_aabb(shape), mover_shape);
    if (!thl_aabb_contains(contact_box, position)) {
        if (get_entry_time(position.x, contact_box.min.x, contact_box.max.x, displacement.x,
                           displacement.z) >= get_entry_time(position.z, contact_box.min.z,
                                                             contact_box.max.z, displacement.z,
                                                             displacement.x)) {
            exclude_interval(position.x, contact_box.min.x, contact_box.max.x, &bounds->min.x,
                             &bounds->max.x);
        } else {
            exclude_interval(position.z, contact_box.min.z, contact_box.max.z, &bounds->min.z,
                             &bounds->max.z);
        }
        return;
    }
    if (thl_shapes_overlap(mover_shape, shape)) {
        thl_prefetch(thl_get_collider(query->collision, other), 1);
        query->has_overlap = true;
    }
    intersect_bounds(bounds, get_near_contact_bounds(mover_shape, shape, contact_box));
}

static void get_lookahead_interval(int32_t position, int32_t displacement, int32_t max_extent,
                                   int32_t *min, int32_t *max) {
    const int32_t margin = max_extent / 16;
    const int32_t lookahead =
        (int32_t)THL_MIN(THL_MAX((int64_t)displacement * LOOKAHEAD_MOVES, 2 * margin - max_extent),
                         max_extent - 2 * margin);
    *min = position - margin + THL_MIN(lookahead, 0);
    *max = position + margin + THL_MAX(lookahead, 0);
}

static void reset_cache_bounds(const thl_collision *collision, thl_dynamic_collider *mover) {
    const thl_fixed_point position = mover->collider.shape.centre;
    const int32_t max_extent = thl_get_max_cache_extent(&collision->sim->scale);
    get_lookahead_interval(position.x, mover->displacement.x, max_extent,
                           &mover->cache_bounds.min.x, &mover->cache_bounds.max.x);
    get_lookahead_interval(position.z, mover->displacement.z, max_extent,
                           &mover->cache_bounds.min.z, &mover->cache_bounds.max.z);
}

/// Returns whether the contacts with static colliders may have changed, and prefetches those
/// colliders. It reads only the broad phase, so their cache misses can overlap.
static bool update_cache_bounds(thl_collision *collision, uint32_t slot, bool *complete) {
    cache_query query = {collision, &collision->dynamic.items[slot], false};
    const thl_collider *collider = &query.mover->collider;
    const bool had_static_contact = collider->contact_count > query.mover->dynamic_contact_count;
    if (had_static_contact) {
        const thl_contact *contact = &collision->contacts.items[collider->first_contact];
        thl_prefetch(
            thl_get_collider(
                collision,
                contact->ends[!thl_get_contact_end(contact, slot | THL_DYNAMIC_BIT)].collider),
            1);
    }
    const bool succeeded = thl_query_static_colliders(
        collision, thl_get_swept_aabb(query.mover->cache_bounds, &collider->shape), collider->mask,
        clip_cache_bounds, &query);
    if (!succeeded) {
        query.mover->cache_bounds = THL_EMPTY_FIXED_AABB;
        *complete = false;
    }
    return had_static_contact || query.has_overlap;
}

/// The bins of one cell that a query will read.
typedef struct prefetch_item {
    const thl_cell_record *record;
    thl_tile_bounds bins;
} prefetch_item;

/// Resets the cache bounds of `slots`. Each query then follows a chain of pointers that miss the
/// CPU cache, so each level is prefetched for the whole batch at once.
static void reset_and_prefetch(thl_collision *collision, const uint32_t *slots, uint32_t count) {
    prefetch_item items[2 * THL_CONTACT_CACHE_BATCH];
    uint32_t item_count = 0;
    const thl_chunk_map *records = &collision->cells->records;
    for (uint32_t i = 0; i < count; i++) {
        const thl_fixed_point position = collision->dynamic.items[slots[i]].collider.shape.centre;
        thl_prefetch(&records->entries[thl_chunk_map_hash_key(
                         records, thl_get_cell_key(&collision->sim->scale, position))],
                     1);
    }
    for (uint32_t i = 0; i < count; i++) {
        thl_dynamic_collider *mover = &collision->dynamic.items[slots[i]];
        reset_cache_bounds(collision, mover);
        const thl_tile_bounds bins = thl_get_candidate_bins(
            collision, thl_get_swept_aabb(mover->cache_bounds, &mover->collider.shape));
        const thl_tile_bounds keys = thl_get_cells_of_bins(bins);
        for (thl_chunk_key key = thl_get_first_chunk_key(keys);
             key.z <= keys.max_row && item_count < THL_COUNT_OF(items);
             key = thl_get_next_chunk_key(keys, key)) {
            items[item_count] = (prefetch_item){thl_find_cell_record(collision->cells, key),
                                                thl_clip_bins_to_cell(key, bins)};
            thl_prefetch(items[item_count].record, 1);
            item_count += items[item_count].record != nullptr;
        }
    }
    // Nearly every query reads one or two rows. Fixed counts avoid mispredicted loop exits.
    const thl_bin *rows[2 * THL_COUNT_OF(items)];
    const thl_bin_entry *entries[THL_COUNT_OF(rows)];
    uint32_t row_count = 0;
    for (const prefetch_item *item = items; item < items + item_count; item++) {
        const thl_static_broad_phase *broad_phase = item->record->colliders.broad_phase;
        for (int end = 0; broad_phase && end < 2; end++) {
            const int32_t row = end ? item->bins.max_row : item->bins.min_row;
            rows[row_count] = &broad_phase->bins[row * THL_BINS_PER_SIDE + item->bins.min_column];
            entries[row_count] = broad_phase->entries;
            thl_prefetch(rows[row_count++], 2 * sizeof(thl_bin));
        }
    }
    for (uint32_t i = 0; i < row_count; i++) {
        thl_prefetch(entries[i] + rows[i]->first, 5 * sizeof(thl_bin_entry));
    }
}

uint32_t thl_update_cache_bounds(thl_collision *collision, const uint32_t *slots, uint32_t count,
                                 uint32_t *changed_slots, bool *complete) {
    reset_and_prefetch(collision, slots, count);
    uint32_t changed_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        changed_slots[changed_count] = slots[i];
        changed_count += update_cache_bounds(collision, slots[i], complete);
    }
    return changed_count;
}

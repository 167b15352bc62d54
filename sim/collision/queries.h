// Broad-phase AABB queries. The order of the results depends on the edit history.
#ifndef THL_COLLISION_QUERIES_H
#define THL_COLLISION_QUERIES_H

#include "sim/collision/colliders.h"

/// Called for each collider that may overlap the query box.
typedef void thl_collider_callback(void *context, thl_collider_ref ref, const thl_shape *shape);

/// Rebuilds a cell's static broad phase. Returns false if out of memory.
[[nodiscard]] bool thl_rebuild_broad_phase(thl_collision *collision, thl_cell_record *record);

// These two functions update a cell's broad phase for one static collider, or else mark it as
// dirty. A removal does not shrink a bin's bounds or layers.

void thl_add_to_broad_phase(thl_collision *collision, thl_cell_record *record,
                            thl_collider_ref ref);

void thl_remove_from_broad_phase(thl_collision *collision, thl_cell_record *record,
                                 thl_collider_ref ref);

// The queries are inline so that the callback is inlined too.

static inline void thl_query_dynamic_colliders(const thl_collision *collision, thl_fixed_aabb box,
                                               thl_collider_callback *callback, void *context) {
    const double metres_per_unit = collision->sim->scale.metres_per_unit;
    const int32_t half_x = (box.max.x - box.min.x) / 2 + 1;
    const int32_t half_z = (box.max.z - box.min.z) / 2 + 1;
    const thl_fixed_point centre = {box.min.x + half_x, box.min.z + half_z};
    for (int size_class = 0; size_class < THL_SIZE_CLASSES; size_class++) {
        if (collision->class_counts[size_class] == 0) {
            continue;
        }
        const thl_grid *grid = &collision->grids[size_class];
        const thl_fixed_aabb centres = thl_expand_aabb(box, collision->class_extents[size_class],
                                                       collision->class_extents[size_class]);
        for (thl_grid_scan scan =
                 thl_grid_scan_box(grid, &collision->sim->scale, centre,
                                   (half_x + 1) * metres_per_unit, (half_z + 1) * metres_per_unit);
             thl_grid_scan_next(&scan);) {
            if (thl_aabb_contains(centres, scan.disc->centre)) {
                callback(context, scan.slot | THL_DYNAMIC_BIT,
                         &collision->dynamic.items[scan.slot].collider.shape);
            }
        }
    }
}

/// Returns the bins that can contain the centre of a static collider that overlaps `box`.
static inline thl_tile_bounds thl_get_candidate_bins(const thl_collision *collision,
                                                     thl_fixed_aabb box) {
    const int32_t shift = collision->sim->scale.tile_shift + THL_BIN_SHIFT;
    const thl_fixed_aabb centres =
        thl_expand_aabb(box, collision->static_extent, collision->static_extent);
    return (thl_tile_bounds){centres.min.x >> shift, centres.min.z >> shift, centres.max.x >> shift,
                             centres.max.z >> shift};
}

static inline thl_tile_bounds thl_get_cells_of_bins(thl_tile_bounds bins) {
    return (thl_tile_bounds){bins.min_column >> THL_BIN_SHIFT, bins.min_row >> THL_BIN_SHIFT,
                             bins.max_column >> THL_BIN_SHIFT, bins.max_row >> THL_BIN_SHIFT};
}

/// Returns the part of `bins` in the cell `key`, in that cell's own bin coordinates.
static inline thl_tile_bounds thl_clip_bins_to_cell(thl_chunk_key key, thl_tile_bounds bins) {
    const int32_t left = key.x * THL_BINS_PER_SIDE;
    const int32_t top = key.z * THL_BINS_PER_SIDE;
    return (thl_tile_bounds){THL_MAX(bins.min_column - left, 0), THL_MAX(bins.min_row - top, 0),
                             THL_MIN(bins.max_column - left, THL_BINS_PER_SIDE - 1),
                             THL_MIN(bins.max_row - top, THL_BINS_PER_SIDE - 1)};
}

static inline void thl_query_cell_bins(const thl_cell_record *record, thl_tile_bounds bins,
                                       thl_fixed_aabb box, uint32_t mask,
                                       thl_collider_callback *callback, void *context) {
    const thl_static_broad_phase *broad_phase = record->colliders.broad_phase;
    const thl_tile_bounds local_bins = thl_clip_bins_to_cell(record->key, bins);
    for (int32_t row = local_bins.min_row; row <= local_bins.max_row; row++) {
        for (int32_t column = local_bins.min_column; column <= local_bins.max_column; column++) {
            const thl_bin *bin = &broad_phase->bins[row * THL_BINS_PER_SIDE + column];
            const uint32_t count =
                thl_aabbs_overlap(bin->bounds, box) && bin->layers & mask ? bin->count : 0;
            for (uint32_t i = 0; i < count; i++) {
                const thl_bin_entry *entry = &broad_phase->entries[bin->first + i];
                if (thl_aabbs_overlap(thl_get_shape_aabb(&entry->shape), box)) {
                    callback(context, entry->slot, &entry->shape);
                }
            }
        }
    }
}

/// Skips bins that have none of the layers in `mask`. Returns false if out of memory.
[[nodiscard]] static inline bool thl_query_static_colliders(thl_collision *collision,
                                                            thl_fixed_aabb box, uint32_t mask,
                                                            thl_collider_callback *callback,
                                                            void *context) {
    const thl_tile_bounds bins = thl_get_candidate_bins(collision, box);
    const thl_tile_bounds keys = thl_get_cells_of_bins(bins);
    for (thl_chunk_key key = thl_get_first_chunk_key(keys); key.z <= keys.max_row;
         key = thl_get_next_chunk_key(keys, key)) {
        thl_cell_record *record = thl_find_cell_record(collision->cells, key);
        if (record && record->colliders.broad_phase_dirty &&
            !thl_rebuild_broad_phase(collision, record)) {
            return false;
        }
        if (record && record->colliders.broad_phase) {
            thl_query_cell_bins(record, bins, box, mask, callback, context);
        }
    }
    return true;
}

#endif

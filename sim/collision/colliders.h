// The colliders of the game's objects, and the contacts between them.
//
// A small resting object has a static collider, in its cell's broad phase. A moving or large object
// has a dynamic collider, in the grid of its size class. Only a moving collider that is due
// searches for contacts.
#ifndef THL_COLLISION_COLLIDERS_H
#define THL_COLLISION_COLLIDERS_H

#include "sim/collision/id_map.h"
#include "sim/collision/static_broad_phase.h"
#include "sim/core/bitset.h"
#include "sim/spatial/cell_table.h"
#include "sim/vehicles/store.h"

#include <tidehaul/objects.h>

/// Each holds colliders four times as large as the previous one.
static constexpr int THL_SIZE_CLASSES = 6;
static constexpr uint32_t THL_COLLIDERS_PER_BLOCK = 512;

/// The serialized state of an object, except for its position in lists.
typedef struct thl_object_state {
    uint64_t id;
    uint64_t user_value;
    thl_shape shape;
    uint32_t layers, mask;
    bool moving;
    thl_fixed_point velocity; ///< In fixed-point units per tick.
    int64_t moved_tick;       ///< The tick when it was last due.
    thl_vehicle vehicle;
} thl_object_state;

typedef struct thl_collider {
    thl_shape shape;
    uint32_t layers, mask;
    uint32_t contact_count;
    uint32_t first_contact;
    thl_collider_ref previous, next; ///< In its cell's list.
    uint32_t cached_contact;         ///< See thl_has_contact. Not serialized; may be stale.
    uint64_t id;                     ///< 0 in a free slot.
    uint64_t user_value;
} thl_collider;

typedef struct thl_dynamic_collider {
    thl_collider collider;
    /// While its centre is inside, it touches the same static colliders. Emptied once it leaves.
    /// Not serialized.
    thl_fixed_aabb cache_bounds;
    thl_fixed_point velocity;
    thl_fixed_point displacement; ///< Its last move, which orients `cache_bounds`. Not serialized.
    int64_t moved_tick;
    thl_vehicle vehicle;
    uint32_t dynamic_contact_count;
    uint32_t due_ticks; ///< In the last step; 0 if it was not due.
    uint8_t size_class;
    bool moving;
} thl_dynamic_collider;

/// A pair of colliders that overlap. It is a node in the contact list of each.
typedef struct thl_contact {
    struct {
        thl_collider_ref collider;
        uint32_t previous, next;
    } ends[2];
} thl_contact;

typedef struct thl_collision {
    const thl_sim_context *sim;
    thl_cell_table *cells;
    thl_vehicle_locator locator;

    uint64_t last_id;
    /// Allocated in blocks, because reallocating one large array would stall a tick.
    THL_ARRAY(thl_collider *) static_blocks;
    uint32_t block_count, static_count;
    thl_collider_ref first_free_static; ///< A free list, linked by `next`.
    THL_ARRAY(thl_dynamic_collider) dynamic;
    /// Serialized, because moving colliders are updated in slot order.
    thl_handle_pool dynamic_slots;
    thl_collider_list attached; ///< Colliders attached to vehicles. They are in no cell.
    THL_ARRAY(thl_contact) contacts;
    thl_handle_pool contact_slots;
    /// The last step's events, and from `reported_count` on the end events for the next step, which
    /// are serialized. There is always capacity for every contact to end.
    THL_ARRAY(thl_contact_event) events;
    uint32_t reported_count, event_count;

    // The remaining fields are derived or per-tick data, and are not serialized.
    thl_id_map id_map;
    thl_grid grids[THL_SIZE_CLASSES];
    uint32_t class_counts[THL_SIZE_CLASSES];
    int32_t class_extents[THL_SIZE_CLASSES], static_extent; ///< The maximum half extents so far.
    thl_bitset moving_bits, due_bits;                       ///< Indexed by dynamic slot.
    THL_ARRAY(uint32_t) due, cache_misses;
    uint32_t due_count;
} thl_collision;

static inline thl_dynamic_collider *thl_get_dynamic_collider(const thl_collision *collision,
                                                             thl_collider_ref ref) {
    return &collision->dynamic.items[ref & ~THL_DYNAMIC_BIT];
}

static inline thl_collider *thl_get_collider(const thl_collision *collision, thl_collider_ref ref) {
    return ref & THL_DYNAMIC_BIT
               ? &thl_get_dynamic_collider(collision, ref)->collider
               : &collision->static_blocks
                      .items[ref / THL_COLLIDERS_PER_BLOCK][ref % THL_COLLIDERS_PER_BLOCK];
}

static inline bool thl_layers_match(const thl_collider *a, const thl_collider *b) {
    return (a->layers & b->mask) && (b->layers & a->mask);
}

/// Returns the maximum side of any `cache_bounds`. A change to a static collider invalidates caches
/// within this distance, so it is capped for large tiles.
static inline int32_t thl_get_max_cache_extent(const thl_scale *scale) {
    return 1 << THL_MIN(scale->tile_shift + THL_BIN_SHIFT, THL_GRID_CELL_SHIFT + 1);
}

static inline uint32_t thl_get_collider_count(const thl_collision *collision) {
    return collision->id_map.count;
}

void thl_collision_init(thl_collision *collision, thl_cell_table *cells,
                        thl_vehicle_locator locator);

void thl_collision_release(thl_collision *collision);

thl_object_state thl_get_collider_state(const thl_collision *collision, thl_collider_ref ref);

/// Adds a collider, or replaces `old` and takes over its contacts. Its cell must be loaded. Returns
/// false, and changes nothing, if out of memory.
[[nodiscard]] bool thl_put_collider(thl_collision *collision, thl_collider_ref old,
                                    const thl_object_state *state);

/// Loads a collider into a dynamic slot that is already allocated.
[[nodiscard]] bool thl_restore_dynamic_collider(thl_collision *collision, uint32_t slot,
                                                const thl_object_state *state);

bool thl_needs_dynamic_collider(const thl_scale *scale, const thl_object_state *state);

void thl_remove_collider(thl_collision *collision, thl_collider_ref ref);

void thl_remove_cell_colliders(thl_collision *collision, thl_cell_record *record);

/// Moves a moving collider. Returns THL_NOT_READY if the new cell is not loaded, or
/// THL_ERROR_MEMORY; in both cases the collider does not move.
[[nodiscard]] thl_status thl_move_collider(thl_collision *collision, uint32_t slot,
                                           thl_fixed_point position);

/// Discards the last step's events. Called at the start of a step.
void thl_clear_reported_contacts(thl_collision *collision);

/// Moves the due colliders and updates their contacts, after the vehicles have moved. Returns false
/// if out of memory; the remaining work is then retried in the next tick.
[[nodiscard]] bool thl_collision_step(thl_collision *collision, const thl_due_cells *due_cells);

/// Sets the velocity of the moving collider in the dynamic `slot`, in fixed-point units per tick.
static inline void thl_set_collider_velocity(thl_collision *collision, uint32_t slot,
                                             thl_fixed_point velocity) {
    collision->dynamic.items[slot].velocity = velocity;
}

#endif

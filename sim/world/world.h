// A world owns the simulation context, the vehicle store, the cell table and the four systems. The
// systems do not include each other: the world orders their steps and passes data between them.
#ifndef THL_WORLD_WORLD_H
#define THL_WORLD_WORLD_H

#include "sim/collision/colliders.h"
#include "sim/rail/rail.h"
#include "sim/streaming/cell_store.h"
#include "sim/streaming/streamer.h"
#include "sim/traffic/traffic.h"

/// The slots whose poses changed recently, so that a hand-over can omit the rest. Not serialized.
typedef struct thl_dirty_poses {
    THL_ARRAY(uint32_t) slots; ///< May contain duplicates. The top bit marks a teleport.
    uint32_t count;
    /// The index of the first slot that a command added after the last step.
    uint32_t first_command_index;
    /// The list has every change since a hand-over at this tick or later.
    int64_t complete_from_tick;
} thl_dirty_poses;

struct thl_world {
    thl_world_desc desc;
    thl_sim_context sim;
    thl_ground *ground;
    thl_sea *sea;
    thl_navigator *navigator;
    thl_vehicle_store vehicles;
    thl_cell_table cells;
    thl_cell_store cell_store;

    thl_traffic traffic;
    thl_rail rail;
    thl_collision collision;
    thl_streamer streamer;

    // The remaining fields are not serialized.
    thl_dirty_poses dirty_poses;
    thl_cell_record *building_cell; ///< Set during the game's `build` callback.
    bool in_callback;
    uint32_t backlog_ticks; ///< Consecutive ticks in which route requests were left queued.

    THL_ARRAY(thl_pose_type) pose_types;
    THL_ARRAY(uint32_t) pose_slots;
    THL_ARRAY(uint8_t) cell_bytes;
    THL_ARRAY(thl_due_object) due_objects;
    THL_ARRAY(uint64_t) found_ids;
};

/// Fails with THL_ERROR_BUSY inside one of the world's own callbacks.
[[nodiscard]] thl_status thl_world_check_not_in_callback(const thl_world *world, thl_error *error);

[[nodiscard]] thl_status thl_check_cell_source(const thl_cell_source *source, thl_error *error);

/// Loads and unloads up to `cells_per_tick` cells each.
[[nodiscard]] thl_status thl_world_update_streaming(thl_world *world, thl_error *error);

/// Returns a locator for the vehicles of every role.
thl_vehicle_locator thl_world_get_locator(const thl_world *world);

/// Returns the vehicles that keep cells active, as of the last step.
thl_busy_vehicles thl_world_get_busy_vehicles(const thl_world *world);

/// Validates `vehicle` and writes its position. If `vehicle` is the null handle, returns THL_OK and
/// does not write `position`.
[[nodiscard]] thl_status thl_world_resolve_attachment(const thl_world *world, thl_vehicle vehicle,
                                                      thl_fixed_point *position, thl_error *error);

[[nodiscard]] thl_status thl_world_check_type(const thl_world *world, uint16_t index,
                                              thl_vehicle_role role, thl_error *error);

[[nodiscard]] thl_status thl_world_check_vehicle(const thl_world *world, thl_vehicle vehicle,
                                                 thl_error *error);

/// Validates `vehicle`, and rejects it unless it has `role`.
[[nodiscard]] thl_status thl_world_check_role(const thl_world *world, thl_vehicle vehicle,
                                              thl_vehicle_role role, thl_error *error);

[[nodiscard]] thl_status thl_world_check_train(const thl_world *world, thl_train train,
                                               thl_error *error);

/// Validates `place`, and writes its position in fixed point.
[[nodiscard]] thl_status thl_world_check_position(const thl_world *world, thl_place place,
                                                  thl_fixed_point *position, thl_error *error);

/// Returns the position and level of a vehicle of `type_data` at `point`.
thl_place thl_world_waypoint_to_place(const thl_world *world,
                                      const thl_vehicle_type_data *type_data, thl_waypoint point);

/// Records that a command changed the pose of `slot`.
void thl_world_mark_pose_dirty(thl_world *world, uint32_t slot, bool teleported);

void thl_world_mark_train_dirty(thl_world *world, const thl_train_data *train);

/// Records the poses that the last step changed, and discards those from before the previous step.
void thl_world_record_moved_poses(thl_world *world);

#endif

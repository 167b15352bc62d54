// Submits the world's poses to a lift: all of them, or those that changed since its last hand-over.
#include "sim/core/error.h"
#include "sim/lift/lift.h"
#include "sim/rail/sections.h"
#include "sim/world/world.h"

static constexpr uint32_t TELEPORTED_BIT = 0x80000000U;

/// The handle pool increments on both allocation and release, so its lowest bit is redundant.
static uint16_t get_pose_generation(uint32_t generation) {
    return (uint16_t)(generation >> 1);
}

const thl_pose3 *thl_batch_find_vehicle(const thl_batch *batch, thl_vehicle vehicle) {
    return vehicle.generation & 1U
               ? thl_batch_find(batch, vehicle.slot, get_pose_generation(vehicle.generation))
               : nullptr;
}

/// On failure the dirty list is incomplete, so the next hand-overs submit every pose.
static bool reserve_dirty_slots(thl_world *world, uint32_t extra_count) {
    thl_dirty_poses *dirty = &world->dirty_poses;
    const uint32_t max_count = 4 * world->vehicles.handles.slot_count + 64;
    if (dirty->count + extra_count <= max_count &&
        THL_RESERVE(&world->sim.allocator, dirty->slots, dirty->count + extra_count)) {
        return true;
    }
    dirty->complete_from_tick = world->sim.tick + 1;
    return false;
}

void thl_world_mark_pose_dirty(thl_world *world, uint32_t slot, bool teleported) {
    if (reserve_dirty_slots(world, 1)) {
        world->dirty_poses.slots.items[world->dirty_poses.count++] =
            slot | (teleported ? TELEPORTED_BIT : 0);
    }
}

void thl_world_mark_train_dirty(thl_world *world, const thl_train_data *train) {
    thl_dirty_poses *dirty = &world->dirty_poses;
    if (reserve_dirty_slots(world, train->section_count)) {
        for (uint32_t i = 0; i < train->section_count; i++) {
            dirty->slots.items[dirty->count + i] = train->sections.items[i].slot;
        }
        dirty->count += train->section_count;
    }
}

void thl_world_record_moved_poses(thl_world *world) {
    thl_dirty_poses *dirty = &world->dirty_poses;
    const uint32_t kept_count = dirty->count - dirty->first_command_index;
    if (kept_count > 0) {
        memmove(dirty->slots.items, dirty->slots.items + dirty->first_command_index,
                kept_count * sizeof(uint32_t));
    }
    dirty->count = kept_count;
    dirty->complete_from_tick = THL_MAX(dirty->complete_from_tick, world->sim.tick - 1);
    const uint32_t moved_count = world->traffic.moved_count;
    if (moved_count > 0 && reserve_dirty_slots(world, moved_count)) {
        memcpy(dirty->slots.items + kept_count, world->traffic.active.items,
               moved_count * sizeof(uint32_t));
        dirty->count += moved_count;
    }
    if (2 * world->rail.moving_section_count > world->vehicles.handles.slot_count) {
        // A hand-over will submit all poses anyway.
        dirty->complete_from_tick = THL_MAX(dirty->complete_from_tick, world->sim.tick);
    } else {
        uint32_t cursor = 0;
        for (const thl_train_data *train;
             (train = thl_rail_pop_moved_train(&world->rail, &cursor));) {
            thl_world_mark_train_dirty(world, train);
        }
    }
    dirty->first_command_index = dirty->count;
}

/// A train needs no ground, because its track stores its own heights.
static bool is_on_unloaded_ground(const thl_world *world, uint32_t slot) {
    return world->ground->is_streaming &&
           thl_get_vehicle_role(&world->vehicles, slot) != THL_ROLE_SECTION &&
           !thl_ground_is_loaded(
               world->ground,
               thl_get_cell_key(&world->sim.scale, thl_get_body(&world->vehicles, slot)->position));
}

static thl_pose2 get_pose(const thl_world *world, uint32_t slot) {
    const uint16_t generation =
        get_pose_generation(world->vehicles.handles.slots.items[slot].generation);
    if (!thl_handle_is_slot_used(&world->vehicles.handles, slot) ||
        is_on_unloaded_ground(world, slot)) {
        return (thl_pose2){.generation = generation, .carrier = THL_CARRIER_NONE};
    }
    if (thl_get_vehicle_role(&world->vehicles, slot) == THL_ROLE_SECTION) {
        thl_pose2 pose = thl_get_section_pose(&world->rail, thl_get_section(&world->rail, slot));
        pose.generation = generation;
        return pose;
    }
    const thl_body *body = thl_get_body(&world->vehicles, slot);
    const thl_point position = thl_from_fixed(&world->sim.scale, body->position);
    return (thl_pose2){
        .x = position.x,
        .z = position.z,
        .heading = thl_angle_to_radians(body->heading),
        .type = body->type,
        .generation = generation,
        .carrier = body->layer == THL_LAYER_DECK ? THL_CARRIER_DECK : THL_CARRIER_GROUND,
    };
}

thl_status thl_world_hand_over(thl_world *world, thl_lift *lift, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE_POINTER(lift, error);
    THL_REQUIRE(lift->mailbox.ground == world->ground, error,
                "the lift was not made for this world's ground: use thl_world_lift_desc");
    const thl_dirty_poses *dirty = &world->dirty_poses;
    // A patch costs about twice as much per pose as a full submission.
    const bool patch = lift->mailbox.from_world &&
                       lift->mailbox.clock.tick >= dirty->complete_from_tick &&
                       dirty->count < world->vehicles.handles.slot_count / 2;
    const uint32_t count = patch ? dirty->count : world->vehicles.handles.slot_count;
    const thl_allocator *allocator = &world->sim.allocator;
    // Sharing this memory with traffic saves a tenth of the memory per vehicle.
    thl_pose2 *poses = thl_traffic_borrow_scratch(&world->traffic, count * sizeof *poses);
    if (!poses || !THL_RESERVE(allocator, world->pose_types, world->vehicles.type_count) ||

        !THL_RESERVE(allocator, world->pose_slots, patch ? count : 0)) {
        return THL_OUT_OF_MEMORY(error, "the hand-over");
    }
    for (uint32_t i = 0; i < world->vehicles.type_count; i++) {
        world->pose_types.items[i] = world->vehicles.types.items[i].type.pose;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot =
            patch ? (world->pose_slots.items[i] = dirty->slots.items[i] & ~TELEPORTED_BIT) : i;
        poses[i] = get_pose(world, slot);
    }
    for (uint32_t i = 0; i < dirty->count; i++) {
        if (dirty->slots.items[i] & TELEPORTED_BIT) {
            poses[patch ? i : dirty->slots.items[i] & ~TELEPORTED_BIT].teleported = true;
        }
    }
    const thl_hand_over hand_over = {
        .tick = world->sim.tick,
        .types = world->pose_types.items,
        .type_count = world->vehicles.type_count,
        .poses = poses,
        .pose_count = count,
        .patch = patch,
        .slots = patch ? world->pose_slots.items : nullptr,
    };
    THL_TRY(thl_lift_hand_over(lift, &hand_over, error));
    lift->mailbox.from_world = true;
    return THL_OK;
}

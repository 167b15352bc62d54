#include "sim/lift/update_mailbox.h"

#include "sim/core/error.h"
#include "sim/lift/lift.h"

static bool has_new_types(const thl_update_mailbox *mailbox, const thl_hand_over *hand_over) {
    if (!hand_over->types) {
        return false;
    }
    bool is_equal = hand_over->type_count == mailbox->type_count;
    for (uint32_t i = 0; is_equal && i < hand_over->type_count; i++) {
        is_equal = thl_pose_types_equal(&hand_over->types[i], &mailbox->types.items[i]);
    }
    return !is_equal;
}

static thl_status check_counts(const thl_hand_over *hand_over, thl_error *error) {
    THL_REQUIRE(hand_over->tick >= -THL_MAX_TICK && hand_over->tick <= THL_MAX_TICK, error,
                "tick must be within 2^53 of 0");
    if (hand_over->pose_count > THL_MAX_POSES) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "pose_count is %u; the limit is %d",
                        hand_over->pose_count, THL_MAX_POSES);
    }
    if (hand_over->type_count > THL_MAX_POSE_TYPES) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "type_count is %u; the limit is %d",
                        hand_over->type_count, THL_MAX_POSE_TYPES);
    }
    THL_REQUIRE(hand_over->types || !hand_over->type_count, error, "types is NULL");
    THL_REQUIRE(hand_over->poses || !hand_over->pose_count, error, "poses is NULL");
    THL_REQUIRE(hand_over->slots || !hand_over->patch || !hand_over->pose_count, error,
                "slots is NULL in a patch");
    THL_REQUIRE(!hand_over->slots || hand_over->patch, error, "slots is set, but patch is false");
    return THL_OK;
}

/// Computes the clock after `hand_over`, and validates the slots of a patch.
static thl_status compute_next_clock(const thl_update_mailbox *mailbox,
                                     const thl_hand_over *hand_over, thl_slot_clock *clock,
                                     thl_error *error) {
    *clock = mailbox->clock;
    if (!mailbox->has_posted || hand_over->tick != clock->tick) {
        clock->previous_tick = mailbox->has_posted ? clock->tick : hand_over->tick;
        clock->tick = hand_over->tick;
        clock->stamp++;
    }
    if (!hand_over->patch) {
        clock->slot_count = hand_over->pose_count;
        return THL_OK;
    }
    for (uint32_t i = 0; i < hand_over->pose_count; i++) {
        if (hand_over->slots[i] >= THL_MAX_POSES) {
            return THL_FAIL(error, THL_ERROR_LIMIT, "slots[%u] is %u, but must be below %d", i,
                            hand_over->slots[i], THL_MAX_POSES);
        }
        clock->slot_count = THL_MAX(clock->slot_count, hand_over->slots[i] + 1);
    }
    return THL_OK;
}

static void swap_pose_changes(thl_update_packet *packet) {
    const thl_pose_changes previous = packet->previous;
    packet->previous = packet->latest;
    packet->latest = previous;
}

/// Reserves capacity for the poses of `hand_over`. If it starts a new tick, the packet's `latest`
/// changes are merged into `previous`. On failure the packet still describes the same poses.
static bool reserve_pose_changes(const thl_lift *lift, thl_update_packet *packet,
                                 const thl_hand_over *hand_over, const thl_slot_clock *clock) {
    const thl_update_mailbox *mailbox = &lift->mailbox;
    const uint32_t slot_bound = THL_MAX(mailbox->max_slot_count, clock->slot_count);
    const bool starts_new_tick = clock->stamp != mailbox->clock.stamp && packet->latest.count > 0;
    const bool can_swap =
        starts_new_tick && (packet->latest.covers_all_slots || packet->previous.count == 0);
    const uint32_t kept_count = starts_new_tick ? 0 : packet->latest.count;
    const uint32_t added_slot_count =
        hand_over->patch ? clock->slot_count - mailbox->clock.slot_count : 0;
    if (!thl_pose_changes_reserve(
            can_swap ? &packet->previous : &packet->latest, &lift->allocator,
            THL_MIN(kept_count + added_slot_count + hand_over->pose_count, slot_bound),
            hand_over->patch || kept_count ? slot_bound : 0)) {
        return false;
    }
    if (can_swap) {
        swap_pose_changes(packet);
    } else if (starts_new_tick) {
        const thl_pose_changes *latest = &packet->latest;
        if (!thl_pose_changes_reserve(&packet->previous, &lift->allocator,
                                      THL_MIN(packet->previous.count + latest->count, slot_bound),
                                      slot_bound)) {
            return false;
        }
        for (uint32_t i = 0; i < latest->count; i++) {
            thl_pose_changes_put(&packet->previous, thl_pose_changes_get_slot(latest, i),
                                 latest->poses.items[i], latest->heights.items[i]);
        }
    }
    if (kept_count == 0) {
        thl_pose_changes_clear(&packet->latest);
    }
    return true;
}

/// New slots get THL_POSE_SNAP_BIT, since the back end's previous poses for them are stale.
static void copy_poses(const thl_lift *lift, thl_pose_changes *changes,
                       const thl_hand_over *hand_over, uint32_t slot_count) {
    const uint32_t first_new_slot = lift->mailbox.clock.slot_count;
    changes->covers_all_slots |= !hand_over->patch;
    if (!hand_over->patch && changes->count == 0) {
        thl_pose_changes_fill(changes, &lift->scale, hand_over->poses, slot_count);
        for (uint32_t slot = first_new_slot; slot < slot_count; slot++) {
            changes->poses.items[slot].bits |= THL_POSE_SNAP_BIT;
        }
        return;
    }
    const thl_packed_pose empty =
        thl_pose_with_state((thl_packed_pose){.bits = THL_POSE_SNAP_BIT}, THL_SLOT_EMPTY);
    for (uint32_t slot = first_new_slot; slot < slot_count; slot++) {
        thl_pose_changes_put(changes, slot, empty, (thl_end_heights){});
    }
    for (uint32_t i = 0; i < hand_over->pose_count; i++) {
        const thl_pose2 *pose = &hand_over->poses[i];
        thl_pose_changes_put(changes, hand_over->patch ? hand_over->slots[i] : i,
                             thl_pack_pose(&lift->scale, pose),
                             (thl_end_heights){pose->front_height, pose->rear_height});
    }
}

static void copy_types(thl_lift *lift, thl_update_packet *packet, const thl_hand_over *hand_over) {
    for (uint32_t i = 0; i < hand_over->type_count; i++) {
        lift->mailbox.types.items[i] = hand_over->types[i];
        (void)thl_contact_model_init(&packet->contact_models.items[i], &hand_over->types[i], i,
                                     nullptr);
    }
    lift->mailbox.type_count = packet->contact_model_count = hand_over->type_count;
    packet->contact_models_changed = true;
}

static bool fill_packet(thl_lift *lift, thl_update_packet *packet, const thl_hand_over *hand_over,
                        const thl_slot_clock *clock, bool types_changed) {
    thl_update_mailbox *mailbox = &lift->mailbox;
    const thl_allocator *allocator = &lift->allocator;
    const uint32_t type_count = types_changed ? hand_over->type_count : 0;
    if (!THL_RESERVE(allocator, mailbox->types, type_count) ||
        !THL_RESERVE(allocator, packet->contact_models, type_count) ||
        (mailbox->ground &&
         !thl_chunk_changes_gather(&packet->chunks, allocator, mailbox->ground,
                                   mailbox->ground_revision, &mailbox->sent_chunks)) ||
        !reserve_pose_changes(lift, packet, hand_over, clock)) {
        return false;
    }
    if (types_changed) {
        copy_types(lift, packet, hand_over);
    }
    if (mailbox->sea && mailbox->sea->schedule.revision != mailbox->sea_revision) {
        thl_weather_schedule_copy(&packet->schedule, &mailbox->sea->schedule);
        packet->schedule_changed = true;
        mailbox->sea_revision = packet->schedule.revision;
    }
    copy_poses(lift, &packet->latest, hand_over, clock->slot_count);
    packet->clock = mailbox->clock = *clock;
    mailbox->max_slot_count = THL_MAX(mailbox->max_slot_count, clock->slot_count);
    mailbox->ground_revision = mailbox->ground ? mailbox->ground->revision : 0;
    mailbox->has_posted = true;
    mailbox->from_world = false;
    return true;
}

thl_status thl_lift_hand_over(thl_lift *lift, const thl_hand_over *hand_over, thl_error *error) {
    THL_REQUIRE_POINTER(lift, error);
    THL_REQUIRE_POINTER(hand_over, error);
    THL_TRY(check_counts(hand_over, error));
    thl_update_mailbox *mailbox = &lift->mailbox;
    const bool types_changed = has_new_types(mailbox, hand_over);
    for (uint32_t i = 0; types_changed && i < hand_over->type_count; i++) {
        THL_TRY(thl_contact_model_init(&(thl_contact_model){}, &hand_over->types[i], i, error));
    }
    thl_slot_clock clock;
    THL_TRY(compute_next_clock(mailbox, hand_over, &clock, error));

    const bool is_merge = atomic_exchange(&mailbox->posted, nullptr) != nullptr;
    const uint32_t index = is_merge ? mailbox->last_posted : 1 - mailbox->last_posted;
    const bool filled =
        fill_packet(lift, &mailbox->packets[index], hand_over, &clock, types_changed);
    if (filled || is_merge) {
        mailbox->last_posted = index;
        atomic_store(&mailbox->posted, &mailbox->packets[index]);
    }
    return filled ? THL_OK : THL_OUT_OF_MEMORY(error, "the hand-over");
}

thl_update_packet *thl_mailbox_receive(thl_update_mailbox *mailbox) {
    return atomic_exchange(&mailbox->posted, nullptr);
}

void thl_update_packet_clear(thl_update_packet *packet) {
    thl_pose_changes_clear(&packet->previous);
    thl_pose_changes_clear(&packet->latest);
    packet->contact_models_changed = false;
}

void thl_mailbox_release(thl_update_mailbox *mailbox, const thl_allocator *allocator) {
    for (size_t i = 0; i < THL_COUNT_OF(mailbox->packets); i++) {
        thl_update_packet *packet = &mailbox->packets[i];
        thl_pose_changes_release(&packet->previous, allocator);
        thl_pose_changes_release(&packet->latest, allocator);
        thl_chunk_changes_release(&packet->chunks, allocator);
        thl_release(allocator, packet->contact_models.items);
    }
    thl_release(allocator, mailbox->types.items);
    thl_chunk_map_release(&mailbox->sent_chunks, allocator);
}

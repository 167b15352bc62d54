// The simulation thread's side of the lift: a lock-free mailbox that passes hand-overs (pose
// submissions) to the frame thread.
//
// A hand-over fills a packet and posts it. If the previous packet is still posted, the hand-over
// reclaims it and merges into it. Otherwise the frame thread owns that packet, and has finished
// with the one before. Two packets are therefore enough, and neither thread waits.
#ifndef THL_LIFT_UPDATE_MAILBOX_H
#define THL_LIFT_UPDATE_MAILBOX_H

#include "sim/lift/chunk_changes.h"
#include "sim/lift/contact_model.h"
#include "sim/lift/pose_changes.h"

#include <stdatomic.h>
#include <tidehaul/lift.h>

/// The tick and slot count after a hand-over.
typedef struct thl_slot_clock {
    int64_t tick;
    /// The tick of the last hand-over whose tick differed; initially equal to `tick`.
    int64_t previous_tick;
    /// Incremented when `tick` changes. A slot is interpolated only if it was last written with the
    /// current stamp.
    uint32_t stamp;
    uint32_t slot_count;
} thl_slot_clock;

typedef struct thl_update_packet {
    thl_slot_clock clock;
    thl_pose_changes previous; ///< From ticks before the clock's. Applied first, with stamp - 1.
    thl_pose_changes latest; ///< Both may include slots beyond clock.slot_count, which are skipped.
    thl_chunk_changes chunks;
    THL_ARRAY(thl_contact_model) contact_models;
    uint32_t contact_model_count;
    bool contact_models_changed;
    bool schedule_changed;
    thl_weather_schedule schedule;
} thl_update_packet;

typedef struct thl_update_mailbox {
    const thl_ground *ground;
    uint64_t ground_revision;
    thl_chunk_map sent_chunks;
    const thl_sea *sea; ///< The host's sea, as opposed to the lift's copy.
    uint64_t sea_revision;
    THL_ARRAY(thl_pose_type) types;
    uint32_t type_count;
    thl_slot_clock clock;
    uint32_t max_slot_count; ///< Over all hand-overs so far.
    bool has_posted;
    bool from_world; ///< The last hand-over came from a world, so that world's next may be a patch.
    thl_update_packet packets[2];
    uint32_t last_posted;
    _Atomic(thl_update_packet *) posted;
} thl_update_mailbox;

/// Returns the posted packet, or NULL. Frame thread only. The caller owns the packet until its next
/// call, and by then must have popped all its chunks and called thl_update_packet_clear.
[[nodiscard]] thl_update_packet *thl_mailbox_receive(thl_update_mailbox *mailbox);

void thl_update_packet_clear(thl_update_packet *packet);

void thl_mailbox_release(thl_update_mailbox *mailbox, const thl_allocator *allocator);

#endif

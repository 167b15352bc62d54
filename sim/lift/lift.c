// The frame thread's side of the lift.
#include "sim/lift/lift.h"

#include "sim/core/log.h"

#include <inttypes.h>

thl_lift *thl_lift_allocate(const thl_lift_desc *desc, const thl_back_end *back_end, size_t size,
                            thl_error *error) {
    if (!desc) {
        thl_set_error(error, THL_ERROR_ARGUMENT, "desc is NULL");
        return nullptr;
    }
    thl_lift *lift = thl_allocate_object(&desc->allocator, size, error);
    if (!lift) {
        return nullptr;
    }
    if (desc->sea) {
        lift->sea = thl_sea_copy(desc->sea, &desc->allocator, error);
        if (!lift->sea) {
            thl_release(&desc->allocator, lift);
            return nullptr;
        }
        lift->mailbox.sea = desc->sea;
        lift->mailbox.sea_revision = desc->sea->schedule.revision;
    }
    const thl_ground_desc ground_defaults = thl_ground_defaults();
    lift->back_end = back_end;
    lift->allocator = desc->allocator;
    lift->scale = thl_scale_from_tile_size(desc->ground ? thl_ground_tile_size(desc->ground)
                                                        : ground_defaults.tile_size);
    lift->sea_level =
        desc->ground ? desc->ground->heightfield.sea_level : ground_defaults.sea_level;
    lift->max_tide = desc->ground ? desc->ground->high_water - lift->sea_level : THL_MAX_HEIGHT;
    lift->stale_keyframes = THL_NO_STALE_KEYFRAMES;
    lift->mailbox.ground = desc->ground;
    atomic_init(&lift->mailbox.posted, nullptr);
    thl_ring_init(&lift->batch_ring);
    thl_ring_init(&lift->query_ring);
    return lift;
}

void thl_lift_destroy(thl_lift *lift) {
    if (lift) {
        lift->back_end->release(lift);
        thl_mailbox_release(&lift->mailbox, &lift->allocator);
        thl_release(&lift->allocator, lift->sea);
        thl_release(&lift->allocator, lift);
    }
}

static thl_frame_state compute_frame_state(thl_lift *lift, thl_slot_clock clock, thl_time time) {
    const int64_t start = clock.tick - 1;
    const float fraction = time.tick < start ? 0 : time.tick > start ? 1 : time.fraction;
    const int64_t period = lift->sea ? lift->sea->desc.keyframe_ticks : 1;
    const int64_t tick_in_period = (start % period + period) % period;
    // Poses are interpolated over the whole interval between two hand-overs, and not at all if the
    // tick decreased.
    const int64_t tick_gap = clock.tick - clock.previous_tick;
    thl_frame_state frame_state = {
        .time = {start, fraction},
        .clock = clock,
        .origin = lift->origin,
        .keyframe = (start - tick_in_period) / period,
        .batch_blend = (float)(tick_in_period + 1) / (float)period,
        .frame_blend = ((float)tick_in_period + fraction) / (float)period,
        .pose_lag = tick_gap > 0 ? (1 - fraction) / (float)tick_gap : 0,
    };
    for (int i = 0; lift->sea && i < 2; i++) {
        frame_state.keyframe_stats[i] = thl_get_keyframe_stats(lift->sea, frame_state.keyframe + i);
        frame_state.keyframe_stats[i].tide =
            THL_MIN(frame_state.keyframe_stats[i].tide, lift->max_tide);
    }
    return frame_state;
}

static void apply_weather_schedule(thl_lift *lift, thl_update_packet *packet) {
    if (packet->schedule_changed) {
        lift->stale_keyframes =
            thl_weather_schedule_compare(&lift->sea->schedule, &packet->schedule);
        thl_weather_schedule_copy(&lift->sea->schedule, &packet->schedule);
        packet->schedule_changed = false;
    }
}

static thl_status finish_oldest_batch(thl_lift *lift, double timeout_seconds, thl_error *error) {
    THL_TRY(lift->back_end->wait(lift, &lift->batch_ring, timeout_seconds, error));
    thl_ring_finish_oldest(&lift->batch_ring);
    return THL_OK;
}

static thl_status finish_all_batches(thl_lift *lift, double timeout_seconds, thl_error *error) {
    while (lift->batch_ring.in_flight_count > 0) {
        THL_TRY(finish_oldest_batch(lift, timeout_seconds, error));
    }
    return THL_OK;
}

static thl_status poll_batches(thl_lift *lift, thl_error *error) {
    const thl_status status = finish_all_batches(lift, 0, error);
    return status == THL_NOT_READY ? THL_OK : status;
}

static thl_status acquire_batch(thl_lift *lift, uint32_t *ring_index, thl_error *error) {
    while ((*ring_index = thl_ring_find_free(&lift->batch_ring)) == THL_NO_RING_INDEX) {
        if (lift->batch_ring.in_flight_count == 0) {
            return THL_FAIL(error, THL_ERROR_BUSY,
                            "no batch is free: return the borrowed ones with thl_lift_return");
        }
        const uint64_t wait_count = ++lift->counters.ring_waits;
        // Logs only at powers of two, since a slow GPU would otherwise flood the log.
        if ((wait_count & (wait_count - 1)) == 0) {
            thl_log(&lift->log, THL_LOG_WARNING,
                    "an update waits for the GPU, as all batches are in use (wait %" PRIu64 ")",
                    wait_count);
        }
        const thl_status status = finish_oldest_batch(lift, lift->max_wait_seconds, error);
        if (status == THL_NOT_READY) {
            return THL_FAIL(error, THL_ERROR_TIMEOUT, "the GPU did not finish a batch within %g s",
                            lift->max_wait_seconds);
        }
        THL_TRY(status);
    }
    return THL_OK;
}

static thl_status submit_pending_packet(thl_lift *lift, thl_time time, thl_error *error) {
    thl_batch_job job = {.packet = lift->pending_packet};
    THL_TRY(acquire_batch(lift, &job.ring_index, error));
    apply_weather_schedule(lift, job.packet);
    const thl_frame_state frame_state = compute_frame_state(lift, job.packet->clock, time);
    THL_TRY(lift->back_end->update(lift, &frame_state, &job, error));
    lift->batches[job.ring_index] =
        (thl_batch){.tick = frame_state.clock.tick,
                    .origin = thl_from_fixed(&lift->scale, frame_state.origin),
                    .poses = job.poses,
                    .count = frame_state.clock.slot_count,
                    .loan = job.ring_index + 1};
    thl_ring_submit(&lift->batch_ring, job.ring_index);
    thl_update_packet_clear(job.packet);
    lift->pending_packet = nullptr;
    lift->frame_state = frame_state;
    lift->has_frame_state = true;
    lift->stale_keyframes = THL_NO_STALE_KEYFRAMES;
    lift->counters.batches++;
    lift->counters.poses += frame_state.clock.slot_count;
    if (lift->sea) {
        thl_prebuild_next_mode_table(lift->sea, frame_state.keyframe);
    }
    return poll_batches(lift, error);
}

static thl_status update_lift(thl_lift *lift, thl_time time, thl_error *error) {
    THL_TRY(poll_batches(lift, error));
    // The packet of a failed update is submitted first, since later hand-overs are relative to it.
    const bool is_retry = lift->pending_packet;
    if (is_retry) {
        THL_TRY(submit_pending_packet(lift, time, error));
    }
    lift->pending_packet = thl_mailbox_receive(&lift->mailbox);
    if (lift->pending_packet) {
        return submit_pending_packet(lift, time, error);
    }
    if (lift->has_frame_state && !is_retry) {
        const thl_frame_state frame_state =
            compute_frame_state(lift, lift->frame_state.clock, time);
        THL_TRY(lift->back_end->update(lift, &frame_state, nullptr, error));
        lift->frame_state = frame_state;
    }
    return THL_OK;
}

thl_status thl_lift_update(thl_lift *lift, thl_time time, thl_error *error) {
    THL_REQUIRE_POINTER(lift, error);
    THL_TRY(thl_check_range("time.fraction", time.fraction, 0, 1, error));
    THL_TRY(thl_lift_enter(lift, error));
    return thl_lift_leave(lift, update_lift(lift, time, error));
}

thl_status thl_lift_collect(thl_lift *lift, double seconds, thl_error *error) {
    THL_REQUIRE_POINTER(lift, error);
    THL_TRY(thl_check_range("seconds", seconds, 0, THL_MAX_WAIT_SECONDS, error));
    if (lift->batch_ring.in_flight_count == 0) {
        return lift->has_frame_state ? THL_OK : THL_NOT_READY;
    }
    THL_TRY(thl_lift_enter(lift, error));
    return thl_lift_leave(lift, finish_all_batches(lift, seconds, error));
}

thl_status thl_lift_borrow(thl_lift *lift, thl_batch *batch) {
    if (!lift || !batch) {
        return THL_ERROR_ARGUMENT;
    }
    const uint32_t index = thl_ring_borrow(&lift->batch_ring);
    *batch = index == THL_NO_RING_INDEX ? (thl_batch){} : lift->batches[index];
    return index == THL_NO_RING_INDEX ? THL_NOT_READY : THL_OK;
}

void thl_lift_return(thl_lift *lift, thl_batch *batch) {
    if (lift && batch) {
        thl_ring_return(&lift->batch_ring, batch->loan - 1);
        *batch = (thl_batch){};
    }
}

const thl_pose3 *thl_batch_find(const thl_batch *batch, uint32_t slot, uint16_t generation) {
    const thl_pose3 *pose = batch && slot < batch->count ? &batch->poses[slot] : nullptr;
    return pose && pose->generation == generation && pose->flags & THL_POSE_LIVE ? pose : nullptr;
}

thl_status thl_lift_set_origin(thl_lift *lift, thl_point origin, thl_error *error) {
    THL_REQUIRE_POINTER(lift, error);
    THL_TRY(thl_check_point("origin", origin, error));
    lift->origin = thl_to_fixed(&lift->scale, origin);
    return THL_OK;
}

uint32_t thl_lift_slot_count(const thl_lift *lift) {
    return lift->frame_state.clock.slot_count;
}

thl_status thl_lift_read_frame(thl_lift *lift, thl_frame_pose *poses, uint32_t count,
                               thl_error *error) {
    THL_REQUIRE_POINTER(lift, error);
    THL_REQUIRE(poses || count == 0, error, "poses is NULL");
    THL_REQUIRE(lift->has_frame_poses, error, "the lift was created with frame_poses off");
    if (!lift->has_frame_state) {
        return THL_NOT_READY;
    }
    THL_TRY(thl_check_range("count", count, 0, thl_lift_slot_count(lift), error));
    if (count == 0) {
        return THL_OK;
    }
    THL_TRY(thl_lift_enter(lift, error));
    return thl_lift_leave(lift, lift->back_end->read_frame(lift, poses, count, error));
}

thl_status thl_lift_read_waves(thl_lift *lift, uint32_t cascade, bool foam, thl_wave_texel *texels,
                               thl_error *error) {
    THL_REQUIRE_POINTER(lift, error);
    THL_REQUIRE_POINTER(texels, error);
    THL_REQUIRE(lift->sea, error, "the lift was created with no sea");
    THL_TRY(thl_check_range("cascade", cascade, 0, lift->sea->desc.cascade_count - 1, error));
    if (!lift->has_frame_state) {
        return THL_NOT_READY;
    }
    THL_TRY(thl_lift_enter(lift, error));
    return thl_lift_leave(lift, lift->back_end->read_waves(lift, cascade, foam, texels, error));
}

thl_water_bounds thl_lift_get_water_bounds(const thl_lift *lift) {
    const thl_frame_state *frame_state = &lift->frame_state;
    const float height = THL_MAX(frame_state->keyframe_stats[0].max_height,
                                 frame_state->keyframe_stats[1].max_height);
    return (thl_water_bounds){lift->sea_level +
                                  thl_interpolate_tide(frame_state, frame_state->frame_blend),
                              height, lift->sea ? height * lift->sea->desc.choppiness : 0};
}

thl_lift_counters thl_lift_get_counters(const thl_lift *lift) {
    thl_lift_counters counters = lift->counters;
    counters.weather_slices = lift->sea ? lift->sea->slices_built : 0;
    return counters;
}

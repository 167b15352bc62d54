// The state that the two back ends share, and the interface that each implements. A back end's
// struct has a thl_lift as its first member.
#ifndef THL_LIFT_LIFT_H
#define THL_LIFT_LIFT_H

#include "sim/lift/readback_ring.h"
#include "sim/lift/update_mailbox.h"
#include "sim/sea/mode_cache.h"

#include <tidehaul/queries.h>

static constexpr double THL_MAX_WAIT_SECONDS = 3600;

/// The time that an update presents, and the values derived from it.
typedef struct thl_frame_state {
    thl_time time;
    thl_slot_clock clock;
    thl_fixed_point origin;
    int64_t keyframe;  ///< The hand-over and the frame both lie between this keyframe and the next.
    float batch_blend; ///< The hand-over's position in that interval, from 0 to 1.
    float frame_blend; ///< The frame's position in that interval, from 0 to 1.
    float pose_lag;    ///< The interpolation weight of the previous poses, from 0 to 1.
    thl_keyframe_stats keyframe_stats[2]; ///< The statistics of `keyframe` and the next.
} thl_frame_state;

/// Returns the tide at `blend` between the frame state's two keyframes.
static inline float thl_interpolate_tide(const thl_frame_state *frame_state, float blend) {
    return thl_mix(frame_state->keyframe_stats[0].tide, frame_state->keyframe_stats[1].tide, blend);
}

/// The work of an update that has a new hand-over: one batch of poses.
typedef struct thl_batch_job {
    thl_update_packet *packet;
    uint32_t ring_index; ///< A free index in `batch_ring`.
    /// Set by the back end: the address at which the batch's poses will be.
    const thl_pose3 *poses;
} thl_batch_job;

/// A validated request, with the parameters that a back end needs to answer it.
typedef struct thl_query_job {
    const thl_request *request;
    uint32_t ring_index; ///< A free index in `query_ring`.
    /// Rays search for the water surface within this height of the still-water level.
    float wave_extent;
    float keyframes_per_second;
} thl_query_job;

typedef struct thl_back_end {
    /// These two bracket every call of the others except `release`. Both may be NULL.
    thl_status (*enter)(thl_lift *lift, thl_error *error);
    void (*leave)(thl_lift *lift);
    /// Advances the back end to `frame_state`. If `batch_job` is not NULL, consumes its packet and
    /// starts its batch. After a failure, it is called again with the same packet.
    thl_status (*update)(thl_lift *lift, const thl_frame_state *frame_state,
                         thl_batch_job *batch_job, thl_error *error);
    /// Starts a query at the lift's frame state, and sets the two array pointers of `answers`.
    thl_status (*query)(thl_lift *lift, const thl_query_job *query_job, thl_answers *answers,
                        thl_error *error);
    /// Waits up to `seconds` for the oldest in-flight entry of `ring`, which is one of the lift's
    /// two. Returns THL_OK once it is finished, or THL_NOT_READY.
    thl_status (*wait)(thl_lift *lift, const thl_readback_ring *ring, double seconds,
                       thl_error *error);
    thl_status (*read_frame)(thl_lift *lift, thl_frame_pose *poses, uint32_t count,
                             thl_error *error);
    /// Reads the keyframe after that of the lift's frame state.
    thl_status (*read_waves)(thl_lift *lift, uint32_t cascade, bool foam, thl_wave_texel *texels,
                             thl_error *error);
    /// Releases the back end's resources, even if it was only partly initialised.
    void (*release)(thl_lift *lift);
} thl_back_end;

struct thl_lift {
    // Constant after creation.
    const thl_back_end *back_end;
    thl_allocator allocator;
    thl_logger log;
    thl_scale scale;
    float sea_level;
    float max_tide;
    thl_sea *sea; ///< The lift's own copy, or NULL.
    double max_wait_seconds;
    bool has_frame_poses;
    /// For the renderer. NULL unless this is a GPU lift in the host's context.
    const struct thl_scene_view *scene_view;

    thl_update_mailbox mailbox;
    thl_readback_ring batch_ring;
    thl_batch batches[THL_RING_SIZE];

    // Accessed only by the frame thread.
    thl_update_packet *pending_packet; ///< Received, but its update failed.
    /// Invalidated by that packet. A back end must discard its copies.
    thl_stale_keyframes stale_keyframes;
    thl_fixed_point origin;
    bool has_frame_state;
    thl_frame_state frame_state; ///< The state of the last successful update.
    thl_lift_counters counters;
    thl_readback_ring query_ring;
    thl_answers answers[THL_RING_SIZE];
};

/// Allocates a zeroed back end of `size` bytes and initialises the thl_lift at its start.
[[nodiscard]] thl_lift *thl_lift_allocate(const thl_lift_desc *desc, const thl_back_end *back_end,
                                          size_t size, thl_error *error);

[[nodiscard]] static inline thl_status thl_lift_enter(thl_lift *lift, thl_error *error) {
    return lift->back_end->enter ? lift->back_end->enter(lift, error) : THL_OK;
}

/// Ends what thl_lift_enter began, and returns `status`.
[[nodiscard]] static inline thl_status thl_lift_leave(thl_lift *lift, thl_status status) {
    if (lift->back_end->leave) {
        lift->back_end->leave(lift);
    }
    return status;
}

#endif

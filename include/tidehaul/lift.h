// A lift is a pose solver: it converts 2D poses to 3D poses on the terrain, decks and waves. A
// hand-over is the submission of one tick's 2D poses to it. Create a lift with thl_lift_create_gpu
// (gpu.h) or thl_lift_create_reference (reference.h); this interface is the same for both.
//
// Threads: one thread at a time submits hand-overs (the simulation thread), and one at a time
// updates (the frame thread, which for a GPU lift has the OpenGL context current). They may be the
// same thread, and need no lock if they differ. Any thread may borrow batches.
#ifndef TIDEHAUL_LIFT_H
#define TIDEHAUL_LIFT_H

#include <tidehaul/pose.h>
#include <tidehaul/sea.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct thl_lift thl_lift;

typedef struct thl_lift_desc {
    /// Read at creation and by every hand-over, so it must stay valid for those calls. NULL means
    /// open sea everywhere.
    const thl_ground *ground;
    /// Has the same lifetime requirement. NULL means still water, with no ocean computation.
    const thl_sea *sea;
    thl_allocator allocator;
} thl_lift_desc;

/// A pose submission: the simulation's input to the lift for one tick. The arrays are copied.
typedef struct thl_hand_over {
    /// Within 2^53 of 0. Any value may follow another: repeating a tick edits it, and a jump seeks.
    int64_t tick;
    /// All pose types, or NULL to keep the previous ones. Resubmitting unchanged types costs only a
    /// comparison.
    const thl_pose_type *types;
    uint32_t type_count;
    const thl_pose2 *poses;
    uint32_t pose_count;
    /// False: poses[i] goes to slot i, and there are no other slots. True: poses[i] goes to
    /// slots[i], and the other slots are unchanged.
    bool patch;
    const uint32_t *slots; ///< Each below THL_MAX_POSES. Read only if `patch` is true.
} thl_hand_over;

/// The 3D poses of all slots at one tick, read back to the CPU.
typedef struct thl_batch {
    int64_t tick;
    thl_point origin; ///< Add it to a pose's x and z to get world coordinates.
    /// Indexed by slot. Owned by the lift, and valid until thl_lift_return.
    const thl_pose3 *poses;
    uint32_t count;
    uint32_t loan; ///< Internal to the lift.
} thl_batch;

/// Bounds on the water surface, in metres, for culling.
typedef struct thl_water_bounds {
    float level;    ///< The still-water level, including the tide.
    float vertical; ///< The maximum displacement above or below `level`.
    float sideways; ///< The maximum displacement from the rest position in x and z.
} thl_water_bounds;

/// Totals since creation.
typedef struct thl_lift_counters {
    uint64_t batches;      ///< Batches submitted to the back end.
    uint64_t poses;        ///< Slots in those batches.
    uint64_t points, rays; ///< Queried.
    uint64_t ring_waits;   ///< Times that an update blocked because all four batches were in use.
    uint64_t chunks_taken; ///< Changed ground chunks sent to the back end.
    uint64_t cascade_keyframes; ///< Ocean work: 1 per cascade per keyframe computed.
    uint64_t weather_slices;    ///< CPU work for weather changes: 8 per complete mode table.
} thl_lift_counters;

/// Destroys a lift. No batch may be borrowed and no hand-over may be running. If a GPU lift's
/// context is lost, destroyed or not current, only its CPU memory is freed; it calls the
/// thl_gl_loader (gpu.h) to detect that. Accepts NULL. Frame thread.
void thl_lift_destroy(thl_lift *lift);

/// Submits one tick's 2D poses. Copies the poses, and any types, ground chunks and weather that
/// changed. Makes no OpenGL call and never blocks: hand-overs that no update has consumed are
/// merged. An invalid pose is not an error; its result has THL_POSE_INVALID set. Simulation thread,
/// once per tick.
thl_status thl_lift_hand_over(thl_lift *lift, const thl_hand_over *hand_over, thl_error *error);

/// Advances the lift to a frame's `time`. Consumes the newest hand-over, starts solving it into a
/// batch, collects finished batches, and interpolates the ocean and the frame poses to `time`.
/// Frame thread, once per frame.
///
/// The interpolation interval runs from the tick before the newest hand-over to that hand-over, and
/// `time` is clamped to it: after submitting tick n, pass {n - 1, fraction}. The call blocks only
/// if all four batches are in use. An error loses no data, and the next update retries.
/// THL_ERROR_DEVICE, or a persistent THL_ERROR_TIMEOUT, means that the GPU is lost: destroy the
/// lift and create another.
thl_status thl_lift_update(thl_lift *lift, thl_time time, thl_error *error);

/// Collects finished batch readbacks between updates, waiting up to `seconds` (0 to 3600) for each.
/// Returns THL_OK if the last update's batch can be borrowed, and THL_NOT_READY if it is still
/// pending. Frame thread.
thl_status thl_lift_collect(thl_lift *lift, double seconds, thl_error *error);

/// Borrows the newest finished batch, and writes it to `batch`. Returns THL_NOT_READY until the
/// first is finished. Release it with thl_lift_return within a tick or two, because there are only
/// four. Never blocks. Any thread.
thl_status thl_lift_borrow(thl_lift *lift, thl_batch *batch);

/// Releases a borrowed batch, and zeroes `*batch`. Does nothing for an empty batch. Any thread.
void thl_lift_return(thl_lift *lift, thl_batch *batch);

/// Returns the pose in `slot` of `batch` if it is live and has this `generation`, and otherwise
/// NULL. A batch lags the simulation, so the slot may have held another vehicle. The pointer is
/// valid while the batch is borrowed.
const thl_pose3 *thl_batch_find(const thl_batch *batch, uint32_t slot, uint16_t generation);

/// Sets the floating origin: from the next update on, x and z of results are relative to `origin`,
/// rounded to the fixed-point grid. Keep it within a few kilometres of the camera. Default (0, 0).
/// Frame thread.
thl_status thl_lift_set_origin(thl_lift *lift, thl_point origin, thl_error *error);

/// Returns the number of pose slots at the last update. Frame thread.
uint32_t thl_lift_slot_count(const thl_lift *lift);

/// Reads back the poses of the first `count` slots, interpolated to the last update's time, into
/// `poses`. Use it to render from a reference lift. On a GPU lift it blocks until all work has
/// finished, for at most `max_wait_seconds` or 10 s, whichever is longer; bind the buffer from
/// thl_lift_get_pose_buffer instead. Frame thread.
thl_status thl_lift_read_frame(thl_lift *lift, thl_frame_pose *poses, uint32_t count,
                               thl_error *error);

/// Reads back one `cascade` of the first keyframe at or after the last update's hand-over. Writes
/// size * size texels to `texels` in row-major order, where size is thl_sea_info.size. If `foam` is
/// false, the foam channel is 0, and a reference lift skips replaying the foam history. Slow:
/// intended for tests and tools. Frame thread.
thl_status thl_lift_read_waves(thl_lift *lift, uint32_t cascade, bool foam, thl_wave_texel *texels,
                               thl_error *error);

/// Returns bounds on the water surface at the last update's time, at negligible cost. They assume
/// that all waves crest at once, so they are conservative: ten or more times the significant wave
/// height. Frame thread.
thl_water_bounds thl_lift_get_water_bounds(const thl_lift *lift);

/// Returns the lift's work counters. Frame thread.
thl_lift_counters thl_lift_get_counters(const thl_lift *lift);

#ifdef __cplusplus
}
#endif
#endif

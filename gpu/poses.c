#include "gpu/poses.h"

#include "shaders/bindings.h"
#include "sim/core/error.h"

#include <poses.comp.h>

static constexpr int32_t ELEMENT_BYTES = 16;
static constexpr int32_t SLOT_BYTES = 52; ///< A StoredSlot of shaders/pose_history.glsl.

/// The uniforms of shaders/poses.comp. Offsets are in elements of the upload buffer.
typedef struct pose_job {
    uint32_t tasks, count, slot_count, contact_model_count;
    uint32_t stamp;
    float sea_blend, pose_lag;
    uint32_t dense_count;
    uint32_t poses_offset, slots_offset, heights_offset, end_offset;
} pose_job;

thl_status thl_gpu_poses_create_program(const thl_gl *gl, GLuint *program, thl_error *error) {
    return thl_gl_create_compute_program(gl, "tidehaul's pose shader", "", POSES_COMP, program,
                                         error);
}

thl_status thl_gpu_poses_init(thl_gpu_poses *poses, const thl_gl *gl, GLuint program,
                              bool frame_poses, thl_error *error) {
    *poses = (thl_gpu_poses){.program = program,
                             .slots.label = "tidehaul: 2D poses",
                             .contact_models.label = "tidehaul: pose types",
                             .frame_poses.label = "tidehaul: frame poses"};
    return frame_poses ? thl_gl_grow_mutable_buffer(gl, &poses->frame_poses, 0, error) : THL_OK;
}

void thl_gpu_poses_release(thl_gpu_poses *poses, const thl_gl *gl) {
    gl->DeleteBuffers(
        3, (GLuint[]){poses->slots.name, poses->contact_models.name, poses->frame_poses.name});
    for (uint32_t i = 0; i < THL_RING_SIZE; i++) {
        thl_transfer_release(&poses->batches[i], gl);
    }
}

/// Returns a job that applies `changes`, which start at `first_offset` of the upload buffer.
static pose_job create_apply_job(const thl_pose_changes *changes, uint32_t first_offset) {
    pose_job job = {
        .tasks = THL_POSES_APPLY | (changes->has_heights ? THL_POSES_HAVE_HEIGHTS : 0),
        .count = changes->count,
        .dense_count = changes->dense_count,
        .poses_offset = first_offset,
        .slots_offset = first_offset + changes->count,
    };
    job.heights_offset = job.slots_offset + (changes->count - changes->dense_count + 3) / 4;
    job.end_offset = job.heights_offset + (changes->has_heights ? (changes->count + 1) / 2 : 0);
    return job;
}

static void copy_to_upload(const thl_transfer *batch, uint32_t offset, const void *items,
                           size_t bytes) {
    if (bytes > 0) {
        memcpy((char *)batch->upload.mapped + (size_t)offset * ELEMENT_BYTES, items, bytes);
    }
}

static void copy_changes(const thl_transfer *batch, const pose_job *job,
                         const thl_pose_changes *changes) {
    copy_to_upload(batch, job->poses_offset, changes->poses.items,
                   job->count * sizeof(thl_packed_pose));
    copy_to_upload(batch, job->slots_offset, changes->slots.items,
                   (job->count - job->dense_count) * sizeof(uint32_t));
    copy_to_upload(batch, job->heights_offset, changes->heights.items,
                   changes->has_heights ? job->count * sizeof(thl_end_heights) : 0);
}

thl_status thl_gpu_poses_prepare_batch(thl_gpu_poses *poses, const thl_gl *gl,
                                       thl_batch_job *batch_job, thl_error *error) {
    const thl_update_packet *packet = batch_job->packet;
    thl_transfer *batch = &poses->batches[batch_job->ring_index];
    const size_t count = packet->clock.slot_count;
    const size_t element_count =
        create_apply_job(&packet->latest, create_apply_job(&packet->previous, 0).end_offset)
            .end_offset;
    const size_t contact_model_bytes = packet->contact_models_changed
                                           ? packet->contact_model_count * sizeof(thl_contact_model)
                                           : 0;
    THL_TRY(thl_transfer_reserve(batch, gl, element_count * ELEMENT_BYTES,
                                 count * sizeof(thl_pose3), error));
    THL_TRY(thl_gl_grow_buffer(gl, &poses->slots, count * SLOT_BYTES, poses->slots.size, 0, error));
    THL_TRY(thl_gl_grow_buffer(gl, &poses->contact_models, contact_model_bytes, 0,
                               GL_DYNAMIC_STORAGE_BIT, error));
    if (packet->contact_models_changed) {
        gl->NamedBufferSubData(poses->contact_models.name, 0, (GLsizeiptr)contact_model_bytes,
                               packet->contact_models.items);
        poses->contact_model_count = packet->contact_model_count;
    }
    batch_job->poses = batch->readback.buffer.mapped;
    return poses->frame_poses.name
               ? thl_gl_grow_mutable_buffer(gl, &poses->frame_poses, count * sizeof(thl_frame_pose),
                                            error)
               : THL_OK;
}

static void bind_program(const thl_gpu_poses *poses, thl_state_guard *guard, GLuint changes,
                         GLuint results) {
    thl_guard_use_program(guard, poses->program);
    thl_guard_bind_storage(guard, THL_POSES_SLOTS_BINDING, poses->slots.name);
    thl_guard_bind_storage(guard, THL_POSES_CONTACT_MODELS_BINDING, poses->contact_models.name);
    thl_guard_bind_storage(guard, THL_POSES_RESULTS_BINDING, results);
    thl_guard_bind_storage(guard, THL_POSES_CHANGES_BINDING, changes);
}

static void dispatch_job(const thl_gpu_poses *poses, const thl_gl *gl,
                         const thl_frame_state *frame_state, pose_job job) {
    if (job.count == 0) {
        return;
    }
    job.slot_count = frame_state->clock.slot_count;
    job.contact_model_count = poses->contact_model_count;
    GLuint words[sizeof job / sizeof(GLuint)];
    memcpy(words, &job, sizeof job);
    gl->ProgramUniform4uiv(poses->program, THL_POSES_JOB_LOCATION, THL_COUNT_OF(words) / 4, words);
    // The storage bit makes previous writes visible, and delays writes to buffer variables until
    // all previous accesses finish, such as a draw's fetches of the last frame's poses.
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    gl->DispatchCompute((job.count + THL_POSES_GROUP_SIZE - 1) / THL_POSES_GROUP_SIZE, 1, 1);
}

void thl_gpu_poses_submit_batch(thl_gpu_poses *poses, thl_state_guard *guard,
                                const thl_frame_state *frame_state,
                                const thl_batch_job *batch_job) {
    const thl_gl *gl = guard->gl;
    const thl_transfer *batch = &poses->batches[batch_job->ring_index];
    const uint32_t count = frame_state->clock.slot_count;
    pose_job previous = create_apply_job(&batch_job->packet->previous, 0);
    pose_job latest = create_apply_job(&batch_job->packet->latest, previous.end_offset);
    copy_changes(batch, &previous, &batch_job->packet->previous);
    copy_changes(batch, &latest, &batch_job->packet->latest);
    previous.stamp = frame_state->clock.stamp - 1;
    latest.stamp = frame_state->clock.stamp;

    bind_program(poses, guard, batch->upload.name, batch->readback.buffer.name);
    dispatch_job(poses, gl, frame_state, previous);
    // With one change per slot, in slot order, a single dispatch applies and solves.
    pose_job solve_job = latest;
    if (latest.dense_count < count) {
        dispatch_job(poses, gl, frame_state, latest);
        solve_job.tasks = 0;
    }
    solve_job.tasks |= THL_POSES_SOLVE;
    solve_job.count = count;
    solve_job.sea_blend = frame_state->batch_blend;
    dispatch_job(poses, gl, frame_state, solve_job);
}

void thl_gpu_poses_solve_frame(const thl_gpu_poses *poses, thl_state_guard *guard,
                               const thl_frame_state *frame_state) {
    // No changes are read, but every storage block needs a bound buffer.
    bind_program(poses, guard, poses->contact_models.name, poses->frame_poses.name);
    dispatch_job(poses, guard->gl, frame_state,
                 (pose_job){.tasks = THL_POSES_SOLVE | THL_POSES_FOR_FRAME,
                            .count = frame_state->clock.slot_count,
                            .stamp = frame_state->clock.stamp,
                            .sea_blend = frame_state->frame_blend,
                            .pose_lag = frame_state->pose_lag});
}

// The GPU implementation of thl_back_end.
#include "gpu/gpu.h"

#include "gpu/resources.h"
#include "sim/core/error.h"

/// The first dispatch of a program can block while the driver compiles it.
static constexpr double MIN_FINISH_TIMEOUT_SECONDS = 10;

static thl_status enter_context(thl_lift *lift, thl_error *error) {
    const thl_gpu *gpu = (thl_gpu *)lift;
    return gpu->own_context ? gpu->desc.own_context->enter(gpu->own_context, error) : THL_OK;
}

static void leave_context(thl_lift *lift) {
    const thl_gpu *gpu = (thl_gpu *)lift;
    if (gpu->own_context) {
        gpu->desc.own_context->leave(gpu->own_context);
    }
}

static void upload_scene(thl_gpu *gpu, const thl_frame_state *frame_state) {
    thl_scene_uniforms *scene = &gpu->scene;
    scene->origin[0] = frame_state->origin.x;
    scene->origin[1] = frame_state->origin.z;
    scene->page_hash_shift = gpu->ground.page_table_shift;
    scene->keyframe_layers[0] = thl_ocean_get_first_layer(&gpu->ocean, frame_state->keyframe);
    scene->keyframe_layers[1] = thl_ocean_get_first_layer(&gpu->ocean, frame_state->keyframe + 1);
    scene->frame_blend = frame_state->frame_blend;
    for (int i = 0; i < 2; i++) {
        const thl_keyframe_stats *stats = &frame_state->keyframe_stats[i];
        memcpy(scene->mean_wavelength[i], stats->mean_wavelength, sizeof stats->mean_wavelength);
        scene->tide[i] = stats->tide;
        scene->significant_height[i] = stats->significant_height;
    }
    gpu->gl.NamedBufferSubData(gpu->scene_buffer.name, 0, sizeof *scene, scene);
}

/// Without a new pose submission, only the frame time and the origin can change.
static bool has_frame_changed(const thl_frame_state *previous, const thl_frame_state *current) {
    return current->frame_blend != previous->frame_blend ||
           current->pose_lag != previous->pose_lag || current->origin.x != previous->origin.x ||
           current->origin.z != previous->origin.z;
}

static thl_status upload_chunks(thl_gpu *gpu, thl_state_guard *guard, thl_chunk_changes *chunks,
                                thl_error *error) {
    const uint32_t count = chunks->by_key.count;
    if (count == 0) {
        return THL_OK;
    }
    thl_profiler_begin_pass(&gpu->profiler, THL_GPU_PASS_GROUND);
    const thl_status status = thl_ground_textures_apply_changes(&gpu->ground, guard, chunks, error);
    thl_profiler_end_pass(&gpu->profiler);
    // Growing replaces a texture, even if a later step fails.
    thl_ground_textures_get_names(&gpu->ground, gpu->view.textures);
    gpu->lift.counters.chunks_taken += status == THL_OK ? count : 0;
    return status;
}

static thl_status issue_commands(thl_gpu *gpu, thl_state_guard *guard,
                                 const thl_frame_state *frame_state, thl_batch_job *batch_job,
                                 thl_error *error) {
    thl_profiler *profiler = &gpu->profiler;
    if (batch_job) {
        THL_TRY(upload_chunks(gpu, guard, &batch_job->packet->chunks, error));
        // This must be the last step that can fail, because growing the frame pose buffer discards
        // its contents.
        THL_TRY(thl_gpu_poses_prepare_batch(&gpu->poses, &gpu->gl, batch_job, error));
        thl_ocean_invalidate_keyframes(&gpu->ocean, gpu->lift.stale_keyframes);
        thl_profiler_begin_pass(profiler, THL_GPU_PASS_OCEAN);
        thl_ocean_ensure_keyframes(&gpu->ocean, guard, frame_state->keyframe);
        thl_profiler_end_pass(profiler);
    }
    const bool has_changed = batch_job || has_frame_changed(&gpu->lift.frame_state, frame_state);
    const bool solves_frame_poses =
        has_changed && gpu->desc.frame_poses && frame_state->clock.slot_count > 0;
    if (has_changed) {
        upload_scene(gpu, frame_state);
    }
    if (batch_job || solves_frame_poses) {
        thl_scene_bind(&gpu->view, guard);
    }
    if (batch_job) {
        thl_profiler_begin_pass(profiler, THL_GPU_PASS_BATCH);
        thl_gpu_poses_submit_batch(&gpu->poses, guard, frame_state, batch_job);
        thl_profiler_end_pass(profiler);
        thl_readback_insert_fence(&gpu->poses.batches[batch_job->ring_index].readback, &gpu->gl);
    }
    if (solves_frame_poses) {
        thl_profiler_begin_pass(profiler, THL_GPU_PASS_FRAME);
        thl_gpu_poses_solve_frame(&gpu->poses, guard, frame_state);
        thl_profiler_end_pass(profiler);
    }
    if (batch_job || solves_frame_poses) {
        // Covers every way in which the host can read the frame poses and the wave textures. Only a
        // batch job makes a new keyframe visible.
        gpu->gl.MemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                              GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    }
    // Issued last, because this frame does not need it: neither the batch's fence nor a draw call
    // should wait for it.
    if (thl_ocean_has_pending_cascades(&gpu->ocean, frame_state->keyframe)) {
        thl_profiler_begin_pass(profiler, THL_GPU_PASS_OCEAN);
        thl_ocean_compute_cascades(&gpu->ocean, guard,
                                   gpu->desc.spread_ocean ? 1 : THL_MAX_CASCADES);
        thl_profiler_end_pass(profiler);
    }
    gpu->lift.counters.cascade_keyframes = gpu->ocean.cascade_keyframes;
    return THL_OK;
}

static thl_status update_frame(thl_lift *lift, const thl_frame_state *frame_state,
                               thl_batch_job *batch_job, thl_error *error) {
    thl_gpu *gpu = (thl_gpu *)lift;
    thl_profiler_collect_times(&gpu->profiler);
    thl_state_guard guard;
    thl_guard_begin(&guard, &gpu->gl, gpu->desc.restore_state);
    const thl_status status = issue_commands(gpu, &guard, frame_state, batch_job, error);
    thl_guard_end(&guard);
    if (status != THL_OK) {
        // The previous frame may be drawn again, and the page table may have grown.
        upload_scene(gpu, &lift->frame_state);
    }
    return status;
}

static thl_status submit_query(thl_lift *lift, const thl_query_job *query_job, thl_answers *answers,
                               thl_error *error) {
    thl_gpu *gpu = (thl_gpu *)lift;
    THL_TRY(thl_gpu_queries_prepare(&gpu->queries, &gpu->gl, query_job, answers, error));
    thl_state_guard guard;
    thl_guard_begin(&guard, &gpu->gl, gpu->desc.restore_state);
    thl_scene_bind(&gpu->view, &guard);
    thl_profiler_begin_pass(&gpu->profiler, THL_GPU_PASS_QUERIES);
    thl_gpu_queries_submit(&gpu->queries, &guard, &lift->scale, query_job);
    thl_profiler_end_pass(&gpu->profiler);
    thl_readback_insert_fence(&gpu->queries.transfers[query_job->ring_index].readback, &gpu->gl);
    thl_guard_end(&guard);
    return THL_OK;
}

static thl_status wait_for_oldest(thl_lift *lift, const thl_readback_ring *ring,
                                  double timeout_seconds, thl_error *error) {
    thl_gpu *gpu = (thl_gpu *)lift;
    thl_transfer *transfers =
        ring == &lift->batch_ring ? gpu->poses.batches : gpu->queries.transfers;
    return thl_readback_wait(&transfers[ring->in_flight[0]].readback, &gpu->gl, timeout_seconds,
                             error);
}

/// Waits for all submitted commands, with a timeout.
static thl_status wait_until_idle(const thl_gpu *gpu, thl_error *error) {
    return thl_gl_finish_with_timeout(
        &gpu->gl, THL_MAX(gpu->desc.max_wait_seconds, MIN_FINISH_TIMEOUT_SECONDS), error);
}

static thl_status read_frame(thl_lift *lift, thl_frame_pose *poses, uint32_t count,
                             thl_error *error) {
    const thl_gpu *gpu = (thl_gpu *)lift;
    THL_TRY(wait_until_idle(gpu, error));
    gpu->gl.GetNamedBufferSubData(gpu->poses.frame_poses.name, 0,
                                  (GLsizeiptr)(count * sizeof *poses), poses);
    return THL_OK;
}

static thl_status read_waves(thl_lift *lift, uint32_t cascade, bool include_foam,
                             thl_wave_texel *texels, thl_error *error) {
    const thl_gpu *gpu = (thl_gpu *)lift;
    THL_TRY(wait_until_idle(gpu, error));
    const int32_t size = (int32_t)lift->sea->desc.size;
    const size_t count = (size_t)size * (size_t)size;
    float *scratch = thl_allocate(&lift->allocator, count, sizeof(float[4]));
    if (!scratch) {
        return THL_OUT_OF_MEMORY(error, "reading the waves");
    }
    thl_state_guard guard;
    thl_guard_begin(&guard, &gpu->gl, gpu->desc.restore_state);
    thl_ocean_read_texels(&gpu->ocean, &guard, lift->frame_state.keyframe + 1, cascade,
                          (thl_rect){0, 0, size, size}, scratch, texels);
    thl_guard_end(&guard);
    thl_release(&lift->allocator, scratch);
    for (size_t i = 0; !include_foam && i < count; i++) {
        texels[i].foam = 0;
    }
    return THL_OK;
}

static const thl_back_end GPU_BACK_END = {enter_context, leave_context,   update_frame,
                                          submit_query,  wait_for_oldest, read_frame,
                                          read_waves,    thl_gpu_release};

thl_gpu *thl_gpu_allocate(const thl_lift_desc *desc, thl_error *error) {
    return (thl_gpu *)thl_lift_allocate(desc, &GPU_BACK_END, sizeof(thl_gpu), error);
}

const thl_gpu *thl_get_shared_gpu(const thl_lift *lift) {
    return thl_get_scene_view(lift) ? (const thl_gpu *)lift : nullptr;
}

thl_gpu_times thl_lift_get_gpu_times(const thl_lift *lift) {
    return lift && lift->back_end == &GPU_BACK_END ? ((const thl_gpu *)lift)->profiler.totals
                                                   : (thl_gpu_times){};
}

uint32_t thl_lift_get_pose_buffer(const thl_lift *lift) {
    const thl_scene_view *scene = thl_get_scene_view(lift);
    return scene ? scene->pose_buffer : 0;
}

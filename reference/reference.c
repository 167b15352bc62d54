#include "reference/height_bounds.h"
#include "reference/point_queries.h"
#include "reference/pose_history.h"
#include "reference/raycast.h"
#include "reference/water.h"
#include "sim/core/error.h"
#include "sim/lift/lift.h"

#include <tidehaul/reference.h>

static constexpr int32_t POSES_PER_TASK = 16 * THL_SOLVE_BLOCK_SIZE;
static constexpr int32_t POINTS_PER_TASK = 512;
static constexpr int32_t RAYS_PER_TASK = 64;

typedef struct reference_lift {
    thl_lift lift;
    thl_tasks tasks;
    thl_heightfield heightfield; ///< Its chunks are thl_chunk_copy.
    thl_water water;
    thl_pose_history pose_history;
    THL_ARRAY(thl_contact_model) contact_models;
    uint32_t contact_model_count;
    THL_ARRAY(thl_pose3) batches[THL_RING_SIZE];
    THL_ARRAY(thl_point_answer) point_answers[THL_RING_SIZE];
    THL_ARRAY(thl_hit) hits[THL_RING_SIZE];
} reference_lift;

static thl_pose_solver prepare_solver(reference_lift *reference, const thl_frame_state *frame_state,
                                      float blend) {
    reference->water.keyframe = frame_state->keyframe;
    reference->water.blend = blend;
    for (int i = 0; i < THL_MAX_CASCADES; i++) {
        reference->water.mean_wavelength[i] =
            thl_mix(frame_state->keyframe_stats[0].mean_wavelength[i],
                    frame_state->keyframe_stats[1].mean_wavelength[i], blend);
    }
    return (thl_pose_solver){
        .heightfield = &reference->heightfield,
        .contact_models = reference->contact_models.items,
        .contact_model_count = reference->contact_model_count,
        .origin = frame_state->origin,
        .tide = thl_interpolate_tide(frame_state, blend),
        .sample_waves = reference->lift.sea ? thl_sample_pose_waves : nullptr,
        .wave_context = &reference->water,
    };
}

/// Tasks cannot compute waves lazily, so every keyframe that they may sample is computed first.
static void precompute_waves(reference_lift *reference, const bool is_requested[THL_MAX_CASCADES],
                             bool both_keyframes) {
    thl_water *water = &reference->water;
    if (!reference->tasks.run || !reference->lift.sea) {
        return;
    }
    if (both_keyframes || water->blend < 1) {
        thl_water_precompute(water, &reference->tasks, is_requested, water->keyframe);
    }
    if (both_keyframes || water->blend > 0) {
        thl_water_precompute(water, &reference->tasks, is_requested, water->keyframe + 1);
    }
}

typedef struct pose_job {
    const thl_pose_history *pose_history;
    const thl_frame_state *frame_state;
    thl_pose_solver solver;
    void *results;
} pose_job;

static void run_pose_job(reference_lift *reference, thl_range_fn *function,
                         const thl_frame_state *frame_state, float blend, void *results,
                         uint32_t count) {
    const pose_job job = {&reference->pose_history, frame_state,
                          prepare_solver(reference, frame_state, blend), results};
    bool is_requested[THL_MAX_CASCADES] = {};
    for (uint32_t type = 0; reference->tasks.run && type < reference->contact_model_count; type++) {
        const thl_contact_model *model = &reference->contact_models.items[type];
        for (int i = 0; model->floats && i < THL_MAX_CASCADES; i++) {
            is_requested[i] |=
                thl_get_cascade_weight(model, reference->water.mean_wavelength[i]) > 0;
        }
    }
    precompute_waves(reference, is_requested, false);
    thl_parallel_for(&reference->tasks, function, &job, count, POSES_PER_TASK);
}

static void solve_batch_range(const void *user, uint32_t first, uint32_t end) {
    const pose_job *job = user;
    thl_pose3 *solved = job->results;
    for (; first < end; first += THL_SOLVE_BLOCK_SIZE) {
        thl_solve_poses(&job->solver, &job->pose_history->poses.items[first],
                        &job->pose_history->heights.items[first],
                        THL_MIN(end - first, THL_SOLVE_BLOCK_SIZE), &solved[first]);
    }
}

static void solve_frame_range(const void *user, uint32_t first, uint32_t end) {
    const pose_job *job = user;
    thl_frame_pose *frame = job->results;
    for (; first < end; first += THL_SOLVE_BLOCK_SIZE) {
        const uint32_t block_size = THL_MIN(end - first, THL_SOLVE_BLOCK_SIZE);
        thl_packed_pose poses[THL_SOLVE_BLOCK_SIZE];
        thl_end_heights heights[THL_SOLVE_BLOCK_SIZE];
        thl_pose3 solved[THL_SOLVE_BLOCK_SIZE];
        for (uint32_t i = 0; i < block_size; i++) {
            thl_pose_history_interpolate(job->pose_history, first + i,
                                         job->frame_state->clock.stamp, job->frame_state->pose_lag,
                                         &poses[i], &heights[i]);
        }
        thl_solve_poses(&job->solver, poses, heights, block_size, solved);
        memcpy(&frame[first], solved, block_size * sizeof *solved);
        for (uint32_t i = 0; i < block_size; i++) {
            frame[first + i].type = (uint16_t)thl_get_pose_type(poses[i]);
        }
    }
}

/// Takes ownership of the packet's chunk copies, and recycles the ones that they replace.
static void apply_chunk_changes(reference_lift *reference, thl_chunk_changes *changes) {
    const thl_allocator *allocator = &reference->lift.allocator;
    while (changes->first) {
        thl_chunk_copy *copy = thl_chunk_changes_pop(changes);
        thl_chunk_changes_recycle(changes, allocator,
                                  thl_chunk_map_remove(&reference->heightfield.chunks, copy->key));
        if (copy->removed) {
            thl_chunk_changes_recycle(changes, allocator, copy);
        } else {
            thl_compute_height_bounds(copy);
            thl_chunk_map_put(&reference->heightfield.chunks, copy->key, copy);
        }
        reference->lift.counters.chunks_taken++;
    }
}

static thl_status update_reference(thl_lift *lift, const thl_frame_state *frame_state,
                                   thl_batch_job *job, thl_error *error) {
    if (!job) {
        return THL_OK;
    }
    reference_lift *reference = (reference_lift *)lift;
    thl_update_packet *packet = job->packet;
    const uint32_t count = frame_state->clock.slot_count;
    if (!thl_pose_history_reserve(&reference->pose_history, &lift->allocator, count) ||
        !THL_RESERVE(&lift->allocator, reference->batches[job->ring_index], count) ||
        !THL_RESERVE(&lift->allocator, reference->contact_models, packet->contact_model_count) ||
        !thl_chunk_map_reserve(&reference->heightfield.chunks, &lift->allocator,
                               reference->heightfield.chunks.count + packet->chunks.by_key.count)) {
        return THL_OUT_OF_MEMORY(error, "the reference's copy of the hand-over");
    }
    apply_chunk_changes(reference, &packet->chunks);
    thl_water_invalidate(&reference->water, lift->stale_keyframes);
    if (packet->contact_models_changed) {
        reference->contact_model_count = packet->contact_model_count;
        for (uint32_t i = 0; i < packet->contact_model_count; i++) {
            reference->contact_models.items[i] = packet->contact_models.items[i];
        }
    }
    thl_pose_history_apply(&reference->pose_history, &packet->previous,
                           frame_state->clock.stamp - 1, count);
    thl_pose_history_apply(&reference->pose_history, &packet->latest, frame_state->clock.stamp,
                           count);

    thl_pose3 *solved = reference->batches[job->ring_index].items;
    run_pose_job(reference, solve_batch_range, frame_state, frame_state->batch_blend, solved,
                 count);
    job->poses = solved;
    return THL_OK;
}

typedef struct query_context {
    thl_query_scene scene;
    const thl_request *request;
    thl_point_answer *points;
    thl_hit *hits;
} query_context;

static void query_point_range(const void *user, uint32_t first, uint32_t end) {
    const query_context *context = user;
    for (; first < end; first += THL_WATER_SAMPLE_BLOCK_SIZE) {
        thl_query_points(&context->scene, &context->request->points[first],
                         THL_MIN(end - first, THL_WATER_SAMPLE_BLOCK_SIZE), context->request->asks,
                         &context->points[first]);
    }
}

static void raycast_range(const void *user, uint32_t first, uint32_t end) {
    const query_context *context = user;
    for (uint32_t i = first; i < end; i++) {
        const thl_packed_ray ray =
            thl_pack_ray(&context->scene.heightfield->scale, &context->request->rays[i]);
        context->hits[i] = thl_raycast_scene(&context->scene, &ray);
    }
}

static thl_status run_query(thl_lift *lift, const thl_query_job *job, thl_answers *answers,
                            thl_error *error) {
    reference_lift *reference = (reference_lift *)lift;
    const thl_request *request = job->request;
    if (!THL_RESERVE(&lift->allocator, reference->point_answers[job->ring_index],
                     request->point_count) ||
        !THL_RESERVE(&lift->allocator, reference->hits[job->ring_index], request->ray_count)) {
        return THL_OUT_OF_MEMORY(error, "the answers");
    }
    // Queries sample the same time as the frame's poses.
    const thl_pose_solver solver =
        prepare_solver(reference, &lift->frame_state, lift->frame_state.frame_blend);
    const thl_query_scene scene = {solver.heightfield, lift->sea ? &reference->water : nullptr,
                                   solver.origin,      solver.heightfield->sea_level + solver.tide,
                                   job->wave_extent,   job->keyframes_per_second};
    const query_context context = {scene, request, reference->point_answers[job->ring_index].items,
                                   reference->hits[job->ring_index].items};
    if (request->ray_count > 0 || request->asks & ~(uint32_t)THL_ASK_SOLID_HEIGHT) {
        precompute_waves(reference, (bool[THL_MAX_CASCADES]){true, true, true, true},
                         request->asks & THL_ASK_WATER_VELOCITY);
    }
    thl_parallel_for(&reference->tasks, query_point_range, &context, request->point_count,
                     POINTS_PER_TASK);
    thl_parallel_for(&reference->tasks, raycast_range, &context, request->ray_count, RAYS_PER_TASK);
    answers->points = context.points;
    answers->hits = context.hits;
    return THL_OK;
}

/// All work is synchronous, so there is nothing to wait for.
static thl_status wait_for_oldest([[maybe_unused]] thl_lift *lift,
                                  [[maybe_unused]] const thl_readback_ring *ring,
                                  [[maybe_unused]] double seconds,
                                  [[maybe_unused]] thl_error *error) {
    return THL_OK;
}

static thl_status read_frame(thl_lift *lift, thl_frame_pose *frame, uint32_t count,
                             [[maybe_unused]] thl_error *error) {
    run_pose_job((reference_lift *)lift, solve_frame_range, &lift->frame_state,
                 lift->frame_state.frame_blend, frame, count);
    return THL_OK;
}

static thl_status read_waves(thl_lift *lift, uint32_t cascade, bool foam, thl_wave_texel *texels,
                             [[maybe_unused]] thl_error *error) {
    reference_lift *reference = (reference_lift *)lift;
    lift->counters.cascade_keyframes += thl_wave_fft_compute_texels(
        &reference->water.ffts[0], cascade, lift->frame_state.keyframe + 1, foam, texels);
    return THL_OK;
}

static void release_reference(thl_lift *lift) {
    reference_lift *reference = (reference_lift *)lift;
    for (uint32_t i = 0; i < reference->heightfield.chunks.capacity; i++) {
        thl_chunk_copy_release(reference->heightfield.chunks.entries[i].value, &lift->allocator);
    }
    thl_chunk_map_release(&reference->heightfield.chunks, &lift->allocator);
    thl_water_release(&reference->water, &lift->allocator);
    thl_pose_history_release(&reference->pose_history, &lift->allocator);
    thl_release(&lift->allocator, reference->contact_models.items);
    for (uint32_t i = 0; i < THL_RING_SIZE; i++) {
        thl_release(&lift->allocator, reference->batches[i].items);
        thl_release(&lift->allocator, reference->point_answers[i].items);
        thl_release(&lift->allocator, reference->hits[i].items);
    }
}

static const thl_back_end REFERENCE_BACK_END = {
    .update = update_reference,
    .query = run_query,
    .wait = wait_for_oldest,
    .read_frame = read_frame,
    .read_waves = read_waves,
    .release = release_reference,
};

static thl_status init_reference(reference_lift *reference, thl_error *error) {
    thl_lift *lift = &reference->lift;
    lift->has_frame_poses = true;
    reference->heightfield = (thl_heightfield){.scale = lift->scale, .sea_level = lift->sea_level};
    reference->water.keyframe_counter = &lift->counters.cascade_keyframes;
    if (!lift->sea) {
        return THL_OK;
    }
    if (!thl_water_init(&reference->water, &lift->allocator, lift->sea, &lift->scale)) {
        return THL_OUT_OF_MEMORY(error, "the reference's ocean");
    }
    return thl_wave_fft_has_float_transform(&reference->water.ffts[0])
               ? THL_OK
               : THL_FAIL(error, THL_ERROR_DEVICE,
                          "the program's own kiss_fft is not for floats, and hides the one that "
                          "the reference needs: give its kiss_fft and kiss_fft_alloc other names");
}

thl_lift *thl_lift_create_reference(const thl_lift_desc *desc, thl_error *error) {
    thl_lift *lift = thl_lift_allocate(desc, &REFERENCE_BACK_END, sizeof(reference_lift), error);
    if (lift && init_reference((reference_lift *)lift, error) != THL_OK) {
        thl_lift_destroy(lift);
        return nullptr;
    }
    return lift;
}

thl_status thl_lift_set_tasks(thl_lift *lift, thl_tasks tasks, thl_error *error) {
    THL_REQUIRE(lift && lift->back_end == &REFERENCE_BACK_END, error,
                "lift must be a reference lift");
    ((reference_lift *)lift)->tasks = tasks;
    return THL_OK;
}

#include "gpu/queries.h"

#include "shaders/bindings.h"
#include "sim/core/error.h"
#include "sim/lift/packed_query.h"

#include <point_queries.comp.h>
#include <raycast.comp.h>

static_assert(sizeof(thl_packed_ray) == 32 && sizeof(thl_hit) == 32 &&
                  sizeof(thl_point_answer) == 40,
              "must match the layouts in the query shaders");

// Windows resets a GPU that spends 2 s on one submission. So a request is split into dispatches of
// bounded cost, each submitted separately. Costs are upper bounds on the count of texture fetches.
static constexpr int32_t MAX_DISPATCH_COST = 1 << 28; ///< 0.27 s at 10^9 fetches per second.
/// thl_sample_water, with four cascades and two keyframes.
static constexpr int32_t WATER_SAMPLE_COST = 48;
static constexpr int32_t TILE_COST = 12; ///< One iteration of raycast_ground.
/// A whole point, or the start and the refinement of a ray.
static constexpr int32_t BASE_COST = 1024;

/// The uniforms of shaders/request.glsl.
typedef struct query_uniforms {
    uint32_t first_index, end_index; ///< The items of one dispatch.
    uint32_t ray_count, requested_fields;
    float wave_extent, keyframes_per_second;
} query_uniforms;

thl_status thl_gpu_queries_init(thl_gpu_queries *queries, const thl_gl *gl, thl_error *error) {
    THL_TRY(thl_gl_create_compute_program(gl, "tidehaul's point shader", "", POINT_QUERIES_COMP,
                                          &queries->points_program, error));
    return thl_gl_create_compute_program(gl, "tidehaul's ray shader", "", RAYCAST_COMP,
                                         &queries->rays_program, error);
}

void thl_gpu_queries_release(thl_gpu_queries *queries, const thl_gl *gl) {
    gl->DeleteProgram(queries->points_program);
    gl->DeleteProgram(queries->rays_program);
    for (uint32_t i = 0; i < THL_RING_SIZE; i++) {
        thl_transfer_release(&queries->transfers[i], gl);
    }
}

thl_status thl_gpu_queries_prepare(thl_gpu_queries *queries, const thl_gl *gl,
                                   const thl_query_job *job, thl_answers *answers,
                                   thl_error *error) {
    const uint32_t point_count = job->request->point_count;
    const uint32_t ray_count = job->request->ray_count;
    thl_transfer *transfer = &queries->transfers[job->ring_index];
    THL_TRY(thl_transfer_reserve(
        transfer, gl, ray_count * sizeof(thl_packed_ray) + point_count * sizeof(thl_fixed_point),
        ray_count * sizeof(thl_hit) + point_count * sizeof(thl_point_answer), error));
    answers->hits = transfer->readback.buffer.mapped;
    answers->points = (const thl_point_answer *)(answers->hits + ray_count);
    return THL_OK;
}

static uint32_t estimate_ray_cost(const thl_packed_ray *ray, const thl_scale *scale,
                                  float wave_extent) {
    const float *direction = ray->direction;
    float cost = BASE_COST;
    if (!(ray->ignores & THL_HIT_WATER)) {
        // Only the segment within `wave_extent` of still water is marched.
        const float slope = fabsf(direction[1]);
        const float metres =
            ray->length * slope > 2 * wave_extent ? 2 * wave_extent / slope : ray->length;
        cost +=
            WATER_SAMPLE_COST * THL_MIN(metres / THL_RAY_MIN_STEP_METRES, THL_RAY_MAX_WATER_STEPS);
    }
    if (~ray->ignores & (THL_HIT_TERRAIN | THL_HIT_DECK)) {
        cost += TILE_COST * ray->length * (fabsf(direction[0]) + fabsf(direction[2])) *
                scale->tiles_per_metre;
    }
    return (uint32_t)cost;
}

/// Packs the rays of one dispatch, from `first_index` on. Returns the index after the last.
static uint32_t pack_rays(const thl_query_job *job, thl_scale scale, uint32_t first_index,
                          thl_packed_ray *rays) {
    const thl_request *request = job->request;
    uint32_t index = first_index;
    for (uint32_t cost = 0; index < request->ray_count && cost < MAX_DISPATCH_COST; index++) {
        // Through a local copy, since reading `rays` back from mapped memory is slow.
        const thl_packed_ray ray = thl_pack_ray(&scale, &request->rays[index]);
        cost += estimate_ray_cost(&ray, &scale, job->wave_extent);
        rays[index] = ray;
    }
    return index;
}

/// Like pack_rays, for points.
static uint32_t pack_points(const thl_request *request, thl_scale scale, uint32_t first_index,
                            thl_fixed_point *points) {
    const uint32_t end_index =
        THL_MIN(request->point_count, first_index + MAX_DISPATCH_COST / BASE_COST);
    for (uint32_t i = first_index; i < end_index; i++) {
        points[i] = thl_pack_point(&scale, request->points[i]);
    }
    return end_index;
}

static void dispatch_queries(thl_state_guard *guard, GLuint program,
                             const query_uniforms *uniforms) {
    const uint32_t count = uniforms->end_index - uniforms->first_index;
    if (uniforms->first_index > 0) {
        guard->gl->Flush(); // Ends the submission that holds the previous dispatch.
    }
    GLuint words[2][4] = {};
    memcpy(words, uniforms, sizeof *uniforms);
    guard->gl->ProgramUniform4uiv(program, THL_QUERIES_JOB_LOCATION, 2, words[0]);
    thl_guard_use_program(guard, program);
    guard->gl->DispatchCompute((count + THL_QUERIES_GROUP_SIZE - 1) / THL_QUERIES_GROUP_SIZE, 1, 1);
}

void thl_gpu_queries_submit(thl_gpu_queries *queries, thl_state_guard *guard,
                            const thl_scale *scale, const thl_query_job *job) {
    const thl_request *request = job->request;
    thl_transfer *transfer = &queries->transfers[job->ring_index];
    query_uniforms uniforms = {.ray_count = request->ray_count,
                               .requested_fields = request->asks,
                               .wave_extent = job->wave_extent,
                               .keyframes_per_second = job->keyframes_per_second};
    thl_packed_ray *rays = transfer->upload.mapped;
    thl_fixed_point *points = (thl_fixed_point *)(rays + uniforms.ray_count);
    thl_guard_bind_storage(guard, THL_QUERIES_INPUT_BINDING, transfer->upload.name);
    thl_guard_bind_storage(guard, THL_QUERIES_RESULTS_BINDING, transfer->readback.buffer.name);
    // No barrier is needed: an update ends with one for the waves, and dispatches write disjoint
    // ranges. The last dispatch of rays and the first of points share a submission.
    for (; uniforms.first_index < uniforms.ray_count; uniforms.first_index = uniforms.end_index) {
        uniforms.end_index = pack_rays(job, *scale, uniforms.first_index, rays);
        dispatch_queries(guard, queries->rays_program, &uniforms);
    }
    for (uniforms.first_index = 0; uniforms.first_index < request->point_count;
         uniforms.first_index = uniforms.end_index) {
        uniforms.end_index = pack_points(request, *scale, uniforms.first_index, points);
        dispatch_queries(guard, queries->points_program, &uniforms);
    }
}

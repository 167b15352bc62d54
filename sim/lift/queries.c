// Query requests and their answers, in a separate ring. Unlike a batch of poses, an answer is never
// superseded by a newer one: only thl_lift_take_answers removes it.
#include "sim/core/error.h"
#include "sim/lift/lift.h"

#include <math.h>

static_assert(THL_MAX_REQUESTS == THL_RING_SIZE, "each request occupies one ring entry");

static thl_status check_array(const char *name, const void *items, uint32_t count,
                              thl_error *error) {
    if (count > THL_MAX_QUERIES) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "there are %u %s; the limit is %d", count, name,
                        THL_MAX_QUERIES);
    }
    THL_REQUIRE(items || count == 0, error, "%s is NULL", name);
    return THL_OK;
}

/// The strict bound is several times too high, which would make rays take coarser steps. The
/// surface exceeds six standard deviations with a probability of about 2e-9.
static float estimate_wave_extent(const thl_lift *lift) {
    const thl_keyframe_stats *stats = lift->frame_state.keyframe_stats;
    const float six_sigma =
        1.5F * THL_MAX(stats[0].significant_height, stats[1].significant_height);
    return fminf(six_sigma, thl_lift_get_water_bounds(lift).vertical);
}

thl_status thl_lift_query(thl_lift *lift, const thl_request *request, thl_error *error) {
    THL_REQUIRE_POINTER(lift, error);
    THL_REQUIRE_POINTER(request, error);
    THL_TRY(check_array("points", request->points, request->point_count, error));
    THL_TRY(check_array("rays", request->rays, request->ray_count, error));
    THL_TRY(thl_check_range("asks", request->asks, request->point_count > 0, THL_ASK_ALL, error));
    if (!lift->has_frame_state) {
        return THL_NOT_READY;
    }
    const thl_query_job job = {
        .request = request,
        .ring_index = thl_ring_find_free(&lift->query_ring),
        // The margin ensures that a ray crosses even a flat sea between two of its samples.
        .wave_extent = estimate_wave_extent(lift) + 0.05F,
        .keyframes_per_second =
            lift->sea ? (float)(1 / thl_get_keyframe_seconds(&lift->sea->desc)) : 0,
    };
    if (job.ring_index == THL_NO_RING_INDEX) {
        return THL_FAIL(error, THL_ERROR_BUSY,
                        "%d requests are already pending: call thl_lift_take_answers",
                        THL_MAX_REQUESTS);
    }
    thl_answers *answers = &lift->answers[job.ring_index];
    *answers = (thl_answers){.tag = request->tag,
                             .time = lift->frame_state.time,
                             .origin = thl_from_fixed(&lift->scale, lift->frame_state.origin),
                             .point_count = request->point_count,
                             .hit_count = request->ray_count};
    THL_TRY(thl_lift_enter(lift, error));
    THL_TRY(thl_lift_leave(lift, lift->back_end->query(lift, &job, answers, error)));
    thl_ring_submit(&lift->query_ring, job.ring_index);
    lift->counters.points += request->point_count;
    lift->counters.rays += request->ray_count;
    return THL_OK;
}

thl_status thl_lift_take_answers(thl_lift *lift, double seconds, thl_answers *answers,
                                 thl_error *error) {
    THL_REQUIRE_POINTER(lift, error);
    THL_REQUIRE_POINTER(answers, error);
    THL_TRY(thl_check_range("seconds", seconds, 0, THL_MAX_WAIT_SECONDS, error));
    thl_readback_ring *ring = &lift->query_ring;
    thl_ring_drop_newest(ring);
    *answers = (thl_answers){};
    if (ring->in_flight_count == 0) {
        return THL_NOT_READY;
    }
    const uint32_t oldest = ring->in_flight[0];
    THL_TRY(thl_lift_enter(lift, error));
    THL_TRY(thl_lift_leave(lift, lift->back_end->wait(lift, ring, seconds, error)));
    thl_ring_finish_oldest(ring);
    *answers = lift->answers[oldest];
    return THL_OK;
}

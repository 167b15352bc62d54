// Batched, asynchronous point queries and raycasts against the water and the ground. They behave
// the same on both back ends, and never change the simulation.
//
// Threads: call these functions on the lift's frame thread.
#ifndef TIDEHAUL_QUERIES_H
#define TIDEHAUL_QUERIES_H

#include <tidehaul/lift.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_QUERIES = 1 << 20, ///< The maximum number of points, and of rays, per request.
    THL_MAX_REQUESTS = 4,      ///< Pending requests, including the one whose results are borrowed.
    THL_MAX_RAY_METRES = 8192, ///< The maximum ray length, in metres.
    THL_MAX_RAY_TILES = 4096,  ///< The maximum ray length, in tiles.
};

/// Bit flags for the values to compute at each point. Fields that are not requested are 0.
typedef enum thl_ask {
    THL_ASK_WATER_HEIGHT = 1,
    THL_ASK_WATER_NORMAL = 2,
    THL_ASK_WATER_VELOCITY = 4,
    THL_ASK_SOLID_HEIGHT = 8,
    THL_ASK_ALL = 15,
} thl_ask;

typedef enum thl_point_flag {
    THL_POINT_INVALID = 1, ///< The point was not finite or out of range. All other fields are 0.
    THL_POINT_WET = 2,     ///< If clear, the water fields describe still water, including the tide.
    THL_POINT_HAS_DECK = 4, ///< The tile has a deck of either kind.
} thl_point_flag;

/// The result of a point query. 40 bytes.
typedef struct thl_point_answer {
    float water_height;      ///< The y of the displaced water surface at the point's x and z.
    float water_normal[3];   ///< A unit vector, pointing up.
    float water_velocity[3]; ///< The velocity of the water at the surface, in metres per second.
    float solid_height[2];   ///< Indexed by thl_level.
    uint32_t flags;          ///< thl_point_flag bits.
} thl_point_answer;

typedef enum thl_hit_kind {
    THL_HIT_NOTHING = 0,
    THL_HIT_WATER = 1,
    THL_HIT_TERRAIN = 2,
    THL_HIT_DECK = 4,
    THL_HIT_INVALID = 8, ///< One of the ray's fields was not finite or out of range.
} thl_hit_kind;

typedef struct thl_ray {
    double x, z;
    float y;            ///< Within THL_MAX_HEIGHT of 0.
    float direction[3]; ///< Any non-zero length is allowed.
    /// In metres, up to the lesser of THL_MAX_RAY_METRES and THL_MAX_RAY_TILES tiles.
    float length;
    uint32_t ignores; ///< A mask of THL_HIT_WATER, THL_HIT_TERRAIN and THL_HIT_DECK.
} thl_ray;

/// A ray's nearest intersection. If there is none, all fields except `kind` are 0. 32 bytes.
typedef struct thl_hit {
    float position[3]; ///< x and z are relative to thl_answers.origin; y is absolute.
    float distance;    ///< Metres along the ray: 0 if it starts inside terrain or a solid deck.
    float normal[3];   ///< The outward unit normal. For water it points up, from either side.
    uint32_t kind;     ///< A thl_hit_kind.
} thl_hit;

/// A batch of queries. The arrays are read only during thl_lift_query.
typedef struct thl_request {
    const thl_point *points;
    uint32_t point_count;
    uint32_t asks; ///< thl_ask bits: at least one, if there are points.
    const thl_ray *rays;
    uint32_t ray_count;
    uint64_t tag; ///< User data, copied to thl_answers.tag.
} thl_request;

/// The results of one request.
typedef struct thl_answers {
    uint64_t tag;
    thl_time time;    ///< The time of the last update before the request.
    thl_point origin; ///< Add it to a hit's x and z to get world coordinates.
    const thl_point_answer *points;
    uint32_t point_count;
    const thl_hit *hits;
    uint32_t hit_count;
} thl_answers;

/// Submits a batch of point queries and raycasts against the ground and the sea as of the last
/// update. Never blocks. Every accepted request produces results for thl_lift_take_answers. An
/// invalid point or ray is not an error; its result is flagged. Returns THL_NOT_READY until an
/// update has consumed a hand-over, and THL_ERROR_BUSY if THL_MAX_REQUESTS are already pending.
thl_status thl_lift_query(thl_lift *lift, const thl_request *request, thl_error *error);

/// Reads back the results of the oldest request into `answers`, waiting up to `seconds` (0 to
/// 3600); with 0 it never blocks. The lift owns the result arrays, which are valid until the next
/// call of this function. Returns THL_NOT_READY, with `*answers` empty, if the results are not
/// finished or no request is pending.
thl_status thl_lift_take_answers(thl_lift *lift, double seconds, thl_answers *answers,
                                 thl_error *error);

#ifdef __cplusplus
}
#endif
#endif

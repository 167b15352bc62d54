// Declarations shared by shaders/point_queries.comp and shaders/raycast.comp. In the input and the
// result buffer, rays come first and points follow.
#include "bindings.h"
#include "sampling.glsl"

layout(local_size_x = THL_QUERIES_GROUP_SIZE) in;

// Matches query_uniforms in gpu/queries.c.
layout(location = THL_QUERIES_JOB_LOCATION) uniform uvec4 job[2];
#define FIRST_INDEX job[0].x
#define END_INDEX job[0].y
#define RAY_COUNT job[0].z
#define REQUESTED_FIELDS job[0].w
#define WAVE_EXTENT uintBitsToFloat(job[1].x)
#define KEYFRAMES_PER_SECOND uintBitsToFloat(job[1].y)

// Matches sim/lift/packed_query.h.
const int INVALID_QUERY = -2147483647 - 1;

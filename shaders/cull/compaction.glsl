// Stream compaction: counts the culling results, and assigns each visible item an index in the
// output list.
#include "cull/visibility_tests.glsl"

layout(std430, binding = THL_CULL_COUNTERS_BINDING) restrict buffer CullCounters {
    uint result_totals[4];
};

// Defined by the including shader. Adds `count` to the list's length, and returns the previous
// length.
uint reserve_list_entries(uint count);

shared uint group_counts[5];
shared uint group_start;

// Counts `result` and, for a visible item, returns its list index. Every invocation must call it.
// Each workgroup sums in shared memory first, to reduce contention on the global atomics.
uint allocate_list_index(uint result) {
    uint lane = gl_LocalInvocationIndex;
    if (lane <= NO_INSTANCE) {
        group_counts[lane] = 0u;
    }
    barrier();
    uint rank = atomicAdd(group_counts[result], 1u);
    barrier();
    uint count = group_counts[min(lane, NO_INSTANCE)];
    if (lane <= VISIBLE && count > 0u && (culling.stages & THL_STAGE_COUNTERS) != 0u) {
        atomicAdd(result_totals[lane], count);
    }
    if (lane == VISIBLE && count > 0u) {
        group_start = reserve_list_entries(count);
    }
    barrier();
    return group_start + rank;
}

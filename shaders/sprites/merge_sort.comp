// One pass of a merge sort, with one invocation per key. Keys are unique, so a key's merged index
// is the sum over the sorted runs of the number of smaller keys.
//
// Only the GPU knows the key count. The pass that completes the sort writes `order`, and later
// passes do nothing.
#include "sprites/keys.glsl"

layout(local_size_x = THL_SPRITE_GROUP_SIZE) in;

layout(location = THL_JOB_LOCATION) uniform uvec4 job;
#define RUN_LENGTH job.x
#define MERGED_LENGTH job.y
#define SOURCE_OFFSET job.z // The passes alternate between the two halves of `keys`.
#define TARGET_OFFSET job.w

layout(std430, binding = THL_SORTED_BINDING) restrict writeonly buffer Order {
    uint order[]; // The last word of each key.
};

bool is_less(uvec4 a, uvec4 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z != b.z ? a.z < b.z : a.w < b.w;
}

uint count_less(uvec4 key, uint start, uint end) {
    uint low = start;
    while (low < end) {
        uint middle = (low + end) / 2u;
        if (is_less(keys[SOURCE_OFFSET + middle], key)) {
            low = middle + 1u;
        } else {
            end = middle;
        }
    }
    return low - start;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    uint count = key_count;
    if (index >= count || (RUN_LENGTH >= count && RUN_LENGTH > 1u)) {
        return;
    }
    uvec4 key = keys[SOURCE_OFFSET + index];
    uint first = index & ~(MERGED_LENGTH - 1u);
    uint target_index = first;
    for (uint start = first; start < min(first + MERGED_LENGTH, count); start += RUN_LENGTH) {
        target_index += index - start < RUN_LENGTH
                            ? index - start
                            : count_less(key, start, min(start + RUN_LENGTH, count));
    }
    if (MERGED_LENGTH >= count) {
        order[target_index] = key.w;
    } else {
        keys[TARGET_OFFSET + target_index] = key;
    }
}

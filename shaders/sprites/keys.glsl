// The indirect commands, followed by the lists that pass between the stages of a frame. Candidates
// are stored in the second half of `keys`, which the sort then overwrites.
#include "sprites/layout.h"

layout(std430, binding = THL_KEYS_BINDING) restrict buffer Keys {
    uint vertex_count, key_count, first_vertex, first_key;
    uvec4 key_groups;
    uvec3 candidate_groups;
    uint candidate_count;
    uvec4 keys[];
};

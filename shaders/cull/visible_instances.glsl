// The instance data that culling passes to drawing. The structs contain only scalars, so that they
// have no padding.
#include "cull/layout.h"

// The per-instance attributes of draw/mesh.vert.
struct Instance {
    float x, y, z;
    uint appearance;
    uint rotation_xy, rotation_zw;
    float scale_x, scale_y, scale_z;
};

struct VisibleInstance {
    Instance instance;
    uint mesh;
    uint index_in_mesh; // Among the visible instances with the same mesh.
};

layout(std430, binding = THL_VISIBLE_BINDING) restrict buffer VisibleInstances {
    VisibleInstance visible_instances[];
};
layout(std430, binding = THL_BUCKETS_BINDING) restrict buffer Buckets {
    // Indexed by mesh. There is no mesh 0, so element 0 holds the total.
    uint counts[THL_MESH_SLOTS];
    uint starts[THL_MESH_SLOTS];
};

// One invocation per visible instance, which it copies into its mesh's range of the instance
// buffer.
#include "cull/visible_instances.glsl"

layout(local_size_x = THL_CULL_GROUP_SIZE) in;

layout(std430, binding = THL_INSTANCES_BINDING) restrict writeonly buffer Instances {
    Instance instances[];
};

void main() {
    if (gl_GlobalInvocationID.x < counts[0]) {
        VisibleInstance visible = visible_instances[gl_GlobalInvocationID.x];
        instances[starts[visible.mesh] + visible.index_in_mesh] = visible.instance;
    }
}

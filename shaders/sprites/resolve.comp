// One invocation per candidate. Resolves the sprite's attachment chain to a world-space quad, culls
// it, and appends its sort keys if it is visible.
#include "sprites/coordinates.glsl"
#include "sprites/entries.glsl"
#include "sprites/quad.glsl"
#ifdef WITH_CULLER
#include "cull/visibility_tests.glsl"
#endif

layout(local_size_x = THL_SPRITE_GROUP_SIZE) in;

layout(location = THL_RESOLVE_PLANES_LOCATION) uniform vec4 planes[6];

layout(location = THL_RESOLVE_PARAMETERS_LOCATION) uniform uvec4 parameters;
#define POSE_COUNT parameters.x
#define MILLISECONDS parameters.y
#define LAYERS parameters.zw

// Matches frame_uniforms in render/sprites/draw.c.
layout(location = THL_RESOLVE_FRAME_LOCATION) uniform vec4 frame[4];
#define RIGHT frame[0].xyz
#define OUTLINE_METRES frame[0].w
#define UP frame[1].xyz
#define OUTLINE_ANGLE frame[1].w
#define SORT_AXIS frame[2].xyz
#define EYE frame[3].xyz
#define POSE_ORIGIN vec3(frame[2].w, 0, frame[3].w)

layout(std430, binding = THL_APPEARANCES_BINDING) restrict readonly buffer Appearances {
    thl_packed_appearance appearances[];
};
// Two elements per thl_frame_pose.
layout(std430, binding = THL_FRAME_POSES_BINDING) restrict readonly buffer Poses {
    uvec4 poses[];
};
layout(binding = THL_QUADS_IMAGE, rgba32ui) restrict writeonly uniform uimage2D quads;

const uint FACING_CAMERA = 0u;
const uint FACING_UP = 1u;
const uint POSE_LIVE = 1u << 16;

// In world space or, while the chain is resolved, in a sprite's local space: x right, y out and z
// down.
struct Quad {
    vec3 corner, across, down;
};

Quad transform_quad(Quad quad, mat3 axes, vec3 offset) {
    return Quad(axes * quad.corner + offset, axes * quad.across, axes * quad.down);
}

mat3 get_rotation(uvec4 placement) {
    float angle = float(int(placement.w) >> 16) * (6.28318531 / 65536.0);
    // A GPU's sine need not be exact even at 0, and the error would be visible in pixel art.
    vec2 cos_sin = angle == 0.0 ? vec2(1, 0) : vec2(cos(angle), sin(angle));
    return mat3(cos_sin.x, 0, -cos_sin.y, 0, 1, 0, cos_sin.y, 0, cos_sin.x);
}

mat3 get_scale(thl_packed_appearance appearance) {
    mat3 scale = mat3(appearance.scale);
    scale[0].x *= (appearance.state & THL_STATE_MIRRORED) != 0u ? -1.0 : 1.0;
    return scale;
}

// Returns the vector from the sprite's anchor to the point `uv` of its image.
vec3 get_anchor_offset(thl_packed_appearance appearance, vec2 uv) {
    return vec3((uv.x - appearance.anchor[0]) * appearance.size[0], 0,
                (uv.y - appearance.anchor[1]) * appearance.size[1]);
}

uint get_current_cell(thl_packed_appearance appearance) {
    uvec2 cells = unpack_halves(appearance.cells);
    uint elapsed = MILLISECONDS - appearance.start;
    uint frame_index = elapsed / unpack_halves(appearance.timing).x;
    bool once = (appearance.state & THL_STATE_PLAYS_ONCE) != 0u;
    return cells.x + (!once              ? frame_index % cells.y
                      : int(elapsed) < 0 ? 0u
                                         : min(frame_index, cells.y - 1u));
}

// Returns false if the parent's current cell has no socket `name`.
bool find_socket_offset(thl_packed_appearance parent, uint name, out vec3 offset) {
    offset = vec3(0);
    if (name == THL_NO_SOCKET) {
        return true;
    }
    uint cell = get_current_cell(parent);
    uint socket = find_socket(parent.image, cell, name);
    socket = socket != 0u ? socket : find_socket(parent.image, THL_ANY_CELL, name);
    offset = get_anchor_offset(
        parent, uintBitsToFloat(uvec2(entries[socket].corner, entries[socket].cell_size)));
    return socket != 0u && has_cell(parent.image, parent.generation, cell);
}

// Returns false if `root` is attached to a pose that is no longer live.
bool transform_to_world(thl_packed_appearance root, uvec4 placement, inout Quad quad,
                        out vec3 position) {
    mat3 vehicle_rotation = mat3(1);
    position = get_world_position(placement);
    if ((root.state & THL_STATE_ON_POSE) != 0u) {
        if (root.parent >= POSE_COUNT || (poses[2u * root.parent].w & POSE_LIVE) == 0u) {
            return false;
        }
        vehicle_rotation = quaternion_to_matrix(uintBitsToFloat(poses[2u * root.parent + 1u]));
        position = uintBitsToFloat(poses[2u * root.parent].xyz) + POSE_ORIGIN +
                   vehicle_rotation * get_relative_position(placement, uvec2(0));
    }
    uint facing = root.state & THL_STATE_FACING;
    mat3 axes = facing == FACING_CAMERA
                    ? mat3(RIGHT, cross(RIGHT, UP), -UP) * get_rotation(placement)
                : facing == FACING_UP
                    ? vehicle_rotation * get_rotation(placement)
                    : vehicle_rotation * get_rotation(placement) * mat3(1, 0, 0, 0, 0, 1, 0, -1, 0);
    quad = transform_quad(quad, axes * get_scale(root), position);
    return true;
}

bool is_potentially_visible(Quad quad, bool selected) {
    vec3 centre = quad.corner + 0.5 * (quad.across + quad.down);
    vec3 normal = cross(quad.across, quad.down);
    if (normal == vec3(0)) {
        return false;
    }
    float margin = 1e-6 * length(centre) +
                   (selected ? OUTLINE_METRES + OUTLINE_ANGLE * distance(centre, EYE) : 0.0);
    Box box = Box(centre, mat3(0.5 * quad.across + margin * normalize(quad.across),
                               0.5 * quad.down + margin * normalize(quad.down),
                               margin * normalize(normal)));
#ifdef WITH_CULLER
    return classify_box(box) == VISIBLE;
#else
    return is_in_frustum(box, planes);
#endif
}

void append_key(uvec4 key) {
    uint index = atomicAdd(key_count, 1u);
    keys[index] = key;
    if (index % THL_SPRITE_GROUP_SIZE == 0u) {
        atomicAdd(key_groups.x, 1u);
    }
}

// Returns an integer that decreases as `position` moves along SORT_AXIS.
uint get_sort_depth(vec3 position) {
    float depth = dot(position, SORT_AXIS);
    uint bits = floatBitsToUint(abs(depth));
    return depth < 0.0 ? 0x80000000u + bits : 0x80000000u - bits;
}

void resolve_sprite(uint slot) {
    uvec4 placement = placements[slot];
    thl_packed_appearance appearance = appearances[slot];
    uint layer = bitfieldExtract(appearance.state, 16, 8);
    uint cell = get_current_cell(appearance);
    if (layer < LAYERS.x || layer > LAYERS.y ||
        !has_cell(appearance.image, appearance.generation, cell)) {
        return;
    }
    Quad quad = Quad(get_anchor_offset(appearance, vec2(0)), vec3(appearance.size[0], 0, 0),
                     vec3(0, 0, appearance.size[1]));
    thl_packed_appearance node = appearance;
    uint link_count = 0u;
    bool selected = (appearance.state & THL_STATE_SELECTED) != 0u;
    for (; (node.state & THL_STATE_ON_SPRITE) != 0u; link_count++) {
        thl_packed_appearance parent = appearances[node.parent];
        vec3 offset;
        if ((parent.state & THL_STATE_VISIBLE) == 0u ||
            !find_socket_offset(parent, unpack_halves(node.timing).y, offset)) {
            return;
        }
        quad = transform_quad(quad, get_rotation(placement) * get_scale(node),
                              offset + get_relative_position(placement, uvec2(0)));
        selected = selected || (parent.state & THL_STATE_SELECTED) != 0u;
        placement = placements[node.parent];
        node = parent;
    }
    vec3 position;
    if (!transform_to_world(node, placement, quad, position) ||
        !is_potentially_visible(quad, selected)) {
        return;
    }
    Cell atlas_cell = find_cell(appearance.image, cell);
    imageStore(quads, get_quad_texel(slot, 0),
               uvec4(floatBitsToUint(quad.corner), atlas_cell.corner));
    imageStore(quads, get_quad_texel(slot, 1),
               uvec4(floatBitsToUint(quad.across), atlas_cell.size));
    imageStore(quads, get_quad_texel(slot, 2),
               uvec4(floatBitsToUint(quad.down), atlas_cell.page_and_flags));
    imageStore(quads, get_quad_texel(slot, 3),
               uvec4(appearance.tint, appearance.colour, appearance.state, 0));
    uvec4 key = uvec4(layer, get_sort_depth(position), node.sequence,
                      ((appearance.state >> 24) << 3 | link_count) << THL_SLOT_BITS | slot);
    append_key(key | uvec4(0, 0, 0, KEY_IS_BODY));
    if (selected) {
        append_key(key);
    }
}

void main() {
    if (gl_GlobalInvocationID.x < candidate_count) {
        resolve_sprite(keys[FIRST_CANDIDATE + gl_GlobalInvocationID.x].x);
    }
}

// Frustum, portal and occlusion tests for a bounding box. Every test is conservative.
// render/cull/culler.c binds the resources. Positions are in metres from the lift's origin.
#include "cull/box.glsl"
#include "cull/layout.h"

layout(std140, binding = THL_CULL_UNIFORMS_BINDING) uniform CullUniforms {
    mat4 transform;
    vec4 planes[6];
    ivec4 levels[THL_PYRAMID_LEVELS]; // Width, height, first texel.
    // The screen rectangle in which the outside is visible: min x and y, then max x and y.
    vec4 outside_rect;
    vec2 pixel_scale;
    vec2 depth_mapping; // Scale and offset from z / w to a depth that increases with distance.
    ivec2 origin;
    float metres_per_unit;
    float depth_tolerance;
    uint stages;
    uint room_count;
}
culling;

struct Room {
    vec3 centre;
    float sine;
    vec3 half_size;
    float cosine;
    vec4 visible_rect;
};

layout(std430, binding = THL_ROOMS_BINDING) restrict readonly buffer Rooms {
    Room rooms[];
};
layout(std430, binding = THL_PYRAMID_BINDING) restrict readonly buffer Pyramid {
    float max_depths[];
};

const uint OUTSIDE_FRUSTUM = 0u;
const uint BEHIND_WALLS = 1u;
const uint OCCLUDED = 2u;
const uint VISIBLE = 3u;
const uint NO_INSTANCE = 4u;

// The screen-space bounds of a box.
struct ScreenBounds {
    vec4 rect;
    float min_depth; // After `depth_mapping`.
};

ScreenBounds project_box(Box box) {
    vec4 clip_centre = culling.transform * vec4(box.centre, 1);
    mat3x4 clip_axes = mat3x4(culling.transform) * box.half_axes;
    vec3 ndc_min = vec3(1e30);
    vec2 ndc_max = vec2(-1e30);
    bool crosses_eye_plane = false;
    for (int i = 0; i < 8; i++) {
        vec4 corner = clip_centre + clip_axes * (vec3(i & 1, (i >> 1) & 1, i >> 2) * 2.0 - 1.0);
        crosses_eye_plane = crosses_eye_plane || corner.w < 1e-6;
        vec3 ndc = corner.xyz / max(corner.w, 1e-6);
        ndc_min =
            min(ndc_min, vec3(ndc.xy, ndc.z * culling.depth_mapping.x + culling.depth_mapping.y));
        ndc_max = max(ndc_max, ndc.xy);
    }
    return crosses_eye_plane ? ScreenBounds(vec4(-1, -1, 1, 1), -1e30)
                             : ScreenBounds(clamp(vec4(ndc_min.xy, ndc_max), -1.0, 1.0), ndc_min.z);
}

bool do_rects_overlap(vec4 a, vec4 b) {
    return all(lessThanEqual(max(a.xy, b.xy), min(a.zw, b.zw)));
}

// A box that is not entirely inside one room is also tested as part of the outside.
bool is_behind_walls(Box box, vec4 rect) {
    bool enclosed = false;
    bool visible = false;
    for (uint i = 0u; i < culling.room_count && !visible; i++) {
        Room room = rooms[i];
        mat3 axes = mat3(room.cosine, 0, -room.sine, 0, 1, 0, room.sine, 0, room.cosine);
        vec3 offset = abs((box.centre - room.centre) * axes);
        vec3 radii = vec3(get_projected_radius(box, axes[0]), get_projected_radius(box, axes[1]),
                          get_projected_radius(box, axes[2]));
        enclosed = enclosed || all(lessThan(offset + radii, room.half_size));
        visible = all(lessThanEqual(offset - radii, room.half_size)) &&
                  do_rects_overlap(rect, room.visible_rect);
    }
    return !visible && (enclosed || !do_rects_overlap(rect, culling.outside_rect));
}

// Hierarchical-Z test. Reads at most 5 x 5 texels, from the finest level at which they cover
// `bounds`.
bool is_occluded(ScreenBounds bounds) {
    vec2 half_screen = abs(culling.pixel_scale);
    vec4 pixels = bounds.rect * culling.pixel_scale.xyxy + half_screen.xyxy;
    ivec2 first = ivec2(max(min(pixels.xy, pixels.zw) - 0.5, 0.0));
    ivec2 last = ivec2(min(max(pixels.xy, pixels.zw) + 0.5, 2.0 * half_screen - 1.0));
    int span = max(max(last.x - first.x, last.y - first.y), 16) - 1;
    int index = min((findMSB(span) - 2) / THL_PYRAMID_SHIFT, THL_PYRAMID_LEVELS - 1);
    ivec4 level = culling.levels[index];
    first >>= (index + 1) * THL_PYRAMID_SHIFT;
    last >>= (index + 1) * THL_PYRAMID_SHIFT;
    float min_depth = bounds.min_depth - culling.depth_tolerance - 1e-6 * abs(bounds.min_depth);
    bool hidden = true;
    for (int y = first.y; y <= last.y && hidden; y++) {
        for (int x = first.x; x <= last.x; x++) {
            hidden = hidden && max_depths[level.z + y * level.x + x] < min_depth;
        }
    }
    return hidden;
}

uint classify_box(Box box) {
    if (!is_in_frustum(box, culling.planes)) {
        return OUTSIDE_FRUSTUM;
    }
    if ((culling.stages & (THL_STAGE_PORTALS | THL_STAGE_OCCLUSION)) == 0u) {
        return VISIBLE;
    }
    ScreenBounds bounds = project_box(box);
    if ((culling.stages & THL_STAGE_PORTALS) != 0u && is_behind_walls(box, bounds.rect)) {
        return BEHIND_WALLS;
    }
    return (culling.stages & THL_STAGE_OCCLUSION) != 0u && is_occluded(bounds) ? OCCLUDED : VISIBLE;
}

#include "render/terrain/terrain_bounds.h"

#include "shaders/draw/layout.h"

/// The level of a terrain patch that is the size of a chunk.
static constexpr int32_t CHUNK_LEVEL = THL_CHUNK_SHIFT - THL_PATCH_SHIFT;
/// In metres. Fixed point wraps at a little over 500 km, and a patch can extend far beyond this
/// distance.
static constexpr int32_t MAX_DRAW_DISTANCE = 200000;

/// As a multiple of the significant height. It is ten standard deviations, which a point exceeds
/// with a probability of 1e-21.
static constexpr float MAX_WAVE_HEIGHT = 2.5F;

static double get_chunk_size(const thl_terrain_bounds *bounds) {
    return bounds->scene->scale.tile_size * THL_CHUNK_TILES;
}

static const thl_chunk_summary *find_chunk(const thl_terrain_bounds *bounds, int32_t x, int32_t z) {
    return thl_scene_find_chunk(bounds->scene, (thl_chunk_key){x, z});
}

static thl_render_aabb get_chunk_aabb(const thl_terrain_bounds *bounds, thl_chunk_key key) {
    const thl_chunk_summary *chunk = find_chunk(bounds, key.x, key.z);
    double min_height = chunk ? chunk->min_height : INFINITY;
    double max_height = chunk ? chunk->max_height : -INFINITY;
    for (int32_t i = 0; !chunk && i < 9; i++) {
        const thl_chunk_summary *neighbour =
            find_chunk(bounds, key.x + i % 3 - 1, key.z + i / 3 - 1);
        const double sea_floor = bounds->scene->sea_level - THL_OPEN_SEA_DEPTH;
        min_height =
            neighbour ? fmin(fmin(min_height, sea_floor), neighbour->min_height) : min_height;
        max_height =
            neighbour ? fmax(fmax(max_height, sea_floor), neighbour->max_height) : max_height;
    }
    const double side = get_chunk_size(bounds);
    return min_height > max_height
               ? thl_render_aabb_empty()
               : (thl_render_aabb){{key.x * side, min_height, key.z * side},
                                   {(key.x + 1) * side, max_height, (key.z + 1) * side}};
}

static bool set_leaf(thl_quadtree *tree, const thl_allocator *allocator, thl_chunk_key key,
                     thl_render_aabb aabb) {
    if (thl_render_aabb_is_empty(&aabb) && !thl_quadtree_find_node(tree, 0, key)) {
        return true;
    }
    thl_render_aabb *leaf = thl_quadtree_add_leaf(tree, allocator, key, sizeof *leaf);
    if (leaf) {
        *leaf = aabb;
        thl_quadtree_refit(tree, allocator, key);
    }
    return leaf;
}

static bool refit_chunk(thl_terrain_bounds *bounds, const thl_allocator *allocator,
                        thl_chunk_key key) {
    const thl_chunk_summary *chunk = find_chunk(bounds, key.x, key.z);
    const bool has_decks = chunk && chunk->has_decks;
    const thl_render_aabb aabb = get_chunk_aabb(bounds, key);
    return set_leaf(&bounds->chunks, allocator, key, aabb) &&
           set_leaf(&bounds->deck_chunks, allocator, key,
                    has_decks ? aabb : thl_render_aabb_empty());
}

static bool refit_neighbourhood(thl_terrain_bounds *bounds, const thl_allocator *allocator,
                                thl_chunk_key changed) {
    bool succeeded = refit_chunk(bounds, allocator, changed);
    // Only a missing chunk derives its height range from its neighbours.
    for (int32_t i = 0; succeeded && i < 9; i++) {
        const thl_chunk_key key = {changed.x + i % 3 - 1, changed.z + i / 3 - 1};
        succeeded = find_chunk(bounds, key.x, key.z) || refit_chunk(bounds, allocator, key);
    }
    return succeeded;
}

static bool refit_all_chunks(thl_terrain_bounds *bounds, const thl_allocator *allocator) {
    const thl_chunk_map *chunks = &bounds->scene->chunks->map;
    thl_chunk_map *leaves = &bounds->chunks.levels[0];
    // Reserve first: keys inserted in hash order would cluster in a table that is still growing.
    bool succeeded = thl_chunk_map_reserve(leaves, allocator, chunks->count);
    for (uint32_t i = 0; succeeded && i < leaves->capacity;) {
        const thl_chunk_entry leaf = leaves->entries[i];
        const uint32_t count = leaves->count;
        succeeded = !leaf.value || find_chunk(bounds, leaf.key.x, leaf.key.z) ||
                    refit_chunk(bounds, allocator, leaf.key);
        // A removal can move another leaf into this index.
        i += leaves->count == count;
    }
    for (uint32_t i = 0; succeeded && i < chunks->capacity; i++) {
        succeeded = !chunks->entries[i].value ||
                    refit_neighbourhood(bounds, allocator, chunks->entries[i].key);
    }
    return succeeded;
}

void thl_terrain_bounds_release(thl_terrain_bounds *bounds, const thl_allocator *allocator) {
    thl_quadtree_release(&bounds->chunks, allocator);
    thl_quadtree_release(&bounds->deck_chunks, allocator);
}

/// The lift's bounds assume that all crests coincide, which far exceeds the height of a sea with
/// random phases.
static thl_water_bounds get_water_bounds(thl_scene_frame frame) {
    thl_water_bounds bounds = frame.water_bounds;
    const float scale = bounds.vertical > 0
                            ? fminf(MAX_WAVE_HEIGHT * frame.significant_height / bounds.vertical, 1)
                            : 0;
    bounds.vertical *= scale;
    bounds.sideways *= scale;
    return bounds;
}

thl_status thl_terrain_bounds_update(thl_terrain_bounds *bounds, const thl_render_context *context,
                                     thl_error *error) {
    const thl_resident_chunks *chunks = context->scene->chunks;
    bounds->scene = context->scene;
    bounds->water = get_water_bounds(thl_get_scene_frame(context->scene->lift));
    bool succeeded = true;
    if (bounds->is_built &&
        chunks->change_count - bounds->processed_change_count <= THL_CHUNK_CHANGE_LOG_SIZE) {
        for (uint64_t i = bounds->processed_change_count; succeeded && i < chunks->change_count;
             i++) {
            succeeded = refit_neighbourhood(bounds, &context->allocator,
                                            chunks->change_log[i % THL_CHUNK_CHANGE_LOG_SIZE]);
        }
    } else {
        succeeded = refit_all_chunks(bounds, &context->allocator);
    }
    bounds->is_built = succeeded;
    bounds->processed_change_count = chunks->change_count;
    return succeeded ? THL_OK : THL_OUT_OF_MEMORY(error, "the terrain quadtree");
}

/// Returns an AABB around everything that the camera can see.
static thl_render_aabb get_view_bounds(const thl_camera_view *camera_view, float distance,
                                       double margin) {
    const double limit = THL_MAX_COORDINATE + MAX_DRAW_DISTANCE;
    const double origin[3] = {camera_view->origin.x, 0, camera_view->origin.z};
    thl_render_aabb view_bounds = thl_render_aabb_empty();
    for (int axis = 0; axis < 3; axis++) {
        double min = camera_view->is_perspective ? -distance : 0;
        double max = -min;
        for (int i = 0; !camera_view->is_perspective && i < 8; i++) {
            const int corner = i % 4;
            const double offset =
                camera_view->corners[corner][axis] - camera_view->eye[axis] +
                (i < 4 ? 0 : camera_view->corner_rays[corner][axis] * camera_view->depth);
            min = fmax(fmin(min, offset), -MAX_DRAW_DISTANCE);
            max = fmin(fmax(max, offset), MAX_DRAW_DISTANCE);
        }
        view_bounds.min[axis] = fmax(origin[axis] + camera_view->eye[axis] + min - margin, -limit);
        view_bounds.max[axis] = fmin(origin[axis] + camera_view->eye[axis] + max + margin, limit);
    }
    return view_bounds;
}

static bool get_terrain_patch_bounds(const void *context, thl_patch patch, thl_render_aabb *aabb) {
    const thl_terrain_bounds *bounds = context;
    const int32_t level = THL_MAX(patch.level - CHUNK_LEVEL, 0);
    const int32_t shift = THL_CHUNK_SHIFT + level;
    thl_render_aabb tree_bounds;
    const thl_render_aabb *node = &tree_bounds;
    if (level < THL_QUADTREE_LEVELS) {
        node = thl_quadtree_find_node(&bounds->chunks, level,
                                      (thl_chunk_key){patch.x >> shift, patch.z >> shift});
    } else {
        tree_bounds = thl_quadtree_get_bounds(&bounds->chunks);
    }
    if (node) {
        aabb->min[1] = node->min[1];
        aabb->max[1] = node->max[1];
    }
    return node;
}

thl_surface thl_get_terrain_surface(const thl_terrain_bounds *bounds,
                                    const thl_camera_view *camera_view, float cell_pixels,
                                    float distance) {
    const thl_render_aabb tree_bounds = thl_quadtree_get_bounds(&bounds->chunks);
    thl_render_aabb view_bounds = get_view_bounds(camera_view, distance, 0);
    for (int axis = 0; axis < 3; axis++) {
        view_bounds.min[axis] = fmax(view_bounds.min[axis], tree_bounds.min[axis]);
        view_bounds.max[axis] = fmin(view_bounds.max[axis], tree_bounds.max[axis]);
    }
    const float max_height = (float)fmax(tree_bounds.max[1], -THL_MAX_HEIGHT);
    return (thl_surface){thl_get_lod_parameters(camera_view, max_height, cell_pixels,
                                                bounds->scene->scale.tile_shift),
                         view_bounds, get_terrain_patch_bounds, bounds};
}

/// Checks only patches up to a few chunks wide. Larger ones are split anyway, or are far away.
static bool can_contain_water(const thl_terrain_bounds *bounds, const thl_render_aabb *aabb) {
    const double per_metre = 1 / get_chunk_size(bounds);
    const int32_t first_x = (int32_t)floor(aabb->min[0] * per_metre);
    const int32_t first_z = (int32_t)floor(aabb->min[2] * per_metre);
    const int32_t last_x = (int32_t)floor(aabb->max[0] * per_metre);
    const int32_t last_z = (int32_t)floor(aabb->max[2] * per_metre);
    bool wet = last_x - first_x > 4;
    for (int32_t z = first_z; !wet && z <= last_z; z++) {
        for (int32_t x = first_x; !wet && x <= last_x; x++) {
            const thl_chunk_summary *chunk = find_chunk(bounds, x, z);
            wet = !chunk || chunk->has_water;
        }
    }
    return wet;
}

static bool get_water_patch_bounds(const void *context, [[maybe_unused]] thl_patch patch,
                                   thl_render_aabb *aabb) {
    const thl_terrain_bounds *bounds = context;
    const thl_water_bounds water = bounds->water;
    for (int axis = 0; axis < 3; axis++) {
        aabb->min[axis] += axis == 1 ? water.level - water.vertical : -water.sideways;
        aabb->max[axis] += axis == 1 ? water.level + water.vertical : water.sideways;
    }
    return can_contain_water(bounds, aabb);
}

thl_surface thl_get_water_surface(const thl_terrain_bounds *bounds,
                                  const thl_camera_view *camera_view, float cell_pixels,
                                  float min_spacing, float distance) {
    const int32_t cell_shift = ilogb(min_spacing * bounds->scene->scale.units_per_metre);
    return (thl_surface){
        thl_get_lod_parameters(camera_view, bounds->water.level, cell_pixels, cell_shift),
        get_view_bounds(camera_view, distance, bounds->water.sideways), get_water_patch_bounds,
        bounds};
}

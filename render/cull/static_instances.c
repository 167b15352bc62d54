#include "render/cull/static_instances.h"

#include "shaders/cull/layout.h"

static constexpr int32_t CELL_SHIFT = 18; ///< A cell is 2^18 fixed-point units wide: 128 to 256 m.
static constexpr int32_t BLOCK_BYTES = THL_INSTANCES_PER_BLOCK * sizeof(thl_static_instance);
/// OpenGL guarantees storage blocks of 128 MiB, and the array's capacity slightly exceeds its
/// size.
static constexpr int32_t MAX_BLOCKS = (128 << 20) / BLOCK_BYTES * 9 / 10;
static constexpr int32_t MAX_HALF_SIZE = 100000;

static thl_chunk_key get_cell_key(const thl_static_instance *instance) {
    return (thl_chunk_key){instance->position.x >> CELL_SHIFT, instance->position.z >> CELL_SHIFT};
}

static const thl_static_instance *get_instance(const thl_static_instances *set,
                                               uint32_t entry_index) {
    return (const thl_static_instance *)set->instances.bytes.items + entry_index;
}

static uint32_t get_entry_index(const thl_instance_cell *cell, uint32_t index) {
    return cell->blocks.items[index / THL_INSTANCES_PER_BLOCK] * THL_INSTANCES_PER_BLOCK +
           index % THL_INSTANCES_PER_BLOCK;
}

static void write_instance(thl_static_instances *set, uint32_t entry_index, uint32_t id,
                           thl_static_instance instance) {
    *(thl_static_instance *)thl_staging_edit_item(&set->instances, entry_index, sizeof instance) =
        instance;
    set->ids.items[entry_index] = id;
    set->indices.items[id] = entry_index + 1;
}

void thl_static_instances_init(thl_static_instances *set, const char *label) {
    *set =
        (thl_static_instances){.instances.buffer.label = label,
                               .visible_block_buffer.label = "tidehaul: visible instance blocks"};
}

const thl_static_instance *thl_static_instances_find(const thl_static_instances *set, uint32_t id) {
    const uint32_t entry_index = id < set->indices.capacity ? set->indices.items[id] : 0;
    return entry_index ? get_instance(set, entry_index - 1) : nullptr;
}

const thl_static_instance *thl_get_cell_instance(const thl_static_instances *set,
                                                 const thl_instance_cell *cell, uint32_t index) {
    return get_instance(set, get_entry_index(cell, index));
}

uint32_t thl_get_cell_instance_id(const thl_static_instances *set, const thl_instance_cell *cell,
                                  uint32_t index) {
    return set->ids.items[get_entry_index(cell, index)];
}

thl_render_aabb thl_get_instance_aabb(const thl_render_context *context,
                                      const thl_static_instance *instance, const float centre[3],
                                      const float half_size[3]) {
    const thl_point point = thl_from_fixed(&context->scene->scale, instance->position);
    const double position[3] = {point.x, instance->y, point.z};
    versor rotation;
    mat3 axes;
    memcpy(rotation, instance->rotation, sizeof rotation);
    glm_quat_mat3(rotation, axes);
    thl_render_aabb aabb;
    for (int world_axis = 0; world_axis < 3; world_axis++) {
        double world_centre = position[world_axis];
        double half_extent = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double step = (double)axes[axis][world_axis] * instance->scale[axis];
            world_centre += step * centre[axis];
            half_extent += fabs(step) * half_size[axis];
        }
        aabb.min[world_axis] = world_centre - half_extent;
        aabb.max[world_axis] = world_centre + half_extent;
    }
    return aabb;
}

static void remove_cell_if_empty(thl_static_instances *set, const thl_render_context *context,
                                 thl_instance_cell *cell, thl_chunk_key key) {
    if (cell->count == 0) {
        thl_release(&context->allocator, cell->blocks.items);
        cell->aabb = thl_render_aabb_empty();
        thl_quadtree_refit(&set->cells, &context->allocator, key);
    }
}

void thl_static_instances_remove(thl_static_instances *set, const thl_render_context *context,
                                 uint32_t id) {
    const thl_static_instance *instance = thl_static_instances_find(set, id);
    if (!instance) {
        return;
    }
    const thl_chunk_key key = get_cell_key(instance);
    thl_instance_cell *cell = thl_quadtree_find_node(&set->cells, 0, key);
    const uint32_t last = get_entry_index(cell, --cell->count);
    write_instance(set, set->indices.items[id] - 1, set->ids.items[last], *get_instance(set, last));
    ((thl_static_instance *)thl_staging_edit_item(&set->instances, last, sizeof *instance))->mesh =
        0;
    set->indices.items[id] = 0;
    set->count--;
    if (cell->count % THL_INSTANCES_PER_BLOCK == 0) {
        thl_handle_free(&set->blocks, last / THL_INSTANCES_PER_BLOCK);
    }
    remove_cell_if_empty(set, context, cell, key);
}

static thl_status reserve_cell_entry(thl_static_instances *set, const thl_render_context *context,
                                     thl_instance_cell *cell, thl_error *error) {
    const thl_allocator *allocator = &context->allocator;
    const uint32_t cell_block_count = cell->count / THL_INSTANCES_PER_BLOCK;
    const uint32_t block_count = THL_MAX(set->blocks.slot_count, set->blocks.live_count + 1);
    if (cell->count % THL_INSTANCES_PER_BLOCK != 0) {
        return THL_OK;
    }
    if (block_count > MAX_BLOCKS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "the instances are spread over too many cells");
    }
    // Grows by 50%, because growing copies and uploads every instance.
    const uint32_t capacity = block_count > set->visible_blocks.capacity
                                  ? THL_MIN(block_count + block_count / 2, MAX_BLOCKS)
                                  : block_count;
    return THL_RESERVE(allocator, cell->blocks, cell_block_count + 1) &&
                   THL_RESERVE(allocator, set->ids, capacity * THL_INSTANCES_PER_BLOCK) &&
                   THL_RESERVE(allocator, set->visible_blocks, capacity) &&
                   thl_staging_reserve(&set->instances, context, (size_t)capacity * BLOCK_BYTES) &&
                   thl_handle_acquire(&set->blocks, allocator,
                                      &cell->blocks.items[cell_block_count])
               ? THL_OK
               : THL_OUT_OF_MEMORY(error, "a cell's instances");
}

thl_status thl_static_instances_put(thl_static_instances *set, const thl_render_context *context,
                                    uint32_t id, const thl_static_instance *instance,
                                    const float centre[3], const float half_size[3],
                                    thl_error *error) {
    const thl_chunk_key key = get_cell_key(instance);
    thl_instance_cell *cell =
        THL_RESERVE(&context->allocator, set->indices, id + 1)
            ? thl_quadtree_add_leaf(&set->cells, &context->allocator, key, sizeof *cell)
            : nullptr;
    if (!cell) {
        return THL_OUT_OF_MEMORY(error, "a cell");
    }
    const thl_static_instance *old = thl_static_instances_find(set, id);
    const bool enters_cell = !old || get_cell_key(old).x != key.x || get_cell_key(old).z != key.z;
    const thl_status status = enters_cell ? reserve_cell_entry(set, context, cell, error) : THL_OK;
    if (status != THL_OK) {
        remove_cell_if_empty(set, context, cell, key);
        return status;
    }
    // Expand before removing from the old cell, which could otherwise delete the ancestors of a new
    // cell that is still empty.
    const thl_render_aabb aabb = thl_get_instance_aabb(context, instance, centre, half_size);
    thl_quadtree_expand_leaf(&set->cells, key, &aabb);
    if (enters_cell) {
        thl_static_instances_remove(set, context, id);
        set->indices.items[id] = get_entry_index(cell, cell->count++) + 1;
        set->count++;
    }
    write_instance(set, set->indices.items[id] - 1, id, *instance);
    return THL_OK;
}

thl_status thl_static_instances_bind(thl_static_instances *set, const thl_render_context *context,
                                     thl_state_guard *guard, const thl_camera_view *camera_view,
                                     thl_cell_cull_counts *counts, thl_error *error) {
    uint32_t block_count = 0;
    counts->culled_count = set->count;
    thl_quadtree_iterator iterator;
    thl_quadtree_begin_iteration(&iterator, &set->cells, camera_view);
    for (const thl_instance_cell *cell; (cell = thl_quadtree_next_leaf(&iterator));) {
        const uint32_t cell_block_count =
            (cell->count + THL_INSTANCES_PER_BLOCK - 1) / THL_INSTANCES_PER_BLOCK;
        memcpy(&set->visible_blocks.items[block_count], cell->blocks.items,
               cell_block_count * sizeof(uint32_t));
        block_count += cell_block_count;
        counts->culled_count -= cell->count;
    }
    counts->entry_count = block_count * THL_INSTANCES_PER_BLOCK;
    THL_TRY(thl_staging_upload(&set->instances, context, error));
    // Sized for all blocks, so that moving the camera never reallocates the buffer.
    THL_TRY(thl_gl_grow_buffer(context->gl, &set->visible_block_buffer,
                               set->blocks.slot_count * sizeof(uint32_t), 0, GL_DYNAMIC_STORAGE_BIT,
                               error));
    THL_TRY(thl_upload_buffer(context, &set->visible_block_buffer, set->visible_blocks.items,
                              block_count * sizeof(uint32_t), error));
    thl_guard_bind_storage(guard, THL_ITEMS_BINDING, set->instances.buffer.name);
    thl_guard_bind_storage(guard, THL_ITEM_LIST_BINDING, set->visible_block_buffer.name);
    return THL_OK;
}

void thl_static_instances_release(thl_static_instances *set, const thl_render_context *context) {
    const thl_allocator *allocator = &context->allocator;
    const thl_chunk_map *leaves = &set->cells.levels[0];
    for (uint32_t i = 0; i < leaves->capacity; i++) {
        const thl_instance_cell *cell = leaves->entries[i].value;
        thl_release(allocator, cell ? cell->blocks.items : nullptr);
    }
    thl_quadtree_release(&set->cells, allocator);
    thl_staging_release(&set->instances, context);
    thl_handle_pool_release(&set->blocks, allocator);
    thl_release(allocator, set->ids.items);
    thl_release(allocator, set->indices.items);
    thl_release(allocator, set->visible_blocks.items);
    context->gl->DeleteBuffers(1, &set->visible_block_buffer.name);
}

thl_status thl_check_bounds(const char *name, const thl_bounds *bounds, thl_error *error) {
    THL_REQUIRE(bounds, error, "%s is NULL", name);
    THL_TRY(thl_check_point(name, (thl_point){bounds->x, bounds->z}, error));
    THL_REQUIRE(fabsf(bounds->y) <= THL_MAX_HEIGHT, error,
                "%s: y is %g, but must be within %d m of 0", name, (double)bounds->y,
                THL_MAX_HEIGHT);
    THL_REQUIRE(fabsf(bounds->heading) <= THL_MAX_RADIANS, error,
                "%s: heading is %g, but must be within a million of 0", name,
                (double)bounds->heading);
    for (int axis = 0; axis < 3; axis++) {
        const float half = bounds->half_size[axis];
        THL_REQUIRE(half >= 0 && half <= MAX_HALF_SIZE, error,
                    "%s: a half_size is %g, but must be from 0 to %d", name, (double)half,
                    MAX_HALF_SIZE);
    }
    return THL_OK;
}

// The public calls of <tidehaul/objects.h>.
#include "sim/collision/queries.h"
#include "sim/core/error.h"
#include "sim/world/query_results.h"

#include <stdlib.h>

thl_object_desc thl_object_defaults(void) {
    return (thl_object_desc){.layers = 1, .mask = UINT32_MAX};
}

static int32_t metres_to_units(const thl_world *world, double metres) {
    return (int32_t)thl_round_wrapping(metres * world->sim.scale.units_per_metre);
}

static thl_status read_shape(const thl_world *world, const thl_object_desc *desc, thl_shape *shape,
                             thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE_POINTER(desc, error);
    THL_TRY(thl_check_point("position", desc->position, error));
    THL_TRY(thl_check_range("radius", desc->radius, 0, THL_MAX_OBJECT_REACH, error));
    for (int axis = 0; axis < 2; axis++) {
        THL_TRY(thl_check_range("half_size", desc->half_size[axis], 0,
                                (double)THL_MAX_OBJECT_REACH - desc->radius, error));
    }
    *shape = (thl_shape){
        thl_to_fixed(&world->sim.scale, desc->position), metres_to_units(world, desc->half_size[0]),
        metres_to_units(world, desc->half_size[1]), metres_to_units(world, desc->radius)};
    return THL_OK;
}

static thl_status read_velocity(const thl_world *world, float velocity_x, float velocity_z,
                                thl_fixed_point *velocity, thl_error *error) {
    THL_REQUIRE(fabsf(velocity_x) <= THL_MAX_OBJECT_SPEED &&
                    fabsf(velocity_z) <= THL_MAX_OBJECT_SPEED,
                error, "velocity is (%g, %g), but each must be within %d of 0", (double)velocity_x,
                (double)velocity_z, THL_MAX_OBJECT_SPEED);
    const double tick_seconds = world->sim.tick_seconds;
    *velocity = (thl_fixed_point){metres_to_units(world, velocity_x * tick_seconds),
                                  metres_to_units(world, velocity_z * tick_seconds)};
    return THL_OK;
}

static thl_status reject_unloaded_cell(const thl_world *world, thl_fixed_point position,
                                       thl_error *error) {
    const thl_chunk_key key = thl_get_cell_key(&world->sim.scale, position);
    return THL_FAIL(error, THL_ERROR_ARGUMENT, "position is in cell (%d, %d), which is not loaded",
                    key.x, key.z);
}

static thl_status read_object_desc(const thl_world *world, const thl_object_desc *desc,
                                   thl_object_state *state, thl_error *error) {
    THL_TRY(read_shape(world, desc, &state->shape, error));
    THL_TRY(read_velocity(world, desc->velocity[0], desc->velocity[1], &state->velocity, error));
    THL_TRY(thl_world_resolve_attachment(world, desc->vehicle, &state->shape.centre, error));
    const bool is_attached = desc->vehicle.generation != 0;
    THL_REQUIRE(
        (desc->moving && !is_attached) || (desc->velocity[0] == 0 && desc->velocity[1] == 0), error,
        "velocity is set, but the object %s", is_attached ? "rides on a vehicle" : "is not moving");
    if (!is_attached &&
        !thl_ground_is_loaded(world->ground,
                              thl_get_cell_key(&world->sim.scale, state->shape.centre))) {
        return reject_unloaded_cell(world, state->shape.centre, error);
    }
    state->user_value = desc->user_value;
    state->layers = desc->layers;
    state->mask = desc->mask;
    state->moving = desc->moving || is_attached;
    state->moved_tick = state->moving ? world->sim.tick : 0;
    state->vehicle = desc->vehicle;
    return THL_OK;
}

thl_status thl_world_add_object(thl_world *world, const thl_object_desc *desc, thl_object *object,
                                thl_error *error) {
    thl_object_state state;
    THL_TRY(read_object_desc(world, desc, &state, error));
    thl_collision *collision = &world->collision;
    if (thl_get_collider_count(collision) == THL_MAX_OBJECTS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "there are %d objects already", THL_MAX_OBJECTS);
    }
    state.id = collision->last_id + 1;
    if (!thl_put_collider(collision, THL_NO_COLLIDER, &state)) {
        return THL_OUT_OF_MEMORY(error, "an object");
    }
    collision->last_id = state.id;
    if (object) {
        object->id = state.id;
    }
    return THL_OK;
}

static thl_status find_collider(const thl_world *world, thl_object object, thl_collider_ref *ref,
                                thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    *ref = thl_id_map_find(&world->collision.id_map, object.id);
    return *ref != THL_NO_COLLIDER
               ? THL_OK
               : THL_FAIL(error, THL_ERROR_STALE_HANDLE, "there is no object %llu%s",
                          (unsigned long long)object.id,
                          world->cells.is_streaming ? " in any loaded cell" : "");
}

thl_status thl_world_remove_object(thl_world *world, thl_object object, thl_error *error) {
    thl_collider_ref ref = 0;
    THL_TRY(find_collider(world, object, &ref, error));
    thl_remove_collider(&world->collision, ref);
    return THL_OK;
}

thl_status thl_world_set_object(thl_world *world, thl_object object, const thl_object_desc *desc,
                                thl_error *error) {
    thl_collider_ref ref = 0;
    thl_object_state state = {.id = object.id};
    THL_TRY(find_collider(world, object, &ref, error));
    THL_TRY(read_object_desc(world, desc, &state, error));
    const thl_object_state old = thl_get_collider_state(&world->collision, ref);
    state.moved_tick = old.moving && state.moving ? old.moved_tick : state.moved_tick;
    return thl_put_collider(&world->collision, ref, &state) ? THL_OK
                                                            : THL_OUT_OF_MEMORY(error, "an object");
}

thl_status thl_world_get_object(const thl_world *world, thl_object object, thl_object_desc *desc,
                                thl_error *error) {
    thl_collider_ref ref = 0;
    THL_TRY(find_collider(world, object, &ref, error));
    THL_REQUIRE_POINTER(desc, error);
    const thl_object_state state = thl_get_collider_state(&world->collision, ref);
    const double metres_per_unit = world->sim.scale.metres_per_unit;
    const double velocity_scale = metres_per_unit / world->sim.tick_seconds;
    *desc = (thl_object_desc){
        .position = thl_from_fixed(&world->sim.scale, state.shape.centre),
        .half_size = {(float)(state.shape.half_x * metres_per_unit),
                      (float)(state.shape.half_z * metres_per_unit)},
        .radius = (float)(state.shape.radius * metres_per_unit),
        .layers = state.layers,
        .mask = state.mask,
        .moving = state.moving,
        .velocity = {(float)(state.velocity.x * velocity_scale),
                     (float)(state.velocity.z * velocity_scale)},
        .vehicle = state.vehicle,
        .user_value = state.user_value,
    };
    return THL_OK;
}

static thl_status find_moving_collider(const thl_world *world, thl_object object, uint32_t *slot,
                                       thl_error *error) {
    thl_collider_ref ref = 0;
    THL_TRY(find_collider(world, object, &ref, error));
    THL_REQUIRE(ref & THL_DYNAMIC_BIT && thl_get_dynamic_collider(&world->collision, ref)->moving,
                error, "the object is resting: use thl_world_set_object");
    THL_REQUIRE(!thl_get_dynamic_collider(&world->collision, ref)->vehicle.generation, error,
                "the object rides on a vehicle");
    *slot = ref & ~THL_DYNAMIC_BIT;
    return THL_OK;
}

thl_status thl_world_move_object(thl_world *world, thl_object object, thl_point position,
                                 thl_error *error) {
    uint32_t slot = 0;
    THL_TRY(find_moving_collider(world, object, &slot, error));
    THL_TRY(thl_check_point("position", position, error));
    const thl_fixed_point to = thl_to_fixed(&world->sim.scale, position);
    const thl_status status = thl_move_collider(&world->collision, slot, to);
    return status == THL_OK          ? THL_OK
           : status == THL_NOT_READY ? reject_unloaded_cell(world, to, error)
                                     : THL_OUT_OF_MEMORY(error, "a cell");
}

thl_status thl_world_set_object_velocity(thl_world *world, thl_object object, float velocity_x,
                                         float velocity_z, thl_error *error) {
    uint32_t slot = 0;
    THL_TRY(find_moving_collider(world, object, &slot, error));
    thl_fixed_point velocity;
    THL_TRY(read_velocity(world, velocity_x, velocity_z, &velocity, error));
    thl_set_collider_velocity(&world->collision, slot, velocity);
    return THL_OK;
}

const thl_contact_event *thl_world_contacts(const thl_world *world, uint32_t *count) {
    *count = world->collision.reported_count;
    return world->collision.events.items;
}

static thl_due_object create_due_object(const thl_world *world, const thl_collider *collider,
                                        uint32_t ticks, bool moving) {
    return (thl_due_object){{collider->id},
                            collider->user_value,
                            thl_from_fixed(&world->sim.scale, collider->shape.centre),
                            ticks,
                            moving};
}

static bool list_resting_objects(thl_world *world, const thl_cell_record *record, uint32_t ticks,
                                 uint32_t *count) {
    if (!record) {
        return true;
    }
    if (!THL_RESERVE(&world->sim.allocator, world->due_objects,
                     *count + record->colliders.resting.count)) {
        return false;
    }
    for (thl_collider_ref ref = record->colliders.resting.first; ref != THL_NO_COLLIDER;
         ref = thl_get_collider(&world->collision, ref)->next) {
        world->due_objects.items[(*count)++] =
            create_due_object(world, thl_get_collider(&world->collision, ref), ticks, false);
    }
    return true;
}

thl_status thl_world_list_due(thl_world *world, bool include_static, const thl_due_object **due,
                              uint32_t *count, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE_POINTER(due, error);
    THL_REQUIRE_POINTER(count, error);
    const thl_collision *collision = &world->collision;
    const thl_cell_table *cells = &world->cells;
    const thl_due_cells *due_cells = &world->streamer.due;
    uint32_t listed_count = 0;
    bool has_memory = THL_RESERVE(&world->sim.allocator, world->due_objects, collision->due_count);
    for (uint32_t i = 0; has_memory && i < collision->due_count; i++) {
        const thl_dynamic_collider *mover = &collision->dynamic.items[collision->due.items[i]];
        world->due_objects.items[listed_count] =
            create_due_object(world, &mover->collider, mover->due_ticks, true);
        listed_count += mover->due_ticks > 0;
    }
    for (const thl_cell_record *record = cells->first;
         include_static && due_cells->all && has_memory && record; record = record->next) {
        has_memory = list_resting_objects(world, record, 1, &listed_count);
    }
    for (uint32_t i = 0; include_static && has_memory && i < due_cells->count; i++) {
        has_memory =
            list_resting_objects(world, thl_find_cell_record(cells, due_cells->cells.items[i].key),
                                 due_cells->cells.items[i].ticks, &listed_count);
    }
    if (!has_memory) {
        return THL_OUT_OF_MEMORY(error, "the list of objects");
    }
    *due = world->due_objects.items;
    *count = listed_count;
    return THL_OK;
}

typedef struct query_context {
    thl_world *world;
    thl_collider probe;
    uint32_t count;
    bool has_memory;
} query_context;

static void test_candidate(void *context, thl_collider_ref ref, const thl_shape *shape) {
    query_context *query = context;
    thl_world *world = query->world;
    const thl_collider *collider = thl_get_collider(&world->collision, ref);
    if (query->has_memory && thl_shapes_overlap(&query->probe.shape, shape) &&
        thl_layers_match(&query->probe, collider)) {
        query->has_memory = THL_RESERVE(&world->sim.allocator, world->found_ids, query->count + 1);
        if (query->has_memory) {
            world->found_ids.items[query->count++] = collider->id;
        }
    }
}

static int compare_ids(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first;
    const uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

thl_status thl_world_find_objects(thl_world *world, const thl_object_desc *shape,
                                  thl_object *objects, uint32_t capacity, uint32_t *count,
                                  thl_error *error) {
    query_context query = {.world = world, .has_memory = true};
    THL_TRY(thl_check_output_array(world, objects, capacity, count, error));
    THL_TRY(read_shape(world, shape, &query.probe.shape, error));
    query.probe.layers = shape->layers;
    query.probe.mask = shape->mask;
    const thl_fixed_aabb box = thl_get_shape_aabb(&query.probe.shape);
    thl_query_dynamic_colliders(&world->collision, box, test_candidate, &query);
    if (!thl_query_static_colliders(&world->collision, box, shape->mask, test_candidate, &query) ||
        !query.has_memory) {
        return THL_OUT_OF_MEMORY(error, "the search");
    }
    if (query.count > 1 && capacity > 0) {
        qsort(world->found_ids.items, query.count, sizeof(uint64_t), compare_ids);
    }
    for (uint32_t i = 0; i < query.count && i < capacity; i++) {
        objects[i].id = world->found_ids.items[i];
    }
    *count = query.count;
    return THL_OK;
}

// The public functions of <tidehaul/meshes.h>.
#include "render/renderer.h"

static constexpr float MIN_SCALE = 1e-4F;
static constexpr float MAX_SCALE = 1e4F;

thl_status thl_renderer_add_material(thl_renderer *renderer, const thl_material *material,
                                     uint32_t *index, thl_error *error) {
    THL_REQUIRE_POINTER(renderer, error);
    THL_REQUIRE_POINTER(index, error);
    thl_meshes *meshes = &renderer->instances.meshes;
    THL_TRY(thl_meshes_put_material(meshes, &renderer->context, meshes->material_count, material,
                                    error));
    *index = meshes->material_count - 1;
    return THL_OK;
}

thl_status thl_renderer_set_material(thl_renderer *renderer, uint32_t index,
                                     const thl_material *material, thl_error *error) {
    THL_REQUIRE_POINTER(renderer, error);
    thl_meshes *meshes = &renderer->instances.meshes;
    THL_REQUIRE(index < meshes->material_count, error, "material %u was never added", index);
    return thl_meshes_put_material(meshes, &renderer->context, index, material, error);
}

thl_status thl_renderer_add_mesh(thl_renderer *renderer, const thl_mesh_desc *desc, uint32_t *mesh,
                                 thl_error *error) {
    THL_REQUIRE_POINTER(renderer, error);
    THL_REQUIRE_POINTER(mesh, error);
    THL_TRY(thl_meshes_add(&renderer->instances.meshes, &renderer->context, desc, error));
    *mesh = renderer->instances.meshes.count;
    return THL_OK;
}

thl_status thl_renderer_set_type_mesh(thl_renderer *renderer, uint32_t pose_type, uint32_t mesh,
                                      thl_error *error) {
    THL_REQUIRE_POINTER(renderer, error);
    thl_meshes *meshes = &renderer->instances.meshes;
    THL_TRY(thl_check_range("pose_type", pose_type, 0, THL_MAX_POSE_TYPES - 1, error));
    THL_REQUIRE(mesh <= meshes->count, error, "mesh %u was never added", mesh);
    *(uint32_t *)thl_staging_edit_item(&meshes->type_meshes, pose_type, sizeof mesh) = mesh;
    renderer->instances.vehicle_counts.filter_bits |=
        mesh ? thl_meshes_get_entry(meshes, mesh)->filter_bit : 0;
    return THL_OK;
}

/// Packs 24 bits of tint, 7 bits of strength, and THL_APPEARANCE_SELECTED.
static uint32_t pack_appearance(thl_look appearance) {
    return thl_pack_colour(appearance.tint, appearance.strength / 2) |
           (appearance.selected ? THL_APPEARANCE_SELECTED : 0);
}

static void update_selected_count(thl_instance_counts *counts, uint32_t old_appearance,
                                  uint32_t new_appearance) {
    counts->selected_count +=
        new_appearance / THL_APPEARANCE_SELECTED - old_appearance / THL_APPEARANCE_SELECTED;
}

thl_status thl_renderer_set_look(thl_renderer *renderer, uint32_t slot, thl_look look,
                                 thl_error *error) {
    THL_REQUIRE_POINTER(renderer, error);
    THL_TRY(thl_check_range("slot", slot, 0, THL_MAX_POSES - 1, error));
    thl_instances *instances = &renderer->instances;
    if (!thl_staging_reserve(&instances->appearances, &renderer->context,
                             (slot + 1) * sizeof(uint32_t))) {
        return THL_OUT_OF_MEMORY(error, "the vehicle appearances");
    }
    uint32_t *packed = thl_staging_edit_item(&instances->appearances, slot, sizeof *packed);
    update_selected_count(&instances->vehicle_counts, *packed, pack_appearance(look));
    *packed = pack_appearance(look);
    return THL_OK;
}

thl_prop_desc thl_prop_defaults(uint32_t mesh) {
    return (thl_prop_desc){.mesh = mesh, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
}

static thl_status pack_prop(const thl_renderer *renderer, const thl_prop_desc *desc,
                            thl_static_instance *instance, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE(desc->mesh > 0 && desc->mesh <= renderer->instances.meshes.count, error,
                "mesh %u was never added", desc->mesh);
    const thl_point point = {desc->x, desc->z};
    THL_TRY(thl_check_point("the prop", point, error));
    THL_TRY(thl_check_range("y", desc->y, -THL_MAX_HEIGHT, THL_MAX_HEIGHT, error));
    *instance =
        (thl_static_instance){.position = thl_to_fixed(&renderer->context.scene->scale, point),
                              .y = desc->y,
                              .mesh = desc->mesh,
                              .payload = pack_appearance(desc->look)};
    for (int axis = 0; axis < 3; axis++) {
        THL_TRY(thl_check_range("scale", desc->scale[axis], MIN_SCALE, MAX_SCALE, error));
        instance->scale[axis] = desc->scale[axis];
    }
    memcpy(instance->rotation, desc->rotation, sizeof instance->rotation);
    THL_REQUIRE(isnormal(glm_vec4_norm2(instance->rotation)), error,
                "rotation must be finite and not zero");
    glm_vec4_normalize(instance->rotation);
    return THL_OK;
}

static uint32_t get_prop_appearance(const thl_instances *instances, uint32_t slot) {
    const thl_static_instance *instance = thl_static_instances_find(&instances->props, slot);
    return instance ? instance->payload : 0;
}

static thl_status store_prop(thl_renderer *renderer, uint32_t slot,
                             const thl_static_instance *instance, thl_error *error) {
    thl_instances *instances = &renderer->instances;
    const thl_mesh_entry *mesh = thl_meshes_get_entry(&instances->meshes, instance->mesh);
    const uint32_t old_appearance = get_prop_appearance(instances, slot);
    THL_TRY(thl_static_instances_put(&instances->props, &renderer->context, slot, instance,
                                     mesh->centre, mesh->half_size, error));
    update_selected_count(&instances->prop_counts, old_appearance, instance->payload);
    instances->prop_counts.filter_bits |= mesh->filter_bit;
    return THL_OK;
}

thl_status thl_renderer_add_prop(thl_renderer *renderer, const thl_prop_desc *desc, thl_prop *prop,
                                 thl_error *error) {
    THL_REQUIRE_POINTER(renderer, error);
    thl_static_instance instance;
    THL_TRY(pack_prop(renderer, desc, &instance, error));
    thl_handle_pool *handles = &renderer->instances.prop_handles;
    if (handles->live_count == THL_MAX_PROPS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "there are %d props already", THL_MAX_PROPS);
    }
    uint32_t slot = 0;
    if (!thl_handle_acquire(handles, &renderer->context.allocator, &slot)) {
        return THL_OUT_OF_MEMORY(error, "a prop");
    }
    const thl_status status = store_prop(renderer, slot, &instance, error);
    if (status != THL_OK) {
        thl_handle_free(handles, slot);
    } else if (prop) {
        *prop = (thl_prop){slot, handles->slots.items[slot].generation};
    }
    return status;
}

static thl_status check_prop(const thl_renderer *renderer, thl_prop prop, thl_error *error) {
    THL_REQUIRE_POINTER(renderer, error);
    return thl_check_handle(&renderer->instances.prop_handles, "prop", prop.slot, prop.generation,
                            error);
}

thl_status thl_renderer_set_prop(thl_renderer *renderer, thl_prop prop, const thl_prop_desc *desc,
                                 thl_error *error) {
    THL_TRY(check_prop(renderer, prop, error));
    thl_static_instance instance;
    THL_TRY(pack_prop(renderer, desc, &instance, error));
    return store_prop(renderer, prop.slot, &instance, error);
}

thl_status thl_renderer_remove_prop(thl_renderer *renderer, thl_prop prop, thl_error *error) {
    THL_TRY(check_prop(renderer, prop, error));
    thl_instances *instances = &renderer->instances;
    update_selected_count(&instances->prop_counts, get_prop_appearance(instances, prop.slot), 0);
    thl_static_instances_remove(&instances->props, &renderer->context, prop.slot);
    thl_handle_free(&instances->prop_handles, prop.slot);
    return THL_OK;
}

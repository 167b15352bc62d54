#include "gpu/resources.h"

#include "shaders/scene_bindings.h"
#include "sim/core/error.h"

static thl_scene_uniforms get_constant_uniforms(const thl_lift *lift) {
    thl_scene_uniforms scene = {
        .tile_shift = lift->scale.tile_shift,
        .metres_per_unit = (float)lift->scale.metres_per_unit,
        .tiles_per_metre = lift->scale.tiles_per_metre,
        .tiles_per_unit = lift->scale.tiles_per_unit,
        .sea_level = lift->sea_level,
        .fade_depth = {1, 1, 1, 1},
        .cascade_count = lift->sea ? (int32_t)lift->sea->desc.cascade_count : 0,
    };
    for (int32_t i = 0; i < scene.cascade_count; i++) {
        const thl_cascade *cascade = &lift->sea->cascades[i];
        const uint64_t patch_per_unit =
            thl_get_patch_per_unit(cascade, lift->scale.metres_per_unit);
        scene.patch_per_unit_high[i] = (uint32_t)(patch_per_unit >> 32);
        scene.patch_per_unit_low[i] = (uint32_t)patch_per_unit;
        scene.patches_per_metre[i] = (float)(1 / cascade->length);
        scene.fade_depth[i] = cascade->fade_depth;
    }
    return scene;
}

static void init_scene_view(thl_gpu *gpu) {
    gpu->view = (thl_scene_view){
        .lift = &gpu->lift,
        .gl = &gpu->gl,
        .sentinel = &gpu->sentinel,
        .restores_state = gpu->desc.restore_state,
        .has_debug_groups = gpu->desc.debug_groups,
        .max_wait_seconds = gpu->desc.max_wait_seconds,
        .scale = gpu->lift.scale,
        .sea_level = gpu->lift.sea_level,
        .uniform_buffer = gpu->scene_buffer.name,
        .pose_buffer = gpu->poses.frame_poses.name,
        .textures[THL_DISPLACEMENT_UNIT] = gpu->ocean.displacement,
        .textures[THL_DERIVATIVES_UNIT] = gpu->ocean.derivatives,
        .chunks = &gpu->ground.chunks,
    };
    thl_ground_textures_get_names(&gpu->ground, gpu->view.textures);
    gpu->lift.scene_view = gpu->own_context ? nullptr : &gpu->view;
}

thl_status thl_gpu_init_resources(thl_gpu *gpu, const thl_gpu *program_owner, thl_error *error) {
    const thl_gl *gl = &gpu->gl;
    const thl_gpu_desc *desc = &gpu->desc;
    thl_lift *lift = &gpu->lift;
    lift->max_wait_seconds = desc->max_wait_seconds;
    lift->has_frame_poses = desc->frame_poses;
    gpu->scene = get_constant_uniforms(lift);
    THL_TRY(thl_gl_create_buffer(gl, "tidehaul: scene", sizeof gpu->scene, nullptr,
                                 GL_DYNAMIC_STORAGE_BIT, &gpu->scene_buffer, error));
    THL_TRY(thl_ocean_init(&gpu->ocean, gl, lift->sea, program_owner->ocean_program,
                           desc->wave_mips, error));
    THL_TRY(
        thl_gpu_poses_init(&gpu->poses, gl, program_owner->pose_program, desc->frame_poses, error));
    thl_state_guard guard;
    thl_guard_begin(&guard, gl, desc->restore_state);
    const thl_status status =
        thl_ground_textures_init(&gpu->ground, &guard, &lift->allocator, error);
    thl_guard_end(&guard);
    init_scene_view(gpu);
    return status;
}

void thl_gpu_release(thl_lift *lift) {
    thl_gpu *gpu = (thl_gpu *)lift;
    const thl_gl deletion_table = thl_sentinel_get_deletion_table(&gpu->sentinel, &gpu->gl);
    const thl_gl *gl = &deletion_table;
    thl_ocean_release(&gpu->ocean, gl);
    thl_gpu_poses_release(&gpu->poses, gl);
    thl_gpu_queries_release(&gpu->queries, gl);
    thl_profiler_release(&gpu->profiler, gl);
    gl->DeleteProgram(gpu->ocean_program);
    gl->DeleteProgram(gpu->pose_program);
    gl->DeleteBuffers(1, &gpu->scene_buffer.name);
    thl_ground_textures_release(&gpu->ground, gl);
    thl_sentinel_release(&gpu->sentinel, gl);
    if (gpu->own_context) {
        gpu->desc.own_context->destroy(gpu->own_context);
    }
}

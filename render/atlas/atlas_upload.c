// Writes the atlas's texels on the GPU, from the caller's pixels or by compositing other cells
// (baking).
#include "render/atlas/atlas.h"

#include <math.h>
#include <sprites/bake.comp.h>
#include <sprites/upload.comp.h>
#include <stdio.h>

static constexpr float MIN_PART_SIZE = 1e-4F;
static constexpr size_t MAX_RETAINED_INPUT_BYTES = 2 << 20;

/// The uniform of shaders/sprites/atlas_write.glsl.
typedef struct write_job {
    thl_atlas_cell first_cell;
    uint32_t extent;
    uint32_t parameters[8]; ///< Defined by upload.comp or bake.comp.
} write_job;

static uint32_t get_group_size(const thl_atlas *atlas) {
    return THL_MAX(THL_ATLAS_MIN_GROUP_SIZE, 1U << atlas->last_level);
}

thl_status thl_atlas_create_programs(thl_atlas *atlas, thl_error *error) {
    char defines[48];
    (void)snprintf(defines, sizeof defines, "#define LEVELS %u\n#define GROUP_SIZE %u\n",
                   atlas->desc.mip_levels, get_group_size(atlas));
    THL_TRY(thl_gl_create_compute_program(&atlas->gl, "tidehaul's atlas upload shader", defines,
                                          UPLOAD_COMP, &atlas->upload_program, error));
    THL_TRY(thl_gl_create_compute_program(&atlas->gl, "tidehaul's baking shader", defines,
                                          BAKE_COMP, &atlas->bake_program, error));
    thl_atlas_set_sampling(atlas, atlas->upload_program);
    thl_atlas_set_sampling(atlas, atlas->bake_program);
    thl_atlas_set_tint_base(atlas, atlas->bake_program);
    return THL_OK;
}

static void dispatch_write(const thl_atlas *atlas, thl_state_guard *guard, GLuint program,
                           const write_job *job) {
    const thl_gl *gl = &atlas->gl;
    const uint32_t group_size = get_group_size(atlas);
    thl_gl_push_debug_group(&atlas->gl, atlas->desc.debug_groups, "tidehaul: atlas upload");
    thl_guard_use_program(guard, program);
    thl_guard_bind_storage(guard, THL_INPUT_BINDING, atlas->input.name);
    for (GLuint level = 0; level <= atlas->last_level; level++) {
        thl_guard_bind_output_image(guard, level, atlas->texture, (GLint)level, GL_RGBA8);
    }
    gl->ProgramUniform4uiv(program, THL_JOB_LOCATION, program == atlas->bake_program ? 2 : 3,
                           &job->first_cell.corner);
    // Earlier draws and dispatches may still be accessing these texels.
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    gl->DispatchCompute((thl_get_low_half(job->extent) + group_size - 1) / group_size,
                        (thl_get_high_half(job->extent) + group_size - 1) / group_size, 1);
    gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    thl_gl_pop_debug_group(&atlas->gl, atlas->desc.debug_groups);
}

static void clear_cells(const thl_atlas *atlas, const write_job *job) {
    for (uint32_t level = 0; level <= atlas->last_level; level++) {
        atlas->gl.ClearTexSubImage(atlas->texture, (GLint)level,
                                   (GLint)(thl_get_low_half(job->first_cell.corner) >> level),
                                   (GLint)(thl_get_high_half(job->first_cell.corner) >> level),
                                   (GLint)(job->first_cell.page_and_flags & THL_ENTRY_PAGE_MASK),
                                   (GLsizei)(thl_get_low_half(job->extent) >> level),
                                   (GLsizei)(thl_get_high_half(job->extent) >> level), 1, GL_RGBA,
                                   GL_UNSIGNED_BYTE, nullptr);
    }
}

void thl_atlas_upload_image(thl_atlas *atlas, uint32_t slot, const thl_image_desc *desc,
                            uint32_t sheet_columns) {
    const thl_atlas_entry *entry = thl_atlas_get_entry(atlas, slot);
    thl_image_allocation *allocation = &atlas->allocations.items[slot];
    const write_job job = {thl_atlas_find_cell(atlas, slot, 0),
                           thl_pack_halves(allocation->width, allocation->height)
                               << atlas->last_level,
                           {thl_get_high_half(entry->grid), thl_get_low_half(entry->grid),
                            sheet_columns, desc->row_pixels, desc->margin, desc->spacing}};
    allocation->revision = ++atlas->revision;
    if (!desc->pixels) {
        clear_cells(atlas, &job);
        return;
    }
    thl_state_guard guard;
    thl_render_begin_guard(&atlas->context, &guard);
    dispatch_write(atlas, &guard, atlas->upload_program, &job);
    thl_guard_end(&guard);
    if (atlas->input.size > MAX_RETAINED_INPUT_BYTES) {
        atlas->gl.DeleteBuffers(1, &atlas->input.name);
        atlas->input = (thl_gl_buffer){.label = atlas->input.label};
    }
}

thl_image_part thl_image_part_defaults(thl_image image) {
    return (thl_image_part){.image = image, .centre = {0.5F, 0.5F}, .size = {1, 1}};
}

static thl_status pack_part(const thl_atlas *atlas, const thl_image_part *part, uint32_t cell_size,
                            struct thl_packed_part *packed, thl_error *error) {
    THL_TRY(thl_atlas_check_cell(atlas, part->image, part->cell, error));
    THL_TRY(
        thl_check_range("a part's angle", part->angle, -THL_MAX_RADIANS, THL_MAX_RADIANS, error));
    for (int i = 0; i < 2; i++) {
        THL_TRY(thl_check_range("a part's centre", part->centre[i], -THL_MAX_IMAGE_UV,
                                THL_MAX_IMAGE_UV, error));
        THL_TRY(thl_check_range("a part's size", fabsf(part->size[i]), MIN_PART_SIZE,
                                THL_MAX_IMAGE_UV, error));
    }
    const float cell[2] = {(float)thl_get_low_half(cell_size), (float)thl_get_high_half(cell_size)};
    const float width = part->size[0] * cell[0];
    const float height = part->size[1] * cell[1];
    const float sine = sinf(part->angle);
    const float cosine = cosf(part->angle);
    *packed = (struct thl_packed_part){
        part->image.slot,
        part->cell,
        thl_pack_colour(part->tint.colour, part->tint.applies),
        {part->centre[0] * cell[0], part->centre[1] * cell[1]},
        {cosine / width, -sine / width},
        {sine / height, cosine / height},
    };
    return THL_OK;
}

thl_status thl_atlas_bake(thl_atlas *atlas, thl_image image, uint32_t cell,
                          const thl_image_part *parts, uint32_t part_count, thl_error *error) {
    THL_TRY(thl_atlas_check_cell(atlas, image, cell, error));
    THL_TRY(thl_check_range("part_count", part_count, 0, THL_MAX_IMAGE_PARTS, error));
    THL_REQUIRE(parts || part_count == 0, error, "parts is NULL");
    const thl_atlas_cell target = thl_atlas_find_cell(atlas, image.slot, cell);
    const uint32_t block_size =
        thl_pack_halves(thl_atlas_to_blocks(atlas, thl_get_low_half(target.size)),
                        thl_atlas_to_blocks(atlas, thl_get_high_half(target.size)));
    const write_job job = {target, block_size << atlas->last_level, {part_count}};
    struct thl_packed_part packed[THL_MAX_IMAGE_PARTS];
    for (uint32_t i = 0; i < part_count; i++) {
        THL_TRY(pack_part(atlas, &parts[i], target.size, &packed[i], error));
        THL_REQUIRE(parts[i].image.slot != image.slot || parts[i].cell != cell, error,
                    "part %u is the cell that is being baked", i);
    }
    THL_TRY(thl_upload_buffer(&atlas->context, &atlas->input, packed, part_count * sizeof *packed,
                              error));
    thl_state_guard guard;
    thl_render_begin_guard(&atlas->context, &guard);
    const thl_status status = thl_atlas_bind(atlas, &guard, error);
    if (status == THL_OK) {
        dispatch_write(atlas, &guard, atlas->bake_program, &job);
        atlas->allocations.items[image.slot].revision = ++atlas->revision;
    }
    thl_guard_end(&guard);
    return status;
}

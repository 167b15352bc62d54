#include "render/sprites/resources.h"

#include <sprites/changes.comp.h>
#include <sprites/coarse_cull.comp.h>
#include <sprites/merge_sort.comp.h>
#include <sprites/resolve.comp.h>
#include <sprites/sprite.frag.h>
#include <sprites/sprite.vert.h>

static constexpr size_t PLACEMENT_BYTES = 16;

/// The header of the buffer in shaders/sprites/keys.glsl, with both lists empty.
static const uint32_t EMPTY_KEY_HEADER[3][4] = {{4, 0, 0, 0}, {0, 1, 1}, {0, 1, 1}};

static thl_status create_programs(const thl_atlas *atlas, thl_sprite_resources *resources,
                                  thl_error *error) {
    const thl_render_context *context = &atlas->context;
    for (int i = 0; i < 2; i++) {
        THL_TRY(thl_gl_create_compute_program(context->gl, "tidehaul's sprite culling shader",
                                              i ? "#define WITH_CULLER\n" : "", RESOLVE_COMP,
                                              &resources->resolve_programs[i], error));
        thl_atlas_set_sampling(atlas, resources->resolve_programs[i]);
    }
    THL_TRY(thl_gl_create_compute_program(context->gl, "tidehaul's sprite changes shader", "",
                                          CHANGES_COMP, &resources->changes_program, error));
    THL_TRY(thl_gl_create_compute_program(context->gl, "tidehaul's coarse sprite culling shader",
                                          "", COARSE_CULL_COMP, &resources->coarse_cull_program,
                                          error));
    THL_TRY(thl_gl_create_compute_program(context->gl, "tidehaul's sprite sorting shader", "",
                                          MERGE_SORT_COMP, &resources->merge_program, error));
    THL_TRY(thl_create_draw_program(context, "tidehaul's sprite shader", SPRITE_VERT, SPRITE_FRAG,
                                    &resources->draw_program, error));
    thl_atlas_set_sampling(atlas, resources->draw_program);
    thl_atlas_set_tint_base(atlas, resources->draw_program);
    return THL_OK;
}

thl_status thl_sprite_resources_init(thl_sprite_resources *resources, const thl_sprites_desc *desc,
                                     thl_error *error) {
    static const thl_vertex_attribute KEY = {THL_PER_INSTANCE, 1, GL_UNSIGNED_INT, THL_AS_INTEGER,
                                             0};
    const thl_gl *gl = &desc->atlas->gl;
    *resources = (thl_sprite_resources){
        .vertex_array = thl_create_vertex_array(gl, "tidehaul: sprites", &KEY, 1),
        .placements.label = "tidehaul: sprite placements",
        .appearances.label = "tidehaul: sprite appearances",
        .moves.label = "tidehaul: sprite moves",
        .changed_appearances.label = "tidehaul: changed sprite appearances",
        .keys.label = "tidehaul: sprite keys",
        .order.label = "tidehaul: sprite order"};
    THL_TRY(thl_gl_create_buffer(gl, "tidehaul: empty sprite key header", sizeof EMPTY_KEY_HEADER,
                                 EMPTY_KEY_HEADER, 0, &resources->empty_key_header, error));
    THL_TRY(thl_gl_grow_buffer(gl, &resources->placements, desc->capacity * PLACEMENT_BYTES, 0, 0,
                               error));
    THL_TRY(thl_gl_grow_buffer(gl, &resources->appearances,
                               desc->capacity * sizeof(struct thl_packed_appearance), 0, 0, error));
    THL_TRY(thl_gl_create_texture(
        gl, "tidehaul: sprite quads", GL_RGBA32UI, THL_QUADS_PER_ROW * THL_TEXELS_PER_QUAD,
        (desc->capacity - 1) / THL_QUADS_PER_ROW + 1, 0, &resources->quads, error));
    THL_TRY(create_programs(desc->atlas, resources, error));
    const uint8_t *colour = desc->outline_colour;
    gl->ProgramUniform4f(resources->draw_program, THL_OUTLINE_LOCATION, (float)colour[0] / 255,
                         (float)colour[1] / 255, (float)colour[2] / 255, desc->outline_pixels);
    return THL_OK;
}

void thl_sprite_resources_release(thl_sprite_resources *resources, const thl_gl *gl) {
    gl->DeleteProgram(resources->changes_program);
    gl->DeleteProgram(resources->resolve_programs[0]);
    gl->DeleteProgram(resources->resolve_programs[1]);
    gl->DeleteProgram(resources->coarse_cull_program);
    gl->DeleteProgram(resources->merge_program);
    gl->DeleteProgram(resources->draw_program);
    gl->DeleteVertexArrays(1, &resources->vertex_array);
    gl->DeleteTextures(1, &resources->quads);
    gl->DeleteBuffers(7, (GLuint[]){resources->empty_key_header.name, resources->placements.name,
                                    resources->appearances.name, resources->moves.name,
                                    resources->changed_appearances.name, resources->keys.name,
                                    resources->order.name});
}

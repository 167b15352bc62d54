#include "render/meshes/meshes.h"

#include "shaders/cull/layout.h"
#include "shaders/draw/layout.h"

#include <draw/mask.frag.h>
#include <draw/mesh.frag.h>
#include <draw/mesh.vert.h>
#include <math.h>
#include <stdlib.h>

static constexpr int32_t MAX_VERTEX_DISTANCE = 10000;

static const thl_vertex_attribute ATTRIBUTES[] = {
    {THL_PER_VERTEX, 3, GL_FLOAT, THL_AS_FLOAT, offsetof(thl_vertex, position)},
    {THL_PER_VERTEX, 3, GL_FLOAT, THL_AS_FLOAT, offsetof(thl_vertex, normal)},
    {THL_PER_VERTEX, 2, GL_FLOAT, THL_AS_FLOAT, offsetof(thl_vertex, uv)},
    {THL_PER_VERTEX, 4, GL_UNSIGNED_BYTE, THL_AS_NORMALISED, offsetof(thl_vertex, colour)},
    {THL_PER_INSTANCE, 3, GL_FLOAT, THL_AS_FLOAT, offsetof(thl_instance, position)},
    {THL_PER_INSTANCE, 1, GL_UNSIGNED_INT, THL_AS_INTEGER, offsetof(thl_instance, appearance)},
    {THL_PER_INSTANCE, 4, GL_SHORT, THL_AS_NORMALISED, offsetof(thl_instance, rotation)},
    {THL_PER_INSTANCE, 3, GL_FLOAT, THL_AS_FLOAT, offsetof(thl_instance, scale)},
};

thl_status thl_meshes_init(thl_meshes *meshes, const thl_render_context *context,
                           thl_error *error) {
    static const char NAME[] = "tidehaul's mesh shader";
    const thl_gl *gl = context->gl;
    meshes->vertices.label = "tidehaul: mesh vertices";
    meshes->indices.label = "tidehaul: mesh indices";
    meshes->entries.buffer.label = "tidehaul: mesh bounds";
    meshes->type_meshes.buffer.label = "tidehaul: meshes by pose type";
    meshes->command_buffer.label = "tidehaul: draw commands";
    if (!thl_staging_reserve(&meshes->type_meshes, context,
                             THL_MAX_POSE_TYPES * sizeof(uint32_t))) {
        return THL_OUT_OF_MEMORY(error, "the types' meshes");
    }
    THL_TRY(
        thl_meshes_put_material(meshes, context, 0, &(thl_material){.colour = {1, 1, 1}}, error));
    meshes->vertex_array =
        thl_create_vertex_array(gl, "tidehaul: meshes", ATTRIBUTES, THL_COUNT_OF(ATTRIBUTES));
    THL_TRY(thl_gl_create_texture(gl, "tidehaul: white texture", GL_RGBA8, 1, 1, 0,
                                  &meshes->white_texture, error));
    gl->ClearTexImage(meshes->white_texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, &(uint32_t){UINT32_MAX});
    THL_TRY(
        thl_create_draw_program(context, NAME, MESH_VERT, MESH_FRAG, &meshes->lit_program, error));
    THL_TRY(
        thl_create_draw_program(context, NAME, MESH_VERT, nullptr, &meshes->depth_program, error));
    return thl_create_draw_program(context, NAME, MESH_VERT, MASK_FRAG, &meshes->mask_program,
                                   error);
}

void thl_meshes_release(thl_meshes *meshes, const thl_render_context *context) {
    const thl_gl *gl = context->gl;
    thl_release(&context->allocator, meshes->materials.items);
    thl_release(&context->allocator, meshes->commands.items);
    thl_release(&context->allocator, meshes->runs.items);
    thl_staging_release(&meshes->entries, context);
    thl_staging_release(&meshes->type_meshes, context);
    gl->DeleteBuffers(
        3, (GLuint[]){meshes->vertices.name, meshes->indices.name, meshes->command_buffer.name});
    gl->DeleteVertexArrays(1, &meshes->vertex_array);
    gl->DeleteTextures(1, &meshes->white_texture);
    gl->DeleteProgram(meshes->lit_program);
    gl->DeleteProgram(meshes->depth_program);
    gl->DeleteProgram(meshes->mask_program);
}

static bool is_2d_texture(const thl_gl *gl, GLuint texture) {
    GLint target = GL_NONE;
    if (gl->IsTexture(texture)) {
        gl->GetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
    }
    return target == GL_TEXTURE_2D;
}

thl_status thl_meshes_put_material(thl_meshes *meshes, const thl_render_context *context,
                                   uint32_t index, const thl_material *material, thl_error *error) {
    THL_REQUIRE_POINTER(material, error);
    THL_TRY(thl_check_colour("colour", material->colour, error));
    THL_TRY(thl_check_range("gloss", material->gloss, 0, 1, error));
    THL_TRY(thl_check_range("glow", material->glow, 0, 100, error));
    THL_REQUIRE(!material->texture || is_2d_texture(context->gl, material->texture), error,
                "texture %u is not a GL_TEXTURE_2D", material->texture);
    if (index == THL_MAX_MATERIALS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "there are %d materials already",
                        THL_MAX_MATERIALS);
    }
    if (!THL_RESERVE(&context->allocator, meshes->materials, index + 1)) {
        return THL_OUT_OF_MEMORY(error, "a material");
    }
    thl_material *stored = &meshes->materials.items[index];
    meshes->is_sorted &= stored->texture == material->texture;
    *stored = *material;
    thl_srgb_to_linear(material->colour, stored->colour);
    meshes->material_count = THL_MAX(meshes->material_count, index + 1);
    return THL_OK;
}

static thl_status check_parts(const thl_meshes *meshes, const thl_mesh_desc *desc,
                              thl_error *error) {
    THL_TRY(thl_check_range("part_count", desc->part_count, 0, THL_MAX_MESH_PARTS, error));
    THL_REQUIRE(desc->parts || desc->part_count == 0, error, "parts is NULL");
    THL_REQUIRE(desc->index_count % 3 == 0, error, "index_count must be a multiple of 3");
    uint64_t total = desc->part_count ? 0 : desc->index_count;
    for (uint32_t i = 0; i < desc->part_count; i++) {
        const thl_mesh_part part = desc->parts[i];
        THL_REQUIRE(part.material < meshes->material_count, error,
                    "part %u has material %u, which was never added", i, part.material);
        THL_REQUIRE(part.index_count % 3 == 0, error,
                    "part %u's index_count must be a multiple of 3", i);
        total += part.index_count;
    }
    THL_REQUIRE(total == desc->index_count, error,
                "the parts' index counts must add up to index_count");
    return THL_OK;
}

static thl_status check_mesh(const thl_meshes *meshes, const thl_mesh_desc *desc,
                             thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE(desc->vertices && desc->indices && desc->vertex_count && desc->index_count, error,
                "a mesh needs vertices and indices");
    if (meshes->count == THL_MAX_MESHES ||
        desc->vertex_count > THL_MAX_MESH_VERTICES - meshes->vertex_count ||
        desc->index_count > THL_MAX_MESH_INDICES - meshes->index_count) {
        return THL_FAIL(
            error, THL_ERROR_LIMIT,
            "a renderer holds at most %d meshes, with %d vertices and %d indices in all",
            THL_MAX_MESHES, THL_MAX_MESH_VERTICES, THL_MAX_MESH_INDICES);
    }
    THL_TRY(check_parts(meshes, desc, error));
    THL_REQUIRE(desc->coarser <= meshes->count, error, "coarser is mesh %u, which was never added",
                desc->coarser);
    THL_REQUIRE(!desc->coarser ||
                    desc->occludes == (thl_meshes_get_entry(meshes, desc->coarser)->filter_bit ==
                                       THL_FILTER_OCCLUDERS),
                error, "occludes must be the same in the coarser mesh");
    THL_TRY(thl_check_range("coarser_below", desc->coarser_below, 0, THL_MAX_VIEWPORT, error));
    for (uint32_t i = 0; i < desc->index_count; i++) {
        THL_REQUIRE(desc->indices[i] < desc->vertex_count, error,
                    "index %u is %u, but there are only %u vertices", i, desc->indices[i],
                    desc->vertex_count);
    }
    for (uint32_t i = 0; i < desc->vertex_count; i++) {
        const float *position = desc->vertices[i].position;
        const float *normal = desc->vertices[i].normal;
        THL_REQUIRE(hypotf(hypotf(position[0], position[1]), position[2]) <= MAX_VERTEX_DISTANCE,
                    error, "vertex %u must lie within %d m of the origin", i, MAX_VERTEX_DISTANCE);
        THL_REQUIRE(isnormal(hypotf(hypotf(normal[0], normal[1]), normal[2])), error,
                    "vertex %u's normal must be finite and not zero", i);
    }
    return THL_OK;
}

static thl_mesh_entry create_entry(const thl_meshes *meshes, const thl_mesh_desc *desc) {
    const thl_mesh_entry *coarser = thl_meshes_get_entry(meshes, desc->coarser);
    thl_mesh_entry entry = {.coarser = desc->coarser,
                            .coarser_below = desc->coarser ? desc->coarser_below : 0,
                            .filter_bit =
                                desc->occludes ? THL_FILTER_OCCLUDERS : THL_FILTER_NON_OCCLUDERS};
    for (int axis = 0; axis < 3; axis++) {
        float min = desc->coarser ? coarser->centre[axis] - coarser->half_size[axis] : INFINITY;
        float max = desc->coarser ? coarser->centre[axis] + coarser->half_size[axis] : -INFINITY;
        for (uint32_t i = 0; i < desc->vertex_count; i++) {
            min = THL_MIN(min, desc->vertices[i].position[axis]);
            max = THL_MAX(max, desc->vertices[i].position[axis]);
        }
        entry.centre[axis] = (min + max) / 2;
        entry.half_size[axis] = (max - min) / 2;
    }
    return entry;
}

static thl_status append_to_buffer(const thl_gl *gl, thl_gl_buffer *buffer, size_t used_size,
                                   const void *bytes, size_t size, thl_error *error) {
    THL_TRY(
        thl_gl_grow_buffer(gl, buffer, used_size + size, used_size, GL_DYNAMIC_STORAGE_BIT, error));
    gl->NamedBufferSubData(buffer->name, (GLintptr)used_size, (GLsizeiptr)size, bytes);
    return THL_OK;
}

thl_status thl_meshes_add(thl_meshes *meshes, const thl_render_context *context,
                          const thl_mesh_desc *desc, thl_error *error) {
    THL_TRY(check_mesh(meshes, desc, error));
    const thl_mesh_part single_part = {desc->index_count, 0};
    const thl_mesh_part *parts = desc->part_count ? desc->parts : &single_part;
    const uint32_t part_count = THL_MAX(desc->part_count, 1);
    const uint32_t mesh = meshes->count + 1;
    if (!THL_RESERVE(&context->allocator, meshes->commands, meshes->command_count + part_count) ||
        !THL_RESERVE(&context->allocator, meshes->runs, meshes->command_count + part_count) ||
        !thl_staging_reserve(&meshes->entries, context, (mesh + 1) * sizeof(thl_mesh_entry))) {
        return THL_OUT_OF_MEMORY(error, "a mesh");
    }
    // From here on a buffer may be replaced, so the vertex array must be updated.
    meshes->is_sorted = false;
    THL_TRY(append_to_buffer(context->gl, &meshes->vertices,
                             meshes->vertex_count * sizeof(thl_vertex), desc->vertices,
                             desc->vertex_count * sizeof(thl_vertex), error));
    THL_TRY(append_to_buffer(context->gl, &meshes->indices, meshes->index_count * sizeof(uint32_t),
                             desc->indices, desc->index_count * sizeof(uint32_t), error));

    const thl_mesh_entry entry = create_entry(meshes, desc);
    *(thl_mesh_entry *)thl_staging_edit_item(&meshes->entries, mesh, sizeof entry) = entry;
    for (uint32_t i = 0; i < part_count; i++) {
        meshes->commands.items[meshes->command_count++] = (thl_draw_command){
            .index_count = parts[i].index_count,
            .first_index = meshes->index_count,
            .base_vertex = meshes->vertex_count,
            .mesh = mesh,
            .material = (uint16_t)parts[i].material,
            .filter_bit = (uint16_t)entry.filter_bit,
        };
        meshes->index_count += parts[i].index_count;
    }
    meshes->vertex_count += desc->vertex_count;
    meshes->filter_bits |= entry.filter_bit;
    meshes->count = mesh;
    return THL_OK;
}

static uint64_t get_sort_key(const thl_draw_command *command) {
    return (uint64_t)command->filter_bit << 48 | (uint64_t)command->texture << 16 |
           command->material;
}

static int compare_commands(const void *first, const void *second) {
    const thl_draw_command *a = first;
    const thl_draw_command *b = second;
    if (get_sort_key(a) != get_sort_key(b)) {
        return get_sort_key(a) < get_sort_key(b) ? -1 : 1;
    }
    return (a->first_index > b->first_index) - (a->first_index < b->first_index);
}

static void sort_commands(thl_meshes *meshes) {
    thl_draw_command *commands = meshes->commands.items;
    for (uint32_t i = 0; i < meshes->command_count; i++) {
        commands[i].texture = meshes->materials.items[commands[i].material].texture;
    }
    qsort(commands, meshes->command_count, sizeof *commands, compare_commands);
    meshes->run_count = 0;
    for (uint32_t i = 0; i < meshes->command_count; i++) {
        if (i == 0 || get_sort_key(&commands[i]) != get_sort_key(&commands[i - 1])) {
            meshes->runs.items[meshes->run_count++] = (thl_draw_run){i, 0};
        }
        meshes->runs.items[meshes->run_count - 1].count++;
    }
}

thl_status thl_meshes_upload(thl_meshes *meshes, const thl_render_context *context,
                             thl_error *error) {
    const thl_gl *gl = context->gl;
    if (!meshes->is_sorted && meshes->count > 0) {
        sort_commands(meshes);
        gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        THL_TRY(thl_upload_buffer(context, &meshes->command_buffer, meshes->commands.items,
                                  meshes->command_count * sizeof(thl_draw_command), error));
        gl->VertexArrayVertexBuffer(meshes->vertex_array, THL_PER_VERTEX, meshes->vertices.name, 0,
                                    sizeof(thl_vertex));
        gl->VertexArrayElementBuffer(meshes->vertex_array, meshes->indices.name);
        meshes->is_sorted = true;
    }
    THL_TRY(thl_staging_upload(&meshes->entries, context, error));
    return thl_staging_upload(&meshes->type_meshes, context, error);
}

void thl_meshes_bind_material(const thl_meshes *meshes, thl_state_guard *guard, uint32_t index) {
    const thl_material *material = &meshes->materials.items[index];
    const float *colour = material->colour;
    const float settings[2][4] = {{colour[0], colour[1], colour[2], material->gloss},
                                  {material->glow}};
    guard->gl->ProgramUniform4fv(meshes->lit_program, THL_SETTINGS_LOCATION, 2, settings[0]);
    thl_guard_bind_texture(guard, THL_TEXTURE_UNIT, GL_TEXTURE_2D,
                           material->texture ? material->texture : meshes->white_texture);
}

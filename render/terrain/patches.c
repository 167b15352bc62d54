#include "render/terrain/patches.h"

#include "shaders/draw/layout.h"

static constexpr int32_t PATCH_INDICES = 6 * THL_PATCH_CELLS * THL_PATCH_CELLS;
static constexpr int32_t MAX_LEVEL = 22;
/// Above this count, the whole surface uses a coarser LOD.
static constexpr int32_t MAX_PATCHES = 16384;

/// With faster growth, a vertex could have to morph beyond its own patch.
static constexpr float MAX_GROWTH = 0.1F;
/// Allows for different rounding in the shader, whose target spacing must never be below a patch's
/// cell size.
static constexpr double SPLIT_MARGIN = 1.01;

thl_status thl_patches_init(thl_patches *patches, const thl_render_context *context,
                            thl_error *error) {
    constexpr int32_t ROW = THL_PATCH_CELLS + 1;
    static const uint16_t CELL[6] = {0, ROW, ROW + 1, 0, ROW + 1, 1};
    uint16_t indices[PATCH_INDICES];
    for (int i = 0; i < PATCH_INDICES; i++) {
        indices[i] = (uint16_t)(i / 6 + i / 6 / THL_PATCH_CELLS + CELL[i % 6]);
    }
    const thl_gl *gl = context->gl;
    if (!THL_RESERVE(&context->allocator, patches->list, MAX_PATCHES)) {
        return THL_OUT_OF_MEMORY(error, "the patches");
    }
    THL_TRY(thl_gl_create_buffer(gl, "tidehaul: patch indices", sizeof indices, indices, 0,
                                 &patches->indices, error));
    THL_TRY(thl_gl_create_buffer(gl, "tidehaul: patches", MAX_PATCHES * sizeof(thl_patch), nullptr,
                                 GL_DYNAMIC_STORAGE_BIT, &patches->instance_buffer, error));
    patches->vertex_array = thl_create_vertex_array(
        gl, "tidehaul: patches",
        &(thl_vertex_attribute){THL_PER_INSTANCE, 3, GL_INT, THL_AS_INTEGER, 0}, 1);
    gl->VertexArrayElementBuffer(patches->vertex_array, patches->indices.name);
    gl->VertexArrayVertexBuffer(patches->vertex_array, THL_PER_INSTANCE,
                                patches->instance_buffer.name, 0, sizeof(thl_patch));
    return THL_OK;
}

void thl_patches_release(thl_patches *patches, const thl_render_context *context) {
    thl_release(&context->allocator, patches->list.items);
    context->gl->DeleteBuffers(2, (GLuint[]){patches->instance_buffer.name, patches->indices.name});
    context->gl->DeleteVertexArrays(1, &patches->vertex_array);
}

thl_lod_parameters thl_get_lod_parameters(const thl_camera_view *camera_view, float max_height,
                                          float cell_pixels, int32_t cell_shift) {
    return (thl_lod_parameters){.focus = {camera_view->eye[0], camera_view->eye[2]},
                                .height = THL_MAX(camera_view->eye[1] - max_height, 0),
                                .growth =
                                    THL_MIN(camera_view->pixel_angle * cell_pixels, MAX_GROWTH),
                                .min_spacing = camera_view->pixel_metres * cell_pixels,
                                .cell_shift = (float)cell_shift};
}

typedef struct lod_selector {
    const thl_camera_view *camera_view;
    const thl_surface *surface;
    double cell_metres;
    thl_point focus;
    uint32_t stack_size;
    thl_patch stack[3 * MAX_LEVEL + 16];
} lod_selector;

static double get_target_spacing(const thl_lod_parameters *lod, double dx, double dz) {
    return lod->min_spacing +
           lod->growth * sqrt(dx * dx + dz * dz + (double)lod->height * lod->height);
}

/// Pushes the 2 x 2 patches that start at (x, z), so that the nearest is popped first.
static void push_quadrants(lod_selector *selector, int32_t x, int32_t z, int32_t level) {
    const int32_t side = THL_PATCH_CELLS << level;
    const int nearest = (selector->focus.x > (x + side) * selector->cell_metres) |
                        (selector->focus.z > (z + side) * selector->cell_metres) << 1;
    for (int i = 3; i >= 0; i--) {
        selector->stack[selector->stack_size++] =
            (thl_patch){x + ((i ^ nearest) & 1) * side, z + ((i ^ nearest) >> 1) * side, level};
    }
}

static void push_roots(lod_selector *selector) {
    const thl_render_aabb *bounds = &selector->surface->bounds;
    const double dx =
        THL_MAX(bounds->max[0] - selector->focus.x, selector->focus.x - bounds->min[0]);
    const double dz =
        THL_MAX(bounds->max[2] - selector->focus.z, selector->focus.z - bounds->min[2]);
    const double side = THL_MAX(bounds->max[0] - bounds->min[0], bounds->max[2] - bounds->min[2]);
    const double cell =
        THL_MAX(side / THL_PATCH_CELLS, get_target_spacing(&selector->surface->lod, dx, dz));
    int32_t level = 0;
    while (level < MAX_LEVEL && selector->cell_metres * (1 << level) < cell) {
        level++;
    }
    const int32_t mask = -(THL_PATCH_CELLS << level);
    push_quadrants(selector, (int32_t)floor(bounds->min[0] / selector->cell_metres) & mask,
                   (int32_t)floor(bounds->min[2] / selector->cell_metres) & mask, level);
}

/// Returns false if more than MAX_PATCHES are needed.
static bool select_patches(thl_patches *patches, lod_selector *selector) {
    const thl_surface *surface = selector->surface;
    patches->count = 0;
    selector->stack_size = 0;
    push_roots(selector);
    while (selector->stack_size > 0) {
        const thl_patch patch = selector->stack[--selector->stack_size];
        const double cell = selector->cell_metres * (1 << patch.level);
        const double x = patch.x * selector->cell_metres;
        const double z = patch.z * selector->cell_metres;
        thl_render_aabb aabb = {{x, 0, z},
                                {x + cell * THL_PATCH_CELLS, 0, z + cell * THL_PATCH_CELLS}};
        const double dx =
            THL_MAX(THL_MAX(x - selector->focus.x, selector->focus.x - aabb.max[0]), 0);
        const double dz =
            THL_MAX(THL_MAX(z - selector->focus.z, selector->focus.z - aabb.max[2]), 0);
        if (x > surface->bounds.max[0] || aabb.max[0] < surface->bounds.min[0] ||
            z > surface->bounds.max[2] || aabb.max[2] < surface->bounds.min[2] ||
            !surface->get_patch_bounds(surface->context, patch, &aabb) ||
            !thl_camera_view_intersects(selector->camera_view, &aabb)) {
            continue;
        }
        if (patch.level > 0 && get_target_spacing(&surface->lod, dx, dz) < cell * SPLIT_MARGIN) {
            push_quadrants(selector, patch.x, patch.z, patch.level - 1);
        } else if (patches->count < MAX_PATCHES) {
            patches->list.items[patches->count++] = patch;
        } else {
            return false;
        }
    }
    return true;
}

thl_status thl_patches_draw(thl_patches *patches, const thl_render_context *context,
                            thl_state_guard *guard, const thl_camera_view *camera_view,
                            thl_surface surface, GLuint program, thl_error *error) {
    const thl_gl *gl = context->gl;
    thl_lod_parameters *lod = &surface.lod;
    lod_selector selector = {
        .camera_view = camera_view,
        .surface = &surface,
        .cell_metres = ldexp(context->scene->scale.metres_per_unit, (int)lod->cell_shift),
        .focus = {camera_view->origin.x + lod->focus[0], camera_view->origin.z + lod->focus[1]}};
    patches->count = 0;
    if (surface.bounds.min[0] > surface.bounds.max[0] ||
        surface.bounds.min[2] > surface.bounds.max[2]) {
        return THL_OK;
    }
    while (!select_patches(patches, &selector)) {
        lod->growth = THL_MIN(2 * lod->growth, MAX_GROWTH);
        lod->min_spacing = THL_MAX(2 * lod->min_spacing, (float)selector.cell_metres);
    }
    THL_TRY(thl_upload_buffer(context, &patches->instance_buffer, patches->list.items,
                              patches->count * sizeof(thl_patch), error));
    float settings[sizeof *lod / sizeof(float)];
    memcpy(settings, lod, sizeof settings);
    gl->ProgramUniform4fv(program, THL_SETTINGS_LOCATION, 2, settings);
    thl_camera_view_use_program(camera_view, guard, program, patches->vertex_array);
    gl->DrawElementsInstanced(GL_TRIANGLES, PATCH_INDICES, GL_UNSIGNED_SHORT, nullptr,
                              (GLsizei)patches->count);
    return THL_OK;
}

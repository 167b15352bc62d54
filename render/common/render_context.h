// The context that every rendering module uses, and their shared OpenGL helpers.
#ifndef THL_RENDER_RENDER_CONTEXT_H
#define THL_RENDER_RENDER_CONTEXT_H

#include "gpu/scene/scene_view.h"
#include "sim/core/error.h"
#include "sim/core/memory.h"

typedef struct thl_render_context {
    const thl_scene_view *scene; ///< NULL in an atlas, which needs no lift.
    const thl_gl *gl;
    const thl_context_sentinel *sentinel;
    bool restores_state;
    thl_allocator allocator;
} thl_render_context;

/// Validates `lift` and `allocator`, and allocates a zeroed object of `size` bytes whose first
/// member is an initialised thl_render_context.
void *thl_allocate_with_context(const thl_lift *lift, const thl_allocator *allocator, size_t size,
                                thl_error *error);

void thl_render_begin_guard(const thl_render_context *context, thl_state_guard *guard);

/// Returns the copy of `context` that a destructor must use. Fills `deletion_table` from
/// thl_sentinel_get_deletion_table, and uses it as the copy's `gl`.
thl_render_context thl_render_begin_deletion(const thl_render_context *context,
                                             thl_gl *deletion_table);

/// Rejects a `lift` that is not a GPU lift in the host's context, or that has no frame poses.
[[nodiscard]] thl_status thl_check_frame_poses(const thl_lift *lift, thl_error *error);

/// If `fragment` is NULL, DEPTH_ONLY is defined and the program writes only depth.
[[nodiscard]] thl_status thl_create_draw_program(const thl_render_context *context,
                                                 const char *name, const char *vertex,
                                                 const char *fragment, GLuint *program,
                                                 thl_error *error);

/// Overwrites the first `size` bytes of `buffer`, after replacing the buffer if it is too small.
[[nodiscard]] thl_status thl_upload_buffer(const thl_render_context *context, thl_gl_buffer *buffer,
                                           const void *bytes, size_t size, thl_error *error);

/// Issues a storage barrier, and dispatches enough workgroups of `group_size` for `count` items.
void thl_dispatch_items(const thl_gl *gl, uint32_t count, uint32_t group_size);

typedef enum thl_attribute_conversion : uint8_t {
    THL_AS_FLOAT,
    THL_AS_NORMALISED,
    THL_AS_INTEGER,
} thl_attribute_conversion;

typedef struct thl_vertex_attribute {
    GLuint binding;
    GLint component_count;
    GLenum type;
    thl_attribute_conversion conversion;
    GLuint offset;
} thl_vertex_attribute;

static constexpr int32_t THL_PER_VERTEX = 0; ///< The two buffer binding indices of a vertex array.
static constexpr int32_t THL_PER_INSTANCE = 1;

/// `attributes[i]` is assigned location i.
GLuint thl_create_vertex_array(const thl_gl *gl, const char *label,
                               const thl_vertex_attribute *attributes, GLuint count);

/// Rejects a colour with a component outside 0 to 1.
[[nodiscard]] thl_status thl_check_colour(const char *name, const float colour[3],
                                          thl_error *error);

void thl_srgb_to_linear(const float srgb[3], float linear[3]);

/// Packs in the order that GLSL's unpackUnorm4x8 reads.
static inline uint32_t thl_pack_colour(const uint8_t colour[3], uint8_t alpha) {
    return colour[0] | (uint32_t)colour[1] << 8 | (uint32_t)colour[2] << 16 | (uint32_t)alpha << 24;
}

#endif

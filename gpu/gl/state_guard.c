#include "gpu/gl/state_guard.h"

#include "sim/core/memory.h"

typedef struct setting {
    GLenum name;
    GLint value;
} setting;

static const setting DEFAULT_UNPACK_STATE[] = {
    {GL_UNPACK_ALIGNMENT, 4},   {GL_UNPACK_ROW_LENGTH, 0}, {GL_UNPACK_SKIP_PIXELS, 0},
    {GL_UNPACK_SKIP_ROWS, 0},   {GL_UNPACK_SWAP_BYTES, 0}, {GL_UNPACK_IMAGE_HEIGHT, 0},
    {GL_UNPACK_SKIP_IMAGES, 0},
};

static const setting DEFAULT_PACK_STATE[] = {
    {GL_PACK_ALIGNMENT, 4},   {GL_PACK_ROW_LENGTH, 0}, {GL_PACK_SKIP_PIXELS, 0},
    {GL_PACK_SKIP_ROWS, 0},   {GL_PACK_SWAP_BYTES, 0}, {GL_PACK_IMAGE_HEIGHT, 0},
    {GL_PACK_SKIP_IMAGES, 0},
};

static const setting DEFAULT_DRAW_STATE[] = {
    {GL_DEPTH_TEST, GL_TRUE},     {GL_DEPTH_WRITEMASK, GL_TRUE}, {GL_CULL_FACE, GL_TRUE},
    {GL_CULL_FACE_MODE, GL_BACK}, {GL_POLYGON_MODE, GL_FILL},    {GL_MULTISAMPLE, GL_TRUE},
};

static const GLenum DISABLED_CAPABILITIES[] = {
    GL_BLEND,
    GL_SCISSOR_TEST,
    GL_STENCIL_TEST,
    GL_DEPTH_CLAMP,
    GL_COLOR_LOGIC_OP,
    GL_PRIMITIVE_RESTART,
    GL_RASTERIZER_DISCARD,
    GL_POLYGON_OFFSET_FILL,
    GL_POLYGON_SMOOTH,
    GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_ALPHA_TO_ONE,
    GL_SAMPLE_COVERAGE,
    GL_SAMPLE_MASK,
};

static const GLenum BLEND_STATE[] = {
    GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
    GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA,
};

static constexpr int32_t GUARANTEED_DRAW_BUFFERS = 8;
static constexpr int32_t GUARANTEED_CLIP_DISTANCES = 8;

static const GLenum IMAGE_STATE[] = {
    GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
    GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT,
};

typedef struct buffer_target {
    GLenum target, binding, start, size;
} buffer_target;

static const buffer_target STORAGE_TARGET = {
    GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
    GL_SHADER_STORAGE_BUFFER_SIZE};
static const buffer_target UNIFORM_TARGET = {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING,
                                             GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE};

static bool has_setting(GLenum name, const setting *settings, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= settings[i].name == name;
    }
    return found;
}

/// Sets a state that has a single value.
static void apply_state(const thl_gl *gl, GLenum name, GLint value) {
    const GLuint object = (GLuint)value;
    switch (name) {
    case GL_ACTIVE_TEXTURE:
        gl->ActiveTexture(object);
        break;
    case GL_PIXEL_UNPACK_BUFFER_BINDING:
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, object);
        break;
    case GL_PIXEL_PACK_BUFFER_BINDING:
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, object);
        break;
    case GL_VERTEX_ARRAY_BINDING:
        gl->BindVertexArray(object);
        break;
    case GL_DRAW_INDIRECT_BUFFER_BINDING:
        gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, object);
        break;
    case GL_DISPATCH_INDIRECT_BUFFER_BINDING:
        gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, object);
        break;
    case GL_DRAW_FRAMEBUFFER_BINDING:
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, object);
        break;
    case GL_BLEND:
    case GL_SCISSOR_TEST:
        // Only for draw buffer 0 or viewport 0, which is what a non-indexed query reports.
        (value ? gl->Enablei : gl->Disablei)(name, 0);
        break;
    case GL_POLYGON_MODE:
        gl->PolygonMode(GL_FRONT_AND_BACK, object);
        break;
    case GL_DEPTH_WRITEMASK:
        gl->DepthMask((GLboolean)value);
        break;
    case GL_DEPTH_FUNC:
        gl->DepthFunc(object);
        break;
    case GL_CULL_FACE_MODE:
        gl->CullFace(object);
        break;
    case GL_FRONT_FACE:
        gl->FrontFace(object);
        break;
    default:
        if (has_setting(name, DEFAULT_UNPACK_STATE, THL_COUNT_OF(DEFAULT_UNPACK_STATE)) ||
            has_setting(name, DEFAULT_PACK_STATE, THL_COUNT_OF(DEFAULT_PACK_STATE))) {
            gl->PixelStorei(name, value);
        } else {
            (value ? gl->Enable : gl->Disable)(name);
        }
    }
}

/// Returns a new entry for the caller to fill, or NULL if the state is already saved or the guard
/// restores nothing.
static thl_saved_state *add_saved_state(thl_state_guard *guard, GLenum name, GLuint index) {
    if (!guard->restores_state) {
        return nullptr;
    }
    for (uint32_t i = 0; i < guard->count; i++) {
        if (guard->saved[i].name == name && guard->saved[i].index == index) {
            return nullptr;
        }
    }
    thl_saved_state *saved = &guard->saved[guard->count++];
    *saved = (thl_saved_state){.name = name, .index = index};
    return saved;
}

static void save_integers(thl_state_guard *guard, GLenum name) {
    thl_saved_state *saved = add_saved_state(guard, name, 0);
    if (saved) {
        guard->gl->GetIntegerv(name, saved->values);
    }
}

void thl_guard_set_state(thl_state_guard *guard, GLenum name, GLint value) {
    save_integers(guard, name);
    apply_state(guard->gl, name, value);
}

static void apply_settings(thl_state_guard *guard, const setting *settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        thl_guard_set_state(guard, settings[i].name, settings[i].value);
    }
}

static void bind_buffer(thl_state_guard *guard, buffer_target kind, GLuint index, GLuint buffer) {
    const thl_gl *gl = guard->gl;
    thl_saved_state *saved = add_saved_state(guard, kind.binding, index);
    if (saved) {
        gl->GetIntegeri_v(kind.binding, index, saved->values);
    }
    if (saved && saved->values[0]) {
        gl->GetInteger64i_v(kind.start, index, &saved->range[0]);
        gl->GetInteger64i_v(kind.size, index, &saved->range[1]);
    }
    // The multi-bind calls do not change the generic binding, so it need not be saved.
    gl->BindBuffersBase(kind.target, index, 1, &buffer);
}

static void restore_buffer(const thl_gl *gl, GLenum target, const thl_saved_state *saved) {
    const GLuint buffer = (GLuint)saved->values[0];
    if (saved->range[1] > 0) {
        gl->BindBuffersRange(target, saved->index, 1, &buffer, &(GLintptr){saved->range[0]},
                             &(GLsizeiptr){saved->range[1]});
    } else {
        gl->BindBuffersBase(target, saved->index, 1, &buffer);
    }
}

static void restore_image(const thl_gl *gl, GLuint unit, const GLint *values) {
    if (values[0]) {
        gl->BindImageTexture(unit, (GLuint)values[0], values[1], (GLboolean)values[2], values[3],
                             (GLenum)values[4], (GLenum)values[5]);
    } else {
        gl->BindImageTextures(unit, 1, nullptr);
    }
}

/// `values` are in the order of BLEND_STATE.
static void set_blending(const thl_gl *gl, const GLint *values) {
    gl->BlendFuncSeparatei(0, (GLenum)values[0], (GLenum)values[1], (GLenum)values[2],
                           (GLenum)values[3]);
    if (values[4] == values[5]) {
        // glBlendEquationSeparatei rejects advanced equations, such as GL_MULTIPLY_KHR.
        gl->BlendEquationi(0, (GLenum)values[4]);
    } else {
        gl->BlendEquationSeparatei(0, (GLenum)values[4], (GLenum)values[5]);
    }
}

static void restore_state(const thl_gl *gl, const thl_saved_state *saved) {
    const GLint *values = saved->values;
    switch (saved->name) {
    case GL_SHADER_STORAGE_BUFFER_BINDING:
        restore_buffer(gl, GL_SHADER_STORAGE_BUFFER, saved);
        break;
    case GL_UNIFORM_BUFFER_BINDING:
        restore_buffer(gl, GL_UNIFORM_BUFFER, saved);
        break;
    case GL_IMAGE_BINDING_NAME:
        restore_image(gl, saved->index, values);
        break;
    case GL_TEXTURE_2D:
    case GL_TEXTURE_2D_ARRAY:
    case GL_TEXTURE_2D_MULTISAMPLE:
        // Not glBindTextureUnit, where texture 0 would also unbind the unit's other targets.
        gl->ActiveTexture(GL_TEXTURE0 + saved->index);
        gl->BindTexture(saved->name, (GLuint)values[0]);
        if (values[1]) {
            gl->BindSampler(saved->index, (GLuint)values[1]);
        }
        break;
    case GL_COLOR_WRITEMASK:
        gl->ColorMaski(saved->index, (GLboolean)values[0], (GLboolean)values[1],
                       (GLboolean)values[2], (GLboolean)values[3]);
        break;
    case GL_BLEND:
        (values[0] ? gl->Enablei : gl->Disablei)(GL_BLEND, saved->index);
        break;
    case GL_BLEND_SRC_RGB:
        set_blending(gl, values);
        break;
    case GL_VIEWPORT:
        gl->ViewportIndexedfv(0, saved->float_values);
        break;
    case GL_DEPTH_RANGE:
        gl->DepthRangeIndexed(0, saved->float_values[0], saved->float_values[1]);
        break;
    case GL_CLIP_ORIGIN:
        gl->ClipControl((GLenum)values[0], (GLenum)values[1]);
        break;
    case GL_CURRENT_PROGRAM:
        gl->UseProgram((GLuint)values[0]);
        gl->DeleteProgramPipelines(values[1] != 0, &(GLuint){(GLuint)values[1]});
        break;
    default:
        apply_state(gl, saved->name, values[0]);
    }
}

void thl_guard_begin(thl_state_guard *guard, const thl_gl *gl, bool restores_state) {
    guard->gl = gl;
    guard->restores_state = restores_state;
    guard->count = 0;
}

void thl_guard_end(thl_state_guard *guard) {
    // In reverse order, so that the active texture unit is restored after the bindings that change
    // it.
    while (guard->count > 0) {
        restore_state(guard->gl, &guard->saved[--guard->count]);
    }
}

void thl_guard_use_program(thl_state_guard *guard, GLuint program) {
    const thl_gl *gl = guard->gl;
    thl_saved_state *saved = add_saved_state(guard, GL_CURRENT_PROGRAM, 0);
    GLint is_pending_deletion = GL_FALSE;
    if (saved) {
        gl->GetIntegerv(GL_CURRENT_PROGRAM, saved->values);
    }
    if (saved && saved->values[0]) {
        gl->GetProgramiv((GLuint)saved->values[0], GL_DELETE_STATUS, &is_pending_deletion);
    }
    if (is_pending_deletion) {
        // A program that is flagged for deletion is deleted once it is not in use, so a pipeline
        // keeps a reference until it is restored.
        GLuint pipeline = 0;
        gl->CreateProgramPipelines(1, &pipeline);
        gl->ActiveShaderProgram(pipeline, (GLuint)saved->values[0]);
        saved->values[1] = (GLint)pipeline;
    }
    gl->UseProgram(program);
}

void thl_guard_bind_storage(thl_state_guard *guard, GLuint index, GLuint buffer) {
    bind_buffer(guard, STORAGE_TARGET, index, buffer);
}

void thl_guard_bind_uniforms(thl_state_guard *guard, GLuint index, GLuint buffer) {
    bind_buffer(guard, UNIFORM_TARGET, index, buffer);
}

static void save_image(thl_state_guard *guard, GLuint unit) {
    thl_saved_state *saved = add_saved_state(guard, GL_IMAGE_BINDING_NAME, unit);
    // If the unit has no texture, the rest of its state is irrelevant.
    for (size_t i = 0; saved && i < (saved->values[0] ? THL_COUNT_OF(IMAGE_STATE) : 1); i++) {
        guard->gl->GetIntegeri_v(IMAGE_STATE[i], unit, &saved->values[i]);
    }
}

void thl_guard_bind_image(thl_state_guard *guard, GLuint unit, GLuint texture, GLenum access) {
    save_image(guard, unit);
    guard->gl->BindImageTexture(unit, texture, 0, GL_TRUE, 0, access, GL_RGBA16F);
}

void thl_guard_bind_output_image(thl_state_guard *guard, GLuint unit, GLuint texture, GLint level,
                                 GLenum format) {
    save_image(guard, unit);
    guard->gl->BindImageTexture(unit, texture, level, GL_TRUE, 0, GL_WRITE_ONLY, format);
}

void thl_guard_bind_texture(thl_state_guard *guard, GLuint unit, GLenum target, GLuint texture) {
    const thl_gl *gl = guard->gl;
    thl_guard_set_state(guard, GL_ACTIVE_TEXTURE, (GLint)(GL_TEXTURE0 + unit));
    thl_saved_state *saved = add_saved_state(guard, target, unit);
    if (saved) {
        gl->GetIntegerv(target == GL_TEXTURE_2D         ? GL_TEXTURE_BINDING_2D
                        : target == GL_TEXTURE_2D_ARRAY ? GL_TEXTURE_BINDING_2D_ARRAY
                                                        : GL_TEXTURE_BINDING_2D_MULTISAMPLE,
                        &saved->values[0]);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &saved->values[1]);
    }
    gl->BindTexture(target, texture);
    if (!saved || saved->values[1]) {
        gl->BindSampler(unit, 0);
    }
}

void thl_guard_reset_unpack_state(thl_state_guard *guard) {
    thl_guard_set_state(guard, GL_PIXEL_UNPACK_BUFFER_BINDING, 0);
    apply_settings(guard, DEFAULT_UNPACK_STATE, THL_COUNT_OF(DEFAULT_UNPACK_STATE));
}

void thl_guard_reset_pack_state(thl_state_guard *guard) {
    thl_guard_set_state(guard, GL_PIXEL_PACK_BUFFER_BINDING, 0);
    apply_settings(guard, DEFAULT_PACK_STATE, THL_COUNT_OF(DEFAULT_PACK_STATE));
}

static void save_floats(thl_state_guard *guard, GLenum name) {
    thl_saved_state *saved = add_saved_state(guard, name, 0);
    if (saved) {
        guard->gl->GetFloatv(name, saved->float_values);
    }
}

void thl_guard_reset_draw_state(thl_state_guard *guard) {
    const thl_gl *gl = guard->gl;
    apply_settings(guard, DEFAULT_DRAW_STATE, THL_COUNT_OF(DEFAULT_DRAW_STATE));
    for (size_t i = 0; i < THL_COUNT_OF(DISABLED_CAPABILITIES); i++) {
        thl_guard_set_state(guard, DISABLED_CAPABILITIES[i], GL_FALSE);
    }
    for (GLuint i = 0; i < GUARANTEED_CLIP_DISTANCES; i++) {
        thl_guard_set_state(guard, GL_CLIP_DISTANCE0 + i, GL_FALSE);
    }
    // The other draw buffers would receive undefined values.
    for (GLuint i = 0; i < GUARANTEED_DRAW_BUFFERS; i++) {
        thl_saved_state *mask = add_saved_state(guard, GL_COLOR_WRITEMASK, i);
        if (mask) {
            gl->GetIntegeri_v(GL_COLOR_WRITEMASK, i, mask->values);
        }
        gl->ColorMaski(i, i == 0, i == 0, i == 0, i == 0);
    }
    // An advanced equation on any of them would make every draw fail with GL_INVALID_OPERATION.
    for (GLuint i = 1; i < GUARANTEED_DRAW_BUFFERS; i++) {
        thl_saved_state *enabled = add_saved_state(guard, GL_BLEND, i);
        if (enabled) {
            enabled->values[0] = gl->IsEnabledi(GL_BLEND, i);
        }
        gl->Disablei(GL_BLEND, i);
    }
    thl_saved_state *blending = add_saved_state(guard, GL_BLEND_SRC_RGB, 0);
    for (size_t i = 0; blending && i < THL_COUNT_OF(BLEND_STATE); i++) {
        gl->GetIntegerv(BLEND_STATE[i], &blending->values[i]);
    }
    set_blending(gl, (GLint[]){GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA,
                               GL_FUNC_ADD, GL_FUNC_ADD});
    save_floats(guard, GL_DEPTH_RANGE);
    gl->DepthRangeIndexed(0, 0, 1);
}

void thl_guard_set_render_target(thl_state_guard *guard, GLuint framebuffer,
                                 const int32_t viewport[4]) {
    thl_guard_set_state(guard, GL_DRAW_FRAMEBUFFER_BINDING, (GLint)framebuffer);
    save_floats(guard, GL_VIEWPORT);
    guard->gl->ViewportIndexedf(0, (float)viewport[0], (float)viewport[1], (float)viewport[2],
                                (float)viewport[3]);
}

void thl_guard_set_clip_control(thl_state_guard *guard, GLenum origin, GLenum depth) {
    thl_saved_state *clip = add_saved_state(guard, GL_CLIP_ORIGIN, 0);
    if (clip) {
        guard->gl->GetIntegerv(GL_CLIP_ORIGIN, &clip->values[0]);
        guard->gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &clip->values[1]);
    }
    guard->gl->ClipControl(origin, depth);
}

#include "tests/support/host_gl_state.h"

#include "tests/support/assertions.h"

static constexpr int TEXTURE_UNIT_COUNT = 16;
static constexpr int INDEXED_BINDING_COUNT = 8; ///< Image units, buffer bindings and draw buffers.
static constexpr int MAX_VALUES = 512;

static const struct {
    GLenum name;
    GLint value;
} PIXEL_STORE[] = {
    {GL_UNPACK_ALIGNMENT, 8},   {GL_UNPACK_ROW_LENGTH, 99}, {GL_UNPACK_SKIP_PIXELS, 3},
    {GL_UNPACK_SKIP_ROWS, 5},   {GL_UNPACK_SWAP_BYTES, 1},  {GL_UNPACK_IMAGE_HEIGHT, 7},
    {GL_UNPACK_SKIP_IMAGES, 2}, {GL_PACK_ALIGNMENT, 8},     {GL_PACK_ROW_LENGTH, 77},
    {GL_PACK_SKIP_PIXELS, 4},   {GL_PACK_SKIP_ROWS, 6},     {GL_PACK_SWAP_BYTES, 1},
    {GL_PACK_IMAGE_HEIGHT, 90}, {GL_PACK_SKIP_IMAGES, 1},   {GL_PACK_LSB_FIRST, 1},
    {GL_UNPACK_LSB_FIRST, 1},
};

static const GLenum CAPABILITIES[] = {GL_BLEND, GL_PRIMITIVE_RESTART, GL_FRAMEBUFFER_SRGB,
                                      GL_RASTERIZER_DISCARD, GL_COLOR_LOGIC_OP};

static GLuint create_buffer(const GladGLContext *gl) {
    GLuint buffer = 0;
    gl->CreateBuffers(1, &buffer);
    gl->NamedBufferStorage(buffer, 4096, nullptr, 0);
    return buffer;
}

static void bind_host_objects(const GladGLContext *gl, GLuint unit) {
    GLuint textures[3];
    gl->CreateTextures(GL_TEXTURE_2D, 1, &textures[0]);
    gl->CreateTextures(GL_TEXTURE_2D_ARRAY, 1, &textures[1]);
    gl->CreateTextures(GL_TEXTURE_3D, 1, &textures[2]);
    gl->TextureStorage3D(textures[1], 2, GL_R32F, 4, 4, 3);
    gl->BindImageTexture(unit % INDEXED_BINDING_COUNT, textures[1], 1, GL_FALSE, 2, GL_READ_ONLY,
                         GL_R32UI);
    // Odd units have no texture bound to the targets that the library uses.
    for (GLuint i = unit % 2 * 2; i < 3; i++) {
        gl->BindTextureUnit(unit, textures[i]);
    }
    // A default sampler needs mipmaps, so it would make any of the library's textures incomplete.
    GLuint sampler = 0;
    gl->CreateSamplers(1, &sampler);
    gl->BindSampler(unit, sampler);
    gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, unit % INDEXED_BINDING_COUNT, create_buffer(gl),
                        512, 256);
    gl->BindBufferRange(GL_UNIFORM_BUFFER, unit, create_buffer(gl), 256, 512);
    if (unit % 2) {
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, unit % INDEXED_BINDING_COUNT,
                           create_buffer(gl));
    }
}

GLuint bind_host_program(const GladGLContext *gl) {
    const char *source = "#version 450\nlayout(local_size_x = 1) in; void main() {}";
    const GLuint program = gl->CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    gl->UseProgram(program);
    return program;
}

void set_unusual_gl_state(const GladGLContext *gl) {
    for (GLuint unit = 0; unit < TEXTURE_UNIT_COUNT; unit++) {
        bind_host_objects(gl, unit);
    }
    const GLenum targets[] = {GL_SHADER_STORAGE_BUFFER, GL_UNIFORM_BUFFER,
                              GL_PIXEL_PACK_BUFFER,     GL_PIXEL_UNPACK_BUFFER,
                              GL_ARRAY_BUFFER,          GL_DISPATCH_INDIRECT_BUFFER,
                              GL_DRAW_INDIRECT_BUFFER,  GL_COPY_READ_BUFFER,
                              GL_COPY_WRITE_BUFFER,     GL_QUERY_BUFFER};
    for (size_t i = 0; i < THL_COUNT_OF(targets); i++) {
        gl->BindBuffer(targets[i], create_buffer(gl));
    }
    for (size_t i = 0; i < THL_COUNT_OF(PIXEL_STORE); i++) {
        gl->PixelStorei(PIXEL_STORE[i].name, PIXEL_STORE[i].value);
    }
    for (size_t i = 0; i < THL_COUNT_OF(CAPABILITIES); i++) {
        gl->Enable(CAPABILITIES[i]);
    }
    GLuint vertex_array = 0;
    gl->CreateVertexArrays(1, &vertex_array);
    gl->BindVertexArray(vertex_array);
    GLuint pipeline = 0;
    gl->CreateProgramPipelines(1, &pipeline);
    gl->BindProgramPipeline(pipeline);
    bind_host_program(gl);
    GLuint query = 0;
    gl->CreateQueries(GL_TIME_ELAPSED, 1, &query);
    gl->BeginQuery(GL_TIME_ELAPSED, query);
    gl->PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "the game's frame");
    gl->ActiveTexture(GL_TEXTURE0 + 23);
    gl->Disablei(GL_BLEND, 1);
    gl->BlendFunc(GL_ZERO, GL_ONE);
    gl->LogicOp(GL_NOOP);
    gl->PrimitiveRestartIndex(2080);
    gl->ColorMaski(0, GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    gl->ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    gl->DepthFunc(GL_GREATER);
    gl->DepthMask(GL_FALSE);
    gl->CullFace(GL_FRONT);
    gl->FrontFace(GL_CW);
}

struct gl_state {
    GLint64 values[MAX_VALUES][4];
    GLenum names[MAX_VALUES];
    size_t count;
};

static GLint64 *append_entry(gl_state *state, GLenum name) {
    state->names[state->count] = name;
    return state->values[state->count++];
}

static void capture_values(gl_state *state, const GLenum *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        get_test_gl()->GetInteger64v(names[i], append_entry(state, names[i]));
    }
}

const gl_state *capture_gl_state(const GladGLContext *gl) {
    static const GLenum GENERAL[] = {
        GL_CURRENT_PROGRAM,
        GL_ACTIVE_TEXTURE,
        GL_VERTEX_ARRAY_BINDING,
        GL_ARRAY_BUFFER_BINDING,
        GL_SHADER_STORAGE_BUFFER_BINDING,
        GL_UNIFORM_BUFFER_BINDING,
        GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_DEPTH_TEST,
        GL_DEPTH_FUNC,
        GL_DEPTH_WRITEMASK,
        GL_CULL_FACE,
        GL_CULL_FACE_MODE,
        GL_FRONT_FACE,
        GL_POLYGON_MODE,
        GL_CLIP_ORIGIN,
        GL_CLIP_DEPTH_MODE,
        GL_DRAW_FRAMEBUFFER_BINDING,
        GL_READ_FRAMEBUFFER_BINDING,
        GL_DISPATCH_INDIRECT_BUFFER_BINDING,
        GL_DRAW_INDIRECT_BUFFER_BINDING,
        GL_COPY_READ_BUFFER_BINDING,
        GL_COPY_WRITE_BUFFER_BINDING,
        GL_QUERY_BUFFER_BINDING,
        GL_PROGRAM_PIPELINE_BINDING,
        GL_DEBUG_GROUP_STACK_DEPTH,
        GL_DEBUG_OUTPUT,
        GL_DEBUG_OUTPUT_SYNCHRONOUS,
        GL_VIEWPORT,
        GL_SCISSOR_TEST,
        GL_SCISSOR_BOX,
        GL_STENCIL_TEST,
        GL_STENCIL_WRITEMASK,
        GL_BLEND_SRC_RGB,
        GL_BLEND_DST_RGB,
        GL_BLEND_SRC_ALPHA,
        GL_BLEND_DST_ALPHA,
        GL_BLEND_EQUATION_RGB,
        GL_DEPTH_RANGE,
    };
    static const GLenum PER_UNIT[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY,
                                      GL_TEXTURE_BINDING_3D, GL_SAMPLER_BINDING};
    static const GLenum INDEXED[] = {
        GL_SHADER_STORAGE_BUFFER_BINDING,
        GL_SHADER_STORAGE_BUFFER_START,
        GL_SHADER_STORAGE_BUFFER_SIZE,
        GL_UNIFORM_BUFFER_BINDING,
        GL_UNIFORM_BUFFER_START,
        GL_UNIFORM_BUFFER_SIZE,
        GL_IMAGE_BINDING_NAME,
        GL_IMAGE_BINDING_LEVEL,
        GL_IMAGE_BINDING_LAYERED,
        GL_IMAGE_BINDING_LAYER,
        GL_IMAGE_BINDING_ACCESS,
        GL_IMAGE_BINDING_FORMAT,
        GL_COLOR_WRITEMASK,
    };
    gl_state *state = allocate_scratch(1, sizeof *state);
    capture_values(state, GENERAL, THL_COUNT_OF(GENERAL));
    capture_values(state, CAPABILITIES, THL_COUNT_OF(CAPABILITIES));
    for (size_t i = 0; i < THL_COUNT_OF(PIXEL_STORE); i++) {
        capture_values(state, &PIXEL_STORE[i].name, 1);
    }
    GLint active = 0;
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint unit = 0; unit < TEXTURE_UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        capture_values(state, PER_UNIT, THL_COUNT_OF(PER_UNIT));
        for (size_t i = 0; unit < INDEXED_BINDING_COUNT && i < THL_COUNT_OF(INDEXED); i++) {
            gl->GetInteger64i_v(INDEXED[i], unit, append_entry(state, INDEXED[i]));
        }
        *append_entry(state, GL_BLEND) = gl->IsEnabledi(GL_BLEND, unit % INDEXED_BINDING_COUNT);
    }
    gl->ActiveTexture((GLenum)active);
    void *callback = nullptr;
    gl->GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    *append_entry(state, GL_DEBUG_CALLBACK_FUNCTION) = (intptr_t)callback;
    GLint query = 0;
    gl->GetQueryiv(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &query);
    *append_entry(state, GL_CURRENT_QUERY) = query;
    return state;
}

void expect_gl_state(const gl_state *expected) {
    const gl_state *state = capture_gl_state(get_test_gl());
    for (size_t i = 0; i < state->count; i++) {
        cr_expect_arr_eq(state->values[i], expected->values[i], sizeof *state->values,
                         "state 0x%X changed", state->names[i]);
    }
}

void reset_pixel_store(const GladGLContext *gl) {
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    for (size_t i = 0; i < THL_COUNT_OF(PIXEL_STORE); i++) {
        const GLenum name = PIXEL_STORE[i].name;
        gl->PixelStorei(name, name == GL_PACK_ALIGNMENT || name == GL_UNPACK_ALIGNMENT);
    }
}

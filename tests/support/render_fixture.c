#include "tests/support/render_fixture.h"

#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"

#include <cglm/cglm.h>

static constexpr int CAMERA_ALTITUDE = 200;

const pixel CLEAR_COLOUR = {255, 0, 255, 255};

draw_call_counts draw_counts;

render_fixture_desc get_convention_desc(int index, int32_t width, int32_t height) {
    static const render_fixture_desc DESCS[CONVENTION_COUNT] = {
        {.depth_format = GL_DEPTH_COMPONENT24},
        {.zero_to_one_depth = true, .reversed_depth = true, .samples = 4},
        {.depth_format = GL_DEPTH24_STENCIL8,
         .zero_to_one_depth = true,
         .upper_left_origin = true,
         .margin = 13},
        {.depth_format = GL_DEPTH32F_STENCIL8, .reversed_depth = true, .margin = 5},
        {.depth_format = GL_DEPTH_COMPONENT16},
    };
    render_fixture_desc desc = DESCS[index % CONVENTION_COUNT];
    desc.width = width;
    desc.height = height;
    return desc;
}

static void attach_renderbuffer(GLuint framebuffer, GLenum attachment, GLenum format,
                                render_fixture_desc desc) {
    const GladGLContext *gl = get_test_gl();
    GLuint buffer = 0;
    gl->CreateRenderbuffers(1, &buffer);
    gl->NamedRenderbufferStorageMultisample(buffer, desc.samples, format, desc.margin + desc.width,
                                            desc.margin + desc.height);
    gl->NamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, buffer);
}

const render_fixture *create_render_fixture(render_fixture_desc desc) {
    render_fixture *fixture = allocate_scratch(1, sizeof *fixture);
    fixture->desc = desc;
    get_test_gl()->CreateFramebuffers(1, &fixture->framebuffer);
    get_test_gl()->CreateFramebuffers(1, &fixture->resolve_framebuffer);
    attach_renderbuffer(fixture->framebuffer, GL_COLOR_ATTACHMENT0, GL_RGBA8, desc);
    attach_renderbuffer(fixture->framebuffer, GL_DEPTH_ATTACHMENT,
                        desc.depth_format ? desc.depth_format : GL_DEPTH_COMPONENT32F, desc);
    desc.samples = 0;
    attach_renderbuffer(fixture->resolve_framebuffer, GL_COLOR_ATTACHMENT0, GL_RGBA8, desc);
    return fixture;
}

const render_fixture *create_float_depth_fixture(int32_t width, int32_t height) {
    return create_render_fixture(
        (render_fixture_desc){width, height, .zero_to_one_depth = true, .reversed_depth = true});
}

void clear_framebuffer_to_depth(const render_fixture *target, float depth) {
    get_test_gl()->ClearNamedFramebufferfv(target->framebuffer, GL_COLOR, 0, (float[]){1, 0, 1, 1});
    get_test_gl()->ClearNamedFramebufferfv(target->framebuffer, GL_DEPTH, 0, &depth);
}

void clear_framebuffer(const render_fixture *target) {
    clear_framebuffer_to_depth(target, target->desc.reversed_depth ? 0 : 1);
}

static size_t get_pixel_count(const render_fixture *target) {
    return (size_t)target->desc.width * (size_t)target->desc.height;
}

static const void *read_viewport(const render_fixture *target, GLuint framebuffer, GLenum format,
                                 GLenum type) {
    const render_fixture_desc *desc = &target->desc;
    void *values = allocate_scratch(get_pixel_count(target), 4);
    get_test_gl()->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    get_test_gl()->ReadPixels(desc->margin, desc->margin, desc->width, desc->height, format, type,
                              values);
    return values;
}

const pixel *read_pixels(const render_fixture *target) {
    const int32_t width = target->desc.margin + target->desc.width;
    const int32_t height = target->desc.margin + target->desc.height;
    get_test_gl()->BlitNamedFramebuffer(target->framebuffer, target->resolve_framebuffer, 0, 0,
                                        width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                                        GL_NEAREST);
    return read_viewport(target, target->resolve_framebuffer, GL_RGBA, GL_UNSIGNED_BYTE);
}

const float *read_depths(const render_fixture *target) {
    return read_viewport(target, target->framebuffer, GL_DEPTH_COMPONENT, GL_FLOAT);
}

bool is_same_colour(pixel a, pixel b) {
    return a.red == b.red && a.green == b.green && a.blue == b.blue;
}

size_t count_different_pixels(const render_fixture *target, const pixel *a, const pixel *b) {
    size_t count = 0;
    for (size_t i = 0; i < get_pixel_count(target); i++) {
        count += !is_same_colour(a[i], b[i]);
    }
    return count;
}

size_t count_matching_pixels(const render_fixture *target, const pixel *pixels,
                             bool (*predicate)(pixel)) {
    size_t count = 0;
    for (size_t i = 0; i < get_pixel_count(target); i++) {
        count += predicate(pixels[i]);
    }
    return count;
}

bool is_clear_colour(pixel colour) {
    return is_same_colour(colour, CLEAR_COLOUR);
}

bool is_red(pixel colour) {
    return colour.red > 2 * colour.green && colour.red > 2 * colour.blue;
}

bool is_green(pixel colour) {
    return colour.green > colour.red + 20 && colour.green > colour.blue + 20;
}

bool is_blue(pixel colour) {
    return colour.blue > colour.red + 20 && colour.blue > colour.green && colour.blue < 200;
}

bool is_grey(pixel colour) {
    return abs(colour.red - colour.green) < 8 && abs(colour.green - colour.blue) < 8;
}

thl_camera create_camera(const render_fixture *target, test_view view) {
    const render_fixture_desc *desc = &target->desc;
    thl_camera camera = {.viewport = {desc->margin, desc->margin, desc->width, desc->height},
                         .zero_to_one_depth = desc->zero_to_one_depth,
                         .upper_left_origin = desc->upper_left_origin,
                         .reversed_depth = desc->reversed_depth};
    const bool straight_down = view.eye[0] == view.target[0] && view.eye[2] == view.target[2];
    mat4 view_matrix;
    glm_lookat(view.eye, view.target, straight_down ? (vec3){0, 0, -1} : (vec3){0, 1, 0},
               view_matrix);
    memcpy(camera.view, view_matrix, sizeof view_matrix);

    const double near = view.near > 0 ? view.near : 0.5;
    const double far = view.far > 0 ? view.far : 2000;
    const double min_depth = desc->zero_to_one_depth ? 0 : -1;
    const bool is_orthographic = view.ortho_half_height > 0;
    const double near_z = (desc->reversed_depth ? 1 : min_depth) * (is_orthographic ? 1 : near);
    const double far_z = (desc->reversed_depth ? min_depth : 1) * (is_orthographic ? 1 : far);
    float *projection = camera.projection;
    projection[5] = is_orthographic ? 1 / view.ortho_half_height : 2;
    projection[0] = projection[5] * (float)desc->height / (float)desc->width;
    projection[10] = (float)((near_z - far_z) / (far - near));
    projection[14] = (float)((near_z * far - far_z * near) / (far - near));
    projection[is_orthographic ? 15 : 11] = is_orthographic ? 1 : -1;
    return camera;
}

test_view get_top_down_view(float x, float z, float half_height) {
    return (test_view){
        {x, CAMERA_ALTITUDE + 1, z}, {x, 0, z}, half_height, 1, 1 + 2 * CAMERA_ALTITUDE};
}

float top_down_depth_to_height(float depth) {
    return (2 * depth - 1) * CAMERA_ALTITUDE;
}

static void GLAD_API_PTR draw_arrays(GLenum mode, GLint first, GLsizei count) {
    draw_counts.draws++;
    get_test_gl()->DrawArrays(mode, first, count);
}

static void GLAD_API_PTR draw_instanced(GLenum mode, GLsizei count, GLenum type, const void *start,
                                        GLsizei instances) {
    draw_counts.draws++;
    get_test_gl()->DrawElementsInstanced(mode, count, type, start, instances);
}

static void GLAD_API_PTR draw_from_instance(GLenum mode, GLsizei count, GLenum type,
                                            const void *start, GLsizei instances, GLuint first) {
    draw_counts.draws++;
    get_test_gl()->DrawElementsInstancedBaseInstance(mode, count, type, start, instances, first);
}

static void GLAD_API_PTR draw_indirect(GLenum mode, GLenum type, const void *start, GLsizei count,
                                       GLsizei stride) {
    draw_counts.draws++;
    draw_counts.indirect_draws++;
    get_test_gl()->MultiDrawElementsIndirect(mode, type, start, count, stride);
}

static void GLAD_API_PTR bind_texture(GLenum target, GLuint texture) {
    draw_counts.texture_binds++;
    get_test_gl()->BindTexture(target, texture);
}

static void GLAD_API_PTR upload_bytes(GLuint buffer, GLintptr start, GLsizeiptr size,
                                      const void *bytes) {
    draw_counts.uploaded_bytes += (size_t)size;
    get_test_gl()->NamedBufferSubData(buffer, start, size, bytes);
}

static void GLAD_API_PTR draw_arrays_indirect(GLenum mode, const void *start) {
    draw_counts.draws++;
    draw_counts.indirect_draws++;
    get_test_gl()->DrawArraysIndirect(mode, start);
}

static void GLAD_API_PTR draw_arrays_from_instance(GLenum mode, GLint first, GLsizei count,
                                                   GLsizei instances, GLuint first_instance) {
    draw_counts.draws++;
    get_test_gl()->DrawArraysInstancedBaseInstance(mode, first, count, instances, first_instance);
}

thl_gl_function counting_loader(const char *name) {
    static const gl_wrapper WRAPPERS[] = {
        {"glBindTexture", (thl_gl_function)bind_texture},
        {"glDrawArrays", (thl_gl_function)draw_arrays},
        {"glDrawArraysIndirect", (thl_gl_function)draw_arrays_indirect},
        {"glDrawArraysInstancedBaseInstance", (thl_gl_function)draw_arrays_from_instance},
        {"glDrawElementsInstanced", (thl_gl_function)draw_instanced},
        {"glDrawElementsInstancedBaseInstance", (thl_gl_function)draw_from_instance},
        {"glMultiDrawElementsIndirect", (thl_gl_function)draw_indirect},
        {"glNamedBufferSubData", (thl_gl_function)upload_bytes},
    };
    return load_wrapped(name, WRAPPERS, THL_COUNT_OF(WRAPPERS), spy_loader);
}

thl_lift *create_renderable_lift(const thl_ground *ground, const thl_sea *sea) {
    thl_gpu_desc gpu = thl_gpu_defaults(counting_loader);
    gpu.wave_mips = true;
    gpu.check_driver = false;
    return create_gpu_lift(ground, sea, &gpu);
}

static void destroy_renderer(void *renderer) {
    thl_renderer_destroy(renderer);
}

thl_renderer *create_renderer(thl_renderer_desc desc) {
    return register_cleanup(assert_created(thl_renderer_create(&desc, &last_error)),
                            destroy_renderer);
}

thl_renderer_desc get_shadowless_renderer_desc(const thl_lift *lift, uint32_t layers) {
    thl_renderer_desc desc = thl_renderer_defaults(lift);
    desc.layers = layers;
    desc.shadow_size = 0;
    return desc;
}

thl_mesh_desc create_box_mesh(float width, float height, float length, pixel colour) {
    static const uint32_t QUAD[6] = {0, 1, 3, 0, 3, 2};
    const float size[3] = {width, height, length};
    thl_vertex *vertices = allocate_scratch(24, sizeof *vertices);
    uint32_t *indices = allocate_scratch(36, sizeof *indices);
    for (int i = 0; i < 24; i++) {
        const int axis = i / 8;
        const int side = i / 4 % 2;
        int corner[3];
        corner[axis] = side;
        corner[(axis + 2 - side) % 3] = i % 2;
        corner[(axis + 1 + side) % 3] = i / 2 % 2;
        vertices[i] = (thl_vertex){.uv = {(float)corner[0], (float)corner[2]},
                                   .colour = {colour.red, colour.green, colour.blue},
                                   .paint = UINT8_MAX};
        vertices[i].normal[axis] = side ? 1 : -1;
        for (int component = 0; component < 3; component++) {
            vertices[i].position[component] =
                size[component] * ((float)corner[component] - (component == 1 ? 0 : 0.5F));
        }
    }
    for (uint32_t i = 0; i < 36; i++) {
        indices[i] = i / 6 * 4 + QUAD[i % 6];
    }
    return (thl_mesh_desc){
        .vertices = vertices, .vertex_count = 24, .indices = indices, .index_count = 36};
}

uint32_t add_mesh(thl_renderer *renderer, thl_mesh_desc desc) {
    uint32_t mesh = 0;
    assert_ok(thl_renderer_add_mesh(renderer, &desc, &mesh, &last_error));
    return mesh;
}

const pixel *render_view(const render_fixture *target, thl_renderer *renderer, test_view view) {
    const thl_camera camera = create_camera(target, view);
    clear_framebuffer(target);
    assert_ok(thl_renderer_draw(renderer, &camera, target->framebuffer, &last_error));
    return read_pixels(target);
}

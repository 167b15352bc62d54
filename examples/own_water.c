// Draws the surface that vehicles float on with a game's own water shader, and writes water.png.
#include "error_check.h"
#include "shader_program.h"

#include <tidehaul/assets.h>
#include <tidehaul/context.h>

enum {
    IMAGE_SIZE = 512, ///< Width and height, in pixels.
    MESH_CELLS = 200, ///< Along each side of the water mesh.
};

// Each instance is one triangle strip, from far to near, seen from 12 m up. The image is flipped
// vertically to match PNG row order.
static const char VERTEX_SHADER[] =
    "layout(location = 0) uniform int cells;\n"
    "out vec3 point;\n"
    "void main() {\n"
    "    vec2 cell = vec2(gl_VertexID / 2, gl_InstanceID + gl_VertexID % 2) / cells;\n"
    "    vec2 xz = vec2(cell.x - 0.5, 1) * 300.0 * exp2(-5.0 * cell.y);\n"
    "    point = vec3(xz.x, thl_water_height(xz), xz.y);\n"
    "    gl_Position = vec4(2.0 * point.x, 2.0 * (12.0 - point.y) - 0.7 * point.z, 0, point.z);\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "in vec3 point;\n"
    "out vec3 colour;\n"
    "void main() {\n"
    "    float facing = dot(thl_water_normal(point.xz), normalize(vec3(0, 12, 0) - point));\n"
    "    float fresnel = pow(1.0 - clamp(facing, 0.0, 1.0), 3.0);\n"
    "    colour = mix(vec3(0, 0.2, 0.3), vec3(0.7, 0.8, 0.9), fresnel);\n"
    "}\n";

static void create_render_target(void) {
    GLuint framebuffer = 0;
    GLuint colour = 0;
    glCreateFramebuffers(1, &framebuffer);
    glCreateRenderbuffers(1, &colour);
    glNamedRenderbufferStorage(colour, GL_RGB8, IMAGE_SIZE, IMAGE_SIZE);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, IMAGE_SIZE, IMAGE_SIZE);
    glClearColor(0.7F, 0.8F, 0.9F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

int main(void) {
    thl_context *context = check_created(
        thl_context_create(&(thl_context_desc){0}, &error)); // Or use a window's context.
    thl_sea_desc sea_desc = thl_sea_defaults();
    check_status(thl_weather_from_beaufort(6, &sea_desc.weather, &error));
    thl_sea *sea = check_created(thl_sea_create(&sea_desc, &error));
    const thl_gpu_desc gpu = thl_gpu_defaults(thl_context_loader);
    thl_lift *lift = check_created(thl_lift_create_gpu(&(thl_lift_desc){.sea = sea}, &gpu, &error));

    GLuint empty_vertex_array = 0;
    glCreateVertexArrays(1, &empty_vertex_array);
    glBindVertexArray(empty_vertex_array);
    compile_and_use_program(thl_sampling_glsl(), VERTEX_SHADER, FRAGMENT_SHADER);
    glUniform1i(0, MESH_CELLS);
    create_render_target();

    // Draw one frame. The hand-over has no poses; it only sets the time.
    check_status(thl_lift_hand_over(lift, &(thl_hand_over){.tick = 100}, &error));
    check_status(thl_lift_update(lift, (thl_time){99, 0.5F}, &error));
    check_status(thl_lift_bind_sampling(lift, 0, 0, &error));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (MESH_CELLS + 1), MESH_CELLS);

    static uint8_t pixels[IMAGE_SIZE * IMAGE_SIZE * 3];
    glReadPixels(0, 0, IMAGE_SIZE, IMAGE_SIZE, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    check_status(thl_png_write("water.png", IMAGE_SIZE, IMAGE_SIZE, pixels, &error));
    puts("wrote water.png");

    thl_lift_destroy(lift);
    thl_sea_destroy(sea);
    thl_context_destroy(context);
}

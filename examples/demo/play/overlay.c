#include "examples/demo/play/overlay.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/try.h"

#include <cglm/cglm.h>
#include <play/shaders/overlay.frag.h>
#include <play/shaders/overlay.vert.h>
#include <stdlib.h>
#include <string.h>

static constexpr int MAX_VERTICES = 1 << 17;
static constexpr int TAB_COLUMN = 12;

static constexpr uint32_t PANEL_COLOUR = 0x101820B8;
static constexpr uint32_t TEXT_COLOUR = 0xF0F2F4FF;
static constexpr uint32_t HIGHLIGHT_COLOUR = 0xFFD866FF;

typedef struct overlay_vertex {
    float position[3];
    float texel[2];
    uint8_t colour[4];
} overlay_vertex;

static thl_status create_programs(overlay_renderer *overlay, thl_error *error) {
    const GladGLContext *gl = overlay->gl;
    gl->CreateProgramPipelines(1, &overlay->pipeline);
    for (int i = 0; i < 2; i++) {
        const char *const source[] = {"#version 450 core\n", i ? OVERLAY_FRAG : OVERLAY_VERT};
        overlay->programs[i] =
            gl->CreateShaderProgramv(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER, 2, source);
        GLint linked = GL_FALSE;
        gl->GetProgramiv(overlay->programs[i], GL_LINK_STATUS, &linked);
        if (!linked) {
            gl->GetProgramInfoLog(overlay->programs[i], sizeof error->message, nullptr,
                                  error->message);
            return set_error(error, THL_ERROR_DEVICE, "the overlay's shader", error->message);
        }
        gl->UseProgramStages(overlay->pipeline, i ? GL_FRAGMENT_SHADER_BIT : GL_VERTEX_SHADER_BIT,
                             overlay->programs[i]);
    }
    return THL_OK;
}

thl_status overlay_init(overlay_renderer *overlay, const GladGLContext *gl, thl_error *error) {
    *overlay =
        (overlay_renderer){.gl = gl, .vertices = malloc(MAX_VERTICES * sizeof(overlay_vertex))};
    if (!overlay->vertices) {
        return set_memory_error(error, "the overlay");
    }
    gl->CreateBuffers(1, &overlay->buffer);
    gl->CreateVertexArrays(1, &overlay->vertex_array);
    const GLuint array = overlay->vertex_array;
    gl->VertexArrayVertexBuffer(array, 0, overlay->buffer, 0, sizeof(overlay_vertex));
    gl->VertexArrayAttribFormat(array, 0, 3, GL_FLOAT, GL_FALSE,
                                offsetof(overlay_vertex, position));
    gl->VertexArrayAttribFormat(array, 1, 2, GL_FLOAT, GL_FALSE, offsetof(overlay_vertex, texel));
    gl->VertexArrayAttribFormat(array, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE,
                                offsetof(overlay_vertex, colour));
    for (GLuint i = 0; i < 3; i++) {
        gl->VertexArrayAttribBinding(array, i, 0);
        gl->EnableVertexArrayAttrib(array, i);
    }
    return create_programs(overlay, error);
}

thl_status overlay_load_font(overlay_renderer *overlay, int pixel_size, thl_error *error) {
    const GladGLContext *gl = overlay->gl;
    TRY(font_load(&overlay->font, pixel_size, error));
    const bitmap_font *font = &overlay->font;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &overlay->glyph_texture);
    gl->TextureStorage2D(overlay->glyph_texture, 1, GL_R8, GLYPH_COUNT * font->width, font->height);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->TextureSubImage2D(overlay->glyph_texture, 0, 0, 0, GLYPH_COUNT * font->width, font->height,
                          GL_RED, GL_UNSIGNED_BYTE, font->coverage);
    return THL_OK;
}

void overlay_release(overlay_renderer *overlay) {
    const GladGLContext *gl = overlay->gl;
    if (gl) {
        gl->DeleteTextures(1, &overlay->glyph_texture);
        gl->DeleteProgram(overlay->programs[0]);
        gl->DeleteProgram(overlay->programs[1]);
        gl->DeleteProgramPipelines(1, &overlay->pipeline);
        gl->DeleteBuffers(1, &overlay->buffer);
        gl->DeleteVertexArrays(1, &overlay->vertex_array);
    }
    free(overlay->font.coverage);
    free(overlay->vertices);
}

static void add_vertex(overlay_renderer *overlay, const float position[3], int u, int v,
                       uint32_t colour) {
    if (overlay->vertex_count < MAX_VERTICES) {
        overlay->vertices[overlay->vertex_count++] =
            (overlay_vertex){{position[0], position[1], position[2]},
                             {(float)u, (float)v},
                             {(uint8_t)(colour >> 24), (uint8_t)(colour >> 16),
                              (uint8_t)(colour >> 8), (uint8_t)colour}};
    }
}

static void flush_vertices(overlay_renderer *overlay, GLenum mode, mat4 transform) {
    const GladGLContext *gl = overlay->gl;
    gl->NamedBufferData(overlay->buffer, overlay->vertex_count * (GLsizeiptr)sizeof(overlay_vertex),
                        overlay->vertices, GL_STREAM_DRAW);
    gl->ProgramUniformMatrix4fv(overlay->programs[0], 0, 1, GL_FALSE, transform[0]);
    gl->BindProgramPipeline(overlay->pipeline);
    gl->BindVertexArray(overlay->vertex_array);
    gl->BindTextureUnit(0, overlay->glyph_texture);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->DrawArrays(mode, 0, overlay->vertex_count);
    overlay->vertex_count = 0;
}

void overlay_add_line(overlay_renderer *overlay, const float from[3], const float to[3],
                      uint32_t colour) {
    add_vertex(overlay, from, -1, 0, colour);
    add_vertex(overlay, to, -1, 0, colour);
}

void overlay_draw_lines(overlay_renderer *overlay, const thl_camera *camera) {
    mat4 view;
    mat4 transform;
    memcpy(view, camera->view, sizeof view);
    memcpy(transform, camera->projection, sizeof transform);
    glm_mat4_mul(transform, view, transform);
    overlay->gl->Enable(GL_DEPTH_TEST);
    flush_vertices(overlay, GL_LINES, transform);
    overlay->gl->Disable(GL_DEPTH_TEST);
}

/// A negative `glyph` gives a solid colour.
static void add_quad(overlay_renderer *overlay, int x, int y, int width, int height, int glyph,
                     uint32_t colour) {
    static const int CORNERS[6] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 6; i++) {
        const int dx = CORNERS[i] % 2 * width;
        const int dy = CORNERS[i] / 2 * height;
        add_vertex(overlay, (vec3){(float)(x + dx), (float)(y + dy), 0},
                   glyph < 0 ? -1 : glyph * width + dx, dy, colour);
    }
}

/// Measures `text` in columns and rows. Unless `corner` is nullptr, also adds its glyphs there.
static void layout_text(overlay_renderer *overlay, const char *text, const int *corner,
                        int size[2]) {
    const bitmap_font *font = &overlay->font;
    size[0] = 0;
    size[1] = 1;
    for (int column = 0; *text; text++) {
        const int glyph = *text - FIRST_GLYPH;
        if (corner && glyph > 0 && glyph < GLYPH_COUNT) {
            add_quad(overlay, corner[0] + column * font->width,
                     corner[1] + (size[1] - 1) * font->height, font->width, font->height, glyph,
                     text[strcspn(text, "\t\n")] == '\t' ? HIGHLIGHT_COLOUR : TEXT_COLOUR);
        }
        column = *text == '\n' ? 0 : *text == '\t' && column < TAB_COLUMN ? TAB_COLUMN : column + 1;
        size[0] = column > size[0] ? column : size[0];
        size[1] += *text == '\n';
    }
}

void overlay_add_panel(overlay_renderer *overlay, int x, int y, const int screen_size[2],
                       const char *text) {
    const int padding = overlay->font.width;
    int size[2];
    layout_text(overlay, text, nullptr, size);
    const int width = size[0] * overlay->font.width + 2 * padding;
    const int height = size[1] * overlay->font.height + 2 * padding;
    const int left = x < 0 ? screen_size[0] + x - width : x;
    const int top = y < 0 ? screen_size[1] + y - height : y;
    add_quad(overlay, left, top, width, height, -1, PANEL_COLOUR);
    layout_text(overlay, text, (int[]){left + padding, top + padding}, size);
}

void overlay_draw_panels(overlay_renderer *overlay, const int screen_size[2]) {
    mat4 transform;
    glm_ortho(0, (float)screen_size[0], (float)screen_size[1], 0, -2, 1, transform);
    flush_vertices(overlay, GL_TRIANGLES, transform);
}

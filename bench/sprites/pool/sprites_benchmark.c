// `sprites`: the calling thread's CPU time to move 40,000 visible sprites and submit a frame. They
// are scattered among the pool's slots, and all other sprites are outside the view.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "bench/sprites/image_target.h"
#include "examples/scenes/random.h"
#include "sim/core/memory.h"

#include <math.h>
#include <sprites/pool/per_sprite.frag.h>
#include <sprites/pool/per_sprite.vert.h>
#include <stdlib.h>
#include <string.h>
#include <tidehaul/sprites.h>

static constexpr int VISIBLE_COUNT = 40000;
static constexpr int SPRITE_SIDE = 8; ///< In pixels and in metres.
static constexpr int CELL_COUNT = 16;
static constexpr int LAYER_COUNT = 4;
static constexpr int WARM_UP_COUNT = 2;

static const uint32_t SIZES[] = {VISIBLE_COUNT, 200000, 1000000};

typedef struct sprite_fixture {
    const bench_run *run;
    image_target target;
    thl_atlas *atlas;
    thl_image sheet;
    thl_sprites *sprites;
    thl_sprite handles[VISIBLE_COUNT];
    thl_sprite_place positions[VISIBLE_COUNT];
    GLuint program, texture, vertex_array;
} sprite_fixture;

// File scope, because an OpenGL function has no user pointer.
static const thl_gl *driver;
static double shading_us; ///< Time in the calls that run the library's shaders.

static void GLAD_API_PTR dispatch_with_timer(GLuint x, GLuint y, GLuint z) {
    shading_us -= get_thread_time_us();
    driver->DispatchCompute(x, y, z);
    shading_us += get_thread_time_us();
}

static void GLAD_API_PTR dispatch_indirect_with_timer(GLintptr offset) {
    shading_us -= get_thread_time_us();
    driver->DispatchComputeIndirect(offset);
    shading_us += get_thread_time_us();
}

static void GLAD_API_PTR draw_with_timer(GLenum mode, const void *offset) {
    shading_us -= get_thread_time_us();
    driver->DrawArraysIndirect(mode, offset);
    shading_us += get_thread_time_us();
}

static thl_gl_function load_timed_function(const char *name) {
    return strcmp(name, "glDispatchCompute") == 0 ? (thl_gl_function)dispatch_with_timer
           : strcmp(name, "glDispatchComputeIndirect") == 0
               ? (thl_gl_function)dispatch_indirect_with_timer
           : strcmp(name, "glDrawArraysIndirect") == 0 ? (thl_gl_function)draw_with_timer
                                                       : thl_context_loader(name);
}

static thl_status init_fixture(sprite_fixture *fixture, thl_error *error) {
    const thl_gl *gl = driver = &fixture->run->device->gl;
    THL_TRY(image_target_init(&fixture->target, gl, error));
    uint32_t pixels[CELL_COUNT * SPRITE_SIDE * SPRITE_SIDE];
    fill_with_noise(pixels, THL_COUNT_OF(pixels), 1);
    const thl_atlas_desc desc = thl_atlas_defaults(
        fixture->run->device->is_synchronous ? load_timed_function : thl_context_loader);
    fixture->atlas = thl_atlas_create(&desc, error);
    if (!fixture->atlas) {
        return error->status;
    }
    const thl_image_desc sheet = {.pixels = (const uint8_t *)pixels,
                                  .width = CELL_COUNT * SPRITE_SIDE,
                                  .height = SPRITE_SIDE,
                                  .cell_width = SPRITE_SIDE,
                                  .cell_height = SPRITE_SIDE};
    THL_TRY(thl_atlas_add(fixture->atlas, &sheet, &fixture->sheet, error));
    THL_TRY(thl_gl_create_texture(gl, nullptr, GL_RGBA8, CELL_COUNT * SPRITE_SIDE, SPRITE_SIDE, 0,
                                  &fixture->texture, error));
    gl->TextureSubImage2D(fixture->texture, 0, 0, 0, CELL_COUNT * SPRITE_SIDE, SPRITE_SIDE, GL_RGBA,
                          GL_UNSIGNED_BYTE, pixels);
    gl->CreateVertexArrays(1, &fixture->vertex_array);
    const thl_gl_shader_stage stages[] = {{GL_VERTEX_SHADER, PER_SPRITE_VERT},
                                          {GL_FRAGMENT_SHADER, PER_SPRITE_FRAG}};
    return thl_gl_create_program(gl, "the per-sprite shader", "", stages, 2, &fixture->program,
                                 error);
}

/// Stands in for game logic, and is not timed. Integer positions allow an exact image comparison.
static void randomize_positions(sprite_fixture *fixture, uint32_t frame) {
    for (uint32_t i = 0; i < VISIBLE_COUNT; i++) {
        fixture->positions[i].x = floor((get_random_at(frame, i, 0) - 0.5) * TARGET_WIDTH);
        fixture->positions[i].z = floor((get_random_at(frame, i, 1) - 0.5) * TARGET_HEIGHT);
    }
}

static thl_status fill_pool(sprite_fixture *fixture, uint32_t count, thl_error *error) {
    thl_sprites_destroy(fixture->sprites);
    thl_sprites_desc desc = thl_sprites_defaults(fixture->atlas);
    desc.capacity = count;
    fixture->sprites = thl_sprites_create(&desc, error);
    if (!fixture->sprites) {
        return error->status;
    }
    thl_sprite_look look = thl_sprite_look_defaults(fixture->sheet, SPRITE_SIDE, SPRITE_SIDE);
    for (uint32_t i = 0, visible = 0; i < count; i++) {
        const bool is_visible = get_random_at(1, i, 2) * (count - i) < VISIBLE_COUNT - visible;
        look.cell = visible % CELL_COUNT;
        look.layer = visible % LAYER_COUNT;
        const thl_sprite_place offscreen = {.x = TARGET_WIDTH + 9000 * get_random_at(1, i, 3),
                                            .z = 9000 * (get_random_at(1, i, 4) - 0.5)};
        THL_TRY(thl_sprites_take(fixture->sprites, &look, &offscreen,
                                 is_visible ? &fixture->handles[visible++] : nullptr, error));
    }
    return THL_OK;
}

static thl_status draw_pool(sprite_fixture *fixture, thl_error *error) {
    thl_shot shot = thl_shot_flat((thl_point){0, 0}, 1, TARGET_WIDTH, TARGET_HEIGHT);
    shot.framebuffer = fixture->target.framebuffer;
    return thl_sprites_draw(fixture->sprites, &shot, nullptr, error);
}

static thl_status move_and_draw(sprite_fixture *fixture, thl_error *error) {
    THL_TRY(thl_sprites_move(fixture->sprites, fixture->handles, fixture->positions, VISIBLE_COUNT,
                             error));
    return draw_pool(fixture, error);
}

/// The baseline. It is given the visible sprites in order, and changes no state between draws.
static thl_status draw_per_sprite(sprite_fixture *fixture, thl_error *error) {
    (void)error;
    const thl_gl *gl = fixture->target.gl;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, fixture->target.framebuffer);
    gl->Viewport(0, 0, TARGET_WIDTH, TARGET_HEIGHT);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->UseProgram(fixture->program);
    gl->BindVertexArray(fixture->vertex_array);
    gl->BindTextureUnit(0, fixture->texture);
    gl->Uniform4f(1, TARGET_WIDTH / 2.F, TARGET_HEIGHT / 2.F, SPRITE_SIDE, CELL_COUNT);
    for (uint32_t layer = 0; layer < LAYER_COUNT; layer++) {
        for (uint32_t i = layer; i < VISIBLE_COUNT; i += LAYER_COUNT) {
            const thl_sprite_place *position = &fixture->positions[i];
            gl->Uniform4f(0, (float)position->x, (float)position->z, position->angle,
                          (float)(i % CELL_COUNT));
            gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
    }
    gl->Disable(GL_BLEND);
    gl->UseProgram(0);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    return THL_OK;
}

typedef struct sprite_variant {
    const char *name;
    const char *cpu_only_name; ///< Names the row that excludes a synchronous driver's shader time.
    row_kind kind;
    thl_status (*draw)(sprite_fixture *fixture, thl_error *error);
} sprite_variant;

static const sprite_variant VARIANTS[] = {
    {LIBRARY_VARIANT, "outside", ROW_COMPARED, move_and_draw},
    {"still", "still-outside", ROW_AUXILIARY, draw_pool},
    {"per-sprite", nullptr, ROW_COMPARED, draw_per_sprite},
};

static thl_status check_image(sprite_fixture *fixture, thl_error *error) {
    randomize_positions(fixture, 1000);
    for (int i = 0; i < 2; i++) {
        image_target_clear(&fixture->target);
        THL_TRY((i ? draw_per_sprite : move_and_draw)(fixture, error));
        image_target_read(&fixture->target, i);
    }
    const uint32_t drawn = thl_sprites_read_drawn(fixture->sprites);
    const uint32_t different = image_target_count_different(&fixture->target, 1);
    BENCH_CHECK(drawn == VISIBLE_COUNT && different == 0, error,
                "%u sprites were drawn, and %u pixels differ from the baseline's", drawn,
                different);
    return THL_OK;
}

static thl_status measure_variant(sprite_fixture *fixture, const sprite_variant *variant,
                                  thl_error *error) {
    const bench_device *gpu = fixture->run->device;
    const uint32_t frame_count = fixture->run->quick ? 1 : gpu->is_software ? 20 : 500;
    sample_set thread_times = {};
    sample_set cpu_only_times = {};
    sample_set wall_times = {};
    for (uint32_t frame = fixture->run->quick ? WARM_UP_COUNT : 0;
         frame < WARM_UP_COUNT + frame_count; frame++) {
        image_target_clear(&fixture->target);
        randomize_positions(fixture, frame);
        shading_us = 0;
        const double wall_start = get_wall_time_us();
        const double start = get_thread_time_us();
        THL_TRY(variant->draw(fixture, error));
        const double before_flush = get_thread_time_us() - start;
        gpu->gl.Flush();
        const double thread_time = get_thread_time_us() - start;
        if (frame >= WARM_UP_COUNT) {
            samples_add(&thread_times, thread_time);
            samples_add(&wall_times, get_wall_time_us() - wall_start);
            samples_add(&cpu_only_times, before_flush - shading_us);
        }
    }
    report_add_row(fixture->run->report, variant->name, variant->kind,
                   samples_summarise(&thread_times, 1));
    report_set_note(fixture->run->report, "%.0f us by the wall clock%s",
                    samples_summarise(&wall_times, 1).median,
                    gpu->is_synchronous ? "; this driver draws synchronously" : "");
    if (gpu->is_synchronous && variant->cpu_only_name) {
        report_add_row(fixture->run->report, variant->cpu_only_name, ROW_AUXILIARY,
                       samples_summarise(&cpu_only_times, 1));
    }
    return THL_OK;
}

static thl_status measure_sizes(sprite_fixture *fixture, thl_error *error) {
    THL_TRY(init_fixture(fixture, error));
    for (size_t i = fixture->run->quick ? THL_COUNT_OF(SIZES) - 1 : 0; i < THL_COUNT_OF(SIZES);
         i++) {
        THL_TRY(fill_pool(fixture, SIZES[i], error));
        THL_TRY(check_image(fixture, error));
        report_begin_size(fixture->run->report, "%u", SIZES[i]);
        for (size_t j = 0; j < THL_COUNT_OF(VARIANTS); j++) {
            THL_TRY(measure_variant(fixture, &VARIANTS[j], error));
        }
    }
    return THL_OK;
}

static thl_status run_sprites(const bench_run *run, thl_error *error) {
    sprite_fixture *fixture = calloc(1, sizeof *fixture);
    if (!fixture) {
        return THL_OUT_OF_MEMORY(error, "the sprites");
    }
    fixture->run = run;
    const thl_status status = measure_sizes(fixture, error);
    thl_sprites_destroy(fixture->sprites);
    thl_atlas_destroy(fixture->atlas);
    run->device->gl.DeleteProgram(fixture->program);
    run->device->gl.DeleteTextures(1, &fixture->texture);
    run->device->gl.DeleteVertexArrays(1, &fixture->vertex_array);
    image_target_release(&fixture->target);
    free(fixture);
    return status;
}

const benchmark SPRITES_BENCHMARK = {
    .name = "sprites",
    .summary = "CPU time to move 40,000 visible sprites and submit a frame, against one draw each",
    .needs_gl = true,
    .run = run_sprites,
};

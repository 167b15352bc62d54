#include "gpu/ocean.h"

#include "gpu/wave_mips.h"
#include "shaders/bindings.h"
#include "sim/core/error.h"
#include "sim/core/memory.h"

#include <ocean.comp.h>
#include <stdio.h>

static constexpr uint32_t LINES_PER_GROUP = 4;

/// The uniforms of shaders/ocean.comp.
typedef struct ocean_uniforms {
    struct {
        uint32_t extent, first_mode, first_line;
        float wave_number_step;
    } cascades[THL_MAX_CASCADES];
    uint32_t next_keyframe, first_cascade, z_group_count, first_layer;
    uint32_t table_offsets[2];
    float table_weights[2];
    float choppiness, foam_threshold, foam_gain;
    uint32_t foam_decay;
} ocean_uniforms;

static thl_status create_textures(thl_ocean *ocean, const thl_gl *gl, bool has_mips,
                                  thl_error *error) {
    const uint32_t size = ocean->sea ? ocean->sea->desc.size : 1;
    const uint32_t cascades = ocean->sea ? ocean->sea->desc.cascade_count : 1;
    uint32_t levels = 1;
    while (has_mips && size >> levels) {
        levels++;
    }
    GLuint *const textures[2] = {&ocean->displacement, &ocean->derivatives};
    const char *const labels[2] = {"tidehaul: wave displacement", "tidehaul: wave derivatives"};
    for (int i = 0; i < 2; i++) {
        THL_TRY(thl_gl_create_mipmapped_array(gl, labels[i], GL_RGBA16F, size,
                                              THL_KEYFRAME_BUFFER_COUNT * cascades, levels,
                                              textures[i], error));
    }
    return levels > 1 ? thl_create_wave_mip_program(gl, &ocean->mip_program, error) : THL_OK;
}

thl_status thl_ocean_create_program(const thl_gl *gl, uint32_t size, GLuint *program,
                                    thl_error *error) {
    char defines[32];
    (void)snprintf(defines, sizeof defines, "#define SIZE %u\n", size);
    return thl_gl_create_compute_program(gl, "tidehaul's ocean shader", defines, OCEAN_COMP,
                                         program, error);
}

thl_status thl_ocean_init(thl_ocean *ocean, const thl_gl *gl, thl_sea *sea, GLuint program,
                          bool has_mips, thl_error *error) {
    *ocean = (thl_ocean){.sea = sea, .program = program};
    THL_TRY(create_textures(ocean, gl, has_mips, error));
    if (!sea) {
        return THL_OK;
    }
    const uint32_t size = sea->desc.size;
    for (uint32_t i = 0; i < THL_MAX_CASCADES; i++) {
        ocean->first_line[i + 1] = ocean->first_line[i] + sea->cascades[i].mode_extent;
    }
    const size_t line_bytes =
        sizeof(GLhalf[2]) * THL_OCEAN_LINE_FIELD_COUNT * size * ocean->first_line[THL_MAX_CASCADES];
    for (int i = 0; i < 2; i++) {
        THL_TRY(thl_gl_create_buffer(gl, "tidehaul: first FFT pass", line_bytes, nullptr, 0,
                                     &ocean->lines[i], error));
    }
    const size_t foam_bytes = sizeof(uint16_t) * size * size * sea->desc.cascade_count;
    THL_TRY(thl_gl_create_buffer(gl, "tidehaul: wave foam", foam_bytes, nullptr, 0, &ocean->foam,
                                 error));
    THL_TRY(thl_gl_create_buffer(gl, "tidehaul: wave modes",
                                 sizeof *sea->modes * THL_MODE_TABLE_COUNT * sea->mode_count,
                                 sea->modes, GL_DYNAMIC_STORAGE_BIT, &ocean->modes, error));
    return THL_OK;
}

void thl_ocean_release(thl_ocean *ocean, const thl_gl *gl) {
    gl->DeleteBuffers(4, (GLuint[]){ocean->modes.name, ocean->lines[0].name, ocean->lines[1].name,
                                    ocean->foam.name});
    gl->DeleteProgram(ocean->mip_program);
    gl->DeleteTextures(2, (GLuint[]){ocean->displacement, ocean->derivatives});
}

static int32_t get_buffer_index(int64_t keyframe) {
    return (int32_t)(keyframe % THL_KEYFRAME_BUFFER_COUNT + THL_KEYFRAME_BUFFER_COUNT) %
           THL_KEYFRAME_BUFFER_COUNT;
}

int32_t thl_ocean_get_first_layer(const thl_ocean *ocean, int64_t keyframe) {
    return ocean->sea ? get_buffer_index(keyframe) * (int32_t)ocean->sea->desc.cascade_count : 0;
}

/// Uploads mode table `table` if it has changed, and returns the index of its first mode.
static uint32_t upload_table(thl_ocean *ocean, const thl_gl *gl, uint32_t table) {
    thl_sea *sea = ocean->sea;
    const size_t bytes = sea->mode_count * sizeof *sea->modes;
    if (ocean->uploaded_serials[table] != sea->tables[table].serial) {
        gl->NamedBufferSubData(ocean->modes.name, (GLintptr)(table * bytes), (GLsizeiptr)bytes,
                               thl_get_table_modes(sea, table));
        ocean->uploaded_serials[table] = sea->tables[table].serial;
    }
    return table * sea->mode_count;
}

/// Uploads the mode tables and the uniforms for a step of the cascades from `first_cascade`.
static void upload_step_inputs(thl_ocean *ocean, const thl_gl *gl, uint32_t first_cascade,
                               uint32_t z_group_count) {
    const thl_sea *sea = ocean->sea;
    const thl_table_mix mix = thl_prepare_mode_tables(ocean->sea, ocean->next_keyframe + 1);
    ocean_uniforms uniforms = {
        .next_keyframe = (uint32_t)(ocean->next_keyframe + 1),
        .first_cascade = first_cascade,
        .z_group_count = z_group_count,
        .first_layer = (uint32_t)thl_ocean_get_first_layer(ocean, ocean->next_keyframe),
        .table_offsets = {upload_table(ocean, gl, mix.from), upload_table(ocean, gl, mix.to)},
        .table_weights = {1 - mix.blend, mix.blend},
        .choppiness = sea->desc.choppiness,
        .foam_threshold =
            thl_weather_schedule_get_foam_threshold(&sea->schedule, ocean->next_keyframe),
        .foam_gain = THL_FOAM_GAIN,
        // The largest decay discards whatever the foam buffer holds, even before its first write.
        .foam_decay = ocean->resets_foam ? UINT16_MAX : (uint32_t)(sea->foam_fade * THL_FOAM_STEPS),
    };
    for (uint32_t i = 0; i < THL_MAX_CASCADES; i++) {
        uniforms.cascades[i].extent = sea->cascades[i].mode_extent;
        uniforms.cascades[i].first_mode = sea->cascades[i].first_mode;
        uniforms.cascades[i].first_line = ocean->first_line[i];
        if (i < sea->desc.cascade_count) {
            uniforms.cascades[i].wave_number_step =
                (float)thl_get_wave_number_step(&sea->cascades[i]);
        }
    }
    GLuint words[sizeof uniforms / sizeof(GLuint)];
    memcpy(words, &uniforms, sizeof uniforms);
    gl->ProgramUniform4uiv(ocean->program, 0, THL_COUNT_OF(words) / 4, words);
}

/// For `cascade_count` cascades, runs the z pass of `next_keyframe` + 1 and, with `runs_x_pass`,
/// the x pass of `next_keyframe`.
static void dispatch_step(thl_ocean *ocean, thl_state_guard *guard, uint32_t first_cascade,
                          uint32_t cascade_count, bool runs_x_pass) {
    const thl_gl *gl = guard->gl;
    const uint32_t line_count =
        ocean->first_line[first_cascade + cascade_count] - ocean->first_line[first_cascade];
    const uint32_t z_groups = line_count / LINES_PER_GROUP * THL_OCEAN_LINE_FIELD_COUNT;
    const uint32_t x_groups = runs_x_pass ? cascade_count * ocean->sea->desc.size : 0;
    upload_step_inputs(ocean, gl, first_cascade, z_groups);
    thl_guard_use_program(guard, ocean->program);
    thl_guard_bind_storage(guard, THL_OCEAN_MODES_BINDING, ocean->modes.name);
    thl_guard_bind_storage(guard, THL_OCEAN_LINES_BINDING,
                           ocean->lines[ocean->next_keyframe & 1].name);
    thl_guard_bind_storage(guard, THL_OCEAN_NEXT_LINES_BINDING,
                           ocean->lines[~ocean->next_keyframe & 1].name);
    thl_guard_bind_storage(guard, THL_OCEAN_FOAM_BINDING, ocean->foam.name);
    thl_guard_bind_image(guard, THL_OCEAN_DISPLACEMENT_IMAGE, ocean->displacement, GL_WRITE_ONLY);
    thl_guard_bind_image(guard, THL_OCEAN_DERIVATIVES_IMAGE, ocean->derivatives, GL_WRITE_ONLY);
    // The image bit also delays these writes until earlier draws have read the old keyframe.
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    gl->DispatchCompute(z_groups + x_groups, 1, 1);
}

void thl_ocean_compute_cascades(thl_ocean *ocean, thl_state_guard *guard, uint32_t max_cascades) {
    const uint32_t remaining = ocean->sea->desc.cascade_count - ocean->finished_cascade_count;
    const uint32_t cascades = THL_MIN(max_cascades, remaining);
    dispatch_step(ocean, guard, ocean->finished_cascade_count, cascades, true);
    ocean->has_stale_mips[get_buffer_index(ocean->next_keyframe)] = true;
    ocean->cascade_keyframes += cascades;
    ocean->finished_cascade_count += cascades;
    if (cascades == remaining) {
        ocean->finished_cascade_count = 0;
        ocean->resets_foam = false;
        ocean->next_keyframe++;
    }
}

static void restart_at_keyframe(thl_ocean *ocean, thl_state_guard *guard, int64_t keyframe) {
    ocean->next_keyframe = keyframe - 1;
    dispatch_step(ocean, guard, 0, ocean->sea->desc.cascade_count, false);
    ocean->next_keyframe = keyframe;
    ocean->finished_cascade_count = 0;
    ocean->resets_foam = true;
    ocean->has_z_pass = true;
}

/// Only a displayed keyframe gets mips, not those that a seek replays or a fast game skips.
static void update_mips(thl_ocean *ocean, thl_state_guard *guard, int64_t keyframe) {
    const int32_t buffer = get_buffer_index(keyframe);
    if (ocean->mip_program && ocean->has_stale_mips[buffer]) {
        thl_generate_wave_mips(
            guard, ocean->mip_program,
            (thl_wave_layers){{ocean->displacement, ocean->derivatives},
                              ocean->sea->desc.size,
                              (uint32_t)thl_ocean_get_first_layer(ocean, keyframe),
                              ocean->sea->desc.cascade_count});
        ocean->has_stale_mips[buffer] = false;
    }
}

void thl_ocean_invalidate_keyframes(thl_ocean *ocean, thl_stale_keyframes stale_keyframes) {
    if (ocean->has_z_pass) {
        const int64_t oldest =
            ocean->next_keyframe - THL_KEYFRAME_BUFFER_COUNT - ocean->sea->foam_keyframes;
        ocean->has_z_pass =
            !thl_has_stale_keyframe(stale_keyframes, oldest, ocean->next_keyframe + 1);
    }
}

void thl_ocean_ensure_keyframes(thl_ocean *ocean, thl_state_guard *guard, int64_t keyframe) {
    if (!ocean->sea) {
        return;
    }
    // A seek replays every keyframe that can still contribute foam, so its result equals that of
    // stepping.
    const int64_t replay_from = keyframe + 1 - ocean->sea->foam_keyframes;
    const int64_t newest_written = ocean->next_keyframe - (ocean->finished_cascade_count == 0);
    if (!ocean->has_z_pass || ocean->next_keyframe < replay_from ||
        newest_written >= keyframe + THL_KEYFRAME_BUFFER_COUNT ||
        keyframe < ocean->oldest_complete_keyframe) {
        restart_at_keyframe(ocean, guard, replay_from);
        ocean->oldest_complete_keyframe = keyframe;
    }
    while (ocean->next_keyframe <= keyframe + 1) {
        thl_ocean_compute_cascades(ocean, guard, THL_MAX_CASCADES);
    }
    update_mips(ocean, guard, keyframe);
    update_mips(ocean, guard, keyframe + 1);
}

bool thl_ocean_has_pending_cascades(const thl_ocean *ocean, int64_t keyframe) {
    return ocean->sea && ocean->next_keyframe == keyframe + 2;
}

void thl_ocean_read_texels(const thl_ocean *ocean, thl_state_guard *guard, int64_t keyframe,
                           uint32_t cascade, thl_rect area, float *scratch,
                           thl_wave_texel *texels) {
    const thl_gl *gl = guard->gl;
    const size_t count = (size_t)area.columns * (size_t)area.rows;
    const size_t half_texel = sizeof *texels / 2;
    const GLuint textures[2] = {ocean->displacement, ocean->derivatives};
    thl_guard_reset_pack_state(guard);
    gl->MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    for (size_t half = 0; half < 2; half++) {
        gl->GetTextureSubImage(textures[half], 0, area.column, area.row,
                               thl_ocean_get_first_layer(ocean, keyframe) + (GLint)cascade,
                               area.columns, area.rows, 1, GL_RGBA, GL_FLOAT,
                               (GLsizei)(count * half_texel), scratch);
        for (size_t i = 0; i < count; i++) {
            memcpy((char *)&texels[i] + half * half_texel, &scratch[4 * i], half_texel);
        }
    }
}

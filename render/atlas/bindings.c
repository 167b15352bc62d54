// Sets the uniforms and bindings through which shaders read the atlas.
#include "render/atlas/atlas.h"

#include "sim/core/bits.h"

void thl_atlas_set_sampling(const thl_atlas *atlas, GLuint program) {
    atlas->gl.ProgramUniform3ui(program, THL_SAMPLING_LOCATION, atlas->last_level,
                                (GLuint)thl_find_lowest_bit(atlas->desc.page_size),
                                atlas->desc.smooth);
}

void thl_atlas_set_tint_base(const thl_atlas *atlas, GLuint program) {
    const uint8_t *base = atlas->desc.tint_base;
    atlas->gl.ProgramUniform3f(program, THL_TINT_BASE_LOCATION, (float)base[0] / 255,
                               (float)base[1] / 255, (float)base[2] / 255);
}

thl_status thl_atlas_bind(thl_atlas *atlas, thl_state_guard *guard, thl_error *error) {
    THL_TRY(thl_staging_upload(&atlas->entries, &atlas->context, error));
    thl_guard_bind_storage(guard, THL_ENTRIES_BINDING, atlas->entries.buffer.name);
    thl_guard_bind_texture(guard, THL_ATLAS_UNIT, GL_TEXTURE_2D_ARRAY, atlas->texture);
    return THL_OK;
}

#include "gpu/scene/scene_view.h"

#include "shaders/scene_bindings.h"
#include "sim/lift/lift.h"

const thl_scene_view *thl_get_scene_view(const thl_lift *lift) {
    return lift ? lift->scene_view : nullptr;
}

thl_scene_frame thl_get_scene_frame(const thl_lift *lift) {
    const thl_frame_state *state = &lift->frame_state;
    const double ticks = (double)state->time.tick + state->time.fraction;
    return (thl_scene_frame){
        .is_ready = lift->has_frame_state,
        .origin = thl_from_fixed(&lift->scale, state->origin),
        .slot_count = state->clock.slot_count,
        .sea_seconds = lift->sea ? ticks * lift->sea->desc.tick_seconds : 0,
        .significant_height = THL_MAX(state->keyframe_stats[0].significant_height,
                                      state->keyframe_stats[1].significant_height),
        .water_bounds = thl_lift_get_water_bounds(lift),
    };
}

void thl_scene_bind(const thl_scene_view *scene, thl_state_guard *guard) {
    thl_guard_bind_uniforms(guard, THL_SCENE_BINDING, scene->uniform_buffer);
    for (GLuint unit = THL_PAGES_UNIT; unit <= THL_DECKS_UNIT; unit++) {
        thl_guard_bind_texture(guard, unit, GL_TEXTURE_2D, scene->textures[unit]);
    }
    thl_guard_bind_texture(guard, THL_DISPLACEMENT_UNIT, GL_TEXTURE_2D_ARRAY,
                           scene->textures[THL_DISPLACEMENT_UNIT]);
}

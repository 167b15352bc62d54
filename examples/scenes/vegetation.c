#include "examples/scenes/vegetation.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/random.h"
#include "examples/scenes/try.h"

#include <math.h>
#include <stdlib.h>

static constexpr int MAX_PLANTS = 200000;

static constexpr double SPACING = 5.5;
static constexpr double TRACK_CLEARANCE = 4;

typedef struct plant_prop {
    thl_prop handle;
    thl_prop_desc desc;
} plant_prop;

static thl_prop_desc choose_plant(const render_target *target, thl_point position,
                                  thl_ground_sample ground_sample, random_stream *random) {
    static const uint32_t TINTS[3][4] = {{0x2B5532, 0x36633A, 0x27492F, 0x3F6A38},
                                         {0x54802F, 0x6B8C33, 0x47732F, 0x8A9336},
                                         {0x7D7870, 0x8C857A, 0x6C6862, 0x857B6E}};
    const bool is_barren =
        ground_sample.height < 1.5F || hypotf(ground_sample.slope_x, ground_sample.slope_z) > 0.75F;
    const prop_kind kind = is_barren                                                  ? PROP_STONE
                           : next_random_double(random, 0, 26) < ground_sample.height ? PROP_PINE
                                                                                      : PROP_OAK;
    const float heading = (float)next_random_double(random, 0, 6.28);
    const float scale = (float)next_random_double(random, 0.6, is_barren ? 2.2 : 1.25);
    thl_prop_desc desc = get_upright_prop_desc(target->prop_meshes[kind], position,
                                               ground_sample.height, heading, scale);
    desc.look = get_tinted_look(TINTS[kind][next_random_int(random, 4)]);
    return desc;
}

static bool is_near_track(const thl_world *world, thl_point position) {
    uint32_t piece_count = 0;
    return thl_world_find_track(
               world, (thl_point){position.x - TRACK_CLEARANCE, position.z - TRACK_CLEARANCE},
               (thl_point){position.x + TRACK_CLEARANCE, position.z + TRACK_CLEARANCE}, nullptr, 0,
               &piece_count, nullptr) == THL_OK &&
           piece_count > 0;
}

thl_status vegetation_create(vegetation_set *vegetation, render_target *target,
                             const thl_ground *ground, const thl_world *rail_world, thl_rect area,
                             thl_error *error) {
    const double tile_size = thl_ground_tile_size(ground);
    const double spacing = fmax(SPACING, tile_size / 2);
    const int64_t columns = (int64_t)(area.columns * tile_size / spacing);
    const int64_t plot_count = columns * (int64_t)(area.rows * tile_size / spacing);
    *vegetation = (vegetation_set){
        .plants = malloc((size_t)(plot_count < MAX_PLANTS ? plot_count + 1 : MAX_PLANTS) *
                         sizeof *vegetation->plants)};
    if (!vegetation->plants) {
        return set_memory_error(error, "the vegetation");
    }
    for (int64_t plot = 0; plot < plot_count && vegetation->count < MAX_PLANTS; plot++) {
        random_stream random = {(uint64_t)plot, 0};
        const int64_t row = plot / columns;
        thl_point position = {
            area.column * tile_size +
                spacing * ((double)(plot % columns) + next_random_double(&random, 0, 1)),
            0};
        position.z =
            area.row * tile_size + spacing * ((double)row + next_random_double(&random, 0, 1));
        if (thl_ground_get_tile(ground, (int32_t)floor(position.x / tile_size),
                                (int32_t)floor(position.z / tile_size))
                .blocked &&
            !(rail_world && is_near_track(rail_world, position))) {
            thl_ground_sample ground_sample;
            TRY(thl_ground_sample_at(ground, position, THL_LEVEL_GROUND, &ground_sample, error));
            plant_prop *plant = &vegetation->plants[vegetation->count++];
            plant->desc = choose_plant(target, position, ground_sample, &random);
            TRY(thl_renderer_add_prop(target->renderer, &plant->desc, &plant->handle, error));
        }
    }
    return THL_OK;
}

thl_status vegetation_update_heights(vegetation_set *vegetation, thl_renderer *renderer,
                                     const thl_ground *ground, uint32_t count, thl_error *error) {
    for (uint32_t i = 0; i < count && i < vegetation->count; i++) {
        plant_prop *plant = &vegetation->plants[vegetation->next_to_update++ % vegetation->count];
        thl_ground_sample ground_sample;
        TRY(thl_ground_sample_at(ground, (thl_point){plant->desc.x, plant->desc.z},
                                 THL_LEVEL_GROUND, &ground_sample, error));
        if (ground_sample.height != plant->desc.y) {
            plant->desc.y = ground_sample.height;
            TRY(thl_renderer_set_prop(renderer, plant->handle, &plant->desc, error));
        }
    }
    return THL_OK;
}

thl_status vegetation_remove_all(vegetation_set *vegetation, thl_renderer *renderer,
                                 thl_error *error) {
    while (vegetation->count > 0) {
        TRY(thl_renderer_remove_prop(renderer, vegetation->plants[--vegetation->count].handle,
                                     error));
    }
    vegetation_release(vegetation);
    *vegetation = (vegetation_set){};
    return THL_OK;
}

void vegetation_release(vegetation_set *vegetation) {
    free(vegetation->plants);
}

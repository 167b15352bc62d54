#include "examples/demo/cargo.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/try.h"
#include "examples/sprites/goods.h"

#include <stdlib.h>

/// Relative to the truck's pose.
static constexpr thl_sprite_place HOPPER_OFFSET = {.z = -1, .y = 2.45F};
static constexpr float SPRITE_METRES = 2.3F;

static thl_status update_vehicle_sprite(cargo_sprites *cargo, const thl_world *world,
                                        thl_vehicle vehicle, thl_error *error) {
    thl_vehicle_state state;
    if (vehicle.slot >= cargo->slot_count ||
        thl_world_get_vehicle(world, vehicle, &state, nullptr) != THL_OK) {
        return THL_OK;
    }
    thl_sprite *sprite = &cargo->slot_sprites[vehicle.slot];
    if (sprite->generation) {
        TRY(thl_sprites_release(cargo->sprites, *sprite, error));
        *sprite = (thl_sprite){};
    }
    // A haul job lowers `speed_scale` exactly while the vehicle is loaded.
    if (state.type != THL_VEHICLE_TRUCK || state.speed_scale >= 1) {
        return THL_OK;
    }
    thl_sprite_look look = thl_sprite_look_defaults(cargo->goods, SPRITE_METRES, SPRITE_METRES);
    look.cell = (uint16_t)(vehicle.slot / 2 % GOODS_KIND_COUNT);
    look.anchor[1] = 0.94F;
    look.tint = get_material_tint(vehicle.slot / 2 / GOODS_KIND_COUNT);
    TRY(thl_sprites_take(cargo->sprites, &look, &HOPPER_OFFSET, sprite, error));
    return thl_sprites_attach_to_pose(cargo->sprites, *sprite, vehicle.slot, error);
}

thl_status cargo_init(cargo_sprites *cargo, const thl_world *world, const thl_found *vehicles,
                      const thl_lift *lift, thl_gl_loader loader, thl_error *error) {
    thl_atlas_desc atlas_desc = thl_atlas_defaults(loader);
    atlas_desc.page_size = 256;
    cargo->atlas = thl_atlas_create(&atlas_desc, error);
    if (!cargo->atlas) {
        return error->status;
    }
    TRY(add_goods_sheet(cargo->atlas, &cargo->goods, error));
    thl_sprites_desc sprites_desc = thl_sprites_defaults(cargo->atlas);
    sprites_desc.lift = lift;
    sprites_desc.capacity =
        vehicles->count < THL_MAX_SPRITES ? vehicles->count + 1 : THL_MAX_SPRITES;
    sprites_desc.sorting = THL_SORT_BY_DISTANCE;
    cargo->sprites = thl_sprites_create(&sprites_desc, error);
    if (!cargo->sprites) {
        return error->status;
    }
    const uint32_t slot_count =
        vehicles->count ? vehicles->vehicles[vehicles->count - 1].slot + 1 : 1;
    cargo->slot_sprites = calloc(slot_count, sizeof *cargo->slot_sprites);
    if (!cargo->slot_sprites) {
        return set_memory_error(error, "the cargo");
    }
    cargo->slot_count = slot_count;
    for (uint32_t i = 0; i < vehicles->count; i++) {
        TRY(update_vehicle_sprite(cargo, world, vehicles->vehicles[i], error));
    }
    return THL_OK;
}

void cargo_release(cargo_sprites *cargo) {
    free(cargo->slot_sprites);
    thl_sprites_destroy(cargo->sprites);
    thl_atlas_destroy(cargo->atlas);
}

thl_status cargo_handle_events(cargo_sprites *cargo, const thl_world *world, thl_error *error) {
    uint32_t count = 0;
    const thl_event *events = thl_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        TRY(update_vehicle_sprite(cargo, world, events[i].vehicle, error));
    }
    return THL_OK;
}

thl_status cargo_draw(cargo_sprites *cargo, const render_target *target, const orbit_view *view,
                      const thl_lift *lift, thl_error *error) {
    const thl_camera camera = orbit_get_camera(view, target->width, target->height);
    thl_shot shot = thl_shot_in_world(&camera, lift);
    shot.framebuffer = target->framebuffer;
    return thl_sprites_draw(cargo->sprites, &shot, thl_renderer_culler(target->renderer), error);
}

// Cargo sprites, attached to trucks while they are loaded.
#ifndef DEMO_CARGO_H
#define DEMO_CARGO_H

#include "examples/scenes/render_target.h"

#include <tidehaul/orders.h>
#include <tidehaul/sprites.h>

/// A zeroed value is valid and draws nothing.
typedef struct cargo_sprites {
    thl_atlas *atlas;
    thl_image goods;
    thl_sprites *sprites;
    thl_sprite *slot_sprites; ///< Indexed by vehicle slot; the null handle if unloaded.
    uint32_t slot_count;
} cargo_sprites;

/// Creates sprites for `vehicles`, which are sorted by slot. Call cargo_release even after a
/// failure.
[[nodiscard]] thl_status cargo_init(cargo_sprites *cargo, const thl_world *world,
                                    const thl_found *vehicles, const thl_lift *lift,
                                    thl_gl_loader loader, thl_error *error);

void cargo_release(cargo_sprites *cargo);

/// Updates the sprites of the trucks that had events in the world's last step.
[[nodiscard]] thl_status cargo_handle_events(cargo_sprites *cargo, const thl_world *world,
                                             thl_error *error);

/// Draws the sprites. Call after render_target_draw, with the same `view`.
[[nodiscard]] thl_status cargo_draw(cargo_sprites *cargo, const render_target *target,
                                    const orbit_view *view, const thl_lift *lift, thl_error *error);

#endif

// The demo's game state: the world, its lifts (pose solvers) and the drawing resources.
#ifndef DEMO_GAME_H
#define DEMO_GAME_H

#include "examples/demo/cargo.h"
#include "examples/demo/endless_world.h"
#include "examples/demo/options.h"
#include "examples/scenes/fleet.h"
#include "examples/scenes/track_props.h"
#include "examples/scenes/try.h"
#include "examples/scenes/vegetation.h"

static constexpr double TICK_SECONDS = 0.1;

typedef struct game_state {
    const demo_options *options;
    thl_gl_loader loader; ///< nullptr if there is no OpenGL context.
    thl_world *world;
    fleet_state fleet;
    thl_lift *lift;        ///< Uses the back end that --backend selects.
    thl_lift *render_lift; ///< `lift`, an extra GPU lift if `lift` is on the CPU, or nullptr.
    render_target target;
    vegetation_set trees;
    endless_vegetation endless_trees; ///< Replaces `trees` in an endless world.
    cargo_sprites cargo;
    track_props track;
    thl_point origin; ///< The origin of `render_lift`; follows the view.
    orbit_view view;
    int64_t ticks_run;
    double total_tick_seconds,
        max_tick_seconds; ///< CPU time of the simulation.
} game_state;

/// Generates or loads the world, without using OpenGL. Call game_release even after a failure.
[[nodiscard]] thl_status game_build(game_state *game, const demo_options *options,
                                    thl_error *error);

/// Creates the lift and hands over the current tick.
[[nodiscard]] thl_status game_start(game_state *game, thl_gl_loader loader, thl_error *error);

/// Creates the drawing resources. `samples` is the MSAA sample count.
[[nodiscard]] thl_status game_start_drawing(game_state *game, int samples, thl_error *error);

void game_release(game_state *game);

/// Creates a lift on the back end that --backend selects.
thl_lift *game_create_lift(const game_state *game, const thl_lift_desc *desc, thl_error *error);

/// Returns a deep-water JONSWAP sea for `wind_speed` and the --fetch option.
thl_weather game_get_weather(const game_state *game, float wind_speed);

/// Lists all vehicles in a new array, which the caller frees even after a failure.
[[nodiscard]] thl_status game_list_vehicles(const game_state *game, thl_found *vehicles,
                                            thl_error *error);

/// Returns the camera's target in world coordinates.
thl_point game_get_view_target(const game_state *game);

/// Hands the current tick's poses over to the lifts.
[[nodiscard]] thl_status game_hand_over(game_state *game, thl_error *error);

/// Simulates one tick and hands it over to the lifts.
[[nodiscard]] thl_status game_step(game_state *game, thl_error *error);

/// Updates the lifts to `fraction` of the way from the previous tick to the current one.
[[nodiscard]] thl_status game_update_lifts(game_state *game, float fraction, thl_error *error);

/// Draws the last update into the game's render target.
[[nodiscard]] thl_status game_draw(game_state *game, int width, int height, thl_error *error);

/// Sets the vehicle's colour and selection highlight.
[[nodiscard]] thl_status game_set_vehicle_look(game_state *game, thl_vehicle vehicle, bool selected,
                                               thl_error *error);

#endif

// Player actions, independent of the keys and buttons that trigger them.
#ifndef DEMO_PLAYER_H
#define DEMO_PLAYER_H

#include "examples/demo/game.h"

static constexpr int MAX_SELECTED = 64;

typedef enum player_tool {
    TOOL_SELECT,
    TOOL_DIG,
    TOOL_DUMP,
    TOOL_RAMP,
    TOOL_COUNT
} player_tool;

typedef struct player_state {
    game_state *game;
    player_tool tool;
    thl_vehicle selected[MAX_SELECTED];
    uint32_t selected_count;
    bool has_ramp_start;
    thl_place ramp_start;
    bool paused;
    double game_speed;
    float requested_wind; ///< Wind speed in m/s.
    char message[256];    ///< The result of the last action; also printed to stdout.
} player_state;

void player_init(player_state *player, game_state *game);

[[gnu::format(printf, 2, 3)]] void player_show_message(player_state *player, const char *format,
                                                       ...);

/// Applies the current tool at (x, y), given as for orbit_get_pick_ray. With `is_order`, sends the
/// selected vehicles there instead. With `extend_selection`, a picked vehicle is added to the
/// selection.
void player_click(player_state *player, float aspect, float x, float y, bool is_order,
                  bool extend_selection);

/// Selects the vehicle in the next slot, and centres the view on it.
void player_select_next(player_state *player);

/// Changes the wind speed by `delta` m/s.
void player_change_wind(player_state *player, float delta);

/// Pans the view. `right` and `back` are fractions of the camera distance.
void player_pan(player_state *player, float right, float back);

#endif

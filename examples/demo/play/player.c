#include "examples/demo/play/player.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/terrain_edits.h"

#include <cglm/cglm.h>
#include <stdarg.h>
#include <stdlib.h>
#include <tidehaul/queries.h>

static constexpr int QUERY_TIMEOUT_SECONDS = 30;
static constexpr int PICK_CANDIDATES = 64;
/// Metres around the ray's ground hit in which vehicles are candidates.
static constexpr int PICK_RADIUS = 60;
static constexpr int WIND_CHANGE_SECONDS = 3;
static constexpr int MAX_WIND_SPEED = 30;

void player_init(player_state *player, game_state *game) {
    const thl_sea *sea = thl_world_lift_desc(game->world).sea;
    *player = (player_state){
        .game = game,
        .game_speed = 1,
        .requested_wind = thl_sea_get_conditions(sea, thl_world_get_tick(game->world)).wind_speed};
}

void player_show_message(player_state *player, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(player->message, sizeof player->message, format, arguments);
    va_end(arguments);
    puts(player->message);
    fflush(stdout);
}

static void show_error_if_failed(player_state *player, thl_status status, const thl_error *error) {
    if (status != THL_OK) {
        player_show_message(player, "%s",
                            status == THL_NOT_READY ? "the GPU result is not ready yet"
                                                    : error->message);
    }
}

static thl_status raycast_ground(const game_state *game, const vec3 start, const vec3 direction,
                                 thl_place *hit_place, thl_error *error) {
    const double tile_size = thl_ground_tile_size(thl_world_ground(game->world));
    const thl_ray ray = {.x = game->origin.x + start[0],
                         .z = game->origin.z + start[2],
                         .y = start[1],
                         .direction = {direction[0], direction[1], direction[2]},
                         .length = (float)fmin(THL_MAX_RAY_METRES, THL_MAX_RAY_TILES * tile_size)};
    thl_answers answers;
    TRY(thl_lift_query(game->render_lift, &(thl_request){.rays = &ray, .ray_count = 1}, error));
    TRY(thl_lift_take_answers(game->render_lift, QUERY_TIMEOUT_SECONDS, &answers, error));
    const thl_hit hit = answers.hits[0];
    if (hit.kind == THL_HIT_NOTHING || hit.kind == THL_HIT_INVALID) {
        return set_error(error, THL_ERROR_ARGUMENT, "nothing to pick",
                         "the ray hit no terrain or water in range");
    }
    *hit_place =
        (thl_place){{answers.origin.x + hit.position[0], answers.origin.z + hit.position[2]},
                    hit.kind == THL_HIT_DECK ? THL_LEVEL_DECK : THL_LEVEL_GROUND};
    return THL_OK;
}

static void deselect_all(player_state *player) {
    while (player->selected_count > 0) {
        (void)game_set_vehicle_look(player->game, player->selected[--player->selected_count], false,
                                    nullptr);
    }
}

static thl_status select_vehicle(player_state *player, thl_vehicle vehicle, thl_error *error) {
    thl_vehicle_state state;
    TRY(thl_world_get_vehicle(player->game->world, vehicle, &state, error));
    bool already_selected = false;
    for (uint32_t i = 0; i < player->selected_count; i++) {
        already_selected |= player->selected[i].slot == vehicle.slot;
    }
    if (!already_selected && player->selected_count < MAX_SELECTED) {
        TRY(game_set_vehicle_look(player->game, vehicle, true, error));
        player->selected[player->selected_count++] = vehicle;
    }
    player_show_message(player, "selected %s %u", fleet_get_kind_name(state.type), vehicle.slot);
    return THL_OK;
}

/// Returns the distance from the ray to the vehicle's centre, in units of its bounding radius.
static float get_pick_distance(const game_state *game, const thl_batch *batch, thl_vehicle vehicle,
                               vec3 start, vec3 direction) {
    const thl_pose3 *pose = thl_batch_find_vehicle(batch, vehicle);
    thl_vehicle_state state;
    if (!pose || thl_world_get_vehicle(game->world, vehicle, &state, nullptr) != THL_OK) {
        return INFINITY;
    }
    const fleet_body_size body = fleet_get_kind_body(state.type);
    vec3 offset = {(float)(batch->origin.x - game->origin.x) + pose->position[0] - start[0],
                   pose->position[1] + body.height / 2 - start[1],
                   (float)(batch->origin.z - game->origin.z) + pose->position[2] - start[2]};
    glm_vec3_cross(offset, direction, offset);
    // When zoomed out, the radius is at least a few pixels.
    return glm_vec3_norm(offset) / glm_vec3_norm(direction) /
           fmaxf(0.6F * body.length, game->view.distance / 100);
}

static thl_status pick_vehicle(player_state *player, vec3 start, vec3 direction,
                               thl_place ground_hit, bool extend_selection, thl_error *error) {
    const game_state *game = player->game;
    thl_vehicle nearby[PICK_CANDIDATES];
    thl_found found = {.vehicles = nearby, .capacity = PICK_CANDIDATES};
    thl_batch batch;
    TRY(thl_world_find_nearest(game->world, ground_hit.position, PICK_RADIUS, &found, error));
    TRY(thl_lift_borrow(game->render_lift, &batch));
    const thl_vehicle *best = nullptr;
    float min_distance = 1;
    for (uint32_t i = 0; i < found.count; i++) {
        const float distance = get_pick_distance(game, &batch, nearby[i], start, direction);
        best = distance < min_distance ? &nearby[i] : best;
        min_distance = fminf(min_distance, distance);
    }
    thl_lift_return(game->render_lift, &batch);
    if (!extend_selection) {
        deselect_all(player);
    }
    if (!best) {
        player_show_message(player, "no vehicle there");
    }
    return best ? select_vehicle(player, *best, error) : THL_OK;
}

static thl_status order_selected_vehicles(player_state *player, thl_place goal, thl_error *error) {
    thl_world *world = player->game->world;
    const thl_order order = {.kind = THL_ORDER_APPROACH,
                             .place = goal,
                             .range = 4 * sqrtf((float)player->selected_count)};
    for (uint32_t i = 0; i < player->selected_count; i++) {
        TRY(thl_world_stop(world, player->selected[i], error));
        TRY(thl_world_order(world, player->selected[i], &order, error));
    }
    player_show_message(player, "ordered %u to (%.0f, %.0f)", player->selected_count,
                        goal.position.x, goal.position.z);
    return THL_OK;
}

static thl_status apply_terrain_tool(player_state *player, thl_place target, thl_error *error) {
    thl_ground *ground = thl_world_ground(player->game->world);
    const thl_point position = target.position;
    if (player->tool != TOOL_RAMP) {
        TRY(add_terrain_mound(ground, position, player->tool == TOOL_DIG ? -1.F : 1.F, error));
        player_show_message(player, "%s at (%.0f, %.0f)",
                            player->tool == TOOL_DIG ? "dug" : "dumped", position.x, position.z);
        return THL_OK;
    }
    player->has_ramp_start = !player->has_ramp_start;
    if (player->has_ramp_start) {
        player->ramp_start = target;
        player_show_message(player, "now click the ramp's other end");
        return THL_OK;
    }
    TRY(add_terrain_ramp(ground, player->ramp_start, target, error));
    player_show_message(player, "built a ramp to (%.0f, %.0f)", position.x, position.z);
    return THL_OK;
}

static thl_status handle_click(player_state *player, float aspect, float x, float y, bool is_order,
                               bool extend_selection, thl_error *error) {
    game_state *game = player->game;
    vec3 start;
    vec3 direction;
    thl_place target;
    orbit_get_pick_ray(&game->view, aspect, x, y, start, direction);
    TRY(raycast_ground(game, start, direction, &target, error));
    if (is_order) {
        return order_selected_vehicles(player, target, error);
    }
    if (player->tool == TOOL_SELECT) {
        return pick_vehicle(player, start, direction, target, extend_selection, error);
    }
    TRY(apply_terrain_tool(player, target, error));
    // Hand over the same tick again, so that the edit is visible while the game is paused.
    return game_hand_over(game, error);
}

void player_click(player_state *player, float aspect, float x, float y, bool is_order,
                  bool extend_selection) {
    thl_error error;
    show_error_if_failed(
        player, handle_click(player, aspect, x, y, is_order, extend_selection, &error), &error);
}

static thl_status focus_on_vehicle(player_state *player, thl_vehicle vehicle, thl_error *error) {
    game_state *game = player->game;
    thl_vehicle_state state;
    thl_ground_sample ground_sample;
    TRY(thl_world_get_vehicle(game->world, vehicle, &state, error));
    const thl_point position = state.placement.position;
    TRY(thl_ground_sample_at(thl_world_ground(game->world), position, state.placement.level,
                             &ground_sample, error));
    glm_vec3_copy((vec3){(float)(position.x - game->origin.x),
                         ground_sample.height + ground_sample.water_depth,
                         (float)(position.z - game->origin.z)},
                  game->view.target);
    deselect_all(player);
    return select_vehicle(player, vehicle, error);
}

void player_select_next(player_state *player) {
    thl_error error;
    thl_found vehicles;
    thl_status status = game_list_vehicles(player->game, &vehicles, &error);
    uint32_t next = 0;
    while (player->selected_count > 0 && next < vehicles.count &&
           vehicles.vehicles[next].slot <= player->selected[0].slot) {
        next++;
    }
    if (status == THL_OK && vehicles.count > 0) {
        status = focus_on_vehicle(player, vehicles.vehicles[next % vehicles.count], &error);
    }
    free(vehicles.vehicles);
    show_error_if_failed(player, status, &error);
}

void player_change_wind(player_state *player, float delta) {
    thl_weather weather = game_get_weather(
        player->game, glm_clamp(roundf(player->requested_wind + delta), 0, MAX_WIND_SPEED));
    thl_error error;
    thl_status status = THL_ERROR_ARGUMENT;
    // The sea's cascades were sized for its initial weather. Shorten the fetch until the waves fit.
    while (status == THL_ERROR_ARGUMENT && weather.fetch >= 1) {
        status =
            thl_world_change_weather(player->game->world, &weather, WIND_CHANGE_SECONDS, &error);
        weather.fetch *= 0.8F;
    }
    if (status == THL_OK) {
        player->requested_wind = weather.wind_speed;
        player_show_message(player, "wind changing to %.0f m/s", player->requested_wind);
    }
    show_error_if_failed(player, status, &error);
}

void player_pan(player_state *player, float right, float back) {
    game_state *game = player->game;
    orbit_view *view = &game->view;
    const float x = view->target[0] +
                    view->distance * (back * sinf(view->heading) + right * cosf(view->heading));
    const float z = view->target[2] +
                    view->distance * (back * cosf(view->heading) - right * sinf(view->heading));
    thl_ground_sample ground_sample;
    if (thl_ground_sample_at(thl_world_ground(game->world),
                             (thl_point){game->origin.x + x, game->origin.z + z}, THL_LEVEL_GROUND,
                             &ground_sample, nullptr) == THL_OK) {
        // Smooth the height over the distance moved, so that a cliff does not jolt the view.
        const float y = glm_lerp(view->target[1], ground_sample.height + ground_sample.water_depth,
                                 fminf(6 * hypotf(right, back), 1));
        glm_vec3_copy((vec3){x, y, z}, view->target);
    }
}

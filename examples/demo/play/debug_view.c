#include "examples/demo/play/debug_view.h"

#include <cglm/cglm.h>

static constexpr int GRID_TILES = 64;
static constexpr int MAX_NEARBY_VEHICLES = 100;
static constexpr int MAX_WAYPOINTS = 32;
static constexpr int MAX_SEGMENTS_PER_LEG = 40;

static constexpr uint32_t PASSABLE_COLOUR = 0xFFFFFF50;
static constexpr uint32_t IMPASSABLE_COLOUR = 0xFF403090;
static constexpr uint32_t CHUNK_EDGE_COLOUR = 0x30A0FFFF;
static constexpr uint32_t ROUTE_COLOUR = 0x40F0FFFF;
static constexpr uint32_t CONTACT_COLOUR = 0xFF40E0FF;

/// Gets the position just above the terrain, deck or still water at `point`.
static void project_to_surface(const game_state *game, thl_point point, thl_level level,
                               vec3 position) {
    thl_ground_sample sample = {};
    (void)thl_ground_sample_at(thl_world_ground(game->world), point, level, &sample, nullptr);
    position[0] = (float)(point.x - game->origin.x);
    position[1] = sample.height + sample.water_depth + 0.1F + game->view.distance / 600;
    position[2] = (float)(point.z - game->origin.z);
}

static void add_surface_line(overlay_renderer *overlay, const game_state *game, thl_point from,
                             thl_point to, thl_level level, uint32_t colour) {
    vec3 ends[2];
    project_to_surface(game, from, level, ends[0]);
    project_to_surface(game, to, level, ends[1]);
    overlay_add_line(overlay, ends[0], ends[1], colour);
}

static void add_grid(overlay_renderer *overlay, const game_state *game, thl_point centre) {
    const double tile_size = thl_ground_tile_size(thl_world_ground(game->world));
    const thl_rect tiles = {(int32_t)(centre.x / tile_size) - GRID_TILES / 2,
                            (int32_t)(centre.z / tile_size) - GRID_TILES / 2, GRID_TILES,
                            GRID_TILES};
    bool passable[GRID_TILES * GRID_TILES];
    uint32_t truck_class = 0;
    if (thl_world_type_class(game->world, THL_VEHICLE_TRUCK, &truck_class, nullptr) != THL_OK ||
        thl_navigator_get_passable(thl_world_navigator(game->world), truck_class, tiles,
                                   THL_LEVEL_GROUND, passable, nullptr) != THL_OK) {
        return;
    }
    for (int32_t i = 0; i < GRID_TILES * GRID_TILES; i++) {
        const int32_t column = tiles.column + i % GRID_TILES;
        const int32_t row = tiles.row + i / GRID_TILES;
        const thl_point corner = {column * tile_size, row * tile_size};
        const uint32_t colour = passable[i] ? PASSABLE_COLOUR : IMPASSABLE_COLOUR;
        add_surface_line(overlay, game, corner, (thl_point){corner.x + tile_size, corner.z},
                         THL_LEVEL_GROUND, row % THL_CHUNK_TILES ? colour : CHUNK_EDGE_COLOUR);
        add_surface_line(overlay, game, corner, (thl_point){corner.x, corner.z + tile_size},
                         THL_LEVEL_GROUND, column % THL_CHUNK_TILES ? colour : CHUNK_EDGE_COLOUR);
    }
}

void debug_view_add_route(overlay_renderer *overlay, const game_state *game, thl_vehicle vehicle,
                          uint32_t colour) {
    thl_vehicle_state state;
    thl_place waypoints[MAX_WAYPOINTS];
    uint32_t count = 0;
    if (thl_world_get_vehicle(game->world, vehicle, &state, nullptr) != THL_OK ||
        thl_world_get_route(game->world, vehicle, waypoints, MAX_WAYPOINTS, &count, nullptr) !=
            THL_OK) {
        return;
    }
    thl_point from = state.placement.position;
    thl_level previous_level = state.placement.level;
    for (uint32_t i = 0; i < count && i < MAX_WAYPOINTS; i++) {
        const thl_point goal = waypoints[i].position;
        // A leg that starts on a deck leaves it by a ramp, so draw it at deck level.
        const thl_level level =
            previous_level == THL_LEVEL_DECK ? previous_level : waypoints[i].level;
        previous_level = waypoints[i].level;
        for (int remaining_segments =
                 (int)fmin(1 + hypot(goal.x - from.x, goal.z - from.z) / 4, MAX_SEGMENTS_PER_LEG);
             remaining_segments > 0; remaining_segments--) {
            const thl_point to = {from.x + (goal.x - from.x) / remaining_segments,
                                  from.z + (goal.z - from.z) / remaining_segments};
            add_surface_line(overlay, game, from, to, level, colour);
            from = to;
        }
    }
}

/// Uses the latest batch that was read back, so the lines also show the readback latency.
static void add_contacts(overlay_renderer *overlay, const game_state *game, const thl_batch *batch,
                         thl_vehicle vehicle) {
    const thl_pose3 *pose = thl_batch_find_vehicle(batch, vehicle);
    thl_vehicle_state state;
    if (!pose || thl_world_get_vehicle(game->world, vehicle, &state, nullptr) != THL_OK) {
        return;
    }
    const thl_vehicle_type type = fleet_get_kind_type(state.type);
    versor rotation = {pose->rotation[0], pose->rotation[1], pose->rotation[2], pose->rotation[3]};
    vec3 centre = {(float)(batch->origin.x - game->origin.x) + pose->position[0], pose->position[1],
                   (float)(batch->origin.z - game->origin.z) + pose->position[2]};
    for (int i = 0; i < 4; i++) {
        vec3 contact;
        glm_quat_rotatev(rotation, (vec3){type.pose.contacts[i][0], 0, type.pose.contacts[i][1]},
                         contact);
        glm_vec3_add(contact, centre, contact);
        overlay_add_line(overlay, contact,
                         (vec3){contact[0], contact[1] + type.height + 1, contact[2]},
                         CONTACT_COLOUR);
    }
}

void debug_view_add(overlay_renderer *overlay, const game_state *game) {
    const thl_point centre = game_get_view_target(game);
    add_grid(overlay, game, centre);
    thl_vehicle nearby[MAX_NEARBY_VEHICLES];
    thl_found found = {.vehicles = nearby, .capacity = MAX_NEARBY_VEHICLES};
    thl_batch batch;
    if (thl_world_find_nearest(game->world, centre, 2 * game->view.distance, &found, nullptr) !=
            THL_OK ||
        thl_lift_borrow(game->render_lift, &batch) != THL_OK) {
        return;
    }
    for (uint32_t i = 0; i < found.count; i++) {
        add_contacts(overlay, game, &batch, nearby[i]);
        debug_view_add_route(overlay, game, nearby[i], ROUTE_COLOUR);
    }
    thl_lift_return(game->render_lift, &batch);
}

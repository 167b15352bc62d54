// Chooses positions for a fleet's bridges, railways, dock sites and vehicles.
#include "examples/scenes/bridges.h"
#include "examples/scenes/errors.h"
#include "examples/scenes/fleet.h"
#include "examples/scenes/haul_jobs.h"
#include "examples/scenes/railway.h"
#include "examples/scenes/try.h"

#include <math.h>
#include <stdlib.h>

static constexpr int VEHICLES_PER_JOB = 6;
static constexpr int VEHICLES_PER_BRIDGE = 90;
static constexpr int MAX_BRIDGES = 200;
static constexpr int BRIDGE_ATTEMPTS = 6000;
static constexpr int VEHICLES_PER_RAILWAY = 1500;
static constexpr int MAX_RAILWAYS = 8;
static constexpr int RAILWAY_ATTEMPTS = 3000;
/// Valid candidates from which the cheapest is built.
static constexpr int RAILWAY_CANDIDATES = 20;
static constexpr int SITE_ATTEMPTS = 3000;
static constexpr int END_SITE_ATTEMPTS = 60;
static constexpr int SPAWN_ATTEMPTS = 300;
/// Square metres; on a fuller map, extra vehicles park.
static constexpr int MIN_AREA_PER_ACTIVE_VEHICLE = 600;
/// Sites claim square plots of this side, so that they do not overlap.
static constexpr int PLOT_METRES = 12;

/// Distance in metres from a level crossing to each site of the job that crosses it.
static constexpr double CROSSING_SITE_DISTANCE = 55;

static constexpr float EIGHTH_TURN = 0.78539816F;

/// The vehicle kind of each successive job. Half are trucks, some with trailers.
static const uint16_t JOB_KIND_CYCLE[] = {
    THL_VEHICLE_SHIP,  THL_VEHICLE_AMPHIBIAN, THL_VEHICLE_TRACKED, FLEET_TRACTOR,
    THL_VEHICLE_TRUCK, THL_VEHICLE_TRACKED,   THL_VEHICLE_TRUCK,   THL_VEHICLE_AMPHIBIAN,
    THL_VEHICLE_TRUCK, THL_VEHICLE_TRUCK};

/// The maximum distance between a job's sites along either axis, in metres.
static const double MAX_HAUL_DISTANCE[FLEET_KIND_COUNT] = {[THL_VEHICLE_TRUCK] = 420,
                                                           [THL_VEHICLE_TRACKED] = 160,
                                                           [THL_VEHICLE_AMPHIBIAN] = 260,
                                                           [THL_VEHICLE_SHIP] = 700,
                                                           [FLEET_TRACTOR] = 420};

typedef struct scene_layout {
    fleet_state *fleet;
    thl_world *world;
    thl_ground *ground;
    double tile_size;
    random_stream random;
    uint32_t remaining_vehicles; ///< Not yet spawned.
    bridge_desc bridges[MAX_BRIDGES];
    thl_point crossing_sides[MAX_RAILWAYS][2]; ///< A point on each side of each level crossing.
    bool *claimed_plots;
    int32_t plot_columns, plot_rows;
} scene_layout;

static thl_point get_site_position(const scene_layout *layout, dock_site site) {
    return (thl_point){site.column * layout->tile_size, site.row * layout->tile_size};
}

static float get_ground_height(const scene_layout *layout, thl_point point) {
    thl_ground_sample sample = {};
    (void)thl_ground_sample_at(layout->ground, point, THL_LEVEL_GROUND, &sample, nullptr);
    return sample.height;
}

static thl_point pick_point_near(scene_layout *layout, thl_point centre, double radius) {
    const double x = centre.x + next_random_double(&layout->random, -radius, radius);
    return (thl_point){x, centre.z + next_random_double(&layout->random, -radius, radius)};
}

static dock_site pick_site_near(scene_layout *layout, thl_point centre, double radius) {
    const thl_point point = pick_point_near(layout, centre, radius);
    return (dock_site){(int32_t)floor(point.x / layout->tile_size),
                       (int32_t)floor(point.z / layout->tile_size)};
}

static dock_site pick_site(scene_layout *layout) {
    const int32_t column = next_random_int(&layout->random, layout->fleet->area.columns);
    return (dock_site){column, next_random_int(&layout->random, layout->fleet->area.rows)};
}

/// Returns whether all plots under a box are inside the map and unclaimed. With `claim`, also
/// claims them.
static bool test_and_claim_plots(scene_layout *layout, thl_point centre, double half_x,
                                 double half_z, bool claim) {
    bool all_free = true;
    for (int32_t row = (int32_t)floor((centre.z - half_z) / PLOT_METRES);
         row * PLOT_METRES <= centre.z + half_z; row++) {
        for (int32_t column = (int32_t)floor((centre.x - half_x) / PLOT_METRES);
             column * PLOT_METRES <= centre.x + half_x; column++) {
            const bool inside =
                row >= 0 && row < layout->plot_rows && column >= 0 && column < layout->plot_columns;
            all_free =
                all_free && inside && !layout->claimed_plots[row * layout->plot_columns + column];
            if (inside && claim) {
                layout->claimed_plots[row * layout->plot_columns + column] = true;
            }
        }
    }
    return all_free;
}

static bool test_and_claim_site(scene_layout *layout, uint16_t kind, dock_site site, bool claim) {
    const double spacing = job_get_dock_spacing(kind);
    return test_and_claim_plots(layout, get_site_position(layout, site),
                                spacing * (DOCKS_PER_SITE + 1) / 2, spacing, claim);
}

static bool can_reach(scene_layout *layout, uint16_t kind, thl_place from, thl_place to) {
    uint32_t class_index = 0;
    bool reachable = false;
    (void)thl_world_type_class(layout->world, kind, &class_index, nullptr);
    (void)thl_navigator_can_reach(thl_world_navigator(layout->world), class_index, from, to,
                                  &reachable, nullptr);
    return reachable;
}

/// Each dock also needs clearance in front and behind, for entering and leaving.
static bool can_fit_docks(scene_layout *layout, uint16_t kind, dock_site site) {
    bool fits = test_and_claim_site(layout, kind, site, false);
    for (int i = 0; fits && i < 3 * DOCKS_PER_SITE; i++) {
        thl_place place = job_get_dock(layout->world, kind, site, i / 3);
        place.position.z += (i % 3 - 1) * 0.6 * job_get_dock_spacing(kind);
        fits = thl_world_check_place(layout->world, kind, place, nullptr) == THL_OK &&
               can_reach(layout, kind, place, job_get_dock(layout->world, kind, site, 0));
    }
    return fits;
}

/// Scores a job's second site. Long hauls, ports near sea level, and amphibian routes across water
/// score higher.
static double score_job(scene_layout *layout, uint16_t kind, haul_job job) {
    const thl_point from = get_site_position(layout, job.ends[0]);
    const thl_point to = get_site_position(layout, job.ends[1]);
    const bool crosses_water =
        get_ground_height(layout, (thl_point){(from.x + to.x) / 2, (from.z + to.z) / 2}) < -1.5F;
    const double length = fmax(fabs(to.x - from.x), fabs(to.z - from.z));
    return 10 * fmin(length / MAX_HAUL_DISTANCE[kind], 0.6) -
           fmin(fabsf(get_ground_height(layout, to) - 2), 20) / 4 +
           (kind == THL_VEHICLE_AMPHIBIAN && crosses_water ? 10 : 0);
}

/// Sets the job's second site to the best of several random sites around `centre`.
static bool find_second_site(scene_layout *layout, uint16_t kind, thl_point centre, double radius,
                             haul_job *job) {
    const double min_separation =
        (DOCKS_PER_SITE + 2) * job_get_dock_spacing(kind) / layout->tile_size;
    double best_score = -INFINITY;
    for (int i = 0; i < END_SITE_ATTEMPTS; i++) {
        const haul_job candidate = {{job->ends[0], pick_site_near(layout, centre, radius)}, false};
        const bool is_separated =
            fmax(abs(candidate.ends[1].column - candidate.ends[0].column),
                 abs(candidate.ends[1].row - candidate.ends[0].row)) > min_separation;
        if (is_separated && score_job(layout, kind, candidate) > best_score &&
            can_fit_docks(layout, kind, candidate.ends[1]) &&
            can_reach(layout, kind, job_get_dock(layout->world, kind, candidate.ends[0], 0),
                      job_get_dock(layout->world, kind, candidate.ends[1], 0))) {
            best_score = score_job(layout, kind, candidate);
            *job = candidate;
        }
    }
    return isfinite(best_score);
}

/// Spawns a vehicle at `placement` if it fits there. An unsuitable placement is not an error.
static thl_status try_spawn_vehicle(scene_layout *layout, uint16_t kind, const haul_job *job,
                                    thl_placement placement, thl_error *error) {
    thl_vehicle vehicle;
    const thl_place place = {placement.position, placement.level};
    const uint32_t slot_count = 1U + fleet_get_kind_type(kind).towing.trailer_count;
    if (slot_count > layout->remaining_vehicles ||
        (job &&
         !can_reach(layout, kind, place, job_get_dock(layout->world, kind, job->ends[0], 0)))) {
        return THL_OK;
    }
    const thl_status status = thl_world_spawn(layout->world, kind, &placement, &vehicle, error);
    if (status != THL_OK) {
        return status == THL_ERROR_ARGUMENT ? THL_OK : status;
    }
    layout->remaining_vehicles -= slot_count;
    return job ? job_start(layout->world, vehicle, *job, error) : THL_OK;
}

/// Spreads a job's vehicles along its route, so that the scene starts near its steady state.
static thl_status spawn_job_vehicles(scene_layout *layout, uint16_t kind, haul_job job,
                                     const bridge_desc *bridge, thl_error *error) {
    const thl_point ends[2] = {get_site_position(layout, job.ends[0]),
                               get_site_position(layout, job.ends[1])};
    const uint32_t initial_remaining = layout->remaining_vehicles;
    (void)test_and_claim_site(layout, kind, job.ends[0], true);
    (void)test_and_claim_site(layout, kind, job.ends[1], true);
    for (int attempt = 0; attempt < SPAWN_ATTEMPTS && layout->remaining_vehicles > 0 &&
                          initial_remaining - layout->remaining_vehicles < VEHICLES_PER_JOB;
         attempt++) {
        job.loaded =
            (initial_remaining - layout->remaining_vehicles) / (kind == FLEET_TRACTOR ? 2 : 1) % 2;
        const double fraction = next_random_double(&layout->random, 0, 1);
        const thl_point route_point = {ends[0].x + (ends[1].x - ends[0].x) * fraction,
                                       ends[0].z + (ends[1].z - ends[0].z) * fraction};
        thl_placement placement = {pick_point_near(layout, route_point, 10 + attempt),
                                   EIGHTH_TURN * (float)(attempt % 8), THL_LEVEL_GROUND};
        if (bridge && attempt < VEHICLES_PER_JOB) {
            // Spread from the approach to the far ramp, so that some are always on the deck.
            const double length = bridge->length * layout->tile_size;
            const double distance_along =
                (length + 60) * (VEHICLES_PER_JOB - 1 - attempt) / VEHICLES_PER_JOB - 50;
            job.loaded = true;
            placement = (thl_placement){bridge_get_point(layout->ground, bridge, distance_along, 0),
                                        bridge->along_x ? 2 * EIGHTH_TURN : 0, THL_LEVEL_DECK};
        }
        TRY(try_spawn_vehicle(layout, kind, &job, placement, error));
    }
    return THL_OK;
}

/// Adds a truck job from near `from` to near `to`. `bridge` lies between them, or is nullptr for a
/// level crossing.
static thl_status add_crossing_job(scene_layout *layout, thl_point from, thl_point to,
                                   const bridge_desc *bridge, thl_error *error) {
    // Sites stay close to a level crossing, or trucks would route under a viaduct instead.
    const double search_radius = bridge ? 40 : 14;
    haul_job job = {};
    bool found = false;
    for (int i = 0; !found && i < END_SITE_ATTEMPTS; i++) {
        job.ends[0] = pick_site_near(layout, from, search_radius);
        found = can_fit_docks(layout, THL_VEHICLE_TRUCK, job.ends[0]);
    }
    return found && find_second_site(layout, THL_VEHICLE_TRUCK, to, search_radius, &job)
               ? spawn_job_vehicles(layout, THL_VEHICLE_TRUCK, job, bridge, error)
               : THL_OK;
}

static bool has_clear_approaches(scene_layout *layout, const bridge_desc *bridge) {
    const double length = bridge->length * layout->tile_size;
    bool clear = true;
    for (int i = 0; clear && i < 12; i++) {
        const double distance_from_end = 4 + 8 * (i >> 2);
        const thl_place place = {
            bridge_get_point(layout->ground, bridge,
                             i & 1 ? length + distance_from_end : -distance_from_end,
                             i & 2 ? 4 : -4),
            THL_LEVEL_GROUND};
        clear = thl_world_check_place(layout->world, THL_VEHICLE_TRUCK, place, nullptr) == THL_OK;
    }
    return clear;
}

static thl_status add_bridges(scene_layout *layout, thl_error *error) {
    fleet_state *fleet = layout->fleet;
    const uint32_t desired_count = layout->remaining_vehicles / VEHICLES_PER_BRIDGE + 1;
    // Sites over water are tried first. The attempt count restarts after each success.
    for (int attempt = 0; attempt < 2 * BRIDGE_ATTEMPTS && fleet->bridge_count < desired_count &&
                          fleet->bridge_count < MAX_BRIDGES;
         attempt++) {
        bridge_desc *bridge = &layout->bridges[fleet->bridge_count];
        if (bridge_try_random_site(layout->ground, fleet->area, attempt < BRIDGE_ATTEMPTS,
                                   &layout->random, bridge) &&
            has_clear_approaches(layout, bridge)) {
            TRY(bridge_build(layout->ground, bridge, error));
            const double half_length = bridge->length * layout->tile_size / 2;
            const thl_point centre = bridge_get_point(layout->ground, bridge, half_length, 0);
            (void)test_and_claim_plots(layout, centre, bridge->along_x ? half_length + 20 : 12,
                                       bridge->along_x ? 12 : half_length + 20, true);
            fleet->viewpoint = fleet->bridge_count++ == 0 ? centre : fleet->viewpoint;
            attempt = attempt < BRIDGE_ATTEMPTS ? 0 : BRIDGE_ATTEMPTS;
        }
    }
    return THL_OK;
}

static bool test_and_claim_railway(scene_layout *layout, const railway_desc *railway, bool claim) {
    bool all_free = true;
    for (int piece = 0; piece < RAILWAY_PIECES; piece++) {
        all_free &=
            test_and_claim_plots(layout, railway->ring[piece].start.position, 14, 14, claim);
    }
    return all_free;
}

/// Prefers a low railway with space for a dock site on each side of its level crossing.
static double get_railway_cost(scene_layout *layout, const railway_desc *railway) {
    double cost = railway->mean_height;
    for (int side = -1; side <= 1; side += 2) {
        const thl_point centre = railway_get_crossing_point(railway, side * CROSSING_SITE_DISTANCE);
        cost +=
            can_fit_docks(layout, THL_VEHICLE_TRUCK, pick_site_near(layout, centre, 0)) ? 0 : 10;
    }
    return cost;
}

/// The first railway is placed near the fleet's viewpoint if possible.
static bool find_railway(scene_layout *layout, railway_desc *best) {
    double min_cost = INFINITY;
    int candidate_count = 0;
    for (int attempt = 0; attempt < RAILWAY_ATTEMPTS && candidate_count < RAILWAY_CANDIDATES;
         attempt++) {
        const bool near_viewpoint =
            layout->fleet->railway_count == 0 && attempt < RAILWAY_ATTEMPTS / 2;
        const thl_point start = near_viewpoint
                                    ? pick_point_near(layout, layout->fleet->viewpoint, 300)
                                    : get_site_position(layout, pick_site(layout));
        const float heading = (float)next_random_double(&layout->random, 0, 8 * EIGHTH_TURN);
        railway_desc candidate;
        if (test_and_claim_plots(layout, start, 0, 0, false) &&
            get_ground_height(layout, start) > -5 &&
            railway_try_site(layout->world, start, heading, &candidate) &&
            test_and_claim_railway(layout, &candidate, false)) {
            candidate_count++;
            const double cost = get_railway_cost(layout, &candidate);
            *best = cost < min_cost ? candidate : *best;
            min_cost = fmin(min_cost, cost);
        }
    }
    return candidate_count > 0;
}

static thl_status add_railways(scene_layout *layout, thl_error *error) {
    fleet_state *fleet = layout->fleet;
    const uint32_t desired_count = layout->remaining_vehicles < 2 * RAILWAY_VEHICLES
                                       ? 0
                                       : layout->remaining_vehicles / VEHICLES_PER_RAILWAY + 1;
    railway_desc railway = {};
    while (fleet->railway_count < desired_count && fleet->railway_count < MAX_RAILWAYS &&
           find_railway(layout, &railway)) {
        TRY(railway_build(layout->world, &railway, error));
        (void)test_and_claim_railway(layout, &railway, true);
        thl_point *sides = layout->crossing_sides[fleet->railway_count++];
        sides[0] = railway_get_crossing_point(&railway, CROSSING_SITE_DISTANCE);
        sides[1] = railway_get_crossing_point(&railway, -CROSSING_SITE_DISTANCE);
        layout->remaining_vehicles -= RAILWAY_VEHICLES;
    }
    return THL_OK;
}

static thl_status add_crossing_jobs(scene_layout *layout, thl_error *error) {
    for (uint32_t i = 0; i < layout->fleet->bridge_count; i++) {
        const bridge_desc *bridge = &layout->bridges[i];
        TRY(add_crossing_job(
            layout, bridge_get_point(layout->ground, bridge, -70, 0),
            bridge_get_point(layout->ground, bridge, bridge->length * layout->tile_size + 70, 0),
            bridge, error));
    }
    for (uint32_t i = 0; i < layout->fleet->railway_count; i++) {
        TRY(add_crossing_job(layout, layout->crossing_sides[i][0], layout->crossing_sides[i][1],
                             nullptr, error));
    }
    return THL_OK;
}

static bool find_job(scene_layout *layout, uint16_t kind, haul_job *job) {
    for (int attempt = 0; attempt < SITE_ATTEMPTS; attempt++) {
        job->ends[0] = pick_site(layout);
        const thl_point start = get_site_position(layout, job->ends[0]);
        const bool needs_shore = kind == THL_VEHICLE_AMPHIBIAN && attempt < SITE_ATTEMPTS / 2;
        if ((!needs_shore || fabsf(get_ground_height(layout, start) - 3) < 3) &&
            can_fit_docks(layout, kind, job->ends[0]) &&
            find_second_site(layout, kind, start, MAX_HAUL_DISTANCE[kind], job)) {
            return true;
        }
    }
    return false;
}

/// Finds a short job from `start`, without requiring clearance around its docks.
static bool find_fallback_job(scene_layout *layout, uint16_t kind, dock_site start, haul_job *job) {
    const thl_place origin = {.position = get_site_position(layout, start)};
    for (int attempt = 0; attempt < END_SITE_ATTEMPTS; attempt++) {
        *job = (haul_job){
            {start, pick_site_near(layout, origin.position, MAX_HAUL_DISTANCE[kind] / 4)}, true};
        const thl_place destination = {.position = get_site_position(layout, job->ends[1])};
        if (can_reach(layout, kind, origin, destination) &&
            thl_world_check_place(layout->world, kind, destination, nullptr) == THL_OK) {
            return true;
        }
    }
    return false;
}

/// Once no more sites fit, vehicles get fallback jobs up to the density limit, and the rest park.
static thl_status add_remaining_vehicles(scene_layout *layout, thl_error *error) {
    const double area = layout->fleet->area.columns * layout->tile_size * layout->fleet->area.rows *
                        layout->tile_size;
    for (int attempt = 0; layout->remaining_vehicles > 0 && attempt < SITE_ATTEMPTS; attempt++) {
        const uint32_t initial_remaining = layout->remaining_vehicles;
        const uint16_t kind = (uint16_t)(attempt % FLEET_BASIC_KIND_COUNT);
        const dock_site start = pick_site(layout);
        haul_job job;
        const bool has_job =
            thl_world_get_counters(layout->world).vehicles < area / MIN_AREA_PER_ACTIVE_VEHICLE &&
            find_fallback_job(layout, kind, start, &job);
        const thl_placement placement = {
            .position = pick_point_near(layout, get_site_position(layout, start),
                                        has_job ? 0 : layout->tile_size / 2)};
        TRY(try_spawn_vehicle(layout, kind, has_job ? &job : nullptr, placement, error));
        attempt = layout->remaining_vehicles < initial_remaining ? kind : attempt;
    }
    if (layout->remaining_vehicles > 0) {
        return set_error(error, THL_ERROR_ARGUMENT, "the terrain cannot fit this many vehicles",
                         "use fewer vehicles, a larger tile size or a smaller height range");
    }
    return THL_OK;
}

static thl_status add_vehicles(scene_layout *layout, thl_error *error) {
    uint32_t exhausted_kinds = 1U << FLEET_LOCOMOTIVE | 1U << FLEET_WAGON | 1U << FLEET_TRAILER;
    for (size_t i = 0;
         layout->remaining_vehicles > 0 && exhausted_kinds != (1U << FLEET_KIND_COUNT) - 1; i++) {
        const uint16_t kind = JOB_KIND_CYCLE[i % (sizeof JOB_KIND_CYCLE / sizeof *JOB_KIND_CYCLE)];
        haul_job job = {};
        const uint32_t initial_remaining = layout->remaining_vehicles;
        if (!(exhausted_kinds >> kind & 1U) && find_job(layout, kind, &job)) {
            TRY(spawn_job_vehicles(layout, kind, job, nullptr, error));
        }
        exhausted_kinds |= (layout->remaining_vehicles == initial_remaining ? 1U : 0U) << kind;
    }
    return add_remaining_vehicles(layout, error);
}

static thl_status add_types(const scene_layout *layout, thl_error *error) {
    for (uint16_t kind = 0; kind < (uint16_t)FLEET_BASIC_KIND_COUNT; kind++) {
        thl_vehicle_type type = fleet_get_kind_type(kind);
        // On very small tiles a ship exceeds the maximum class width, so clamp it and let the ends
        // overhang.
        const float max_width = (float)(THL_MAX_CLASS_TILES * layout->tile_size);
        type.width = 2.5F * type.pose.contacts[3][1] > max_width ? max_width : 0;
        TRY(thl_world_add_type(layout->world, &type, nullptr, error));
    }
    const thl_section_type locomotive = thl_section_type_defaults(THL_SECTION_LOCOMOTIVE);
    const thl_section_type wagon = thl_section_type_defaults(THL_SECTION_WAGON);
    const thl_trailer_type trailer = thl_trailer_type_defaults();
    const thl_vehicle_type tractor = fleet_get_kind_type(FLEET_TRACTOR);
    TRY(thl_world_add_section_type(layout->world, &locomotive, nullptr, error));
    TRY(thl_world_add_section_type(layout->world, &wagon, nullptr, error));
    TRY(thl_world_add_trailer_type(layout->world, &trailer, nullptr, error));
    return thl_world_add_type(layout->world, &tractor, nullptr, error);
}

static thl_status build_layout(scene_layout *layout, thl_error *error) {
    TRY(add_types(layout, error));
    TRY(add_bridges(layout, error));
    TRY(add_railways(layout, error));
    TRY(add_crossing_jobs(layout, error));
    return add_vehicles(layout, error);
}

thl_status fleet_populate_world(fleet_state *fleet, thl_world *world, uint32_t count,
                                thl_error *error) {
    scene_layout layout = {.fleet = fleet,
                           .world = world,
                           .ground = thl_world_ground(world),
                           .random = {fleet->seed, 0},
                           .remaining_vehicles = count};
    layout.tile_size = thl_ground_tile_size(layout.ground);
    fleet->viewpoint = (thl_point){fleet->area.columns * layout.tile_size / 2,
                                   fleet->area.rows * layout.tile_size / 2};
    layout.plot_columns = (int32_t)(fleet->area.columns * layout.tile_size / PLOT_METRES);
    layout.plot_rows = (int32_t)(fleet->area.rows * layout.tile_size / PLOT_METRES);
    layout.claimed_plots = calloc((size_t)layout.plot_columns * (size_t)layout.plot_rows + 1,
                                  sizeof *layout.claimed_plots);
    if (!layout.claimed_plots) {
        return set_memory_error(error, "the fleet's dock sites");
    }
    const thl_status status = build_layout(&layout, error);
    free(layout.claimed_plots);
    return status;
}

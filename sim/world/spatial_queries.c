// Spatial queries for vehicles and track.
#include "sim/core/error.h"
#include "sim/traffic/order_execution.h"
#include "sim/world/query_results.h"

/// An upper bound on the distance between two positions, in metres.
static constexpr double MAX_QUERY_RADIUS = 3.0 * THL_MAX_COORDINATE;

/// An upper bound on how far a section's footprint extends from the track under its centre.
static constexpr double MAX_SECTION_EXTENT = 28;

static thl_status begin_query(const thl_world *world, const thl_found *found,
                              thl_query_results *results, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE_POINTER(found, error);
    THL_REQUIRE(found->vehicles || found->capacity == 0, error, "found->vehicles is NULL");
    *results = (thl_query_results){.handles = found->vehicles, .capacity = found->capacity};
    return THL_OK;
}

static thl_status finish_query(const thl_world *world, thl_query_results *results,
                               thl_found *found) {
    thl_finish_query_results(results, &world->vehicles.handles);
    found->count = results->count;
    found->total = results->total;
    return THL_OK;
}

/// A box expanded by a radius, which represents points, circles and boxes.
typedef struct query_shape {
    thl_point centre;
    double half_x, half_z, radius;
} query_shape;

static double get_gap_to_disc(const thl_world *world, const query_shape *area,
                              const thl_disc *disc) {
    const thl_point position = thl_from_fixed(&world->sim.scale, disc->centre);
    const double dx = THL_MAX(fabs(position.x - area->centre.x) - area->half_x, 0);
    const double dz = THL_MAX(fabs(position.z - area->centre.z) - area->half_z, 0);
    return sqrt(dx * dx + dz * dz) - disc->radius;
}

typedef struct query_context {
    const thl_world *world;
    query_shape area;
    bool by_distance;
    thl_query_results *results;
} query_context;

static void test_vehicle(const query_context *query, uint32_t slot, const thl_disc *disc) {
    const double gap = get_gap_to_disc(query->world, &query->area, disc);
    if (gap <= query->area.radius) {
        thl_add_query_result(query->results, slot, query->by_distance && gap > 0 ? (float)gap : 0);
    }
}

static double get_section_centre(const thl_rail *rail, const thl_train_data *train,
                                 uint32_t index) {
    const thl_section *section = &train->sections.items[index];
    return train->front - section->front_offset - 0.5F * rail->types.items[section->type].length;
}

/// Returns how many sections have their centres at or past the path position `position`.
static uint32_t count_sections_past(const thl_rail *rail, const thl_train_data *train,
                                    double position) {
    uint32_t low = 0;
    for (uint32_t high = train->section_count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const bool is_past = get_section_centre(rail, train, middle) >= position;
        low = is_past ? middle + 1 : low;
        high = is_past ? high : middle;
    }
    return low;
}

/// Tests the sections whose centres are on `piece`, so that each is tested once.
static void test_sections_on_piece(const query_context *query, uint32_t piece) {
    const thl_rail *rail = &query->world->rail;
    for (const thl_reservation *reservation = thl_get_first_reservation(rail, piece); reservation;
         reservation = thl_get_next_reservation(rail, reservation)) {
        const thl_train_data *train = &rail->trains.items[reservation->train];
        const double end =
            reservation->start + rail->network.edges.items[reservation->edge].arc.length;
        for (uint32_t i = count_sections_past(rail, train, end);
             i < train->section_count && get_section_centre(rail, train, i) >= reservation->start;
             i++) {
            const thl_section *section = &train->sections.items[i];
            const float radius = rail->vehicles->types.items[section->type].radius;
            test_vehicle(query, section->slot, &(thl_disc){section->position, radius, 0});
        }
    }
}

static void query_vehicles(const thl_world *world, query_shape area, bool by_distance,
                           thl_query_results *results) {
    const query_context query = {world, area, by_distance, results};
    const thl_fixed_point centre = thl_to_fixed(&world->sim.scale, area.centre);
    const double half_x = area.half_x + area.radius + 0.01;
    const double half_z = area.half_z + area.radius + 0.01;
    for (thl_grid_scan scan =
             thl_grid_scan_box(&world->vehicles.grid, &world->sim.scale, centre, half_x, half_z);
         thl_grid_scan_next(&scan);) {
        test_vehicle(&query, scan.slot, scan.disc);
    }
    if (world->rail.handles.live_count == 0) {
        return;
    }
    for (thl_grid_scan scan =
             thl_scan_pieces(&world->rail.network, centre, half_x + MAX_SECTION_EXTENT,
                             half_z + MAX_SECTION_EXTENT);
         thl_grid_scan_next(&scan);) {
        if (get_gap_to_disc(world, &area, scan.disc) <= area.radius + MAX_SECTION_EXTENT) {
            test_sections_on_piece(&query, scan.slot);
        }
    }
}

static query_shape create_box_shape(thl_point min_corner, thl_point max_corner) {
    return (query_shape){{(min_corner.x + max_corner.x) / 2, (min_corner.z + max_corner.z) / 2},
                         (max_corner.x - min_corner.x) / 2,
                         (max_corner.z - min_corner.z) / 2,
                         0};
}

static thl_status check_circle(thl_point centre, double radius, thl_error *error) {
    THL_TRY(thl_check_point("centre", centre, error));
    return thl_check_range("radius", radius, 0, MAX_QUERY_RADIUS, error);
}

static thl_status check_box(thl_point min_corner, thl_point max_corner, thl_error *error) {
    THL_TRY(thl_check_point("min_corner", min_corner, error));
    THL_TRY(thl_check_point("max_corner", max_corner, error));
    THL_REQUIRE(min_corner.x <= max_corner.x && min_corner.z <= max_corner.z, error,
                "min_corner is greater than max_corner");
    return THL_OK;
}

thl_status thl_world_find_all(const thl_world *world, thl_found *found, thl_error *error) {
    return thl_world_find_in_radius(world, (thl_point){}, MAX_QUERY_RADIUS, found, error);
}

thl_status thl_world_find_in_radius(const thl_world *world, thl_point centre, double radius,
                                    thl_found *found, thl_error *error) {
    THL_TRY(check_circle(centre, radius, error));
    thl_query_results results;
    THL_TRY(begin_query(world, found, &results, error));
    query_vehicles(world, (query_shape){.centre = centre, .radius = radius}, false, &results);
    return finish_query(world, &results, found);
}

thl_status thl_world_find_in_box(const thl_world *world, thl_point min_corner, thl_point max_corner,
                                 thl_found *found, thl_error *error) {
    THL_TRY(check_box(min_corner, max_corner, error));
    thl_query_results results;
    THL_TRY(begin_query(world, found, &results, error));
    query_vehicles(world, create_box_shape(min_corner, max_corner), false, &results);
    return finish_query(world, &results, found);
}

thl_status thl_world_find_nearest(const thl_world *world, thl_point centre, double radius,
                                  thl_found *found, thl_error *error) {
    THL_TRY(check_circle(centre, radius, error));
    thl_query_results results;
    THL_TRY(begin_query(world, found, &results, error));
    const uint32_t desired_count = THL_MIN(found->capacity, world->vehicles.handles.live_count);
    query_shape circle = {.centre = centre};
    do {
        circle.radius = THL_MIN(2 * circle.radius + 12, radius);
        results.count = 0;
        query_vehicles(world, circle, true, &results);
    } while (results.count < desired_count && circle.radius < radius);
    results.total = results.count;
    return finish_query(world, &results, found);
}

thl_status thl_world_find_touched(const thl_world *world, thl_rect tiles, thl_found *found,
                                  thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_TRY(thl_ground_check_rect(world->ground, "tiles", tiles, error));
    thl_query_results results;
    THL_TRY(begin_query(world, found, &results, error));
    const double tile_size = world->sim.scale.tile_size;
    const query_shape box =
        create_box_shape((thl_point){tiles.column * tile_size, tiles.row * tile_size},
                         (thl_point){(tiles.column + tiles.columns) * tile_size,
                                     (tiles.row + tiles.rows) * tile_size});
    query_vehicles(world, box, false, &results);
    // Only awake vehicles have routes.
    const thl_bitset *awake = &world->traffic.awake;
    const uint32_t end = world->traffic.slot_count;
    for (uint32_t slot = thl_bitset_find(awake, true, 0, end); slot < end;
         slot = thl_bitset_find(awake, true, slot + 1, end)) {
        if (thl_route_overlaps_tiles(&world->traffic, slot, thl_rect_to_bounds(tiles)) &&
            get_gap_to_disc(world, &box, &world->vehicles.grid.discs.items[slot]) > 0) {
            thl_add_query_result(&results, slot, 0);
        }
    }
    return finish_query(world, &results, found);
}

static bool piece_overlaps_box(const thl_rail_network *network, uint32_t piece,
                               const thl_oriented_box *box) {
    const thl_scale *scale = &network->sim->scale;
    thl_oriented_box boxes[THL_MAX_TRACK_BOXES];
    const uint32_t count =
        thl_get_arc_boxes(scale, &thl_get_forward_edge(network, piece)->arc, boxes);
    bool overlaps = false;
    for (uint32_t i = 0; !overlaps && i < count; i++) {
        // Close the gaps between the boxes, into which a small query box could fall.
        boxes[i].half_length += 0.5F;
        overlaps = thl_oriented_boxes_overlap(scale, &boxes[i], box);
    }
    return overlaps;
}

thl_status thl_world_find_track(const thl_world *world, thl_point min_corner, thl_point max_corner,
                                thl_piece *pieces, uint32_t capacity, uint32_t *count,
                                thl_error *error) {
    THL_TRY(thl_check_output_array(world, pieces, capacity, count, error));
    THL_TRY(check_box(min_corner, max_corner, error));
    const thl_rail_network *network = &world->rail.network;
    const query_shape area = create_box_shape(min_corner, max_corner);
    const thl_oriented_box box = thl_oriented_box_from_aabb(
        thl_to_fixed(&world->sim.scale, area.centre), (float)area.half_x, (float)area.half_z);
    thl_query_results results = {.handles = pieces, .capacity = capacity};
    for (thl_grid_scan scan = thl_scan_pieces(network, box.centre, area.half_x, area.half_z);
         thl_grid_scan_next(&scan);) {
        const double gap = get_gap_to_disc(world, &area, scan.disc);
        if (gap <= -scan.disc->radius ||
            (gap <= 0 && piece_overlaps_box(network, scan.slot, &box))) {
            thl_add_query_result(&results, scan.slot, 0);
        }
    }
    thl_finish_query_results(&results, &network->piece_handles);
    *count = results.total;
    return THL_OK;
}

#include "sim/rail/route_planning.h"

#include "sim/rail/coupling.h"
#include "sim/rail/path.h"
#include "sim/rail/search.h"
#include "sim/rail/sections.h"

/// The fixed cost of a search against the route budget.
static constexpr uint32_t NODES_PER_SEARCH = 16;
/// A goal on the train's current path is tagged with this plus its segment index. Lower tags
/// are platforms.
static constexpr uint32_t FIRST_SEGMENT_TAG = THL_MAX_PLATFORMS;

// All in metres.
static constexpr float REVERSAL_COST = 50;
static constexpr float MAX_DETOUR_EXTRA = 400; ///< Beyond the length of the path that it replaces.
static constexpr float MAX_REJOIN_DISTANCE = 1000;
static constexpr float POSITION_EPSILON = 0.01F;

static void add_platform_goals(thl_rail *rail, thl_track_place place, uint32_t platform) {
    if (thl_check_piece(&rail->network, place.piece, nullptr) != THL_OK) {
        return;
    }
    const thl_edge_position position = thl_to_edge_position(&rail->network, place);
    thl_add_rail_goal(rail, (thl_rail_goal){position, 0, platform});
    if (place.direction == THL_BOTH_WAYS) {
        thl_add_rail_goal(rail, (thl_rail_goal){thl_reverse_edge_position(&rail->network, position),
                                                0, platform});
    }
}

static void add_goals(thl_rail *rail, const thl_train_data *train, uint32_t stop_offset) {
    const thl_rail_network *network = &rail->network;
    if (train->target.generation) {
        const uint32_t target_slot = thl_get_target_slot(rail, train);
        for (int end = 0; target_slot != THL_NO_SLOT && end < 2; end++) {
            const thl_edge_position outward =
                thl_get_train_end(rail, &rail->trains.items[target_slot], end);
            thl_add_rail_goal(
                rail, (thl_rail_goal){.position = thl_reverse_edge_position(network, outward)});
        }
        return;
    }
    const thl_station station = train->stops.items[thl_get_stop_index(train, stop_offset)].station;
    if (thl_check_station(network, station, nullptr) == THL_OK) {
        const thl_station_data *station_data = &network->stations.items[station.slot];
        for (uint32_t i = 0; i < station_data->platform_count; i++) {
            add_platform_goals(rail, station_data->platforms.items[i], i);
        }
    }
}

/// Sets the search goals to those of the stop `stop_offset` after the current one, and returns a
/// query for them.
static thl_rail_query create_stop_query(thl_rail *rail, const thl_train_data *train,
                                        uint32_t stop_offset) {
    const thl_rail_search *search = &rail->search;
    thl_rail_query query = {.max_cost = INFINITY, .max_distance = INFINITY};
    rail->route_nodes += NODES_PER_SEARCH;
    rail->search.goal_count = 0;
    add_goals(rail, train, stop_offset);
    for (uint32_t i = 0; i < search->goal_count; i++) {
        const thl_edge_position position = search->goals.items[i].position;
        const thl_point point =
            thl_get_arc_point(&rail->network.edges.items[position.edge].arc, position.offset);
        query.centre = i == 0 ? point : query.centre;
        query.radius = THL_MAX(query.radius, thl_length(thl_get_point_offset(query.centre, point)));
    }
    return query;
}

static void add_origin(thl_rail_query *query, thl_edge_position position, float cost) {
    query->origin_costs[query->origin_count] = cost;
    query->origins[query->origin_count++] = position;
}

static void add_planned_stop(thl_train_data *train, double position, uint32_t platform) {
    train->planned_stops[train->planned_stop_count++] =
        (thl_planned_stop){THL_MAX(position, train->front), (uint8_t)platform};
    train->has_dead_end = false;
}

/// Appends the search result to the path, which must have capacity, and plans a stop at its end.
static void append_route(thl_rail *rail, thl_train_data *train, thl_rail_goal goal) {
    for (uint32_t i = 0; i < rail->search.edge_count; i++) {
        thl_append_segment(rail, train, rail->search.edges.items[i]);
    }
    add_planned_stop(train,
                     train->segments.items[train->segment_count - 1].start + goal.position.offset,
                     goal.tag);
}

static bool find_route(thl_rail *rail, thl_train_data *train, const thl_rail_query *query,
                       thl_rail_route *route) {
    return thl_find_rail_route(rail, query, route) &&
           thl_rail_record_allocation(
               rail, thl_reserve_path_capacity(rail, train, rail->search.edge_count));
}

/// Finds the first goal within `interval` of the current path. Returns false if there is none.
static bool find_goal_within(const thl_rail *rail, const thl_train_data *train,
                             thl_path_interval interval, thl_planned_stop *stop) {
    *stop = (thl_planned_stop){.position = INFINITY};
    for (uint32_t i = train->first_segment; i < train->segment_count; i++) {
        for (uint32_t j = 0; j < rail->search.goal_count; j++) {
            const thl_rail_goal goal = rail->search.goals.items[j];
            const double position = train->segments.items[i].start + goal.position.offset;
            if (goal.position.edge == train->segments.items[i].edge && position >= interval.from &&
                position <= interval.to && position < stop->position) {
                *stop = (thl_planned_stop){position, (uint8_t)goal.tag};
            }
        }
    }
    return isfinite(stop->position);
}

/// Extends the path from its last segment, ignoring goals before `position`.
static bool plan_from_path_end(thl_rail *rail, thl_train_data *train, thl_rail_query query,
                               double position) {
    const thl_path_segment *last = &train->segments.items[train->segment_count - 1];
    add_origin(&query, (thl_edge_position){last->edge, (float)THL_MAX(position - last->start, 0)},
               0);
    thl_rail_route route;
    if (!find_route(rail, train, &query, &route)) {
        return false;
    }
    append_route(rail, train, route.goal);
    return true;
}

static bool plan_while_moving(thl_rail *rail, thl_train_data *train) {
    const thl_rail_query query = create_stop_query(rail, train, 0);
    const double stopping_position = thl_get_stopping_position(train);
    thl_planned_stop stop;
    if (!find_goal_within(rail, train, (thl_path_interval){stopping_position, INFINITY}, &stop)) {
        return plan_from_path_end(rail, train, query, stopping_position);
    }
    thl_truncate_path(rail, train, thl_find_segment_at(train, stop.position) + 1);
    train->authority = THL_MIN(train->authority, stop.position);
    add_planned_stop(train, stop.position, stop.platform);
    return true;
}

/// Adds one end of a stationary train as an origin, if the track under the train allows that
/// direction.
static void add_end_origin(const thl_rail *rail, const thl_train_data *train, bool rear,
                           thl_rail_query *query) {
    for (uint32_t i = thl_find_segment_at(train, train->rear + THL_TRAIN_MARGIN);
         i < train->segment_count; i++) {
        const uint32_t edge = train->segments.items[i].edge;
        if (!rail->network.edges.items[rear ? thl_get_reverse_edge(edge) : edge].allowed) {
            return;
        }
    }
    thl_edge_position position = thl_get_train_end(rail, train, rear);
    position.offset -= POSITION_EPSILON;
    add_origin(query, position, rear ? REVERSAL_COST : 0);
}

static bool plan_departure(thl_rail *rail, thl_train_data *train, bool forward, bool backward) {
    thl_rail_query query = create_stop_query(rail, train, 0);
    if (forward) {
        add_end_origin(rail, train, false, &query);
    }
    const uint32_t rear_origin = query.origin_count;
    if (backward) {
        add_end_origin(rail, train, true, &query);
    }
    thl_rail_route route;
    if (!find_route(rail, train, &query, &route)) {
        return false;
    }
    if (route.origin == rear_origin) {
        thl_reverse_train(rail, train);
    }
    append_route(rail, train, route.goal);
    return true;
}

/// A goal under the train counts as reached if no other route leads to it.
static bool plan_stop_in_place(thl_rail *rail, thl_train_data *train) {
    (void)create_stop_query(rail, train, 0);
    thl_planned_stop stop;
    if (!find_goal_within(rail, train, (thl_path_interval){train->rear, train->front}, &stop)) {
        return false;
    }
    add_planned_stop(train, train->front, stop.platform);
    return true;
}

bool thl_plan_first_stop(thl_rail *rail, thl_train_data *train) {
    if (train->speed > 0) {
        return plan_while_moving(rail, train);
    }
    thl_trim_path_to_train(rail, train);
    if (thl_is_touching_target(rail, train)) {
        add_planned_stop(train, train->front, 0);
        return true;
    }
    return (train->must_reverse && plan_departure(rail, train, false, true)) ||
           plan_departure(rail, train, true, !train->one_ended) ||
           (!rail->out_of_memory && plan_stop_in_place(rail, train));
}

bool thl_can_plan_further(const thl_train_data *train) {
    if (train->has_dead_end || train->target.generation ||
        train->planned_stop_count == THL_MAX_PLANNED_STOPS ||
        thl_get_stop_index(train, train->planned_stop_count) == THL_NO_SLOT) {
        return false;
    }
    const thl_stop *stop =
        &train->stops.items[thl_get_stop_index(train, train->planned_stop_count - 1U)];
    return stop->kind == THL_STOP_PASS && !stop->reverses;
}

bool thl_plan_next_stop(thl_rail *rail, thl_train_data *train) {
    return plan_from_path_end(
        rail, train, create_stop_query(rail, train, train->planned_stop_count),
        train->planned_stops[train->planned_stop_count - 1].position + POSITION_EPSILON);
}

/// Appends the path's segments after `from`, through `to`, to the search result.
static bool append_remaining_segments(thl_rail *rail, const thl_train_data *train, uint32_t from,
                                      uint32_t to) {
    thl_rail_search *search = &rail->search;
    if (!THL_RESERVE(&rail->sim->allocator, search->edges, search->edge_count + to - from)) {
        return false;
    }
    while (from++ < to) {
        search->edges.items[search->edge_count++] = train->segments.items[from].edge;
    }
    return true;
}

/// Returns the segment of a planned stop. The last stop is always in the last segment, even at its
/// very start.
static uint32_t get_stop_segment(const thl_train_data *train, uint32_t stop_offset) {
    return stop_offset + 1 == train->planned_stop_count
               ? train->segment_count - 1
               : thl_find_segment_at(train, train->planned_stops[stop_offset].position);
}

bool thl_plan_detour(thl_rail *rail, thl_train_data *train, bool any_length) {
    // Keep every waypoint before the blocked segment.
    uint32_t stop_offset = 0;
    uint32_t fork_segment = train->reserved_end - 1;
    for (; get_stop_segment(train, stop_offset) < train->blocked_segment; stop_offset++) {
        fork_segment = THL_MAX(fork_segment, get_stop_segment(train, stop_offset));
    }
    const thl_path_segment *segments = train->segments.items;
    bool has_switch = false;
    for (uint32_t i = fork_segment; i < train->blocked_segment; i++) {
        has_switch |= thl_get_segment_edge(rail, &segments[i])->next_count > 1;
    }
    if (!has_switch) {
        return false;
    }
    const thl_planned_stop old_stop = train->planned_stops[stop_offset];
    const uint32_t stop_segment = get_stop_segment(train, stop_offset);
    const double start = thl_get_segment_end(&segments[fork_segment]);
    thl_rail_query query = create_stop_query(rail, train, stop_offset);
    add_origin(&query, (thl_edge_position){segments[fork_segment].edge, INFINITY}, 0);
    const float max_distance =
        (float)(segments[train->blocked_segment].start - start) + MAX_REJOIN_DISTANCE;
    if (!any_length) {
        query.max_cost = (float)(old_stop.position - start) + MAX_DETOUR_EXTRA;
        query.max_distance = max_distance;
    }
    query.free_for_train = train;
    for (uint32_t i = train->blocked_segment + 1;
         i <= stop_segment && segments[i].start - start < max_distance; i++) {
        thl_add_rail_goal(rail, (thl_rail_goal){{segments[i].edge, 0},
                                                (float)(old_stop.position - segments[i].start),
                                                FIRST_SEGMENT_TAG + i});
    }
    thl_rail_route route;
    if (!thl_find_rail_route(rail, &query, &route)) {
        return false;
    }
    const uint32_t rejoin_segment =
        route.goal.tag >= FIRST_SEGMENT_TAG ? route.goal.tag - FIRST_SEGMENT_TAG : stop_segment;
    if (route.goal.tag >= FIRST_SEGMENT_TAG) {
        route.goal = (thl_rail_goal){
            .position = thl_get_edge_position(&segments[stop_segment], old_stop.position),
            .tag = old_stop.platform};
    }
    fork_segment -= train->first_segment;
    if (!thl_rail_record_allocation(
            rail, append_remaining_segments(rail, train, rejoin_segment, stop_segment) &&
                      thl_reserve_path_capacity(rail, train, rail->search.edge_count))) {
        return false;
    }
    thl_truncate_path(rail, train, train->first_segment + fork_segment + 1);
    train->planned_stop_count = (uint8_t)stop_offset;
    append_route(rail, train, route.goal);
    return true;
}

// The public calls that build, change and read the track.
#include "sim/core/error.h"
#include "sim/ground/chunk_iterator.h"
#include "sim/rail/dispatch.h"
#include "sim/rail/path.h"
#include "sim/rail/sections.h"
#include "sim/vehicles/footprint.h"
#include "sim/world/query_results.h"

static thl_status check_piece(const thl_world *world, thl_piece piece, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    return thl_check_piece(&world->rail.network, piece, error);
}

/// Writes the boxes that a piece makes impassable for road vehicles. Returns their count.
static uint32_t get_obstacle_boxes(const thl_world *world, const thl_piece_desc *desc,
                                   thl_oriented_box boxes[THL_MAX_TRACK_BOXES]) {
    const thl_arc arc = thl_create_arc(&desc->shape);
    return desc->level_crossing ? 0 : thl_get_arc_boxes(&world->sim.scale, &arc, boxes);
}

/// Marks the chunks under `boxes` as changed, so that routes and vehicles react as to a ground
/// edit.
static void mark_ground_changed(thl_world *world, const thl_oriented_box *boxes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const thl_tile_bounds tiles = thl_get_box_tile_bounds(&world->sim.scale, &boxes[i]);
        for (thl_chunk_iterator iterator = thl_iterate_chunks(world->ground, tiles);
             thl_chunk_iterator_next(&iterator);) {
            if (iterator.chunk) {
                thl_ground_mark_changed(world->ground, iterator.chunk->change);
            }
        }
    }
}

thl_status thl_world_build_track(thl_world *world, const thl_piece_desc *desc, thl_piece *piece,
                                 thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_TRY(thl_check_piece_desc(desc, error));
    thl_rail_network *network = &world->rail.network;
    thl_handle_pool *pool = &network->piece_handles;
    if (pool->live_count == THL_MAX_PIECES) {
        return THL_FAIL(error, THL_ERROR_LIMIT,
                        "the world has %d pieces of track, which is the limit", THL_MAX_PIECES);
    }
    thl_oriented_box boxes[THL_MAX_TRACK_BOXES];
    const uint32_t box_count = get_obstacle_boxes(world, desc, boxes);
    for (uint32_t i = 0; i < box_count; i++) {
        if (thl_is_box_occupied(&world->vehicles, &boxes[i])) {
            const thl_point position = thl_from_fixed(&world->sim.scale, boxes[i].centre);
            return THL_FAIL(error, THL_ERROR_BUSY, "a vehicle is in the way at (%g, %g)",
                            position.x, position.z);
        }
    }
    if (!thl_network_reserve(network, pool->live_count + 1)) {
        return THL_OUT_OF_MEMORY(error, "a piece of track");
    }
    const uint32_t slot = thl_handle_peek_next_slot(pool);
    THL_TRY(thl_network_insert_piece(network, slot, desc, error));
    (void)thl_handle_acquire_reserved(pool);
    network->revision++;
    mark_ground_changed(world, boxes, box_count);
    if (piece) {
        *piece = thl_get_piece_handle(network, slot);
    }
    return THL_OK;
}

static thl_status check_piece_unused(const thl_rail *rail, uint32_t piece, thl_error *error) {
    for (const thl_reservation *reservation = thl_get_first_reservation(rail, piece); reservation;
         reservation = thl_get_next_reservation(rail, reservation)) {
        const thl_train_data *train = &rail->trains.items[reservation->train];
        if (reservation->start < train->front) {
            return THL_FAIL(error, THL_ERROR_BUSY, "train %u is on that piece", reservation->train);
        }
        if (train->speed > 0 &&
            reservation->start < thl_get_stopping_position(train) + THL_TRAIN_MARGIN) {
            return THL_FAIL(error, THL_ERROR_BUSY,
                            "train %u is %.0f m from that piece at %.1f m/s, too near to stop",
                            reservation->train, reservation->start - train->front,
                            (double)train->speed);
        }
    }
    return THL_OK;
}

/// Truncates each path before `piece`. Unless it is `removed`, this affects only trains that have
/// not reserved it and would now use it against its direction.
static void divert_trains(thl_rail *rail, uint32_t piece, bool removed) {
    for (uint32_t slot = 0; slot < rail->handles.slot_count; slot++) {
        thl_train_data *train = &rail->trains.items[slot];
        for (uint32_t i = removed ? train->first_segment : train->reserved_end;
             i < train->segment_count; i++) {
            const thl_path_segment *segment = &train->segments.items[i];
            if (thl_get_edge_piece(segment->edge) == piece &&
                (removed || !thl_get_segment_edge(rail, segment)->allowed)) {
                thl_divert_train(rail, train, i);
            }
        }
    }
}

thl_status thl_world_remove_track(thl_world *world, thl_piece piece, thl_error *error) {
    THL_TRY(check_piece(world, piece, error));
    thl_rail_network *network = &world->rail.network;
    THL_TRY(check_piece_unused(&world->rail, piece.slot, error));
    divert_trains(&world->rail, piece.slot, true);
    thl_oriented_box boxes[THL_MAX_TRACK_BOXES];
    mark_ground_changed(world, boxes,
                        get_obstacle_boxes(world, &network->pieces.items[piece.slot].desc, boxes));
    thl_network_remove_piece(network, piece.slot);
    thl_handle_free(&network->piece_handles, piece.slot);
    network->revision++;
    return THL_OK;
}

thl_status thl_world_set_track_rules(thl_world *world, thl_piece piece,
                                     const thl_track_rules *rules, thl_error *error) {
    THL_TRY(check_piece(world, piece, error));
    THL_TRY(thl_check_track_rules(rules, error));
    thl_rail_network *network = &world->rail.network;
    const thl_track_direction old_direction =
        network->pieces.items[piece.slot].desc.rules.direction;
    thl_network_set_rules(network, piece.slot, *rules);
    thl_rail *rail = &world->rail;
    for (const thl_reservation *reservation = thl_get_first_reservation(rail, piece.slot);
         reservation; reservation = thl_get_next_reservation(rail, reservation)) {
        thl_update_speed_limits(rail, &rail->trains.items[reservation->train]);
    }
    if (rules->direction != old_direction && rules->direction != THL_BOTH_WAYS) {
        divert_trains(rail, piece.slot, false);
    }
    network->revision++;
    return THL_OK;
}

/// Returns whether a train that has not yet passed the signal of `edge` has reserved the track
/// beyond it.
static bool is_signal_clear(const thl_rail *rail, uint32_t edge) {
    const thl_directed_edge *signal_edge = &rail->network.edges.items[edge];
    bool clear = false;
    for (const thl_reservation *reservation =
             thl_get_first_reservation(rail, thl_get_edge_piece(edge));
         reservation; reservation = thl_get_next_reservation(rail, reservation)) {
        const thl_train_data *train = &rail->trains.items[reservation->train];
        clear |= reservation->edge == edge &&
                 train->front <= reservation->start + signal_edge->arc.length &&
                 train->segments.items[train->reserved_end - 1].start > reservation->start;
    }
    return clear && signal_edge->has_signal;
}

thl_status thl_world_get_track(const thl_world *world, thl_piece piece, thl_piece_state *state,
                               thl_error *error) {
    THL_TRY(check_piece(world, piece, error));
    THL_REQUIRE_POINTER(state, error);
    const thl_rail *rail = &world->rail;
    const thl_directed_edge *edges = thl_get_forward_edge(&rail->network, piece.slot);
    *state = (thl_piece_state){
        .desc = rail->network.pieces.items[piece.slot].desc,
        .joins_at_start = edges[1].next_count,
        .joins_at_end = edges[0].next_count,
        .reserved = rail->network.occupancy.items[piece.slot].first_reservation != THL_NO_SLOT,
        .clear_at_start = is_signal_clear(rail, 2 * piece.slot + 1),
        .clear_at_end = is_signal_clear(rail, 2 * piece.slot),
        .closed_to_roads =
            edges->is_crossing && thl_get_crossing_state(rail, piece.slot) != THL_CROSSING_OPEN,
    };
    return THL_OK;
}

thl_status thl_world_list_track(const thl_world *world, thl_piece *pieces, uint32_t capacity,
                                uint32_t *count, thl_error *error) {
    THL_TRY(thl_check_output_array(world, pieces, capacity, count, error));
    thl_list_handles(&world->rail.network.piece_handles, pieces, capacity, count);
    return THL_OK;
}

uint64_t thl_world_track_revision(const thl_world *world) {
    return world->rail.network.revision;
}

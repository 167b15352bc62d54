#include "sim/streaming/streamer.h"

#include "sim/core/error.h"

void thl_streamer_init(thl_streamer *streamer, thl_cell_table *cells, const thl_world_desc *desc,
                       thl_cell_loader loader) {
    *streamer = (thl_streamer){.sim = cells->sim,
                               .cells = cells,
                               .loader = loader,
                               .cells_per_tick = desc->streaming.cells_per_tick,
                               .linger_ticks = desc->streaming.linger_ticks,
                               .focus_set.sim = cells->sim,
                               .due.slow_ticks = desc->slow_ticks};
}

void thl_streamer_release(thl_streamer *streamer) {
    thl_release(&streamer->sim->allocator, streamer->focus_set.focuses.items);
    thl_release(&streamer->sim->allocator, streamer->due.cells.items);
}

/// Applies `request` to those of its cells that are within `radius` of its origin.
static bool request_cells_within(thl_streamer *streamer, const thl_cell_request *request,
                                 double radius) {
    const thl_scale *scale = &streamer->sim->scale;
    for (thl_chunk_key key = thl_get_first_chunk_key(request->keys); key.z <= request->keys.max_row;
         key = thl_get_next_chunk_key(request->keys, key)) {
        const double distance = request->fixed_distance > 0
                                    ? request->fixed_distance
                                    : thl_get_distance_to_cell(scale, request->origin, key);
        if (distance > radius) {
            continue;
        }
        thl_cell_record *record = thl_find_cell_record(streamer->cells, key);
        if (!record && request->load_missing && thl_is_chunk_in_range(scale, key)) {
            record = thl_find_or_add_cell_record(streamer->cells, key);
            if (!record) {
                return false;
            }
        }
        if (record && (record->loaded || request->load_missing)) {
            const bool is_requested = record->residency.needed_until >= streamer->sim->tick;
            record->residency.load_distance =
                is_requested ? THL_MIN(record->residency.load_distance, (uint32_t)distance)
                             : (uint32_t)distance;
            record->residency.needed_until =
                THL_MAX(record->residency.needed_until, request->until_tick);
        }
    }
    return true;
}

bool thl_request_cells(thl_streamer *streamer, const thl_cell_request *request) {
    return request_cells_within(streamer, request, INFINITY);
}

bool thl_request_focus_cells(thl_streamer *streamer) {
    for (uint32_t i = 0; i < streamer->focus_set.count; i++) {
        const thl_focus_point *focus = &streamer->focus_set.focuses.items[i];
        const thl_cell_request request = {
            .keys =
                thl_get_chunks_around(&streamer->sim->scale, focus->position, focus->loaded_radius),
            .origin = focus->position,
            .until_tick = streamer->sim->tick,
            .load_missing = true};
        if (!request_cells_within(streamer, &request, focus->loaded_radius)) {
            return false;
        }
    }
    return true;
}

static bool is_awaiting_load(const thl_streamer *streamer, const thl_cell_record *record) {
    return !record->loaded && record->residency.needed_until >= streamer->sim->tick;
}

/// A cell that is not ready stays unloaded, which is not a failure.
static thl_status load_cell(thl_streamer *streamer, thl_cell_record *record, thl_error *error) {
    const thl_status status = streamer->loader.load(streamer->loader.user, record, error);
    if (status == THL_OK || status == THL_NOT_READY) {
        return THL_OK;
    }
    // Drop the request, so that a game can recover by no longer requesting the cell, even if no
    // tick passes.
    record->residency.needed_until = -1;
    return status;
}

/// The nearest requested cells so far, in ascending order of `load_distance`.
typedef struct load_queue {
    thl_cell_record *records[THL_MAX_CELLS_PER_TICK + 1];
    uint32_t count;
} load_queue;

static void enqueue_cell(load_queue *queue, uint32_t capacity, thl_cell_record *record) {
    uint32_t index = queue->count;
    for (; index > 0 &&
           queue->records[index - 1]->residency.load_distance > record->residency.load_distance;
         index--) {
        queue->records[index] = queue->records[index - 1];
    }
    queue->records[index] = record;
    queue->count += queue->count < capacity;
}

static thl_status unload_and_queue_cells(thl_streamer *streamer, load_queue *queue,
                                         thl_error *error) {
    uint32_t unloaded_count = 0;
    streamer->waiting_count = 0;
    for (thl_cell_record *next = streamer->cells->first; next;) {
        thl_cell_record *record = next;
        next = record->next;
        if (is_awaiting_load(streamer, record)) {
            enqueue_cell(queue, streamer->cells_per_tick, record);
            streamer->waiting_count++;
        } else if (!record->loaded) {
            thl_remove_cell_record(streamer->cells, record);
        } else if (record->residency.needed_until + streamer->linger_ticks < streamer->sim->tick &&
                   unloaded_count++ < streamer->cells_per_tick) {
            THL_TRY(streamer->loader.unload(streamer->loader.user, record, error));
            thl_remove_cell_record(streamer->cells, record);
        }
    }
    return THL_OK;
}

thl_status thl_stream_cells(thl_streamer *streamer, thl_error *error) {
    load_queue queue;
    queue.count = 0;
    THL_TRY(unload_and_queue_cells(streamer, &queue, error));
    for (uint32_t i = 0; i < queue.count; i++) {
        THL_TRY(load_cell(streamer, queue.records[i], error));
        streamer->waiting_count -= queue.records[i]->loaded;
    }
    return THL_OK;
}

thl_status thl_load_requested_cells(thl_streamer *streamer, thl_error *error) {
    streamer->waiting_count = 0;
    for (thl_cell_record *record = streamer->cells->first; record; record = record->next) {
        if (is_awaiting_load(streamer, record)) {
            THL_TRY(load_cell(streamer, record, error));
            streamer->waiting_count += !record->loaded;
        }
    }
    return THL_OK;
}

void thl_serialize_cell_residency(thl_cell_record *record, const thl_ground *ground,
                                  thl_serializer *serializer) {
    thl_cell_residency *residency = &record->residency;
    thl_serialize_bool(serializer, &record->loaded);
    THL_SERIALIZE(serializer, residency->needed_until);
    THL_SERIALIZE(serializer, residency->load_distance);
    THL_SERIALIZE(serializer, residency->built_hash);
    (void)thl_serializer_expect(serializer,
                                record->loaded == thl_ground_is_loaded(ground, record->key) &&
                                    residency->needed_until >= -1 &&
                                    residency->needed_until < INT64_C(1) << 54,
                                "cell");
}

// The edges of the region graph. They are not stored, but derived from the nodes on chunk borders.
#include "sim/navigation/regions.h"

static uint32_t get_border_region(const thl_nav_chunk *chunk, const thl_grid_layer *grid_layer,
                                  thl_side side, int32_t along) {
    const int32_t across = side & 1U ? THL_CHUNK_MASK : 0;
    return side < THL_SIDE_MIN_Z ? thl_get_region_at(chunk, grid_layer, across, along)
                                 : thl_get_region_at(chunk, grid_layer, along, across);
}

static void add_edge(thl_region_edges *edges, thl_region_edge edge) {
    if (edges->count > 0) {
        const thl_region_edge *last = &edges->items[edges->count - 1];
        if (last->inside == edge.inside && last->outside.chunk == edge.outside.chunk &&
            last->outside.index == edge.outside.index) {
            return;
        }
    }
    edges->items[edges->count++] = edge;
}

void thl_list_region_edges(thl_nav_chunk *chunk, thl_region_edges *edges) {
    edges->count = 0;
    for (thl_layer layer = 0; layer < THL_GRID_LAYER_COUNT; layer++) {
        const thl_grid_layer *grid_layer = thl_get_grid_layer(chunk, layer);
        for (thl_side side = 0; grid_layer && side < THL_SIDE_LAYER; side++) {
            thl_nav_chunk *next = thl_get_adjacent_chunk(chunk, side);
            const thl_grid_layer *next_layer = thl_get_grid_layer(next, layer);
            const uint64_t shared =
                next_layer ? grid_layer->border_nodes[side] & next_layer->border_nodes[side ^ 1U]
                           : 0;
            for (uint64_t starts = thl_find_run_starts(shared); next_layer && starts;
                 starts &= starts - 1) {
                const int32_t along = thl_find_lowest_bit(starts);
                add_edge(edges, (thl_region_edge){
                                    get_border_region(chunk, grid_layer, side, along),
                                    {next, get_border_region(next, next_layer, side ^ 1U, along)}});
            }
        }
    }
}

// Updates connected components incrementally, one changed chunk at a time. A merge is one
// union-find link. To detect a split, two flood fills run alternately from regions that the chunk
// used to connect. They almost always meet within a step or two; otherwise the smaller part
// finishes first and gets a new id.
#include "sim/navigation/regions.h"

/// Ids are compacted once there are this many more than two per region.
static constexpr int32_t MAX_UNUSED_COMPONENTS = 512;

static constexpr uint32_t NO_COMPONENT = UINT32_MAX;

static thl_region *get_region(thl_region_ref ref) {
    return &ref.chunk->regions.items[ref.index];
}

static uint32_t add_component(thl_nav_grid *grid) {
    const uint32_t id = grid->component_count++;
    grid->components.items[id].parent = id;
    return id;
}

static void compact_component_ids(thl_nav_grid *grid) {
    thl_component *components = grid->components.items;
    for (uint32_t i = 0; i < grid->component_count; i++) {
        components[i].new_id = NO_COMPONENT;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < grid->chunks.capacity; i++) {
        const thl_nav_chunk *chunk = grid->chunks.entries[i].value;
        for (uint32_t index = 0; chunk && index < chunk->region_count; index++) {
            thl_region *region = &chunk->regions.items[index];
            thl_component *component = &components[thl_find_component(grid, region)];
            if (component->new_id == NO_COMPONENT) {
                component->new_id = count++;
            }
            region->component = component->new_id;
        }
    }
    grid->component_count = 0;
    while (grid->component_count < count) {
        add_component(grid);
    }
}

bool thl_reserve_components(thl_nav_grid *grid, uint32_t region_count,
                            thl_region_scratch *scratch) {
    if (grid->component_count > 2 * grid->region_count + MAX_UNUSED_COMPONENTS) {
        compact_component_ids(grid);
    }
    return THL_RESERVE(grid->allocator, grid->components,
                       grid->component_count + region_count + THL_MAX_REGION_EDGES) &&
           THL_RESERVE(grid->allocator, scratch->flood_queue, grid->region_count + region_count);
}

/// The queue of one flood fill. The two queues fill one array from opposite ends.
typedef struct flood_queue {
    thl_region_ref *base;
    ptrdiff_t stride;
    ptrdiff_t head, count;
    uint32_t mark;
} flood_queue;

static void enqueue_region(flood_queue *queue, thl_region_ref ref) {
    get_region(ref)->mark = queue->mark;
    queue->base[queue->stride * queue->count++] = ref;
}

/// Expands the next region of `queue`. Returns true if it met the other flood fill.
static bool expand_next_region(flood_queue *queue, thl_region_edges *edges) {
    const thl_region_ref from = queue->base[queue->stride * queue->head++];
    thl_list_region_edges(from.chunk, edges);
    for (uint32_t i = 0; i < edges->count; i++) {
        const thl_region_edge *edge = &edges->items[i];
        if (edge->inside != from.index) {
            continue;
        }
        const uint32_t mark = get_region(edge->outside)->mark;
        if (!mark) {
            enqueue_region(queue, edge->outside);
        } else if (mark != queue->mark) {
            return true;
        }
    }
    return false;
}

/// If `a` and `b` are disconnected, assigns a new component to the smaller part and returns it.
/// Otherwise returns NO_COMPONENT.
static uint32_t split_if_disconnected(thl_nav_grid *grid, thl_region_ref a, thl_region_ref b,
                                      thl_region_scratch *scratch) {
    if (get_region(a) == get_region(b)) {
        return NO_COMPONENT;
    }
    flood_queue queues[2] = {
        {.base = scratch->flood_queue.items, .stride = 1, .mark = 1},
        {.base = &scratch->flood_queue.items[scratch->flood_queue.capacity - 1],
         .stride = -1,
         .mark = 2}};
    enqueue_region(&queues[0], a);
    enqueue_region(&queues[1], b);
    uint32_t split = NO_COMPONENT;
    for (flood_queue *queue = queues;
         split == NO_COMPONENT && !expand_next_region(queue, &scratch->current_edges);
         queue = &queues[queue == queues]) {
        if (queue->head == queue->count) {
            split = add_component(grid);
            for (ptrdiff_t i = 0; i < queue->count; i++) {
                get_region(queue->base[queue->stride * i])->component = split;
            }
        }
    }
    for (const flood_queue *queue = queues; queue < queues + 2; queue++) {
        for (ptrdiff_t i = 0; i < queue->count; i++) {
            get_region(queue->base[queue->stride * i])->mark = 0;
        }
    }
    return split;
}

/// Edges are grouped by their previous region. The part that split off may have been the only
/// connection between several groups, so those are merged and checked as one. Returns whether any
/// were merged.
static bool merge_edge_groups(thl_region_edges *previous_edges, uint32_t split) {
    const thl_region_edge *first = nullptr;
    bool has_merged = false;
    for (uint32_t i = 0; i < previous_edges->count; i++) {
        if (get_region(previous_edges->items[i].outside)->component != split) {
            continue;
        }
        first = first ? first : &previous_edges->items[i];
        const uint32_t group = previous_edges->items[i].inside;
        for (uint32_t k = 0; group != first->inside && k < previous_edges->count; k++) {
            if (previous_edges->items[k].inside == group) {
                previous_edges->items[k].inside = first->inside;
                has_merged = true;
            }
        }
    }
    return has_merged;
}

/// Returns the first edge in the group of `edge` that has not split off, which may be `edge`
/// itself.
static const thl_region_edge *find_first_edge_in_group(const thl_region_edges *previous_edges,
                                                       const thl_region_edge *edge,
                                                       uint32_t first_split) {
    const thl_region_edge *candidate = previous_edges->items;
    while (candidate->inside != edge->inside ||
           get_region(candidate->outside)->component >= first_split) {
        candidate++;
    }
    return candidate;
}

static void split_components(thl_nav_grid *grid, thl_region_scratch *scratch) {
    thl_region_edges *previous_edges = &scratch->previous_edges;
    const uint32_t first_split = grid->component_count;
    uint32_t next = 0;
    while (next < previous_edges->count) {
        const thl_region_edge *edge = &previous_edges->items[next++];
        if (get_region(edge->outside)->component >= first_split) {
            continue;
        }
        const uint32_t split = split_if_disconnected(
            grid, find_first_edge_in_group(previous_edges, edge, first_split)->outside,
            edge->outside, scratch);
        if (split != NO_COMPONENT && merge_edge_groups(previous_edges, split)) {
            next = 0;
        }
    }
}

void thl_connect_regions(thl_nav_grid *grid, thl_nav_chunk *chunk, thl_region_scratch *scratch) {
    thl_region *regions = chunk->regions.items;
    for (uint32_t i = 0; i < chunk->region_count; i++) {
        regions[i] = (thl_region){.component = NO_COMPONENT};
    }
    thl_list_region_edges(chunk, &scratch->current_edges);
    for (uint32_t i = 0; i < scratch->current_edges.count; i++) {
        const thl_region_edge *edge = &scratch->current_edges.items[i];
        thl_region *inside = &regions[edge->inside];
        const uint32_t outside = thl_find_component(grid, get_region(edge->outside));
        if (inside->component == NO_COMPONENT) {
            inside->component = outside;
        }
        // The older id is kept, since it is more likely to belong to a large component.
        const uint32_t inside_component = thl_find_component(grid, inside);
        grid->components.items[THL_MAX(inside_component, outside)].parent =
            THL_MIN(inside_component, outside);
    }
    for (uint32_t i = 0; i < chunk->region_count; i++) {
        if (regions[i].component == NO_COMPONENT) {
            regions[i].component = add_component(grid);
        }
    }
    split_components(grid, scratch);
}

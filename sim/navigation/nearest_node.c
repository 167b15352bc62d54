#include "sim/navigation/nearest_node.h"

/// A search for the node nearest to a position. Lengths are in fixed-point units.
typedef struct nearest_query {
    const thl_nav_grid *grid;
    const thl_snapped_node *from;
    bool requires_boundary;
    thl_layer first_layer, last_layer;
    int32_t shift;
    int64_t x, z;                  ///< The position, minus thl_get_centre_offset.
    int64_t radius;                ///< The maximum distance of a result.
    int64_t best_distance_squared; ///< To `best`; initially the squared radius.
    thl_snapped_node best;
} nearest_query;

static int32_t round_to_tile(const nearest_query *query, int64_t coordinate) {
    return (int32_t)((coordinate + (INT64_C(1) << (query->shift - 1))) >> query->shift);
}

/// Returns the squared distance along one axis to the nearest of the tiles `first` to `last`.
static int64_t get_squared_gap(const nearest_query *query, int64_t coordinate, int32_t first,
                               int32_t last) {
    const int32_t nearest = round_to_tile(query, coordinate);
    const int64_t gap =
        THL_MIN(THL_MAX(nearest, first), last) * (INT64_C(1) << query->shift) - coordinate;
    return gap * gap;
}

static bool wins_tie(thl_grid_node a, thl_grid_node b) {
    if (a.layer != b.layer) {
        return a.layer < b.layer;
    }
    return a.z != b.z ? a.z > b.z : a.x > b.x;
}

static inline thl_snapped_node get_snapped_node(const thl_nav_grid *grid, thl_nav_chunk *chunk,
                                                const thl_grid_layer *grid_layer,
                                                thl_grid_node node) {
    thl_region *region =
        &chunk->regions.items[thl_get_region_at(chunk, grid_layer, node.x, node.z)];
    return (thl_snapped_node){node, thl_find_component(grid, region), chunk};
}

static bool accepts_component(const nearest_query *query, uint32_t component) {
    return query->from ? component == query->from->component
                       : !query->requires_boundary ||
                             query->grid->components.items[component].borders_unloaded;
}

static void search_row(nearest_query *query, thl_nav_chunk *chunk, const thl_grid_layer *grid_layer,
                       thl_layer layer, int32_t z) {
    const int64_t gap_z_squared = get_squared_gap(query, query->z, z, z);
    const int32_t origin = chunk->key.x * THL_CHUNK_TILES;
    const int32_t nearest = round_to_tile(query, query->x);
    uint64_t nodes = gap_z_squared <= query->best_distance_squared
                         ? grid_layer->node_bits[z & THL_CHUNK_MASK]
                         : 0;
    while (nodes) {
        const uint64_t run = thl_find_lowest_run(nodes);
        nodes &= ~run;
        const int32_t first = origin + thl_find_lowest_bit(run);
        const int32_t last = origin + thl_find_highest_bit(run);
        const thl_grid_node node = {THL_MIN(THL_MAX(nearest, first), last), z, layer};
        const int64_t distance_squared =
            gap_z_squared + get_squared_gap(query, query->x, first, last);
        if (distance_squared > query->best_distance_squared ||
            (distance_squared == query->best_distance_squared && query->best.chunk &&
             !wins_tie(node, query->best.node))) {
            continue;
        }
        const thl_snapped_node snapped = get_snapped_node(query->grid, chunk, grid_layer, node);
        if (accepts_component(query, snapped.component)) {
            query->best = snapped;
            query->best_distance_squared = distance_squared;
        }
    }
}

static bool has_candidates(const nearest_query *query, const thl_nav_chunk *chunk) {
    const thl_tile_bounds tiles = thl_get_chunk_bounds(chunk->key);
    if (get_squared_gap(query, query->x, tiles.min_column, tiles.max_column) +
            get_squared_gap(query, query->z, tiles.min_row, tiles.max_row) >
        query->best_distance_squared) {
        return false;
    }
    for (uint32_t i = 0; i < chunk->region_count; i++) {
        if (accepts_component(query, thl_find_component(query->grid, &chunk->regions.items[i]))) {
            return true;
        }
    }
    return false;
}

static void search_chunk(nearest_query *query, thl_nav_chunk *chunk) {
    if (!chunk || !has_candidates(query, chunk)) {
        return;
    }
    const thl_tile_bounds tiles = thl_get_chunk_bounds(chunk->key);
    const int32_t first = THL_MAX(round_to_tile(query, query->z - query->radius), tiles.min_row);
    const int32_t last = THL_MIN(round_to_tile(query, query->z + query->radius), tiles.max_row);
    for (thl_layer layer = query->first_layer; layer <= query->last_layer; layer++) {
        const thl_grid_layer *grid_layer = thl_get_grid_layer(chunk, layer);
        for (int32_t z = first; grid_layer && z <= last; z++) {
            search_row(query, chunk, grid_layer, layer, z);
        }
    }
}

static void search_ring(nearest_query *query, thl_chunk_key centre, int32_t ring) {
    for (int32_t dz = -ring; dz <= ring; dz++) {
        const int32_t step = dz == -ring || dz == ring ? 1 : 2 * ring;
        for (int32_t dx = -ring; dx <= ring; dx += step) {
            const thl_chunk_key key = {centre.x + dx, centre.z + dz};
            search_chunk(query, thl_chunk_map_find(&query->grid->chunks, key));
        }
    }
}

/// Searches concentric rings of chunks, and falls back to a linear scan once the rings would cover
/// more chunks than the grid has.
static void search_outward(nearest_query *query) {
    const thl_chunk_map *chunks = &query->grid->chunks;
    const thl_chunk_key centre =
        thl_get_chunk_key(round_to_tile(query, query->x), round_to_tile(query, query->z));
    for (int32_t ring = 0; (uint32_t)(ring * ring) <= chunks->count; ring++) {
        search_ring(query, centre, ring);
        const int64_t covered = (int64_t)ring << (THL_CHUNK_SHIFT + query->shift);
        if (covered * covered > query->best_distance_squared) {
            return;
        }
    }
    for (uint32_t i = 0; i < chunks->capacity; i++) {
        search_chunk(query, chunks->entries[i].value);
    }
}

static nearest_query create_query(const thl_nav_grid *grid, thl_fixed_point point, int64_t radius) {
    const int64_t offset = thl_get_centre_offset(grid);
    return (nearest_query){
        .grid = grid,
        .last_layer = THL_LAYER_DECK,
        .shift = grid->ground->heightfield.scale.tile_shift,
        .x = point.x - offset,
        .z = point.z - offset,
        .radius = radius,
        .best_distance_squared = radius * radius,
    };
}

/// The layers to search for a waypoint, whose own layer may not exist there because of an edit or a
/// caller's choice.
typedef struct layer_choice {
    thl_layer first, fallback;
} layer_choice;

static layer_choice choose_layers(const thl_nav_chunk *chunk, thl_tile_position tile_position,
                                  thl_layer layer) {
    const layer_choice ground = {THL_LAYER_GROUND, THL_LAYER_GROUND};
    if (!chunk || !chunk->decks) {
        return ground;
    }
    const uint32_t flags =
        thl_get_deck_flags(&chunk->source->heightfield, tile_position.column, tile_position.row);
    if (thl_is_deck_level(flags, (thl_level)layer)) {
        return (layer_choice){THL_LAYER_DECK, THL_LAYER_DECK};
    }
    return thl_test_tile_bit(chunk->decks->apron, tile_position.column, tile_position.row)
               ? (layer_choice){layer, layer ^ 1U}
               : ground;
}

/// Searches within the distance that a start or a goal may be moved.
static bool search_snap_radius(const thl_nav_grid *grid, thl_waypoint waypoint,
                               thl_snapped_node *snapped) {
    const int32_t shift = grid->ground->heightfield.scale.tile_shift;
    nearest_query query =
        create_query(grid, waypoint.position, (int64_t)(grid->width + 2) << (shift - 1));
    query.first_layer = query.last_layer = waypoint.layer;
    const thl_chunk_key first = thl_get_chunk_key(round_to_tile(&query, query.x - query.radius),
                                                  round_to_tile(&query, query.z - query.radius));
    const thl_chunk_key last = thl_get_chunk_key(round_to_tile(&query, query.x + query.radius),
                                                 round_to_tile(&query, query.z + query.radius));
    for (thl_chunk_key key = first; key.z <= last.z; key.z++) {
        for (key.x = first.x; key.x <= last.x; key.x++) {
            search_chunk(&query, thl_chunk_map_find(&grid->chunks, key));
        }
    }
    *snapped = query.best;
    return query.best.chunk;
}

bool thl_snap_to_node(const thl_nav_grid *grid, thl_waypoint waypoint, thl_snapped_node *snapped) {
    const thl_scale *scale = &grid->ground->heightfield.scale;
    const thl_tile_position tile_position = thl_to_tile_position(scale, waypoint.position);
    thl_nav_chunk *chunk = thl_nav_grid_get_chunk_at(grid, tile_position.column, tile_position.row);
    const layer_choice layers = choose_layers(chunk, tile_position, waypoint.layer);
    const int32_t rounding = (1 << (scale->tile_shift - 1)) - thl_get_centre_offset(grid);
    const thl_grid_node node = {(waypoint.position.x + rounding) >> scale->tile_shift,
                                (waypoint.position.z + rounding) >> scale->tile_shift,
                                layers.first};
    if (((node.x ^ tile_position.column) | (node.z ^ tile_position.row)) >> THL_CHUNK_SHIFT) {
        chunk = thl_nav_grid_get_chunk_at(grid, node.x, node.z);
    }
    const thl_grid_layer *grid_layer = thl_get_grid_layer(chunk, node.layer);
    if (!grid_layer || !thl_test_tile_bit(grid_layer->node_bits, node.x, node.z)) {
        return search_snap_radius(grid, (thl_waypoint){waypoint.position, layers.first}, snapped) ||
               (layers.fallback != layers.first &&
                search_snap_radius(grid, (thl_waypoint){waypoint.position, layers.fallback},
                                   snapped));
    }
    *snapped = get_snapped_node(grid, chunk, grid_layer, node);
    return true;
}

bool thl_find_nearest_node(const thl_nav_grid *grid, const thl_snapped_node *from,
                           thl_fixed_point point, float range, thl_snapped_node *snapped) {
    // Greater than the distance between any two positions, and small enough to square in 64 bits.
    const double max_radius = 3e9;
    const double radius = range * grid->ground->heightfield.scale.units_per_metre;
    nearest_query query = create_query(grid, point, (int64_t)THL_MIN(radius, max_radius));
    query.from = from;
    search_outward(&query);
    *snapped = query.best;
    return query.best.chunk;
}

bool thl_has_boundary_component_near(const thl_nav_grid *grid, thl_fixed_point point, float range) {
    nearest_query query = create_query(
        grid, point, (int64_t)(range * grid->ground->heightfield.scale.units_per_metre));
    query.requires_boundary = true;
    search_outward(&query);
    return query.best.chunk;
}

// Marks the tiles under obstacles as impassable.
#include "sim/navigation/passability.h"

typedef struct obstacle_context {
    const thl_nav_grid *grid;
    thl_nav_chunk *chunk;
    uint64_t *passable;
} obstacle_context;

/// Returns whether a vehicle of the class would overlap `box` in height, on a tile with the heights
/// `corners`.
static bool would_collide(const thl_nav_grid *grid, const thl_oriented_box *box,
                          const float corners[4], float water_height) {
    const float min_height =
        THL_MIN(THL_MIN(corners[0], corners[1]), THL_MIN(corners[2], corners[3]));
    const float max_height =
        THL_MAX(THL_MAX(corners[0], corners[1]), THL_MAX(corners[2], corners[3]));
    return thl_oriented_box_overlaps_heights(
        box, min_height, THL_MAX(max_height, water_height) + grid->vehicle_class.height);
}

static void block_tile(const obstacle_context *context, const thl_oriented_box *box, int32_t column,
                       int32_t row) {
    const thl_nav_grid *grid = context->grid;
    const thl_heightfield_chunk *heightfield = &context->chunk->source->heightfield;
    const uint64_t keep_mask = ~(UINT64_C(1) << (column & THL_CHUNK_MASK));
    const float water_height = thl_test_tile_bit(heightfield->wet, column, row)
                                   ? grid->ground->heightfield.sea_level
                                   : -INFINITY;
    float terrain[4];
    thl_get_chunk_corners(heightfield, column, row, terrain);
    if (would_collide(grid, box, terrain, water_height)) {
        context->passable[row & THL_CHUNK_MASK] &= keep_mask;
    }
    if (thl_get_deck_flags(heightfield, column, row) &&
        would_collide(grid, box, heightfield->decks->corners[thl_get_tile_index(column, row)],
                      -INFINITY)) {
        context->chunk->decks->drivable[row & THL_CHUNK_MASK] &= keep_mask;
    }
}

static void block_tiles_under_box(void *user, const thl_oriented_box *box) {
    const obstacle_context *context = user;
    const thl_scale *scale = &context->grid->ground->heightfield.scale;
    const thl_tile_bounds chunk_bounds = thl_get_chunk_bounds(context->chunk->key);
    const thl_tile_bounds tiles = thl_get_box_tile_bounds(scale, box);
    const int32_t tile_units = 1 << scale->tile_shift;
    const float half_tile = (float)(scale->tile_size / 2);
    for (int32_t row = THL_MAX(tiles.min_row, chunk_bounds.min_row);
         row <= THL_MIN(tiles.max_row, chunk_bounds.max_row); row++) {
        for (int32_t column = THL_MAX(tiles.min_column, chunk_bounds.min_column);
             column <= THL_MIN(tiles.max_column, chunk_bounds.max_column); column++) {
            const thl_fixed_point tile_centre = {column * tile_units + tile_units / 2,
                                                 row * tile_units + tile_units / 2};
            const thl_oriented_box tile =
                thl_oriented_box_from_aabb(tile_centre, half_tile, half_tile);
            if (thl_oriented_boxes_overlap(scale, box, &tile)) {
                block_tile(context, box, column, row);
            }
        }
    }
}

thl_tile_bounds thl_get_box_tile_bounds(const thl_scale *scale, const thl_oriented_box *box) {
    const thl_vector extent = {thl_oriented_box_get_extent(box, (thl_vector){1, 0}),
                               thl_oriented_box_get_extent(box, (thl_vector){0, 1})};
    const thl_tile_position min_corner =
        thl_to_tile_position(scale, thl_add_offset(scale, box->centre, thl_multiply(extent, -1)));
    const thl_tile_position max_corner =
        thl_to_tile_position(scale, thl_add_offset(scale, box->centre, extent));
    return (thl_tile_bounds){min_corner.column, min_corner.row, max_corner.column, max_corner.row};
}

void thl_apply_obstacles(const thl_nav_grid *grid, thl_nav_chunk *chunk, thl_tile_bits passable) {
    if (!grid->obstacles.for_each) {
        return;
    }
    const thl_scale *scale = &grid->ground->heightfield.scale;
    const double chunk_size = THL_CHUNK_TILES * scale->tile_size;
    const thl_point chunk_centre = {(chunk->key.x + 0.5) * chunk_size,
                                    (chunk->key.z + 0.5) * chunk_size};
    obstacle_context context = {.grid = grid, .chunk = chunk};
    context.passable = passable;
    grid->obstacles.for_each(grid->obstacles.user, thl_to_fixed(scale, chunk_centre),
                             chunk_size / 2, block_tiles_under_box, &context);
}

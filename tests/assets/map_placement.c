#include "examples/scenes/random.h"
#include "tests/assets/tiled_fixture.h"

#include <stdlib.h>

SUITE(map_placement, ON_CPU);

static constexpr int MAX_ITEMS = 64;

/// Copies of the items passed to the handlers.
typedef struct item_capture {
    struct {
        thl_tiled_item item;
        thl_tiled_shape collisions[3];
        thl_point last_point;
    } entries[MAX_ITEMS];
    int count;
    int wall_count;
} item_capture;

static thl_status capture_item(void *user, const thl_tiled_item *item, thl_error *error) {
    (void)error;
    item_capture *capture = user;
    cr_assert(capture->count < MAX_ITEMS && item->collision_count <= 3);
    capture->entries[capture->count].item = *item;
    memcpy(capture->entries[capture->count].collisions, item->collisions,
           item->collision_count * sizeof *item->collisions);
    const thl_tiled_shape *last =
        item->collision_count ? &item->collisions[item->collision_count - 1] : &item->shape;
    if (last->point_count) {
        capture->entries[capture->count].last_point = last->points[last->point_count - 1];
    }
    capture->count++;
    return THL_OK;
}

/// A pixel is a quarter of a metre, and the map starts at (100, -50).
static thl_tiled_placement create_capturing_placement(void) {
    thl_tiled_placement placement = thl_tiled_placement_defaults();
    placement.position = (thl_point){100, -50};
    placement.cell_metres = 4;
    placement.otherwise = capture_item;
    placement.user = allocate_scratch(1, sizeof(item_capture));
    return placement;
}

static const item_capture *place_map(const thl_tiled_map *map, thl_tiled_placement placement) {
    assert_ok(thl_tiled_place(map, &placement, &last_error));
    return placement.user;
}

#define assert_at_pixel(point, pixel_x, pixel_y)                                                   \
    (assert_near(((point).x - 100) * 4, pixel_x, 1e-4),                                            \
     assert_near(((point).z + 50) * 4, pixel_y, 1e-4))

#define assert_bounds(shape, left, top, width, height)                                             \
    (assert_at_pixel((shape).centre, (left) + (width) / 2.0, (top) + (height) / 2.0),              \
     assert_near((shape).half_size[0] * 8, width, 1e-4),                                           \
     assert_near((shape).half_size[1] * 8, height, 1e-4))

Test(map_placement, cells_are_placed_in_draw_order_with_shapes_in_metres) {
    const item_capture *capture =
        place_map(try_load_map(SAMPLE_MAPS[0]), create_capturing_placement());
    cr_assert(capture->count == 5 * 5 + 2 + 6);
    const int32_t order[5][2] = {{2, 1}, {1, 1}, {2, 0}, {1, 0}, {0, 0}};
    for (int i = 0; i < 5; i++) {
        cr_assert(capture->entries[i].item.column == order[i][0] &&
                  capture->entries[i].item.row == order[i][1]);
    }
    const thl_tiled_item *wall = &capture->entries[3].item;
    cr_assert(!wall->object && wall->tile->id == 2 && wall->properties.count == 2);
    assert_at_pixel(wall->position, 24, 4);
    assert_bounds(wall->shape, 16, 0, 16, 8);
    assert_bounds(capture->entries[3].collisions[0], 18, 1, 6, 2);
    assert_bounds(capture->entries[3].collisions[1], 24, 0, 4, 4);
    assert_bounds(capture->entries[3].collisions[2], 17, 1, 4, 2.5);
    assert_at_pixel(capture->entries[3].last_point, 17, 3.5);
    cr_assert(capture->entries[3].collisions[0].radius == 0 &&
              capture->entries[3].collisions[1].radius == 0.5);

    // A tall tile is bottom-aligned to its cell, and offset by its tileset and its group.
    assert_bounds(capture->entries[26].item.shape, 64 + 4, 8 - 24 + 2, 16, 24);
}

Test(map_placement, objects_are_rotated_scaled_and_anchored) {
    thl_tiled_placement placement = create_capturing_placement();
    placement.without_cells = true;
    const item_capture *capture = place_map(try_load_map(SAMPLE_MAPS[1]), placement);
    cr_assert(capture->count == 6);
    assert_bounds(capture->entries[0].item.shape, 1, 9, 0, 0);
    assert_at_pixel(capture->entries[1].last_point, 10, 6);
    const thl_tiled_shape zone = capture->entries[2].item.shape;
    assert_bounds(zone, 4, 14, 4, 16);
    cr_assert(zone.right.x == 0 && zone.right.z == 2, "a quarter turn is exact");

    // The wall, mirrored at twice its size.
    assert_bounds(capture->entries[3].item.shape, 0, 8, 32, 16);
    assert_bounds(capture->entries[3].collisions[0], 16, 10, 12, 4);
    cr_assert(capture->entries[3].collisions[1].radius == 1);
    // The crate is centred, keeps its aspect, and is offset at its own scale.
    assert_bounds(capture->entries[4].item.shape, 3 - 6, 28 - 6 + 4, 12, 12);
}

#define POINT_TILESET(attributes)                                                                  \
    "<tileset firstgid='1' " attributes TMX_SHEET                                                  \
    "<tile><objectgroup><object x='3' y='1'><point/></object></objectgroup></tile></tileset>"

Test(map_placement, flips_swap_the_axes_first_and_then_mirror) {
    for (uint32_t flips = 0; flips < 8; flips++) {
        const item_capture *capture = place_map(
            try_load_map_text(format_text(
                TMX_START POINT_TILESET("") "<layer><data encoding='csv'>%u,0</data></layer></map>",
                flips << 29 | 1)),
            create_capturing_placement());
        const bool swaps = flips & THL_TILED_FLIP_DIAGONAL;
        const double width = swaps ? 8 : 16;
        const double height = swaps ? 16 : 8;
        const double x = swaps ? 1 : 3;
        const double y = swaps ? 3 : 1;
        cr_assert(capture->entries->item.flips == flips);
        assert_bounds(capture->entries->item.shape, 0, 8 - height, width, height);
        assert_at_pixel(capture->entries->collisions->centre,
                        flips & THL_TILED_FLIP_HORIZONTAL ? width - x : x,
                        8 - height + (flips & THL_TILED_FLIP_VERTICAL ? height - y : y));
    }
}

Test(map_placement, a_tileset_may_stretch_its_tiles_to_the_cells) {
    const item_capture *capture = place_map(
        try_load_map_text("<map width='1' height='1' tilewidth='16' tileheight='32'>" POINT_TILESET(
            "tilerendersize='grid' ") "<layer><data encoding='csv'>1</data></layer></map>"),
        create_capturing_placement());
    assert_bounds(capture->entries->item.shape, 0, 0, 16, 32);
    assert_at_pixel(capture->entries->collisions->centre, 3, 4);
}

Test(map_placement, a_rotated_ellipse_has_tight_bounds) {
    random_stream random = {.seed = 3};
    for (int trial = 0; trial < 40; trial++) {
        const int degrees = next_random_int(&random, 1440) - 720;
        const item_capture *capture =
            place_map(try_load_map_text(format_text(
                          TMX_START "<objectgroup><object width='20' height='6' "
                                    "rotation='%d'><ellipse/></object></objectgroup></map>",
                          degrees)),
                      create_capturing_placement());
        const double c = cos(degrees * THL_PI / 180);
        const double s = sin(degrees * THL_PI / 180);
        const double half_width = hypot(10 * c, 3 * s);
        const double half_height = hypot(10 * s, 3 * c);
        assert_bounds(capture->entries->item.shape, 10 * c - 3 * s - half_width,
                      10 * s + 3 * c - half_height, 2 * half_width, 2 * half_height);
        cr_assert(capture->entries->item.shape.radius == 0);
    }
}

static thl_status count_wall(void *user, const thl_tiled_item *item, thl_error *error) {
    (void)error;
    cr_assert_str_eq(item->class_name, "wall");
    return ++((item_capture *)user)->wall_count < 12 ? THL_OK : THL_ERROR_BUSY;
}

Test(map_placement, each_class_goes_to_its_handler_and_a_failure_stops_placement) {
    const thl_tiled_map *map = try_load_map(SAMPLE_MAPS[0]);
    const thl_tiled_handler handlers[] = {{"water", nullptr}, {"wall", count_wall}};
    thl_tiled_placement placement = create_capturing_placement();
    placement.handlers = handlers;
    placement.handler_count = 2;
    const item_capture *capture = place_map(map, placement);
    cr_assert(capture->wall_count == 11 && capture->count == 33 - 11 - 5);
    cr_assert(thl_tiled_place(map, &placement, &last_error) == THL_ERROR_BUSY);
    cr_assert(capture->wall_count == 12 && capture->count == 17 + 1);
}

Test(map_placement, regions_of_any_size_place_each_item_exactly_once) {
    const thl_tiled_map *map = try_load_map(SAMPLE_MAPS[0]);
    const double sides[] = {0.5, 2, 3.7, 64};
    for (size_t i = 0; i < THL_COUNT_OF(sides); i++) {
        thl_tiled_placement placement = create_capturing_placement();
        const item_capture *capture = placement.user;
        const int count = (int)ceil(40 / sides[i]);
        for (int region = 0; region < count * count; region++) {
            const div_t grid_position = div(region, count);
            placement.low =
                (thl_point){88 + grid_position.rem * sides[i], -60 + grid_position.quot * sides[i]};
            placement.high = (thl_point){88 + (grid_position.rem + 1) * sides[i],
                                         -60 + (grid_position.quot + 1) * sides[i]};
            const int before = capture->count;
            place_map(map, placement);
            for (int j = before; j < capture->count; j++) {
                const thl_point position = capture->entries[j].item.position;
                cr_assert(position.x >= placement.low.x && position.z < placement.high.z);
            }
        }
        cr_assert(capture->count == 33, "%d in pieces of %g m", capture->count, sides[i]);
    }
}

Test(map_placement, a_tile_that_is_found_by_class_can_be_placed_alone) {
    const thl_tiled_map *map = assert_created(try_load_map(SAMPLE_MAPS[0]));
    const thl_tiled_placement placement = create_capturing_placement();
    const item_capture *capture = placement.user;
    assert_ok(thl_tiled_place_tile(map, thl_tiled_find_tile(map, "wall"), &placement, &last_error));
    cr_assert(capture->count == 1 && !capture->entries->item.layer);
    assert_bounds(capture->entries->collisions[0], 2, 1, 6, 2);
    assert_rejected(
        thl_tiled_place_tile(map, try_load_map(SAMPLE_MAPS[1])->tiles[2], &placement, &last_error),
        THL_ERROR_ARGUMENT, "this map's");
    assert_rejected(thl_tiled_place_tile(map, nullptr, &placement, &last_error), THL_ERROR_ARGUMENT,
                    "tile");
}

Test(map_placement, a_bad_placement_is_rejected_before_any_handler_runs) {
    const thl_tiled_map *map = try_load_map(SAMPLE_MAPS[0]);
    const thl_tiled_placement valid = create_capturing_placement();
    thl_tiled_placement bad[5] = {valid, valid, valid, valid, valid};
    const char *const causes[5] = {"position", "cell_metres", "low", "handlers", "class_name"};
    bad[0].position.x = NAN;
    bad[1].cell_metres = 0;
    bad[2].low.z = NAN;
    bad[3].handler_count = bad[4].handler_count = 1;
    bad[4].handlers = &(thl_tiled_handler){};
    for (int i = 0; i < 5; i++) {
        assert_rejected(thl_tiled_place(map, &bad[i], &last_error), THL_ERROR_ARGUMENT, causes[i]);
    }
    assert_rejected(thl_tiled_place(nullptr, &valid, &last_error), THL_ERROR_ARGUMENT, "map");
    cr_assert(((const item_capture *)valid.user)->count == 0);
}

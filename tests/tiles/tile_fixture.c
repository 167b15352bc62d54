#include "tests/tiles/tile_fixture.h"

static void destroy_map(void *map) {
    thl_tile_map_destroy(map);
}

thl_tile_map *create_tile_map(double width, double height, size_t cache_bytes) {
    thl_tile_map_desc desc = thl_tile_map_defaults(fixture.atlas, width, height);
    desc.cache_bytes = cache_bytes;
    return register_cleanup(assert_created(thl_tile_map_create(&desc, &last_error)), destroy_map);
}

thl_tile_frame create_tile_frame(thl_image_desc image) {
    return (thl_tile_frame){
        .image = add_image(image),
        .size = {(float)(image.cell_width ? image.cell_width : image.width),
                 (float)(image.cell_height ? image.cell_height : image.height)}};
}

void set_kind(thl_tile_map *map, uint32_t kind, const thl_tile_frame *frames, uint32_t count) {
    assert_ok(thl_tile_map_set_kind(map, kind, frames, count, &last_error));
}

void put_tile(thl_tile_map *map, uint8_t layer, int32_t column, int32_t row, uint32_t tile) {
    assert_ok(thl_tile_map_set(map, layer, (thl_rect){column, row, 1, 1}, &tile, &last_error));
}

void fill_tiles(thl_tile_map *map, uint8_t layer, thl_rect area, uint32_t tile) {
    const size_t count = (size_t)area.columns * (size_t)area.rows;
    uint32_t *tiles = allocate_scratch(count, sizeof *tiles);
    for (size_t i = 0; i < count; i++) {
        tiles[i] = tile;
    }
    assert_ok(thl_tile_map_set(map, layer, area, tiles, &last_error));
}

void set_layer(thl_tile_map *map, uint8_t layer, thl_tile_layer settings) {
    assert_ok(thl_tile_map_set_layer(map, layer, &settings, &last_error));
}

thl_stamp add_stamp(thl_tile_map *map, uint8_t layer, thl_stamp_desc desc) {
    thl_stamp stamp;
    assert_ok(thl_tile_map_add_stamp(map, layer, &desc, &stamp, &last_error));
    return stamp;
}

void set_view_corner(double x, double z, double pixels_per_metre) {
    const double half = VIEW_SIDE / pixels_per_metre / 2;
    const thl_shot shot =
        thl_shot_flat((thl_point){x + half, z + half}, pixels_per_metre, VIEW_SIDE, VIEW_SIDE);
    fixture.shot.camera = shot.camera;
    fixture.shot.origin = shot.origin;
}

thl_tile_counters draw_map(thl_tile_map *map) {
    clear_framebuffer(fixture.target);
    assert_ok(thl_tile_map_draw(map, &fixture.shot, &last_error));
    fixture.pixels = read_pixels(fixture.target);
    return thl_tile_map_get_counters(map);
}

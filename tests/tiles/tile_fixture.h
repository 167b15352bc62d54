// Tile maps on top of the sprite fixture.
#ifndef TESTS_TILE_FIXTURE_H
#define TESTS_TILE_FIXTURE_H

#include "tests/support/sprite_fixture.h"

#include <tidehaul/tiles.h>

static constexpr int NO_CACHE = 0;
static constexpr int CACHE_BYTES = 8 << 20;

thl_tile_map *create_tile_map(double width, double height, size_t cache_bytes);

/// Adds `image` to the atlas, and returns a frame at one texel per metre.
thl_tile_frame create_tile_frame(thl_image_desc image);

void set_kind(thl_tile_map *map, uint32_t kind, const thl_tile_frame *frames, uint32_t count);
void put_tile(thl_tile_map *map, uint8_t layer, int32_t column, int32_t row, uint32_t tile);
void fill_tiles(thl_tile_map *map, uint8_t layer, thl_rect area, uint32_t tile);
void set_layer(thl_tile_map *map, uint8_t layer, thl_tile_layer settings);
thl_stamp add_stamp(thl_tile_map *map, uint8_t layer, thl_stamp_desc desc);

/// Moves the view so that (`x`, `z`) is at its top left.
void set_view_corner(double x, double z, double pixels_per_metre);

/// Clears the framebuffer, draws `map`, and reads `fixture.pixels`.
thl_tile_counters draw_map(thl_tile_map *map);

#endif

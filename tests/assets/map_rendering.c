// The demo's rendering of Tiled maps, checked pixel by pixel.
#include "tests/assets/tiled_fixture.h"
#include "tests/support/images.h"
#include "tests/support/subprocess.h"

#include <stdio.h>
#include <stdlib.h>
#include <tidehaul/assets.h>

SUITE(map_rendering, ON_GL);

static constexpr int TILE = 8;
static constexpr int SHEET_WIDTH = 1 + TILE + 2 + TILE;
static constexpr int SHEET_HEIGHT = 1 + TILE;

typedef struct colour {
    uint8_t rgb[3];
} colour;

static const colour BACKGROUND = {{0x10, 0x20, 0x30}};

/// Each pixel has a unique colour. The first pixel of the first tile has the transparent colour.
static colour get_sheet_colour(int x, int y) {
    return (colour){{(uint8_t)(12 * x), (uint8_t)(24 * y), 200}};
}

static colour get_tile_colour(int tile, int x, int y) {
    return tile + x + y == 0 ? BACKGROUND : get_sheet_colour(1 + tile * (TILE + 2) + x, 1 + y);
}

/// Writes a map of 8 by 4 cells. Tile 2 is animated: tile 1 for a second, then itself.
static void write_map(const char *layers) {
    colour sheet[SHEET_HEIGHT][SHEET_WIDTH];
    for (int i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++) {
        sheet[i / SHEET_WIDTH][i % SHEET_WIDTH] =
            get_sheet_colour(i % SHEET_WIDTH, i / SHEET_WIDTH);
    }
    assert_ok(thl_png_write(get_temporary_path("sheet.png"), SHEET_WIDTH, SHEET_HEIGHT,
                            (const uint8_t *)sheet, &last_error));
    write_temporary_text(
        "map.tmx",
        format_text(
            "<map width='8' height='4' tilewidth='8' tileheight='8' backgroundcolor='#102030'>"
            "<tileset firstgid='1' tilewidth='8' tileheight='8' margin='1' spacing='2'>"
            "<image source='sheet.png' width='19' height='9' trans='0c18c8'/><tile "
            "id='1'><animation>"
            "<frame tileid='0' duration='1000'/><frame tileid='1' "
            "duration='1000'/></animation></tile></tileset>%s</map>",
            layers));
}

/// Returns a layer with one `cell` at (`column`, `row`).
static const char *format_layer(const char *attributes, uint32_t cell, int column, int row) {
    return format_text("<layer %s><data encoding='csv'><chunk x='%d' y='%d' width='1' "
                       "height='1'>%u</chunk></data></layer>",
                       attributes, column, row, cell);
}

static void assert_pixel(rgb_image screenshot, int x, int y, colour expected) {
    const uint8_t *actual = &screenshot.rgb[3 * (size_t)(y * (int)screenshot.width + x)];
    for (int i = 0; i < 3; i++) {
        cr_assert(abs(actual[i] - expected.rgb[i]) <= 1,
                  "pixel (%d, %d) has %d in channel %d, not %d", x, y, actual[i], i,
                  expected.rgb[i]);
    }
}

static void assert_tile(rgb_image screenshot, int left, int top, int scale, int tile, int flips) {
    for (int y = 0; y < TILE * scale; y++) {
        for (int x = 0; x < TILE * scale; x++) {
            const int u = flips & THL_TILED_FLIP_HORIZONTAL ? TILE - 1 - x / scale : x / scale;
            const int v = flips & THL_TILED_FLIP_VERTICAL ? TILE - 1 - y / scale : y / scale;
            assert_pixel(screenshot, left + x, top + y,
                         flips & THL_TILED_FLIP_DIAGONAL ? get_tile_colour(tile, v, u)
                                                         : get_tile_colour(tile, u, v));
        }
    }
}

Test(map_rendering, cells_objects_and_images_are_drawn_at_their_map_positions) {
    const char *flipped = "";
    for (uint32_t flips = 0; flips < 8; flips++) {
        flipped = format_text("%s%s", flipped,
                              format_layer("", flips << THL_TILED_FLIP_SHIFT | 1, (int)flips, 0));
    }
    write_map(format_text(
        "%s%s%s%s%s"
        "<objectgroup offsetx='2'><object gid='2147483649' x='30' y='24' width='16' height='16'/>"
        "<object gid='1' x='46' y='8' rotation='90'/><object gid='1' x='54' y='16' "
        "visible='0'/></objectgroup>"
        "<imagelayer offsety='30' repeatx='1' opacity='0.5' tintcolor='#ff0000'><image "
        "source='sheet.png'/></imagelayer>",
        flipped, format_layer("", 2, 0, 1), format_layer("offsetx='3' offsety='1'", 1, 1, 1),
        format_layer("visible='0'", 1, 3, 1), format_layer("parallaxx='0.5'", 1, -2, 2)));
    get_command_output("'" DEMO
                       "' --headless --map map.tmx --size 64x32 --camera 4:2:0:0:4 --ticks 15 "
                       "--screenshot shot.png");
    const rgb_image screenshot = read_png(get_temporary_path("shot.png"));
    for (int flips = 0; flips < 8; flips++) {
        assert_tile(screenshot, TILE * flips, 0, 1, 0, flips);
    }
    assert_tile(screenshot, 0, 8, 1, 1, 0);
    assert_tile(screenshot, 11, 9, 1, 0, 0);
    assert_pixel(screenshot, 28, 12, BACKGROUND);
    assert_tile(screenshot, 0, 16, 1, 0, 0);
    assert_tile(screenshot, 32, 8, 2, 0, THL_TILED_FLIP_HORIZONTAL);
    assert_tile(screenshot, 48, 8, 1, 0, THL_TILED_FLIP_DIAGONAL | THL_TILED_FLIP_HORIZONTAL);
    assert_pixel(screenshot, 60, 12, BACKGROUND);
    assert_pixel(screenshot, 2 * SHEET_WIDTH + 10, 30, (colour){{(120 + 0x10) / 2, 0x10, 0x18}});
}

Test(map_rendering, a_window_pans_and_zooms) {
    write_map(format_layer("", 1, 6, 1));
    get_command_output("xvfb-run --auto-servernum sh '" BROWSE_SCRIPT "' '" DEMO "'");
    // The view's centre has gone from (4, 2) to the tile's top left corner.
    assert_tile(read_png(get_temporary_path("shot.png")), 64, 32, 2, 0, 0);
}

Test(map_rendering, a_missing_or_too_small_image_is_reported) {
    write_map(format_layer("", 2, 0, 0));
    const char *const causes[] = {"smaller than its tileset says: sheet.png",
                                  "cannot open the picture"};
    assert_ok(
        thl_png_write(get_temporary_path("sheet.png"), 9, 9, allocate_scratch(81, 3), &last_error));
    for (int i = 0; i < 2; i++) {
        const command_result result = run_command("'" DEMO "' --map map.tmx");
        cr_assert(result.exit_code == 1 && strstr(result.errors, causes[i]), "%s", result.errors);
        remove(get_temporary_path("sheet.png"));
    }
}

Test(map_rendering, a_real_map_fills_the_screenshot) {
    get_command_output(format_text(
        "'%s' --headless --map '%s' --size 720x496 --camera 22.5:15.5:0:0:31 --screenshot shot.png",
        DEMO, get_data_path("tiled/tiled-examples/orthogonal-outside.tmx")));
    const rgb_image screenshot = read_png(get_temporary_path("shot.png"));
    size_t green_count = 0;
    for (size_t i = 0; i < (size_t)screenshot.width * screenshot.height; i++) {
        const uint8_t *rgb = &screenshot.rgb[3 * i];
        cr_assert(rgb[0] != 51 || rgb[1] != 51 || rgb[2] != 51, "the backdrop shows at pixel %zu",
                  i);
        green_count += rgb[1] > rgb[0] && rgb[1] > rgb[2];
    }
    cr_assert(green_count > screenshot.width * screenshot.height / 3);
}

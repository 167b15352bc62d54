#include "examples/demo/screenshot.h"

#include "examples/scenes/errors.h"

#include <stdlib.h>
#include <tidehaul/assets.h>

thl_status screenshot_write_target(const render_target *target, const char *path,
                                   thl_error *error) {
    uint8_t *pixels = render_target_read_pixels(target);
    const thl_status status = pixels ? thl_png_write(path, (uint32_t)target->width,
                                                     (uint32_t)target->height, pixels, error)
                                     : set_memory_error(error, path);
    free(pixels);
    return status;
}

thl_status screenshot_write_game(game_state *game, const char *path, thl_error *error) {
    if (!game->render_lift) {
        TRY(game_start_drawing(game, SCREENSHOT_MSAA_SAMPLES, error));
    }
    if (game->target.width == 0) {
        TRY(game_update_lifts(game, 1, error));
        TRY(game_draw(game, game->options->size[0], game->options->size[1], error));
    }
    return screenshot_write_target(&game->target, path, error);
}

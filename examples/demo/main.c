// tidehaul-demo: runs the game in a window or headless, shows a map, or writes the gallery.
#include "examples/command_line/command_line.h"
#include "examples/demo/gallery/gallery.h"
#include "examples/demo/map/map_mode.h"
#include "examples/demo/play/window.h"
#include "examples/demo/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <tidehaul/context.h>

static constexpr int DEFAULT_TICKS = 100;

static thl_status run_headless(game_state *game, thl_context **context, thl_error *error) {
    const demo_options *options = game->options;
    if (!options->use_cpu || options->screenshot_path) {
        *context = thl_context_create(&(thl_context_desc){}, error);
        if (!*context) {
            return error->status;
        }
    }
    TRY(game_start(game, *context ? thl_context_loader : nullptr, error));
    for (int64_t remaining = options->ticks < 0 ? DEFAULT_TICKS : options->ticks; remaining > 0;
         remaining--) {
        TRY(game_step(game, error));
        TRY(game_update_lifts(game, 1, error));
    }
    return THL_OK;
}

static void print_error(const thl_error *error) {
    fprintf(stderr, "tidehaul-demo: %s\n", error->message);
}

static int report_exit_status(thl_status status, const thl_error *error) {
    if (status != THL_OK) {
        print_error(error);
    }
    return status == THL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int write_gallery(const char *directory) {
    thl_error error = {};
    thl_context *context = thl_context_create(&(thl_context_desc){}, &error);
    const thl_status status =
        context ? gallery_write(directory, thl_context_loader, &error) : error.status;
    thl_context_destroy(context);
    return report_exit_status(status, &error);
}

int main(int argc, char **argv) {
    demo_options options;
    thl_error error = {};
    if (options_parse(&options, argc, argv, &error) != THL_OK) {
        print_error(&error);
        return EXIT_USAGE;
    }
    if (options.help) {
        options_print_help();
        return EXIT_SUCCESS;
    }
    if (options.gallery_directory) {
        return write_gallery(options.gallery_directory);
    }
    if (options.map_path) {
        return report_exit_status(map_mode_run(&options, &error), &error);
    }

    game_state game;
    thl_status status = game_build(&game, &options, &error);
    GLFWwindow *window = status == THL_OK && !options.headless ? window_open(&options) : nullptr;
    if (!window && argc == 1) {
        options.screenshot_path = FALLBACK_SCREENSHOT;
    }
    thl_context *context = nullptr;
    if (status == THL_OK) {
        status =
            window ? window_run_game(window, &game, &error) : run_headless(&game, &context, &error);
    }
    if (status == THL_OK) {
        status = write_results(&game, &error);
    }
    game_release(&game);
    thl_context_destroy(context);
    window_close(window);
    return report_exit_status(status, &error);
}

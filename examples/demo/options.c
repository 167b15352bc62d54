#include "examples/demo/options.h"

#include "examples/command_line/command_line.h"
#include "examples/scenes/try.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tidehaul/tidehaul.h>

static const char HELP[] =
    "Usage: tidehaul-demo [options]\n"
    "Vehicles haul over terrain, bridges and waves, in a window or with no display.\n"
    "\n"
    "  --headless           no window: run the ticks, then print a summary\n"
    "  --ticks N            stop after N more ticks of 0.1 s (headless default 100)\n"
    "  --backend gpu|cpu    the back end that solves 3D poses (default gpu)\n"
    "  --terrain FILE       a grey PNG, or a square 16-bit .raw or .r16 (default: an island)\n"
    "  --endless            an unbounded archipelago, streamed around the view\n"
    "  --tile M             metres between height samples (default 2)\n"
    "  --heights LO:HI      metres for the file's lowest and highest code (default -10:30)\n"
    "  --dig N              terrain edits per game minute (default 6; 0 with --terrain)\n"
    "  --vehicles N         trucks, tracked vehicles, amphibians and ships (default 270)\n"
    "  --seed N             for the island, the fleet and the waves (default 1)\n"
    "  --wind M/S           wind speed (default 10)\n"
    "  --fetch KM           distance of open water upwind (default 100)\n"
    "  --spectrum FILE      a measured sea: rows of frequency (Hz) and density (m^2/Hz)\n"
    "  --poses FILE.csv     write the last tick's poses\n"
    "  --waves FILE.csv     write 256 by 256 open-water heights, 4 m apart\n"
    "  --screenshot FILE    write the last frame as a PNG\n"
    "  --size WxH           size of the window or screenshot (default 1280x720)\n"
    "  --camera X:Z:H:P:D   look at (X, Z) from heading H and pitch P in degrees, D metres away\n"
    "  --map FILE           show a Tiled map (.tmx or .tmj) in 2D instead of the game\n"
    "  --gallery DIRECTORY  write the manual's four screenshots there, and exit\n"
    "  --save FILE          save after the last tick\n"
    "  --load FILE          start from a save, which has its own terrain, fleet and sea\n"
    "\n"
    "The window lists its keys.\n";

typedef enum option_code : int {
    OPTION_HEADLESS = ARGUMENT_FIRST_CODE,
    OPTION_TICKS,
    OPTION_BACKEND,
    OPTION_TERRAIN,
    OPTION_ENDLESS,
    OPTION_TILE,
    OPTION_HEIGHTS,
    OPTION_DIG,
    OPTION_VEHICLES,
    OPTION_SEED,
    OPTION_WIND,
    OPTION_FETCH,
    OPTION_SPECTRUM,
    OPTION_POSES,
    OPTION_WAVES,
    OPTION_SCREENSHOT,
    OPTION_SIZE,
    OPTION_CAMERA,
    OPTION_MAP,
    OPTION_GALLERY,
    OPTION_SAVE,
    OPTION_LOAD,
} option_code;

static const struct option LONG_OPTIONS[] = {
    {"help", no_argument, nullptr, ARGUMENT_HELP},
    {"headless", no_argument, nullptr, OPTION_HEADLESS},
    {"ticks", required_argument, nullptr, OPTION_TICKS},
    {"backend", required_argument, nullptr, OPTION_BACKEND},
    {"terrain", required_argument, nullptr, OPTION_TERRAIN},
    {"endless", no_argument, nullptr, OPTION_ENDLESS},
    {"tile", required_argument, nullptr, OPTION_TILE},
    {"heights", required_argument, nullptr, OPTION_HEIGHTS},
    {"dig", required_argument, nullptr, OPTION_DIG},
    {"vehicles", required_argument, nullptr, OPTION_VEHICLES},
    {"seed", required_argument, nullptr, OPTION_SEED},
    {"wind", required_argument, nullptr, OPTION_WIND},
    {"fetch", required_argument, nullptr, OPTION_FETCH},
    {"spectrum", required_argument, nullptr, OPTION_SPECTRUM},
    {"poses", required_argument, nullptr, OPTION_POSES},
    {"waves", required_argument, nullptr, OPTION_WAVES},
    {"screenshot", required_argument, nullptr, OPTION_SCREENSHOT},
    {"size", required_argument, nullptr, OPTION_SIZE},
    {"camera", required_argument, nullptr, OPTION_CAMERA},
    {"map", required_argument, nullptr, OPTION_MAP},
    {"gallery", required_argument, nullptr, OPTION_GALLERY},
    {"save", required_argument, nullptr, OPTION_SAVE},
    {"load", required_argument, nullptr, OPTION_LOAD},
    {},
};

static thl_status parse_heights(demo_options *options, const char *text, thl_error *error) {
    static constexpr number_range RANGES[] = {{-THL_MAX_HEIGHT, THL_MAX_HEIGHT},
                                              {-THL_MAX_HEIGHT, THL_MAX_HEIGHT}};
    double heights[2];
    if (!parse_number_list(text, ':', 2, RANGES, heights) || heights[0] > heights[1]) {
        return reject_option_value("--heights", text, "LO:HI, rising and within 16000 m of 0",
                                   error);
    }
    options->min_height = heights[0];
    options->max_height = heights[1];
    return THL_OK;
}

static thl_status parse_size(demo_options *options, const char *text, thl_error *error) {
    char *end = nullptr;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > 8192 || height > 8192) {
        return reject_option_value("--size", text, "WxH, each from 1 to 8192", error);
    }
    options->size[0] = (int)width;
    options->size[1] = (int)height;
    return THL_OK;
}

static thl_status parse_camera(demo_options *options, const char *text, thl_error *error) {
    static constexpr number_range RANGES[] = {{-THL_MAX_COORDINATE, THL_MAX_COORDINATE},
                                              {-THL_MAX_COORDINATE, THL_MAX_COORDINATE},
                                              {-360, 360},
                                              {0, 90},
                                              {1, 10000}};
    double values[5];
    if (!parse_number_list(text, ':', 5, RANGES, values)) {
        return reject_option_value(
            "--camera", text,
            "X:Z:HEADING:PITCH:DISTANCE, with a pitch up to 90 and a distance from 1 to 10000",
            error);
    }
    options->has_camera = true;
    options->camera = (camera_option){{values[0], values[1]}, values[2], values[3], values[4]};
    return THL_OK;
}

static thl_status apply_option(demo_options *options, command_line_argument argument,
                               thl_error *error) {
    const char *name = argument.name;
    const char *text = argument.value;
    uint64_t integer = 0;
    switch ((option_code)argument.code) {
    case OPTION_HEADLESS:
        options->headless = true;
        break;
    case OPTION_TICKS:
        TRY(parse_integer_option(name, text, 0, INT32_MAX, &integer, error));
        options->ticks = (int64_t)integer;
        break;
    case OPTION_BACKEND:
        options->use_cpu = strcmp(text, "cpu") == 0;
        return options->use_cpu || strcmp(text, "gpu") == 0
                   ? THL_OK
                   : reject_option_value(name, text, "gpu or cpu", error);
    case OPTION_TERRAIN:
        options->terrain_path = text;
        break;
    case OPTION_ENDLESS:
        options->endless = true;
        break;
    case OPTION_TILE:
        return parse_number_option(name, text, (number_range){0.25, 256}, &options->tile_size,
                                   error);
    case OPTION_HEIGHTS:
        return parse_heights(options, text, error);
    case OPTION_DIG:
        return parse_number_option(name, text, (number_range){0, 600000}, &options->digs_per_minute,
                                   error);
    case OPTION_VEHICLES:
        TRY(parse_integer_option(name, text, 0, THL_MAX_POSES, &integer, error));
        options->vehicle_count = (uint32_t)integer;
        break;
    case OPTION_SEED:
        return parse_integer_option(name, text, 0, UINT64_MAX, &options->seed, error);
    case OPTION_WIND:
        return parse_number_option(name, text, (number_range){0, 100}, &options->wind_speed, error);
    case OPTION_FETCH:
        return parse_number_option(name, text, (number_range){0.001, 1e6}, &options->fetch_km,
                                   error);
    case OPTION_SPECTRUM:
        options->spectrum_path = text;
        break;
    case OPTION_POSES:
        options->poses_path = text;
        break;
    case OPTION_WAVES:
        options->waves_path = text;
        break;
    case OPTION_SCREENSHOT:
        options->screenshot_path = text;
        break;
    case OPTION_SIZE:
        return parse_size(options, text, error);
    case OPTION_CAMERA:
        return parse_camera(options, text, error);
    case OPTION_MAP:
        options->map_path = text;
        break;
    case OPTION_GALLERY:
        options->gallery_directory = text;
        break;
    case OPTION_SAVE:
        options->save_path = text;
        break;
    case OPTION_LOAD:
        options->load_path = text;
        break;
    }
    return THL_OK;
}

static thl_status check_option_conflicts(const demo_options *options, thl_error *error) {
    if (options->endless && options->terrain_path) {
        return set_usage_error(
            error, "--endless generates its own terrain, so it cannot be used with --terrain");
    }
    if (options->map_path && (options->terrain_path || options->endless || options->load_path ||
                              options->save_path || options->poses_path || options->waves_path)) {
        return set_usage_error(error, "--map runs no world, so it cannot be used with --terrain, "
                                      "--endless, --load, --save, --poses or --waves");
    }
    return THL_OK;
}

thl_status options_parse(demo_options *options, int argc, char **argv, thl_error *error) {
    *options = (demo_options){.tile_size = 2,
                              .min_height = -10,
                              .max_height = 30,
                              .digs_per_minute = -1,
                              .vehicle_count = 270,
                              .seed = 1,
                              .wind_speed = 10,
                              .fetch_km = 100,
                              .size = {1280, 720},
                              .ticks = -1};
    command_line line = {.argc = argc, .argv = argv, .options = LONG_OPTIONS};
    for (;;) {
        command_line_argument argument;
        TRY(command_line_read_argument(&line, &argument, error));
        if (argument.code == ARGUMENT_END) {
            break;
        }
        if (argument.code == ARGUMENT_HELP) {
            options->help = true;
            return THL_OK;
        }
        if (argument.code == ARGUMENT_OPERAND) {
            return set_usage_error(error, "\"%s\" is not an option; see --help", argument.value);
        }
        TRY(apply_option(options, argument, error));
    }
    if (options->digs_per_minute < 0) {
        options->digs_per_minute = options->terrain_path ? 0 : 6;
    }
    return check_option_conflicts(options, error);
}

void options_print_help(void) {
    fputs(HELP, stdout);
}

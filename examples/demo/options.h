// The command line of tidehaul-demo.
#ifndef DEMO_OPTIONS_H
#define DEMO_OPTIONS_H

#include <tidehaul/core.h>

/// The value of --camera.
typedef struct camera_option {
    thl_point target;
    double heading_degrees, pitch_degrees;
    double distance; ///< From the eye to the target, in metres.
} camera_option;

typedef struct demo_options {
    bool help;
    bool headless;
    bool use_cpu;
    const char *terrain_path; ///< nullptr for a generated island.
    bool endless;
    double tile_size;
    double min_height, max_height;
    double digs_per_minute;
    uint32_t vehicle_count;
    uint64_t seed;
    double wind_speed;
    double fetch_km;
    const char *spectrum_path; ///< nullptr to derive the sea from wind and fetch.
    int64_t ticks;             ///< Negative if not given.
    const char *poses_path, *waves_path, *screenshot_path;
    const char *save_path, *load_path;
    const char *gallery_directory;
    const char *map_path;
    bool has_camera;
    camera_option camera;
    int size[2]; ///< Width and height of the window or screenshot.
} demo_options;

/// Fills `options` from the command line. It stops at --help, and then sets `help`.
[[nodiscard]] thl_status options_parse(demo_options *options, int argc, char **argv,
                                       thl_error *error);

void options_print_help(void);

#endif

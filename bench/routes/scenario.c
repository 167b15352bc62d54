#include "bench/routes/scenario.h"

#include "sim/core/error.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static constexpr int MAX_SIDE = 12800;
static constexpr int TOKEN_CAPACITY = 1024;

const thl_allocator SCENARIO_ALLOCATOR = {};

thl_status grid_create(grid_map *map, int32_t width, int32_t height, thl_error *error) {
    const size_t area = (size_t)width * (size_t)height;
    *map = (grid_map){width, height, thl_allocate(&SCENARIO_ALLOCATOR, area, sizeof(bool))};
    if (!map->open) {
        return THL_OUT_OF_MEMORY(error, "a map");
    }
    memset(map->open, true, area);
    return THL_OK;
}

thl_status scenario_add_step(route_scenario *scenario, scenario_step step, thl_error *error) {
    if (!THL_RESERVE(&SCENARIO_ALLOCATOR, scenario->steps, scenario->step_count + 1)) {
        return THL_OUT_OF_MEMORY(error, "queries");
    }
    scenario->steps.items[scenario->step_count++] = step;
    return THL_OK;
}

void scenario_release(route_scenario *scenario) {
    for (uint32_t i = 0; i < scenario->patch_count; i++) {
        free(scenario->patches.items[i].open);
    }
    free(scenario->patches.items);
    free(scenario->steps.items);
    free(scenario->map.open);
    *scenario = (route_scenario){};
}

/// Reads whitespace-separated tokens, so LF and CRLF are equivalent. After the first error it reads
/// nothing.
typedef struct token_reader {
    FILE *file;
    const char *path;
    const char *expected; ///< What was expected at the first error, or nullptr.
    char token[TOKEN_CAPACITY];
} token_reader;

static bool read_token(token_reader *input) {
    // NOLINTNEXTLINE(clang-analyzer-unix.Stream): parse_file closes the stream
    return !input->expected && fscanf(input->file, "%1023s", input->token) == 1;
}

static void expect_input(token_reader *input, bool found, const char *expected) {
    if (!found && !input->expected) {
        input->expected = expected;
    }
}

static void skip_past_token(token_reader *input, const char *token) {
    bool found = false;
    while (!found && read_token(input)) {
        found = strcmp(input->token, token) == 0;
    }
    expect_input(input, found, token);
}

static double read_number(token_reader *input, double low, double high, const char *description) {
    char *end = input->token;
    const double value = read_token(input) ? strtod(input->token, &end) : 0;
    expect_input(input, end != input->token && !*end && value >= low && value <= high, description);
    return input->expected ? low : value;
}

static thl_status read_size(token_reader *input, grid_map *map, thl_error *error) {
    skip_past_token(input, "height");
    const int32_t height = (int32_t)read_number(input, 1, MAX_SIDE, "a height");
    skip_past_token(input, "width");
    return grid_create(map, (int32_t)read_number(input, 1, MAX_SIDE, "a width"), height, error);
}

static thl_status read_grid(token_reader *input, grid_map *map, thl_error *error) {
    THL_TRY(read_size(input, map, error));
    skip_past_token(input, "map");
    for (int32_t i = 0; !input->expected && i < map->width * map->height;) {
        const int tile = getc(input->file);
        expect_input(input, tile != EOF, "more tiles");
        if (!isspace(tile)) {
            map->open[i++] = tile == '.' || tile == 'G' || tile == 'S';
        }
    }
    return THL_OK;
}

static thl_status read_map(token_reader *input, route_scenario *scenario, thl_error *error) {
    return read_grid(input, &scenario->map, error);
}

static thl_status read_patches(token_reader *input, route_scenario *scenario, thl_error *error) {
    skip_past_token(input, "patches");
    const uint32_t count = (uint32_t)read_number(input, 0, 1e6, "the number of patches");
    if (!THL_RESERVE(&SCENARIO_ALLOCATOR, scenario->patches, count)) {
        return THL_OUT_OF_MEMORY(error, "patches");
    }
    while (!input->expected && scenario->patch_count < count) {
        THL_TRY(read_grid(input, &scenario->patches.items[scenario->patch_count++], error));
    }
    return THL_OK;
}

typedef thl_status file_parser(token_reader *input, route_scenario *scenario, thl_error *error);

static thl_status parse_file(const char *path, file_parser *parse, route_scenario *scenario,
                             thl_error *error) {
    token_reader input = {.file = fopen(path, "r"), .path = path};
    if (!input.file) {
        return THL_FAIL(error, THL_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    }
    const thl_status status = parse(&input, scenario, error);
    // NOLINTNEXTLINE(clang-analyzer-unix.Stream): only the error message uses the offset
    const long offset = ftell(input.file);
    fclose(input.file);
    if (status == THL_OK && input.expected) {
        return THL_FAIL(error, THL_ERROR_FILE, "%s: expected %s before byte %ld", path,
                        input.expected, offset);
    }
    return status;
}

static grid_tile read_tile(token_reader *input, const grid_map *map) {
    const int32_t x = (int32_t)read_number(input, 0, map->width - 1, "an x on the map");
    return (grid_tile){x, (int32_t)read_number(input, 0, map->height - 1, "a y on the map")};
}

static scenario_step read_query(token_reader *input, const grid_map *map) {
    scenario_step step = {.patch = -1, .start = read_tile(input, map)};
    step.goal = read_tile(input, map);
    step.length = read_number(input, -1, 1e9, "a length");
    return step;
}

static thl_status read_queries(token_reader *input, route_scenario *scenario, thl_error *error) {
    skip_past_token(input, "version");
    read_number(input, 1, 1, "version 1");
    while (read_token(input)) {
        // Skip the map's name and size, which follow the bucket.
        for (int i = 0; i < 3; i++) {
            expect_input(input, read_token(input), "a whole query");
        }
        THL_TRY(scenario_add_step(scenario, read_query(input, &scenario->map), error));
    }
    return THL_OK;
}

static const char *get_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static thl_status read_trace(token_reader *input, route_scenario *scenario, thl_error *error) {
    skip_past_token(input, "version");
    read_number(input, 2, 2, "version 2");
    THL_TRY(read_size(input, &scenario->map, error));
    skip_past_token(input, "patch");
    expect_input(input, read_token(input), "a file of patches");
    if (input->expected) {
        return THL_OK;
    }
    char path[4 * TOKEN_CAPACITY];
    snprintf(path, sizeof path, "%.*s%s", (int)(get_file_name(input->path) - input->path),
             input->path, input->token);
    THL_TRY(parse_file(path, read_patches, scenario, error));
    skip_past_token(input, "commands");
    while (read_token(input)) {
        const bool is_patch = strcmp(input->token, "P") == 0;
        expect_input(input, is_patch || strcmp(input->token, "Q") == 0, "P or Q");
        read_number(input, 0, 1e9, "a bucket");
        scenario_step step = {};
        if (is_patch) {
            step.patch = (int32_t)read_number(input, 0, scenario->patch_count - 1.0, "a patch");
            step.start = read_tile(input, &scenario->map);
        }
        THL_TRY(scenario_add_step(scenario, is_patch ? step : read_query(input, &scenario->map),
                                  error));
    }
    return THL_OK;
}

thl_status scenario_read(route_scenario *scenario, const char *map_path, const char *scen_path,
                         thl_error *error) {
    *scenario = (route_scenario){};
    const char *name = get_file_name(scen_path);
    snprintf(scenario->name, sizeof scenario->name, "%.*s", (int)strcspn(name, "."), name);
    if (map_path) {
        THL_TRY(parse_file(map_path, read_map, scenario, error));
    }
    return parse_file(scen_path, map_path ? read_queries : read_trace, scenario, error);
}

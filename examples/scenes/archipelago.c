#include "examples/scenes/archipelago.h"

#include "examples/scenes/noise.h"
#include "examples/scenes/try.h"

static constexpr int SAMPLES_PER_SIDE = THL_CHUNK_TILES + 1;
static constexpr int PLOT_TILES = 4; ///< Side of a square plot, which has at most one tree.

static constexpr float MIN_FOREST_ELEVATION = 5;

typedef struct cell_terrain {
    thl_cell_id cell;
    double tile_size;
    float heights[SAMPLES_PER_SIDE][SAMPLES_PER_SIDE];
} cell_terrain;

/// Returns the world coordinate, in metres, of `sample` in `cell` along one axis.
static double get_sample_coordinate(const cell_terrain *terrain, int32_t cell, int32_t sample) {
    return (cell * THL_CHUNK_TILES + sample) * terrain->tile_size;
}

/// Equivalent to calling sample_noise for every sample, but hashes each lattice point only once per
/// row.
static void add_noise(cell_terrain *terrain, uint64_t seed, double wavelength, double amplitude) {
    int64_t columns[SAMPLES_PER_SIDE];
    double weights[SAMPLES_PER_SIDE];
    for (int32_t i = 0; i < SAMPLES_PER_SIDE; i++) {
        const double x = get_sample_coordinate(terrain, terrain->cell.x, i) / wavelength;
        columns[i] = (int64_t)floor(x);
        weights[i] = smoothstep_unit(x - floor(x));
    }
    for (int32_t j = 0; j < SAMPLES_PER_SIDE; j++) {
        const double z = get_sample_coordinate(terrain, terrain->cell.z, j) / wavelength;
        double column_values[2] = {};
        for (int32_t i = 0; i < SAMPLES_PER_SIDE; i++) {
            for (int end = 0; end < 2 && (i == 0 || columns[i] != columns[i - 1]); end++) {
                column_values[end] = amplitude * sample_noise_column(seed, columns[i] + end, z);
            }
            terrain->heights[j][i] +=
                (float)(column_values[0] + (column_values[1] - column_values[0]) * weights[i]);
        }
    }
}

static void add_home_island(cell_terrain *terrain, int32_t island_tiles) {
    const double radius = island_tiles * terrain->tile_size / 2;
    for (int32_t j = 0; j < SAMPLES_PER_SIDE; j++) {
        for (int32_t i = 0; i < SAMPLES_PER_SIDE; i++) {
            const double dx = get_sample_coordinate(terrain, terrain->cell.x, i) / radius - 1;
            const double dz = get_sample_coordinate(terrain, terrain->cell.z, j) / radius - 1;
            const double distance_squared = dx * dx + dz * dz;
            const double weight = smoothstep_unit(fmin(fmax(distance_squared - 1, 0), 1));
            terrain->heights[j][i] = (float)(terrain->heights[j][i] * weight +
                                             (6 - 16 * fmin(distance_squared, 1.5)) * (1 - weight));
        }
    }
}

static thl_status add_trees(const archipelago *scene, thl_world *world, const cell_terrain *terrain,
                            thl_error *error) {
    thl_object_desc tree = thl_object_defaults();
    tree.layers = ARCHIPELAGO_TREE;
    tree.radius = 0.6F;
    for (int32_t j = 0; j < THL_CHUNK_TILES; j += PLOT_TILES) {
        for (int32_t i = 0; i < THL_CHUNK_TILES; i += PLOT_TILES) {
            const float height = terrain->heights[j][i];
            const thl_rect plot = {terrain->cell.x * THL_CHUNK_TILES + i,
                                   terrain->cell.z * THL_CHUNK_TILES + j, PLOT_TILES, PLOT_TILES};
            if (height < MIN_FOREST_ELEVATION ||
                sample_noise(scene->seed + 9, plot.column * terrain->tile_size / 61,
                             plot.row * terrain->tile_size / 61) +
                        height / 30 <
                    0.7) {
                continue;
            }
            tree.position.x =
                (plot.column + 0.5 + 3 * get_random_at(scene->seed, plot.column, plot.row)) *
                terrain->tile_size;
            tree.position.z =
                (plot.row + 0.5 + 3 * get_random_at(scene->seed + 1, plot.column, plot.row)) *
                terrain->tile_size;
            TRY(thl_ground_set_blocked(thl_world_ground(world), plot, true, error));
            TRY(thl_world_add_object(world, &tree, nullptr, error));
        }
    }
    return THL_OK;
}

static thl_status add_herd(const archipelago *scene, thl_world *world, const cell_terrain *terrain,
                           thl_error *error) {
    thl_object_desc animal = thl_object_defaults();
    animal.position =
        (thl_point){get_sample_coordinate(terrain, terrain->cell.x, SAMPLES_PER_SIDE / 2),
                    get_sample_coordinate(terrain, terrain->cell.z, SAMPLES_PER_SIDE / 2)};
    animal.radius = 0.4F;
    animal.layers = ARCHIPELAGO_ANIMAL;
    animal.mask = ARCHIPELAGO_TREE;
    animal.moving = true;
    for (uint32_t i = 0;
         terrain->heights[SAMPLES_PER_SIDE / 2][SAMPLES_PER_SIDE / 2] > MIN_FOREST_ELEVATION &&
         i < scene->herd_size;
         i++) {
        animal.velocity[0] =
            (float)get_random_at(scene->seed + i, terrain->cell.x, terrain->cell.z) - 0.5F;
        animal.velocity[1] =
            (float)get_random_at(~scene->seed + i, terrain->cell.x, terrain->cell.z) - 0.5F;
        TRY(thl_world_add_object(world, &animal, nullptr, error));
    }
    return THL_OK;
}

thl_status archipelago_build_cell(void *user, thl_world *world, thl_cell_id cell,
                                  thl_error *error) {
    const archipelago *scene = user;
    cell_terrain terrain = {cell, thl_ground_tile_size(thl_world_ground(world)), {}};
    for (int32_t j = 0; j < SAMPLES_PER_SIDE; j++) {
        for (int32_t i = 0; i < SAMPLES_PER_SIDE; i++) {
            terrain.heights[j][i] = -15;
        }
    }
    add_noise(&terrain, scene->seed + 4, 330, 34);
    if (scene->home_island_tiles > 0) {
        add_home_island(&terrain, scene->home_island_tiles);
    }
    add_noise(&terrain, scene->seed, 130, 11);
    add_noise(&terrain, scene->seed + 1, 57, 5);
    add_noise(&terrain, scene->seed + 2, 23, 1.2);
    TRY(thl_world_set_cell_ground(world, terrain.heights[0], error));
    TRY(add_trees(scene, world, &terrain, error));
    return add_herd(scene, world, &terrain, error);
}

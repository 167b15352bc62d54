// Unbounded procedural terrain for a streaming world. Tiles are 2 m, so a cell is 128 m.
#ifndef TESTS_STREAMING_FIXTURE_H
#define TESTS_STREAMING_FIXTURE_H

#include "examples/scenes/cell_store.h"
#include "tests/support/fleet_fixture.h"

static constexpr int CELL_METRES = 128;

typedef struct terrain_source {
    /// Returns the height of a sample. NULL gives LAND_HEIGHT everywhere.
    float (*get_height)(int32_t column, int32_t row);
    bool has_objects; ///< Adds a static object at the centre of each cell.
    uint32_t build_count;
    cell_store store;
} terrain_source;

terrain_source *create_terrain_source(float (*get_height)(int32_t column, int32_t row));

/// With `uses_store`, unloaded cells go to the source's `store`. Otherwise the world keeps them.
thl_cell_source get_cell_source(terrain_source *source, bool uses_store);

thl_world_desc get_streaming_world_desc(terrain_source *source, bool uses_store);

/// Creates a world with one vehicle type, a truck.
traffic_fixture *create_streaming_fixture(thl_world_desc desc);

/// Sets focus 0 without stepping.
void set_focus(traffic_fixture *fixture, double x, double z, float radius);

/// Sets focus 0, and steps until exactly the cells that it needs are loaded.
void set_focus_and_load(traffic_fixture *fixture, double x, double z, float radius);

#endif

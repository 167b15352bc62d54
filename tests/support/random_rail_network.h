// A small, dense random railway with trucks, and random commands for it.
#ifndef TESTS_RANDOM_RAIL_NETWORK_H
#define TESTS_RANDOM_RAIL_NETWORK_H

#include "examples/scenes/random.h"
#include "tests/support/rail_fixture.h"

/// Side of the land under one corner of the network.
static constexpr int RANDOM_NETWORK_LAND_TILES = 62;

/// Creates a grid of `side` by `side` flat junctions, joined by short pieces with random rules. It
/// has stations but no trains.
rail_fixture *create_random_rail_network(thl_world_desc desc, int side, uint64_t seed);

/// Applies one random command, which `world` may reject. The command depends only on `world` and
/// `random`.
thl_status apply_random_rail_command(thl_world *world, int side, random_stream *random);

#endif

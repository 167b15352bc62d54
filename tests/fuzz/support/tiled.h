// Shared code of the TMX and JSON targets. An input is a map, a tileset and a template, separated
// by zero bytes.
#ifndef FUZZ_TILED_H
#define FUZZ_TILED_H

#include "tests/fuzz/support/target.h"

/// Adds a seed built from three files in tests/assets/maps.
void fuzz_seed_map(const char *map, const char *tileset, const char *template);

/// A mutator that usually keeps XML and JSON well formed, which random byte changes rarely do.
size_t fuzz_mutate_text(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/// Checks that the input is rejected with a message, or gives a map that can be fully read and
/// placed.
void fuzz_map(const char *name, const uint8_t *data, size_t size);

#endif

// Tiled maps for tests. Loaded maps are destroyed when the test ends.
#ifndef TESTS_TILED_FIXTURE_H
#define TESTS_TILED_FIXTURE_H

#include "tests/support/assertions.h"
#include "tests/support/files.h"

#include <tidehaul/tiled.h>

/// The paths of one map with every feature, as TMX and as JSON.
extern const char *const SAMPLE_MAPS[2];

/// The start of a TMX map of 2 by 1 cells, each 16 by 8 pixels, and a tileset for it with 4 tiles.
#define TMX_START "<map width='2' height='1' tilewidth='16' tileheight='8'>"
#define TMX_SHEET "tilewidth='16' tileheight='8' columns='2' tilecount='4'><image source='a.png'/>"
#define TMX_TILESET "<tileset firstgid='1' " TMX_SHEET "</tileset>"

/// The same in JSON, up to the list of layers.
#define JSON_START                                                                                 \
    "{\"width\":2,\"height\":1,\"tilewidth\":16,\"tileheight\":8,\"tilesets\":[{\"firstgid\":1,"   \
    "\"tilewidth\":16,\"tileheight\":8,\"columns\":2,\"tilecount\":4,\"image\":\"a.png\"}],"       \
    "\"layers\":["

/// These return NULL if the map is rejected.
thl_tiled_map *try_load_map_desc(thl_tiled_desc desc);
thl_tiled_map *try_load_map(const char *path);

/// Writes a temporary file, and returns its path.
const char *write_temporary_text(const char *name, const char *contents);

/// Loads a map from text, which is JSON if it starts with a brace.
thl_tiled_map *try_load_map_text(const char *contents);

/// Returns `cells` in base64, with a `compression` that is "", "zlib", "gzip" or "zstd".
const char *encode_cells(const uint32_t *cells, size_t count, const char *compression);

#endif

// Reads a map's files, and resolves the paths by which they reference each other.
#ifndef THL_TILED_FILES_H
#define THL_TILED_FILES_H

#include "assets/tiled/tree.h"

/// Parses the file at `path` and returns its root node, or nullptr on failure. The document must be
/// of this `kind`: "map", "tileset" or "template".
const thl_node *thl_read_document(thl_loader *loader, const char *path, const char *kind);

/// Resolves `source_path` relative to the file that contains `node`. The map owns the result.
const char *thl_resolve_path(thl_loader *loader, const thl_node *node, const char *source_path);

/// The parsed contents of an external file, cached so that it is read only once.
typedef struct thl_file_cache_entry {
    const char *path;
    const thl_tiled_tileset *tileset;
    const thl_tiled_object *object; ///< Set if the file is a template.
    struct thl_file_cache_entry *next;
} thl_file_cache_entry;

/// Finds or inserts the entry for a resolved `path`. Returns nullptr after a failure.
thl_file_cache_entry *thl_get_file_cache_entry(thl_loader *loader, const char *path);

#endif

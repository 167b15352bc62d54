#ifndef THL_ASSETS_FILE_H
#define THL_ASSETS_FILE_H

#include <stdio.h>
#include <tidehaul/core.h>

/// Opens `path` for binary reading. `file_description`, such as "heightmap", names the file in the
/// error message.
[[nodiscard]] thl_status thl_open_file(const char *path, const char *file_description, FILE **file,
                                       thl_error *error);

/// Returns the file's size in bytes, or -1 on failure. Rewinds the file.
long thl_get_file_size(FILE *file);

#endif

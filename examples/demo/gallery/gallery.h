// Renders the manual's screenshots from fixed scenes.
#ifndef DEMO_GALLERY_H
#define DEMO_GALLERY_H

#include <tidehaul/gpu.h>

/// Writes one PNG per screenshot into `directory`, which must exist, and prints the paths.
[[nodiscard]] thl_status gallery_write(const char *directory, thl_gl_loader loader,
                                       thl_error *error);

#endif

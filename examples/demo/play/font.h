// Rasterizes the system's monospace font into one row of glyphs for printable ASCII.
#ifndef DEMO_FONT_H
#define DEMO_FONT_H

#include <tidehaul/core.h>

static constexpr int FIRST_GLYPH = ' ';
static constexpr int GLYPH_COUNT = '~' - ' ' + 1;

typedef struct bitmap_font {
    int width, height; ///< The size of each glyph's cell.
    uint8_t *coverage; ///< Top row first. The caller frees it, even after a failure.
} bitmap_font;

/// Rasterizes the font with an em size of `pixel_size`.
[[nodiscard]] thl_status font_load(bitmap_font *font, int pixel_size, thl_error *error);

#endif

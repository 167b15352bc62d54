#include "examples/demo/play/font.h"

#include "examples/scenes/errors.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include <stdlib.h>
#include FT_FREETYPE_H

static void copy_glyph(bitmap_font *font, int glyph, FT_GlyphSlot slot, int baseline) {
    const FT_Bitmap *bitmap = &slot->bitmap;
    for (int row = 0; row < (int)bitmap->rows; row++) {
        for (int column = 0; column < (int)bitmap->width; column++) {
            const int x = slot->bitmap_left + column;
            const int y = baseline - slot->bitmap_top + row;
            if (x >= 0 && x < font->width && y >= 0 && y < font->height) {
                font->coverage[(y * GLYPH_COUNT + glyph) * font->width + x] =
                    bitmap->buffer[row * bitmap->pitch + column];
            }
        }
    }
}

static bool rasterize_glyphs(bitmap_font *font, FT_Library library, const char *path,
                             int pixel_size) {
    FT_Face face = nullptr;
    if (FT_New_Face(library, path, 0, &face) || FT_Set_Pixel_Sizes(face, 0, (FT_UInt)pixel_size) ||
        FT_Load_Char(face, 'M', FT_LOAD_DEFAULT)) {
        return false;
    }
    // FreeType measures in 64ths of a pixel.
    font->width = (int)(face->glyph->advance.x / 64);
    font->height = (int)(face->size->metrics.height / 64) + 2;
    font->coverage = calloc((size_t)font->width * (size_t)font->height, GLYPH_COUNT);
    for (int glyph = 0; font->coverage && glyph < GLYPH_COUNT; glyph++) {
        if (FT_Load_Char(face, FIRST_GLYPH + (FT_ULong)glyph, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) ==
            0) {
            copy_glyph(font, glyph, face->glyph, (int)(face->size->metrics.ascender / 64));
        }
    }
    return font->coverage;
}

thl_status font_load(bitmap_font *font, int pixel_size, thl_error *error) {
    *font = (bitmap_font){};
    FcPattern *pattern = FcNameParse((const FcChar8 *)"monospace");
    FcConfigSubstitute(nullptr, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcPattern *match = FcFontMatch(nullptr, pattern, &(FcResult){FcResultMatch});
    FcChar8 *path = nullptr;
    FT_Library library = nullptr;
    const bool loaded = match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch &&
                        FT_Init_FreeType(&library) == 0 &&
                        rasterize_glyphs(font, library, (const char *)path, pixel_size);
    FT_Done_FreeType(library);
    FcPatternDestroy(match);
    FcPatternDestroy(pattern);
    return loaded ? THL_OK
                  : set_error(error, THL_ERROR_FILE, "the overlay",
                              "no usable monospace font is installed");
}

// Loads heightmaps, wave spectra and images from files, and writes PNGs. Link tidehaul::assets.
//
// The PNG library allocates its scratch memory with malloc, regardless of the allocator.
//
// Threads: any thread may call these functions.
#ifndef TIDEHAUL_ASSETS_H
#define TIDEHAUL_ASSETS_H

#include <tidehaul/sea.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_HEIGHTMAP_SIDE = 8193,
    THL_MAX_PICTURE_SIDE = 16384,
    THL_MAX_SPECTRUM_FILE_ROWS = 1000000,
    THL_MAX_SPECTRUM_FILE_BYTES = 64 << 20,
};

typedef struct thl_heightmap_desc {
    /// A name ending in .raw or .r16 (case-insensitive) is a square grid of little-endian 16-bit
    /// samples. Any other is a greyscale PNG of any bit depth and colour type; its alpha and gamma
    /// are ignored.
    const char *path;
    float low;  ///< The height in metres of sample value 0.
    float high; ///< The height in metres of the format's maximum sample value.
    thl_allocator allocator;
} thl_heightmap_desc;

typedef struct thl_heightmap {
    int32_t columns, rows; ///< From 2 to THL_MAX_HEIGHTMAP_SIDE.
    float *heights; ///< Row-major, in the file's order, as thl_ground_set_heights takes them.
    thl_allocator allocator;
} thl_heightmap;

/// Loads the heightmap at `desc->path`. Returns NULL on failure. Free the result with
/// thl_heightmap_destroy.
thl_heightmap *thl_heightmap_load(const thl_heightmap_desc *desc, thl_error *error);

/// Frees a heightmap and its `heights`. Accepts NULL.
void thl_heightmap_destroy(thl_heightmap *heightmap);

typedef struct thl_spectrum_desc {
    /// A text file with a frequency in Hz and a density in m^2/Hz on each row. docs/sea.md lists
    /// the accepted formats.
    const char *path;
    thl_allocator allocator; ///< For scratch memory.
} thl_spectrum_desc;

/// Loads a measured wave spectrum from `desc->path` into `table`, for use in a thl_weather. A file
/// with more than THL_MAX_SPECTRUM_ROWS rows is downsampled, preserving its total energy.
thl_status thl_spectrum_load(const thl_spectrum_desc *desc, thl_spectrum_table *table,
                             thl_error *error);

typedef struct thl_picture_desc {
    const char *path; ///< A PNG of any bit depth and colour type.
    /// Colour key: if its alpha is not 0, pixels with this RGB value become transparent.
    uint8_t clear_colour[4];
    thl_allocator allocator;
} thl_picture_desc;

typedef struct thl_picture {
    uint32_t width, height; ///< From 1 to THL_MAX_PICTURE_SIDE.
    uint8_t *pixels;        ///< RGBA8 with straight (not premultiplied) alpha, top row first.
    thl_allocator allocator;
} thl_picture;

/// Decodes the PNG at `desc->path` to RGBA8. Returns NULL on failure. Free the result with
/// thl_picture_destroy.
thl_picture *thl_picture_load(const thl_picture_desc *desc, thl_error *error);

/// Frees a picture and its `pixels`. Accepts NULL.
void thl_picture_destroy(thl_picture *picture);

/// Writes `pixels` to a PNG file at `path`. They are RGB8, top row first, with no row padding.
/// `width` and `height` are from 1 to 65,535.
thl_status thl_png_write(const char *path, uint32_t width, uint32_t height, const uint8_t *pixels,
                         thl_error *error);

#ifdef __cplusplus
}
#endif
#endif

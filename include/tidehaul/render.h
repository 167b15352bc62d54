// Renders a GPU lift's scene into the game's framebuffer: sky, water, terrain, decks, and the
// meshes of meshes.h. Link tidehaul::render.
//
// Threads: call these functions on the lift's frame thread.
#ifndef TIDEHAUL_RENDER_H
#define TIDEHAUL_RENDER_H

#include <tidehaul/culling.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct thl_renderer thl_renderer;

typedef enum thl_drawn_layer {
    THL_DRAW_SKY = 1, ///< Drawn where the depth buffer has its clear value. It writes no depth.
    THL_DRAW_TERRAIN = 2,
    THL_DRAW_DECKS = 4,
    THL_DRAW_MESHES = 8,
    THL_DRAW_WATER = 16,
    THL_DRAW_ALL = 31,
} thl_drawn_layer;

typedef struct thl_renderer_desc {
    /// A GPU lift with `frame_poses`, which must outlive the renderer. Enable its `wave_mips` for
    /// the best distant water.
    const thl_lift *lift;
    /// thl_drawn_layer bits: omit the layers that the game draws itself. Default all.
    uint32_t layers;
    /// Level of detail (LOD): terrain and water grid cells are between half this and this many
    /// pixels wide on screen. 2 to 64. Default 12.
    float cell_pixels;
    float water_spacing; ///< The minimum water grid cell size. 0.03 to 16 m. Default 0.25.
    /// The resolution of each of the two shadow maps: 256 to 8192, or 0 for no shadows. Default
    /// 2048.
    uint32_t shadow_size;
    /// Output linear colour, for a game that does its own tone mapping. Default false: sRGB.
    bool linear_output;
    thl_allocator allocator;
} thl_renderer_desc;

/// Lighting and environment settings. Colours are sRGB, from 0 to 1.
typedef struct thl_scenery {
    /// The direction to the sun, of any non-zero length. Sunlight fades to zero at 3 degrees below
    /// the horizon.
    float to_sun[3];
    float sun_colour[3];
    float sun_strength; ///< 0 to 100.
    float sky_colour[3];
    float horizon_colour[3];
    float cloud_cover; ///< 0 to 1.
    /// The distance at which fog is opaque, limited to the far plane. 1 m to 100 km. An
    /// orthographic camera has no fog.
    float visibility;
    float shadow_distance; ///< The range of shadows, from the nearest ground. 1 m to 100 km.
    float deep_water_colour[3];
    float shallow_water_colour[3];
    float sand_colour[3];
    float grass_colour[3];
    float upland_colour[3];
    float rock_colour[3];
    float deck_colour[3];
    float outline_colour[3];
    float outline_pixels; ///< 1 to 8.
    /// The spacing of bridge piers in tiles, up to 64, or 0 for none. Piers are visual only:
    /// vehicles do not collide with them.
    uint32_t pier_spacing;
} thl_scenery;

/// Statistics of the last draw. Instance counts are in the culler's thl_cull_counters.
typedef struct thl_draw_counters {
    uint32_t draw_calls; ///< Including shadow and outline passes.
    uint32_t terrain_patches;
    uint32_t water_patches; ///< Water and terrain patches are both 16 by 16 grid cells.
    uint32_t deck_tiles;
} thl_draw_counters;

/// Returns the default descriptor for a renderer of `lift`.
thl_renderer_desc thl_renderer_defaults(const thl_lift *lift);

/// Creates a renderer in the OpenGL context of `desc->lift`. Returns NULL on failure. Free the
/// result with thl_renderer_destroy.
thl_renderer *thl_renderer_create(const thl_renderer_desc *desc, thl_error *error);

/// Destroys a renderer. Destroy any bounds sets of its culler first. Accepts NULL. Safe after its
/// context is destroyed: see thl_gl_loader.
void thl_renderer_destroy(thl_renderer *renderer);

/// Returns the scenery that a new renderer has: afternoon light in fair weather.
thl_scenery thl_scenery_defaults(void);

/// Sets the lighting, fog and colours. It is cheap enough to call every frame.
thl_status thl_renderer_set_scenery(thl_renderer *renderer, const thl_scenery *scenery,
                                    thl_error *error);

/// Draws the scene of the lift's last update into the viewport of `camera` in `framebuffer`, which
/// needs a depth buffer and is not cleared. Draw the game's opaque objects first, so that they
/// occlude and cull the renderer's, and are visible through shallow water. Returns THL_NOT_READY
/// before the first hand-over.
thl_status thl_renderer_draw(thl_renderer *renderer, const thl_camera *camera, uint32_t framebuffer,
                             thl_error *error);

/// Returns the renderer's culler, for setting rooms and stages and reading counters. The renderer
/// owns it. After a draw it holds that draw's camera and depth, so the game can cull its own bounds
/// sets immediately.
thl_culler *thl_renderer_culler(thl_renderer *renderer);

/// Returns the statistics of the last thl_renderer_draw.
thl_draw_counters thl_renderer_get_counters(const thl_renderer *renderer);

#ifdef __cplusplus
}
#endif
#endif

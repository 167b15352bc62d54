// Builds procedural meshes from convex solids, at three levels of detail (LODs).
#ifndef SCENES_MESH_BUILDER_H
#define SCENES_MESH_BUILDER_H

#include <tidehaul/meshes.h>

typedef enum surface_finish {
    FINISH_MATT,
    FINISH_PAINTED,
    FINISH_GLASS,
    FINISH_LAMP,
    FINISH_COUNT
} surface_finish;

typedef struct surface_paint {
    uint32_t rgb; ///< As 0xRRGGBB.
    surface_finish finish;
    bool is_tinted;
} surface_paint;

typedef struct point3 {
    float x, y, z;
} point3;

typedef struct mesh_builder mesh_builder;

/// Adds a model's solids to `builder`. Called once per LOD; each LOD omits solids below its minimum
/// size.
typedef void build_model_fn(mesh_builder *builder);

/// Adds a material for each finish.
[[nodiscard]] thl_status
create_finish_materials(thl_renderer *renderer, uint32_t materials[FINISH_COUNT], thl_error *error);

/// Creates all LODs of the model that `build` describes. `size` is roughly its longest side.
[[nodiscard]] thl_status create_model_mesh(thl_renderer *renderer,
                                           const uint32_t materials[FINISH_COUNT],
                                           build_model_fn *build, float size, bool occludes,
                                           uint32_t *mesh, thl_error *error);

/// While enabled, each added solid is also mirrored across x = 0.
void mesh_set_mirroring(mesh_builder *builder, bool enabled);

/// Adds the solid between two polygons of `count` corners each, up to 16.
void mesh_add_loft(mesh_builder *builder, surface_paint paint, const point3 *first,
                   const point3 *second, int count);

void mesh_add_box(mesh_builder *builder, surface_paint paint, point3 min, point3 max);

/// Extrudes `profile`, a polygon of (z, y) pairs, from x = `left` to `right`.
void mesh_add_extrusion(mesh_builder *builder, surface_paint paint, float left, float right,
                        const float (*profile)[2], int count);

/// Adds a tapered cylinder, smooth-shaded if `sides` exceeds 4. A radius of 0 gives a cone.
void mesh_add_cylinder(mesh_builder *builder, surface_paint paint, point3 from, point3 to,
                       float from_radius, float to_radius, int sides);

/// Adds a faceted ellipsoid, for foliage and stones. `seed` randomizes its vertices.
void mesh_add_blob(mesh_builder *builder, surface_paint paint, point3 centre, point3 radii,
                   uint64_t seed);

#define POINT(...) ((point3){__VA_ARGS__})

/// Expands to the last two arguments of mesh_add_extrusion.
#define PROFILE_ZY(...)                                                                            \
    (const float[][2]){__VA_ARGS__}, (int)(sizeof((float[][2]){__VA_ARGS__}) / sizeof(float[2]))

#endif

// The game's meshes in a renderer, drawn as instanced vehicles and static props.
//
// Threads: call these functions on the lift's frame thread.
#ifndef TIDEHAUL_MESHES_H
#define TIDEHAUL_MESHES_H

#include <tidehaul/render.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_MATERIALS = 1024,
    THL_MAX_MESHES = 4095,
    THL_MAX_MESH_PARTS = 64,         ///< Per mesh.
    THL_MAX_MESH_VERTICES = 1 << 24, ///< Per renderer, over all meshes.
    THL_MAX_MESH_INDICES = 1 << 26,  ///< Per renderer, over all meshes.
    THL_MAX_PROPS = THL_MAX_BOUNDS,
};

/// An opaque material. Every renderer starts with material 0, which is matt white.
typedef struct thl_material {
    float colour[3]; ///< sRGB, 0 to 1. It multiplies the vertices' colour and the texture.
    float gloss;     ///< Specular reflection of the sun and sky, from 0 (matt) to 1 (mirror).
    float glow;      ///< Emissive strength, as a multiple of its colour: 0 to 100.
    /// A GL_TEXTURE_2D owned by the game, or 0. Use an sRGB format. It must stay valid while in
    /// use.
    uint32_t texture;
} thl_material;

typedef struct thl_vertex {
    float position[3]; ///< Within 10 km of the model's origin.
    float normal[3];
    float uv[2];
    uint8_t colour[3]; ///< sRGB.
    uint8_t paint; ///< The weight with which an instance's tint replaces `colour`, from 0 to 255.
} thl_vertex;

/// A submesh: the next `index_count` indices, a multiple of three, use `material`.
typedef struct thl_mesh_part {
    uint32_t index_count;
    uint32_t material;
} thl_mesh_part;

/// The arrays are copied. Front faces are counter-clockwise, and back faces are culled.
typedef struct thl_mesh_desc {
    const thl_vertex *vertices;
    uint32_t vertex_count;
    const uint32_t *indices;
    uint32_t index_count;
    const thl_mesh_part *parts; ///< If there are none, the whole mesh uses material 0.
    uint32_t part_count;
    /// The next level of detail (LOD): a previously added mesh, or 0. It is drawn instead while the
    /// diagonal of this mesh's bounds spans fewer than `coarser_below` pixels, and may have its own
    /// coarser LOD.
    uint32_t coarser;
    float coarser_below;
    /// Marks an occluder, such as a building or wall: it is drawn early, and objects behind it are
    /// culled. The coarser mesh must have the same value.
    bool occludes;
} thl_mesh_desc;

/// An instance's appearance. All zero draws the mesh unmodified.
typedef struct thl_look {
    uint8_t tint[3];  ///< sRGB.
    uint8_t strength; ///< The strength of the tint, from 0 to 255.
    bool selected;    ///< Draws an outline, which is also visible through occluders.
} thl_look;

/// A prop handle. All zero is the null handle. Stale handles are rejected.
typedef struct thl_prop {
    uint32_t slot;
    uint32_t generation;
} thl_prop;

typedef struct thl_prop_desc {
    uint32_t mesh;
    double x, z;
    float y;
    float rotation[4]; ///< A quaternion (x, y, z, w) of any non-zero length.
    float scale[3];    ///< Along the model's axes, each from 0.0001 to 10,000.
    thl_look look;
} thl_prop_desc;

/// Adds a material, and writes its index to `index`. Indices count from 1 in order of addition.
thl_status thl_renderer_add_material(thl_renderer *renderer, const thl_material *material,
                                     uint32_t *index, thl_error *error);

/// Replaces the material at `index`.
thl_status thl_renderer_set_material(thl_renderer *renderer, uint32_t index,
                                     const thl_material *material, thl_error *error);

/// Uploads a mesh, and writes its index to `mesh`. Indices count from 1 in order of addition. A
/// mesh exists until the renderer is destroyed.
thl_status thl_renderer_add_mesh(thl_renderer *renderer, const thl_mesh_desc *desc, uint32_t *mesh,
                                 thl_error *error);

/// Sets the `mesh` that is drawn at every live pose of `pose_type`. With 0, the initial value,
/// those poses are not drawn.
thl_status thl_renderer_set_type_mesh(thl_renderer *renderer, uint32_t pose_type, uint32_t mesh,
                                      thl_error *error);

/// Sets the appearance of the instance in pose slot `slot`. It belongs to the slot, so set it again
/// when another vehicle reuses the slot.
thl_status thl_renderer_set_look(thl_renderer *renderer, uint32_t slot, thl_look look,
                                 thl_error *error);

/// Returns a descriptor for a prop of `mesh` at (0, 0, 0), with identity rotation and unit scale.
thl_prop_desc thl_prop_defaults(uint32_t mesh);

/// Adds a static mesh instance, and writes its handle to `prop`, which may be NULL.
thl_status thl_renderer_add_prop(thl_renderer *renderer, const thl_prop_desc *desc, thl_prop *prop,
                                 thl_error *error);

/// Replaces the mesh, transform and appearance of `prop`.
thl_status thl_renderer_set_prop(thl_renderer *renderer, thl_prop prop, const thl_prop_desc *desc,
                                 thl_error *error);

/// Removes `prop`. Its handle becomes stale.
thl_status thl_renderer_remove_prop(thl_renderer *renderer, thl_prop prop, thl_error *error);

#ifdef __cplusplus
}
#endif
#endif

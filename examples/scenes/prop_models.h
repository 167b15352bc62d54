// Models of plants, stones, buildings and railway parts, each with its base at the origin.
#ifndef SCENES_PROP_MODELS_H
#define SCENES_PROP_MODELS_H

#include "examples/scenes/mesh_builder.h"

typedef enum prop_kind {
    PROP_PINE,
    PROP_OAK,
    PROP_STONE,
    PROP_LIGHTHOUSE,
    PROP_SHED,
    PROP_CONTAINER,
    PROP_CRANE,
    // Railway parts have y = 0 at the top of the rails. The first three are 2 m long.
    PROP_TRACK,
    PROP_CROSSING,
    PROP_EMBANKMENT, ///< The embankment and the pier extend 1 m down.
    PROP_PIER,
    PROP_SIGNAL,
    PROP_PLATFORM,
    PROP_KIND_COUNT
} prop_kind;

/// Creates a mesh for each prop_kind, into `meshes`.
[[nodiscard]] thl_status prop_models_add(thl_renderer *renderer,
                                         const uint32_t materials[FINISH_COUNT],
                                         uint32_t meshes[PROP_KIND_COUNT], thl_error *error);

/// Returns an upright prop, rotated to `heading` and uniformly scaled by `scale`.
thl_prop_desc get_upright_prop_desc(uint32_t mesh, thl_point position, float y, float heading,
                                    float scale);

/// Returns a look that is fully tinted with `rgb`, given as 0xRRGGBB.
thl_look get_tinted_look(uint32_t rgb);

#endif

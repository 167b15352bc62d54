// The fleet's vehicle models. Each faces +z, with y = 0 under its wheels or keel.
#ifndef SCENES_VEHICLE_MODELS_H
#define SCENES_VEHICLE_MODELS_H

#include "examples/scenes/mesh_builder.h"

/// Creates a mesh for each fleet kind and assigns it to that kind's pose type.
[[nodiscard]] thl_status vehicle_models_add(thl_renderer *renderer,
                                            const uint32_t materials[FINISH_COUNT],
                                            thl_error *error);

#endif

// Raycasts on the CPU. The GPU counterpart is shaders/raycast.comp.
#ifndef THL_REFERENCE_RAYCAST_H
#define THL_REFERENCE_RAYCAST_H

#include "reference/sampling.h"
#include "sim/lift/packed_query.h"

thl_hit thl_raycast_scene(const thl_query_scene *scene, const thl_packed_ray *ray);

#endif

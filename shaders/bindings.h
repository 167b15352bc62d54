// Binding points and uniform locations. Both C and GLSL include this file.
#ifndef THL_SHADERS_BINDINGS_H
#define THL_SHADERS_BINDINGS_H

#include "scene_bindings.h"

// ocean.comp
#define THL_OCEAN_MODES_BINDING 0
#define THL_OCEAN_NEXT_LINES_BINDING 1
#define THL_OCEAN_LINES_BINDING 2
#define THL_OCEAN_FOAM_BINDING 3
#define THL_OCEAN_DISPLACEMENT_IMAGE 0
#define THL_OCEAN_DERIVATIVES_IMAGE 1
#define THL_OCEAN_LINE_FIELD_COUNT 5

// wave_mips.comp, whose levels are on the image units from 0.
#define THL_WAVE_MIPS_SOURCE_UNIT THL_DISPLACEMENT_UNIT
#define THL_WAVE_MIPS_LEVEL_COUNT 5

// poses.comp
#define THL_POSES_SLOTS_BINDING 0
#define THL_POSES_CONTACT_MODELS_BINDING 1
#define THL_POSES_RESULTS_BINDING 2
#define THL_POSES_CHANGES_BINDING 3
#define THL_POSES_JOB_LOCATION 0
#define THL_POSES_GROUP_SIZE 64
#define THL_POSES_APPLY 1U
#define THL_POSES_SOLVE 2U
#define THL_POSES_FOR_FRAME 4U
#define THL_POSES_HAVE_HEIGHTS 8U

// point_queries.comp and raycast.comp
#define THL_QUERIES_INPUT_BINDING 0
#define THL_QUERIES_RESULTS_BINDING 1
#define THL_QUERIES_JOB_LOCATION 0
#define THL_QUERIES_GROUP_SIZE 64
// The limits of a ray march through water, from which gpu/queries.c estimates its cost.
#define THL_RAY_MAX_WATER_STEPS 512
#define THL_RAY_MIN_STEP_METRES 0.1F

#endif
